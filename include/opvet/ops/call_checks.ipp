#pragma once

#include <cstddef>

#include "opvet/ops/call_checks.hpp"
#include "opvet/shapes/binding_errors.hpp"
#include "opvet/shapes/matcher.hpp"

namespace opvet::detail {

OPVET_INLINE bool CallChecks::MatchGeneral(PooledName label, const ShapeView& shape,
                                           std::string_view pattern) {
  const size_t errors = report_.error_count();
  dims_.MatchGeneral(label, shape, pattern, &report_, &dissents_);
  return report_.error_count() == errors;
}

OPVET_INLINE Report CallChecks::CheckIsSize(std::string_view name) const {
  const Binding* binding = store().FindMentioned(name);
  return binding != nullptr && binding->uses == Binding::kAsSize ? Report()
                                                                 : NotASize(store(), name);
}

OPVET_INLINE bool CallChecks::Await(std::string_view name, const SizeCheck& check) {
  const size_t errors = report_.error_count();
  Matcher(&store(), &report_, &dissents_).Where(name, check);
  return report_.error_count() == errors;
}

OPVET_INLINE bool CallChecks::BindGeneral(std::string_view name, const Dim& size) {
  const size_t errors = report_.error_count();
  Matcher(&store(), &report_, &dissents_).Bind(name, size);
  return report_.error_count() == errors;
}

OPVET_INLINE Dim CallChecks::GetGeneral(std::string_view name) const {
  report_.Merge(CheckIsSize(name));
  return dims_.Get(name);
}

OPVET_INLINE Report CallChecks::CheckWaitlist() const { return Matcher::CheckLeftovers(store()); }

}  // namespace opvet::detail
