// One decoded element: whether it is finite, and how a message shows it.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>
#include <type_traits>

#include "opvet/core/format.hpp"
#include "opvet/core/scalar.hpp"
#include "opvet/values/floats.hpp"

namespace opvet::detail {

inline constexpr uint32_t kFloatInfinity = 0x7f800000;
inline constexpr uint32_t kFloatNan = 0x7fc00000;

/// Not `std::complex`, whose header is slow to compile.
template <typename T>
struct Complex {
  T real;
  T imag;
};

template <typename T>
inline constexpr bool kIsComplex = false;
template <typename T>
inline constexpr bool kIsComplex<Complex<T>> = true;

/// The bits of a real element as a float64. NaN and infinity are widened by hand, as -ffast-math
/// leaves their conversion undefined.
template <typename T>
uint64_t WideBits(const T& value) {
  if constexpr (std::is_same_v<T, float>) {
    const auto bits = LoadElement<uint32_t>(&value, 0);
    if ((Opaque(bits) & kFloatInfinity) == kFloatInfinity) {
      const uint64_t sign = (uint64_t{bits} << 32U) & kSignBit;
      return sign | kInfinityBits | (bits & 0x7fffffU);
    }
  }
  return BitsOf(static_cast<double>(value));
}

/// A complex number is the later of what its two parts are.
enum class Category : uint8_t { kFinite, kInfinite, kNan };

template <typename T>
Category CategoryOf(const T& value) {
  if constexpr (kIsComplex<T>) {
    return (std::max)(CategoryOf(value.real), CategoryOf(value.imag));
  } else {
    const uint64_t size = WideBits(value) & ~kSignBit;
    if (size < kInfinityBits) return Category::kFinite;
    return size == kInfinityBits ? Category::kInfinite : Category::kNan;
  }
}

/// The bits of the modulus as a float64, which is finite if the number is.
template <typename T>
uint64_t ModulusBits(const Complex<T>& value) {
  const Category category = CategoryOf(value);
  if (category != Category::kFinite) return category == Category::kNan ? ~kSignBit : kInfinityBits;
  const double modulus = std::hypot(double{value.real}, double{value.imag});
  return (std::min)(BitsOf(modulus), kInfinityBits - 1);
}

template <typename T>
Scalar ToScalar(const T& value) {
  if constexpr (kIsComplex<T>) {
    return Scalar::Complex(value.real, value.imag);
  } else {
    return value;
  }
}

/// Formats a float64, which may be NaN or infinite, from its bits.
OPVET_COLD inline std::string ShowBits(uint64_t bits) {
  if ((bits & ~kSignBit) < kInfinityBits) return Show(FromBits(bits));
  if ((bits & ~kSignBit) > kInfinityBits) return "nan";
  return bits == kInfinityBits ? "inf" : "-inf";
}

/// The same, to six digits.
OPVET_COLD inline std::string ShowRounded(uint64_t bits) {
  if ((bits & ~kSignBit) >= kInfinityBits) return ShowBits(bits);
  const double value = FromBits(bits);
  return fmt::vformat("{:.6g}", fmt::make_format_args(value));
}

/// "0.1", "-inf", "(1+nanj)".
template <typename T>
OPVET_COLD std::string ShowDecoded(const T& value) {
  if constexpr (kIsComplex<T>) {
    const std::string imag = ShowDecoded(value.imag);
    return Format(imag[0] == '-' ? "({}{}j)" : "({}+{}j)", {ShowDecoded(value.real), imag});
  } else {
    return CategoryOf(value) == Category::kFinite ? Show(value) : ShowBits(WideBits(value));
  }
}

}  // namespace opvet::detail
