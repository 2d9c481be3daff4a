// Finds the one quantity that a condition is about: a name, or an expression such as `past + seq`.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "opvet/core/keyed_list.hpp"
#include "opvet/sizes/condition.hpp"
#include "opvet/sizes/polynomial.hpp"

namespace opvet::detail {

/// The operands if the condition is of this kind, and else the condition itself.
inline HeapVector<Condition> OperandsOf(const Condition& condition,
                                        decltype(ConditionParts::kAnd) kind) {
  const ConditionParts parts(condition);
  if (parts.kind == kind) return parts.operands;
  return {condition};
}

/// Each once, in the order that they come.
inline HeapVector<Dim> NamesOf(const Condition& condition) {
  KeyedList<std::string_view> seen;
  HeapVector<Dim> names;
  VisitNames(condition, [&](const Dim& name) {
    if (seen.AddIsNew(name.name())) names.push_back(name);
  });
  return names;
}

inline uint64_t NameBits(const Condition& condition) {
  const ConditionParts parts(condition);
  uint64_t bits = parts.difference.is_named() ? ExpressionOf(parts.difference)->name_bits : 0;
  for (const Condition& operand : parts.operands) bits |= NameBits(operand);
  return bits;
}

inline Condition Substituted(const Condition& condition, const Dim& name, const Dim& value) {
  return MapSizes(condition, [&](const Dim& size) {
    return ReplaceNames(size, [&](const Dim& other) { return other == name ? value : other; });
  });
}

/// A polynomial as `scale * form + offset`, where the form has no constant or common divisor, and
/// its first coefficient is positive.
struct Affine {
  /// Requires a term.
  explicit Affine(const Polynomial& p)
      : scale(p.terms[0].coefficient < 0 ? -ContentOf(p) : ContentOf(p)),
        offset(p.constant),
        form(DivideTerms(p, {scale})) {}

  int64_t scale;
  int64_t offset;
  Polynomial form;
};

/// A condition in terms of one name, which stands for `variable`.
struct Isolated {
  /// The condition about the variable that `about_name` stands for.
  Condition Restore(const Condition& about_name) const {
    return name == variable ? about_name : Substituted(about_name, name, variable);
  }

  Dim variable;
  Dim name;
  Condition condition;
};

/// The name that stands for an expression. Being its text, it is none of the names within it.
inline Dim StandInFor(const Dim& variable) {
  return Dim::Bounded(variable.name(), BoundsOf(variable).low, BoundsOf(variable).high);
}

/// If the names occur only as their sum.
inline std::optional<Isolated> IsolateSum(const Condition& condition,
                                          const HeapVector<Dim>& names) {
  Dim others = 0;
  for (size_t i = 1; i < names.size(); ++i) others = others + names[i];
  const Dim sum = names[0] + others;
  if (!sum.is_named()) return std::nullopt;
  const Dim name = StandInFor(sum);
  Condition isolated = Substituted(condition, names[0], name - others);
  const HeapVector<Dim> left = NamesOf(isolated);
  if (left.size() != 1 || left[0] != name) return std::nullopt;
  return Isolated{sum, name, std::move(isolated)};
}

/// If every comparison is of one form with a number.
inline std::optional<Isolated> IsolateForm(const Condition& condition) {
  Isolated isolated;
  bool is_one_form = true;
  isolated.condition = MapSizes(condition, [&](const Dim& difference) {
    if (!is_one_form) return Dim();
    const Affine affine(ToPolynomial(difference));
    const Dim form = ToDim(affine.form);
    if (form.is_named() && !isolated.name.is_named()) isolated = {form, StandInFor(form), {}};
    is_one_form = form.is_named() && form == isolated.variable;
    return isolated.name * affine.scale + affine.offset;
  });
  return is_one_form ? std::optional(std::move(isolated)) : std::nullopt;
}

/// Requires a condition that depends on a name.
inline std::optional<Isolated> Isolate(const Condition& condition) {
  constexpr size_t kMaxSummedNames = 3;
  const HeapVector<Dim> names = NamesOf(condition);
  if (names.size() == 1) return Isolated{names[0], names[0], condition};
  std::optional<Isolated> isolated;
  if (names.size() <= kMaxSummedNames) isolated = IsolateSum(condition, names);
  return isolated ? isolated : IsolateForm(condition);
}

}  // namespace opvet::detail
