// Attributes that are given as text.
#include <array>
#include <clocale>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "opvet/attrs.hpp"
#include "support/allocations.hpp"
#include "support/outcome.hpp"

namespace opvet::text_test {

using Texts = std::map<std::string, std::string>;
using Ints = std::vector<int64_t>;

/// What `text` is read as, or the error.
template <typename T>
std::string Read(const std::string& text) {
  OpAttrChecker op;
  op.AllowText().AddAttrChecker<T>("a");
  const Texts attrs = {{"a", text}};
  const Result<T> value = op.Get<T>(attrs, "a");
  if (value.ok()) return detail::Show(*value);
  REQUIRE(value.report().size() == 1);
  const Diagnostic& error = value.report()[0];
  return error.code + ": " + error.subject + " " + error.message;
}

TEST_CASE("text: bools") {
  for (const char* text : {"true", "True", "TRUE", "1", " true\t"})
    CHECK(Read<bool>(text) == "true");
  for (const char* text : {"false", "False", "0"}) CHECK(Read<bool>(text) == "false");
  for (const std::string text : {"yes", "2", "", "truer", "1L", "none"}) {
    CHECK(Read<bool>(text) == "malformed-text: a is \"" + text + "\", expected a bool");
  }
}

TEST_CASE("text: integers") {
  CHECK(Read<int>("3") == "3");
  CHECK(Read<int>(" -1 ") == "-1");
  CHECK(Read<int>("3L") == "3");
  CHECK(Read<int64_t>("-9223372036854775808") == "-9223372036854775808");
  CHECK(Read<uint64_t>("18446744073709551615") == "18446744073709551615");
  for (const std::string text : {"", "-", "L", "3x", "3LL", "3 L", "1 2", "2.0", "0x10", "(3)"}) {
    CHECK(Read<int>(text) == "malformed-text: a is \"" + text + "\", expected an integer");
  }
  CHECK(Read<uint8_t>("256") == "lossy-conversion: a is 256, expected an integer in [0, 255]");
  CHECK(Read<uint8_t>("-99999999999999999999") ==
        "lossy-conversion: a is \"-99999999999999999999\", expected an integer in [0, 255]");
  CHECK(Read<uint64_t>("18446744073709551616") ==
        "lossy-conversion: a is \"18446744073709551616\", expected an integer in [0, "
        "18446744073709551615]");
}

TEST_CASE("text: floats") {
  CHECK(Read<double>("1e-10") == "1e-10");
  CHECK(Read<float>("1.2f") == "1.2");
  CHECK(Read<double>("-.5E+1") == "-5");
  CHECK(Read<double>("3") == "3");
  CHECK(Read<double>("0e99999999999999999999") == "0");
  CHECK(Read<double>("4.9e-324") == "5e-324");
  CHECK(Read<float>("inf") == "inf");
  CHECK(Read<float>("-Infinity") == "-inf");
  CHECK(Read<float>("NaN") == "nan");
  for (const std::string text :
       {"", ".", "1e", "1e+-1", "1,5", "1.2ff", "inff", "nan(1)", "0x1p3"}) {
    CHECK(Read<float>(text) == "malformed-text: a is \"" + text + "\", expected a float");
  }
  CHECK(Read<float>("1e39") ==
        "lossy-conversion: a is 1e+39, expected a number that float32 holds");
  for (const std::string text : {"1e999", "1e-999", "1e99999999999999999999"}) {
    CHECK(Read<double>(text) ==
          "lossy-conversion: a is \"" + text + "\", expected a number that float64 holds");
  }
}

TEST_CASE("text: a digit far down decides a tie in rounding") {
  const std::string tie = "9007199254740993." + std::string(2000, '0');
  CHECK(Read<double>(tie) == "9007199254740992");
  CHECK(Read<double>(tie + "1") == "9007199254740994");
  CHECK(Read<double>("0." + std::string(2000, '0') + "25e2001") == "2.5");
}

TEST_CASE("text: the locale does not matter") {
  const std::string before = std::setlocale(LC_NUMERIC, nullptr);
  std::setlocale(LC_NUMERIC, "de_DE.UTF-8");  // where it is installed
  const std::string read = Read<double>("1.5");
  std::setlocale(LC_NUMERIC, before.c_str());
  CHECK(read == "1.5");
}

TEST_CASE("text: lists") {
  for (const char* text : {"(1,2)", "[1, 2]", "1,2", "(1L, 2L)", " ( 1 , 2 , ) "}) {
    CHECK(Read<Ints>(text) == "[1, 2]");
  }
  for (const char* text : {"(3,)", "(3)", "3"}) CHECK(Read<Ints>(text) == "[3]");
  for (const char* text : {"()", "[ ]"}) CHECK(Read<Ints>(text) == "[]");
  for (const std::string text : {"", "(", "(1,2", "(1,2]", "(1,2)x", "(1,,2)", "(,)", ","}) {
    CHECK(Read<Ints>(text) == "malformed-text: a is \"" + text + "\", expected a list of integers");
  }
  CHECK(Read<Ints>("(1, x, y)") == "malformed-text: a[1] is \"x\", expected an integer");
  CHECK(Read<Ints>("1,2)") == "malformed-text: a[1] is \"2)\", expected an integer");
  CHECK(Read<std::vector<float>>("(0.5, 1)") == "[0.5, 1]");
  CHECK(Read<std::vector<bool>>("[True, 0]") == "[true, false]");
  CHECK(Read<std::vector<std::string>>("a, b c") == "[\"a\", \"b c\"]");
  CHECK(Read<std::vector<DType>>("(fp16, int8)") == "[float16, int8]");
  CHECK(Read<std::vector<Scalar>>("(true, 2, 0.5)") == "[true, 2, 0.5]");
  CHECK(Read<std::array<int, 2>>("(1,2,3)") ==
        "wrong-length: a [1, 2, 3] has 3 elements, expected 2");

  std::string many;
  for (int i = 0; i < 1000; ++i) many += std::to_string(i) + ',';
  CHECK(Read<Ints>(many).find("14, 15, and 984 more]") != std::string::npos);
}

TEST_CASE("text: None is unset, unless it is a choice") {
  CHECK(Read<int>(" None ") == "missing-attribute: a is missing, expected an integer");
  CHECK(Read<std::string>(" a,b ") == "\" a,b \"");
  OpAttrChecker op("op");
  op.AddAttrChecker<std::string>("layout").SetDefault("NCHW").Alias("format");
  op.AddAttrChecker<std::string>("reduction").InEnum({"None", "Sum"});
  op.AddAttrChecker<int>("axis").Optional();
  op.MutuallyExclusive({"axis", "reduction"}).AllowText();
  Texts attrs = {{"layout", "None"}, {"reduction", "None"}, {"axis", "None"}};
  CHECK(Outcome(op.Normalize(&attrs)) == "ok");
  CHECK(attrs == Texts{{"layout", "NCHW"}, {"reduction", "None"}, {"axis", "None"}});
  CHECK(Outcome(op.Validate(Texts{{"format", "NHWC"}, {"layout", "None"}, {"reduction", "Sum"}})) ==
        "ok");
}

struct Conv {
  Ints kernel;
  Ints stride;
  bool no_bias = true;
  float eps = 0;
  std::optional<int> groups;
};

AttrParser<Conv> ConvParser() {
  AttrParser<Conv> conv("conv");
  conv.AllowText();
  conv.AddField("kernel", &Conv::kernel).AllowSingle(2).GreaterThan(0);
  conv.AddField("stride", &Conv::stride).SetDefault({1, 1});
  conv.AddField("no_bias", &Conv::no_bias).SetDefault(false);
  conv.AddField("eps", &Conv::eps).SetDefault(1e-5F);
  conv.AddField("groups", &Conv::groups);
  conv.AddRule({"kernel", "stride"}, [](const AttrValues& attrs) {
    return Validate("stride", attrs.Get<IntList>("stride"),
                    SizeIs(attrs.Get<IntList>("kernel").size()));
  });
  return conv;
}

TEST_CASE("text: checkers, rules and Parse see the converted value") {
  const AttrParser<Conv> parser = ConvParser();
  const Conv conv =
      parser.Parse(Texts{{"kernel", "3"}, {"groups", "None"}, {"eps", "0.5"}}).OrThrow();
  CHECK(conv.kernel == Ints{3, 3});
  CHECK(conv.eps == 0.5F);
  CHECK_FALSE(conv.groups);
  CHECK(Outcome(parser.Validate(Texts{{"kernel", "(3, 0)"}})) ==
        "error[out-of-range]: conv: attribute `kernel[1]` is 0, expected > 0");
  CHECK(Outcome(parser.Validate(Texts{{"kernel", "(3,)"}})) ==
        "error[wrong-length]: conv: attribute `stride` [1, 1] has 2 elements, expected 1");
  CHECK(Outcome(parser.Validate({{"kernel", {"3", "3"}}, {"groups", 2}})) == "ok");
}

TEST_CASE("text: Normalize stores values where it can, and text elsewhere") {
  const AttrParser<Conv> parser = ConvParser();
  Texts texts = {{"kernel", "3"}};
  CHECK(Outcome(parser.Normalize(&texts)) == "ok");
  CHECK(texts ==
        Texts{{"kernel", "3"}, {"stride", "(1, 1)"}, {"no_bias", "false"}, {"eps", "1e-05"}});

  AttributeMap values = {{"kernel", "(3L, 5L)"}, {"no_bias", "True"}};
  CHECK(Outcome(parser.Normalize(&values)) == "ok");
  CHECK(values.ToString() == "{eps: 1e-05, kernel: [3, 5], no_bias: true, stride: [1, 1]}");

  AttributeMap bad = {{"kernel", "3"}, {"eps", "0.1x"}};
  CHECK(Outcome(parser.Normalize(&bad)) ==
        "error[malformed-text]: conv: attribute `eps` is \"0.1x\", expected a float");
  CHECK(bad.ToString() == "{eps: \"0.1x\", kernel: \"3\"}");
}

TEST_CASE("text: it is refused unless it is allowed") {
  OpAttrChecker op("op");
  op.AddAttrChecker<DType>("to");
  op.AddAttrChecker<int>("n");
  CHECK(Outcome(op.Validate(Texts{{"n", "3"}, {"to", "int8"}})) ==
        "error[wrong-type]: op: attribute `n` is \"3\" (a string), expected an integer");
  CHECK(Outcome(op.Strict().AllowText().Validate(Texts{{"n", "3"}, {"to", "int8"}})) == "ok");
}

TEST_CASE("text: a passing check allocates nothing") {
  const AttrParser<Conv> parser = ConvParser();
  const Texts attrs = {{"kernel", "(1, 2, 3, 4, 5, 6, 7, 8)"},
                       {"stride", "[1,1,1,1,1,1,1,1]"},
                       {"no_bias", "True"},
                       {"eps", "1.00000000000000000001e-5"},
                       {"groups", "None"}};
  bool ok = false;
  CHECK(support::CountAllocations([&] { ok = parser.Validate(attrs).ok(); }) == 0);
  CHECK(ok);
}

}  // namespace opvet::text_test
