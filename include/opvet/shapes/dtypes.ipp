#pragma once

#include "opvet/shapes/dtypes.hpp"

namespace opvet {
namespace detail {

OPVET_INLINE Report DTypeNotAllowed(std::string_view subject, DType dtype, DTypeSet allowed) {
  return Mismatch(code::kDTypeNotAllowed, subject, "has dtype {}, expected {}",
                  {dtype, DescribeDTypes(allowed)});
}

OPVET_INLINE Report DTypeMismatch(std::string_view subject, DType dtype, DType expected,
                                  std::string_view origin) {
  return Mismatch(code::kDTypeMismatch, subject, "has dtype {}, expected {} from `{}`",
                  {dtype, expected, origin});
}

}  // namespace detail

OPVET_INLINE Result<DType> CommonDType(DType a, DType b, const DTypeSet& allowed) {
  if (!allowed.empty()) {
    Report report = ValidateDType("a", a, allowed);
    if (a != b) report.Merge(ValidateDType("b", b, allowed));
    if (!report.ok()) return report;
  }
  if (a == b || b == DType::kUnknown) return a;
  if (a == DType::kUnknown) return b;
  return detail::DTypeMismatch("b", b, a, "a");
}

}  // namespace opvet
