#pragma once

#include "opvet/attrs/attr_values.hpp"

namespace opvet {

OPVET_INLINE bool AttrValues::IsDeferred(std::string_view name) const {
  const uint32_t attr = Require(name);
  return attr != detail::kNotFound && states_[attr] == State::kDeferred;
}

OPVET_INLINE bool AttrValues::IsGiven(std::string_view name) const {
  const uint32_t attr = Require(name);
  if (attr == detail::kNotFound) return false;
  if (IsPlaceholder(attr)) Cut(detail::RuleCut::kDeferred);
  return states_[attr] != State::kAbsent;
}

OPVET_INLINE bool AttrValues::Has(std::string_view name) const {
  const uint32_t attr = Require(name);
  if (attr == detail::kNotFound) return false;
  if (IsPlaceholder(attr)) Cut(detail::RuleCut::kDeferred);
  return ViewAt(attr).kind() != AttrKind::kUnset;
}

OPVET_INLINE uint32_t AttrValues::Require(std::string_view name) const {
  const uint32_t attr = table_.FindAttr(name);
  if (OPVET_UNLIKELY(attr == detail::kNotFound)) {
    NoteMistake(Fail(code::kBadDefinition, name, "is read by a rule, but is not declared")
                    .WithRole("attribute")
                    .WithHelp(table_.Suggest(name).Help()));
  }
  return attr;
}

OPVET_INLINE bool AttrValues::IsRequiredAndDeferred(std::string_view name) const {
  const uint32_t attr = table_.FindAttr(name);
  return attr != detail::kNotFound && states_[attr] == State::kDeferred &&
         table_.attrs[attr].required;
}

OPVET_NOINLINE OPVET_INLINE const AttrView& AttrValues::ViewUnreadable(
    std::string_view name) const {
  const uint32_t attr = Require(name);
  if (attr == detail::kNotFound) return kUnset;
  Cut(detail::RuleCut::kDeferred);
  return table_.attrs[attr].default_value;
}

OPVET_NOINLINE OPVET_INLINE void AttrValues::NoteMisfit(std::string_view name,
                                                        const AttrView& value,
                                                        const AttrType& type) const {
  if (value.kind() == AttrKind::kUnset) return;
  const Report misfit = detail::ExplainMisfit(name, value, type, detail::Conversion::kLossless);
  const bool is_length = misfit[0].code == code::kWrongLength;
  NoteMistake(Mismatch(code::kBadDefinition, misfit[0].subject, "is {}, but a rule reads it as {}",
                       {is_length ? value.ToString() : misfit[0].actual,
                        is_length ? type.ToString() : misfit[0].expected})
                  .WithHelp("read it as the type that it is declared with"));
}

OPVET_NOINLINE OPVET_INLINE void AttrValues::NoteFailedGet(std::string_view name,
                                                           const AttrView& value,
                                                           const AttrType& type) const {
  if (value.kind() != AttrKind::kUnset) return NoteMisfit(name, value, type);
  const uint32_t attr = table_.FindAttr(name);
  if (attr == detail::kNotFound) return;  // `View` has reported it
  // A value that is refused or missing is the caller's fault, and has its own error.
  if (states_[attr] != State::kAbsent || table_.attrs[attr].required) {
    return Cut(detail::RuleCut::kDeferred);
  }
  NoteMistake(Fail(code::kBadDefinition, name, "has no value, but a rule reads it with `Get`")
                  .WithRole("attribute")
                  .WithHelp("give it a default, or read it with `Find` or `GetOr`"));
}

OPVET_INLINE void AttrValues::NoteMistake(Report mistake) const {
  if (cut_.cause == detail::RuleCut::kDeferred) return;
  Cut(detail::RuleCut::kMistake);
  for (const Diagnostic& earlier : cut_.mistakes) {
    if (earlier.subject == mistake[0].subject && earlier.message == mistake[0].message) return;
  }
  cut_.mistakes.Merge(std::move(mistake));
}

OPVET_INLINE void AttrValues::Cut(detail::RuleCut::Cause cause) const {
  if (cut_.cause != detail::RuleCut::kNone) return;
  cut_.cause = cause;
  if (cut_.notify != nullptr) cut_.notify(cut_.listener);
}

}  // namespace opvet
