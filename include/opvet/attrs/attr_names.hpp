// The names of an op's attributes, in a table that finds one in a single probe as a rule.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "opvet/attrs/name_key.hpp"
#include "opvet/core/hash_index.hpp"

namespace opvet::detail {

/// A name that an attribute goes by, or went by.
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
    const NameEnds ends(text);
    const Slot& home = slots_[Home(ends)];
    return OPVET_LIKELY(home.key.Matches(text, ends)) ? home : Search(text);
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

  size_t Home(const NameEnds& ends) const { return (ends.hash() * multiplier_) >> 40U & mask_; }

  OPVET_NOINLINE const Slot& Search(std::string_view text) const {
    size_t i = Home(NameEnds(text));
    while (slots_[i].name != kNotFound && names_[slots_[i].name].text != text) i = (i + 1) & mask_;
    return slots_[i];
  }

  /// False if the name's own slot was taken.
  bool Place(size_t name) {
    const std::string_view text = names_[name].text;
    const size_t home = Home(NameEnds(text));
    size_t i = home;
    while (slots_[i].name != kNotFound) i = (i + 1) & mask_;
    slots_[i] = {NameKey(text), static_cast<uint32_t>(name), names_[name].attr};
    return i == home;
  }

  bool PlaceAll() {
    for (Slot& slot : slots_) slot = {};
    mask_ = slots_.size() - 1;
    bool all_at_home = true;
    for (size_t name = 0; name < names_.size(); ++name) all_at_home = Place(name) && all_at_home;
    return all_at_home;
  }

  HeapVector<Slot> slots_ = {Slot()};
  uint64_t multiplier_ = 0x9e3779b97f4a7c15U;
  size_t mask_ = 0;
  HeapVector<AttrName> names_;
};

}  // namespace opvet::detail
