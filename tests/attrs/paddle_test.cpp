// What Paddle's attribute checker does, and the faults of it that opvet must not have.
#include <cmath>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <variant>
#include <vector>

#include "opvet/attrs.hpp"
#include "support/host_tensor.hpp"
#include "support/outcome.hpp"

namespace paddle_like {

struct Block {};
struct Program {};
using Var = support::HostTensor;
using std::vector;
using Attribute =
    std::variant<std::monostate, int, float, std::string, vector<int>, vector<float>,
                 vector<std::string>, bool, vector<bool>, Block*, int64_t, vector<Block*>,
                 vector<int64_t>, vector<double>, Var*, vector<Var*>, double, opvet::Scalar,
                 vector<opvet::Scalar>, std::shared_ptr<Program>>;
using Map = std::unordered_map<std::string, Attribute>;

}  // namespace paddle_like

namespace opvet::paddle_test {

using paddle_like::Attribute;
using paddle_like::Block;
using paddle_like::Map;
using paddle_like::Var;
using std::vector;

/// What is stored for `given` where a `T` is declared, or the error.
template <typename T>
std::string Stored(Attribute given, bool strict = false) {
  OpAttrChecker op;
  op.AddAttrChecker<T>("a");
  if (strict) op.Strict();
  Map map = {{"a", std::move(given)}};
  const Report report = op.Normalize(&map);
  return report.ok() ? AttrView(std::get<T>(map["a"])).ToString()
                     : report[0].code + ": " + report[0].subject + " " + report[0].message;
}

TEST_CASE("Paddle: types") {
  // An opaque type goes by the compiler's own spelling of it.
#if defined(__clang__)
  const std::string a_block = "a `paddle_like::Block *`";
#else
  const std::string a_block = "a `paddle_like::Block*`";
#endif
  Block block;
  Var var;
  CHECK(Stored<vector<bool>>(vector{true, false}) == "[true, false]");
  CHECK(Stored<vector<std::string>>(vector<std::string>{"a"}) == "[\"a\"]");
  CHECK(Stored<Block*>(&block) == a_block);
  CHECK(Stored<vector<Block*>>(vector{&block}) == '[' + a_block + ']');
  CHECK(Stored<Var*>(&var) == "a tensor");
  CHECK(Stored<Block*>(1) == "wrong-type: a is 1 (an integer), expected " + a_block);
  CHECK(Stored<int>(std::monostate()) == "missing-attribute: a is missing, expected an integer");
  CHECK(Stored<Block*>(std::make_shared<paddle_like::Program>()) ==
        "wrong-type: a is a `std::shared_ptr<paddle_like::Program>`, expected " + a_block);
}

TEST_CASE("Paddle: conversions, wherever nothing is lost") {
  CHECK(Stored<bool>(1) == "true");
  CHECK(Stored<bool>(0.0F) == "false");
  CHECK(Stored<int64_t>(2.0F) == "2");
  CHECK(Stored<float>(int64_t{2}) == "2");
  CHECK(Stored<int>(int64_t{2}) == "2");
  CHECK(Stored<float>(0.1) == "0.1");
  CHECK(Stored<vector<int64_t>>(vector{1.0F, 2.0F}) == "[1, 2]");
  CHECK(Stored<vector<double>>(vector{1, 2}) == "[1, 2]");
  CHECK(Stored<vector<std::string>>(vector<int>()) == "[]");
  CHECK(Stored<int>(true) == "wrong-type: a is true (a bool), expected an integer");
  CHECK(Stored<vector<int64_t>>(vector{true}) ==
        "wrong-type: a is [true] (a list of bools), expected a list of integers");
  CHECK(Stored<vector<int64_t>>(vector{1.0, 1.7}) ==
        "lossy-conversion: a[1] is 1.7, expected an integer");
}

TEST_CASE("Paddle's faults: conversions that lose the value") {
  CHECK(Stored<double>(0.5F) == "0.5");
  CHECK(Stored<int64_t>(3e9F) == "3000000000");
  CHECK(Stored<int64_t>(2.7F) == "lossy-conversion: a is 2.7, expected an integer");
  CHECK(Stored<int>(int64_t{3'000'000'000}) ==
        "lossy-conversion: a is 3000000000, expected an integer in [-2147483648, 2147483647]");
  CHECK(Stored<bool>(NAN) == "lossy-conversion: a is nan, expected a bool, 0 or 1");
  CHECK(Stored<bool>(2) == "lossy-conversion: a is 2, expected a bool, 0 or 1");
  CHECK(Stored<float>(1e300) ==
        "lossy-conversion: a is 1e+300, expected a number that float32 holds");
  CHECK(Stored<float>(1e-60) ==
        "lossy-conversion: a is 1e-60, expected a number that float32 holds");
}

TEST_CASE("Strict turns off conversion between kinds, not between widths") {
  CHECK(Stored<float>(2, true) == "wrong-type: a is 2 (an integer), expected a float");
  CHECK(Stored<bool>(1, true) == "wrong-type: a is 1 (an integer), expected a bool");
  CHECK(Stored<int>(int64_t{2}, true) == "2");
}

TEST_CASE("Paddle: the Scalar pass") {
  CHECK(Stored<Scalar>(true) == "true");
  CHECK(Stored<vector<Scalar>>(vector{0.5, 2.0}) == "[0.5, 2]");
  CHECK(Stored<int>(Scalar(3)) == "3");
  CHECK(Stored<double>(Scalar::Complex(1, 1)) ==
        "lossy-conversion: a is (1+1j), expected a number that float64 holds");
}

TEST_CASE("Paddle: constraints run in order, name the attribute, fail NaN and pass infinity") {
  OpAttrChecker op("op");
  op.AddAttrChecker<float>("a").EqualGreaterThan(0).GreaterThan(1);
  op.AddAttrChecker<std::string>("b").SetDefault("x").InEnum(std::unordered_set<std::string>{"x"});
  CHECK(Outcome(op.Validate(Map{{"a", HUGE_VALF}})) == "ok");
  CHECK(Outcome(op.Validate(Map{{"a", NAN}, {"b", std::string("yy")}})) ==
        "error[out-of-range]: op: attribute `a` is nan, expected >= 0\nerror[not-in-enum]: op: "
        "attribute `b` is \"yy\", expected \"x\"");
}

TEST_CASE("Paddle's faults: bounds on a list hold element by element") {
  OpAttrChecker op("op");
  op.AddAttrChecker<vector<int>>("a").GreaterThan({0, 0});
  CHECK(Outcome(op.Validate(Map{{"a", vector{1, -5}}})) ==
        "error[out-of-range]: op: attribute `a[1]` is -5, expected > 0");
  CHECK(Outcome(op.Validate(Map{{"a", vector{1}}})) ==
        "error[wrong-length]: op: attribute `a` [1] has 1 element, expected 2");
}

TEST_CASE("Paddle's faults: a mistake in the definition is reported, and fails every check") {
  OpAttrChecker op("op");
  op.AddAttrChecker<int>("a").SetDefault(-1).GreaterThan(0);
  op.AddAttrChecker<int>("b").SetDefault(1).SetDefault(2);
  op.AddAttrChecker<int>("b");
  op.AddAttrChecker<int8_t>("c").SetDefault(300);
  op.AddAttrChecker<float>("d").Must(!LessThan(NAN));
  op.AddRule({"a", "ee"}, [](const AttrValues& /*attrs*/) { return Report(); });
  const std::string mistakes =
      "error[bad-definition]: op: attribute `a` has a default that is -1, expected > 0\n"
      "error[bad-definition]: op: attribute `b` has two defaults\n"
      "error[bad-definition]: op: attribute `b` is declared twice\n"
      "error[bad-definition]: op: attribute `c` has a default that is 300, expected an integer in "
      "[-128, 127]\n"
      "error[bad-definition]: op: attribute `d` has a bound of nan, which no value meets\n"
      "error[bad-definition]: op: attribute `ee` is named by a rule, but is not declared";
  CHECK(Outcome(op.ValidateDefinition()) == mistakes);
  CHECK(Outcome(op.Validate(Map{{"a", 1}})) == mistakes);
  CHECK(op.GetDefaultAttrsMap<Map>().empty());
}

OpAttrChecker Marked() {
  OpAttrChecker op("op");
  op.AddAttrChecker<int>("required", "what it is for");
  op.AddAttrChecker<int>("explicit").SetDefault(1).AsExtra();
  op.RecordExplicitCheckerNum();
  op.AddAttrChecker<int>("op_role").SetDefault(0).InEnum({0, 1, 2}).AsQuant();
  return op;
}

TEST_CASE("Paddle: flags are only metadata") {
  const vector<AttrInfo> attrs = Marked().attributes();
  CHECK(attrs[0].doc == "what it is for");
  CHECK((attrs[0].required && attrs[1].extra && !attrs[1].quant && attrs[2].quant));
}

TEST_CASE("Paddle: the full check, and a map that a failed one leaves unchanged") {
  Map map = {{"op_role", 1.0F}};
  CHECK_THROWS_WITH_AS(
      Marked().Check(&map),
      "error[missing-attribute]: op: attribute `required` is missing, expected an integer", Error);
  CHECK(map == Map{{"op_role", 1.0F}});
  map["required"] = 5;
  Marked().Check(&map);
  CHECK(map == Map{{"op_role", 1}, {"required", 5}, {"explicit", 1}});
}

TEST_CASE("Paddle: modes") {
  Map map = {{"op_role", 9}};
  Marked().Check(&map, true, true);
  CHECK(map.size() == 1);
  CHECK_THROWS_WITH(Marked().Check(&map, false, true),
                    "error[not-in-enum]: op: attribute `op_role` is 9, expected one of 0, 1, 2");
  map = {{"required", 5}};
  Marked().Check(&map, true);
  CHECK(map == Map{{"required", 5}, {"explicit", 1}});
}

TEST_CASE("Paddle's faults: explicit-only without a mark checks everything") {
  OpAttrChecker op("op");
  op.AddAttrChecker<int>("a");
  CHECK(Outcome(op.Validate(Map(), {true})) ==
        "error[missing-attribute]: op: attribute `a` is missing, expected an integer");
}

TEST_CASE("Paddle's faults: a builder stays valid across declarations and a move") {
  OpAttrChecker op("op");
  TypedAttrChecker<int>& first = op.AddAttrChecker<int>("first");
  for (int i = 0; i < 100; ++i) op.AddAttrChecker<int>(std::to_string(i)).Optional();
  const OpAttrChecker moved = std::move(op);
  first.GreaterThan(0);
  CHECK(Outcome(moved.Validate(Map{{"first", 0}})) ==
        "error[out-of-range]: op: attribute `first` is 0, expected > 0");
}

TEST_CASE("Paddle's faults: a misspelt attribute is reported, unless it is allowed") {
  OpAttrChecker op("op");
  const Map map = {{"_hint", 1}, {"other", 1}};
  CHECK(Outcome(op.AllowUnknownPrefix("_").Validate(map)) ==
        "error[unknown-attribute]: op: attribute `other` is not an attribute of this op\n  help: "
        "it takes no attributes");
  CHECK(Outcome(op.AllowUnknown().Validate(map)) == "ok");
}

TEST_CASE("Paddle: a variable as a value, with its dtype and count checked") {
  OpAttrChecker op("op");
  op.AddAttrChecker<vector<int>>("shape").Optional().SupportTensor().GreaterThan(0);
  op.AddAttrChecker<int>("k").Optional().SupportTensor();
  op.AddAttrChecker<int>("plain").Optional();
  op.AddRule({"shape"}, [](const AttrValues& attrs) {
    return attrs.Has("shape") ? Fail("ran", "", "") : Report();
  });
  Var list{DType::kInt64, {4}};
  Var one{DType::kInt32, {-1}};
  Var floats{DType::kFloat32, {100}};
  Var matrix{DType::kInt32, {1, 1}};
  Map map = {{"shape", &list}, {"k", &one}};
  CHECK(Outcome(op.Normalize(&map)) == "ok");
  CHECK(std::get<Var*>(map["shape"]) == &list);
  CHECK(Outcome(op.Validate(Map{{"shape", vector{&one, &one}}})) == "ok");
  CHECK(Outcome(op.Validate(Map{{"shape", vector<Var*>{&floats, nullptr, &matrix}},
                                {"k", vector{&one}},
                                {"plain", &one}})) ==
        "error[dtype-not-allowed]: op: attribute `shape[0]` is a tensor of dtype float32, expected "
        "one of int32, int64\n"
        "error[wrong-length]: op: attribute `shape[0]` is a tensor of 100 elements, expected 1\n"
        "error[missing-tensor]: op: attribute `shape[1]` refers to no tensor\n"
        "error[rank-mismatch]: op: attribute `shape[2]` is a tensor [1, 1] of rank 2, expected at "
        "most 1\n"
        "error[wrong-type]: op: attribute `k` is [a tensor] (a list of tensors), expected an "
        "integer\n"
        "error[wrong-type]: op: attribute `plain` is a tensor, expected an integer");
  CHECK(Outcome(op.Validate(Map{{"k", &floats}})) ==
        "error[dtype-not-allowed]: op: attribute `k` is a tensor of dtype float32, expected one of "
        "int32, int64\n"
        "error[wrong-length]: op: attribute `k` is a tensor of 100 elements, expected 1");
}

TEST_CASE("Paddle: default maps, and a reader that never mutates") {
  OpAttrChecker op = Marked();
  CHECK(op.GetDefaultAttrsMap<Map>() == Map{{"explicit", 1}, {"op_role", 0}});
  CHECK(op.GetDefaultAttrsMap<Map>(true) == Map{{"explicit", 1}});
  const AttributeMap extra{{"explicit", 7}, {"use_mkldnn", false}};
  op.InitDefaultAttributeMap(&extra);
  CHECK(op.GetDefaultAttrMap().ToString() == "{explicit: 1, op_role: 0, use_mkldnn: false}");
  const Map map = {{"op_role", 2.0F}};
  CHECK(Outcome(op.Get<int64_t>(map, "op_role")) == "2");
  CHECK(Outcome(op.Get<double>(map, "explicit")) == "1");
  CHECK(Outcome(op.Get<bool>(map, "use_mkldnn")) == "false");
  CHECK(Outcome(op.Get<int>(map, "required")) ==
        "error[missing-attribute]: op: attribute `required` is missing, expected an integer");
  CHECK(map == Map{{"op_role", 2.0F}});
}

}  // namespace opvet::paddle_test
