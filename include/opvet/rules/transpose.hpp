#pragma once

#include "opvet/core/shape.hpp"

namespace opvet {

/// The shape of `numpy.transpose(x, perm)`. `perm` lists every axis once, and may count from the
/// back.
Result<Shape> TransposeShape(ShapeView x, IntView perm);

/// The shape of `x` with its axes reversed.
Result<Shape> TransposeShape(ShapeView x);

}  // namespace opvet

#ifndef OPVET_COMPILED
#include "opvet/rules/transpose.ipp"
#endif
