// Joining shapes along an axis, and cutting one apart.
#pragma once

#include "opvet/core/shape_list.hpp"
#include "opvet/shapes/axes.hpp"

namespace opvet {

/// The default is NumPy's.
struct ConcatOptions {
  bool skip_empty_vectors = false;  ///< a tensor of shape [0] joins any others, as in PyTorch
};

/// The shape of `numpy.concatenate(shapes, axis)`.
Result<Shape> ConcatShape(ShapeListView shapes, AxisView axis, ConcatOptions options = {});

/// The shape of `numpy.stack(shapes, axis)`: equal shapes, joined along a new axis.
Result<Shape> StackShape(ShapeListView shapes, AxisView axis);

/// The pieces of `x` split along `axis` into `sizes`, which must add up to that axis. A single
/// unknown size is inferred. The number of sizes must be known.
Result<ShapeList> SplitShapes(ShapeView x, AxisView axis, ShapeView sizes);

}  // namespace opvet

#ifndef OPVET_COMPILED
#include "opvet/rules/concat.ipp"
#endif
