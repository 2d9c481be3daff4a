// Interval arithmetic. The ends of int64 stand for the infinities, and overflow widens a result.
#pragma once

#include <cstdint>

#include "opvet/core/number.hpp"

namespace opvet::detail {

inline constexpr int64_t kInfinity = kHighest<int64_t>;
inline constexpr int64_t kMinusInfinity = kLowest<int64_t>;

constexpr int64_t Lesser(int64_t a, int64_t b) { return a < b ? a : b; }
constexpr int64_t Greater(int64_t a, int64_t b) { return a < b ? b : a; }

/// Python's `a // b` and `a % b`. They require `b > 0`.
constexpr int64_t FloorQuotient(int64_t a, int64_t b) { return a / b - (a % b < 0 ? 1 : 0); }
constexpr int64_t FloorRemainder(int64_t a, int64_t b) { return a % b + (a % b < 0 ? b : 0); }

/// Requires that neither is `INT64_MIN`.
constexpr int64_t Gcd(int64_t a, int64_t b) { return b == 0 ? Greater(a, -a) : Gcd(b, a % b); }

/// The integers from `low` to `high`, both included.
struct Interval {
  constexpr Interval() = default;

  /// Keeps each end from being the other's infinity.
  constexpr Interval(int64_t lowest, int64_t highest)
      : low(Lesser(lowest, kInfinity - 1)), high(Greater(highest, kMinusInfinity + 1)) {}

  constexpr explicit Interval(int64_t point) : Interval(point, point) {}

  constexpr bool empty() const { return low > high; }
  constexpr bool is_point() const { return low == high; }
  constexpr bool contains(int64_t value) const { return low <= value && value <= high; }

  constexpr bool operator==(const Interval& other) const {
    return low == other.low && high == other.high;
  }
  constexpr bool operator!=(const Interval& other) const { return !(*this == other); }

  int64_t low = kMinusInfinity;
  int64_t high = kInfinity;
};

constexpr Interval Intersection(Interval a, Interval b) {
  return {Greater(a.low, b.low), Lesser(a.high, b.high)};
}

constexpr Interval Hull(Interval a, Interval b) {
  return {Lesser(a.low, b.low), Greater(a.high, b.high)};
}

constexpr bool IsInfinite(int64_t end) { return end == kInfinity || end == kMinusInfinity; }

/// Requires that the two are not opposite infinities.
inline int64_t SaturatingAdd(int64_t a, int64_t b) {
  if (IsInfinite(a) || IsInfinite(b)) return IsInfinite(a) ? a : b;
  int64_t sum = 0;
  return CheckedAdd(a, b, &sum) ? sum : a < 0 ? kMinusInfinity : kInfinity;
}

inline int64_t SaturatingMul(int64_t a, int64_t b) {
  if (a == 0 || b == 0) return 0;
  int64_t product = 0;
  if (!IsInfinite(a) && !IsInfinite(b) && CheckedMul(a, b, &product)) return product;
  return (a < 0) != (b < 0) ? kMinusInfinity : kInfinity;
}

inline Interval SumOf(Interval a, Interval b) {
  return {SaturatingAdd(a.low, b.low), SaturatingAdd(a.high, b.high)};
}

inline Interval ProductOf(Interval a, Interval b) {
  const auto times = [b](int64_t end) {
    const int64_t x = SaturatingMul(end, b.low);
    const int64_t y = SaturatingMul(end, b.high);
    return Interval(Lesser(x, y), Greater(x, y));
  };
  return Hull(times(a.low), times(a.high));
}

/// Of `a // b`, where that is defined.
inline Interval QuotientOf(Interval a, Interval b) {
  if (b.low < 0 || b.high < 1) return {};
  const auto over = [a](int64_t divisor) {
    return Interval(IsInfinite(a.low) ? a.low : FloorQuotient(a.low, divisor),
                    IsInfinite(a.high) ? a.high : FloorQuotient(a.high, divisor));
  };
  return Hull(over(Greater(b.low, 1)), over(b.high));
}

}  // namespace opvet::detail
