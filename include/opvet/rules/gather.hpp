#pragma once

#include "opvet/core/shape.hpp"

namespace opvet {

/// The shape of `numpy.take(x, indices, axis)`: the axes of `indices` replace `axis`.
Result<Shape> GatherShape(ShapeView x, ShapeView indices, detail::Integer axis);

}  // namespace opvet

#ifndef OPVET_COMPILED
#include "opvet/rules/gather.ipp"
#endif
