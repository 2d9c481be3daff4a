// Walks a tensor of any layout as blocks of adjacent elements.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "opvet/values/view.hpp"

namespace opvet::detail {

/// Large enough to amortize a kernel's fixed costs, and small enough that its 16-bit counters do
/// not overflow and a second pass finds the block in the cache.
inline constexpr size_t kBlockBytes = 32768;

/// The most that is copied to the stack at once.
inline constexpr size_t kBufferBytes = 8192;

struct Block {
  const char* data;
  size_t count;
};

template <typename T>
Block BlockOf(const T* elements, size_t count) {
  return {reinterpret_cast<const char*>(elements), count};
}

enum class Walk : uint8_t {
  kRowMajor,
  kAnyOrder,  ///< memory order, so a transposed tensor is read as fast as a dense one
};

/// Yields contiguous blocks in place where possible, and otherwise copies them to a buffer.
class Cursor {
 public:
  /// Requires `CheckReadable`.
  explicit Cursor(const TensorView& tensor, Walk walk = Walk::kRowMajor)
      : data_(static_cast<const char*>(tensor.data())),
        width_(WidthOf(tensor.dtype())),
        left_(CountOf(tensor)) {
    if (left_ > 0) ListAxes(tensor);
    if (walk == Walk::kAnyOrder) SortAxes();
    MergeAxes();
  }

  bool done() const { return left_ == 0; }

  /// The next elements, valid until the next call. There are at most `limit`, and exactly that many
  /// if that many are left and fit in `kBufferBytes`.
  Block Next(size_t limit = kBlockBytes);

 private:
  struct Axis {
    int64_t size;
    int64_t stride;  // in bytes
    int64_t index;
  };

  void ListAxes(const TensorView& tensor);

  void SortAxes();

  void MergeAxes();

  /// Requires that `count` elements are left in the row.
  void Advance(int64_t count);

  template <int kWidth>
  static void Copy(const char* from, int64_t stride, int64_t count, char* to) {
    for (int64_t i = 0; i < count; ++i) std::memcpy(to + i * kWidth, from + i * stride, kWidth);
  }

  Block Gather(int64_t count);

  const char* data_;
  int64_t width_;
  int64_t left_;
  int64_t offset_ = 0;
  size_t rank_ = 0;
  Axis axes_[kMaxRank];  // innermost first, and without those of size 1
  char buffer_[kBufferBytes];
};

}  // namespace opvet::detail

#ifndef OPVET_COMPILED
#include "opvet/values/cursor.ipp"
#endif
