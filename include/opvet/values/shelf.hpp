// What a store holds, by device rank, name and step.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "opvet/core/hash_index.hpp"
#include "opvet/core/inline_vector.hpp"

namespace opvet::detail {

template <typename Value>
class Shelf {
 public:
  struct Item {
    int rank;
    std::string name;
    int64_t step;
    Value value;
  };

  /// Null if it is not there. Valid until the shelf changes.
  const Value* Find(int rank, std::string_view name, int64_t step) const {
    const uint32_t found = Position(rank, name, step);
    return found == kNotFound ? nullptr : &items_[found].value;
  }

  /// Adds a blank value if it is not there.
  Value& At(int rank, std::string_view name, int64_t step) {
    const uint32_t found = Position(rank, name, step);
    return found == kNotFound ? Add({rank, std::string(name), step, Value()}) : items_[found].value;
  }

  /// Keeps the items that `stays(item)` accepts, which sees the shelf as it was.
  template <typename Stays>
  void Filter(const Stays& stays) {
    HeapVector<Item*> staying;
    for (Item& item : items_) {
      if (stays(item)) staying.push_back(&item);
    }
    Shelf kept;
    for (Item* item : staying) kept.Add(std::move(*item));
    *this = std::move(kept);
  }

  const Item* begin() const { return items_.begin(); }
  const Item* end() const { return items_.end(); }

 private:
  static uint64_t Hash(int rank, std::string_view name, int64_t step) {
    constexpr uint64_t kPrime = 0x100000001b3U;
    return (HashOf(name) + static_cast<uint64_t>(step)) * kPrime + static_cast<uint64_t>(rank);
  }

  uint32_t Position(int rank, std::string_view name, int64_t step) const {
    return index_.Find(Hash(rank, name, step), [&](uint32_t i) {
      return items_[i].rank == rank && items_[i].step == step && items_[i].name == name;
    });
  }

  Value& Add(Item item) {
    Item& added = items_.emplace_back(std::move(item));
    index_.Add(Hash(added.rank, added.name, added.step), items_.size() - 1);
    return added.value;
  }

  HeapVector<Item> items_;
  HashIndex index_;
};

}  // namespace opvet::detail
