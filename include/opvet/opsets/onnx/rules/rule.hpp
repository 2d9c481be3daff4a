// Shared by the rules of all operator families. Rules have their own namespace because each is
// named after its operator, and would hide names such as the checker `Unique`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "opvet/checkers.hpp"
#include "opvet/ops/op_schema.hpp"
#include "opvet/opsets/onnx/types.hpp"
#include "opvet/rules.hpp"
#include "opvet/rules/window.hpp"

namespace opvet::onnx::detail::rules {

/// Adds an operator's value constraints and shape rule to the schema that the table declared for
/// its version `since`.
struct Rule {
  std::string_view op;
  void (*declare)(OpSchema& op, int since);
};

/// Null if `rules` has none for `op`.
template <size_t kCount>
const Rule* FindIn(const Rule (&rules)[kCount], std::string_view op) {
  for (const Rule& rule : rules) {
    if (rule.op == op) return &rule;
  }
  return nullptr;
}

/// For an attribute that only some of the versions or operators which share a rule have. It is
/// unset in the others.
inline AttrView SharedAttr(const AttrValues& attrs, std::string_view name) {
  return attrs.Declares(name) ? attrs.View(name) : AttrView();
}

inline bool HasAttr(const ShapeContext& c, std::string_view name) {
  return c.attrs().Declares(name) && c.attrs().Has(name);
}

/// Gives an output the dtype that the integer attribute `attr` names, if that has a value. The
/// schema then checks the dtype against the output's type constraint.
inline bool SetDTypeFrom(ShapeContext& c, std::string_view attr, size_t output = 0) {
  const std::optional<int64_t> number = As<int64_t>(SharedAttr(c.attrs(), attr));
  if (!number) return true;
  const DType dtype = ToDType(*number);
  c.output(output).dtype = dtype == DType::kOther ? DType::kUnknown : dtype;
  return c.output(output).dtype != DType::kUnknown ||
         c.Merge(Expected(code::kUnknownDType, attr, *number, "the number of an ONNX data type"));
}

}  // namespace opvet::onnx::detail::rules
