// Removing and adding axes of size 1.
#pragma once

#include "opvet/core/shape.hpp"
#include "opvet/shapes/axes.hpp"

namespace opvet {

/// `x` without its axes of size 1. The rank is unknown if a size that is no number may be 1.
Result<Shape> SqueezeShape(ShapeView x);

/// `x` without `axes`, each of which must have size 1. An empty list removes nothing.
Result<Shape> SqueezeShape(ShapeView x, IntView axes, AxisOptions options = {});

/// `x` with a size of 1 at each of `axes`, which are axes of the result.
Result<Shape> UnsqueezeShape(ShapeView x, IntView axes);

}  // namespace opvet

#ifndef OPVET_COMPILED
#include "opvet/rules/squeeze.ipp"
#endif
