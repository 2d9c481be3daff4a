// The names of an op's attributes, in a hash table that is tuned to have no collisions.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "opvet/attrs/name_key.hpp"
#include "opvet/core/keyed_list.hpp"

namespace opvet::detail {

/// An attribute's name or alias, or the name of a removed one.
struct AttrName {
  std::string text;
  uint32_t attr;  ///< `kNotFound` if it was removed
  std::string help;
};

class AttrNames {
 public:
  struct Slot {
    NameKey key;
    uint32_t name = kNotFound;
    uint32_t attr = kNotFound;
  };

  /// An unknown name gives a slot with neither a name nor an attribute.
  OPVET_ALWAYS_INLINE const Slot& Find(std::string_view text) const {
    const NameKey key(text);
    const Slot& home = slots_[Home(key)];
    return OPVET_LIKELY(key.Matches(home.key)) ? home : Search(text);
  }

  /// Requires a new name.
  void Add(AttrName name) {
    names_.push_back(std::move(name));
    const bool has_room = 4 * names_.size() <= slots_.size();
    if (has_room && (Place(names_.size() - 1) || names_.size() > kMaxTuned)) return;
    if (!has_room) slots_.resize(slots_.size() * 4);
    // Another multiplier usually gives every name a slot of its own.
    for (int attempt = 0; !PlaceAll() && names_.size() <= kMaxTuned && attempt < 32; ++attempt) {
      multiplier_ = multiplier_ * 6364136223846793005U + 2;
    }
  }

  const AttrName& operator[](uint32_t name) const { return names_[name]; }
  const AttrName* begin() const { return names_.data(); }
  const AttrName* end() const { return names_.data() + names_.size(); }

 private:
  static constexpr size_t kMaxTuned = 32;

  size_t Home(const NameKey& key) const { return (key.hash() * multiplier_) >> shift_; }

  OPVET_NOINLINE const Slot& Search(std::string_view text) const {
    size_t i = Home(NameKey(text));
    while (slots_[i].name != kNotFound && names_[slots_[i].name].text != text)
      i = (i + 1) & (slots_.size() - 1);
    return slots_[i];
  }

  /// False if the name's own slot was taken.
  bool Place(size_t name) {
    const std::string_view text = names_[name].text;
    const size_t home = Home(NameKey(text));
    size_t i = home;
    while (slots_[i].name != kNotFound) i = (i + 1) & (slots_.size() - 1);
    slots_[i] = {NameKey(text), static_cast<uint32_t>(name), names_[name].attr};
    return i == home;
  }

  bool PlaceAll() {
    for (Slot& slot : slots_) slot = {};
    shift_ = 64 - __builtin_ctzll(slots_.size());
    bool is_perfect = true;
    for (size_t name = 0; name < names_.size(); ++name) is_perfect = Place(name) && is_perfect;
    return is_perfect;
  }

  HeapVector<Slot> slots_ = {Slot(), Slot()};  // a power of two
  uint64_t multiplier_ = 0x9e3779b97f4a7c15U;
  int shift_ = 63;
  HeapVector<AttrName> names_;
};

}  // namespace opvet::detail
