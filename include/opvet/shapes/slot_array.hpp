#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <type_traits>
#include <utility>

#include "opvet/core/inline_vector.hpp"

namespace opvet::detail {

/// 64 slots that may each hold a `T`. One word says which do, so making it clears nothing, and a
/// constant slot has a constant address.
template <typename T>
class SlotArray {
 public:
  static_assert(std::is_nothrow_copy_constructible_v<T>);

  SlotArray() noexcept {}  // NOLINT(modernize-use-equals-default): leaves the slots untouched
  SlotArray(const SlotArray& other) noexcept { *this = other; }
  OPVET_ALWAYS_INLINE ~SlotArray() { Destroy(); }

  SlotArray& operator=(const SlotArray& other) noexcept {
    if (this == &other) return *this;
    Destroy();
    used_ = 0;
    other.ForEachSlot([&](size_t slot) { Emplace(slot, other[slot]); });
    return *this;
  }

  /// Empties it without destroying the items, which must own nothing.
  void Abandon() { used_ = 0; }

  bool contains(size_t slot) const { return (used_ >> slot & 1U) != 0; }
  const T& operator[](size_t slot) const { return reinterpret_cast<const T*>(&storage_)[slot]; }

  /// Requires a free slot.
  template <typename... Args>
  OPVET_ALWAYS_INLINE T& Emplace(size_t slot, Args&&... args) {
    used_ |= uint64_t{1} << slot;
    return *new (reinterpret_cast<T*>(&storage_) + slot) T(std::forward<Args>(args)...);
  }

  template <typename Visit>
  void ForEachSlot(const Visit& visit) const {
    for (uint64_t rest = used_; rest != 0; rest &= rest - 1)
      visit(static_cast<size_t>(__builtin_ctzll(rest)));
  }

 private:
  OPVET_ALWAYS_INLINE void Destroy() {
    ForEachSlot([this](size_t slot) { (*this)[slot].~T(); });
  }

  uint64_t used_ = 0;
  RawStorage<T, 64> storage_;
};

}  // namespace opvet::detail
