// Finds the elements of two tensors that are not close.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

#include "opvet/values/difference.hpp"
#include "opvet/values/tolerance.hpp"

namespace opvet::detail {

inline Report CheckTolerance(std::string_view code, const Tolerance& tolerance) {
  const auto check = [code](const char* name, const double& value) {
    if (IsWithin(value, kHighest<double>)) return Report();
    return Expected(code, name, ShowBits(BitsOf(value)), "finite and >= 0");
  };
  Report report = check("rtol", tolerance.rtol);
  report.Merge(check("atol", tolerance.atol));
  return report;
}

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
                            const Tolerance& tolerance) const {
    std::string largest;
    if (largest_ > 0) {
      largest = Format(", by at most {} (absolute) and {} (relative)",
                       {integral_ ? Show(largest_) : ShowRounded(largest_), ShowRounded(ratio_)});
    }
    return Mismatch(code::kNotClose, ElementName(subject, tensor.shape(), position_),
                    "is {}, expected {} within rtol {} and atol {}{}{}",
                    {actual_, expected_, tolerance.rtol, tolerance.atol,
                     FailureShare(count_, CountOf(tensor)), largest});
  }

 private:
  template <typename T>
  static std::string ShowElement(const T& value) {
    const uint64_t bits = WideBits(value);
    return (bits & ~kSignBit) < kInfinityBits ? Show(value) : ShowBits(bits);
  }

  static std::string ShowRounded(uint64_t bits) {
    return bits < kInfinityBits ? fmt::format("{:.6g}", FromBits(bits)) : ShowBits(bits);
  }

  void Measure(uint64_t size, uint64_t size_bits, uint64_t expected_size) {
    const bool unbounded = expected_size == 0 || size_bits == kInfinityBits;
    largest_ = (std::max)(largest_, size);
    ratio_ = (std::max)(
        ratio_, unbounded ? kInfinityBits : BitsOf(FromBits(size_bits) / FromBits(expected_size)));
  }

  int64_t count_ = 0;
  int64_t position_ = 0;  // of the first mismatch
  std::string actual_;
  std::string expected_;
  uint64_t largest_ = 0;  // among finite pairs: an integer, or the bits of a float64
  uint64_t ratio_ = 0;
  bool integral_ = false;
};

/// Requires `CheckAlike`, `CheckTolerance` and `StandardFloatMode`.
OPVET_NOINLINE inline Mismatches FindMismatches(const TensorView& actual,
                                                const TensorView& expected,
                                                const Tolerance& tolerance,
                                                Path path = FastestPath()) {
  const DType dtype = actual.dtype();
  const auto all_close = [&](Block a, Block b) {
    if (!HasFloatFormat(dtype)) {
      const size_t bytes = a.count * static_cast<size_t>(WidthOf(dtype));
      return !IsFloating(dtype) && std::memcmp(a.data, b.data, bytes) == 0;
    }
    return VisitFloatFormat(dtype, [&](auto format) {
      return RunKernel<CloseKernel<decltype(format)>>(path, a, b, tolerance.rtol, tolerance.atol);
    });
  };
  return VisitElementType(dtype, [&](auto zero) {
    using T = decltype(zero);
    constexpr size_t kBatch = Decoder<T>::kBatch;
    Mismatches mismatches;
    Cursor left(actual);
    Cursor right(expected);
    for (int64_t position = 0; !left.done(); position += int64_t{kBatch}) {
      const Block a = left.Next(kBatch);
      const Block b = right.Next(kBatch);
      if (OPVET_LIKELY(all_close(a, b))) continue;
      T x[kBatch];
      T y[kBatch];
      Decode(dtype, a, x);
      Decode(dtype, b, y);
      for (size_t i = 0; i < a.count; ++i) {
        mismatches.Compare(x[i], y[i], tolerance, position + static_cast<int64_t>(i));
      }
    }
    return mismatches;
  });
}

}  // namespace opvet::detail
