// Writes small exported programs, by the tests' builders: fuzz_export_seeds FOLDER
#include <fstream>
#include <string>
#include <vector>

#include "support/pt2_builder.hpp"

namespace support::pt2 {
namespace {

ProgramJson Calling(const std::string& op, const std::vector<Arg>& args,
                    const std::vector<int64_t>& result) {
  GraphJson graph;
  graph.Input("x", Meta({1, 2, 2}))
      .Input("w", Meta({2, 2}))
      .Input("flag", Meta({}, 12))
      .Input("index", Meta({2}, 5));
  graph.json["inputs"].push_back(Symbol("n"));
  graph.json["sym_int_values"]["n"] = Expression("Add(Symbol('s0', integer=True), Integer(-1))");
  ProgramJson program(graph.Call("y", op, args, Meta(result)).Output("y"));
  program.model["range_constraints"]["s0"] = {{"min_val", 2}, {"max_val", 9}};
  program.model["guards_code"] = {"L['n'] % 2 == 0 or min(L['n'], L['x'].size()[1]) != 1"};
  return program;
}

/// A subgraph that gives the first of its inputs.
Arg Body(const Strings& inputs, const Json& meta) {
  GraphJson graph;
  for (const std::string& input : inputs) graph.Input(input, meta);
  return {"", graph.Output(inputs[0]).As("body")};
}

/// One for each family of rules, and for each kind of higher-order operator.
std::vector<ProgramJson> Programs() {
  const Json x = Tensor("x");
  const Json w = Tensor("w");
  const Arg self{"self", x};
  const Arg dim{"dim", Int(0)};
  const Arg pair{"tensors", Tensors({"w", "w"})};
  const Arg operands{"", Tensors({"x"})};
  const Arg none{"", Tensors({})};
  const Arg body = Body({"a"}, Meta({1, 2, 2}));
  const Arg row = Body({"a"}, Meta({2, 2}));
  const Json sizes = One("as_sym_ints", Json::array({One("as_name", "n"), Int(-1)}));
  return {
      Perceptron(),
      Calling("aten.add.Tensor", {self, {"other", w}}, {1, 2, 2}),
      Calling("aten.softmax.int", {self, dim}, {1, 2, 2}),
      Calling("aten.matmul.default", {self, {"other", w}}, {1, 2, 2}),
      Calling("aten.addmm.default", {{"self", w}, {"mat1", w}, {"mat2", w}}, {2, 2}),
      Calling("aten.embedding.default", {{"weight", w}, {"indices", Tensor("index")}}, {2, 2}),
      Calling("aten.index.Tensor", {self, {"indices", Tensors({"index", "index"})}}, {2, 2}),
      Calling("aten.slice.Tensor",
              {self, {"dim", Int(1)}, {"start", Int(1)}, {"end", Int(2)}, {"step", Int(1)}},
              {1, 1, 2}),
      Calling("aten.new_zeros.default", {self, {"size", Ints({3})}}, {3}),
      Calling("aten.max_pool2d.default", {self, {"kernel_size", Ints({2, 2})}}, {1, 1, 1}),
      Calling("aten.pad.default",
              {self, {"pad", Ints({1, 0})}, {"mode", One("as_string", "reflect")}}, {1, 2, 3}),
      Calling("aten.layer_norm.default",
              {{"input", x}, {"normalized_shape", Ints({2, 2})}, {"weight", w}}, {1, 2, 2}),
      Calling("aten.conv1d.default",
              {{"input", x},
               {"weight", x},
               {"bias", One("as_none", true)},
               {"stride", Ints({1})},
               {"padding", Ints({0})},
               {"dilation", Ints({1})},
               {"groups", Int(1)}},
              {1, 1, 1}),
      Calling("aten.view.default", {self, {"size", Ints({-1, 1})}}, {4, 1}),
      Calling("aten.reshape.default", {self, {"shape", sizes}}, {2, 2}),
      Calling("aten.permute.default", {self, {"dims", Ints({2, 0, 1})}}, {2, 1, 2}),
      Calling("aten.transpose.int", {self, {"dim0", Int(0)}, {"dim1", Int(1)}}, {2, 1, 2}),
      Calling("aten.unsqueeze.default", {self, dim}, {1, 1, 2, 2}),
      Calling("aten.flatten.using_ints", {self, {"start_dim", Int(0)}, {"end_dim", Int(-1)}}, {4}),
      Calling("aten.cat.default", {pair, dim}, {4, 2}),
      Calling("aten.stack.default", {pair, dim}, {2, 2, 2}),
      Calling("aten.sum.dim_IntList", {self, {"dim", Ints({1})}}, {1, 2}),
      Calling("higher_order.cond", {{"", Tensor("flag")}, body, body, operands}, {1, 2, 2}),
      Calling("higher_order.while_loop",
              {Body({"a"}, Meta({}, 12)), Body({"a"}, Meta({}, 12)), {"", Tensors({"flag"})}, none},
              {}),
      Calling("higher_order.map_impl", {row, operands, none}, {1, 2, 2}),
      Calling("higher_order.scan", {row, none, operands, none}, {1, 2, 2}),
      Calling("higher_order.associative_scan", {Body({"a", "b"}, Meta({2, 2})), operands, none},
              {1, 2, 2}),
      Calling("higher_order.strict_mode", {body, operands}, {1, 2, 2}),
      Calling("higher_order.wrap_with_set_grad_enabled",
              {{"", One("as_bool", false)}, body, {"", x}}, {1, 2, 2})};
}

}  // namespace
}  // namespace support::pt2

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  int count = 0;
  for (const auto& program : support::pt2::Programs()) {
    std::ofstream file(argv[1] + ('/' + std::to_string(count++)), std::ios::binary);
    if (!(file << program.model << '\0' << program.weights << '\0' << program.constants)) return 1;
  }
}
