// Compares two tensors within a tolerance.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

#include "opvet/values/difference.hpp"
#include "opvet/values/elements.hpp"

namespace opvet {

/// As in NumPy, `a` is close to `b` if `|a - b| <= atol + rtol * |b|`, and an infinity only to
/// itself. Both numbers must be finite and not negative.
struct Tolerance {
  double rtol = 1e-5;
  double atol = 1e-8;
  bool equal_nan = false;  ///< whether NaN is close to NaN
};

namespace detail {

Report CheckTolerance(std::string_view code, const Tolerance& tolerance);

/// Accumulates the elements that are not close.
class Mismatches {
 public:
  int64_t count() const { return count_; }

  /// Compares one element, whose row-major position is `position`.
  template <typename T>
  void Compare(const T& actual, const T& expected, const Tolerance& tolerance, int64_t position) {
    const uint64_t expected_size = WideBits(expected) & ~kSignBit;
    const auto limit = [&] {
      return BitsOf(tolerance.atol + tolerance.rtol * FromBits(expected_size));
    };
    const auto difference = Subtract(actual, expected);
    if constexpr (std::is_integral_v<T>) {
      const uint64_t size = difference.magnitude();
      if (size == 0) return;
      const uint64_t allowed = limit() & ~kSignBit;
      if (allowed >= BitsOf(0x1p64) || size <= static_cast<uint64_t>(FromBits(allowed))) return;
      integral_ = true;
      Measure(size, BitsOf(static_cast<double>(size)), expected_size);
    } else {
      const uint64_t size = difference & ~kSignBit;
      const uint64_t actual_size = WideBits(actual) & ~kSignBit;
      if (size == 0) return;
      if (actual_size < kInfinityBits && expected_size < kInfinityBits) {
        if (size <= (limit() & ~kSignBit)) return;
        Measure(size, size, expected_size);
      } else if (tolerance.equal_nan && (std::min)(actual_size, expected_size) > kInfinityBits) {
        return;
      }
    }
    if (count_++ > 0) return;
    position_ = position;
    actual_ = ShowElement(actual);
    expected_ = ShowElement(expected);
  }

  /// Requires `count() > 0`.
  OPVET_COLD Report Explain(std::string_view subject, const TensorView& tensor,
                            const Tolerance& tolerance) const;

 private:
  template <typename T>
  static std::string ShowElement(const T& value) {
    const uint64_t bits = WideBits(value);
    return (bits & ~kSignBit) < kInfinityBits ? Show(value) : ShowBits(bits);
  }

  static std::string ShowRounded(uint64_t bits) {
    return bits < kInfinityBits ? fmt::format("{:.6g}", FromBits(bits)) : ShowBits(bits);
  }

  void Measure(uint64_t size, uint64_t size_bits, uint64_t expected_size);

  int64_t count_ = 0;
  int64_t position_ = 0;  // of the first mismatch
  std::string actual_;
  std::string expected_;
  uint64_t largest_ = 0;  // among finite pairs: an integer, or the bits of a float64
  uint64_t ratio_ = 0;
  bool integral_ = false;
};

/// Requires `CheckAlike`, `CheckTolerance` and `StandardFloatMode`.
Mismatches FindMismatches(const TensorView& actual, const TensorView& expected,
                          const Tolerance& tolerance, Path path = FastestPath());

}  // namespace detail

/// Compares two tensors of one dtype and shape, in float64 or for integers exactly. The error's
/// subject is the first element that is not close; it gives the largest differences among those.
Report ValidateClose(std::string_view subject, const TensorView& actual, const TensorView& expected,
                     const Tolerance& tolerance = {});

}  // namespace opvet

#ifndef OPVET_COMPILED
#include "opvet/values/close.ipp"
#endif
