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
  graph.json["inputs"].push_back(Symbol("n"));
  graph.json["sym_int_values"]["n"] = Expression("Symbol('s0')");
  return ProgramJson(graph.Call("y", op, args, Meta(result)).Output("y"));
}

const Arg kSelf{"self", Tensor("x")};
const Json kSymbol = Symbol("n");
const Json kNone = One("as_none", true);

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
  new_op.model["torch_version"] = "2.9.1";  // which may have had operators that are gone
  CHECK(Verdict(new_op) == "ok; unchecked aten.sigmiod");
  CHECK(Verdict(new_argument) == "ok; unchecked aten.relu");
  CHECK(Verdict(old_fault) == "error[missing-tensor]: node `y` (relu): input `self` is missing");
}

TEST_CASE("Only listed Python functions may be called") {
  ProgramJson program = Calling("", {{"a", kSymbol}, {"b", Int(2)}});
  const auto verdict = [&program](const std::string& target) {
    program.graph()["nodes"][0]["target"] = target;
    return Verdict(program, torch_export::CoreAtenDialect());
  };
  CHECK(verdict("_operator.getitem") == "ok; unchecked python._operator.getitem");
  CHECK(verdict("math.trunc") ==
        "error[wrong-input-count]: node `y` (math.trunc): has 2 arguments, expected 1");
  for (const std::string target : {"torch.relu", "torch.ops.aten.relu"}) {
    CHECK(verdict(target) ==
          "error[kind-not-allowed]: node `y` (" + target +
              "): is of the kind \"unlisted function\", expected one of \"operator\", "
              "\"higher-order operator\", \"listed function\" in the dialect `core_aten`");
  }
}

TEST_CASE("Tensors are a node's inputs, and other arguments its attributes") {
  const Json sizes = One("as_sym_ints", Json::array({One("as_name", "n"), Int(-1)}));
  const auto describe = [](const std::string& op, const std::vector<Arg>& args) {
    const auto program = Parse(Calling(op, args));
    const opvet::Node& node = program->graph.nodes()[0];
    return Json(Strings(node.inputs.begin(), node.inputs.end())).dump() + ' ' +
           node.attrs.ToString();
  };
  CHECK(describe("aten.softmax.int", {{"dim", Int(1)}, kSelf, {"dtype", kNone}}) ==
        R"(["x"] {dim: 1})");
  CHECK(describe("aten.mul.Tensor", {kSelf, {"other", One("as_float", 2.0)}}) ==
        R"(["x","2.0"] {})");
  CHECK(describe("aten.clamp.Tensor", {kSelf, {"max", Tensor("m")}}) == R"(["x","","m"] {})");
  CHECK(describe("aten.view.default", {kSelf, {"size", sizes}}) ==
        R"(["x","n","-1"] {(uses): ["size", "size"], len(symbols): 2, size: a tensor})");
  CHECK(describe("mine.fused.default", {{"k", Int(3)}, kSelf}) == R"(["x"] {k: 3})");
}

