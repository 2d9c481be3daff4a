// Questions about sizes, which record nothing, and requirements, which do.
#pragma once

#include <utility>

#include "opvet/core/fail.hpp"
#include "opvet/core/report.hpp"
#include "opvet/sizes/condition.hpp"

namespace opvet {

/// Whether the sizes certainly differ.
inline bool Conflict(const Dim& a, const Dim& b) {
  if (OPVET_LIKELY(a.is_known() && b.is_known())) return a.size() != b.size();
  return Condition::Equal(a, b).is_false();
}

/// False if `condition` certainly fails, for the caller to say why. One that depends on named sizes
/// passes, and travels in `report` to the graph's `Findings`.
[[nodiscard]] inline bool Require(Condition condition, Report* report) {
  if (!detail::ConditionParts(condition).is_open()) return !condition.is_false();
  detail::ReportEditor::AddCondition(*report, std::move(condition));
  return true;
}

namespace detail {

OPVET_NOINLINE inline bool RequireGeneral(Condition (*relation)(const Dim&, const Dim&),
                                          const Dim& a, const Dim& b, Report* report) {
  return Require(relation(a, b), report);
}

}  // namespace detail

// `Require` for one comparison, which costs no more than an `if` when both sizes are numbers.

[[nodiscard]] inline bool RequireEqual(const Dim& a, const Dim& b, Report* report) {
  if (OPVET_LIKELY(a.is_known() && b.is_known())) return a.size() == b.size();
  return detail::RequireGeneral(Condition::Equal, a, b, report);
}

[[nodiscard]] inline bool RequireAtMost(const Dim& a, const Dim& b, Report* report) {
  if (OPVET_LIKELY(a.is_known() && b.is_known())) return a.size() <= b.size();
  return detail::RequireGeneral(Condition::AtMost, a, b, report);
}

[[nodiscard]] inline bool RequireMultiple(const Dim& a, const Dim& b, Report* report) {
  if (OPVET_LIKELY(a.is_known() && b.size() > 0)) return a.size() % b.size() == 0;
  return detail::RequireGeneral(Condition::MultipleOf, a, b, report);
}

}  // namespace opvet
