#pragma once

#include "opvet/core/shape.hpp"

namespace opvet {

/// The default is NumPy's.
struct TileOptions {
  bool same_rank = false;  ///< there must be one repeat for each axis, as in ONNX
};

/// The shape of `numpy.tile(x, repeats)`: the two align at the right, padded with ones.
Result<Shape> TileShape(ShapeView x, ShapeView repeats, TileOptions options = {});

}  // namespace opvet

#ifndef OPVET_COMPILED
#include "opvet/rules/tile.ipp"
#endif
