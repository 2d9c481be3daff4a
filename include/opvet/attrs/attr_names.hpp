// The names of an op's attributes, in a hash table that is tuned to have no collisions.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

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
  OPVET_COLD void Add(AttrName name);

  const AttrName& operator[](uint64_t name) const { return names_[name]; }
  const AttrName* begin() const { return names_.data(); }
  const AttrName* end() const { return names_.data() + names_.size(); }

 private:
  static constexpr size_t kMaxTuned = 32;

  size_t Home(const NameKey& key) const { return (key.hash() * multiplier_) >> shift_; }

  const Slot& Search(std::string_view text) const;

  /// False if the name's own slot was taken.
  bool Place(size_t name);

  OPVET_COLD bool PlaceAll();

  HeapVector<Slot> slots_ = {Slot(), Slot()};  // a power of two
  uint64_t multiplier_ = 0x9e3779b97f4a7c15U;
  int shift_ = 63;
  HeapVector<AttrName> names_;
};

}  // namespace opvet::detail

#ifndef OPVET_COMPILED
#include "opvet/attrs/attr_names.ipp"
#endif
