// One tensor that a store owns, and the answers that come from it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "opvet/values/records.hpp"
#include "opvet/values/view.hpp"

namespace opvet::detail {

/// A tensor's spec and, if it has a value, its elements in row-major order or its text.
struct StoredTensor {
  TensorSpec spec;
  std::string bytes;
  bool has_value = false;
  std::optional<Statistics> statistics;  ///< of elements; computed up front, so reads need no lock

  TensorView view() const {
    return has_value ? TensorView(bytes.data(), spec.dtype, spec.shape) : TensorView();
  }

  /// Compares bits, so a NaN equals itself. Requires `CheckReadable`.
  bool Equals(const TensorView& tensor) const;

  /// Requires `CheckReadable`.
  static StoredTensor Copy(const TensorView& tensor);
};

/// Fills in the values of a slice, unless they are more than `limit`. Requires
/// `StandardFloatMode`.
void ReadValues(const TensorView& part, int64_t limit, TensorReading* reading);

/// Fills in the difference of a `diff` whose two readings are done. Requires `CheckAlike`, a slice
/// that reading took, and `StandardFloatMode`.
void ReadDifference(const TensorView& current, const TensorView& previous, double tolerance,
                    std::optional<std::string_view> slice, TensorDiff* diff);

}  // namespace opvet::detail

#ifndef OPVET_COMPILED
#include "opvet/values/stored.ipp"
#endif
