// How far apart two numbers may be, and still be close.
#pragma once

#include "opvet/core/dtype.hpp"

namespace opvet {

/// As in NumPy, `a` is close to `b` if `|a - b| <= atol + rtol * |b|`, and an infinity only to
/// itself. Both numbers must be finite and not negative.
struct Tolerance {
  double rtol = 1e-5;
  double atol = 1e-8;
  bool equal_nan = false;  ///< whether NaN is close to NaN
};

/// That of `torch.testing.assert_close`, which wants bools, integers and float8s to be equal.
constexpr Tolerance DefaultTolerance(DType dtype) {
  if (dtype == DType::kBFloat16) return {1.6e-2, 1e-5};
  if (dtype == DType::kFloat16 || dtype == DType::kComplex32) return {1e-3, 1e-5};
  if (dtype == DType::kFloat32 || dtype == DType::kComplex64) return {1.3e-6, 1e-5};
  if (dtype == DType::kFloat64 || dtype == DType::kComplex128) return {1e-7, 1e-7};
  return {0, 0};
}

}  // namespace opvet
