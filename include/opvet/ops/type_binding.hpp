// Unifies the values that share a type variable.
#pragma once

#include <cstddef>
#include <string_view>

#include "opvet/ops/value_spec.hpp"
#include "opvet/shapes/dtypes.hpp"

namespace opvet::detail {

/// What the values so far have made of one type variable.
struct TypeBinding {
  /// Adds the value at `index`, whose kind is known. False if it conflicts, or is not allowed.
  OPVET_ALWAYS_INLINE bool Unify(const DTypeSet& allowed, ValueKind new_kind, DType new_dtype,
                                 size_t index) {
    if (OPVET_UNLIKELY(!Admits(allowed, new_dtype) || !AdmitsKind(new_kind))) return false;
    if (dtype == DType::kUnknown) *this = {index, new_dtype, new_kind};
    return OPVET_LIKELY(new_dtype == dtype) || new_dtype == DType::kUnknown;
  }

  bool AdmitsKind(ValueKind other) const { return kind == other || kind == ValueKind::kUnknown; }

  /// Why `Unify` failed. `origin_name` is that of the value at `origin`.
  OPVET_COLD Report Explain(std::string_view subject, const DTypeSet& allowed, ValueKind new_kind,
                            DType new_dtype, std::string_view origin_name) const {
    if (!Admits(allowed, new_dtype)) return DTypeNotAllowed(subject, new_dtype, allowed);
    if (kind == new_kind) return DTypeMismatch(subject, new_dtype, dtype, origin_name);
    return Mismatch(code::kWrongValueKind, subject, "is {}, expected {} from `{}`",
                    {new_kind, kind, origin_name});
  }

  size_t origin = 0;  ///< the index of the value that bound it
  DType dtype = DType::kUnknown;
  ValueKind kind = ValueKind::kUnknown;
};

}  // namespace opvet::detail
