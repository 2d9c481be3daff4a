#pragma once

#include "opvet/shapes/reduce.hpp"

namespace opvet::detail {

OPVET_INLINE Result<Shape> ReduceAny(ShapeView x, IntView axes, ReduceOptions options) {
  OPVET_RETURN_IF_ERROR(CheckShape(x, "x"));
  const int64_t rank = RankForAxes(x.rank(), {options.allow_scalar_axis});
  AxisSet reduced;
  if (!GatherAxes(axes, rank, &reduced)) OPVET_RETURN_IF_ERROR(CheckAxes(axes, rank));
  const bool all = axes.empty() && options.empty_means_all;
  if (!x.has_rank()) return all && !options.keep_dims ? Shape{} : Shape::UnknownRank();
  Shape out;
  Report report;
  for (int64_t axis = 0; axis < x.rank(); ++axis) {
    if (!all && !reduced.contains(axis)) {
      out.push_back(x[axis]);
    } else if (options.needs_elements && !RequireAtMost(1, x[axis], &report)) {
      return WrongSize(code::kEmptyTensor, x.label_or("x"), x, axis, "> 0")
          .WithHelp("this reduction has no value for an empty axis");
    } else if (options.keep_dims) {
      out.push_back(1);
    }
  }
  return {std::move(out), std::move(report)};
}

}  // namespace opvet::detail
