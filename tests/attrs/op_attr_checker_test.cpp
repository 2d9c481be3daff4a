#include <cmath>
#include <functional>
#include <map>
#include <random>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>

#include "opvet/attrs.hpp"
#include "support/allocations.hpp"
#include "support/outcome.hpp"

namespace opvet::op_attr_checker_test {

using Ints = std::vector<int64_t>;
using HostMap =
    std::unordered_map<std::string,
                       std::variant<bool, int, int64_t, float, double, std::string, Ints>>;

OpAttrChecker Conv() {
  OpAttrChecker conv("conv2d");
  conv.AddAttrChecker<Ints>("strides").SetDefault({1, 1}).Must(SizeIs(2) && Each(GreaterThan(0)));
  conv.AddAttrChecker<int>("groups").SetDefault(1).GreaterThan(0);
  conv.AddAttrChecker<std::string>("data_format").SetDefault("NCHW").InEnum({"NCHW", "NHWC"});
  conv.AddAttrChecker<float>("alpha").Optional().AddCustomChecker([](float a) { return a != 0; },
                                                                  "non-zero");
  conv.AddRule({"groups", "alpha"}, [](const AttrValues& attrs) -> Report {
    if (attrs.GetOr("groups", 1) > 1 && attrs.Has("alpha")) {
      return Fail("fused-groups", "alpha", "needs groups = 1");
    }
    return {};
  });
  return conv;
}

TEST_CASE("every fault comes at once, in the order declared") {
  const HostMap attrs = {{"data_format", std::string("nhwc")},
                         {"alpha", 0.0},
                         {"strides", Ints{1, 0}},
                         {"grops", 2},
                         {"zzz", 1}};
  CHECK(Outcome(Conv().Validate(attrs)) ==
        "error[out-of-range]: conv2d: attribute `strides[1]` is 0, expected > 0\n"
        "error[not-in-enum]: conv2d: attribute `data_format` is \"nhwc\", expected one of "
        "\"NCHW\", \"NHWC\"\n"
        "  help: did you mean \"NHWC\"?\n"
        "error[check-failed]: conv2d: attribute `alpha` is 0, expected non-zero\n"
        "error[unknown-attribute]: conv2d: attribute `grops` is not an attribute of this op\n"
        "  help: did you mean `groups`?\n"
        "error[unknown-attribute]: conv2d: attribute `zzz` is not an attribute of this op\n"
        "  help: it takes `strides`, `groups`, `data_format`, `alpha`");
}

TEST_CASE("a rule runs only if what it names passed") {
  CHECK(Outcome(Conv().Validate({{"groups", 2}, {"alpha", 1}})) ==
        "error[fused-groups]: conv2d: attribute `alpha` needs groups = 1");
  CHECK(Outcome(Conv().Validate({{"groups", 2}, {"alpha", 0}})) ==
        "error[check-failed]: conv2d: attribute `alpha` is 0, expected non-zero");
}

TEST_CASE("a stride of 0, and one number where a pair is wanted, are refused") {
  CHECK(Outcome(Conv().Validate({{"strides", {0, 1}}})) ==
        "error[out-of-range]: conv2d: attribute `strides[0]` is 0, expected > 0");
  CHECK(Outcome(Conv().Validate({{"strides", 2}})) ==
        "error[wrong-type]: conv2d: attribute `strides` is 2 (an integer), expected a list of "
        "integers");
}

TEST_CASE("Normalize fills defaults and stores converted values") {
  AttributeMap attrs{{"groups", 1.0}, {"alpha", 2}, {"strides", {2, 2}}};
  CHECK(Outcome(Conv().Normalize(&attrs)) == "ok");
  CHECK(attrs.ToString() == R"({alpha: 2, data_format: "NCHW", groups: 1, strides: [2, 2]})");
  CHECK(attrs.View("groups").kind() == AttrKind::kInt32);
  CHECK(attrs.Find<int>("groups") == 1);
  CHECK(attrs.GetOr("data_format", "") == "NCHW");
  CHECK_FALSE(attrs.Find<std::string>("groups"));
  HostMap map = {{"groups", int64_t{1}}, {"alpha", 0.1}};
  Conv().Check(&map);
  CHECK(map == HostMap{{"groups", 1},
                       {"alpha", 0.1F},
                       {"data_format", std::string("NCHW")},
                       {"strides", Ints{1, 1}}});
}

TEST_CASE("a default goes into the nearest alternative that the host has, or nothing changes") {
  std::map<std::string,
           std::variant<std::monostate, double, int64_t, std::string, std::vector<int>>>
      wide = {{"groups", {}}};
  CHECK(Outcome(Conv().Normalize(&wide)) == "ok");
  CHECK(std::get<int64_t>(wide["groups"]) == 1);
  CHECK(std::get<std::vector<int>>(wide["strides"]) == std::vector{1, 1});
  std::map<std::string, std::variant<int, Ints, const char*>> narrow;
  CHECK(Outcome(Conv().Normalize(&narrow)) ==
        "error[bad-definition]: conv2d: attribute `data_format` is \"NCHW\", which the host's map "
        "cannot hold");
  CHECK(narrow.empty());
}

TEST_CASE("a host with no bools or dtypes gets an integer and a name") {
  using Plain = std::map<std::string, std::variant<int64_t, std::string>>;
  OpAttrChecker op("cast");
  op.AddAttrChecker<bool>("keep").SetDefault(true);
  op.AddAttrChecker<DType>("to").InEnum(kFloatingTypes);
  Plain attrs = {{"to", std::string("half")}};
  CHECK(Outcome(op.Normalize(&attrs)) == "ok");
  CHECK(attrs == Plain{{"keep", 1}, {"to", std::string("float16")}});
  CHECK(op.GetDefaultAttrsMap<Plain>() == Plain{{"keep", 1}});
}

TEST_CASE("a chain and a map own the strings that they were given") {
  OpAttrChecker op("op");
  AttributeMap attrs;
  {
    const std::string text(40, 'a');
    op.AddAttrChecker<std::vector<std::string>>("names").InEnum({text.c_str()});
    attrs.Set("names", std::vector<std::string_view>{text});
  }
  CHECK(Outcome(op.Validate(attrs)) == "ok");
  CHECK(attrs.View("names")[0].string() == std::string(40, 'a'));
}

TEST_CASE("a tensor that stands in for a value still counts as given") {
  OpAttrChecker op("op");
  op.AddAttrChecker<Ints>("shape").Optional().SupportTensor();
  op.AddAttrChecker<int>("n").Optional();
  op.MutuallyExclusive({"shape", "n"});
  CHECK(Outcome(op.Validate({{"shape", TensorSpec()}, {"n", 1}})) ==
        "error[mutually-exclusive]: op: attribute `n` cannot be given together with `shape`");
}

TEST_CASE("bad input gets a located, bounded error and leaves the map alone") {
  HostMap attrs = {{"alpha", 1},
                   {"groups", NAN},
                   {"data_format", std::string(1 << 20, '\x1b')},
                   {std::string(1 << 20, 'k'), 1}};
  const Report report = Conv().Normalize(&attrs);
  REQUIRE(report.size() == 3);
  CHECK(report[0].ToString() ==
        "error[lossy-conversion]: conv2d: attribute `groups` is nan, expected an integer");
  CHECK(report.ToString().size() < 1000);
  CHECK(report.ToString().find('\x1b') == std::string::npos);
  CHECK(attrs.size() == 4);
  CHECK(std::holds_alternative<int>(attrs["alpha"]));
  CHECK(Outcome(Conv().Normalize(static_cast<HostMap*>(nullptr))) ==
        "error[bad-argument]: conv2d: `attrs` is null");
}

TEST_CASE("validating allocates nothing, even for rules, conversions and callbacks") {
  OpAttrChecker conv = Conv();
  conv.GetAttrChecker<Ints>("strides").AddCustomChecker(
      [](const Ints& strides) { return strides[0] == strides[1]; });
  conv.AddAttrChecker<std::string>("name").AddCustomChecker(
      [](const std::string& name) { return !name.empty(); });
  const HostMap attrs = {
      {"strides", Ints{2, 2}}, {"groups", 1.0}, {"alpha", 0.5}, {"name", std::string(100, 'n')}};
  bool ok = false;
  CHECK(support::CountAllocations([&] { ok = conv.Validate(attrs).ok(); }) == 0);
  CHECK(ok);
}

TEST_CASE("aliases, deprecations and removals") {
  OpAttrChecker op("sum");
  op.AddAttrChecker<int>("axis").Alias("dim").AtLeast(0);
  op.AddAttrChecker<bool>("fast").Optional().Deprecated("it has no effect");
  op.Removed("axes", "since version 13, it is an input");
  AttributeMap attrs{{"dim", 1}, {"fast", true}};
  CHECK(Outcome(op.Normalize(&attrs)) ==
        "warning[deprecated-attribute]: sum: attribute `fast` is deprecated\n  help: it has no "
        "effect");
  CHECK(attrs.ToString() == "{axis: 1, fast: true}");
  CHECK(Outcome(op.Validate({{"dim", -1}})) ==
        "error[out-of-range]: sum: attribute `dim` is -1, expected >= 0");
  CHECK(Outcome(op.Validate({{"dim", 1}, {"axis", 1}, {"axes", {1}}})) ==
        "error[removed-attribute]: sum: attribute `axes` is no longer an attribute of this op\n  "
        "help: since version 13, it is an input\n"
        "error[duplicate-attribute]: sum: attribute `axis` is given twice, once as `dim`");
  CHECK(Outcome(op.Validate({{"axsi", 1}})) ==
        "error[unknown-attribute]: sum: attribute `axsi` is not an attribute of this op\n  help: "
        "did you mean `axis`?");
}

TEST_CASE("MutuallyExclusive and AllOrNone count what is given, not defaults") {
  OpAttrChecker op("resize");
  op.MutuallyExclusive({"size", "scale"}).AllOrNone({"low", "high"});
  for (const char* name : {"size", "scale", "low", "high"}) {
    op.AddAttrChecker<int>(name).SetDefault(0);
  }
  CHECK(Outcome(op.Validate({{"size", 1}})) == "ok");
  CHECK(
      Outcome(op.Validate({{"size", 1}, {"scale", 2}, {"high", 1}})) ==
      "error[mutually-exclusive]: resize: attribute `scale` cannot be given together with `size`\n"
      "error[all-or-none]: resize: attribute `low` is missing, but `high` is given\n  help: give "
      "both, or neither");
}

TEST_CASE("a custom checker returns a bool, a report or nothing, and runs once") {
  int calls = 0;
  OpAttrChecker op("op");
  op.AddAttrChecker<int64_t>("a").Optional().AddCustomChecker(
      [&calls](int8_t /*a*/) { return ++calls < 0; }, "small");
  op.AddAttrChecker<std::string>("b").Optional().AddCustomChecker(
      [](std::string_view b) { return Fail("mine", "", "is " + std::string(b)); });
  op.AddAttrChecker<Ints>("c").Optional().AddCustomChecker(
      [](const auto& c) { throw std::range_error(std::to_string(c.front())); });
  CHECK(Outcome(op.Validate({{"a", 1}, {"b", "odd"}})) ==
        "error[check-failed]: op: attribute `a` is 1, expected small\nerror[mine]: op: attribute "
        "`b` is odd");
  CHECK(Outcome(op.Validate({{"a", 300}})) ==
        "error[check-failed]: op: attribute `a` is 300, expected small");
  CHECK(calls == 1);
  CHECK_THROWS_WITH_AS(static_cast<void>(op.Validate({{"c", {7}}})), "7", std::range_error);
}

TEST_CASE("a copy is narrowed on its own, and attributes are listed") {
  const OpAttrChecker conv = Conv();
  OpAttrChecker mine = conv;
  mine.GetAttrChecker<int>("groups").AtMost(1);
  CHECK(Outcome(conv.Validate({{"groups", 2}})) == "ok");
  CHECK(Outcome(mine.Validate({{"groups", 2}})) ==
        "error[out-of-range]: conv2d: attribute `groups` is 2, expected <= 1");
  CHECK(mine.attributes()[1].constraints == "> 0 and <= 1");
  mine.GetAttrChecker<float>("groups").AtMost(1);
  CHECK(
      Outcome(mine.ValidateDefinition()) ==
      "error[bad-definition]: conv2d: attribute `groups` is narrowed as a type other than its own");
}

TEST_CASE("an op may have hundreds of attributes, with long names that differ only in the middle") {
  OpAttrChecker op("big");
  AttributeMap attrs;
  const auto name = [](int i) {
    return "a_long_prefix_" + std::to_string(i) + "_and_a_long_suffix";
  };
  for (int i = 100; i < 400; ++i) {
    op.AddAttrChecker<int>(name(i)).Must(EqualTo(i));
    attrs.Set(name(i), i);
  }
  CHECK(Outcome(op.Validate(attrs)) == "ok");
  attrs.Erase(name(399));
  CHECK(Outcome(op.Validate(attrs)) == "error[missing-attribute]: big: attribute `" + name(399) +
                                           "` is missing, expected an integer");
}

TEST_CASE("every byte of a name or of a choice counts, whatever its length") {
  for (size_t length = 1; length <= 26; ++length) {
    const std::string name(length, 'a');
    OpAttrChecker op;
    op.AddAttrChecker<std::string>(name).Optional().InEnum(std::vector<std::string>{name});
    CHECK(op.Validate(HostMap{{name, name}}).ok());
    for (size_t at = 0; at < length; ++at) {
      std::string other = name;
      other[at] = 'b';
      CHECK(op.Validate(HostMap{{other, name}}).error_count() == 1);
      CHECK(op.Validate(HostMap{{name, other}}).error_count() == 1);
    }
  }
}

TEST_CASE("the fast path agrees with the checkers that it stands for") {
  std::mt19937 random(7);
  const double reals[] = {-1,  0, -0.0, 1e-320, 1e-50,    -1e-50,   0.1, 0.1F,
                          0.3, 1, 2,    2.5,    16777217, HUGE_VAL, NAN};
  const auto pick = [&] { return reals[random() % (std::size(reals) - 1)]; };
  const auto agree = [](auto value, const auto& checker) {
    OpAttrChecker op;
    op.AddAttrChecker<decltype(value)>("a").Must(checker);
    CHECK(op.Validate({{"a", value}}).ok() == checker(value));
  };
  for (int round = 0; round < 60; ++round) {
    const auto checker = GreaterThan(pick()) && AtMost(pick());
    for (const double real : reals) {
      agree(real, checker);
      agree(static_cast<float>(real), checker);
    }
    const int n = static_cast<int>(random() % 7) - 2;
    agree(n, checker);
    agree(n, InEnum({1, 2, 4, 0}));
    agree(n, (EqualTo(-1) || GreaterThan(pick())) && (AtMost(2) || MultipleOf(2)) && !EqualTo(0));
    agree(n > 0, EqualTo(true) || LessThan(n));
    agree(static_cast<DType>(n + 2), InEnum(kIndexTypes) || EqualTo(DType::kBool));
    agree(Ints(random() % 4, n), (SizeIs(2) && Each(AtLeast(1))) || SizeIs(InEnum({0, 3})));
    agree(std::string(random() % 4, 'a'), (InEnum({"a", "aa"}) || SizeIs(3)) && SizeIs(AtLeast(n)));
    agree(std::string(random() % 4, 'a'), InEnum({"a", "aa"}) && (EqualTo("aa") || LessThan("a")));
    agree(Ints(random() % 4, n), NonEmpty() && SizeIs(LessThan(3)) && Each(Between(0, 2)));
  }
}

TEST_CASE("a lambda runs once for each check, and beside an alternative allocates nothing") {
  int calls = 0;
  OpAttrChecker op;
  op.AddAttrChecker<int>("n").AddCustomChecker([&calls](int n) { return ++calls, n > 0; },
                                               "positive");
  op.AddAttrChecker<int>("m").Must(EqualTo(-1) || GreaterThan(0));
  const HostMap good{{"n", 1}, {"m", -1}};
  CHECK(support::CountAllocations([&] { static_cast<void>(op.Validate(good)); }) == 0);
  CHECK(Outcome(op.Validate(HostMap{{"n", 0}, {"m", 0}})) ==
        "error[check-failed]: attribute `n` is 0, expected positive\n"
        "error[check-failed]: attribute `m` is 0, expected -1 or > 0");
  CHECK(calls == 2);
}

TEST_CASE("trap: a braced list of one is a list, and a literal is a string") {
  const AttributeMap attrs{
      {"axes", {1}}, {"none", {}}, {"mode", "false"}, {"names", {"a", "b"}}, {"mixed", {1, 0.5}}};
  CHECK(attrs.ToString() ==
        R"({axes: [1], mixed: [1, 0.5], mode: "false", names: ["a", "b"], none: []})");
  CHECK_FALSE(attrs.Find<bool>("mode"));
  CHECK(attrs.Find<std::vector<float>>("mixed") == std::vector{1.0F, 0.5F});
}

TEST_CASE("trap: the method GreaterThan does not recurse") {
  OpAttrChecker op("op");
  op.AddAttrChecker<double>("p").GreaterThan(0).LessThan(1).Between(0, 0.5).InEnum({0.25, 0.5});
  CHECK(Outcome(op.Validate({{"p", 0.25}})) == "ok");
  CHECK(Outcome(op.Validate({{"p", NAN}})) ==
        "error[out-of-range]: op: attribute `p` is nan, expected > 0");
}

TEST_CASE("a checker is kept as it is, even if a braced list of it would make another") {
  struct NoneOf : Checker {
    NoneOf(std::initializer_list<std::function<bool(int64_t)>> list) : tests(list) {}
    bool operator()(int64_t n) const { return !tests.front()(n); }
    static std::string Describe() { return "none of them"; }
    std::vector<std::function<bool(int64_t)>> tests;
  };
  OpAttrChecker op;
  op.AddAttrChecker<int64_t>("n").Must(NoneOf{[](int64_t n) { return n == 3; }});
  CHECK(Outcome(op.Validate({{"n", 3}})) ==
        "error[check-failed]: attribute `n` is 3, expected none of them");
  CHECK(op.Get<int>({{"n", 4}}, "n").OrThrow() == 4);
}

TEST_CASE("a number rounds to a floating type, unless it would become infinite or 0") {
  CHECK(As<float>(AttrView(3.4028235e38)) == detail::kHighest<float>);
  CHECK(As<float>(AttrView(-3.4028235e38)) == detail::kLowest<float>);
  CHECK(As<float>(AttrView(123456789)) == 123456789.0F);
  CHECK(As<double>(AttrView(INT64_MAX)) == 0x1p63);
  CHECK_FALSE(As<float>(AttrView(0x1.ffffffp127)));
  CHECK_FALSE(
      detail::Fits(AttrView(123456789), detail::kAttrType<float>, detail::Conversion::kExact));
  OpAttrChecker op;
  op.AddAttrChecker<float>("a").Must(AtLeast(1e-50));
  CHECK(Outcome(op.Validate({{"a", 3.4028236e38}})) ==
        "error[lossy-conversion]: attribute `a` is 3.4028236e+38, expected a number that float32 "
        "holds");
  CHECK(Outcome(op.Validate({{"a", 1e-50}})) ==
        "error[lossy-conversion]: attribute `a` is 1e-50, expected a number that float32 holds");
  CHECK(Outcome(op.Validate({{"a", 0.0F}})) ==
        "error[out-of-range]: attribute `a` is 0, expected >= 1e-50");
}

}  // namespace opvet::op_attr_checker_test
