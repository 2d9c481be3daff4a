// A list that finds its items by key.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <utility>

#include "opvet/core/config.hpp"
#include "opvet/core/inline_vector.hpp"
#include "opvet/core/traits.hpp"

namespace opvet::detail {

/// The position of nothing.
inline constexpr uint32_t kNotFound = ~uint32_t{0};

/// Hashes eight bytes at a time.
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

constexpr uint64_t HashOf(uint64_t number) { return number; }

template <typename First, typename Second>
uint64_t HashOf(const std::pair<First, Second>& key) {
  return HashOf(key.first) * 0x100000001b3U + HashOf(key.second);
}

template <typename Item>
using OwnKeyOf = decltype(std::declval<const Item&>().key());

/// A string is its own key. Any other item has a `key()`, or else a `name`.
template <typename Item>
OPVET_ALWAYS_INLINE decltype(auto) KeyOf(const Item& item) {
  if constexpr (kIsString<Item>) {
    return std::string_view(item);
  } else if constexpr (kValid<OwnKeyOf, Item>) {
    return item.key();
  } else {
    return std::string_view(item.name);
  }
}

struct HashSlot {
  uint32_t tag = 0;
  uint32_t position = kNotFound;
};

/// Items in the order that they were added. Up to `kScanned` are searched linearly, and more
/// through a hash table. A key may repeat, and then finds its first item. A call that throws
/// changes nothing.
template <typename Item, typename Items = HeapVector<Item>, size_t kScanned = 16>
class KeyedList {
 public:
  OPVET_ALWAYS_INLINE KeyedList() noexcept {}  // NOLINT(modernize-use-equals-default): no zeroing
  KeyedList(const KeyedList&) = default;
  KeyedList(KeyedList&&) noexcept = default;
  KeyedList& operator=(const KeyedList& other) { return *this = KeyedList(other); }
  KeyedList& operator=(KeyedList&&) noexcept = default;
  OPVET_ALWAYS_INLINE ~KeyedList() = default;

  const Items& items() const { return items_; }
  size_t size() const { return items_.size(); }
  bool empty() const { return items_.empty(); }
  const Item* begin() const { return items_.data(); }
  const Item* end() const { return begin() + size(); }
  const Item& operator[](size_t position) const { return items_[position]; }

  /// The caller must not change the item's key.
  Item& operator[](size_t position) { return items_[position]; }

  /// Null if no item has the key. Valid until the list changes.
  template <typename Key>
  OPVET_ALWAYS_INLINE const Item* Find(const Key& key) const {
    if (size() > kScanned) return FindHashed(key);
    for (const Item& item : items_) {
      if (KeyOf(item) == key) return &item;
    }
    return nullptr;
  }
  template <typename Key>
  OPVET_ALWAYS_INLINE Item* Find(const Key& key) {
    return const_cast<Item*>(std::as_const(*this).Find(key));
  }

  /// `kNotFound` if no item has the key.
  template <typename Key>
  uint32_t PositionOf(const Key& key) const {
    const Item* item = Find(key);
    return item == nullptr ? kNotFound : static_cast<uint32_t>(item - begin());
  }

  template <typename... Args>
  OPVET_ALWAYS_INLINE Item& Add(Args&&... args) {
    if (OPVET_LIKELY(size() < kScanned)) return items_.emplace_back(std::forward<Args>(args)...);
    return AddHashed(Item(std::forward<Args>(args)...));
  }

  /// `Add`, which also says whether the key is new. It looks the key up only once.
  bool AddIsNew(Item item) {
    if (size() <= kScanned) {
      const bool is_new = Find(KeyOf(item)) == nullptr;
      Add(std::move(item));
      return is_new;
    }
    ReserveSlots(size() + 1);
    items_.emplace_back(std::move(item));
    return Index(size() - 1);
  }

  /// After this, adding up to `count` items in all allocates nothing.
  void Reserve(size_t count) {
    if (count > kScanned) ReserveSlots(count);
    items_.reserve(count);
  }

  /// Takes linear time, and allocates nothing. `predicate` must not look into this list.
  template <typename Predicate>
  void EraseIf(const Predicate& predicate) {
    size_t kept = 0;
    for (Item& item : items_) {
      if (!predicate(item)) std::swap(items_[kept++], item);
    }
    while (size() > kept) items_.pop_back();
    for (Slot& slot : slots_) slot = {};
    if (size() > kScanned) IndexFrom(0);
  }

 private:
  using Slot = HashSlot;

  template <typename Key>
  static uint32_t TagOf(const Key& key) {
    return static_cast<uint32_t>((HashOf(key) * 0x9e3779b97f4a7c15U) >> 32U);
  }

  /// The slot that holds `key`, or else the free one where it belongs.
  template <typename Key>
  size_t Probe(const Key& key, uint32_t tag) const {
    const size_t mask = slots_.size() - 1;
    for (size_t i = tag & mask;; i = (i + 1) & mask) {
      const Slot slot = slots_[i];
      if (slot.position == kNotFound) return i;
      if (slot.tag == tag && KeyOf(items_[slot.position]) == key) return i;
    }
  }

  template <typename Key>
  OPVET_NOINLINE const Item* FindHashed(const Key& key) const {
    const uint32_t position = slots_[Probe(key, TagOf(key))].position;
    return position == kNotFound ? nullptr : &items_[position];
  }

  OPVET_NOINLINE Item& AddHashed(Item&& item) {
    ReserveSlots(size() + 1);
    Item& added = items_.emplace_back(std::move(item));
    IndexFrom(size() == kScanned + 1 ? 0 : size() - 1);
    return added;
  }

  void IndexFrom(size_t first) {
    for (size_t i = first; i < size(); ++i) Index(i);
  }

  /// False if an earlier item has its key.
  OPVET_ALWAYS_INLINE bool Index(size_t position) {
    const uint32_t tag = TagOf(KeyOf(items_[position]));
    Slot& slot = slots_[Probe(KeyOf(items_[position]), tag)];
    if (slot.position != kNotFound) return false;
    slot = {tag, static_cast<uint32_t>(position)};
    return true;
  }

  OPVET_NOINLINE void ReserveSlots(size_t count) {
    if (2 * count <= slots_.size()) return;
    size_t capacity = 64;
    while (capacity < 2 * count) capacity *= 2;
    HeapVector<Slot> grown;
    grown.resize(capacity);
    slots_ = std::move(grown);
    if (size() > kScanned) IndexFrom(0);
  }

  Items items_;
  HeapVector<Slot> slots_;  // a power of two, at most half full
};

}  // namespace opvet::detail
