#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <utility>

#include "opvet/core/config.hpp"
#include "opvet/core/inline_vector.hpp"

namespace opvet::detail {

/// The position of nothing.
inline constexpr uint32_t kNotFound = ~uint32_t{0};

/// A word at a time, and inline: a graph's check hashes each name several times.
inline uint64_t HashOf(std::string_view text) {
  uint64_t hash = text.size();
  const auto mix = [&hash](uint64_t word) {
    hash = (hash ^ word) * 0xff51afd7ed558ccdU;
    hash ^= hash >> 32U;
  };
  const auto word_at = [text](size_t offset) {
    uint64_t word = 0;
    std::memcpy(&word, text.data() + offset, sizeof(word));
    return word;
  };
  if (text.size() < 8) {
    uint64_t word = 0;
    for (const char byte : text) word = word << 8U | static_cast<unsigned char>(byte);
    mix(word << 8U);
    return hash;
  }
  for (size_t offset = 0; offset + 8 < text.size(); offset += 8) mix(word_at(offset));
  mix(word_at(text.size() - 8));
  return hash;
}

/// Finds positions in a list that the caller keeps. It stores no keys, so it is one flat array and
/// stays valid when that list moves or is copied.
class HashIndex {
 public:
  /// The position, added with this hash, that `matches(position)` accepts; or `kNotFound`.
  template <typename Matches>
  OPVET_ALWAYS_INLINE uint32_t Find(uint64_t hash, const Matches& matches) const {
    if (slots_.empty()) return kNotFound;
    const uint32_t tag = Mix(hash);
    for (uint32_t i = tag & mask_; slots_[i].position != kNotFound; i = (i + 1) & mask_) {
      if (OPVET_LIKELY(slots_[i].tag == tag && matches(slots_[i].position))) {
        return slots_[i].position;
      }
    }
    return kNotFound;
  }

  void Add(uint64_t hash, size_t position) {
    count_ = slots_.empty() ? 1 : count_ + 1;  // one that was moved from has kept its old count
    Reserve(count_);
    Place({Mix(hash), static_cast<uint32_t>(position)});
  }

  /// Starts to load what `Find` and `Add` will read. Requires room for at least one.
  void Prefetch(uint64_t hash) const { __builtin_prefetch(&slots_[Mix(hash) & mask_]); }

  void Reserve(size_t count) {
    if (2 * count > slots_.size()) Grow(count);
  }

 private:
  struct Slot {
    uint32_t tag = 0;
    uint32_t position = kNotFound;
  };

  static uint32_t Mix(uint64_t hash) {
    return static_cast<uint32_t>((hash * 0x9e3779b97f4a7c15U) >> 32U);
  }

  void Place(Slot slot) {
    uint32_t i = slot.tag & mask_;
    while (slots_[i].position != kNotFound) i = (i + 1) & mask_;
    slots_[i] = slot;
  }

  OPVET_NOINLINE void Grow(size_t count) {
    size_t capacity = 32;
    while (capacity < 2 * count) capacity *= 2;
    mask_ = static_cast<uint32_t>(capacity - 1);
    const HeapVector<Slot> old = std::move(slots_);
    slots_.resize(capacity);
    for (const Slot slot : old) {
      if (slot.position != kNotFound) Place(slot);
    }
  }

  HeapVector<Slot> slots_;
  uint32_t mask_ = 0;
  uint32_t count_ = 0;
};

}  // namespace opvet::detail
