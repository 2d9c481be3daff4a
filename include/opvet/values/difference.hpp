// The difference of two tensors of one dtype and shape: exact for integers, float64 otherwise.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "opvet/values/elements.hpp"
#include "opvet/values/totals.hpp"

namespace opvet::detail {

/// `a - b`, for integers and bools.
template <typename T, Requires<std::is_integral_v<T>> = 0>
Scalar Subtract(T a, T b) {
  const uint64_t wrapped = static_cast<uint64_t>(a) - static_cast<uint64_t>(b);
  return Scalar::Integer(a < b, a < b ? 0 - wrapped : wrapped);
}

/// The bits of `a - b`. Equal infinities differ by 0.
template <typename T, Requires<std::is_floating_point_v<T>> = 0>
uint64_t Subtract(const T& a, const T& b) {
  const uint64_t x = WideBits(a);
  const uint64_t y = WideBits(b);
  const uint64_t x_size = x & ~kSignBit;
  const uint64_t y_size = y & ~kSignBit;
  if (x_size < kInfinityBits && y_size < kInfinityBits) return BitsOf(FromBits(x) - FromBits(y));
  if (x_size > kInfinityBits || y_size > kInfinityBits) return ~kSignBit;
  if (x == y) return 0;
  return x_size == kInfinityBits ? x : y ^ kSignBit;
}

/// `floor(share * whole)`, for a share in [0, 1].
inline uint64_t ShareOf(double share, uint64_t whole) {
  // Use float64 if it holds `whole` exactly, so that 0.3 of 10 is 3; else exact integer math.
  if (whole <= uint64_t{1} << 53U) return static_cast<uint64_t>(share * static_cast<double>(whole));
  const auto halvings = 1023 - static_cast<int>(SizeBits(share) >> 52U);
  if (halvings == 0) return whole;
  if (halvings > 64) return 0;
  const uint64_t digits = SizeBits(share) | uint64_t{1} << 52U;
  uint64_t product = 0;
  for (uint32_t digit = 0; digit <= 52; ++digit) {
    const uint64_t term = (digits >> digit & 1U) != 0 ? whole : 0;
    product = product / 2 + term / 2 + (product & term & 1U);
  }
  return product >> static_cast<uint32_t>(halvings - 1);
}

/// `current - previous`. A difference of at most `tolerance` times the largest finite one becomes
/// +0. Requires `CheckAlike`, a real dtype and `StandardFloatMode`; the tensors are borrowed.
template <typename T>
class Difference {
 public:
  Difference(const TensorView& current, const TensorView& previous, double tolerance)
      : current_(current), previous_(previous) {
    if (SizeBits(tolerance) == 0) return;
    uint64_t largest = 0;
    ForEach(current, previous, [&largest](const auto& difference) {
      const uint64_t size = SizeOf(difference);
      if (size > largest && (!kFloating || size < kInfinityBits)) largest = size;
    });
    boundary_ = kFloating ? BitsOf(tolerance * FromBits(largest)) : ShareOf(tolerance, largest);
  }

  Statistics Summarize() const {
    if constexpr (kFloating) {
      return SummarizeBits(FastestPath(),
                           [this](const auto& add) { this->ForEach(current_, previous_, add); });
    } else {
      Totals totals;
      ForEach(current_, previous_, [&totals](const Scalar& difference) {
        ++totals.found.count;
        totals.Include(difference, difference);
        totals.moments.Add(difference, {1, 0, 0});
        if (difference.magnitude() == 0) {
          ++totals.found.zero_count;
          return;
        }
        if (!difference.is_negative()) ++totals.found.positive_count;
        totals.mean.Add(difference.real());
        totals.abs_mean.Add(static_cast<double>(difference.magnitude()));
      });
      return totals.Finish();
    }
  }

  /// Calls `visit` with each `Subtract` result for two matching slices of the tensors.
  template <typename Visit>
  void ForEach(const TensorView& current, const TensorView& previous, const Visit& visit) const {
    Decoder<T> a(current);
    Decoder<T> b(previous);
    while (a.Next() && b.Next()) {
      for (size_t i = 0; i < a.size(); ++i) {
        const auto difference = Subtract(a[i], b[i]);
        visit(SizeOf(difference) <= boundary_ ? decltype(difference){} : difference);
      }
    }
  }

 private:
  static constexpr bool kFloating = std::is_floating_point_v<T>;

  static uint64_t SizeOf(uint64_t bits) { return bits & ~kSignBit; }
  static uint64_t SizeOf(const Scalar& integer) { return integer.magnitude(); }

  const TensorView& current_;
  const TensorView& previous_;
  uint64_t boundary_ = 0;  // as `SizeOf` gives it
};

}  // namespace opvet::detail
