#pragma once

#include <string_view>

#include "opvet/core/shape_list.hpp"
#include "opvet/shapes/broadcast.hpp"

namespace opvet {

/// The default is NumPy's.
struct EinsumOptions {
  bool sum_ellipsis = false;  ///< an output without "..." sums over those axes, as in PyTorch
};

/// The shape of `numpy.einsum(equation, shapes...)`. A size of 1 broadcasts between operands.
/// Without "->", the output is the ellipsis and then the subscripts used once, in ASCII order.
Result<Shape> EinsumShape(std::string_view equation, ShapeListView shapes,
                          EinsumOptions options = {});

}  // namespace opvet

#ifndef OPVET_COMPILED
#include "opvet/rules/einsum.ipp"
#endif
