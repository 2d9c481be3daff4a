// Walks a tensor of any layout as blocks of adjacent elements.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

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
  Block Next(size_t limit = kBlockBytes) {
    const auto fitting = [&](size_t bytes) {
      const size_t count = bytes >> __builtin_ctz(static_cast<unsigned>(width_));
      return (std::min)(left_, static_cast<int64_t>((std::min)(limit, count)));
    };
    const Axis& row = axes_[0];
    const int64_t adjacent = row.stride == width_ ? row.size - row.index : 0;
    if (adjacent < fitting(kBufferBytes)) return Gather(fitting(kBufferBytes));
    const int64_t count = (std::min)(adjacent, fitting(kBlockBytes));
    const char* first = data_ + offset_;
    Advance(count);
    return {first, static_cast<size_t>(count)};
  }

 private:
  struct Axis {
    int64_t size;
    int64_t stride;  // in bytes
    int64_t index;
  };

  void ListAxes(const TensorView& tensor) {
    int64_t dense = 1;
    for (int64_t axis = tensor.shape().rank() - 1; axis >= 0; --axis) {
      const int64_t size = tensor.shape()[axis].size();
      const int64_t stride = tensor.strides().empty() ? dense : tensor.strides()[axis];
      if (size > 1) axes_[rank_++] = {size, stride * width_, 0};
      dense *= size;
    }
  }

  void SortAxes() {
    // A stride of 0 wraps to the largest key, so broadcast axes go outermost.
    const auto key = [this](size_t i) { return static_cast<uint64_t>(axes_[i].stride) - 1; };
    for (size_t i = 0; i < rank_; ++i) {
      if (axes_[i].stride < 0) {
        offset_ += axes_[i].stride * (axes_[i].size - 1);
        axes_[i].stride = -axes_[i].stride;
      }
      for (size_t j = i; j > 0 && key(j) < key(j - 1); --j) std::swap(axes_[j], axes_[j - 1]);
    }
  }

  void MergeAxes() {
    if (rank_ == 0) axes_[0] = {1, width_, 0};
    size_t last = 0;
    for (size_t i = 1; i < rank_; ++i) {
      if (axes_[i].stride == axes_[last].stride * axes_[last].size) {
        axes_[last].size *= axes_[i].size;
      } else {
        axes_[++last] = axes_[i];
      }
    }
    rank_ = last + 1;
  }

  /// Requires that `count` elements are left in the row.
  void Advance(int64_t count) {
    left_ -= count;
    axes_[0].index += count;
    offset_ += count * axes_[0].stride;
    for (size_t i = 0; i + 1 < rank_ && axes_[i].index == axes_[i].size; ++i) {
      offset_ += axes_[i + 1].stride - axes_[i].size * axes_[i].stride;
      axes_[i].index = 0;
      ++axes_[i + 1].index;
    }
  }

  template <int kWidth>
  static void Copy(const char* from, int64_t stride, int64_t count, char* to) {
    for (int64_t i = 0; i < count; ++i) std::memcpy(to + i * kWidth, from + i * stride, kWidth);
  }

  OPVET_NOINLINE Block Gather(int64_t count) {
    const Axis& row = axes_[0];
    const auto copy =
        width_ <= 2 ? (width_ == 1 ? &Copy<1> : &Copy<2>) : (width_ == 4 ? &Copy<4> : &Copy<8>);
    for (int64_t filled = 0; filled < count;) {
      const int64_t run = (std::min)(count - filled, row.size - row.index);
      char* to = buffer_ + filled * width_;
      if (row.stride == width_) {
        std::memcpy(to, data_ + offset_, static_cast<size_t>(run * width_));
      } else {
        copy(data_ + offset_, row.stride, run, to);
      }
      Advance(run);
      filled += run;
    }
    return {buffer_, static_cast<size_t>(count)};
  }

  const char* data_;
  int64_t width_;
  int64_t left_;
  int64_t offset_ = 0;
  size_t rank_ = 0;
  Axis axes_[kMaxRank];  // innermost first, and without those of size 1
  char buffer_[kBufferBytes];
};

}  // namespace opvet::detail
