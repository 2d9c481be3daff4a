// What a rule reads must exist, and what it writes must agree with the schema.
#include <memory>
#include <string>
#include <vector>

#include "opvet/graph.hpp"
#include "opvet/rules.hpp"
#include "support/outcome.hpp"

namespace opvet::rule_reads_test {

constexpr DType kF32 = DType::kFloat32;

TensorSpec F32(Shape shape) { return {kF32, std::move(shape)}; }

template <typename Rule>
OpSchema Op(Rule rule, std::string_view output = "...") {
  OpSchema op("op");
  op.AddTypeVar("T", kFloatingTypes);
  op.AddInput("x", "T", "rows");
  op.AddOutput("y", "T", output);
  op.AddAttr<int>("axis").SetDefault(0).SupportTensor();
  op.AddAttr<float>("scale").SetDefault(2.5).SupportTensor();
  op.SetShapeRule(rule);
  return op;
}

/// The output for an input of `[9]`, or the errors.
std::string Apply(const OpSchema& op, const AttributeMap& attrs = {}) {
  const Result<SpecList> outputs = op.Validate({F32({9})}, attrs);
  return outputs.ok() ? (*outputs)[0].shape.ToString() : outputs.report().ToString();
}

TEST_CASE("a misspelt name in a rule is a mistake") {
  CHECK(Apply(Op([](ShapeContext& c) { return Shape{c.Get("rowz")}; })) ==
        "error[bad-definition]: op: `rowz` is in no pattern so far\n  help: did you mean `rows`?");
  CHECK(Apply(Op([](ShapeContext& c) { c.Where("rowz", AtMost(4)); })) ==
        "error[bad-definition]: op: `rowz` is in no pattern so far\n  help: did you mean `rows`?");
  CHECK(Apply(Op([](ShapeContext& c) { c.SetPattern(0, "2*rowz"); })) ==
        "error[bad-definition]: op: `rowz` is in no pattern so far\n  help: did you mean `rows`?");

  const std::string axsi =
      "error[bad-definition]: op: attribute `axsi` is read by a rule, but is not declared\n"
      "  help: did you mean `axis`?";
  CHECK(Apply(Op([](ShapeContext& c) { return Shape{c.attrs().GetOr("axsi", -1)}; })) == axsi);
  CHECK(Apply(Op([](ShapeContext& c) { c.Require(c.attrs().Has("axsi"), "x", "is odd"); })) ==
        axsi);
  CHECK(Apply(Op([](ShapeContext& c) { c.Require(c.attrs().IsGiven("axsi"), "x", "is odd"); })) ==
        axsi);
  CHECK(Apply(Op([](ShapeContext& c) {
          return Shape{*c.attrs().Find<int>("axis") + c.attrs().Find<int>("axsi").value_or(0)};
        })) == axsi);
  CHECK(Apply(Op([](ShapeContext& c) { return Shape{c.attrs().Declares("axsi") ? 1 : 2}; })) ==
        "[2]");

  OpAttrChecker attrs("op");
  attrs.AddAttrChecker<int>("axis").SetDefault(0);
  attrs.AddRule({"axis"}, [](const AttrValues& a) {
    return Validate("axis", a.GetOr("axsi", 1), AtMost(0));
  });
  CHECK(Outcome(attrs.Validate({})) == axsi);
}

TEST_CASE("so is a value read as a type that it does not fit") {
  const OpSchema op = Op([](ShapeContext& c) { return Shape{c.attrs().GetOr("scale", 1)}; });
  CHECK(Apply(op) ==
        "error[bad-definition]: op: attribute `scale` is 2.5, but a rule reads it as an integer\n"
        "  help: read it as the type that it is declared with");
  CHECK(Apply(op, {{"scale", 3.0}}) == "[3]");
}

TEST_CASE("so is a port that the schema does not declare") {
  CHECK(Apply(Op([](ShapeContext& c) { return Broadcast(c.shape(0), c.shape(1)); })) ==
        "error[bad-definition]: op: a rule uses input 1, but the op has 1 input\n"
        "  help: the first has the index 0");
  CHECK(Apply(Op([](ShapeContext& c) { c.SetShape(1, Shape{2}); })) ==
        "error[bad-definition]: op: a rule uses output 1, but the op has 1 output\n"
        "  help: the first has the index 0");
  CHECK(Apply(Op([](ShapeContext& c) {
          return Shape{c.has_input(1) || c.has_output(1) ? 1 : 2};
        })) == "[2]");
}

TEST_CASE("an output agrees with its pattern, which the rule's bindings complete") {
  const std::string help = "\n  help: the shape rule contradicts the output's pattern";
  CHECK(Apply(Op([](ShapeContext&) { return Shape{7}; }, "a b")) ==
        "error[bad-definition]: op: output `y` [7] has rank 1, expected 2 for \"a b\"" + help);
  CHECK(Apply(Op([](ShapeContext&) { return Shape{7}; }, "rows")) ==
        "error[bad-definition]: op: output `y` [7] has 7 at axis 0, expected `rows` = 9 from `x` "
        "[9]" +
            help);
  CHECK(Apply(Op([](ShapeContext& c) { c.Bind("k", 7); }, "rows k")) == "[9, 7]");
  CHECK(Apply(Op([](ShapeContext& c) { return Shape{Dim(), c.Get("k")}; }, "rows k")) == "[9, ?]");
  CHECK(Apply(Op(
            [](ShapeContext& c) {
              c.Where("k", AtMost(4));
              return Shape{9, 7};
            },
            "rows k")) ==
        "error[out-of-range]: op: output `y` [9, 7] has `k` = 7 at axis 1, expected <= 4");
  CHECK(Apply(Op([](ShapeContext& c) { c.output(0).dtype = DType::kFloat64; })) ==
        "error[dtype-mismatch]: op: output `y` has dtype float64, expected float32 from `x`");
}

TEST_CASE("a rule runs although an attribute is a tensor") {
  OpSchema matmul("matmul");
  matmul.AddInput("a", kF32);
  matmul.AddInput("b", kF32);
  matmul.AddOutput("y", kF32);
  matmul.AddAttr<float>("alpha").SetDefault(1).SupportTensor();
  matmul.SetShapeRule([](ShapeContext& c) { return MatMulShape(c.shape(0), c.shape(1)); });
  CHECK(
      matmul.Validate({F32({2, 3}), F32({4, 5})}, {{"alpha", F32({})}}).report().ToString() ==
      "error[dim-mismatch]: matmul: input `b` [4, 5] has 4 at axis 0, expected 3 from `a` [2, 3]");
}

TEST_CASE("reading a deferred attribute ends the rule's say") {
  const AttributeMap deferred = {{"axis", TensorSpec{DType::kInt64, {}}}};
  const auto rule = [](int most) {
    return Op([most](ShapeContext& c) {
      c.Where("rows", AtMost(most));
      c.SetShape(0, Shape::OfRank(1));
      c.SetShape(0, Shape{c.attrs().GetOr("axis", 5)});
      c.Require(false, "x", "is refused for a value that was made up");
    });
  };
  CHECK(Apply(rule(9), deferred) == "[?]");
  CHECK(Apply(rule(4), deferred) ==
        "error[out-of-range]: op: input `x` [9] has `rows` = 9 at axis 0, expected <= 4");
  const OpSchema asks = Op([](ShapeContext& c) {
    return Shape{c.attrs().IsDeferred("axis") && c.attrs().Has("axis") ? 1 : 2};
  });
  CHECK(Apply(asks, deferred) == "[1]");

  const auto unchecked = [&deferred](const OpSchema& op) {
    OpRegistry ops;
    REQUIRE(ops.Add(op).ok());
    Graph graph;
    graph.AddInput("x", F32({9}));
    graph.AddNode("n", "op", {"x"}, {"y"}, deferred);
    Findings findings;
    CHECK(Outcome(Verifier(Dialect("d", &ops)).Verify(graph, &findings)) == "ok");
    return findings.unchecked.size();
  };
  CHECK(unchecked(rule(9)) == 1);
  CHECK(unchecked(asks) == 0);
}

TEST_CASE("a rule that stops early leaves no name to be blamed for") {
  const AttributeMap deferred = {{"axis", TensorSpec{DType::kInt64, {}}}};
  OpSchema op = Op([](ShapeContext& c) {
    c.Where("k", AtMost(9));
    c.Bind("k", c.size("x", c.attrs().Get<int>("axis")));
  });
  op.AddShapeRule([](ShapeContext& c) { c.SetPattern("y", "k"); });
  CHECK(Apply(op) == "[9]");
  CHECK(Apply(op, deferred) == "[?]");
  CHECK(Apply(Op([](ShapeContext& c) {
          c.Where("k", AtMost(9));
          if (c.RankIs("x", 2)) c.Bind("k", 1);
        })) == "error[rank-mismatch]: op: input `x` [9] has rank 1, expected 2");
}

TEST_CASE("OnlyWarn demotes its own errors, and no others") {
  const AttributeMap deferred = {{"axis", TensorSpec{DType::kInt64, {}}}};
  const auto report = [&deferred](const auto& rule) {
    return Outcome(Op(rule).Validate({F32({9})}, deferred).report());
  };
  const std::string fault = "[rank-mismatch]: op: input `x` [9] has rank 1, expected 2";
  CHECK(report([](ShapeContext& c) {
          c.RankIs("x", 2);
          c.OnlyWarn([&c] { c.attrs().Get<int>("axis"); });
        }) == "error" + fault);
  CHECK(report([](ShapeContext& c) {
          c.OnlyWarn([&c] { c.RankIs("x", c.RankIs("x", 2) ? 1 : c.attrs().Get<int>("axis")); });
        }) == "warning" + fault);
  CHECK(report([](ShapeContext& c) { c.OnlyWarn([&c] { c.Get("typo"); }); }) ==
        "error[bad-definition]: op: `typo` is in no pattern so far");
}

TEST_CASE("a definition's mistakes and warnings reach its author") {
  ArgChecker args("f");
  args.TypeVar("T", kFloatingTypes);
  args.TypeVar("T", kIntegerTypes);
  args.TypeVar("U", DTypeSet());
  CHECK(Outcome(args.Finish()) ==
        "error[bad-definition]: f: type variable `T` is declared twice\n"
        "error[bad-definition]: f: type variable `U` allows no dtype");

  OpSchema op("op");
  op.AddOutput("y", kF32, "n");
  OpRegistry ops;
  CHECK(Outcome(ops.Add(op)) ==
        "warning[bad-definition]: op: `y` has the size `n`, which no input or attribute binds\n"
        "  help: write `_` for a size that is not known");
  CHECK(ops.Find("", "op").ok());
}

TEST_CASE("an unknown attribute that is allowed still gets a hint") {
  OpAttrChecker conv("conv");
  conv.AllowUnknown().AddAttrChecker<std::vector<int>>("strides").SetDefault({1, 1});
  CHECK(Outcome(conv.Validate({{"stride", {2, 2}}, {"use_cudnn", true}})) ==
        "warning[unknown-attribute]: conv: attribute `stride` is not an attribute of this op, and "
        "has no effect\n  help: did you mean `strides`?");
  CHECK(Outcome(conv.Validate({{"stride", 2}, {"strides", {2, 2}}})) == "ok");
}

struct Block {};

TEST_CASE("a null pointer is no attribute's value") {
  Block block;
  OpAttrChecker op("op");
  op.AddAttrChecker<std::shared_ptr<Block>>("body");
  op.AddAttrChecker<std::vector<Block*>>("cases").Optional();
  op.AddAttrChecker<Block*>("otherwise").SetDefault(nullptr);
  op.AddAttrChecker<std::vector<const TensorSpec*>>("tensors").Optional();
  const auto body = std::make_shared<Block>();
  const auto codes = [&op](const AttributeMap& attrs) {
    std::string text;
    for (const Diagnostic& d : op.Validate(attrs)) text += d.code + ' ' + d.subject + ';';
    return text;
  };
  CHECK(codes({{"body", body}, {"otherwise", static_cast<Block*>(nullptr)}}).empty());
  CHECK(codes({{"body", std::shared_ptr<Block>()}}) == "missing-attribute body;");
  CHECK(codes({{"body", body}, {"cases", std::vector<Block*>{nullptr, &block}}}) ==
        "wrong-type cases[0];");
  CHECK(codes({{"body", body}, {"cases", std::vector<Block*>{nullptr}}}) == "wrong-type cases;");
  CHECK(codes({{"body", body}, {"tensors", std::vector<const TensorSpec*>{nullptr}}}) ==
        "missing-tensor tensors[0];");
}

TEST_CASE("a graph that is an attribute's value is verified") {
  Graph broken;
  broken.AddOutput("nowhere");
  const auto verify = [](const AttrValue& value) {
    Graph graph;
    graph.AddNode("n", "op", {}, {}, {{"body", value}});
    return Outcome(Verifier(Dialect("d")).Verify(graph));
  };
  const std::string fault = "`: output `nowhere` is not defined";
  CHECK(verify(broken) == "error[undefined-value]: node `n/body" + fault);
  CHECK(verify(&broken) == "error[undefined-value]: node `n/body" + fault);
  CHECK(verify(std::make_shared<Graph>(broken)) == "error[undefined-value]: node `n/body" + fault);
  CHECK(verify(std::vector<Graph>{{}, broken}) ==
        "error[undefined-value]: node `n/body[1]" + fault);

  Graph endless;
  endless.AddNode("n", "op", {}, {}, {{"a", &endless}, {"b", &endless}});
  Findings findings;
  CHECK(Outcome(Verifier(Dialect("d")).Verify(endless, &findings)) ==
        "error[limit-exceeded]: node `n` (op): subgraphs and functions nest more than 64 deep");
}

}  // namespace opvet::rule_reads_test
