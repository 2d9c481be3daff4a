#pragma once

#include "opvet/core/shape.hpp"

namespace opvet {

/// The shape of `torch.flatten(x, first, last)`: the axes from `first` to `last`, both included,
/// become one. A scalar counts as [1].
Result<Shape> FlattenShape(ShapeView x, detail::Integer first = 0, detail::Integer last = -1);

/// The shape of ONNX's Flatten: the axes before `axis` become rows and the rest columns. `axis` is
/// a split point between axes, so it may equal the rank.
Result<Shape> FlattenToMatrixShape(ShapeView x, detail::Integer axis);

}  // namespace opvet

#ifndef OPVET_COMPILED
#include "opvet/rules/flatten.ipp"
#endif
