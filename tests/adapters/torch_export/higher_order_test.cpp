#include <string>
#include <vector>

#include "support/small_stack.hpp"
#include "verdict.hpp"

namespace support::pt2::higher_order_test {

/// Takes `inputs` tensors of this shape, named as those outside are, and gives the first `outputs`
/// times.
Json Body(const std::string& name, int inputs, int outputs, const Json& meta = Meta({2, 3})) {
  GraphJson graph;
  for (int i = 0; i < inputs; ++i) graph.Input(i == 0 ? "x" : "x" + std::to_string(i), meta);
  for (int i = 0; i < outputs; ++i) graph.Output("x");
  return graph.As(name);
}

/// Takes `x`, and gives a new tensor.
Json Maker(const std::string& name, const Json& meta, const std::string& source = "x") {
  const Json sizes = One("as_sym_ints", meta["sizes"]);
  return GraphJson()
      .Input("x", Meta({2, 3}))
      .Call("z", "aten.new_ones.default",
            {{"self", Tensor(source)},
             {"size", sizes},
             {"dtype", One("as_scalar_type", meta["dtype"])}},
            meta)
      .Output("z")
      .As(name);
}

std::string Call(const std::string& op, const std::vector<Json>& arguments,
                 const Json& result = Meta({2, 3})) {
  std::vector<Arg> args;
  args.reserve(arguments.size());
  for (const Json& argument : arguments) args.push_back({"", argument});
  return Verdict(ProgramJson(GraphJson()
                                 .Input("x", Meta({2, 3}))
                                 .Input("flag", Meta({}, 12))
                                 .Call("y", "higher_order." + op, args, result)
                                 .Output("y")));
}

const Json kFlag = Tensor("flag");
const Json kX = Tensors({"x"});
const Json kEmpty = Tensors({});

TEST_CASE("The branches of cond take its operands and give its results") {
  const Json yes = Body("yes", 1, 1);
  CHECK(Call("cond", {kFlag, yes, Body("no", 1, 1), kX}) == "ok");
  CHECK(Call("cond", {kFlag, yes, yes, kX}) == "ok");
  CHECK(Call("cond", {kFlag, yes, Maker("no", Meta({5, 3})), kX}) == "ok");
  CHECK(Call("cond", {kFlag, yes, Body("no", 2, 1), kX}) ==
        "error[wrong-input-count]: node `y` (cond): subgraph `no` has 2 inputs, expected 1");
  CHECK(Call("cond", {kFlag, yes, Body("no", 1, 2), kX}) ==
        "error[wrong-output-count]: node `y` (cond): subgraph `no` has 2 outputs, expected 1");
  CHECK(Call("cond", {kFlag, yes, Maker("no", Meta({2, 3}, 5)), kX}) ==
        "error[dtype-mismatch]: node `y` (cond): subgraph `no` gives int64 [2, 3] as output 0, "
        "expected float32 [2, 3] from `yes`");
  CHECK(Call("cond", {Tensor("x"), yes, yes, kX}) ==
        "error[dim-mismatch]: node `y` (cond): `predicate` gives float32 [2, 3], expected one "
        "element");
  CHECK(Call("cond", {kFlag, yes, kX}) ==
        "error[wrong-input-count]: node `y` (cond): has 3 arguments, expected 4");
  CHECK(
      Call("cond", {kFlag, yes, Int(1), kX}) ==
      "error[wrong-value-kind]: node `y` (cond): attribute `arguments[2]` is one value, expected a "
      "graph");
}

TEST_CASE("A subgraph cannot see the values around it") {
  CHECK(Call("cond", {kFlag, Body("yes", 1, 1), Maker("no", Meta({2, 3}), "flag"), kX}) ==
        "error[undefined-value]: node `z` (new_ones): input `flag` is not defined\n"
        "  help: the enclosing graph has it, but cannot be seen from here; pass it as an input; "
        "unchecked aten.new_ones");
}

TEST_CASE("Loops carry their values, and map and scan slice and stack them") {
  const Json test = Maker("test", Meta({}, 12));
  CHECK(Call("while_loop", {test, Body("body", 1, 1), kX, kEmpty}) == "ok");
  CHECK(Call("while_loop", {test, Body("body", 1, 2), kX, kEmpty}) ==
        "error[wrong-output-count]: node `y` (while_loop): subgraph `body` has 2 outputs, expected "
        "1");
  CHECK(Call("while_loop", {test, Maker("body", Meta({6})), kX, kEmpty}) ==
        "error[rank-mismatch]: node `y` (while_loop): subgraph `body` gives float32 [6] as output "
        "0, expected float32 [2, 3] from the carried values");
  const Json row = Body("body", 1, 1, Meta({3}));
  CHECK(Call("map_impl", {row, kX, kEmpty}) == "ok");
  CHECK(Call("map_impl", {row, kX, kEmpty}, Meta({3})) ==
        "error[declaration-mismatch]: node `y` (map_impl): value `y` is declared as float32 [3], "
        "but is float32 [2, 3]");
  CHECK(Call("scan", {row, kEmpty, kX, kEmpty}) == "ok");
  CHECK(Call("scan", {row, kX, kX, kEmpty}) ==
        "error[wrong-input-count]: node `y` (scan): subgraph `body` has 1 input, expected 2");
  CHECK(Call("associative_scan", {Body("body", 2, 1, Meta({3})), kX, kEmpty}) == "ok");
}

TEST_CASE("A region takes the arguments after its graph") {
  const Json off = One("as_bool", false);
  CHECK(Call("wrap_with_set_grad_enabled", {off, Body("region", 2, 1), Tensor("x"), Tensor("x")}) ==
        "ok");
  CHECK(Call("wrap_with_set_grad_enabled", {off, Body("region", 1, 0), Tensor("x")}) ==
        "error[wrong-output-count]: node `y` (wrap_with_set_grad_enabled): subgraph `region` has 0 "
        "outputs, expected 1");
  CHECK(Call("wrap_with_autocast", {One("as_string", "cpu"), One("as_scalar_type", 13), off, off,
                                    Body("region", 1, 1)}) ==
        "error[wrong-input-count]: node `y` (wrap_with_autocast): subgraph `region` has 1 input, "
        "expected 0");
}

TEST_CASE("Subgraphs nest up to the limit") {
  Json inner = Body("region", 1, 1);
  for (int depth = 2; depth <= 65; ++depth) {
    if (depth == 65) OnSmallStack([&] { CHECK(Call("strict_mode", {inner, kX}) == "ok"); });
    inner = GraphJson()
                .Input("x", Meta({2, 3}))
                .Call("y", "higher_order.strict_mode", {{"", inner}, {"", kX}}, Meta({2, 3}))
                .Output("y")
                .As("region");
  }
  CHECK(Call("strict_mode", {inner, kX}) ==
        "error[limit-exceeded]: subgraphs nest more than 64 deep");
}

}  // namespace support::pt2::higher_order_test
