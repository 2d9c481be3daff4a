#pragma once

#include <algorithm>
#include <utility>

#include "opvet/values/cursor.hpp"

namespace opvet::detail {

OPVET_INLINE Block Cursor::Next(size_t limit) {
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

OPVET_INLINE void Cursor::ListAxes(const TensorView& tensor) {
  int64_t dense = 1;
  for (int64_t axis = tensor.shape().rank() - 1; axis >= 0; --axis) {
    const int64_t size = tensor.shape()[axis].size();
    const int64_t stride = tensor.strides().empty() ? dense : tensor.strides()[axis];
    if (size > 1) axes_[rank_++] = {size, stride * width_, 0};
    dense *= size;
  }
}

OPVET_INLINE void Cursor::SortAxes() {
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

OPVET_INLINE void Cursor::MergeAxes() {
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

OPVET_INLINE void Cursor::Advance(int64_t count) {
  left_ -= count;
  axes_[0].index += count;
  offset_ += count * axes_[0].stride;
  for (size_t i = 0; i + 1 < rank_ && axes_[i].index == axes_[i].size; ++i) {
    offset_ += axes_[i + 1].stride - axes_[i].size * axes_[i].stride;
    axes_[i].index = 0;
    ++axes_[i + 1].index;
  }
}

OPVET_NOINLINE OPVET_INLINE Block Cursor::Gather(int64_t count) {
  const Axis& row = axes_[0];
  constexpr decltype(&Copy<1>) kCopies[] = {&Copy<1>, &Copy<2>, &Copy<4>, &Copy<8>, &Copy<16>};
  const auto copy = kCopies[__builtin_ctz(static_cast<unsigned>(width_))];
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

}  // namespace opvet::detail
