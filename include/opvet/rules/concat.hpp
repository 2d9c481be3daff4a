// Joining shapes along an axis, and cutting one apart.
#pragma once

#include "opvet/core/shape_list.hpp"

namespace opvet {

/// The shape of `numpy.concatenate(shapes, axis)`.
Result<Shape> ConcatShape(ShapeListView shapes, detail::Integer axis);

/// The shape of `numpy.stack(shapes, axis)`: equal shapes, joined along a new axis.
Result<Shape> StackShape(ShapeListView shapes, detail::Integer axis);

/// The pieces of `x` split along `axis` into `sizes`, which must add up to that axis. A single
/// unknown size is inferred. The number of sizes must be known.
Result<ShapeList> SplitShapes(ShapeView x, detail::Integer axis, ShapeView sizes);

}  // namespace opvet

#ifndef OPVET_COMPILED
#include "opvet/rules/concat.ipp"
#endif
