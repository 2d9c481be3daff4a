#pragma once

#include "opvet/core/shape.hpp"
#include "opvet/shapes/axes.hpp"

namespace opvet {

/// The shape of `torch.flatten(x, first, last)`: the axes from `first` to `last`, both included,
/// become one. A scalar counts as [1].
Result<Shape> FlattenShape(ShapeView x, AxisView first = 0, AxisView last = -1);

/// The shape of ONNX's Flatten: the axes before `axis` become rows and the rest columns. `axis` is
/// a split point between axes, so it may equal the rank.
Result<Shape> FlattenToMatrixShape(ShapeView x, AxisView axis);

}  // namespace opvet

#ifndef OPVET_COMPILED
#include "opvet/rules/flatten.ipp"
#endif
