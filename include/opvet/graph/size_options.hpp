#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "opvet/core/int_list.hpp"

namespace opvet {

/// The sizes to check a graph at. A name that is given no value stays a name.
struct SizeOptions {
  /// Checks at this size.
  SizeOptions& Set(std::string_view name, int64_t value) { return Set(name, value, value); }

  /// Looks for a size from `low` to `high` that fails, which is an error. Finding none is no proof.
  SizeOptions& Set(std::string_view name, int64_t low, int64_t high) {
    sizes.push_back({std::string(name), low, high});
    return *this;
  }

  /// Checks with this shape for an input, which also gives values to the names in it.
  SizeOptions& SetInput(std::string_view name, IntView shape) {
    inputs.push_back({std::string(name), shape});
    return *this;
  }

  struct Size {
    std::string name;
    int64_t low;
    int64_t high;
  };

  struct Input {
    std::string name;
    IntList shape;
  };

  std::vector<Size> sizes;
  std::vector<Input> inputs;
  bool allow_unused = false;  ///< a name that the graph lacks is skipped, and is not `unknown-name`
};

}  // namespace opvet
