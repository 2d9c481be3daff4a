// Exact comparison, lossless conversion and checked arithmetic for built-in numbers.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <type_traits>

#include "opvet/core/traits.hpp"

namespace opvet::detail {

template <typename T>
inline constexpr T kHighest = (std::numeric_limits<T>::max)();
template <typename T>
inline constexpr T kLowest = std::numeric_limits<T>::lowest();

inline constexpr uint64_t kInfinityBits = uint64_t{0x7ff} << 52U;

// NaN and infinity are told by their bits, because -ffast-math folds `x != x` to false.
constexpr uint64_t MagnitudeBits(double value) {
  return __builtin_bit_cast(uint64_t, value) & (kHighest<uint64_t> >> 1U);
}

template <typename T>
constexpr bool IsNan([[maybe_unused]] T value) {
  if constexpr (std::is_floating_point_v<T>) {
    return MagnitudeBits(static_cast<double>(value)) > kInfinityBits;
  } else {
    return false;
  }
}

template <typename T>
constexpr bool IsFinite([[maybe_unused]] T value) {
  if constexpr (std::is_floating_point_v<T>) {
    return MagnitudeBits(static_cast<double>(value)) < kInfinityBits;
  } else {
    return true;
  }
}

template <typename T>
constexpr bool IsNegative([[maybe_unused]] T value) {
  if constexpr (std::is_signed_v<T>) {
    return value < 0;
  } else {
    return false;
  }
}

/// The absolute value of an integer, `INT64_MIN` included.
template <typename T>
constexpr uint64_t Magnitude(T value) {
  const auto bits = static_cast<uint64_t>(+value);
  return IsNegative(value) ? 0 - bits : bits;
}

enum class Order : uint8_t { kLess, kEqual, kGreater, kUnordered };

constexpr Order Reverse(Order order) {
  if (order == Order::kLess) return Order::kGreater;
  return order == Order::kGreater ? Order::kLess : order;
}

template <typename T>
constexpr Order CompareAlike(const T& a, const T& b) {
  if (a < b) return Order::kLess;
  return b < a ? Order::kGreater : Order::kEqual;
}

/// Compares the mathematical values of any two numbers.
template <typename A, typename B>
constexpr Order CompareExactly(A a, B b) {
  if (IsNan(a) || IsNan(b)) return Order::kUnordered;
  if constexpr (std::is_integral_v<A> && std::is_integral_v<B>) {
    if constexpr (std::is_signed_v<A> != std::is_signed_v<B>) {
      if (IsNegative(a)) return Order::kLess;
      if (IsNegative(b)) return Order::kGreater;
    }
    using Wide = std::conditional_t<std::is_signed_v<A> && std::is_signed_v<B>, int64_t, uint64_t>;
    return CompareAlike(static_cast<Wide>(+a), static_cast<Wide>(+b));
  } else if constexpr (std::is_integral_v<A>) {
    if (Magnitude(a) <= uint64_t{1} << 24U) return CompareAlike(static_cast<B>(a), b);
    // Split `b` into its whole part and its fraction, as no floating type holds every `a`.
    using Wide = std::conditional_t<std::is_signed_v<A>, int64_t, uint64_t>;
    constexpr auto kLimit = static_cast<B>(std::is_signed_v<A> ? 0x1p63 : 0x1p64);
    if (b >= kLimit) return Order::kLess;
    if (b < static_cast<B>(kLowest<Wide>)) return Order::kGreater;
    const auto whole = static_cast<Wide>(b);
    const Order order = CompareAlike(static_cast<Wide>(+a), whole);
    return order == Order::kEqual ? CompareAlike(static_cast<B>(whole), b) : order;
  } else if constexpr (std::is_integral_v<B>) {
    return Reverse(CompareExactly(b, a));
  } else {
    using Wide = std::common_type_t<A, B>;
    return CompareAlike(static_cast<Wide>(a), static_cast<Wide>(b));
  }
}

/// Whether `static_cast<To>(value)` is defined and does not wrap.
template <typename To, typename From>
constexpr bool InRange(From value) {
  if (!IsFinite(value)) return std::is_floating_point_v<To>;
  return CompareExactly(value, kLowest<To>) != Order::kLess &&
         CompareExactly(value, kHighest<To>) != Order::kGreater;
}

/// Whether rounding `value` to the floating type `To` keeps it finite, and keeps it from 0.
template <typename To, typename From>
constexpr bool RoundsTo([[maybe_unused]] From value) {
  if constexpr (std::numeric_limits<From>::digits <= std::numeric_limits<To>::digits) {
    return true;
  } else {
    // Half a step past the highest value, from where rounding gives infinity.
    constexpr auto kEpsilon = static_cast<From>(std::numeric_limits<To>::epsilon());
    constexpr From kLimit = static_cast<From>(kHighest<To>) / (2 - kEpsilon) * (2 - kEpsilon / 2);
    return value > -kLimit && value < kLimit && (value == 0 || static_cast<To>(value) != 0);
  }
}

/// `value` as a `To`, if that is the same number.
template <typename To, typename From>
constexpr std::optional<To> ConvertExactly(From value) {
  if constexpr (std::is_same_v<To, From>) {
    return value;
  } else {
    if (!InRange<To>(value)) return std::nullopt;
    const auto converted = static_cast<To>(value);
    if (IsNan(value) || CompareExactly(converted, value) == Order::kEqual) return converted;
    return std::nullopt;
  }
}

/// An unsigned value too large for `int64_t` stays too large rather than turning negative.
template <typename T>
constexpr int64_t Saturate(T value) {
  return InRange<int64_t>(value) ? static_cast<int64_t>(value) : kHighest<int64_t>;
}

/// A parameter that takes any integer, and neither a `bool` nor a fraction.
class Integer {
 public:
  template <typename T, Requires<kIsInteger<T>> = 0>
  constexpr Integer(T value) : value_(Saturate(value)) {}
  constexpr operator int64_t() const { return value_; }

 private:
  int64_t value_;
};

// These store the result and return true, or return false on overflow.
inline bool CheckedAdd(int64_t a, int64_t b, int64_t* sum) {
  return !__builtin_add_overflow(a, b, sum);
}
inline bool CheckedSub(int64_t a, int64_t b, int64_t* difference) {
  return !__builtin_sub_overflow(a, b, difference);
}
inline bool CheckedMul(int64_t a, int64_t b, int64_t* product) {
  return !__builtin_mul_overflow(a, b, product);
}

}  // namespace opvet::detail
