// Looks within ranges of sizes for some at which a graph fails.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "opvet/graph/given_sizes.hpp"
#include "opvet/graph/graph_pass.hpp"

namespace opvet::detail {

inline Report Broken(const SizeCondition& condition, std::string_view where) {
  return Fail(code::kNoValidSize, "", "needs `{}`", {condition})
      .WithNode(condition.node)
      .WithOp(condition.op)
      .WithHelp(where);
}

/// The first condition that the given sizes break. With numbers a rule may only warn, or lose a
/// size, where runtimes differ from a specification.
inline Report FindBroken(const std::vector<SizeCondition>& conditions, const GivenSizes& given) {
  if (given.shares_names()) return {};
  for (const SizeCondition& condition : conditions) {
    if (condition.Holds(given.values()) == false)
      return Broken(condition, "it fails at " + DescribeValues(given.values()));
  }
  return {};
}

class SizeSearch {
 public:
  SizeSearch(const GraphPass& pass, const GivenSizes& given) : pass_(pass), given_(given) {}

  /// `conditions` are those of the graph within the ranges.
  Report Run(const std::vector<SizeCondition>& conditions) {
    const SizeCondition* undecided = nullptr;
    for (const SizeCondition& condition : conditions) {
      Point point = Corner(&SizeOptions::Size::low, 1);
      const Answer answer = FindFailure(condition, &point);
      if (answer == kFails) return Explain(point, &condition);
      if (answer == kGaveUp && undecided == nullptr) undecided = &condition;
    }
    // The conditions say nothing of a size of 0, nor of what follows from sizes that are unknown.
    OPVET_RETURN_IF_ERROR(Explain(Corner(&SizeOptions::Size::low, 0), nullptr));
    OPVET_RETURN_IF_ERROR(Explain(Corner(&SizeOptions::Size::high, 0), nullptr));
    if (undecided == nullptr) return {};
    return Fail(code::kSearchGaveUp, "",
                "needs `{}`, and the search for sizes that break that gave up after {} tries",
                {*undecided, kMaxTries})
        .WithNode(undecided->node)
        .WithOp(undecided->op)
        .WithHelp("give narrower ranges, or more sizes")
        .AsWarnings();
  }

 private:
  static constexpr int64_t kMaxTries = 100'000;  // for all conditions together

  using Point = HeapVector<int64_t>;  // a value for each range
  enum Answer : uint8_t { kPasses, kFails, kGaveUp };

  Point Corner(int64_t SizeOptions::Size::* end, int64_t least) const {
    Point point;
    for (const SizeOptions::Size& range : given_.ranges())
      point.push_back(Greater(range.*end, least));
    return point;
  }

  SizeValues ValuesAt(const Point& point) const {
    SizeValues values;
    for (size_t i = 0; i < point.size(); ++i) values.Add(given_.ranges()[i].name, point[i]);
    return values;
  }

  /// Moves `*point` to where the condition fails, whatever the names without a range are.
  Answer FindFailure(const Condition& condition, Point* point) {
    const HeapVector<Dim> names = NamesOf(condition);
    HeapVector<size_t> varied;
    for (size_t i = 0; i < point->size(); ++i) {
      for (const Dim& name : names) {
        if (name.name() == given_.ranges()[i].name) varied.push_back(i);
      }
    }
    if (varied.empty()) return kPasses;
    if (names.size() == 1) {
      const Interval range((*point)[varied[0]], given_.ranges()[varied[0]].high);
      if (const std::optional<Solutions> failing = Solutions::Of(Negation(condition), range)) {
        if (failing->count() > 0) (*point)[varied[0]] = failing->hull().low;
        return failing->count() > 0 ? kFails : kPasses;
      }
    }
    const Answer at_corners = Enumerate(condition, varied, true, point);
    return at_corners != kPasses ? at_corners : Enumerate(condition, varied, false, point);
  }

  /// Counts through the ranges in `varied` as an odometer does, or only through their ends.
  Answer Enumerate(const Condition& condition, const HeapVector<size_t>& varied, bool only_ends,
                   Point* point) {
    const Point first = *point;
    for (size_t carry = 0; carry < varied.size(); ++tries_) {
      if (tries_ >= kMaxTries) return kGaveUp;
      if (condition.Holds(ValuesAt(*point)) == false) return kFails;
      for (carry = 0; carry < varied.size(); ++carry) {
        int64_t& value = (*point)[varied[carry]];
        const int64_t high = given_.ranges()[varied[carry]].high;
        const bool wraps = value == high;
        value = wraps ? first[varied[carry]] : only_ends ? high : value + 1;
        if (!wraps) break;
      }
    }
    return kPasses;
  }

  /// The errors at a point. `broken` is a condition that fails there, or null.
  Report Explain(const Point& point, const SizeCondition* broken) const {
    SizeValues values = ValuesAt(point);
    const std::string where = "it fails at " + DescribeValues(values);
    for (const SizeValues::Entry& entry : given_.values()) values.Add(entry.name, entry.value);
    Report errors;
    for (Diagnostic d : pass_.Run({given_.Inputs(values), &values}, nullptr)) {
      d.help = d.help.empty() ? where : where + "; " + d.help;
      if (d.severity == Severity::kError) errors.Add(std::move(d));
    }
    if (!errors.ok() || broken == nullptr) return errors;
    return Broken(*broken, where);
  }

  const GraphPass& pass_;
  const GivenSizes& given_;
  int64_t tries_ = 0;
};

}  // namespace opvet::detail
