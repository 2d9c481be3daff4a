#pragma once

#include "opvet/core/shape.hpp"

namespace opvet {

/// The defaults are NumPy's.
struct ReshapeOptions {
  bool zero_copies = false;    ///< a 0 in the target copies the size of `x`, as in ONNX and Paddle
  bool nonzero_names = false;  ///< no named size is 0, so [n, 6] to [n, 4] is an error
};

/// The shape of `numpy.reshape(x, target)`. The target may hold names and one -1, which is solved
/// after cancelling the names that both sides share. Counts that agree only if such a name is 0
/// give a warning.
Result<Shape> ReshapeShape(ShapeView x, ShapeView target, ReshapeOptions options = {});

}  // namespace opvet

#ifndef OPVET_COMPILED
#include "opvet/rules/reshape.ipp"
#endif
