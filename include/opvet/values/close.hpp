// Compares two tensors within a tolerance.
#pragma once

#include <string_view>

#include "opvet/values/tolerance.hpp"
#include "opvet/values/view.hpp"

namespace opvet {

/// Compares two tensors of one shape: in float64, by modulus if complex, and exactly if integers.
/// Their dtypes may differ only in precision. The error's subject is the first element that is not
/// close; it counts the NaNs, and gives the largest differences and their places.
Report ValidateClose(std::string_view subject, const TensorView& actual, const TensorView& expected,
                     const Tolerance& tolerance);

/// The same, within the looser of the two dtypes' `DefaultTolerance`.
Report ValidateClose(std::string_view subject, const TensorView& actual,
                     const TensorView& expected);

}  // namespace opvet

#ifndef OPVET_COMPILED
#include "opvet/values/close.ipp"
#endif
