#pragma once

#include <cstdint>

#include "opvet/core/result.hpp"
#include "opvet/core/shape.hpp"
#include "opvet/shapes/axes.hpp"
#include "opvet/shapes/common.hpp"

namespace opvet {

/// The defaults are NumPy's.
struct ReduceOptions {
  bool keep_dims = false;          ///< a reduced axis stays, with size 1
  bool empty_means_all = false;    ///< no axes reduces every axis, as in PyTorch and ONNX
  bool allow_scalar_axis = false;  ///< a scalar takes axis 0 or -1, as in PyTorch
  bool needs_elements = false;     ///< the op has no identity (max), so a reduced size of 0 fails
};

namespace detail {

Result<Shape> ReduceAny(ShapeView x, IntView axes, ReduceOptions options);

/// Fast path: listed axes, and positive sizes. Returns false to fall back to the general path.
OPVET_ALWAYS_INLINE bool ReduceKnown(const ShapeView& x, const IntView& axes, bool keep_dims,
                                     Shape* out) {
  AxisSet reduced;
  if (OPVET_UNLIKELY(axes.empty() || !GatherAxes(axes, x.rank(), &reduced))) return false;
  for (int64_t axis = 0; axis < x.rank(); ++axis) {
    const int64_t size = x.size(axis);
    if (OPVET_UNLIKELY(size <= 0)) return false;
    if (keep_dims || !reduced.contains(axis)) out->push_back(reduced.contains(axis) ? 1 : size);
  }
  return true;
}

}  // namespace detail

/// The shape of `x` reduced over `axes`.
OPVET_ALWAYS_INLINE Result<Shape> ReduceShape(ShapeView x, IntView axes,
                                              ReduceOptions options = {}) {
  Result<Shape> result(std::in_place);
  if (!detail::ReduceKnown(x, axes, options.keep_dims, &*result)) {
    result = detail::ReduceAny(x, axes, options);
  }
  return result;
}

}  // namespace opvet

#ifndef OPVET_COMPILED
#include "opvet/shapes/reduce.ipp"
#endif
