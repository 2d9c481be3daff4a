#pragma once

#include "opvet/shapes/binding_store.hpp"

namespace opvet::detail {

OPVET_INLINE Binding& BindingStore::Declare(std::string_view name) {
  const uint64_t id = IdOf(name);
  Binding* binding = bindings_.Find(id);
  return binding != nullptr ? *binding : bindings_.Add(id, names_.Keep(name));
}

OPVET_INLINE uint64_t BindingStore::IdOfLong(std::string_view name) const {
  for (uint64_t hash = HashOf(name);; ++hash) {
    const uint64_t id = hash | uint64_t{1} << 63U;
    const Binding* binding = bindings_.Find(id);
    if (binding == nullptr || names_.Equals(binding->name, name)) return id;
  }
}

}  // namespace opvet::detail
