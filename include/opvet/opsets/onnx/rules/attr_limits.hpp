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

inline bool Declares(const OpSchema& op, std::string_view attr) {
  return TableOf(op.attrs()).FindAttr(attr) != kNotFound;
}

/// Demotes errors to warnings, for what the specification forbids but ONNX Runtime runs.
OPVET_COLD inline Report Tolerate(Report report) {
  ReportEditor::Demote(report);
  return report;
}

inline void IntsAtLeast(OpSchema& op, const Names& attrs, int64_t lowest) {
  for (const std::string_view attr : attrs) {
    if (Declares(op, attr)) op.attrs().GetAttrChecker<int64_t>(attr).AtLeast(lowest);
  }
}

inline void ListsAtLeast(OpSchema& op, const Names& attrs, int64_t lowest) {
  for (const std::string_view attr : attrs) {
    if (Declares(op, attr)) op.attrs().GetAttrChecker<std::vector<int64_t>>(attr).AtLeast(lowest);
  }
}

inline void IntBetween(OpSchema& op, std::string_view attr, int64_t low, int64_t high) {
  if (Declares(op, attr)) op.attrs().GetAttrChecker<int64_t>(attr).Between(low, high);
}

/// Each attribute is 0 or 1. Runtimes mostly coerce other values, so those only warn.
inline void Flags(OpSchema& op, const Names& attrs) {
  for (const std::string_view attr : attrs) {
    if (!Declares(op, attr)) continue;
    op.attrs().GetAttrChecker<int64_t>(attr).AddCustomChecker(
        [](int64_t value) {
          return value == 0 || value == 1
                     ? Report()
                     : Tolerate(Expected(code::kOutOfRange, "", value, "0 or 1"));
        },
        "0 or 1");
  }
}

inline void PositiveReals(OpSchema& op, const Names& attrs) {
  for (const std::string_view attr : attrs) {
    if (Declares(op, attr)) op.attrs().GetAttrChecker<float>(attr).GreaterThan(0);
  }
}

/// A string attribute must be one of `choices`. A value in `tolerated` only warns.
inline void OneOf(OpSchema& op, std::string_view attr, const Names& choices,
                  const Names& tolerated = {}) {
  if (!Declares(op, attr)) return;
  const auto allowed = InEnum(choices);
  op.attrs().GetAttrChecker<std::string>(attr).AddCustomChecker(
      [allowed, lenient = InEnum(tolerated)](std::string_view value) {
        Report report = Validate("", value, allowed);
        if (!report.ok() && lenient(value)) return Tolerate(std::move(report));
        return report;
      },
      allowed.Describe());
}

/// An integer attribute names the floating type to compute in; 0 means the op's default.
inline void Precision(OpSchema& op, std::string_view attr) {
  if (!Declares(op, attr)) return;
  op.attrs().GetAttrChecker<int64_t>(attr).AddCustomChecker(
      [](int64_t number) {
        return number == 0 ||
               (ToDType(number) != DType::kUnknown && kFloatingTypes.contains(ToDType(number)));
      },
      "the number of a floating type");
}

}  // namespace opvet::onnx::detail::rules
