#pragma once

namespace opvet {

/// As in NumPy, `a` is close to `b` if `|a - b| <= atol + rtol * |b|`, and an infinity only to
/// itself. Both numbers must be finite and not negative.
struct Tolerance {
  double rtol = 1e-5;
  double atol = 1e-8;
  bool equal_nan = false;  ///< whether NaN is close to NaN
};

}  // namespace opvet
