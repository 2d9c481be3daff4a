#include <optional>
#include <string>
#include <vector>

#include "opvet/ops.hpp"
#include "opvet/rules.hpp"
#include "support/allocations.hpp"
#include "support/host_tensor.hpp"
#include "support/outcome.hpp"

namespace opvet::op_schema_test {

constexpr DType kF32 = DType::kFloat32;

OpSchema Linear() {
  OpSchema linear("linear", "y = x <times> weight");
  linear.AddTypeVar("T", kFloatingTypes);
  linear.AddInput("x", "T", "*batch in");
  linear.AddInput("weight", "T", "out in");
  linear.AddInput("bias", "T", "out").Optional().Doc("a | b");
  linear.AddOutput("y", "T", "*batch out");
  linear.AddAttr<float>("dropout").SetDefault(0).AtLeast(0).LessThan(1);
  return linear;
}

OpSchema Concat() {
  OpSchema concat("concat");
  concat.AddTypeVar("T", kAllTypes).AddInput("inputs", "T").Variadic(2);
  concat.AddOutput("y", "T");
  concat.AddAttr<int>("axis").SetDefault(0);
  concat.SetShapeRule(
      [](ShapeContext& c) { return ConcatShape(c.shapes(), c.attrs().GetOr("axis", 0)); });
  return concat;
}

TEST_CASE("a schema infers its outputs, from the host's tensors and without allocation") {
  const OpSchema linear = Linear();
  const support::HostTensor weight{kF32, {10, 784}};
  CHECK(Outcome(linear.Validate({{kF32, {"batch", 5, 784}}, weight, std::nullopt})) ==
        "[float32 [batch, 5, 10]]");
  CHECK(Outcome(linear.Validate({TensorSpec{}, &weight})) == "[float32 [...]]");
  const std::vector<const support::HostTensor*> inputs = {&weight, &weight, nullptr};
  const AttributeMap attrs{{"dropout", 0.5}};
  bool ok = false;
  CHECK(support::CountAllocations([&] { ok = linear.Validate(inputs, attrs).ok(); }) == 0);
  CHECK(ok);
}

TEST_CASE("attributes, dtypes and shapes are reported together") {
  CHECK(
      Outcome(Linear().Validate(
          {{kF32, {"batch", 784}}, {DType::kFloat16, {10, 512}}, {DType::kInt8, {}}},
          {{"dropout", 1}})) ==
      "error[out-of-range]: linear: attribute `dropout` is 1, expected < 1\n"
      "error[dtype-mismatch]: linear: input `weight` has dtype float16, expected float32 from `x`\n"
      "error[dtype-not-allowed]: linear: input `bias` has dtype int8, expected a floating type\n"
      "error[dim-mismatch]: linear: input `weight` [10, 512] has 512 at axis 1, expected `in` = "
      "784 from `x` [batch, 784]\n"
      "error[rank-mismatch]: linear: input `bias` [] has rank 0, expected 1 for \"out\"");
}

TEST_CASE("too many or too few inputs get a clear error") {
  const TensorSpec x{kF32, {2, 2}};
  CHECK(Outcome(Linear().Validate({x, x, x, x})) ==
        "error[wrong-input-count]: linear: has 4 inputs, expected 2 to 3\n  help: it takes `x`, "
        "`weight`, `bias`");
  CHECK(Outcome(Concat().Validate({x})) ==
        "error[wrong-input-count]: concat: has 1 input, expected at least 2\n  help: it takes "
        "`inputs`");
  CHECK(Outcome(Linear().Validate({x, std::nullopt})) ==
        "error[missing-tensor]: linear: input `weight` is missing");
}

TEST_CASE("an argument has a type, alternatives, or a container and its element type") {
  OpSchema op("op");
  op.AddTypeVar("S", kIndexTypes).AddTypeVar("S", kF32, ValueKind::kSequence);
  op.AddInput("one", DType::kBool);
  op.AddInput("either", "S");
  op.AddOutput("same", "S");
  ValueSpec sequence(kF32);
  sequence.kind = ValueKind::kSequence;
  CHECK(Outcome(op.Validate({TensorSpec{}, sequence})) == "[a sequence of float32 [...]]");
  sequence.dtype = DType::kInt32;
  CHECK(Outcome(op.Validate({sequence, sequence})) ==
        "error[wrong-value-kind]: op: input `one` is a sequence, expected a tensor\n"
        "error[dtype-not-allowed]: op: input `either` has dtype int32, expected float32");
}

TEST_CASE("each of a variadic input is checked, and named by its position") {
  const TensorSpec x{kF32, {2, 3}};
  CHECK(Outcome(Concat().Validate(std::vector<TensorSpec>(40, x), {{"axis", -1}})) ==
        "[float32 [2, 120]]");
  CHECK(Outcome(Concat().Validate({x, {DType::kBool, {2, 3}}, {kF32, {2, 4}}})) ==
        "error[dtype-mismatch]: concat: input `inputs[1]` has dtype bool, expected float32 from "
        "`inputs[0]`\n"
        "error[dim-mismatch]: concat: input `inputs[2]` [2, 4] has 4 at axis 1, expected 3 from "
        "`inputs[0]` [2, 3]");
  CHECK(Outcome(Concat().Validate({x, x}, {{"axis", 2}})) ==
        "error[axis-out-of-range]: concat: attribute `axis` is 2, expected in [-2, 1] for rank 2");
}

TEST_CASE("integer attributes are names in patterns") {
  OpSchema heads("split_heads");
  heads.AddInput("x", kF32, "b d");
  heads.AddOutput("y", kF32, "b num_heads d/num_heads");
  heads.AddAttr<int>("num_heads").GreaterThan(0);
  CHECK(Outcome(heads.Validate({{kF32, {"n", 768}}}, {{"num_heads", 12}})) ==
        "[float32 [n, 12, 64]]");
  CHECK(Outcome(heads.Validate({{kF32, {1, 768}}}, {{"num_heads", 10}})) ==
        "error[not-divisible]: split_heads: output `y` needs `d/num_heads`, which does not divide "
        "evenly\n"
        "  help: `d` = 768 from `x` [1, 768]; `num_heads` = 10");
  CHECK(Outcome(heads.Validate({{kF32, {1, 768}}}, {{"num_heads", 0}})) ==
        "error[out-of-range]: split_heads: attribute `num_heads` is 0, expected > 0");
}

TEST_CASE("a rule reads constants and sets any number of outputs") {
  OpSchema split("split");
  split.AddInput("x", kF32, "n");
  split.AddInput("parts", DType::kInt64, "()");
  split.AddOutput("ys", kF32).Variadic();
  split.SetShapeRule([](ShapeContext& c) {
    const std::optional<IntList> parts = c.constant(1).ToInts();
    if (!parts || !c.Bind("parts", (*parts)[0]) ||
        !c.SetOutputCount(static_cast<size_t>((*parts)[0]))) {
      return;
    }
    for (size_t i = 0; i < c.output_count(); ++i) c.SetPattern(i, "n/parts");
  });
  CHECK(Outcome(split.Validate(
            {{kF32, {6}}, ValueSpec(DType::kInt64, {}, Constant::OfIntegers({2}))})) ==
        "[float32 [3], float32 [3]]");
  CHECK(Outcome(split.Validate({{kF32, {6}}, {DType::kInt64, {}}})) == "[float32 [...]]");
}

TEST_CASE(
    "names are unique across inputs, outputs and attributes, and other mistakes fail every check") {
  OpSchema op("op");
  op.AddInput("x", "T", "a (").Variadic();
  op.AddInput("y", kF32);
  op.AddOutput("x", kF32).AsIntermediate();
  op.AddAttr<int>("y");
  const std::string mistakes =
      "error[bad-pattern]: op: `x` has the pattern \"a (\", expected a name, a number or `(` at "
      "offset 3\n"
      "error[bad-definition]: op: `x` is declared twice\n"
      "error[bad-definition]: op: `y` is declared twice\n"
      "error[bad-definition]: op: `T` is used as a type variable, but is not declared";
  CHECK(Outcome(op.ValidateDefinition()) == mistakes);
  CHECK(Outcome(op.Validate({})) == mistakes);
  CHECK(Outcome(OpRegistry().Add(op)) == mistakes);
}

TEST_CASE("an output's name that nothing binds is a warning of the definition") {
  constexpr Pattern kInput = "n out";
  OpSchema op("op");
  op.AddInput("x", kF32, kInput);
  op.AddOutput("y", kF32, "n otu");
  CHECK(Outcome(op.ValidateDefinition()) ==
        "warning[bad-definition]: op: `y` has the size `otu`, which no input or attribute binds\n  "
        "help: write `_` for a size that is not known");
  const std::vector<int> sizes = {2, 3};
  std::string shown;
  for (const Dim& size : (*op.Validate({TensorSpec{kF32, sizes}}))[0].shape) {
    shown += size.ToString();
  }
  CHECK(shown == "2?");
}

TEST_CASE("a schema prints its reference, in which text stays text") {
  CHECK(Linear().ToMarkdown() == R"(## linear

y = x \<times\> weight

| Input | Type | Shape | Notes |
|---|---|---|---|
| x | T | \*batch in |  |
| weight | T | out in |  |
| bias | T | out | optional; a \| b |

| Output | Type | Shape | Notes |
|---|---|---|---|
| y | T | \*batch out |  |

| Attribute | Type | Default | Must be | Notes |
|---|---|---|---|---|
| dropout | a float | 0 | \>= 0 and \< 1 |  |

| Type | Allows |
|---|---|
| T | a floating type |
)");
}

TEST_CASE("a registry finds a schema by domain, name and version") {
  OpRegistry registry;
  int builds = 0;
  REQUIRE(registry.Add(OpSchema("linear"), "", 9).ok());
  REQUIRE(registry.AddLazy("", "linear", 3, [&builds] { return ++builds, Linear(); }).ok());
  REQUIRE(registry.Retire("", "linear", 12, "use `dense`").ok());
  REQUIRE(registry.Add(Concat(), "acme").ok());
  CHECK(builds == 0);
  CHECK(registry.Find("", "linear", 8).OrThrow() == registry.Find("", "linear", 3).OrThrow());
  CHECK(registry.Find("", "linear", 9).OrThrow()->attrs().attributes().empty());
  CHECK(builds == 1);
  CHECK(Outcome(registry.Find("", "linear", 2)) ==
        "error[unknown-op]: op `linear` does not exist in version 2\n  help: it was added in "
        "version 3");
  CHECK(Outcome(registry.Find("linear")) ==
        "error[unknown-op]: op `linear` was retired in version 12\n  help: use `dense`");
  CHECK(Outcome(registry.Find("Linaer")) ==
        "error[unknown-op]: op `Linaer` is not known\n  help: did you mean `linear`?");
  CHECK(Outcome(registry.Find("concat")) ==
        "error[unknown-op]: op `concat` is not known\n  help: it is in the domain `acme`");
  CHECK(Outcome(registry.Add(Concat(), "acme")) ==
        "error[bad-definition]: op `concat` is registered twice for version 0");
}

TEST_CASE("narrowing changes one registry only") {
  OpRegistry standard;
  REQUIRE(standard.Add(Concat()).ok());
  OpRegistry mine = standard;
  REQUIRE(mine.Narrow("", "concat",
                      [](OpSchema& op) { op.attrs().GetAttrChecker<int>("axis").AtLeast(0); })
              .ok());
  const TensorSpec x{kF32, {1}};
  CHECK(standard.Find("concat").OrThrow()->Validate({x, x}, {{"axis", -1}}).ok());
  CHECK(Outcome(mine.Find("concat").OrThrow()->Validate({x, x}, {{"axis", -1}})) ==
        "error[out-of-range]: concat: attribute `axis` is -1, expected >= 0");
}

TEST_CASE("an input that is optional and variadic has no value or enough, in either order") {
  OpSchema first("op");
  OpSchema second("op");
  first.AddInput("xs", kF32).Optional().Variadic(2);
  second.AddInput("xs", kF32).Variadic(2).Optional();
  const TensorSpec x{kF32, {2}};
  for (const OpSchema& schema : {first, second}) {
    CHECK(schema.Validate({}).ok());
    CHECK(schema.Validate({x, x}).ok());
    CHECK(Outcome(schema.Validate({x})) ==
          "error[wrong-input-count]: op: has 1 input, expected 0, or at least 2\n  help: it takes "
          "`xs`");
  }
}

TEST_CASE("a rule may set an output to any shape") {
  OpSchema op("op");
  op.AddInput("x", kF32);
  op.AddOutput("same", kF32);
  op.AddOutput("fixed", kF32);
  op.SetShapeRule([](ShapeContext& c) {
    c.SetShape(0, c.shape(0));
    c.SetShape(1, {1, 2});
  });
  CHECK(Outcome(op.Validate({{kF32, {"n"}}})) == "[float32 [n], float32 [1, 2]]");
}

TEST_CASE("a lazy schema must be that of the op it is registered for") {
  OpRegistry registry;
  REQUIRE(registry.AddLazy("", "dense", 0, Linear).ok());
  CHECK(Outcome(registry.Find("dense").OrThrow()->Validate({})) ==
        "error[bad-definition]: linear: `dense` is registered with the schema of another op");
}

}  // namespace opvet::op_schema_test
