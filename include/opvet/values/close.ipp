#pragma once

#include "opvet/values/close.hpp"
#include "opvet/values/mismatches.hpp"

namespace opvet {

OPVET_INLINE Report ValidateClose(std::string_view subject, const TensorView& actual,
                                  const TensorView& expected, const Tolerance& tolerance) {
  Report report =
      detail::CheckAlike(subject, actual, "expected", expected, detail::DTypeMatch::kAnyPrecision);
  report.Merge(detail::CheckTolerance(code::kBadArgument, tolerance));
  if (!report.ok()) return report;
  const detail::StandardFloatMode mode;
  const detail::Mismatches mismatches = detail::FindMismatches(actual, expected, tolerance);
  return mismatches.count() == 0 ? Report() : mismatches.Explain(subject, actual, tolerance);
}

OPVET_INLINE Report ValidateClose(std::string_view subject, const TensorView& actual,
                                  const TensorView& expected) {
  const Tolerance a = DefaultTolerance(actual.dtype());
  const Tolerance b = DefaultTolerance(expected.dtype());
  return ValidateClose(subject, actual, expected, a.rtol > b.rtol ? a : b);
}

}  // namespace opvet
