#pragma once

#include "opvet/attrs/attribute_map.hpp"
#include "opvet/core/sorted_order.hpp"

namespace opvet {

OPVET_INLINE void AttributeMap::Set(std::string_view name, AttrValue value) {
  if (Entry* entry = entries_.Find(name)) {
    entry->value = std::move(value);
    return;
  }
  Entry entry(name, std::move(value));  // `name` may point into an entry, which growth moves
  entries_.Reserve(kUsualSize);
  entries_.Add(std::move(entry));
}

OPVET_INLINE void AttributeMap::Erase(std::string_view name) {
  if (const Entry* found = entries_.Find(name)) {
    entries_.EraseIf([found](const Entry& entry) { return &entry == found; });
  }
}

OPVET_INLINE std::string AttributeMap::ToString() const {
  const auto sorted = detail::SortedOrder(
      size(), [this](size_t a, size_t b) { return entries_[a].name < entries_[b].name; });
  const auto show = [this](size_t i) {
    return detail::Format("{}: {}", {entries_[i].name, entries_[i].value});
  };
  return '{' + detail::Escape(detail::Join(sorted, show, size())) + '}';
}

OPVET_INLINE AttributeMap::AttributeMap(std::initializer_list<Entry> entries) {
  for (const Entry& entry : entries) Set(entry.name, entry.value);
}

}  // namespace opvet
