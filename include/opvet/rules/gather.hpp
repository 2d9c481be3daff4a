#pragma once

#include "opvet/core/shape.hpp"
#include "opvet/shapes/axes.hpp"

namespace opvet {

/// The shape of `numpy.take(x, indices, axis)`: the axes of `indices` replace `axis`.
/// A scalar that is allowed an axis takes one index and stays a scalar, as in `torch.index_select`.
Result<Shape> GatherShape(ShapeView x, ShapeView indices, AxisView axis, AxisOptions options = {});

}  // namespace opvet

#ifndef OPVET_COMPILED
#include "opvet/rules/gather.ipp"
#endif
