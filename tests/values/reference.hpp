// The formats as their specifications define them, with no regard for speed.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

#include "opvet/core/dtype.hpp"

namespace reference {

inline double Minifloat(uint64_t bits, int exponent_bits, int fraction_bits, int bias, bool ieee) {
  const auto fraction = static_cast<int>(bits % (1U << fraction_bits));
  const auto exponent = static_cast<int>((bits >> fraction_bits) % (1U << exponent_bits));
  const double sign = bits >> (exponent_bits + fraction_bits) != 0 ? -1 : 1;
  if (ieee && exponent == (1 << exponent_bits) - 1) return fraction == 0 ? sign * HUGE_VAL : NAN;
  if (exponent == 0) return sign * std::ldexp(fraction, 1 - bias - fraction_bits);
  return sign * std::ldexp(fraction + (1 << fraction_bits), exponent - bias - fraction_bits);
}

/// The value of the real, little-endian element at `data`. A `long double` holds each exactly.
inline long double ValueAt(const char* data, opvet::DType dtype) {
  using opvet::DType;
  uint64_t bits = 0;
  std::memcpy(&bits, data, static_cast<size_t>(BitWidth(dtype) / 8));
  switch (dtype) {
      // clang-format off
    case DType::kBool:     return bits != 0;
    case DType::kInt8:     return static_cast<int8_t>(bits);
    case DType::kInt16:    return static_cast<int16_t>(bits);
    case DType::kInt32:    return static_cast<int32_t>(bits);
    case DType::kInt64:    return static_cast<int64_t>(bits);
    case DType::kFloat16:  return Minifloat(bits, 5, 10, 15, true);
    case DType::kBFloat16: return Minifloat(bits, 8, 7, 127, true);
    case DType::kFloat32:  return Minifloat(bits, 8, 23, 127, true);
    case DType::kFloat64:  return __builtin_bit_cast(double, bits);
    case DType::kFloat8E3M4:        return Minifloat(bits, 3, 4, 3, true);
    case DType::kFloat8E4M3:        return Minifloat(bits, 4, 3, 7, true);
    case DType::kFloat8E5M2:        return Minifloat(bits, 5, 2, 15, true);
    case DType::kFloat8E4M3FN:      return bits % 128 == 127 ? NAN : Minifloat(bits, 4, 3, 7, false);
    case DType::kFloat8E4M3FNUZ:    return bits == 128 ? NAN : Minifloat(bits, 4, 3, 8, false);
    case DType::kFloat8E4M3B11FNUZ: return bits == 128 ? NAN : Minifloat(bits, 4, 3, 11, false);
    case DType::kFloat8E5M2FNUZ:    return bits == 128 ? NAN : Minifloat(bits, 5, 2, 16, false);
    case DType::kFloat8E8M0FNU:     return bits == 255 ? NAN : std::ldexp(1, static_cast<int>(bits) - 127);
    default:               return bits;
      // clang-format on
  }
}

}  // namespace reference
