#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>

#include "opvet/shapes/tensor_check.hpp"

namespace opvet::detail {

/// A checker given to an entry's `Must`, and what a file needs to make it again.
struct EntryCheck {
  enum Kind : uint8_t { kOpaque, kDevice, kContiguous, kAlignment };

  template <typename C>
  static EntryCheck Of(const C& checker) {
    EntryCheck made;
    made.description = made.check.emplace(checker).Describe();
    if constexpr (std::is_same_v<C, DeviceChecker>) {
      made.kind = kDevice;
      made.device = Device{checker.type, checker.index}.ToString();
    } else if constexpr (std::is_same_v<C, AlignmentChecker>) {
      made.kind = kAlignment;
      made.alignment = checker.alignment;
    } else if constexpr (std::is_same_v<C, ContiguousChecker>) {
      made.kind = kContiguous;
    }
    return made;
  }

  /// Two lambdas can only be compared by their descriptions.
  friend bool operator==(const EntryCheck& a, const EntryCheck& b) {
    return a.kind == b.kind && a.description == b.description &&
           a.check.has_value() == b.check.has_value();
  }

  Kind kind = kOpaque;
  std::string description;
  std::optional<TensorCheck> check;  ///< empty if it is opaque and was read from a file
  std::string device;
  int64_t alignment = 0;
};

}  // namespace opvet::detail
