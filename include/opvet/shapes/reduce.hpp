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

/// The shape of `x` reduced over `axes`.
inline Result<Shape> ReduceShape(ShapeView x, IntView axes, ReduceOptions options = {}) {
  OPVET_RETURN_IF_ERROR(detail::CheckShape(x, "x"));
  const int64_t rank = x.rank() == 0 && options.allow_scalar_axis ? 1 : x.rank();
  detail::AxisSet reduced;
  if (!detail::GatherAxes(axes, rank, &reduced))
    OPVET_RETURN_IF_ERROR(detail::CheckAxes(axes, rank));
  const bool all = axes.empty() && options.empty_means_all;
  if (!x.has_rank()) return all && !options.keep_dims ? Shape{} : Shape::UnknownRank();
  Shape out;
  for (int64_t axis = 0; axis < x.rank(); ++axis) {
    if (!all && !reduced.contains(axis)) {
      out.push_back(x[axis]);
    } else if (options.needs_elements && x.size(axis) == 0) {
      return detail::WrongSize(detail::code::kEmptyTensor, x.label_or("x"), x, axis, "> 0")
          .WithHelp("this reduction has no value for an empty axis");
    } else if (options.keep_dims) {
      out.push_back(1);
    }
  }
  return out;
}

}  // namespace opvet
