// One conflict is one error, about the tensor that caused it, by the name that its user knows.
#include <string>
#include <vector>

#include "opvet/graph.hpp"
#include "opvet/model.hpp"
#include "opvet/rules.hpp"
#include "support/allocations.hpp"
#include "support/outcome.hpp"

namespace opvet::blame_test {

struct Variable {
  std::string name;
  TensorSpec spec;
};

}  // namespace opvet::blame_test

template <>
struct opvet::TensorSource<opvet::blame_test::Variable> {
  static const Shape& dims(const blame_test::Variable& v) { return v.spec.shape; }
  static DType dtype(const blame_test::Variable& v) { return v.spec.dtype; }
  static const std::string& name(const blame_test::Variable& v) { return v.name; }
};

namespace opvet::blame_test {

constexpr DType kF32 = DType::kFloat32;

TensorSpec F32(Shape shape) { return {kF32, std::move(shape)}; }

OpSchema BatchNorm() {
  OpSchema op("batch_norm");
  op.AddTypeVar("T", kFloatingTypes);
  op.AddInput("X", "T", "N C H W");
  for (const char* name : {"Scale", "Bias", "Mean", "Variance"}) op.AddInput(name, "T", "C");
  return op;
}

OpSchema Linear() {
  OpSchema op("linear");
  op.AddInput("x", kF32, "*batch in");
  op.AddInput("weight", kF32, "out in");
  op.AddOutput("y", kF32, "*batch out");
  return op;
}

TEST_CASE("tensors that agree outvote the one that bound a size or a type") {
  const TensorSpec x{DType::kFloat64, {8, 7, 7, 64}};
  const TensorSpec c = F32({64});
  CHECK(
      BatchNorm().Validate({x, c, c, c, c}).report().ToString() ==
      "error[dtype-mismatch]: batch_norm: input `X` has dtype float64, expected float32 from "
      "`Scale`, `Bias`, `Mean` and `Variance`\n"
      "error[dim-mismatch]: batch_norm: input `X` [8, 7, 7, 64] has 7 at axis 1, expected `C` = 64 "
      "from `Scale` [64], `Bias` [64], `Mean` [64] and `Variance` [64]");

  ArgChecker args("f");
  args.TypeVar("T", kFloatingTypes);
  args.Tensor("x", x, "T", "N C H W");
  args.Value("eps", 0, GreaterThan(0));
  args.Tensor("a", F32({64, 64}), "T", "C C");
  args.Tensor("b", c, "T", "C");
  CHECK(
      Outcome(args.Finish()) ==
      "error[out-of-range]: f: argument `eps` is 0, expected > 0\n"
      "error[dtype-mismatch]: f: argument `x` has dtype float64, expected float32 from `a` and "
      "`b`\n"
      "error[dim-mismatch]: f: argument `x` [8, 7, 7, 64] has 7 at axis 1, expected `C` = 64 from "
      "`a` [64, 64] and `b` [64]");
}

TEST_CASE("one that another agrees with, or that only one contradicts, is not outvoted") {
  const TensorSpec x = F32({8, 7, 7, 64});
  CHECK(
      BatchNorm().Validate({x, F32({64}), F32({64}), F32({7}), F32({7})}).report().ToString() ==
      "error[dim-mismatch]: batch_norm: input `Scale` [64] has 64 at axis 0, expected `C` = 7 from "
      "`X` [8, 7, 7, 64]\n"
      "error[dim-mismatch]: batch_norm: input `Bias` [64] has 64 at axis 0, expected `C` = 7 from "
      "`X` [8, 7, 7, 64]");
  ArgChecker args("f");
  args.Tensor("x", F32({3}), kF32, "k");
  args.Tensor("square", F32({4, 4}), kF32, "k k");
  CHECK(args.Finish()[0].subject == "square");
}

TEST_CASE("a group is outvoted, by more than a report keeps") {
  OpSchema sum("sum");
  sum.AddInput("xs", kF32, "*dims").Variadic();
  std::vector<TensorSpec> inputs(150, F32({2, 3}));
  inputs[0] = F32({2, 4});
  CHECK(
      sum.Validate(inputs).report().ToString() ==
      "error[dim-mismatch]: sum: input `xs[0]` [2, 4] has 4 at axis 1, expected 3 as `*dims` = "
      "[2, 3] from `xs[1]` [2, 3], `xs[2]` [2, 3], `xs[3]` [2, 3], `xs[4]` [2, 3], `xs[5]` [2, 3] "
      "and 144 more");
}

TEST_CASE("the odd shape of a list is the one that is blamed") {
  std::vector<Shape> shapes(12, Shape{2, 3});
  shapes[0] = {2, 4};
  CHECK(
      Outcome(ConcatShape(shapes, 0)) ==
      "error[dim-mismatch]: `shapes[0]` [2, 4] has 4 at axis 1, expected 3 from `shapes[1]` "
      "[2, 3], `shapes[2]` [2, 3], `shapes[3]` [2, 3], `shapes[4]` [2, 3], `shapes[5]` [2, 3] and "
      "6 more");
  CHECK(Outcome(StackShape({{6}, {2, 3}, {2, 3}}, 0)) ==
        "error[rank-mismatch]: `shapes[0]` [6] has rank 1, expected 2 from `shapes[1]` [2, 3] and "
        "`shapes[2]` [2, 3]");
  CHECK(Outcome(BroadcastAll({{5, 4}, {1}, {3}, {5, 3}})) ==
        "error[not-broadcastable]: `shapes[0]` [5, 4] has 4 at axis 1, expected 1 or 3 from "
        "`shapes[2]` [3] and `shapes[3]` [5, 3]");
}

TEST_CASE("a feed's odd tensor is blamed, but never an input by the outputs") {
  ModelDesc model;
  for (const char* name : {"ids", "mask", "types"}) model.AddInput(name, F32({"batch"}));
  for (const char* name : {"start", "end"}) model.AddOutput(name, F32({"batch"}));
  CHECK(
      model.ValidateInputs({{"ids", F32({3})}, {"mask", F32({2})}, {"types", F32({2})}})
          .report()
          .ToString() ==
      "error[dim-mismatch]: input `ids` [3] has 3 at axis 0, expected `batch` = 2 from `mask` [2] "
      "and `types` [2]");
  DimBindings dims;
  REQUIRE(dims.Match("ids", {3}, "batch").ok());
  const Report report =
      model.ValidateOutputs({{"start", F32({2})}, {"end", F32({2})}}, dims).report();
  CHECK(report.size() == 2);
  CHECK(report[0].subject == "start");
}

TEST_CASE("errors give the user's names for values") {
  const Variable x{"encoder.tmp_0", F32({"batch", 10})};
  const Variable weight{"head.w_0", F32({5, 20})};
  const std::string fault =
      "`weight` (`head.w_0`) [5, 20] has 20 at axis 1, expected `in` = 10 from `x` "
      "(`encoder.tmp_0`) [batch, 10]";
  const Report report = Linear().Validate({x, &weight}).report();
  CHECK(Outcome(report) == "error[dim-mismatch]: linear: input " + fault);
  CHECK(report[0].subject == "weight");
  CHECK(report[0].value == "head.w_0");

  ArgChecker args("linear");
  args.Tensor("x", Variable(x), kF32, "batch in");
  args.Tensor("weight", weight, kF32, "out in");
  CHECK(Outcome(args.Finish()) == "error[dim-mismatch]: linear: argument " + fault);

  OpRegistry ops;
  REQUIRE(ops.Add(Linear()).ok());
  Graph graph;
  graph.AddInput(x.name, x.spec);
  graph.AddConstant(weight.name, weight.spec);
  graph.AddNode("fc", "linear", {x.name, weight.name}, {"logits"});
  CHECK(Outcome(Verifier(Dialect("d", &ops)).Verify(graph)) ==
        "error[dim-mismatch]: node `fc` (linear): input " + fault);
}

TEST_CASE("names cost a passing check no allocation") {
  const OpSchema linear = Linear();
  const Variable x{"encoder.layer_11.attention.tmp_0", F32({4, 10})};
  const Variable weight{"encoder.layer_11.attention.w_0", F32({5, 10})};
  bool ok = false;
  CHECK(support::CountAllocations([&] {
          ArgChecker args("linear");
          args.Tensor("x", x, kF32, "batch in");
          ok = args.Finish().ok() && linear.Validate({x, weight}).ok();
        }) == 0);
  CHECK(ok);
}

}  // namespace opvet::blame_test
