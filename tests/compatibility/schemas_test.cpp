#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "opvet/compatibility.hpp"
#include "opvet/testing.hpp"
#include "support/outcome.hpp"
#include "support/random_schemas.hpp"

namespace schemas_test {

using opvet::DType;
using opvet::OpSchema;
using support::Pad;
using Declare = std::function<void(OpSchema&)>;
using Ints = std::vector<int>;

OpSchema Make(const Declare& declare) {
  OpSchema op("op");
  declare(op);
  return op;
}

/// What `CheckCompatible` says, without the start that most of its lines have.
std::string Change(const Declare& before, const Declare& after) {
  std::string text = Outcome(opvet::CheckCompatible(Make(before), Make(after)));
  const std::string start = "error[incompatible-change]: op: ";
  for (size_t at = 0; (at = text.find(start)) != std::string::npos;) text.erase(at, start.size());
  return text;
}

#define OP(...)            \
  [](OpSchema& op) {       \
    static_cast<void>(op); \
    __VA_ARGS__;           \
  }
#define ATTR(Type, ...) OP(op.AddAttr<Type>("a") __VA_ARGS__)

TEST_CASE("an attribute may be added with a default, but not removed or retyped") {
  CHECK(Change(OP(), ATTR(int, .SetDefault(1))) == "ok");
  CHECK(Change(OP(), ATTR(int, .Optional())) == "ok");
  CHECK(Change(OP(), ATTR(int, )) == "attribute `a` is new, and has no default");
  CHECK(Change(ATTR(int, ), OP()) == "attribute `a` was removed");
  CHECK(Change(ATTR(int, ), ATTR(float, )) == "attribute `a` was an integer, and is now a float");
  CHECK(Change(ATTR(int, ), ATTR(int64_t, )) == "ok");
  CHECK(Change(ATTR(int64_t, ), ATTR(int, )) ==
        "attribute `a` was an integer in [-9223372036854775808, 9223372036854775807], and is now "
        "an integer in [-2147483648, 2147483647]");
  using Pair = std::array<int, 2>;
  CHECK(Change(ATTR(Pair, ), ATTR(Ints, )) == "ok");
  CHECK(Change(ATTR(Ints, ), ATTR(Pair, )) ==
        "attribute `a` was a list of integers, and is now a list of 2 integers");
  CHECK(Change(ATTR(int, ), OP(op.AddAttr<int>("b").Alias("a"))) == "ok");
  CHECK(Change(ATTR(int, .Alias("b")), ATTR(int, )) == "attribute `a` no longer has the alias `b`");
}

TEST_CASE("a default may be added, but not changed or dropped") {
  CHECK(Change(ATTR(int, ), ATTR(int, .SetDefault(1))) == "ok");
  CHECK(Change(ATTR(int, ), ATTR(int, .Optional())) == "ok");
  CHECK(Change(ATTR(int, .SetDefault(1)), ATTR(int, .SetDefault(2))) ==
        "attribute `a` had the default 1, and now has the default 2");
  CHECK(Change(ATTR(int, .SetDefault(1)), ATTR(int, .Optional())) ==
        "attribute `a` had the default 1, and now has no default");
  CHECK(Change(ATTR(int, .Optional()), ATTR(int, .SetDefault(1))) ==
        "attribute `a` had no default, and now has the default 1");
  CHECK(Change(ATTR(int, .SetDefault(1)), ATTR(int, )) == "attribute `a` is now required");
}

TEST_CASE("a narrower check is shown by a value that it refuses") {
  CHECK(Change(ATTR(int, .AtLeast(0)), ATTR(int, .AtLeast(1))) ==
        "attribute `a` accepted 0, but now expects >= 1");
  CHECK(Change(ATTR(int, .AtLeast(1)), ATTR(int, .GreaterThan(0))) == "ok");
  CHECK(Change(ATTR(float, .AtLeast(1)), ATTR(float, .GreaterThan(0))) == "ok");
  CHECK(Change(ATTR(float, .GreaterThan(0)), ATTR(float, .AtLeast(1))) ==
        "attribute `a` accepted 0.99999994, but now expects >= 1");
  CHECK(Change(ATTR(float, ), ATTR(float, .Must(opvet::Finite()))) ==
        "attribute `a` accepted nan, but now expects finite");
  CHECK(Change(ATTR(int, .Between(1, 8)), ATTR(int, .AtMost(7))) ==
        "attribute `a` accepted 8, but now expects <= 7");
  CHECK(Change(ATTR(int, .Between(1, 3)), ATTR(int, .InEnum({3, 2, 1}))) == "ok");
  CHECK(Change(ATTR(int, .Must(opvet::MultipleOf(6))), ATTR(int, .Must(opvet::MultipleOf(4)))) ==
        "attribute `a` accepted 6, but now expects a multiple of 4");
  CHECK(Change(ATTR(int, .Must(opvet::MultipleOf(2) && opvet::MultipleOf(3))),
               ATTR(int, .Must(opvet::MultipleOf(6)))) == "ok");
  CHECK(Change(ATTR(std::string, .InEnum({"x", "y"})), ATTR(std::string, .InEnum({"x", "z"}))) ==
        "attribute `a` accepted \"y\", but now expects one of \"x\", \"z\"");
  CHECK(Change(ATTR(std::string, .InEnum({"x"})), ATTR(std::string, .Must(opvet::NonEmpty()))) ==
        "ok");
  CHECK(Change(ATTR(DType, ), ATTR(DType, .InEnum({DType::kBool}))) ==
        "attribute `a` accepted int8, but now expects bool");
}

TEST_CASE("a list is compared by its length and its elements") {
  CHECK(Change(ATTR(Ints, .AtLeast(0)), ATTR(Ints, .AtLeast(1))) ==
        "attribute `a` accepted [1, 0], but now expects each >= 1");
  CHECK(Change(ATTR(Ints, .Must(opvet::SizeIs(2))), ATTR(Ints, .Must(opvet::SizeIs(3)))) ==
        "attribute `a` accepted [0, 1], but now expects length 3");
  CHECK(Change(ATTR(Ints, .Must(opvet::SizeIs(1) || opvet::SizeIs(2))),
               ATTR(Ints, .Must(opvet::NonEmpty()))) == "ok");
  CHECK(Change(ATTR(Ints, ), ATTR(Ints, .Must(opvet::Unique()))) ==
        "attribute `a` accepted [0, 0], but now expects unique elements");
  CHECK(Change(ATTR(Ints, .Must(opvet::IsPermutation())),
               ATTR(Ints, .AtLeast(0).Must(opvet::Unique()))) == "ok");
  CHECK(Change(ATTR(Ints, .AtLeast(Ints{1, 2})), ATTR(Ints, .GreaterThan(0))) == "ok");
  CHECK(Change(ATTR(Ints, .AtLeast(Ints{1, 2})), ATTR(Ints, .AtLeast(Ints{1, 3}))) ==
        "attribute `a` accepted [1, 2], but now expects >= [1, 3], element by element");
}

TEST_CASE("the other ways to give an attribute stay") {
  const Declare both = ATTR(Pad, .EnumNames({{"SAME", Pad::kSame}, {"VALID", Pad::kValid}}));
  CHECK(Change(ATTR(Pad, .EnumNames({{"SAME", Pad::kSame}})), both) == "ok");
  CHECK(Change(both, ATTR(Pad, .EnumNames({{"SAME", Pad::kSame}}))) ==
        "attribute `a` no longer accepts \"VALID\"");
  CHECK(Change(ATTR(DType, .EnumCodes({{5, DType::kFloat32}})),
               ATTR(DType, .EnumCodes({{5, DType::kFloat16}}))) ==
        "attribute `a` gives 5 another meaning");
  CHECK(Change(ATTR(Ints, .AllowSingle(2)), ATTR(Ints, .AllowSingle(3))) ==
        "attribute `a` no longer lets one value stand for 2 elements");
  CHECK(Change(ATTR(int, .SupportTensor()), ATTR(int, )) ==
        "attribute `a` no longer accepts a tensor");
  CHECK(Change(OP(op.attrs().AllowText().AllowUnknownPrefix("_")), OP(op.attrs().Strict())) ==
        "unknown attributes that start with \"_\" no longer pass\n"
        "attributes no longer convert between kinds\n"
        "attributes may no longer be text");
  CHECK(Change(ATTR(std::string, ), OP(op.AddAttr<std::string>("a"); op.attrs().AllowText())) ==
        "attribute `a` now takes \"None\" for no value");
  CHECK(Change(OP(op.attrs().AllowUnknown()),
               OP(op.attrs().AllowUnknown(); op.AddAttr<int>("a").Optional())) ==
        "attribute `a` passed with any value, as it was not declared");
}

TEST_CASE("a change to an extra attribute only warns") {
  CHECK(Change(ATTR(int, .SetDefault(1).AsExtra()), OP()) ==
        "warning[incompatible-change]: op: attribute `a` was removed");
  CHECK(Change(ATTR(int, .SetDefault(1).AsExtra()), ATTR(int, .AsExtra())) ==
        "attribute `a` is now required");
}

TEST_CASE("rules on which attributes are given") {
  static const Declare kTwo = OP(op.AddAttr<int>("a").Optional(); op.AddAttr<int>("b").Optional());
  const Declare exclusive = OP(kTwo(op); op.attrs().MutuallyExclusive({"a", "b"}));
  CHECK(Change(kTwo, exclusive) == "attribute `a` can no longer be given together with `b`");
  CHECK(Change(exclusive, exclusive) == "ok");
  CHECK(Change(ATTR(int, .Optional()), exclusive) == "ok");
  CHECK(Change(ATTR(int, .Optional()), OP(kTwo(op); op.attrs().AllOrNone({"a", "b"}))) ==
        "attribute `a` must now be given together with `b`");
}

#define INPUT(name, ...) op.AddInput(name, DType::kFloat32) __VA_ARGS__
#define OUTPUT(name, ...) op.AddOutput(name, DType::kFloat32) __VA_ARGS__

TEST_CASE("an input may be appended if it is optional") {
  CHECK(Change(OP(INPUT("x", )), OP(INPUT("x", ); INPUT("b", .Optional()))) == "ok");
  CHECK(Change(OP(INPUT("x", )), OP(INPUT("x", .Optional()))) == "ok");
  CHECK(Change(OP(INPUT("x", )), OP(INPUT("x", .Variadic()))) == "ok");
  CHECK(Change(OP(INPUT("x", )), OP(INPUT("x", ); INPUT("b", ))) ==
        "input `b` is new, and is not optional");
  CHECK(Change(OP(INPUT("x", ); INPUT("y", )),
               OP(INPUT("b", .Optional()); INPUT("x", ); INPUT("y", ))) ==
        "input `x` moved from position 0 to 1");
  CHECK(Change(OP(INPUT("x", )), OP(INPUT("input", ))) == "input `x` is now named `input`");
  CHECK(Change(OP(INPUT("x", ); INPUT("b", .Optional())), OP(INPUT("x", ))) ==
        "input `b` was removed");
  CHECK(Change(OP(INPUT("x", .Optional())), OP(INPUT("x", ))) == "input `x` is no longer optional");
  CHECK(Change(OP(INPUT("x", .Variadic(1))), OP(INPUT("x", .Variadic(2)))) ==
        "input `x` was a list of 1 or more, and is now a list of 2 or more");
  CHECK(Change(OP(INPUT("x", .Variadic())), OP(INPUT("x", .Variadic()); INPUT("b", .Optional()))) ==
        "the inputs can no longer be given by position");
}

TEST_CASE("outputs, mutability, tags and the name") {
  CHECK(Change(OP(OUTPUT("y", )), OP(OUTPUT("out", ); OUTPUT("mask", .Optional()))) == "ok");
  CHECK(Change(OP(OUTPUT("y", )), OP(OUTPUT("y", ); OUTPUT("mask", ))) ==
        "output `mask` is new, and is not optional");
  CHECK(Change(OP(OUTPUT("y", ); OUTPUT("mask", )), OP(OUTPUT("y", .AsIntermediate()))) ==
        "output `y` is now intermediate\n"
        "output `mask` was removed");
  CHECK(Change(OP(op.AddTag("core")), OP(op.AsMutating())) ==
        "the op now writes to an input\n"
        "tag `core` was removed");
  CHECK(Outcome(opvet::CheckCompatible(OpSchema("old"), OpSchema("op"))) ==
        "error[incompatible-change]: op: the op was named `old`");
  CHECK(Change(OP(), OP(op.AddInput("x", "T"))) ==
        "error[bad-definition]: op: `T` is used as a type variable, but is not declared");
}

TEST_CASE("checks of tensors and devices") {
  using opvet::AlignedTo;
  CHECK(Change(OP(INPUT("x", .Must(AlignedTo(32)))), OP(INPUT("x", .Must(AlignedTo(16))))) == "ok");
  CHECK(Change(OP(INPUT("x", .Must(AlignedTo(16)))), OP(INPUT("x", .Must(AlignedTo(32))))) ==
        "input `x` now expects aligned to 32 bytes");
  CHECK(Change(OP(INPUT("x", .Must(opvet::OnDevice({"cuda", 1})))),
               OP(INPUT("x", .Must(opvet::OnDevice("cuda"))))) == "ok");
  CHECK(Change(OP(INPUT("x", .Must(opvet::ElementCountIs(4)))),
               OP(INPUT("x", .Must(opvet::ElementCountIs(opvet::AtMost(8)))))) == "ok");
  CHECK(Change(OP(INPUT("x", ); INPUT("y", )), OP(INPUT("x", ); INPUT("y", ); op.SameDevice())) ==
        "the inputs `x`, `y` must now be on one device");
  CHECK(Change(OP(INPUT("x", )), OP(INPUT("x", ); INPUT("y", .Optional()); op.SameDevice())) ==
        "ok");
}

Declare Typed(opvet::DTypeSet dtypes, const char* x, const char* w, const char* y) {
  return [=](OpSchema& op) {
    op.AddTypeVar("T", dtypes).AddTypeVar("U", dtypes);
    op.AddInput("x", x);
    op.AddInput("w", w);
    op.AddOutput("y", y);
  };
}

TEST_CASE("dtypes may widen and part, but not narrow or join") {
  const opvet::DTypeSet two = {DType::kFloat16, DType::kFloat32};
  CHECK(Change(Typed(two, "T", "T", "T"), Typed(opvet::kFloatingTypes, "T", "U", "T")) == "ok");
  CHECK(Change(Typed(two, "T", "T", "T"), Typed(DType::kFloat32, "T", "T", "T")) ==
        "type variable `T` no longer allows float16");
  CHECK(Change(Typed(two, "T", "U", "T"), Typed(two, "T", "T", "T")) ==
        "input `w` must now have the dtype of `x`");
  CHECK(Change(Typed(two, "T", "U", "T"), Typed(two, "T", "U", "U")) ==
        "output `y` must now have the dtype of `w`");
  CHECK(Change(Typed(two, "T", "T", "T"), Typed(two, "T", "T", "U")) ==
        "output `y` no longer has the dtype of `T`");
  CHECK(Change(OP(OUTPUT("y", )), OP(op.AddOutput("y", DType::kInt64))) ==
        "output `y` no longer allows float32");

  // TensorFlow's way to make an op polymorphic.
  static const auto kPolymorphic = [](OpSchema& op, DType fallback) {
    op.AddTypeVar("T", opvet::kFloatingTypes).AddAttr<DType>("T").SetDefault(fallback);
    op.AddInput("x", "T");
    op.AddOutput("y", "T");
  };
  CHECK(Change(OP(INPUT("x", ); OUTPUT("y", )), OP(kPolymorphic(op, DType::kFloat32))) == "ok");
  CHECK(Change(OP(INPUT("x", )), OP(op.AddTypeVar("T", opvet::kFloatingTypes)
                                        .AddAttr<DType>("T")
                                        .SetDefault(DType::kFloat16);
                                    op.AddInput("x", "T"))) ==
        "input `x` must now have the dtype of `T`");
}

Declare Shaped(const char* x, const char* w, const char* y = "...") {
  return [=](OpSchema& op) {
    op.AddInput("x", DType::kFloat32, x);
    op.AddInput("w", DType::kFloat32, w);
    op.AddOutput("y", DType::kFloat32, y);
  };
}

TEST_CASE("a pattern may rename and generalise") {
  CHECK(Change(Shaped("m k", "k n", "m n"), Shaped("a b", "b c", "a c")) == "ok");
  CHECK(Change(Shaped("m k", "k n", "m n"), Shaped("*batch k", "#k n", "*batch n")) == "ok");
  CHECK(Change(Shaped("n 3", "n"), Shaped("n c | c", "_")) == "ok");
  CHECK(Change(Shaped("a b | c", "..."), Shaped("*sizes", "...", "*sizes")) == "ok");
  CHECK(Change(Shaped("n", "2*n+1"), Shaped("k", "1+k*2")) == "ok");
  CHECK(Change(Shaped("c", "c/g"), Shaped("channels", "channels/groups")) == "ok");
}

TEST_CASE("a narrower pattern is shown by a shape that it refuses") {
  CHECK(Change(Shaped("m k", "n"), Shaped("m k", "k")) ==
        "input `w` accepted a shape that it now refuses: [5] has 5 at axis 0, expected `k` = 6 "
        "from `x` [2, 6]");
  CHECK(
      Change(Shaped("*batch k", "k"), Shaped("m k", "k")) ==
      "input `x` accepted a shape that it now refuses: [22, 2, 4, 4, 4] has rank 5, expected 2 for "
      "\"m k\"");
  CHECK(Change(Shaped("n", "#n"), Shaped("n", "n")) ==
        "input `w` accepted a shape that it now refuses: [1] has 1 at axis 0, expected `n` = 3 "
        "from `x` [3]");
  CHECK(Change(Shaped("m k", "k n", "m n"), Shaped("m k", "k n", "n m")) ==
        "output `y` was [2, 5], and is now [5, 2] for the same inputs");
  CHECK(Change(Shaped("n", "n"), Shaped("n", "n", "n/2")) ==
        "output `y` now needs `n/2`, which does not divide evenly");
  CHECK(Change(Shaped("n", "n"), OP(Shaped("n", "n")(op); op.AddAttr<int>("n").SetDefault(4))) ==
        "input `x` accepted a shape that it now refuses: [2] has 2 at axis 0, expected `n` = 4");
  CHECK(Change(Shaped("#n", "n"), Shaped("n | 1", "n")) ==
        "warning[check-skipped]: op: input `x` has the pattern \"n | 1\", which cannot be compared "
        "with \"#n\"");
}

TEST_CASE("a pattern that is new may fail, even on a port that is absent") {
  CHECK(Change(Shaped("n", "n"), OP(Shaped("n", "n")(op);
                                    op.AddOutput("z", DType::kBool, "n 2").Optional())) == "ok");
  CHECK(Change(Shaped("n", "n"),
               OP(Shaped("n", "n")(op); op.AddOutput("z", DType::kBool, "n/2").Optional())) ==
        "output `z` now needs `n/2`, which does not divide evenly");
  CHECK(Change(OP(Shaped("n", "n")(op); op.AddAttr<int>("k")),
               OP(Shaped("n", "n", "n k")(op); op.AddAttr<int>("k"))) ==
        "output `y` now would have the size `k` = -1, expected >= 0");
  CHECK(Change(ATTR(Ints, ),
               OP(op.AddAttr<Ints>("a"); op.AddInput("x", DType::kBool, "*a").Optional())) ==
        "attribute `a` is now in a pattern, so it may no longer be negative");
}

TEST_CASE("what text and names stand for stays") {
  CHECK(Change(ATTR(std::string, .InEnum({"None"}); op.attrs().AllowText()),
               ATTR(std::string, ; op.attrs().AllowText())) ==
        "attribute `a` now takes \"None\" for no value");
  CHECK(Change(ATTR(std::string, .Optional().InEnum({"x"}); op.attrs().AllowText()),
               ATTR(std::string, .Optional().InEnum({"x", "None"}); op.attrs().AllowText())) ==
        "attribute `a` now takes \"None\" for a value");
  CHECK(Change(ATTR(Ints, ; op.attrs().AllowText()),
               ATTR(Ints, .AllowSingle(2); op.attrs().AllowText())) ==
        "attribute `a` now repeats a bare value in text, which was a list of one");
  CHECK(Change(ATTR(DType, ), ATTR(DType, .EnumNames({{"float", DType::kFloat64}}))) ==
        "attribute `a` gives \"float\" another meaning");
}

TEST_CASE("a narrower type is no change if the checks kept to it") {
  using Pair = std::array<int, 2>;
  CHECK(Change(ATTR(Ints, .Must(opvet::SizeIs(2))), ATTR(Pair, )) == "ok");
  CHECK(Change(ATTR(int64_t, .Between(0, 8)), ATTR(uint8_t, )) == "ok");
  CHECK(Change(ATTR(float, ), ATTR(double, )) ==
        "attribute `a` was a number that float32 holds, and is now a number that float64 holds");
  CHECK(Change(ATTR(int, .AtLeast(2); INPUT("x", .CountFrom("a"))),
               OP(op.AddAttr<int>("n").Alias("a"); INPUT("x", .Variadic(2).CountFrom("n")))) ==
        "ok");
}

TEST_CASE("a lambda gives a warning, unless it is a copy of the old one") {
  const Declare lambdas = [](OpSchema& op) {
    op.AddAttr<int>("a").AddCustomChecker(
        [](int) -> bool {
          FAIL("it ran");
          return false;
        },
        "odd");
    op.attrs().AddRule({"a"}, [](const opvet::AttrValues&) { return opvet::Report(); });
    INPUT("x", .Must(opvet::Satisfies([](const auto&) { return true; }, "pinned")));
    op.SetShapeRule([](opvet::ShapeContext&) {});
  };
  CHECK(Change(lambdas, lambdas) ==
        "warning[check-skipped]: op: input `x` expects pinned, which cannot be compared with its "
        "old checks\n"
        "warning[check-skipped]: op: attribute `a` expects odd, which cannot be compared with its "
        "old checks\n"
        "warning[check-skipped]: op: the rule on `a` is a lambda, which cannot be compared\n"
        "warning[check-skipped]: op: the shape rule is a lambda, which cannot be compared");
  CHECK(Change(lambdas, OP(op.AddAttr<int>("a"); INPUT("x", ))) == "ok");
  CHECK(Change(lambdas, OP(op.AddAttr<int>("a").AtLeast(0); INPUT("x", ))) ==
        "warning[check-skipped]: op: attribute `a` expects >= 0, which cannot be compared with its "
        "old checks");
  const OpSchema old = Make(lambdas);
  OpSchema copy = old;
  copy.AddAttr<int>("b").Optional();
  CHECK(Outcome(opvet::CheckCompatible(old, copy)) == "ok");
}

TEST_CASE("a registry keeps its old versions, and is free in new ones") {
  const auto registry = [](const std::vector<std::pair<int, Declare>>& versions) {
    opvet::OpRegistry ops;
    ops.Add(OpSchema("other"), "acme", 3).OrThrow();
    for (const auto& [since, declare] : versions) {
      (declare ? ops.Add(Make(declare), "acme", since) : ops.Retire("acme", "op", since, ""))
          .OrThrow();
    }
    return ops;
  };
  const opvet::OpRegistry old = registry({{1, OP()}});
  CHECK(Outcome(opvet::CheckCompatible(old, old)) == "ok");
  CHECK(Outcome(opvet::CheckCompatible(
            old, registry({{1, OP()}, {4, ATTR(int, )}, {5, nullptr}}))) == "ok");
  CHECK(
      Outcome(opvet::CheckCompatible(old, registry({{1, OP()}, {2, ATTR(int, )}, {3, nullptr}}))) ==
      "error[incompatible-change]: op: attribute `a` is new, and has no default\n"
      "  help: this is in version 2 of `acme`\n"
      "error[incompatible-change]: op `op` was retired\n"
      "  help: this is in version 3 of `acme`");
  CHECK(Outcome(opvet::CheckCompatible(old, registry({}))) ==
        "error[incompatible-change]: op `op` was removed\n"
        "  help: this is in version 1 of `acme`");
}

TEST_CASE("where it finds nothing, the new schema accepts every valid case of the old") {
  opvet::detail::Random random(18);
  int compatible = 0;
  int refused = 0;
  for (uint64_t round = 0; round < 24; ++round) {
    const support::SchemaPlan plan(&random);
    const OpSchema old = plan.Build();
    const opvet::OpCases cases = opvet::GenerateCases(old, {round, 200});
    REQUIRE(cases.report.ok());
    for (int change = 0; change < 24; ++change) {
      const OpSchema now = plan.Changed(&random).Build();
      const opvet::Report report = opvet::CheckCompatible(old, now);
      refused += report.ok() ? 0 : 1;
      if (!report.empty()) continue;
      ++compatible;
      for (const opvet::OpCase& c : cases) {
        if (!c.code.empty()) continue;
        const auto outputs = now.Validate(c.inputs, c.attrs);
        const bool agrees = outputs.ok() && !opvet::TypesConflict((*outputs)[0], c.outputs[0]);
        if (!agrees)
          FAIL(old.ToMarkdown(), now.ToMarkdown(), c.ToString(), Outcome(outputs.report()));
      }
    }
  }
  CHECK(compatible > 200);
  CHECK(refused > 100);
}

}  // namespace schemas_test
