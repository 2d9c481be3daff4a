#pragma once

#include "opvet/core/shape.hpp"

namespace opvet {

/// The default is NumPy's.
struct PadOptions {
  bool allow_negative = false;  ///< a negative pad crops, as in ONNX and PyTorch
};

/// `x` with `pads_begin[i]` elements before and `pads_end[i]` after axis `axes[i]`. No `axes` means
/// every axis.
Result<Shape> PadShape(ShapeView x, ShapeView pads_begin, ShapeView pads_end, IntView axes = {},
                       PadOptions options = {});

}  // namespace opvet

#ifndef OPVET_COMPILED
#include "opvet/rules/pad.ipp"
#endif
