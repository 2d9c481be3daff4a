#pragma once

#include "opvet/core/shape.hpp"

namespace opvet {

/// The default is NumPy's.
struct SliceOptions {
  /// With a negative step, a start before the first element is clamped to it, as in ONNX, instead
  /// of giving an empty slice.
  bool clamp_backward_start = false;
};

/// The shape of `x[starts[i]:ends[i]:steps[i]]` along each of `axes`. No `axes` means the leading
/// ones, and no `steps` means 1. A negative index counts from the back, and any index is clamped,
/// so `INT64_MAX` and `INT64_MIN` stand for the two ends. `SIZE_MAX` is clamped too. A named size
/// is taken to be below 2^31, as exporters also write `INT32_MAX` for the end.
Result<Shape> SliceShape(ShapeView x, ShapeView starts, ShapeView ends, IntView axes = {},
                         ShapeView steps = {}, SliceOptions options = {});

}  // namespace opvet

#ifndef OPVET_COMPILED
#include "opvet/rules/slice.ipp"
#endif
