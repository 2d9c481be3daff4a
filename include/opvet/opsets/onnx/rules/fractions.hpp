// Follows named sizes through floating point, as in `floor(float(h) * 0.5)`. Each step is exact
// in float32 while the numbers stay below 2^24.
#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "opvet/opsets/onnx/rules/rule.hpp"

namespace opvet::onnx::detail::rules {

/// Unknown by default.
struct Fraction {
  /// Unknown unless `real` is a multiple of 1/256, and small.
  static Fraction Of(double real) {
    if (!(std::fabs(real) < 0x1p16)) return {};
    for (int64_t denominator = 1; denominator <= 256; denominator *= 2) {
      const double scaled = real * static_cast<double>(denominator);
      if (scaled == std::floor(scaled)) return {static_cast<int64_t>(scaled), denominator};
    }
    return {};
  }

  /// A quotient by other than a power of 2 is rounded, which only its floor and ceiling survive.
  bool is_exact() const { return denominator <= 256 && (denominator & (denominator - 1)) == 0; }

  Dim numerator = {};
  int64_t denominator = 1;
};

inline bool HasFractions(const ShapeContext& c, PortRef input) {
  return c.constant(input).denominator() > 0;
}

/// Element `index` of a real input, or its only one.
inline Fraction FractionAt(const ShapeContext& c, PortRef input, int64_t index = 0) {
  const Constant& constant = c.constant(input);
  const std::vector<double>* reals = constant.reals();
  const int64_t count =
      reals != nullptr ? static_cast<int64_t>(reals->size()) : constant.numerators().rank();
  if (count == 1) index = 0;
  if (index >= count) return {};
  if (reals != nullptr) return Fraction::Of((*reals)[static_cast<size_t>(index)]);
  return {constant.numerators()[index], constant.denominator()};
}

inline Fraction SumOf(const Fraction& a, const Fraction& b) {
  return {a.numerator * b.denominator + b.numerator * a.denominator, a.denominator * b.denominator};
}
inline Fraction DifferenceOf(const Fraction& a, const Fraction& b) {
  return SumOf(a, {0 - b.numerator, b.denominator});
}
inline Fraction ProductOf(const Fraction& a, const Fraction& b) {
  return {a.numerator * b.numerator, a.denominator * b.denominator};
}
inline Fraction RatioOf(const Fraction& a, const Fraction& b) {
  if (b.numerator.size() < 1) return {};
  return b.numerator.size() < 1 << 16 ? ProductOf(a, {b.denominator, b.numerator.size()})
                                      : Fraction();
}
inline Fraction FloorOf(const Fraction& a, const Fraction& /*b*/) {
  return {FloorDiv(a.numerator, a.denominator)};
}
inline Fraction CeilingOf(const Fraction& a, const Fraction& /*b*/) {
  return {CeilDiv(a.numerator, a.denominator)};
}

}  // namespace opvet::onnx::detail::rules
