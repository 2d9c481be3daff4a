// One argument of a call, as a schema sees it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "opvet/core/keyed_list.hpp"
#include "opvet/sizes/dim.hpp"

namespace opvet::detail::pt2 {

/// The kinds of item in an argument, as bit flags.
enum ItemKind : uint32_t {
  kNoneItem = 1U << 0U,
  kTensorItem = 1U << 1U,
  kIntItem = 1U << 2U,
  kFloatItem = 1U << 3U,
  kBoolItem = 1U << 4U,
  kComplexItem = 1U << 5U,
  kStringItem = 1U << 6U,
  kDTypeItem = 1U << 7U,
  kLayoutItem = 1U << 8U,
  kMemoryFormatItem = 1U << 9U,
  kDeviceItem = 1U << 10U,
  kGraphItem = 1U << 11U,
  kObjectItem = 1U << 12U,
  kOperatorItem = 1U << 13U,
  kNestedItem = 1U << 14U,
};

/// A value or a literal, or a list of them. Anything nested deeper is flattened.
struct Argument {
  static constexpr std::string_view kAttrName = "argument";

  struct Item {
    uint32_t input = kNotFound;  ///< its position among the node's inputs, unless it is a literal
    Dim integer = {};            ///< what is known of an integer or a bool
  };

  /// "an int", "a list of tensor or None".
  std::string ToString() const {
    constexpr std::string_view kNouns[] = {
        "None",   "tensor",        "int",    "float", "bool",   "complex",  "string",   "dtype",
        "layout", "memory format", "device", "graph", "object", "operator", "container"};
    std::string nouns;
    for (uint32_t bit = 0; bit < std::size(kNouns); ++bit) {
      if ((kinds >> bit & 1U) != 0) nouns.append(nouns.empty() ? "" : " or ").append(kNouns[bit]);
    }
    if (is_list) return nouns.empty() ? "a list" : "a list of " + nouns;
    if (nouns.empty()) return "a value";
    if (kinds == kNoneItem) return nouns;
    return (nouns[0] == 'i' || nouns[0] == 'o' ? "an " : "a ") + nouns;
  }

  std::vector<Item> items;
  std::string graph;   ///< the name of a subgraph
  uint32_t kinds = 0;  ///< `ItemKind` bits of all items; an undeclared value adds none
  bool is_list = false;
  bool is_positional = false;
};

/// The only attribute of a call to a higher-order operator or a Python function.
struct ArgumentList {
  static constexpr std::string_view kAttrName = "arguments";

  std::vector<Argument> list;
};

}  // namespace opvet::detail::pt2
