#pragma once

#include <cstddef>
#include <cstring>
#include <initializer_list>
#include <new>
#include <type_traits>
#include <utility>

#include "opvet/core/config.hpp"

namespace opvet::detail {

/// Whether a copy of its bytes does for a move of a `T` and the end of the original.
template <typename T>
inline constexpr bool kIsRelocatable = std::is_trivially_copyable_v<T>;

/// A vector whose first `kInline` elements need no allocation.
template <typename T, size_t kInline>
class InlineVector {
 public:
  using value_type = T;
  using iterator = T*;
  using const_iterator = const T*;

  // Not `= default`, which would let `InlineVector{}` zero the whole buffer.
  InlineVector() noexcept {}  // NOLINT(modernize-use-equals-default)
  InlineVector(std::initializer_list<T> items) { append(items.begin(), items.size()); }
  InlineVector(const InlineVector& other) { append(other.data_, other.size_); }
  InlineVector(InlineVector&& other) noexcept { Take(other); }

  InlineVector& operator=(const InlineVector& other) {
    if (this != &other) {
      clear();
      append(other.data_, other.size_);
    }
    return *this;
  }

  InlineVector& operator=(InlineVector&& other) noexcept {
    if (this != &other) {
      clear();
      Take(other);
    }
    return *this;
  }

  OPVET_ALWAYS_INLINE ~InlineVector() {
    Destroy(0);
    Deallocate();
  }

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* data() { return data_; }
  const T* data() const { return data_; }
  T* begin() { return data_; }
  T* end() { return data_ + size_; }
  const T* begin() const { return data_; }
  const T* end() const { return data_ + size_; }
  T& back() { return data_[size_ - 1]; }
  const T& back() const { return data_[size_ - 1]; }

  // Ranks are signed and sizes are not; either indexes without a cast.
  template <typename Index>
  T& operator[](Index index) & {
    return data_[index];
  }
  template <typename Index>
  const T& operator[](Index index) const& {
    return data_[index];
  }
  /// By value, so that a loop over a part of a temporary is safe.
  template <typename Index>
  T operator[](Index index) && {
    return std::move(data_[index]);
  }

  OPVET_ALWAYS_INLINE void reserve(size_t capacity) {
    if (OPVET_UNLIKELY(capacity > capacity_)) Grow(capacity);
  }

  /// The arguments must not refer to an element.
  template <typename... Args>
  OPVET_ALWAYS_INLINE T& emplace_back(Args&&... args) {
    return *new (static_cast<void*>(extend(1))) T(std::forward<Args>(args)...);
  }

  /// Adds what `make()` returns, without moving it.
  template <typename Make>
  OPVET_ALWAYS_INLINE T& emplace_result(const Make& make) {
    reserve(size_ + 1);
    new (static_cast<void*>(end())) T(make());
    return data_[size_++];
  }

  void push_back(T value) { emplace_back(std::move(value)); }
  void pop_back() { data_[--size_].~T(); }

  void append(const T* items, size_t count) {
    reserve(size_ + count);
    for (size_t i = 0; i < count; ++i, ++size_) new (static_cast<void*>(end())) T(items[i]);
  }

  /// Adds `count` raw elements and returns the first. The caller constructs every one.
  OPVET_ALWAYS_INLINE T* extend(size_t count) {
    reserve(size_ + count);
    return data_ + std::exchange(size_, size_ + count);
  }

  void resize(size_t size, const T& fill = T()) {
    truncate(size);
    reserve(size);
    for (size_t i = size_; i < size; ++i) new (static_cast<void*>(data_ + i)) T(fill);
    size_ = size;
  }

  /// Drops the elements from `size` on.
  OPVET_ALWAYS_INLINE void truncate(size_t size) {
    Destroy(size);
    if (size < size_) size_ = size;
  }

  OPVET_ALWAYS_INLINE void clear() {
    Destroy(0);
    size_ = 0;
  }

  friend bool operator==(const InlineVector& a, const InlineVector& b) {
    if (a.size_ != b.size_) return false;
    for (size_t i = 0; i < a.size_; ++i) {
      if (!(a[i] == b[i])) return false;
    }
    return true;
  }
  friend bool operator!=(const InlineVector& a, const InlineVector& b) { return !(a == b); }

 private:
  static constexpr size_t kElementBytes = sizeof(T[1]);

  T* buffer() { return reinterpret_cast<T*>(buffer_); }

  OPVET_ALWAYS_INLINE void Deallocate() {
    if (OPVET_UNLIKELY(data_ != buffer())) ::operator delete(static_cast<void*>(data_));
  }

  OPVET_ALWAYS_INLINE void Destroy([[maybe_unused]] size_t first) {
    if constexpr (!std::is_trivially_destructible_v<T>) {
      for (T *item = data_ + first, *last = end(); item < last; ++item) item->~T();
    }
  }

  OPVET_ALWAYS_INLINE void MoveElementsTo(T* target) {
    for (T *item = data_, *last = end(); item != last; ++item, ++target) {
      if constexpr (kIsRelocatable<T>) {
        std::memcpy(static_cast<void*>(target), static_cast<const void*>(item), kElementBytes);
      } else {
        new (target) T(std::move(*item));
        item->~T();
      }
    }
  }

  OPVET_NOINLINE void Grow(size_t wanted) {
    const size_t capacity = wanted > 2 * capacity_ ? wanted : 2 * capacity_;
    auto* grown = static_cast<T*>(::operator new(capacity * kElementBytes));
    MoveElementsTo(grown);
    Deallocate();
    data_ = grown;
    capacity_ = capacity;
  }

  /// Requires `empty()`.
  OPVET_ALWAYS_INLINE void Take(InlineVector& other) {
    if (other.data_ == other.buffer()) {
      other.MoveElementsTo(data_);
    } else {
      Deallocate();
      data_ = std::exchange(other.data_, other.buffer());
      capacity_ = std::exchange(other.capacity_, kInline);
    }
    size_ = std::exchange(other.size_, 0);
  }

  T* data_ = buffer();
  size_t size_ = 0;
  size_t capacity_ = kInline;
  alignas(T) unsigned char buffer_[kInline * kElementBytes];
};

}  // namespace opvet::detail
