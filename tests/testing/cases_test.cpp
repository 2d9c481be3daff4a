#include <algorithm>
#include <cmath>
#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "opvet/testing.hpp"
#include "support/outcome.hpp"
#include "support/random_schemas.hpp"

namespace cases_test {

using opvet::DType;
using opvet::GenerateCases;
using opvet::OpCase;
using opvet::OpCases;
using opvet::OpSchema;
using Ints = std::vector<int>;

OpSchema Conv() {
  OpSchema op("conv");
  op.AddTypeVar("T", {DType::kFloat16, DType::kFloat32, DType::kFloat64});
  op.AddInput("x", "T", "n c h w");
  op.AddInput("weight", "T", "m c/groups *kernel");
  op.AddInput("bias", "T", "m").Optional();
  op.AddOutput("y", "T", "n m _ _");
  op.AddAttr<int>("groups").SetDefault(1).Between(1, 64);
  op.AddAttr<Ints>("kernel").Must(opvet::SizeIs(2)).GreaterThan(0).AtMost(7);
  op.AddAttr<float>("dropout").SetDefault(0).AtLeast(0).LessThan(1);
  op.AddAttr<std::string>("act").Optional().InEnum({"relu", "gelu", "silu"});
  op.AddAttr<Ints>("order").Optional().Must(opvet::IsPermutation());
  op.attrs().Removed("use_cudnn", "").MutuallyExclusive({"act", "order"});
  return op;
}

void CheckClaims(const OpSchema& op, const OpCases& cases, size_t count, bool by_name = false) {
  REQUIRE(cases.size() == count);
  size_t valid = 0;
  for (const OpCase& c : cases) {
    const auto result =
        by_name ? op.Validate(c.InputsByName(), c.attrs) : op.Validate(c.inputs, c.attrs);
    const opvet::Report& report = result.report();
    const bool holds = c.code.empty() ? result.ok() && *result == c.outputs
                                      : report.error_count() == 1 && report[0].code == c.code &&
                                            report[0].subject == c.subject;
    if (!holds) FAIL(c.ToString(), " gave ", Outcome(report));
    if (c.code.empty()) ++valid;
  }
  CHECK(4 * valid >= count);
}

template <typename Predicate>
bool Any(const OpCases& cases, const std::string& code, const Predicate& predicate) {
  return std::any_of(cases.begin(), cases.end(),
                     [&](const OpCase& c) { return c.code == code && predicate(c); });
}

template <typename T>
bool HasAttr(const OpCases& cases, const std::string& code, const char* name, const T& value) {
  return Any(cases, code, [&](const OpCase& c) { return c.attrs.Find<T>(name) == value; });
}

bool HasSize(const OpCases& cases, const std::string& code, size_t input, int axis, int64_t size) {
  return Any(cases, code, [&](const OpCase& c) {
    return c.inputs[input] && c.inputs[input]->shape.rank() > axis &&
           c.inputs[input]->shape[axis] == size;
  });
}

TEST_CASE("cases lie on both sides of each bound, and cover each choice") {
  for (const uint64_t seed : {1U, 2U, 3U}) {
    CAPTURE(seed);
    const OpCases cases = GenerateCases(Conv(), {seed, 200});
    CHECK(Outcome(cases.report) == "ok");
    CheckClaims(Conv(), cases, 200);
    for (const int groups : {1, 64}) CHECK(HasAttr(cases, "", "groups", groups));
    for (const int groups : {0, 65}) CHECK(HasAttr(cases, "out-of-range", "groups", groups));
    for (const float rate : {0.0F, std::nextafter(1.0F, 0.0F)})
      CHECK(HasAttr(cases, "", "dropout", rate));
    for (const float rate : {-0x1p-126F, 1.0F})
      CHECK(HasAttr(cases, "out-of-range", "dropout", rate));
    for (const int size : {0, 1, 7, 8}) {
      CHECK(Any(cases, size == 0 || size == 8 ? "out-of-range" : "", [size](const OpCase& c) {
        const Ints kernel = c.attrs.GetOr("kernel", Ints{});
        return std::count(kernel.begin(), kernel.end(), size) > 0;
      }));
    }
    for (const std::string act : {"relu", "gelu", "silu"}) CHECK(HasAttr(cases, "", "act", act));
    for (const DType dtype : {DType::kFloat16, DType::kFloat32, DType::kFloat64}) {
      CHECK(Any(cases, "", [dtype](const OpCase& c) { return c.outputs[0].dtype == dtype; }));
    }
    for (const bool has_bias : {false, true}) {
      CHECK(Any(cases, "",
                [has_bias](const OpCase& c) { return c.inputs[2].has_value() == has_bias; }));
    }
    for (const int axis : {0, 1, 2, 3})
      CHECK((HasSize(cases, "", 0, axis, 0) && HasSize(cases, "", 0, axis, 1)));

    std::set<std::string> faults;
    for (const OpCase& c : cases)
      faults.insert(c.code + ' ' + c.subject.substr(0, c.subject.find('[')));
    for (const char* fault :
         {"missing-tensor x", "missing-tensor weight", "wrong-input-count ", "dtype-not-allowed x",
          "dtype-mismatch bias", "rank-mismatch x", "rank-mismatch bias", "dim-mismatch weight",
          "dim-mismatch bias", "missing-attribute kernel", "wrong-length kernel",
          "wrong-type groups", "lossy-conversion groups", "not-in-enum act",
          "not-permutation order", "mutually-exclusive order", "removed-attribute use_cudnn",
          "unknown-attribute no_such_attribute"}) {
      CHECK_MESSAGE(faults.count(fault) == 1, std::string(fault));
    }
  }
}

TEST_CASE("a seed gives its own cases, every time") {
  const auto text = [](uint64_t seed) {
    std::string all;
    for (const OpCase& c : GenerateCases(Conv(), {seed, 50})) all += c.ToString() + '\n';
    return all;
  };
  CHECK(text(1) == text(1));
  CHECK(text(1) != text(2));
}

TEST_CASE("it finds the bounds that only lambdas know") {
  OpSchema op("attention");
  op.AddInput("q", DType::kFloat16, "b s h d");
  op.AddInput("k", DType::kFloat16, "b t hk d");
  op.AddAttr<int>("window").AddCustomChecker(
      [](int window) { return window >= -1 && window <= 1000; });
  op.AddAttr<float>("scale").SetDefault(0.5).AddCustomChecker(
      [](float scale) { return scale > 0 && scale <= 2.5F; });
  op.SetShapeRule([](opvet::ShapeContext& c) {
    c.Where("d", opvet::AtMost(256) && opvet::MultipleOf(8));
    c.Where("h", opvet::MultipleOf(c.Get("hk")));
  });
  for (uint64_t seed = 1; seed <= 6; ++seed) {
    CAPTURE(seed);
    const OpCases cases = GenerateCases(op, {seed, 200});
    CheckClaims(op, cases, 200);
    for (const int window : {-1, 1000}) CHECK(HasAttr(cases, "", "window", window));
    for (const int window : {-2, 1001}) CHECK(HasAttr(cases, "check-failed", "window", window));
    CHECK(HasAttr(cases, "", "scale", 2.5F));
    CHECK(HasAttr(cases, "check-failed", "scale", std::nextafter(2.5F, 3.0F)));
    CHECK(HasAttr(cases, "check-failed", "scale", 0.0F));
    CHECK(HasSize(cases, "", 0, 3, 256));
    CHECK(HasSize(cases, "out-of-range", 0, 3, 257));
    CHECK(Any(cases, "not-multiple",
              [](const OpCase& c) { return c.inputs[0]->shape[3].size() % 8 == 0; }));
  }
}

TEST_CASE("lists follow their counts, dtypes their attributes, and read ports have elements") {
  OpSchema op("gather");
  op.AddTypeVar("T", opvet::kIndexTypes).AddAttr<DType>("T");
  op.AddAttr<int>("N").Between(1, 3);
  op.AddAttr<support::Pad>("pad").EnumNames(
      {{"SAME", support::Pad::kSame}, {"FULL", support::Pad::kFull}});
  op.AddInput("splits", "T", "_").CountFrom("N").ReadsElements();
  op.AddInput("values", DType::kFloat32, "n").Must(opvet::ElementCountIs(opvet::AtMost(20)));
  op.SetShapeRule([](opvet::ShapeContext& c) {
    c.EachElement(0, opvet::AtLeast(0) && opvet::LessThan(c.Get("n")));
  });
  const OpCases cases = GenerateCases(op, {1, 120});
  CheckClaims(op, cases, 120);
  for (const OpCase& c : cases) {
    if (!c.code.empty()) continue;
    CHECK(c.inputs.size() == *c.attrs.Find<size_t>("N") + 1);
    CHECK(c.inputs[0]->constant.integers().rank() == c.inputs[0]->shape[0].size());
    CHECK_FALSE(c.inputs.back()->constant.is_known());
  }
  CHECK(HasAttr(cases, "", "N", 3));
  CHECK(HasAttr(cases, "", "T", DType::kInt32));
  CHECK(HasAttr(cases, "", "pad", std::string("FULL")));
  CHECK(HasAttr(cases, "not-in-enum", "pad", 1));
  CHECK(Any(cases, "", [](const OpCase& c) { return c.inputs.back()->shape[0] == 20; }));
  CHECK(
      Any(cases, "out-of-range", [](const OpCase& c) { return c.inputs.back()->shape[0] == 21; }));
  CHECK(Any(cases, "out-of-range",
            [](const OpCase& c) { return c.subject.rfind("splits[0][", 0) == 0; }));
  CHECK(Any(cases, "wrong-input-count", [](const OpCase& c) { return c.subject == "splits"; }));
}

TEST_CASE("an op of large tensors is covered as any other is") {
  OpSchema op("linear");
  op.AddInput("x", DType::kFloat32, "n k");
  op.AddInput("w", DType::kFloat32, "k m");
  op.AddInput("b", DType::kFloat32, "m").Optional();
  op.SetShapeRule([](opvet::ShapeContext& c) {
    c.Where("k", opvet::EqualTo(4096)) && c.Where("m", opvet::AtLeast(512));
  });
  for (const uint64_t seed : {1U, 2U, 3U}) {
    const OpCases cases = GenerateCases(op, {seed, 100});
    CheckClaims(op, cases, 100);
    for (const char* code : {"rank-mismatch", "dim-mismatch", "dtype-not-allowed"}) {
      CHECK(Any(cases, code, [](const OpCase& c) { return c.subject == "b"; }));
    }
  }
}

TEST_CASE("a fault is found alone, and one dtype stands for all that are refused") {
  OpSchema op("op");
  for (const char* name : {"a", "b", "c", "d"}) op.AddAttr<int>(name).Optional();
  op.attrs().AllOrNone({"a", "b"}).AllOrNone({"c", "d"}).MutuallyExclusive({"a", "c"});
  op.AddAttr<std::vector<DType>>("types").InEnum({DType::kFloat32, DType::kInt8});
  const OpCases cases = GenerateCases(op, {1, 80});
  CHECK(Outcome(cases.report) == "ok");
  CHECK(Any(cases, "mutually-exclusive", [](const OpCase&) { return true; }));
}

TEST_CASE("inputs that have no places are given by name") {
  OpSchema op("resize");
  op.AddInput("sizes", DType::kInt32, "1").Variadic(2).Optional();
  op.AddInput("scale", DType::kFloat32, "2").Optional();
  CheckClaims(op, GenerateCases(op, {1, 40}), 40, /*by_name=*/true);
}

TEST_CASE("it says what it cannot do") {
  OpSchema op("op");
  op.AddInput("x", DType::kFloat32, "n").Must(opvet::Contiguous());
  CHECK(Outcome(GenerateCases(op).report) ==
        "warning[check-skipped]: op: input `x` has no case that is not contiguous, as a spec has "
        "no memory");
  CHECK(Outcome(GenerateCases(Conv(), {1, 4}).report) ==
        "warning[check-skipped]: conv: `count` is 4, which leaves out 95 boundary cases");
  CheckClaims(Conv(), GenerateCases(Conv(), {1, 4}), 4);
  CHECK(GenerateCases(Conv(), {1, 0}).empty());
  CheckClaims(OpSchema("nothing"), GenerateCases(OpSchema("nothing")), 200);

  OpSchema never("never");
  never.AddAttr<int>("k").AddCustomChecker([](int) { return false; }, "a miracle");
  const OpCases none = GenerateCases(never);
  CHECK(none.empty());
  CHECK(Outcome(none.report) ==
        "error[no-valid-case]: never: no valid case was found\n"
        "  help: one that came close gave error[check-failed]: attribute `k` is 16, expected a "
        "miracle");
  op.AddInput("w", "T");
  CHECK(Outcome(GenerateCases(op).report) ==
        "error[bad-definition]: op: `T` is used as a type variable, but is not declared");
}

TEST_CASE("every case of a random schema has the verdict that it claims") {
  opvet::detail::Random random(7);
  for (uint64_t round = 0; round < 16; ++round) {
    const OpSchema op = support::SchemaPlan(&random).Build();
    CheckClaims(op, GenerateCases(op, {round, 150}), 150);
  }
}

}  // namespace cases_test
