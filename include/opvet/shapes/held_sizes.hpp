// Reads all the sizes of a view in one loop, for the fast paths of the shape rules.
#pragma once

#include <cstddef>
#include <cstdint>

#include "opvet/core/shape.hpp"

namespace opvet::detail {

class HeldSizes {
 public:
  /// Whether none is a negative number, as a named or unknown size also is.
  OPVET_ALWAYS_INLINE static bool NoneNegative(const ShapeView& view) {
    int64_t signs = 0;
    ForEach(view, [&](int64_t /*axis*/, int64_t size) OPVET_INLINE_LAMBDA { signs |= size; });
    return signs >= 0;
  }

  /// Stores the sizes of a view of known rank. False, and they are not to be used, unless each is a
  /// number >= 0.
  OPVET_ALWAYS_INLINE static bool CopyPlain(const ShapeView& view, int64_t* sizes) {
    if (OPVET_UNLIKELY(view.has_dynamic_ && view.dynamic_ >= 0)) return false;
    int64_t signs = 0;
    ForEach(view,
            [&](int64_t axis, int64_t size) OPVET_INLINE_LAMBDA { signs |= sizes[axis] = size; });
    return signs >= 0;
  }

 private:
  /// Calls `visit(axis, size)`. A loop for each kind of storage keeps the choice out of it.
  template <typename Visit>
  OPVET_ALWAYS_INLINE static void ForEach(const ShapeView& view, const Visit& visit) {
    const auto loop = [&, data = view.data_,
                       rank = view.rank_](Storage storage) OPVET_INLINE_LAMBDA {
      for (int64_t axis = 0; axis < rank; ++axis) {
        visit(axis, storage == Storage::kDim
                        ? static_cast<const Dim*>(data)[axis].size()
                        : LoadInteger(data, storage, static_cast<size_t>(axis)));
      }
    };
    if (view.storage_ == Storage::kDim) return loop(Storage::kDim);
    if (view.storage_ == Storage::kInt32) return loop(Storage::kInt32);
    return view.storage_ == Storage::kUInt32 ? loop(Storage::kUInt32) : loop(Storage::kInt64);
  }
};

}  // namespace opvet::detail
