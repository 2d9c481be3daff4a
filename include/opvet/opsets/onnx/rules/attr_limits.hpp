// Constraints on attributes. Each does nothing if this version of the op lacks the attribute, so
// rules need not repeat the table's version ranges.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "opvet/opsets/onnx/rules/rule.hpp"

namespace opvet::onnx::detail::rules {

using Names = std::vector<std::string_view>;
using Ints = std::vector<int64_t>;

/// Calls `narrow(checker)` for each of `attrs` that the op has.
template <typename T, typename Narrow>
void NarrowEach(OpSchema& op, const Names& attrs, const Narrow& narrow) {
  for (const std::string_view attr : attrs) {
    if (op.attrs().Declares(attr)) narrow(op.attrs().GetAttrChecker<T>(attr));
  }
}

inline void IntsAtLeast(OpSchema& op, const Names& attrs, int64_t lowest) {
  NarrowEach<int64_t>(op, attrs, [=](auto& attr) { attr.AtLeast(lowest); });
}

inline void ListsAtLeast(OpSchema& op, const Names& attrs, int64_t lowest) {
  NarrowEach<Ints>(op, attrs, [=](auto& attr) { attr.AtLeast(lowest); });
}

inline void IntBetween(OpSchema& op, std::string_view name, int64_t low, int64_t high) {
  NarrowEach<int64_t>(op, {name}, [=](auto& attr) { attr.Between(low, high); });
}

/// Each attribute is 0 or 1. Runtimes mostly coerce other values, so those only warn.
inline void Flags(OpSchema& op, const Names& attrs) {
  const auto check = [](int64_t value) {
    if (value == 0 || value == 1) return Report();
    return Mismatch(code::kOutOfRange, "", "is {}, expected {}", {value, "0 or 1"}).AsWarnings();
  };
  NarrowEach<int64_t>(op, attrs, [&](auto& attr) { attr.AddCustomChecker(check, "0 or 1"); });
}

/// A string attribute must be one of `choices`. A value in `tolerated` only warns.
inline void OneOf(OpSchema& op, std::string_view name, const Names& choices,
                  const Names& tolerated = {}) {
  const auto allowed = InEnum(choices);
  const auto check = [allowed, lenient = InEnum(tolerated)](std::string_view value) {
    Report report = Validate("", value, allowed);
    return !report.ok() && lenient(value) ? report.AsWarnings() : std::move(report);
  };
  NarrowEach<std::string>(op, {name},
                          [&](auto& attr) { attr.AddCustomChecker(check, allowed.Describe()); });
}

/// An integer attribute names the floating type to compute in; 0 means the op's default.
inline void Precision(OpSchema& op, std::string_view name) {
  const auto check = [](int64_t number) {
    return number == 0 || kFloatingTypes.contains(ToDType(number));
  };
  NarrowEach<int64_t>(op, {name}, [&](auto& attr) {
    attr.AddCustomChecker(check, "the number of a floating type");
  });
}

}  // namespace opvet::onnx::detail::rules
