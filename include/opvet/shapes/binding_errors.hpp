// Errors that say who bound the size that is contradicted.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "opvet/core/fail.hpp"
#include "opvet/core/suggest.hpp"
#include "opvet/shapes/arithmetic.hpp"
#include "opvet/shapes/binding_store.hpp"
#include "opvet/shapes/common.hpp"

namespace opvet::detail {

/// " from `x` [batch, 784]", or nothing if no shape bound it.
OPVET_COLD inline std::string DescribeOrigin(const BindingStore& store, const Binding& binding) {
  if (binding.origin == kNotFound) return "";
  return Format(" from `{}` {}", {store.LabelOf(binding.origin), store.ShapeOf(binding.origin)});
}

/// "`in` = 784", "`*batch` = [2, 3]".
OPVET_COLD inline std::string DescribeBinding(const BindingStore& store, const Binding& binding) {
  const std::string name = store.names().TextOf(binding.name);
  if (!binding.is_group()) return Format("`{}` = {}", {name, binding.size});
  return Format("`*{}` = {}", {name, store.ShapeOf(binding.group)});
}

/// What the groups, or else the known sizes, of a term or a pattern are bound to.
OPVET_COLD inline std::string DescribeNames(const BindingStore& store, std::string_view text,
                                            bool groups) {
  std::string out;
  ForEachName(text, [&](std::string_view name) {
    const Binding* binding = store.Find(name);
    if (binding == nullptr || !(groups ? binding->is_group() : binding->size.is_known())) return;
    const std::string words = DescribeBinding(store, *binding) + DescribeOrigin(store, *binding);
    if (out.find(words) == std::string::npos) out += out.empty() ? words : "; " + words;
  });
  return out;
}

/// The size at `axis` of a recorded shape is not `expected`; `why` follows that.
OPVET_COLD inline Report WrongRecordedSize(const BindingStore& store, ShapeId record, int64_t axis,
                                           Text expected, std::string_view why = {}) {
  const ShapeView shape = store.ShapeOf(record);
  return Mismatch(code::kDimMismatch, store.LabelOf(record),
                  "{2} has {0} at axis {3}, expected {1}{4}",
                  {shape[axis], expected, shape, axis, why});
}

OPVET_COLD inline Report Contradicts(const BindingStore& store, ShapeId record, int64_t axis,
                                     const Binding& binding, const char* alternative = "") {
  return WrongRecordedSize(store, record, axis, alternative + DescribeBinding(store, binding),
                           DescribeOrigin(store, binding));
}

OPVET_COLD inline Report ExplainArithmetic(const BindingStore& store, std::string_view subject,
                                           std::string_view term, Arithmetic::Failure failure) {
  Report report;
  if (failure == Arithmetic::Failure::kOverflow) {
    report = Fault(code::kOverflow, subject, "needs `{}`, which overflows int64", {term});
  } else if (failure == Arithmetic::Failure::kDivisionByZero) {
    report = Fault(code::kDivisionByZero, subject, "needs `{}`, which divides by zero", {term});
  } else {
    report =
        Fault(code::kNotDivisible, subject, "needs `{}`, which does not divide evenly", {term});
  }
  return std::move(report).WithHelp(DescribeNames(store, term, /*groups=*/false));
}

/// Turns a checker's error of the size `name` into one of the shape that bound it.
OPVET_COLD inline Report LocateSize(const BindingStore& store, std::string_view name,
                                    const Report& found) {
  const Binding& binding = *store.Find(name);
  if (binding.origin == kNotFound) return found;
  return Mismatch(
      found[0].code, store.LabelOf(binding.origin),
      binding.axis == Binding::kSolved ? "{2} makes `{3}` = {0}, expected {1}"
                                       : "{2} has `{3}` = {0} at axis {4}, expected {1}",
      {binding.size, found[0].expected, store.ShapeOf(binding.origin), name, binding.axis});
}

OPVET_COLD inline Report NotASize(const BindingStore& store, std::string_view name) {
  if (store.Find(name) != nullptr) {
    return Fault(code::kBadPattern, name, "names both one size and several axes");
  }
  HeapVector<std::string> names;
  store.ForEachBinding(
      [&](const Binding& binding) { names.push_back(store.names().TextOf(binding.name)); });
  Suggestion suggestion(name);
  for (const std::string& known : names) suggestion.Consider(known);
  return Fault(code::kBadDefinition, name, "is in no pattern so far").WithHelp(suggestion.Help());
}

}  // namespace opvet::detail
