#pragma once

#include "opvet/graph/dialect.hpp"

namespace opvet {

OPVET_INLINE Dialect::Dialect(std::string_view name, const OpRegistry* registry) {
  rules_.name = name;
  rules_.registry = registry;
}

OPVET_INLINE Dialect Dialect::Extend(std::string_view name) const {
  Dialect extended = *this;
  extended.rules_.name = name;
  return extended;
}

OPVET_INLINE Dialect& Dialect::AllowAttrKinds(std::initializer_list<AttrKind> kinds) {
  rules_.attr_kinds = rules_.attr_kinds.value_or(0);
  for (const AttrKind kind : kinds) *rules_.attr_kinds |= detail::FamilyBit(kind);
  return *this;
}

OPVET_INLINE Dialect& Dialect::RequireAnyTag(const detail::NameList& tags) {
  return AddNames(&rules_.tags.emplace_back(), tags);
}

OPVET_INLINE Dialect& Dialect::RequireMetadata(std::string_view key) {
  return Add(&rules_.metadata, key);
}

OPVET_INLINE Dialect& Dialect::AddNames(detail::NameSet* set, const detail::NameList& names) {
  for (const std::string& name : names.list) set->Add(name);
  return *this;
}

OPVET_INLINE Dialect& Dialect::Allow(detail::AllowList* list, const detail::NameList& names) {
  return AddNames(*list ? &**list : &list->emplace(), names);
}

}  // namespace opvet
