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
  return Format(" from `{}` {}",
                {store.TextOf(store.LabelOf(binding.origin)), store.ShapeOf(binding.origin)});
}

/// "`in` = 784", "`*batch` = [2, 3]".
OPVET_COLD inline std::string DescribeBinding(const BindingStore& store, const Binding& binding) {
  const std::string name = store.TextOf(binding.name);
  if (binding.state != Binding::kGroup) return Format("`{}` = {}", {name, store.SizeOf(binding)});
  return Format("`*{}` = {}", {name, store.ShapeOf(binding.group())});
}

/// What the names in a term or a pattern are bound to.
OPVET_COLD inline std::string DescribeNames(const BindingStore& store, std::string_view text,
                                            Binding::State state) {
  std::string out;
  ForEachName(text, [&](std::string_view name) {
    const Binding* binding = store.Find(name);
    if (binding == nullptr || binding->state != state) return;
    const std::string words = DescribeBinding(store, *binding) + DescribeOrigin(store, *binding);
    if (out.find(words) == std::string::npos) out += out.empty() ? words : "; " + words;
  });
  return out;
}

/// The size at `axis` of a recorded shape is not `expected`; `why` follows that.
OPVET_COLD inline Report WrongRecordedSize(const BindingStore& store, uint32_t record, int64_t axis,
                                           Text expected, std::string_view why = {}) {
  const Shape shape = store.ShapeOf(record);
  return Mismatch(code::kDimMismatch, store.TextOf(store.LabelOf(record)),
                  "{2} has {0} at axis {3}, expected {1}{4}",
                  {shape[axis], expected, shape, axis, why});
}

OPVET_COLD inline Report Contradicts(const BindingStore& store, uint32_t record, int64_t axis,
                                     const Binding& binding, const char* alternative = "") {
  return WrongRecordedSize(store, record, axis, alternative + DescribeBinding(store, binding),
                           DescribeOrigin(store, binding));
}

OPVET_COLD inline Report ExplainTrouble(const BindingStore& store, std::string_view subject,
                                        std::string_view term, Arithmetic::Trouble trouble) {
  Report report;
  if (trouble == Arithmetic::Trouble::kOverflow) {
    report = Fault(code::kOverflow, subject, "needs `{}`, which overflows int64", {term});
  } else if (trouble == Arithmetic::Trouble::kDivisionByZero) {
    report = Fault(code::kDivisionByZero, subject, "needs `{}`, which divides by zero", {term});
  } else {
    report =
        Fault(code::kNotDivisible, subject, "needs `{}`, which does not divide evenly", {term});
  }
  return std::move(report).WithHelp(DescribeNames(store, term, Binding::kKnown));
}

/// Turns a checker's error of the size `name` into one of the shape that bound it.
OPVET_COLD inline Report LocateSize(const BindingStore& store, std::string_view name,
                                    const Report& found) {
  const Binding& binding = *store.Find(name);
  if (binding.origin == kNotFound) return found;
  return Mismatch(
      found[0].code, store.TextOf(store.LabelOf(binding.origin)),
      binding.axis == Binding::kSolved ? "{2} makes `{3}` = {0}, expected {1}"
                                       : "{2} has `{3}` = {0} at axis {4}, expected {1}",
      {binding.value, found[0].expected, store.ShapeOf(binding.origin), name, binding.axis});
}

OPVET_COLD inline Report NotASize(const BindingStore& store, std::string_view name) {
  if (store.Find(name) != nullptr) {
    return Fault(code::kBadPattern, name, "names both one size and several axes");
  }
  std::string names;
  store.ForEachBinding([&](const Binding& binding) { names += store.TextOf(binding.name) + ' '; });
  Suggestion suggestion(name);
  TermReader reader(names);
  for (Term term = reader.Next(); term; term = reader.Next()) suggestion.Consider(term.text);
  return Fault(code::kBadDefinition, name, "is in no pattern so far").WithHelp(suggestion.Help());
}

}  // namespace opvet::detail
