// Compares two tensors within a tolerance.
#pragma once

#include <string_view>

#include "opvet/values/tolerance.hpp"
#include "opvet/values/view.hpp"

namespace opvet {

/// Compares two tensors of one dtype and shape, in float64 or for integers exactly. The error's
/// subject is the first element that is not close; it gives the largest differences among those.
Report ValidateClose(std::string_view subject, const TensorView& actual, const TensorView& expected,
                     const Tolerance& tolerance = {});

}  // namespace opvet

#ifndef OPVET_COMPILED
#include "opvet/values/close.ipp"
#endif
