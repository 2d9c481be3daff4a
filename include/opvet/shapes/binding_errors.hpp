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

/// "`x` [batch, 784]".
OPVET_COLD inline std::string DescribeShape(const BindingStore& store, ShapeId record) {
  return Format("`{}` {}", {store.LabelOf(record), store.ShapeOf(record)});
}

/// " from `x` [batch, 784]", or nothing if no shape bound it.
OPVET_COLD inline std::string DescribeOrigin(const BindingStore& store, const Binding& binding) {
  const Waitlist::Candidates* candidates = store.CandidatesOf(binding);
  const ShapeId origin = candidates != nullptr ? candidates->origin : binding.origin;
  return origin == kNotFound ? "" : " from " + DescribeShape(store, origin);
}

/// "784", "7 or 64".
OPVET_COLD inline std::string DescribeSize(const BindingStore& store, const Binding& binding) {
  const Waitlist::Candidates* candidates = store.CandidatesOf(binding);
  if (candidates == nullptr) return binding.size.ToString();
  std::string sizes;
  for (const int64_t size : candidates->sizes) sizes += (sizes.empty() ? "" : " or ") + Show(size);
  return sizes;
}

/// "`in` = 784", "`*batch` = [2, 3]".
OPVET_COLD inline std::string DescribeBinding(const BindingStore& store, const Binding& binding) {
  const std::string name = store.names().TextOf(binding.name);
  if (!binding.is_group()) return Format("`{}` = {}", {name, DescribeSize(store, binding)});
  return Format("`*{}` = {}", {name, store.ShapeOf(binding.group)});
}

/// What the groups, or else the sizes, of a term or a pattern are bound to.
OPVET_COLD inline std::string DescribeNames(const BindingStore& store, std::string_view text,
                                            bool groups) {
  std::string out;
  ForEachName(text, [&](std::string_view name) {
    const Binding* binding = store.Find(name);
    if (binding == nullptr) return;
    const bool has_size =
        binding->size != Dim::Unknown() || store.CandidatesOf(*binding) != nullptr;
    if (!(groups ? binding->is_group() : has_size)) return;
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
    report = Fail(code::kOverflow, subject, "needs `{}`, which overflows int64", {term});
  } else if (failure == Arithmetic::Failure::kDivisionByZero) {
    report = Fail(code::kDivisionByZero, subject, "needs `{}`, which divides by zero", {term});
  } else {
    report = Fail(code::kNotDivisible, subject, "needs `{}`, which does not divide evenly", {term});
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

/// The error of a name's size, or else its condition.
inline Report CheckSize(const BindingStore& store, const Binding& binding, const SizeCheck& check) {
  if (Report report; binding.size == Dim::Unknown() || Require(check.On(binding.size), &report))
    return report;
  const std::string name = store.names().TextOf(binding.name);
  return LocateSize(store, name, check.Explain(name, binding.size));
}

/// Fails if none of the sizes that are left to a name would pass.
OPVET_COLD inline Report CheckCandidates(const BindingStore& store, const Binding& binding,
                                         const SizeCheck& check) {
  const Waitlist::Candidates* candidates = store.CandidatesOf(binding);
  if (candidates == nullptr) return {};
  Report found;
  for (const int64_t size : candidates->sizes) {
    if (!check.On(size).is_false()) return {};
    found = check.Explain("", size);
  }
  return Mismatch(found[0].code, store.LabelOf(candidates->origin),
                  "{2} makes `{3}` = {0}, expected {1}",
                  {DescribeSize(store, binding), found[0].expected,
                   store.ShapeOf(candidates->origin), store.names().TextOf(binding.name)});
}

/// For a name that is a group, or that nothing has mentioned.
OPVET_COLD inline Report NotASize(const BindingStore& store, std::string_view name) {
  if (store.FindMentioned(name) != nullptr) {
    return Fail(code::kBadPattern, name, "names both one size and several axes");
  }
  HeapVector<std::string> names;
  store.ForEachBinding([&](const Binding& binding) {
    if (binding.uses != 0) names.push_back(store.names().TextOf(binding.name));
  });
  Suggestion suggestion(name);
  for (const std::string& known : names) suggestion.Consider(known);
  return Fail(code::kBadDefinition, name, "is in no pattern so far").WithHelp(suggestion.Help());
}

}  // namespace opvet::detail
