#include <doctest/doctest.h>

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "opvet/sizes/parse.hpp"
#include "support/outcome.hpp"
#include "support/random_sizes.hpp"

namespace opvet::algebra_test {

using support::Outcome;

const auto kPositive = [](std::string_view name) { return Dim::Bounded(name, 1); };

Dim Parsed(std::string_view text) { return detail::ParseSize(text, kPositive).OrThrow(); }

TEST_CASE("equal expressions are written alike, in Python's syntax") {
  const std::pair<const char*, const char*> cases[] = {
      {"b + a", "a + b"},
      {"4 * n // 2", "2 * n"},
      {"(h + 2 - 3) // 2 + 1", "(h + 1) // 2"},
      {"h // 2 // 2", "h // 4"},
      {"h % 8", "h % 8"},
      {"3 * ((h + 1) % 4)", "3 * ((h + 1) % 4)"},
      {"h + (7 - h % 7) % 7", "7 * ((h + 6) // 7)"},
      {"-h // 2", "-((h + 1) // 2)"},
      {"3 - h", "3 - h"},
      {"4 * b * (p + s) // (4 * b)", "p + s"},
      {"2 * a // (4 * b)", "a // (2 * b)"},
      {"a % b", "a % b"},
      {"min(512, s)", "min(s, 512)"},
      {"max(s, min(s, 512))", "s"},
      {"max(max(s - 3, 0) - 3, 0)", "max(s - 6, 0)"},
      {"max(c, a, b)", "max(a, b, c)"},
      {"min(h, 2 * (h // 2))", "2 * (h // 2)"},
      {"`a b` * `x``y` * `or`", "`a b` * `or` * `x``y`"}};
  for (const auto& [text, written] : cases) {
    CHECK(Parsed(text).name() == written);
    CHECK(Parsed(text) == Parsed(written));
  }
}

TEST_CASE("a name is never parsed") {
  const Dim name("past + seq");
  CHECK(name.name() == "past + seq");
  CHECK(name.expression() == "`past + seq`");
  CHECK(name != Dim("past") + "seq");
  CHECK((name + 1).name() == "`past + seq` + 1");
  CHECK((name * "n" + "n").names() == std::vector<std::string>{"past + seq", "n"});
}

TEST_CASE("bounds decide what they can, and those of one name both hold") {
  const Dim seq = Dim::Bounded("seq", 1, 4096);
  CHECK(Min(seq, 8192) == seq);
  CHECK(seq % 5000 == seq);
  CHECK(FloorDiv(seq, 5000) == 0);
  CHECK(Min(seq + Dim("seq"), 8192) == 2 * seq);
  CHECK(Max(Dim("seq") + Dim::Bounded("seq", 4), 8) == 2 * seq);
  CHECK((seq + Dim::Bounded("seq", 5000)).is_invalid());
  CHECK(Dim::Bounded("seq", 2, 1).is_invalid());
}

TEST_CASE("Substitute gives a number, or what is left") {
  const Dim total = Dim("past") + "seq";
  CHECK(total.Substitute({{"past", 3}, {"seq", 5}}) == 8);
  CHECK(total.Substitute({{"past", 3}}).name() == "seq + 3");
  CHECK(total.Substitute(std::map<std::string, int>{{"past", 0}, {"other", 1}}) == Dim("seq"));
  CHECK(total.Substitute({{"past", Dim("seq")}}).name() == "2 * seq");
  CHECK(total.Substitute({{"past", INT64_MAX}, {"seq", 1}}).is_invalid());
  CHECK(FloorDiv(6, Dim("n")).Substitute({{"n", 0}}).is_invalid());
  CHECK((Dim("a") * "b" * "c").Substitute({{"a", INT64_MAX}, {"b", 2}, {"c", 0}}) == 0);
  CHECK((FloorDiv(6, Dim("n")) * "z").Substitute({{"n", 0}, {"z", 0}}).is_invalid());
}

TEST_CASE("an expression that grows too large becomes unknown") {
  Dim sum = 0;
  Dim power = Dim("n") + "m";
  Dim nested("n");
  for (int i = 0; i < 500; ++i) {
    sum = sum + Dim("n" + std::to_string(i));
    power = power * power;
    nested = FloorDiv(nested * "n" + 1, 3);
  }
  for (const Dim& size : {sum, power, nested, Dim("n") * INT64_MAX * 2})
    CHECK(size == Dim::Unknown());
}

TEST_CASE("a malformed expression is located") {
  const auto error = [](const std::string& text) {
    return Outcome(detail::ParseSize(text, kPositive));
  };
  CHECK(
      error("a +") ==
      "error[bad-pattern]: `expression` is \"a +\", expected a name, a number or `(` at offset 3");
  CHECK(error("a < b") ==
        "error[bad-pattern]: `expression` is \"a < b\", expected an operator at offset 2");
  CHECK(error("a / b") ==
        "error[bad-pattern]: `expression` is \"a / b\", expected `//` in place of `/`");
  CHECK(detail::ParseSize(std::string(65, '-') + 'a', kPositive).report()[0].code ==
        "limit-exceeded");
  CHECK(Outcome(detail::ParseCondition("a < b < c", kPositive)) ==
        "error[bad-pattern]: `expression` is \"a < b < c\", expected no comparison within "
        "arithmetic");
}

TEST_CASE("simplifying keeps the value, the bounds hold, and the text reads back") {
  support::RandomSizes random(1, 3);
  int compared = 0;
  for (int round = 0; round < 2500; ++round) {
    const support::RandomSize made = random.Size(1 + round % 5);
    if (!made.size.is_known() && !made.size.is_named()) continue;
    CAPTURE(made.text);
    CAPTURE(made.size);
    for (int i = 0; i < 4; ++i) {
      const support::Point point = random.AnyPoint();
      const std::optional<int64_t> value = made.at(point);
      if (!value) continue;
      const detail::SizeValues values = support::ValuesOf(point);
      const auto lookup = [&values](std::string_view name) { return *values.Find(name); };
      REQUIRE(made.size.Substitute(values) == *value);
      REQUIRE(detail::BoundsOf(made.size).contains(*value));
      if (made.size.is_named())
        REQUIRE(*detail::ParseSize(made.size.expression(), lookup) == *value);
      ++compared;
    }
  }
  CHECK(compared > 9000);
}

}  // namespace opvet::algebra_test
