#include <string>
#include <vector>

#include "verdict.hpp"

namespace support::pt2::operators_test {

namespace torch_export = opvet::torch_export;

/// One call, which may use `x` [2, 3], `m` [3, 4], `image` [1, 2, 5, 5], `kernel` [4, 2, 3, 3] and
/// the symbolic integer `n`.
ProgramJson Calling(const std::string& op, const std::vector<Arg>& args,
                    const std::vector<int64_t>& result = {2, 3}) {
  GraphJson graph;
  graph.Input("x", Meta({2, 3})).Input("m", Meta({3, 4}));
  graph.Input("image", Meta({1, 2, 5, 5})).Input("kernel", Meta({4, 2, 3, 3}));
  graph.json["inputs"].push_back(One("as_sym_int", One("as_name", "n")));
  graph.json["sym_int_values"]["n"] = One("as_expr", One("expr_str", "Symbol('s0')"));
  return ProgramJson(graph.Call("y", op, args, Meta(result)).Output("y"));
}

const Arg kSelf{"self", Tensor("x")};
const Json kSymbol = One("as_sym_int", One("as_name", "n"));
const Json kNone = One("as_none", true);

TEST_CASE("Every entry of the table makes a sound schema") {
  size_t count = 0;
  opvet::Report report;
  opvet::detail::pt2::Catalog::Get().registry().ForEach(
      [&](const std::string& /*domain*/, int64_t /*since*/, const opvet::OpSchema& schema) {
        report.Merge(schema.ValidateDefinition());
        ++count;
      });
  CHECK(Outcome(report) == "ok");
  CHECK(count > 3000);
}

TEST_CASE("Each dialect refuses more than the one that it extends") {
  const ProgramJson in_place = Calling("aten.relu_.default", {kSelf});
  CHECK(Verdict(in_place, torch_export::TrainingDialect()) == "ok");
  CHECK(Verdict(in_place) ==
        "error[not-functional]: node `y` (relu_): op `relu_` writes to an input, but the dialect "
        "`aten` is functional");
  const ProgramJson silu = Calling("aten.silu.default", {kSelf});
  CHECK(Verdict(silu) == "ok");
  CHECK(Verdict(silu, torch_export::CoreAtenDialect()) ==
        "error[missing-tag]: node `y` (silu): op `silu` lacks the tag that the dialect `core_aten` "
        "requires: one of \"core\", \"view_copy\", \"assertion\"");
  CHECK(Verdict(Calling("aten.alias_copy.default", {kSelf}), torch_export::CoreAtenDialect()) ==
        "ok");
  CHECK(
      Verdict(silu, torch_export::AtenDialect().Extend("traced").RequireMetadata("stack_trace")) ==
      "error[missing-metadata]: node `y` (silu): metadata `stack_trace` is missing, but the "
      "dialect `traced` requires it");
}

TEST_CASE("What the table cannot know is unchecked, not refused") {
  CHECK(Verdict(Calling("mine.fused.default", {kSelf})) == "ok; unchecked mine.fused");
  CHECK(Verdict(Calling("higher_order.out_dtype", {})) == "ok; unchecked higher_order.out_dtype");
  ProgramJson new_op = Calling("aten.sigmiod.default", {kSelf});
  ProgramJson new_argument = Calling("aten.relu.default", {kSelf, {"fast", Int(1)}});
  ProgramJson old_fault = Calling("aten.relu.default", {});
  CHECK(Verdict(new_op) ==
        "error[unknown-op]: node `y` (sigmiod): op `sigmiod` is not known in the domain `aten`\n  "
        "help: did you mean `sigmoid`?");
  CHECK(Verdict(new_argument)
            .rfind("error[unknown-attribute]: node `y` (relu): attribute `fast`", 0) == 0);
  for (ProgramJson* program : {&new_op, &new_argument, &old_fault}) {
    program->model["torch_version"] = "2.100.0a0+git12";
  }
  CHECK(Verdict(new_op) == "ok; unchecked aten.sigmiod");
  CHECK(Verdict(new_argument) == "ok; unchecked aten.relu");
  CHECK(
      Verdict(old_fault) ==
      "error[missing-attribute]: node `y` (relu): attribute `self` is missing, expected a tensor");
}

TEST_CASE("Only listed Python functions may be called") {
  ProgramJson program = Calling("", {{"a", kSymbol}, {"b", Int(2)}});
  const auto verdict = [&program](const std::string& target) {
    program.graph()["nodes"][0]["target"] = target;
    return Verdict(program, torch_export::CoreAtenDialect());
  };
  CHECK(verdict("_operator.mul") == "ok");
  CHECK(verdict("math.trunc") ==
        "error[wrong-input-count]: node `y` (math.trunc): has 2 arguments, expected 1");
  for (const std::string target : {"torch.relu", "torch.ops.aten.relu"}) {
    CHECK(verdict(target) ==
          "error[kind-not-allowed]: node `y` (" + target +
              "): is of the kind \"unlisted function\", expected one of \"operator\", "
              "\"higher-order operator\", \"listed function\" in the dialect `core_aten`");
  }
}

TEST_CASE("A call is checked against its signature and its shape rule") {
  struct Case {
    std::string op;
    std::vector<Arg> args;
    std::vector<int64_t> result;
    std::string expected;  // without the node
  };
  const Json optional_tensors = One("as_optional_tensors", Json::array({kNone, Tensor("m")}));
  const Json symbolic_sizes = One("as_sym_ints", Json::array({One("as_name", "n"), Int(-1)}));
  const std::vector<Arg> conv = {{"input", Tensor("image")},
                                 {"weight", Tensor("kernel")},
                                 {"bias", kNone},
                                 {"stride", Int(2)}};
  const Case cases[] = {
      {"mul.Tensor", {kSelf, {"other", One("as_float", "-Infinity")}}, {2, 3}, "ok"},
      {"mul.Tensor", {kSelf, {"other", kSymbol}}, {2, 3}, "ok"},
      {"index.Tensor", {kSelf, {"indices", optional_tensors}}, {2, 3, 4}, "ok"},
      {"view.default", {kSelf, {"size", symbolic_sizes}}, {3, 2}, "ok"},
      {"sum.dim_IntList", {kSelf, {"dim", kNone}}, {}, "ok"},
      {"sum.dim_IntList",
       {kSelf, {"dim", Ints({-1})}, {"keepdim", One("as_bool", true)}},
       {2, 1},
       "ok"},
      {"conv2d.default", conv, {1, 4, 2, 2}, "ok"},
      {"flatten.using_ints", {{"self", Tensor("image")}, {"start_dim", Int(1)}}, {1, 50}, "ok"},
      {"stack.default", {{"tensors", Tensors({"x", "x"})}}, {2, 2, 3}, "ok"},
      {"unsqueeze.default", {kSelf, {"dim", Int(-1)}}, {2, 3, 1}, "ok"},
      {"embedding.default", {{"weight", Tensor("m")}, {"indices", Tensor("x")}}, {2, 3, 4}, "ok"},
      {"addmm.default",
       {{"self", Tensor("m")}, {"mat1", Tensor("x")}},
       {2, 4},
       "error[missing-attribute]: attribute `mat2` is missing, expected a tensor"},
      {"relu.default",
       {kSelf, kSelf},
       {2, 3},
       "error[duplicate-attribute]: attribute `self` is given twice"},
      {"relu.default",
       {{"self", Int(1)}},
       {},
       "error[wrong-type]: attribute `self` is an int, expected a tensor"},
      {"relu.default",
       {{"self", kNone}},
       {},
       "error[wrong-type]: attribute `self` is None, expected a tensor"},
      {"view.default",
       {kSelf, {"size", Int(6)}},
       {6},
       "error[wrong-type]: attribute `size` is an int, expected a list of int"},
      {"softmax.int",
       {kSelf, {"dim", Tensor("m")}},
       {2, 3},
       "error[wrong-type]: attribute `dim` is a tensor, expected an int"},
      {"add.Tensor",
       {kSelf, {"other", Tensor("x")}, {"alpha", Int(2)}},
       {2, 3},
       "error[wrong-type]: attribute `alpha` is positional, expected a keyword argument"},
      {"topk.default",
       {kSelf, {"k", Int(1)}},
       {2, 1},
       "error[wrong-output-count]: has 1 output, expected 2"},
      {"numel.default",
       {kSelf},
       {},
       "error[declaration-mismatch]: value `y` is declared as float32 [], but is a value that is "
       "no tensor"},
      {"add.Tensor",
       {kSelf, {"other", Tensor("m")}},
       {2, 3},
       "error[not-broadcastable]: attribute `other` (`m`) [3, 4] has 4 at axis 1, expected 1 or 3 "
       "from "
       "`self` (`x`) [2, 3]"},
      {"mm.default",
       {kSelf, {"mat2", Tensor("x")}},
       {2, 3},
       "error[dim-mismatch]: attribute `mat2` (`x`) [2, 3] has 2 at axis 0, expected 3 from `self` "
       "(`x`) [2, "
       "3]"},
      {"linear.default",
       {{"input", Tensor("x")}, {"weight", Tensor("m")}},
       {2, 3},
       "error[dim-mismatch]: attribute `weight` (`m`) [3, 4] has 4 at axis 1, expected 3 from "
       "`input` (`x`) "
       "[2, 3]"},
      {"transpose.int",
       {kSelf, {"dim0", Int(0)}, {"dim1", Int(-1)}},
       {2, 3},
       "error[declaration-mismatch]: value `y` is declared as float32 [2, 3], but is float32 [3, "
       "2]"},
      {"permute.default",
       {kSelf, {"dims", Ints({1, 0})}},
       {2, 3},
       "error[declaration-mismatch]: value `y` is declared as float32 [2, 3], but is float32 [3, "
       "2]"},
      {"cat.default",
       {{"tensors", Tensors({"x", "x"})}, {"dim", Int(1)}},
       {4, 3},
       "error[declaration-mismatch]: value `y` is declared as float32 [4, 3], but is unknown [2, "
       "6]"},
      {"conv2d.default",
       conv,
       {1, 4, 3, 3},
       "error[declaration-mismatch]: value `y` is declared as float32 [1, 4, 3, 3], but is unknown "
       "[1, 4, 2, 2]"},
  };
  for (const Case& c : cases) {
    std::string verdict = Verdict(Calling("aten." + c.op, c.args, c.result));
    if (const size_t node = verdict.find("node `y`"); node != std::string::npos) {
      verdict.erase(node, verdict.find("): ") + 3 - node);
    }
    CHECK(verdict == c.expected);
  }
}

}  // namespace support::pt2::operators_test
