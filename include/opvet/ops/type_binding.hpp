// Unifies the values that share a type variable.
#pragma once

#include <cstddef>
#include <string_view>

#include "opvet/core/dissent.hpp"
#include "opvet/ops/value_spec.hpp"
#include "opvet/shapes/dtypes.hpp"

namespace opvet::detail {

/// What the values so far have made of one type variable.
struct TypeBinding {
  /// Adds the value at `index`, whose kind is known. False if it conflicts, or is not allowed.
  OPVET_ALWAYS_INLINE bool Unify(const DTypeSet& allowed, ValueKind new_kind, DType new_dtype,
                                 size_t index) {
    if (OPVET_UNLIKELY(!Admits(allowed, new_dtype) || !AdmitsKind(new_kind))) return false;
    if (dtype == DType::kUnknown) {
      *this = {index, new_dtype, new_kind, false};
    } else if (OPVET_LIKELY(new_dtype == dtype)) {
      is_confirmed = true;
    } else {
      return new_dtype == DType::kUnknown;
    }
    return true;
  }

  bool AdmitsKind(ValueKind other) const { return kind == other || kind == ValueKind::kUnknown; }

  /// Adds why `Unify` failed for `subject`, a value of this `variable`, and returns false.
  /// `origin_name` is that of the value at `origin`.
  OPVET_COLD bool Reject(size_t variable, std::string_view subject, const DTypeSet& allowed,
                         ValueKind new_kind, DType new_dtype, std::string_view origin_name,
                         Report* report, Dissents* dissents) const {
    if (!Admits(allowed, new_dtype)) {
      report->Merge(DTypeNotAllowed(subject, new_dtype, allowed));
    } else if (!AdmitsKind(new_kind)) {
      report->Merge(Mismatch(code::kWrongValueKind, subject, "is {}, expected {} from `{}`",
                             {new_kind, kind, origin_name}));
    } else {
      dissents->push_back({Dissent::kType, variable, report->error_count(),
                           Format("`{}`", {subject}),
                           Mismatch(code::kDTypeMismatch, origin_name, "has dtype {}, expected {}",
                                    {dtype, new_dtype})});
      report->Merge(DTypeMismatch(subject, new_dtype, dtype, origin_name));
    }
    return false;
  }

  size_t origin = 0;  ///< the index of the value that bound it
  DType dtype = DType::kUnknown;
  ValueKind kind = ValueKind::kUnknown;
  bool is_confirmed = false;  ///< whether a second value has that dtype
};

}  // namespace opvet::detail
