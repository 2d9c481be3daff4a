// The norm and the standard deviation, without the overflow, underflow and cancellation of a plain
// sum of squares.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "opvet/core/scalar.hpp"
#include "opvet/values/floats.hpp"

namespace opvet::detail {

/// The sums of `x - pivot` and of its square, over `count` elements.
struct Deviations {
  double mean() const { return sum / static_cast<double>(count); }

  /// The sum of squares about the mean.
  double centered() const { return squares - sum * mean(); }

  /// False if `centered` loses too many bits to cancellation. With one of the elements for a pivot
  /// it loses at most log2(count).
  bool is_accurate() const { return centered() > squares * 0x1p-16; }

  int64_t count = 0;
  double sum = 0;
  double squares = 0;
};

/// Combines the `Deviations` of a tensor's parts, by the pairwise update of Chan, Golub and
/// LeVeque. Requires `StandardFloatMode`.
class Moments {
 public:
  /// Prepares for elements up to `abs_max` in size. Returns the power of two that their deviations
  /// must be multiplied by, which is 1 unless their squares could overflow or underflow.
  double Rescale(double abs_max) {
    abs_max_ = (std::max)(abs_max_, abs_max);
    const bool is_tiny = abs_max_ > 0 && abs_max_ < 0x1p-400;
    const int exponent = abs_max_ > 0x1p400 ? -600 : (is_tiny ? 600 : 0);
    if (exponent != exponent_) {
      const int shift = exponent - exponent_;
      mean_ = std::ldexp(mean_, shift);
      centered_ = std::ldexp(centered_, 2 * shift);
      squares_ = std::ldexp(squares_, 2 * shift);
      scale_ = std::ldexp(1.0, exponent);
      exponent_ = exponent;
    }
    return scale_;
  }

  /// Requires `part.count > 0`.
  void Add(const Scalar& pivot, const Deviations& part) {
    if (count_ == 0) origin_ = pivot;
    const auto before = static_cast<double>(count_);
    const auto added = static_cast<double>(part.count);
    const double delta = Opaque(FromOrigin(pivot) + part.mean()) - mean_;
    const double step = delta * (added / (before + added));
    const double offset = Scaled(pivot);
    count_ += part.count;
    mean_ += step;
    centered_ += (std::max)(part.centered(), 0.0) + delta * step * before;
    squares_ += part.squares + offset * (2 * part.sum + added * offset);
  }

  /// These two require an element.
  double norm() const { return Root(squares_); }
  double stddev() const { return Root(centered_ / static_cast<double>(count_)); }

 private:
  double Scaled(const Scalar& value) const { return Opaque(value.real() * scale_); }

  double Root(double square) const { return std::ldexp(Opaque(std::sqrt(square)), -exponent_); }

  /// Integers are subtracted before they are rounded, as a double cannot tell 2^60 from 2^60 + 1.
  double FromOrigin(const Scalar& value) const {
    if (value.kind() == Scalar::Kind::kReal || value.is_negative() != origin_.is_negative()) {
      return Opaque(Scaled(value) - Scaled(origin_));
    }
    const uint64_t to = value.magnitude();
    const uint64_t from = origin_.magnitude();
    return Scalar::Integer((to < from) != value.is_negative(), to < from ? from - to : to - from)
        .real();
  }

  int64_t count_ = 0;
  Scalar origin_;  // the first pivot
  double abs_max_ = 0;
  int exponent_ = 0;
  double scale_ = 1;  // 2^exponent_, by which the rest is multiplied
  double mean_ = 0;   // relative to `origin_`
  double centered_ = 0;
  double squares_ = 0;
};

}  // namespace opvet::detail
