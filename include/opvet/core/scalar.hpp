#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <type_traits>

#include "opvet/core/format.hpp"
#include "opvet/core/number.hpp"

namespace opvet {

/// A bool, an integer, a real or a complex number. An integer is a sign and a 64-bit magnitude, so
/// it holds any `int64_t` or `uint64_t`, and the difference of any two of either.
class Scalar {
 public:
  enum class Kind : uint8_t { kBool, kInteger, kReal, kComplex };

  /// The integer 0.
  constexpr Scalar() = default;

  template <typename T, detail::Requires<std::is_integral_v<T>> = 0>
  constexpr Scalar(T value)
      : kind_(std::is_same_v<T, bool> ? Kind::kBool : Kind::kInteger),
        negative_(detail::IsNegative(value)),
        magnitude_(detail::Magnitude(value)) {}

  template <typename T, detail::Requires<std::is_floating_point_v<T>> = 0>
  constexpr Scalar(T value) : kind_(Kind::kReal), real_(static_cast<double>(value)) {}

  /// For the kinds that no built-in type converts to.
  static constexpr Scalar Integer(bool negative, uint64_t magnitude) {
    Scalar integer(magnitude);
    integer.negative_ = negative && magnitude != 0;
    return integer;
  }

  static constexpr Scalar Complex(double real, double imag) {
    Scalar number(real);
    number.kind_ = Kind::kComplex;
    number.imag_ = imag;
    return number;
  }

  constexpr Kind kind() const { return kind_; }

  /// The parts of a bool or an integer.
  constexpr bool is_negative() const { return negative_; }
  constexpr uint64_t magnitude() const { return magnitude_; }

  /// The parts of any kind; an integer is rounded.
  constexpr double real() const {
    if (!is_whole()) return real_;
    return negative_ ? -static_cast<double>(magnitude_) : static_cast<double>(magnitude_);
  }
  constexpr double imag() const { return imag_; }

  /// The same number as a built-in `T`, if there is one.
  template <typename T>
  constexpr std::optional<T> To() const {
    if (!IsReal()) return std::nullopt;
    if (!is_whole()) return detail::ConvertExactly<T>(real_);
    if (!negative_) return detail::ConvertExactly<T>(magnitude_);
    if (magnitude_ <= detail::Magnitude(detail::kLowest<int64_t>)) {
      return detail::ConvertExactly<T>(-static_cast<int64_t>(magnitude_ - 1) - 1);
    }
    const std::optional<double> size = detail::ConvertExactly<double>(magnitude_);
    return size ? detail::ConvertExactly<T>(-*size) : std::nullopt;
  }

  /// "true", "-3", "0.5", "(1+2j)".
  std::string ToString() const;

  /// Equal as numbers, whatever the kinds.
  friend constexpr bool operator==(const Scalar& a, const Scalar& b) { return a.Equals(b); }
  friend constexpr bool operator!=(const Scalar& a, const Scalar& b) { return !a.Equals(b); }

 private:
  constexpr bool Equals(const Scalar& other) const;
  constexpr bool is_whole() const { return kind_ == Kind::kBool || kind_ == Kind::kInteger; }
  constexpr bool IsReal() const { return detail::MagnitudeBits(imag_) == 0; }

  Kind kind_ = Kind::kInteger;
  bool negative_ = false;
  uint64_t magnitude_ = 0;
  double real_ = 0;
  double imag_ = 0;
};

namespace detail {

/// Exact. Numbers off the real line are equal or unordered.
constexpr Order CompareScalars(const Scalar& a, const Scalar& b) {
  if (MagnitudeBits(a.imag()) != 0 || MagnitudeBits(b.imag()) != 0) {
    const bool equal = CompareExactly(a.real(), b.real()) == Order::kEqual &&
                       CompareExactly(a.imag(), b.imag()) == Order::kEqual;
    return equal ? Order::kEqual : Order::kUnordered;
  }
  const bool b_is_whole = b.kind() <= Scalar::Kind::kInteger;
  if (a.kind() > Scalar::Kind::kInteger) {
    return b_is_whole ? Reverse(CompareScalars(b, a)) : CompareExactly(a.real(), b.real());
  }
  // Of the magnitude of `a` against `b`, both with the sign of `a` removed.
  Order order = Order::kGreater;
  if (!b_is_whole) {
    order = CompareExactly(a.magnitude(), a.is_negative() ? -b.real() : b.real());
  } else if (a.is_negative() == b.is_negative()) {
    order = CompareExactly(a.magnitude(), b.magnitude());
  }
  return a.is_negative() ? Reverse(order) : order;
}

}  // namespace detail

constexpr bool Scalar::Equals(const Scalar& other) const {
  return detail::CompareScalars(*this, other) == detail::Order::kEqual;
}

}  // namespace opvet

OPVET_DETAIL_PRINTABLE(Scalar);

#ifndef OPVET_COMPILED
#include "opvet/core/scalar.ipp"
#endif
