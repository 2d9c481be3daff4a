#pragma once

#include "opvet/core/shape.hpp"
#include "opvet/shapes/broadcast.hpp"

namespace opvet {

/// The shape of `numpy.matmul(a, b)`: leading axes broadcast, and a vector loses its axis.
Result<Shape> MatMulShape(ShapeView a, ShapeView b);

}  // namespace opvet

#ifndef OPVET_COMPILED
#include "opvet/rules/matmul.ipp"
#endif
