// Enums, the host's codes, one value for a list, checkers that throw, and `AttrValues::Get`.
#include <array>
#include <map>
#include <new>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

#include "opvet/attrs.hpp"
#include "support/allocations.hpp"
#include "support/outcome.hpp"

namespace opvet::declared_forms_test {

enum class Pad { kSame, kValid, kFull };
enum Mode { kNearest, kLinear, kCubic };

using Ints = std::vector<int>;
using Plain = std::map<std::string, std::variant<int, std::string, Ints>>;

OpAttrChecker Gather() {
  OpAttrChecker op("op");
  op.AddAttrChecker<Pad>("pad")
      .EnumNames({{"SAME", Pad::kSame}, {"VALID", Pad::kValid}})
      .SetDefault(Pad::kValid)
      .Alias("padding");
  op.AddAttrChecker<DType>("T")
      .EnumCodes({{5, DType::kFloat32}, {4, DType::kFloat16}})
      .SetDefault(DType::kFloat32);
  op.AddAttrChecker<Ints>("window").AllowSingle(2).GreaterThan(0).Optional();
  return op;
}

TEST_CASE("an enum is given by name, by number or as itself") {
  const OpAttrChecker op = Gather();
  for (const AttrValue& given : {AttrValue("SAME"), AttrValue(0), AttrValue(Pad::kSame)}) {
    CHECK(op.Get<Pad>({{"pad", given}}, "pad").OrThrow() == Pad::kSame);
  }
  CHECK(Outcome(op.Validate({{"pad", "same"}})) ==
        "error[not-in-enum]: op: attribute `pad` is \"same\", expected one of \"SAME\", \"VALID\"\n"
        "  help: did you mean \"SAME\"?");
  CHECK(Outcome(op.Validate({{"padding", 2}})) ==
        "error[not-in-enum]: op: attribute `padding` is 2, expected one of 0 (\"SAME\"), 1 "
        "(\"VALID\")");
  CHECK(Outcome(op.Validate({{"pad", Pad::kFull}})) ==
        "error[not-in-enum]: op: attribute `pad` is 2, expected one of 0, 1");
  CHECK(Outcome(op.Validate({{"pad", true}})) ==
        "error[wrong-type]: op: attribute `pad` is true (a bool), expected one of \"SAME\", "
        "\"VALID\"");
}

TEST_CASE("a dtype is given by the host's number, and rules see a dtype") {
  OpAttrChecker op = Gather();
  op.AllowText().AddRule({"T"}, [](const AttrValues& attrs) {
    CHECK(attrs.View("T").kind() == AttrKind::kDType);
    return Validate("T", attrs.Get<DType>("T"), EqualTo(DType::kFloat16));
  });
  for (const AttrValue& given :
       {AttrValue(4), AttrValue("4"), AttrValue("half"), AttrValue(DType::kFloat16)}) {
    CHECK(Outcome(op.Validate({{"T", given}})) == "ok");
  }
  CHECK(Outcome(op.Validate({{"T", 7}})) ==
        "error[not-in-enum]: op: attribute `T` is 7, expected one of 5 (float32), 4 (float16)");
}

TEST_CASE("the host's codes replace an enum's own integers, in a list too") {
  const std::map<std::string, Pad> names = {{"None", Pad::kValid}, {"SAME", Pad::kSame}};
  OpAttrChecker op("op");
  op.AllowText().AddAttrChecker<std::vector<Pad>>("pads").EnumNames(names).EnumCodes(
      {{10, Pad::kSame}, {20, Pad::kValid}});
  using Pads = std::vector<Pad>;
  CHECK(op.Get<Pads>({{"pads", "(SAME, 20)"}}, "pads").OrThrow() == Pads{Pad::kSame, Pad::kValid});
  CHECK(op.Get<Pads>({{"pads", "None"}}, "pads").OrThrow() == Pads{Pad::kValid});
  CHECK(Outcome(op.Validate({{"pads", {10, 0}}})) ==
        "error[not-in-enum]: op: attribute `pads[1]` is 0, expected one of 10 (\"SAME\"), 20 "
        "(\"None\")");
}

TEST_CASE("Normalize keeps the host's number or text where its map lacks the type") {
  const OpAttrChecker op = Gather();
  Plain given = {{"pad", "SAME"}, {"T", 4}, {"window", 3}};
  CHECK(Outcome(op.Normalize(&given)) == "ok");
  CHECK(given == Plain{{"pad", "SAME"}, {"T", 4}, {"window", Ints{3, 3}}});

  Plain renamed = {{"padding", "SAME"}};
  CHECK(Outcome(op.Normalize(&renamed)) == "ok");
  CHECK(renamed == Plain{{"pad", "SAME"}, {"T", 5}});
  CHECK(op.GetDefaultAttrsMap<Plain>() == Plain{{"pad", 1}, {"T", 5}});

  using Texts = std::map<std::string, std::string>;
  CHECK(op.GetDefaultAttrsMap<Texts>() == Texts{{"pad", "VALID"}, {"T", "float32"}});

  using Typed = std::map<std::string, std::variant<int, std::string, Pad, DType>>;
  Typed typed = {{"pad", "SAME"}, {"T", 4}};
  CHECK(Outcome(op.Normalize(&typed)) == "ok");
  CHECK(typed == Typed{{"pad", Pad::kSame}, {"T", DType::kFloat16}});
}

TEST_CASE("one value stands for a list, and is blamed once") {
  OpAttrChecker op = Gather();
  CHECK(Outcome(op.Get<Ints>({{"window", 3}}, "window")) == "[3, 3]");
  CHECK(Outcome(op.Get<Ints>({{"window", {3}}}, "window")) == "[3]");
  CHECK(Outcome(op.Validate({{"window", 0}})) ==
        "error[out-of-range]: op: attribute `window` is 0, expected > 0");
  CHECK(Outcome(op.Validate({{"window", 1.5}})) ==
        "error[lossy-conversion]: op: attribute `window` is 1.5, expected an integer");
  CHECK(Outcome(op.Validate({{"window", "3"}})) ==
        "error[wrong-type]: op: attribute `window` is \"3\" (a string), expected an integer or a "
        "list of integers");
  op.GetAttrChecker<Ints>("window").SupportTensor();
  CHECK(Outcome(op.Validate({{"window", TensorSpec{DType::kInt64, {2}}}})) == "ok");

  const Plain attrs = {{"pad", "SAME"}, {"T", 4}, {"window", 3}};
  CHECK(support::CountAllocations([&] { static_cast<void>(op.Validate(attrs)); }) == 0);
}

TEST_CASE("mistakes in these declarations") {
  OpAttrChecker op("op");
  op.AddAttrChecker<Pad>("a")
      .SetDefault(Pad::kFull)
      .EnumNames({{"X", Pad::kSame}, {"Y", Pad::kValid}});
  op.AddAttrChecker<Pad>("b").EnumNames({{"X", Pad::kSame}, {"X", Pad::kValid}});
  op.AddAttrChecker<DType>("c").EnumCodes({{1, DType::kBool}, {1, DType::kInt8}});
  op.AddAttrChecker<Ints>("d").AllowSingle(0);
  op.AddAttrChecker<std::array<int, 2>>("e").AllowSingle(3);
  op.AddAttrChecker<DType>("f").EnumCodes({});
  CHECK(Outcome(op.ValidateDefinition()) ==
        "error[bad-definition]: op: attribute `a` has a default that is 2, expected one of 0, 1\n"
        "error[bad-definition]: op: attribute `b` has the enum name \"X\" twice\n"
        "error[bad-definition]: op: attribute `c` has the enum code 1 twice\n"
        "error[bad-definition]: op: attribute `d` lets one value stand for 0 elements, expected at "
        "least 1\n"
        "error[bad-definition]: op: attribute `e` lets one value stand for 3 elements, expected 2\n"
        "error[bad-definition]: op: attribute `f` has an empty list of enumerators");
}

TEST_CASE("an unscoped enum is an integer's default or choice") {
  OpAttrChecker op("op");
  op.AddAttrChecker<int>("mode").SetDefault(kLinear).InEnum({kNearest, kLinear});
  op.AddAttrChecker<Ints>("modes").SetDefault({kNearest, kCubic}).AtMost(kCubic);
  CHECK(op.GetDefaultAttrsMap().ToString() == "{mode: 1, modes: [0, 2]}");
  CHECK(Outcome(op.Validate({{"mode", 2}, {"modes", {3}}})) ==
        "error[not-in-enum]: op: attribute `mode` is 2, expected one of 0, 1\n"
        "error[out-of-range]: op: attribute `modes[0]` is 3, expected <= 2");
}

TEST_CASE("a std::array attribute has its length") {
  using Pair = std::array<int64_t, 2>;
  OpAttrChecker op("op");
  op.AddAttrChecker<Pair>("strides")
      .SetDefault({1, 1})
      .AllowSingle(2)
      .GreaterThan(0)
      .AddCustomChecker([](const Pair& pair) { return pair[0] <= pair[1]; }, "ascending");
  CHECK(op.Get<Pair>({{"strides", 2}}, "strides").OrThrow() == Pair{2, 2});
  CHECK(Outcome(op.Validate({{"strides", {2, 1}}})) ==
        "error[check-failed]: op: attribute `strides` is [2, 1], expected ascending");
  CHECK(Outcome(op.Validate({{"strides", {}}})) ==
        "error[wrong-length]: op: attribute `strides` [] has 0 elements, expected 2");
  CHECK(Outcome(op.Validate({{"strides", {"a"}}})) ==
        "error[wrong-type]: op: attribute `strides` is [\"a\"] (a list of strings), expected a "
        "list of 2 integers");
  CHECK_FALSE(As<Pair>(AttrValue{int64_t{1}}));

  OpAttrChecker plain("op");
  plain.AddAttrChecker<Pair>("strides").SetDefault({1, 2});
  CHECK(Outcome(plain.Validate({{"strides", {1, 2, 3}}})) ==
        "error[wrong-length]: op: attribute `strides` [1, 2, 3] has 3 elements, expected 2");
  std::map<std::string, std::variant<int, Pair>> attrs;
  CHECK(Outcome(plain.Normalize(&attrs)) == "ok");
  CHECK(std::get<Pair>(attrs["strides"]) == Pair{1, 2});
}

bool HostCheck(const int& n) {
  if (n == 1) throw std::invalid_argument("n must not be {1}");
  if (n == 2) throw 2;
  if (n == 3) Fail("odd", "", "is odd").OrThrow();
  if (n == 4) throw std::bad_alloc();
  return n == 0;
}

TEST_CASE("Catching turns what a checker throws into a diagnostic") {
  OpAttrChecker op("op");
  op.AddAttrChecker<int>("n").AddCustomChecker(Catching(HostCheck), "zero");
  CHECK(Outcome(op.Validate({{"n", 0}})) == "ok");
  CHECK(Outcome(op.Validate({{"n", 1}})) ==
        "error[check-failed]: op: attribute `n` is 1: n must not be {1}");
  CHECK(Outcome(op.Validate({{"n", 2}})) ==
        "error[check-failed]: op: attribute `n` is 2, for which its custom checker throws");
  CHECK(Outcome(op.Validate({{"n", 3}})) == "error[odd]: op: attribute `n` is odd");
  CHECK_THROWS_AS(static_cast<void>(op.Validate({{"n", 4}})), std::bad_alloc);
  CHECK(Outcome(op.Validate({{"n", 5}})) ==
        "error[check-failed]: op: attribute `n` is 5, expected zero");

  op.AddAttrChecker<int>("m").SetDefault(1).AddCustomChecker(
      Catching([](auto m) { HostCheck(m); }));
  CHECK(Outcome(op.ValidateDefinition()) ==
        "error[bad-definition]: op: attribute `m` has a default that is 1: n must not be {1}");
}

/// What a rule says that reads `name` and reports it.
template <typename T>
std::string Got(const char* name, const AttributeMap& attrs) {
  OpAttrChecker op("op");
  op.AddAttrChecker<int>("n").GreaterThan(0).SupportTensor();
  op.AddAttrChecker<Ints>("axes").Optional();
  op.AddRule({}, [name](const AttrValues& values) {
    return Fail("got", "value", detail::Show(values.Get<T>(name)));
  });
  return Outcome(op.Validate(attrs));
}

TEST_CASE("a rule gets a value, or is cut off") {
  CHECK(Got<int>("n", {{"n", 3}}) == "error[got]: op: `value` 3");
  CHECK(Got<int>("n", {{"n", TensorSpec{DType::kInt64, {1}}}}) == "ok");
  CHECK(Got<int>("n", {{"n", 0}}) == "error[out-of-range]: op: attribute `n` is 0, expected > 0");
  CHECK(Got<int>("n", {}) ==
        "error[missing-attribute]: op: attribute `n` is missing, expected an integer");
  CHECK(Got<Ints>("axes", {{"n", 3}}) ==
        "error[bad-definition]: op: attribute `axes` has no value, but a rule reads it with `Get`\n"
        "  help: give it a default, or read it with `Find` or `GetOr`");
  CHECK(Got<int>("axis", {{"n", 3}}) ==
        "error[bad-definition]: op: attribute `axis` is read by a rule, but is not declared\n"
        "  help: did you mean `axes`?");
  CHECK(Got<std::array<int, 2>>("axes", {{"n", 3}, {"axes", {1}}}) ==
        "error[bad-definition]: op: attribute `axes` is [1], but a rule reads it as a list of 2 "
        "integers\n"
        "  help: read it as the type that it is declared with");
}

}  // namespace opvet::declared_forms_test
