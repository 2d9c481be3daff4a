#include <doctest/doctest.h>

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "opvet/sizes/ledger.hpp"
#include "opvet/sizes/parse.hpp"
#include "support/random_sizes.hpp"

namespace opvet::condition_test {

using support::Point;
using support::RandomCondition;
using support::RandomSizes;

Condition Parsed(std::string_view text) {
  return detail::ParseCondition(text, [](std::string_view name) { return Dim::Bounded(name, 1); })
      .OrThrow();
}

/// What is left of these conditions, or "none" if they contradict each other.
std::string Kept(const std::vector<const char*>& texts) {
  detail::Ledger ledger;
  for (const char* text : texts) {
    const Condition whole = Parsed(text);
    detail::VisitNames(whole, [&](const Dim& name) { ledger.bounds().Declare(name); });
    for (const Condition& part : ledger.Sift(whole, false)) {
      if (ledger.Add(part, 0).kind == detail::Ledger::Outcome::kContradiction) return "none";
    }
  }
  return detail::Join(ledger.Finish(), [](const detail::Ledger::Entry& entry) {
    return entry.condition.ToString();
  });
}

TEST_CASE("a condition is normalised as it is made") {
  const std::pair<const char*, const char*> cases[] = {
      {"h == 8 * (h // 8)", "h % 8 == 0"},
      {"2 * a * b == 10 * b", "a == 5"},
      {"2048 >= seq + past", "past + seq <= 2048"},
      {"total == past + seq", "past + seq == total"},
      {"(h + 1) // 2 > 2", "h >= 5"},
      {"a > 2 and (b == 1 or b == 2 or 1 == b)", "a >= 3 and (b == 1 or b == 2)"},
      {"2 * a == 7", "False"},
      {"min(a, 4) <= a", "True"}};
  for (const auto& [text, written] : cases) CHECK(Parsed(text).ToString() == written);
  CHECK((Condition::Equal(Dim(), 3) || Parsed("a == 2")).ToString() == "?");
  CHECK((Condition::Equal(Dim(), 3) && Parsed("a == 2")).ToString() == "a == 2");
}

TEST_CASE("Holds needs the names that matter, and judges no empty input that it was not made for") {
  const Condition fits = Parsed("past + seq <= 2048");
  CHECK(fits.Holds({{"past", 48}, {"seq", 2000}}) == true);
  CHECK(fits.Holds({{"past", 49}, {"seq", 2000}}) == false);
  CHECK(fits.Holds({{"seq", 2000}}) == std::nullopt);
  CHECK(fits.Holds({{"seq", 3000}}) == false);
  CHECK(Parsed("h >= 3").Holds({{"h", 0}}) == std::nullopt);
  CHECK(Parsed("h >= 3").Holds({{"h", 2}, {"batch", 0}}) == std::nullopt);
  CHECK(Condition::AtMost(3, "h").Holds({{"h", 0}}) == false);
}

TEST_CASE("a requirement travels in the report, and a question does not") {
  Report report;
  CHECK_FALSE(Conflict("a", "b"));
  CHECK(Conflict(Dim("a") + 1, "a"));
  CHECK(RequireEqual("a", "b", &report));
  CHECK_FALSE(RequireAtMost(Dim("a") + 1, "a", &report));
  CHECK(RequireMultiple("h", 8, &report));
  CHECK(report.empty());
  CHECK(report.ToString().empty());
  CHECK(detail::ReportEditor::IsBlank(report.AsWarnings()));
  Result<int> result(1, Report().Merge(report));
  result.Merge(report);
  Report merged = std::move(result).report();
  CHECK(detail::Join(detail::ReportEditor::TakeConditions(merged)) ==
        "a == b, h % 8 == 0, a == b, h % 8 == 0");
}

TEST_CASE("conditions read as a person would say them, without those that others imply") {
  CHECK(Kept({"min(s, 512) == s or s == 1 or min(s, 512) == 1"}) == "s <= 512");
  CHECK(Kept({"h // 4 % 2 == 0", "h // 2 % 2 == 0", "h % 2 == 0"}) == "h % 8 == 0");
  CHECK(Kept({"h >= 8", "h % 16 == 0"}) == "h % 16 == 0");
  CHECK(Kept({"max(h - 4, 0) % 2 == 0", "max(h - 4, 0) >= 2"}) == "h >= 6, h % 2 == 0");
  CHECK(Kept({"(p + s + 1) // 2 == (p + s) // 2"}) == "(p + s) % 2 == 0");
  CHECK(Kept({"p + s <= 2048", "s <= 4096"}) == "p + s <= 2048");
  CHECK(Kept({"a == b or a == 1 or b == 1", "a == b"}) == "a == b");
  CHECK(Kept({"h * w % 64 == 0", "h % 8 == 0", "w % 8 == 0"}) == "h % 8 == 0, w % 8 == 0");
  CHECK(Kept({"a == b", "b == c", "a == c"}) == "a == b, b == c");
  CHECK(Kept({"h % 2 == 0", "h % 4 == 1"}) == "none");
  CHECK(Kept({"a == b", "a <= 4", "b >= 5"}) == "none");
  CHECK(Kept({"a * b == 10", "a == 3"}) == "none");
}

TEST_CASE("a condition keeps its truth, and one name is solved for exactly") {
  RandomSizes random(2, 1);
  int solved = 0;
  for (int round = 0; round < 600; ++round) {
    const RandomCondition made = random.Condition(round % 3);
    CAPTURE(made.text);
    const detail::Interval domain(0, 150);
    const std::optional<detail::Solutions> solutions =
        detail::Solutions::Of(made.condition, domain);
    int64_t count = 0;
    bool is_defined = solutions.has_value();
    for (Point point{}; point[0] <= domain.high && is_defined; ++point[0]) {
      const std::optional<bool> holds = made.at(point);
      is_defined = holds.has_value();
      count += holds == true ? 1 : 0;
      if (holds && point[0] < 8) REQUIRE(support::IsFalseAt(made.condition, point) == !*holds);
    }
    if (!is_defined) continue;
    REQUIRE(solutions->count() == count);
    ++solved;
  }
  CHECK(solved > 450);
}

TEST_CASE("the ledger keeps just the sizes that all its conditions allow") {
  RandomSizes random(3, 3);
  for (int round = 0; round < 150; ++round) {
    detail::Ledger ledger;
    std::vector<RandomCondition> all;
    std::string texts;
    bool is_refuted = false;
    for (int i = 0; i < 3 && !is_refuted; ++i) {
      const RandomCondition& made = all.emplace_back(random.Condition(i % 2));
      texts += made.text + "; ";
      detail::VisitNames(made.condition, [&](const Dim& name) { ledger.bounds().Declare(name); });
      for (const Condition& part : ledger.Sift(made.condition, true)) {
        is_refuted =
            is_refuted || ledger.Add(part, 0).kind == detail::Ledger::Outcome::kContradiction;
      }
    }
    CAPTURE(texts);
    const auto kept = ledger.Finish();
    for (int i = 0; i < 60; ++i) {
      const Point point = {random.Between(0, 9), random.Between(1, 9), random.Between(2, 9)};
      bool is_defined = true;
      bool expected = true;
      for (const RandomCondition& made : all) {
        is_defined = is_defined && made.at(point).has_value();
        expected = expected && made.at(point) == true;
      }
      bool found = !is_refuted;
      for (const auto& entry : kept) found = found && !support::IsFalseAt(entry.condition, point);
      if (is_defined) REQUIRE(found == expected);
    }
  }
}

}  // namespace opvet::condition_test
