#pragma once

#include "opvet/shapes/tensor_check.hpp"

namespace opvet::detail {

/// A checker given to an entry's `Must`.
struct EntryCheck {
  /// Two lambdas can only be compared by their descriptions.
  friend bool operator==(const EntryCheck& a, const EntryCheck& b) {
    return a.check.Describe() == b.check.Describe() && a.is_partial == b.is_partial;
  }

  TensorCheck check;
  bool is_partial = false;  ///< it was read from a file, which could not hold a lambda in it
};

}  // namespace opvet::detail
