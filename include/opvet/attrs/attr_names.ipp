#pragma once

#include <utility>

#include "opvet/attrs/attr_names.hpp"

namespace opvet::detail {

OPVET_INLINE void AttrNames::Add(AttrName name) {
  names_.push_back(std::move(name));
  const bool has_room = 4 * names_.size() <= slots_.size();
  if (has_room && (Place(names_.size() - 1) || names_.size() > kMaxTuned)) return;
  if (!has_room) slots_.resize(slots_.size() * 4);
  // Another multiplier usually gives every name a slot of its own.
  for (int attempt = 0; !PlaceAll() && names_.size() <= kMaxTuned && attempt < 32; ++attempt) {
    multiplier_ = multiplier_ * 6364136223846793005U + 2;
  }
}

OPVET_INLINE const AttrNames::Slot& AttrNames::Search(std::string_view text) const {
  size_t i = Home(NameKey(text));
  while (slots_[i].name != kNotFound && names_[slots_[i].name].text != text)
    i = (i + 1) & (slots_.size() - 1);
  return slots_[i];
}

OPVET_INLINE bool AttrNames::Place(size_t name) {
  const std::string_view text = names_[name].text;
  const size_t home = Home(NameKey(text));
  size_t i = home;
  while (slots_[i].name != kNotFound) i = (i + 1) & (slots_.size() - 1);
  slots_[i] = {NameKey::Exact(text), static_cast<uint32_t>(name), names_[name].attr};
  return i == home;
}

OPVET_INLINE bool AttrNames::PlaceAll() {
  for (Slot& slot : slots_) slot = {};
  shift_ = 64 - __builtin_ctzll(slots_.size());
  bool is_perfect = true;
  for (size_t name = 0; name < names_.size(); ++name) is_perfect = Place(name) && is_perfect;
  return is_perfect;
}

}  // namespace opvet::detail