TEST_CASE("A call is checked against its signature and its rule") {
  struct Case {
    std::string op;
    std::vector<Arg> args;
    std::vector<int64_t> result;
    std::string expected;  // without the node
  };
  const Case cases[] = {
      {"mul.Tensor", {kSelf, {"other", One("as_float", "-Infinity")}}, {2, 3}, "ok"},
      {"mul.Tensor", {kSelf, {"other", kSymbol}}, {2, 3}, "ok"},
      {"sum.dim_IntList", {kSelf, {"dim", kNone}}, {}, "ok"},
      {"conv2d.default",
       {{"input", Tensor("image")},
        {"weight", Tensor("kernel")},
        {"bias", kNone},
        {"stride", Int(2)}},
       {1, 4, 2, 2},
       "ok"},
      {"softmax.int", {kSelf, {"dim", kSymbol}}, {2, 3}, "ok; unchecked aten.softmax.int"},
      {"trace.default", {kSelf}, {9}, "ok; unchecked aten.trace"},
      {"trace.default",
       {{"self", Int(1)}},
       {},
       "error[wrong-value-kind]: input `self` (`1`) is a value that is no tensor, expected a "
       "tensor"},
      {"addmm.default",
       {{"self", Tensor("m")}, {"mat1", Tensor("x")}},
       {2, 4},
       "error[missing-tensor]: input `mat2` is missing"},
      {"relu.default",
       {kSelf, kSelf},
       {2, 3},
       "error[duplicate-attribute]: attribute `self` is given twice"},
      {"relu.default", {{"self", kNone}}, {}, "error[missing-tensor]: input `self` is missing"},
      {"relu.default",
       {{"self", Tensors({"x"})}},
       {2, 3},
       "error[wrong-type]: input `self` is a container, expected a tensor"},
      {"cat.default",
       {{"tensors", Tensor("x")}},
       {2, 3},
       "error[wrong-type]: input `tensors` is one value, expected a list of tensors"},
      {"view.default",
       {kSelf, {"size", Int(6)}},
       {6},
       "error[wrong-type]: attribute `size` is 6 (an integer), expected a list of integers"},
      {"softmax.int",
       {kSelf, {"dim", Tensor("m")}},
       {2, 3},
       "error[wrong-type]: attribute `dim` is a `tensor`, expected an integer"},
      {"softmax.int",
       {kSelf, {"dim", kNone}},
       {2, 3},
       "error[wrong-type]: attribute `dim` is a `None`, expected an integer"},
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
       "error[not-broadcastable]: input `other` (`m`) [3, 4] has 4 at axis 1, expected 1 or 3 from "
       "`self` (`x`) [2, 3]"},
      {"cat.default",
       {{"tensors", Tensors({"x", "x"})}, {"dim", Int(1)}},
       {4, 3},
       "error[declaration-mismatch]: value `y` is declared as float32 [4, 3], but is float32 [2, "
       "6]"},
      {"as_strided.default",
       {kSelf, {"size", Ints({2, 2})}, {"stride", Ints({3, 2})}},
       {2, 2},
       "ok"},
      {"as_strided.default",
       {kSelf, {"size", Ints({2, 2})}, {"stride", Ints({3, 3})}},
       {2, 2},
       "error[out-of-range]: value `x` has 6 elements, but its view needs 7"},
  };
  for (const Case& c : cases) {
    std::string verdict = Verdict(Calling("aten." + c.op, c.args, c.result));
    if (const size_t node = verdict.find("node `y`"); node != std::string::npos) {
      verdict.erase(node, verdict.find("): ") + 3 - node);
    }
    CHECK(verdict == c.expected);
  }
}

TEST_CASE("A view must be one that the strides allow") {
  const auto view = [](const std::vector<int64_t>& sizes) {
    Json transposed = Meta({4, 2, 3});
    transposed["strides"] = {Int(1), Int(12), Int(4)};
    GraphJson graph;
    graph.Input("x", transposed)
        .Call("y", "aten.view.default", {kSelf, {"size", Ints(sizes)}}, Meta(sizes));
    return Verdict(ProgramJson(graph.Output("y")));
  };
  CHECK(view({2, 2, 1, 6}) == "ok");
  CHECK(view({8, 3}) ==
        "error[wrong-stride]: node `y` (view): value `x` [4, 2, 3] has the strides [1, 12, 4], "
        "which allow no view as [8, 3]\n  help: use `reshape`, or `clone` it first");
}

TEST_CASE("Under autocast, floats of 16 and 32 bits are taken as declared") {
  const auto region = [](bool is_enabled, const Json& result) {
    GraphJson body;
    body.Input("a", Meta({2, 3})).Input("b", Meta({3, 4}, 13));
    body.Call("c", "aten.mm.default", {{"self", Tensor("a")}, {"mat2", Tensor("b")}}, result)
        .Output("c");
    GraphJson graph;
    graph.Input("x", Meta({2, 3})).Input("w", Meta({3, 4}, 13));
    graph.Call("y", "higher_order.wrap_with_autocast",
               {{"", One("as_string", "cpu")},
                {"", One("as_scalar_type", 13)},
                {"", One("as_bool", is_enabled)},
                {"", kNone},
                {"", body.As("body")},
                {"", Tensor("x")},
                {"", Tensor("w")}},
               result);
    return Verdict(ProgramJson(graph.Output("y")));
  };
  CHECK(region(true, Meta({2, 4}, 13)) == "ok");
  CHECK(region(true, Meta({2, 5}, 13)) ==
        "error[declaration-mismatch]: node `c` (mm): value `c` is declared as bfloat16 [2, 5], but "
        "is unknown [2, 4]");
  CHECK(region(false, Meta({2, 4}, 13)) ==
        "error[dtype-mismatch]: node `c` (mm): input `mat2` (`b`) has dtype bfloat16, expected "
        "float32 from `self` (`a`)");
}

}  // namespace support::pt2::operators_test
