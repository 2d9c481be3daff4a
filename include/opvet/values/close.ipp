#pragma once

#include "opvet/values/close.hpp"
#include "opvet/values/mismatches.hpp"

namespace opvet {

OPVET_INLINE Report ValidateClose(std::string_view subject, const TensorView& actual,
                                  const TensorView& expected, const Tolerance& tolerance) {
  Report report = detail::CheckAlike(subject, actual, "expected", expected);
  report.Merge(detail::CheckTolerance(code::kBadArgument, tolerance));
  if (!report.ok()) return report;
  const detail::StandardFloatMode mode;
  const detail::Mismatches mismatches = detail::FindMismatches(actual, expected, tolerance);
  return mismatches.count() == 0 ? Report() : mismatches.Explain(subject, actual, tolerance);
}

}  // namespace opvet
