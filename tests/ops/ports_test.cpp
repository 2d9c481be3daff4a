// Lists of inputs and outputs, inputs by name, and what a schema reads of a host's tensors.
#include <map>
#include <string>
#include <vector>

#include "opvet/graph.hpp"
#include "opvet/rules.hpp"
#include "support/allocations.hpp"
#include "support/outcome.hpp"

namespace opvet::ports_test {

struct Buffer {
  DType dtype;
  std::vector<int64_t> sizes;
  const void* data = nullptr;
  std::vector<int64_t> strides = {};
  Device device = {};
};

}  // namespace opvet::ports_test

template <>
struct opvet::TensorSource<opvet::ports_test::Buffer> {
  using Buffer = ports_test::Buffer;

  static const auto& dims(const Buffer& buffer) { return buffer.sizes; }
  static DType dtype(const Buffer& buffer) { return buffer.dtype; }
  static const void* data(const Buffer& buffer) { return buffer.data; }
  static const auto& strides(const Buffer& buffer) { return buffer.strides; }
  static Device device(const Buffer& buffer) { return buffer.device; }
};

namespace opvet::ports_test {

constexpr DType kF32 = DType::kFloat32;
constexpr DType kI64 = DType::kInt64;

TensorSpec F32(Shape shape) { return {kF32, std::move(shape)}; }

/// A counted list first, an open list in the middle, and a counted list of outputs.
OpSchema Lists() {
  OpSchema op("op");
  op.AddAttr<int>("N").SupportTensor();
  op.AddInput("keys", kF32, "k").Variadic().CountFrom("N");
  op.AddInput("extras", kF32, "e").Variadic(0);
  op.AddInput("last", kF32, "n");
  op.AddOutput("copies", kF32, "k").CountFrom("N");
  op.AddOutput("y", kF32, "n");
  return op;
}

TEST_CASE("any port may be a list") {
  const OpSchema op = Lists();
  const TensorSpec key = F32({2});
  CHECK(Outcome(op.Validate({key, key, F32({3}), F32({3}), F32({4})}, {{"N", 2}})) ==
        "[float32 [2], float32 [2], float32 [4]]");
  CHECK(Outcome(op.Validate({key, F32({4})}, {{"N", 1}})) == "[float32 [2], float32 [4]]");
  CHECK(Outcome(op.Validate({key, F32({3}), F32({5}), F32({4})}, {{"N", 1}})) ==
        "error[dim-mismatch]: op: input `extras[1]` [5] has 5 at axis 0, expected `e` = 3 from "
        "`extras[0]` [3]");
  CHECK(Outcome(op.Validate({key, key}, {{"N", 2}})) ==
        "error[wrong-input-count]: op: has 2 inputs, expected at least 3, with `N` = 2 for `keys`\n"
        "  help: it takes `keys`, `extras`, `last`");
  CHECK(Outcome(op.Validate({key}, {{"N", 0}})) ==
        "error[out-of-range]: op: attribute `N` is 0, expected in [1, 65536] as the length of "
        "`keys`");
  CHECK(Outcome(op.Validate({key, key})) ==
        "error[missing-attribute]: op: attribute `N` is missing, expected an integer");
}

TEST_CASE("a count that disagrees with its list is located") {
  OpSchema op("op");
  op.AddAttr<int>("N");
  op.AddInput("xs", kF32).CountFrom("N");
  op.AddInput("y", kF32);
  const TensorSpec x = F32({2});
  const std::string error =
      "error[wrong-input-count]: op: input `xs` has 2 values, expected `N` = 3";
  CHECK(Outcome(op.Validate({x, x, x}, {{"N", 3}})) == error);
  CHECK(Outcome(op.Validate({{"xs", std::vector{x, x}}, {"y", x}}, {{"N", 3}})) == error);

  op.AddInput("zs", kF32).CountFrom("M");
  CHECK(Outcome(op.Validate({x}, {{"N", 0}})) ==
        "error[bad-definition]: op: `zs` is counted by `M`, which is no integer attribute");
}

TEST_CASE("an optional list may be left out, or be null") {
  OpSchema op("op");
  op.AddAttr<int>("N").Optional().SupportTensor();
  op.AddInput("list", kF32).CountFrom("N").Optional();
  op.AddInput("x", kF32, "a");
  op.AddOutput("y", kF32, "a");
  op.SetShapeRule([](ShapeContext& c) { c.SameShape("x", c.input_index("list")); });
  const TensorSpec x = F32({2});
  CHECK(Outcome(op.Validate({x}, {{"N", 2}})) == "[float32 [2]]");
  CHECK(Outcome(op.Validate({{"x", x}, {"list", std::nullopt}}, {{"N", 2}})) == "[float32 [2]]");
  CHECK(Outcome(op.Validate({x, x}, {{"N", 2}})) ==
        "error[wrong-input-count]: op: input `list` has 1 value, expected `N` = 2");
  CHECK(Outcome(op.Validate({{"x", x}}, {{"N", -2}})) ==
        "error[out-of-range]: op: attribute `N` is -2, expected in [0, 65536] as the length of "
        "`list`");

  op.AddInput("bias", kF32).Optional();
  CHECK(
      Outcome(op.Validate({x})) ==
      "error[missing-attribute]: op: attribute `N` is missing, but the length of `list` needs it");
  CHECK(Outcome(op.Validate({x}, {{"N", TensorSpec{kI64, {}}}})) ==
        "error[missing-attribute]: op: the length of a list is not known yet, so the places of the "
        "ports cannot be told");

  op.AddOutput("rest", kF32).Variadic();
  op.AddOutput("last", kF32).Optional();
  CHECK(Outcome(op.ValidateDefinition()) ==
        "error[bad-definition]: op: `last` follows the list `rest`, so its place cannot be told\n  "
        "help: use `CountFrom`");
}

TEST_CASE("two open lists need their names") {
  OpSchema op("op");
  op.AddInput("as", kF32).Variadic();
  op.AddInput("bs", kF32).Variadic();
  op.AddOutput("y", kF32);
  op.SetShapeRule(
      [](ShapeContext& c) { return Shape{c.shapes("as").size(), c.shapes("bs").size()}; });
  const TensorSpec x = F32({2});
  CHECK(Outcome(op.Validate({{"bs", {x, x}}, {"as", x}})) == "[float32 [1, 2]]");
  CHECK(Outcome(op.Validate({x, x, x})) ==
        "error[bad-definition]: op: input `bs` follows the list `as`, so its place cannot be told\n"
        "  help: use `CountFrom`, or give inputs by name");
}

TEST_CASE("inputs by name") {
  OpSchema op("linear");
  op.AddInput("x", kF32, "n in");
  op.AddInput("weight", kF32, "out in");
  op.AddInput("bias", kF32, "out").Optional();
  op.AddOutput("y", kF32, "n out");
  const TensorSpec x = F32({4, 3});
  const TensorSpec w = F32({5, 3});
  using Slots = std::map<std::string, std::vector<const TensorSpec*>>;
  CHECK(Outcome(op.Validate(std::map<std::string, TensorSpec>{{"weight", w}, {"x", x}})) ==
        "[float32 [4, 5]]");
  CHECK(Outcome(op.Validate(Slots{{"weight", {&w}}, {"x", {&x}}, {"bias", {}}})) ==
        "[float32 [4, 5]]");
  CHECK(Outcome(op.Validate({{"x", x}, {"wieght", w}})) ==
        "error[unexpected-tensor]: linear: input `wieght` is not an input of this op\n  help: did "
        "you mean `weight`?");
  CHECK(Outcome(op.Validate(Slots{{"x", {&x}}, {"weight", {nullptr}}})) ==
        "error[missing-tensor]: linear: input `weight` is missing");
  CHECK(Outcome(op.Validate(Slots{{"x", {&x, &x}}, {"weight", {&w}}})) ==
        "error[wrong-input-count]: linear: input `x` has 2 values, expected 1");
  CHECK(Outcome(op.Validate({{"x", x}, {"x", x}, {"weight", w}})) ==
        "error[duplicate-name]: linear: input `x` is given twice");
}

TEST_CASE("inputs by name and lists allocate nothing") {
  OpSchema op("concat");
  op.AddInput("tensors_to_be_joined", kF32, "_ n").Variadic();
  op.AddInput("axis", kI64, "()").ReadsElements();
  op.AddOutput("y", kF32);
  op.SetShapeRule([](ShapeContext& c) {
    return ConcatShape(c.shapes("tensors_to_be_joined"), c.integer("axis").size());
  });
  const int64_t zero = 0;
  std::vector<Buffer> flat(12, {kF32, {2, 3}});
  const Buffer axis{kI64, {}, &zero};
  const std::map<std::string, std::vector<Buffer>> named = {{"tensors_to_be_joined", flat},
                                                            {"axis", {axis}}};
  flat.push_back(axis);
  bool ok = false;
  CHECK(support::CountAllocations(
            [&] { ok = op.Validate(named).ok() && op.Validate(flat).ok(); }) == 0);
  CHECK(ok);
}

TEST_CASE("dtype and list attributes bind") {
  OpSchema op("op");
  op.AddTypeVar("T", kFloatingTypes);
  op.AddAttr<DType>("T").EnumCodes({{5, kF32}, {4, DType::kFloat16}, {3, kI64}});
  op.AddAttr<std::vector<int>>("window").AllowSingle(2);
  op.AddInput("x", "T", "n *window").Optional();
  op.AddOutput("y", "T", "*window");
  CHECK(Outcome(op.Validate({}, {{"T", 4}, {"window", 3}})) == "[float16 [3, 3]]");
  CHECK(Outcome(op.Validate({F32({1, 3, 4})}, {{"T", 4}, {"window", 3}})) ==
        "error[dtype-mismatch]: op: input `x` has dtype float32, expected float16 from `T`\n"
        "error[dim-mismatch]: op: input `x` [1, 3, 4] has 4 at axis 2, expected 3 as `*window` = "
        "[3, 3] from `window` [3, 3]");
  CHECK(Outcome(op.Validate({}, {{"T", 3}, {"window", {2, -1}}})) ==
        "error[dtype-not-allowed]: op: attribute `T` is int64, expected a floating type\n"
        "error[out-of-range]: op: attribute `window[1]` is -1, expected >= 0");
}

TEST_CASE("a rule blames what the user wrote") {
  OpSchema op("sum");
  op.AddInput("x", kF32);
  op.AddOutput("y", kF32);
  op.AddAttr<std::vector<int>>("dim");
  op.AddAttr<int>("stack_dim").SetDefault(0);
  const auto errors = [&op](const auto& rule, const AttributeMap& attrs) {
    return Outcome(OpSchema(op).SetShapeRule(rule).Validate({F32({2, 3})}, attrs));
  };
  const std::string error =
      "error[axis-out-of-range]: sum: attribute `dim[1]` is 5, expected in [-2, 1] for rank 2";
  CHECK(errors([](ShapeContext& c) { return ReduceShape(c.shape("x"), *c.ints("dim")); },
               {{"dim", {0, 5}}}) == error);
  CHECK(
      errors(
          [](ShapeContext& c) { return ReduceShape(c.shape("x"), c.attrs().Get<IntList>("dim")); },
          {{"dim", {0, 5}}}) == error);
  CHECK(
      errors([](ShapeContext& c) { return StackShape(c.shapes("x"), c.axis("stack_dim")); },
             {{"dim", {0}}, {"stack_dim", 4}}) ==
      "error[axis-out-of-range]: sum: attribute `stack_dim` is 4, expected in [-3, 2] for rank 3");
  CHECK(errors([](ShapeContext& c) { return c.shape("X"); }, {{"dim", {0}}}) ==
        "error[bad-definition]: sum: `X` is used by a rule, but is not an input\n  help: did you "
        "mean `x`?");
}

TEST_CASE("only a port that reads elements gives a host's data to rules") {
  const auto seen = [](bool reads, const auto& input) {
    OpSchema op("op");
    auto port = op.AddInput("x", kAllTypes);
    if (reads) port.ReadsElements();
    std::string text;
    op.SetShapeRule([&text](ShapeContext& c) {
      const std::optional<IntView> numbers = c.ints("x");
      text = numbers ? fmt::format("{} up to {}", numbers->size(), (*numbers)[numbers->size() - 1])
                     : c.list("x").ToString();
    });
    CHECK(Outcome(op.Validate({input})) == "[]");
    return text;
  };
  const std::vector<int64_t> many(5000, 7);
  const int8_t few[] = {1, -2};
  CHECK(seen(true, Buffer{kI64, {5000}, many.data()}) == "5000 up to 7");
  CHECK(seen(true, Buffer{DType::kInt8, {2}, few}) == "2 up to -2");
  CHECK(seen(false, Buffer{kI64, {2}, many.data()}) == "[?, ?]");
  CHECK(seen(true, Buffer{kI64, {2}}) == "[?, ?]");
  CHECK(seen(true, Buffer{kI64, {2}, many.data(), {2}}) == "[?, ?]");
  CHECK(seen(true, Buffer{kI64, {2}, many.data(), {}, {"cuda", 0}}) == "[?, ?]");
  CHECK(seen(false, ValueSpec(kI64, {2}, Constant::OfIntegers({4, 5}))) == "2 up to 5");
}

TEST_CASE("a port's checkers and SameDevice need the host's tensors") {
  OpSchema op("op");
  op.AddInput("x", kF32, "m n").Must(Contiguous(), ElementCountIs(AtMost(6)));
  op.AddInput("ys", kF32).Variadic(0);
  op.SameDevice();
  const Buffer x{kF32, {2, 3}};
  CHECK(Outcome(op.Validate({x, x})) == "[]");
  CHECK(
      Outcome(op.Validate(
          {Buffer{kF32, {2, 3}, nullptr, {1, 2}}, Buffer{kF32, {}, nullptr, {}, {"cuda", 0}}})) ==
      "error[wrong-stride]: op: input `x` [2, 3] has strides [1, 2], expected a contiguous tensor\n"
      "error[wrong-device]: op: input `ys[0]` is on cuda:0, expected cpu from `x`");

  OpRegistry ops;
  REQUIRE(ops.Add(op).ok());
  CHECK(ops.Has("op"));
  CHECK_FALSE(ops.Has("acme", "op"));
  Graph graph;
  graph.AddInput("x", F32({2, 4}));
  graph.AddNode("n", "op", {"x"}, {});
  Findings findings;
  CHECK(Verifier(Dialect("d", &ops)).Verify(graph, &findings)[0].code == "out-of-range");
  CHECK(findings.unchecked.size() == 1);

  CHECK(Outcome(op.SameDevice({"x", "z"}).Validate({x})) ==
        "error[bad-definition]: op: `z` is named by `SameDevice`, but is no input");
}

TEST_CASE("ArgChecker takes a list") {
  const std::vector<Buffer> list = {{kF32, {2, 3}}, {kF32, {5, 4}, nullptr, {}, {"cuda", 0}}};
  ArgChecker args("cat");
  args.Tensors("tensors", list, kF32, "_ n");
  args.Tensors("none", std::vector<Buffer>(), kF32, "k");
  args.SameDevice({"tensors"});
  args.AllOrNone({"tensors", "none"});
  CHECK(Outcome(args.Finish()) ==
        "error[dim-mismatch]: cat: argument `tensors[1]` [5, 4] has 4 at axis 1, expected `n` = 3 "
        "from `tensors[0]` [2, 3]\n"
        "error[wrong-device]: cat: argument `tensors[1]` is on cuda:0, expected cpu from "
        "`tensors[0]`\n"
        "error[all-or-none]: cat: argument `none` is missing, but `tensors` is given\n  help: give "
        "both, or neither");
}

TEST_CASE("NoOverlap refuses only what certainly overlaps") {
  const float memory[12] = {};
  const auto overlap = [](const Buffer& out, const Buffer& x) {
    ArgChecker args("f");
    args.NoOverlap("out", out, "x", x);
    return Outcome(args.Finish());
  };
  const std::string error = "error[overlapping-tensors]: f: argument `out` shares memory with `x`";
  CHECK(overlap({kF32, {2, 3}, memory}, {kF32, {6}, memory + 6}) == "ok");
  CHECK(overlap({kF32, {2, 3}, memory, {1, 2}}, {kF32, {6}, memory + 5}) == error);
  CHECK(overlap({kF32, {3}, memory + 2, {-1}}, {kF32, {1}, memory}) == error);
  CHECK(overlap({kF32, {0}, memory}, {kF32, {6}, memory}) == "ok");
  CHECK(overlap({kF32, {6}, memory, {2}}, {kF32, {6}, memory + 1, {2}}) ==
        "warning[overlapping-tensors]: f: argument `out` may share memory with `x`\n  help: their "
        "layouts do not tell");
}

}  // namespace opvet::ports_test
