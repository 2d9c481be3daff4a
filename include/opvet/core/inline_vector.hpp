#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <new>
#include <utility>

#include "opvet/core/config.hpp"

namespace opvet::detail {

/// True if `T` is trivially relocatable.
template <typename T>
inline constexpr bool kIsRelocatable = __is_trivially_copyable(T);

/// Uninitialised storage for `kCount` objects.
template <typename T, size_t kCount>
struct RawStorage {
  alignas(T) unsigned char bytes[sizeof(T[kCount])];
};

template <typename T>
struct RawStorage<T, 0> {};

namespace adl_barrier {

/// A vector whose first `kInline` elements need no allocation. Its public members are API.
template <typename T, size_t kInline>
class InlineVector {
 public:
  using value_type = T;
  using iterator = T*;
  using const_iterator = const T*;

  // Not `= default`, which would let `InlineVector{}` zero the whole buffer. The others delegate to
  // it, so that the destructor runs if an element's copy throws.
  InlineVector() noexcept {}  // NOLINT(modernize-use-equals-default)
  InlineVector(std::initializer_list<T> items) : InlineVector() {
    append(items.begin(), items.size());
  }
  InlineVector(const InlineVector& other) : InlineVector() { append(other.data_, other.size_); }
  InlineVector(InlineVector&& other) noexcept { Take(other); }

  InlineVector& operator=(const InlineVector& other) {
    if (this != &other) *this = InlineVector(other);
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
  size_t capacity() const { return capacity_; }
  bool empty() const { return size_ == 0; }
  T* data() { return data_; }
  const T* data() const { return data_; }
  T* begin() { return data_; }
  T* end() { return data_ + size_; }
  const T* begin() const { return data_; }
  const T* end() const { return data_ + size_; }
  T& front() { return data_[0]; }
  const T& front() const { return data_[0]; }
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

  template <typename... Args>
  OPVET_ALWAYS_INLINE T& emplace_back(Args&&... args) {
    if constexpr (sizeof...(Args) > 0) {
      if (OPVET_UNLIKELY(size_ == capacity_)) return GrowAndPlace(std::forward<Args>(args)...);
    }
    return Place(std::forward<Args>(args)...);
  }

  void push_back(T value) { Place(std::move(value)); }
  void pop_back() { data_[--size_].~T(); }

  // NOLINTNEXTLINE(performance-unnecessary-value-param): `fill` may be an element
  void resize(size_t size, T fill = T()) {
    truncate(size);
    reserve(size);
    for (; size_ < size; ++size_) new (static_cast<void*>(end())) T(fill);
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

 protected:
  /// Adds what `make()` returns, without moving it.
  template <typename Make>
  OPVET_ALWAYS_INLINE T& emplace_result(const Make& make) {
    reserve(size_ + 1);
    new (static_cast<void*>(end())) T(make());
    return data_[size_++];
  }

  void append(const T* items, size_t count) {
    reserve(size_ + count);
    for (size_t i = 0; i < count; ++i, ++size_) new (static_cast<void*>(end())) T(items[i]);
  }

  /// Adds `count` raw elements and returns the first. The caller constructs every one.
  OPVET_ALWAYS_INLINE T* extend(size_t count) {
    reserve(size_ + count);
    return data_ + std::exchange(size_, size_ + count);
  }

  /// Drops the elements from `size` on.
  OPVET_ALWAYS_INLINE void truncate(size_t size) {
    if (size >= size_) return;
    Destroy(size);
    size_ = size;
  }

 private:
  T* buffer() { return kInline == 0 ? nullptr : reinterpret_cast<T*>(&storage_); }

  /// The arguments must not refer to an element.
  template <typename... Args>
  OPVET_ALWAYS_INLINE T& Place(Args&&... args) {
    const size_t size = size_;
    reserve(size + 1);
    T* added = new (static_cast<void*>(data_ + size)) T(std::forward<Args>(args)...);
    size_ = size + 1;
    return *added;
  }

  template <typename... Args>
  OPVET_COLD OPVET_NOINLINE T& GrowAndPlace(Args&&... args) {
    T made(std::forward<Args>(args)...);
    return Place(std::move(made));
  }

  OPVET_ALWAYS_INLINE void Deallocate() {
    if (OPVET_UNLIKELY(data_ != buffer())) ::operator delete(static_cast<void*>(data_));
  }

  OPVET_ALWAYS_INLINE void Destroy([[maybe_unused]] size_t first) {
    if constexpr (!__is_trivially_copyable(T)) {
      for (T *item = data_ + first, *last = end(); item < last; ++item) item->~T();
    }
  }

  OPVET_ALWAYS_INLINE void MoveElementsTo(T* target) {
    for (T *item = data_, *last = end(); item != last; ++item, ++target) {
      if constexpr (kIsRelocatable<T>) {
        std::memcpy(static_cast<void*>(target), static_cast<const void*>(item), sizeof(T[1]));
      } else {
        new (target) T(std::move(*item));
        item->~T();
      }
    }
  }

  OPVET_COLD OPVET_NOINLINE void Grow(size_t wanted) {
    const size_t capacity = wanted > 2 * capacity_ ? wanted : 2 * capacity_;
    // A size that would wrap asks for more than there is, and so fails.
    constexpr size_t kMost = PTRDIFF_MAX;
    const size_t bytes = capacity > kMost / sizeof(T[1]) ? kMost : capacity * sizeof(T[1]);
    auto* grown = static_cast<T*>(::operator new(bytes));
    MoveElementsTo(grown);
    Deallocate();
    data_ = grown;
    capacity_ = capacity;
  }

  /// Requires `empty()`.
  OPVET_ALWAYS_INLINE void Take(InlineVector& other) {
    if (other.data_ != other.buffer()) {
      Deallocate();
      data_ = other.data_;
      capacity_ = std::exchange(other.capacity_, kInline);
      other.data_ = other.buffer();
    } else if constexpr (kInline > 0) {
      other.MoveElementsTo(data_);
    }
    size_ = std::exchange(other.size_, 0);
  }

  T* data_ = buffer();
  size_t size_ = 0;
  size_t capacity_ = kInline;
  RawStorage<T, kInline> storage_;
};

}  // namespace adl_barrier

/// Adds the unchecked operations, for internal use.
template <typename T, size_t kInline>
struct RawVector : InlineVector<T, kInline> {
  using InlineVector<T, kInline>::InlineVector;
  using InlineVector<T, kInline>::append;
  using InlineVector<T, kInline>::emplace_result;
  using InlineVector<T, kInline>::extend;
  using InlineVector<T, kInline>::truncate;

  OPVET_ALWAYS_INLINE RawVector() noexcept {}  // NOLINT(modernize-use-equals-default): as above
  RawVector(const RawVector&) = default;
  RawVector(RawVector&&) = default;
  RawVector& operator=(const RawVector&) = default;
  RawVector& operator=(RawVector&&) = default;
  OPVET_ALWAYS_INLINE ~RawVector() = default;
};

/// For private members, where each type of `std::vector` would take five times as long to compile.
/// Its elements stay where they are when it moves.
template <typename T>
using HeapVector = InlineVector<T, 0>;

}  // namespace opvet::detail
