#pragma once

#include <algorithm>

#include "opvet/attrs/attribute_map.hpp"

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
  detail::HeapVector<const Entry*> sorted;
  for (const Entry& entry : entries_) sorted.push_back(&entry);
  std::sort(sorted.begin(), sorted.end(),
            [](const Entry* a, const Entry* b) { return a->name < b->name; });
  const auto show = [](const Entry* entry) {
    return detail::Format("{}: {}", {entry->name, entry->value});
  };
  return '{' + detail::Escape(detail::Join(sorted, show, size())) + '}';
}

}  // namespace opvet
