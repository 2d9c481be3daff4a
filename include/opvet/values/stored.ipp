#pragma once

#include <cstddef>
#include <cstring>

#include "opvet/values/difference.hpp"
#include "opvet/values/slice.hpp"
#include "opvet/values/stored.hpp"
#include "opvet/values/summarize.hpp"

namespace opvet::detail {

OPVET_INLINE bool StoredTensor::Equals(const TensorView& tensor) const {
  if (!has_value || spec.dtype != tensor.dtype() || spec.shape != tensor.shape()) return false;
  const char* kept = bytes.data();
  for (Cursor cursor(tensor); !cursor.done();) {
    const Block block = cursor.Next();
    const size_t length = block.count * static_cast<size_t>(WidthOf(spec.dtype));
    if (std::memcmp(kept, block.data, length) != 0) return false;
    kept += length;
  }
  return true;
}

OPVET_INLINE StoredTensor StoredTensor::Copy(const TensorView& tensor) {
  const auto width = static_cast<size_t>(WidthOf(tensor.dtype()));
  StoredTensor copy{{tensor.dtype(), tensor.shape()}, {}, true, {}};
  copy.bytes.reserve(static_cast<size_t>(CountOf(tensor)) * width);
  for (Cursor cursor(tensor); !cursor.done();) {
    const Block block = cursor.Next();
    copy.bytes.append(block.data, block.count * width);
  }
  const StandardFloatMode mode;
  copy.statistics = Summarize(copy.view());
  return copy;
}

OPVET_NOINLINE OPVET_INLINE void ReadValues(const TensorView& part, int64_t limit,
                                            TensorReading* reading) {
  reading->slice_shape = part.shape();
  reading->too_large = CountOf(part) > limit;
  if (reading->too_large) return;
  reading->values.reserve(static_cast<size_t>(CountOf(part)));
  VisitAnyElementType(part.dtype(), [&](auto zero) {
    for (Decoder<decltype(zero)> batch(part); batch.Next();) {
      for (size_t i = 0; i < batch.size(); ++i) reading->values.push_back(ToScalar(batch[i]));
    }
  });
}

OPVET_NOINLINE OPVET_INLINE void ReadDifference(const TensorView& current,
                                                const TensorView& previous, double tolerance,
                                                std::optional<std::string_view> slice,
                                                TensorDiff* diff) {
  TensorView parts[] = {current, previous};
  for (TensorView& part : parts) {
    if (slice) static_cast<void>(ApplySlice("", *slice, &part));
  }
  VisitElementType(current.dtype(), [&](auto zero) {
    const Difference<decltype(zero)> difference(current, previous, tolerance);
    diff->statistics = difference.Summarize();
    if (diff->current.too_large) return;
    diff->values.reserve(diff->current.values.size());
    difference.ForEach(parts[0], parts[1], [diff](const auto& value) {
      if constexpr (std::is_floating_point_v<decltype(zero)>) {
        diff->values.emplace_back(FromBits(value));
      } else {
        diff->values.push_back(value);
      }
    });
  });
}

}  // namespace opvet::detail
