#include <string>
#include <utility>
#include <vector>

#include "verdict.hpp"

namespace support::pt2::sizes_test {

const std::string kS0 = "Symbol('s0', positive=True, integer=True)";
const std::string kS1 = "Symbol('s1', positive=True, integer=True)";

Json Traced(const std::string& text, int hint) {
  return One("as_expr", {{"expr_str", text}, {"hint", Int(hint)}});
}

/// Of a tensor with these sizes, whose strides are not known.
Json Dynamic(const std::vector<Json>& sizes, int dtype = 7) {
  Json meta = Meta({}, dtype);
  meta["sizes"] = sizes;
  meta["strides"] = std::vector<Json>(sizes.size(), Expression("Symbol('u0')"));
  return meta;
}

const Json kRows = Traced(kS0, 6);
const Json kColumns = Traced(kS1, 4);

/// `x` is [s0, s1], traced as [6, 4], and `n` is its first size.
GraphJson Start() {
  GraphJson graph;
  graph.Input("x", Dynamic({kRows, kColumns}));
  return graph.Number("n", "torch.ops.aten.sym_size.int", {{"self", Tensor("x")}, {"dim", Int(0)}},
                      kRows);
}

ProgramJson Finish(const GraphJson& graph) {
  ProgramJson program(graph);
  program.model["verifiers"] = {"TRAINING"};
  program.model["range_constraints"] = Json::parse(
      R"({"s0": {"min_val": 2, "max_val": 64}, "s1": {"min_val": 3, "max_val": null}})");
  return program;
}

std::string Conditions(const ProgramJson& json) {
  opvet::Findings findings;
  std::string text = Outcome(opvet::torch_export::ValidateProgram(*Parse(json), &findings));
  for (const opvet::SizeCondition& c : findings.conditions)
    text += "; " + c.node + ": " + c.ToString();
  return text;
}

std::string At(const ProgramJson& json, opvet::IntView shape) {
  return Outcome(opvet::torch_export::ValidateProgram(*Parse(json),
                                                      opvet::SizeOptions().SetInput("x", shape)));
}

/// The size of an input that is declared as this expression, or the errors.
std::string Read(const std::string& text) {
  const ProgramJson json = Finish(GraphJson().Input("x", Dynamic({Expression(text)})));
  const auto program = Parse(json);
  return program->faults.ok() ? program->graph.inputs()[0].spec.shape[0].ToString()
                              : Outcome(program->faults);
}

TEST_CASE("SymPy's expressions become sizes") {
  const std::pair<std::string, std::string> cases[] = {
      {"Add(Mul(Integer(2), " + kS0 + "), Integer(-1))", "2 * s0 - 1"},
      {"FloorDiv(Pow(" + kS0 + ", Integer(2)), " + kS1 + ")", "(s0 * s0) // s1"},
      {"Min(Integer(100), Max(Integer(1), " + kS0 + "))", "s0"},
      {"ModularIndexing(" + kS1 + ", Integer(2), Integer(3))", "s1 // 2 - 3 * (s1 // 6)"},
      {"TruncToInt(Mul(Float('0.5', precision=53), ToFloat(" + kS1 + ")))", "s1 // 2"},
      {"CeilToInt(IntTrueDiv(" + kS1 + ", Integer(4)))", "(s1 + 3) // 4"},
      {"2*s0 - s0 % 1", "2 * s0"},
      {"TruncToInt(Mul(Float('0.3', precision=53), ToFloat(" + kS1 + ")))", "?"},
      {"OpaqueUnaryFn_sqrt(" + kS1 + ")", "?"},
      {"Add(Symbol('u0', integer=True), " + kS0 + ")", "?"},
      {"Mul(Integer(9223372036854775807), Integer(2))", "?"},
      {"Add(s0, 1",
       "error[bad-expression]: value `x` has \"Add(s0, 1\" at "
       "`graph_module.graph.tensor_values.x.sizes[0].as_expr.expr_str`, expected an expression, "
       "with `)` at offset 9"},
  };
  for (const auto& [text, expected] : cases) CHECK(Read(text) == expected);
  CHECK(Read(std::string(63, '(') + "s0" + std::string(63, ')')) == "s0");
  CHECK(Read(std::string(100'000, '-') + "s0") ==
        "error[limit-exceeded]: value `x` has "
        "\"----------------------------------------------------------------\"... (100002 bytes) at "
        "`graph_module.graph.tensor_values.x.sizes[0].as_expr.expr_str`, expected an expression "
        "that nests at most 64 deep");
}

TEST_CASE("A size that the program computes reaches the operator that uses it") {
  const Json half = Traced("FloorDiv(" + kS0 + ", Integer(2))", 3);
  const Json sizes = One("as_sym_ints", Json::array({One("as_name", "half"), Int(2), Int(-1)}));
  const ProgramJson program =
      Finish(Start()
                 .Number("half", "_operator.floordiv", {{"a", Symbol("n")}, {"b", Int(2)}}, half)
                 .Call("y", "aten.unflatten.int",
                       {{"self", Tensor("x")}, {"dim", Int(0)}, {"sizes", sizes}},
                       Dynamic({half, Int(2), Int(1), kColumns})));
  CHECK(Conditions(program) == "ok; y: s0 >= 2; y: s0 % (2 * (s0 // 2)) == 0");
  CHECK(At(program, {8, 3}) == "ok");
  CHECK(At(program, {7, 3}) ==
        "error[not-divisible]: node `y` (unflatten.int): attribute `sizes` [3, 2, -1] holds a "
        "multiple of 6 elements, expected 7 from `self.shape[dim]` [7]");
}

TEST_CASE("A literal operand is not among the values that are found") {
  GraphJson graph = Start();
  graph.Number("m", "_operator.add", {{"a", Symbol("n")}, {"b", Int(1)}},
               Traced("Add(" + kS0 + ", Integer(1))", 7));
  opvet::Findings findings;
  CHECK(Outcome(opvet::torch_export::ValidateProgram(*Parse(Finish(graph)), &findings)) == "ok");
  std::string names;
  for (const opvet::NamedValue& value : findings.values) names += value.name + ' ';
  CHECK(names == "x n m ");
}

TEST_CASE("Ranges and guards limit the sizes") {
  ProgramJson program = Finish(Start());
  program.model["guards_code"] = {
      "(2*(L['x'].size()[0] // 2)) == L['x'].size()[0] or L['x'].size()[0] < 2",
      "L['x'].stride()[0] != 1", "L['other'].size()[0] == 5"};
  CHECK(Conditions(program) == "ok; (guards): s0 % 2 == 0 or s0 <= 1");
  CHECK(At(program, {1, 3}) == "ok");  // PyTorch does not enforce a minimum of 2
  CHECK(At(program, {0, 3}) == "ok");
  CHECK(At(program, {4, 2}) == "error[out-of-range]: size `s1` is 2, expected >= 3");
  CHECK(At(program, {66, 3}) == "error[out-of-range]: size `s0` is 66, expected in [1, 64]");
  CHECK(At(program, {5, 3}) ==
        "error[no-valid-size]: node `(guards)`: needs `s0 % 2 == 0 or s0 <= 1`\n  help: it fails "
        "at `s0` = 5, `s1` = 3");
  program.model["guards_code"] = {"L['x'].size()[0] =="};
  CHECK(Verdict(program) ==
        "error[bad-expression]: field `guards_code[0]` is \"L['x'].size()[0] ==\", expected an "
        "expression, with a value at offset 19");
}

TEST_CASE("Declarations and conditions hold for the sizes that the program was traced with") {
  const std::vector<Arg> self = {{"self", Tensor("x")}};
  CHECK(Verdict(Finish(Start().Call("y", "aten.t.default", self, Dynamic({kColumns, kRows})))) ==
        "ok");
  CHECK(Verdict(Finish(Start().Call("y", "aten.t.default", self, Dynamic({kRows, kColumns})))) ==
        "error[declaration-mismatch]: value `y` is declared as float32 [s0, s1], but is float32 "
        "[s1, s0]\n  help: they differ for the sizes that the program was traced with, `s0` = 6, "
        "`s1` = 4");
  const std::vector<Arg> square = {self[0], {"mat2", Tensor("x")}};
  CHECK(Verdict(Finish(Start().Call("y", "aten.mm.default", square, Dynamic({kRows, kColumns})))) ==
        "warning[fails-as-traced]: node `y` (mm): needs `s0 == s1`, but the program was traced "
        "with `s0` = 6, `s1` = 4");
  CHECK(Verdict(Finish(GraphJson().Input("x", Dynamic({Traced(kS0, 65)})))) ==
        "error[bad-metadata]: value `x` has 65 at "
        "`graph_module.graph.tensor_values.x.sizes[0].as_expr.hint.as_int`, expected in [2, 64], "
        "as `s0` is");
}

TEST_CASE("A declaration that tracing simplified refuses no size that runs") {
  const ProgramJson program =
      Finish(Start().Call("y", "aten.slice.Tensor", {{"self", Tensor("x")}, {"start", Int(2)}},
                          Dynamic({Traced("Add(" + kS0 + ", Integer(-2))", 4), kColumns})));
  CHECK(At(program, {1, 3}) == "ok");
}

TEST_CASE("A range that indexes a table limits its own length, unless something writes to it") {
  const Json positions = Dynamic({kRows}, 5);
  GraphJson graph = Start();
  graph.Input("table", Meta({10, 4}))
      .Call("range", "aten.arange.default", {{"end", Symbol("n")}}, positions)
      .Call("ids", "aten.add.Tensor", {{"self", Tensor("range")}, {"other", Int(2)}}, positions);
  const auto look_up = [](GraphJson start) {
    return Finish(start.Call("y", "aten.embedding.default",
                             {{"weight", Tensor("table")}, {"indices", Tensor("ids")}},
                             Dynamic({kRows, Int(4)})));
  };
  CHECK(Conditions(look_up(graph)) == "ok; y: s0 <= 8");
  CHECK(At(look_up(graph), {9, 3}) ==
        "error[out-of-range]: node `y` (embedding): input `indices` (`ids`) has elements from 2 to "
        "10, expected in [0, 9] for `weight` (`table`) [10, 4]");
  graph.Call("view", "aten.alias.default", {{"self", Tensor("ids")}}, positions)
      .Call("zeros", "aten.zero_.default", {{"self", Tensor("view")}}, positions);
  CHECK(Conditions(look_up(graph)) == "ok");
}

TEST_CASE("A size that depends on the data gives no condition") {
  const Json picked = Dynamic({Expression("Symbol('u0', integer=True)"), Int(2)}, 5);
  CHECK(Conditions(Finish(Start()
                              .Call("y", "aten.nonzero.default", {{"self", Tensor("x")}}, picked)
                              .Call("z", "aten.select.int",
                                    {{"self", Tensor("y")}, {"dim", Int(0)}, {"index", Int(5)}},
                                    Meta({2}, 5)))) == "ok");
}

}  // namespace support::pt2::sizes_test
