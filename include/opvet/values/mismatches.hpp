// Finds the elements of two tensors that are not close.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include "opvet/values/difference.hpp"
#include "opvet/values/kernels.hpp"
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

/// How far an element is from the expected one, in numbers that order as integers do.
struct Gap {
  uint64_t absolute;  ///< an integer for integers, and otherwise the bits of a float64
  uint64_t relative;  ///< the bits of a float64
};

/// `size / whole`, all as the bits of float64s that are not negative.
inline uint64_t RatioBits(uint64_t size, uint64_t whole) {
  if (whole == 0 || size == kInfinityBits) return kInfinityBits;
  return BitsOf(FromBits(size) / FromBits(whole));
}

/// The gap between two finite numbers, unless it is within the tolerance.
template <typename T>
std::optional<Gap> GapPast(const Tolerance& tolerance, const T& actual, const T& expected) {
  const uint64_t whole = WideBits(expected) & ~kSignBit;
  const uint64_t limit = SizeBits(tolerance.atol + tolerance.rtol * FromBits(whole));
  if constexpr (std::is_integral_v<T>) {
    const uint64_t size = Subtract(actual, expected).magnitude();
    if (limit >= BitsOf(0x1p64) || size <= static_cast<uint64_t>(FromBits(limit))) return {};
    return Gap{size, RatioBits(BitsOf(static_cast<double>(size)), whole)};
  } else {
    const uint64_t size = Subtract(actual, expected) & ~kSignBit;
    if (size <= limit) return {};
    return Gap{size, RatioBits(size, whole)};
  }
}

template <typename T>
std::optional<Gap> GapPast(const Tolerance& tolerance, const Complex<T>& actual,
                           const Complex<T>& expected) {
  // Scaled, as a modulus that overflowed would make everything close.
  const double scale = ModulusBits(expected) > BitsOf(0x1p1023) ? 0.5 : 1;
  const auto scaled = [scale](double part) { return Opaque(part * scale); };
  const double whole = std::hypot(scaled(expected.real), scaled(expected.imag));
  const double size = std::hypot(scaled(actual.real) - scaled(expected.real),
                                 scaled(actual.imag) - scaled(expected.imag));
  if (BitsOf(size) <= SizeBits(scaled(tolerance.atol) + tolerance.rtol * whole)) return {};
  return Gap{BitsOf(size / scale), RatioBits(BitsOf(size), BitsOf(whole))};
}

/// Accumulates the elements that are not close.
class Mismatches {
 public:
  int64_t count() const { return count_; }

  /// Compares one element, whose row-major position is `position`.
  template <typename T>
  void Compare(const T& actual, const T& expected, const Tolerance& tolerance, int64_t position) {
    const Category category = (std::max)(CategoryOf(actual), CategoryOf(expected));
    if (category == Category::kFinite) {
      const std::optional<Gap> gap = GapPast(tolerance, actual, expected);
      if (!gap) return;
      integral_ = std::is_integral_v<T>;
      absolute_.Consider(gap->absolute, position);
      relative_.Consider(gap->relative, position);
    } else if (category == Category::kNan) {
      if (tolerance.equal_nan && CategoryOf(actual) == CategoryOf(expected)) return;
      ++nan_count_;
    } else {
      if (AreEqual(actual, expected)) return;
      ++infinite_count_;
    }
    if (count_++ > 0) return;
    position_ = position;
    actual_ = ShowDecoded(actual);
    expected_ = ShowDecoded(expected);
  }

  /// Requires `count() > 0`.
  OPVET_COLD Report Explain(std::string_view subject, const TensorView& tensor,
                            const Tolerance& tolerance) const {
    std::string details = FailureShare(count_, CountOf(tensor));
    const int64_t non_finite = nan_count_ + infinite_count_;
    if (non_finite > 0) details += NonFiniteShare(nan_count_, infinite_count_);
    const auto at = [&](const Largest& largest) {
      if (count_ == 1) return std::string();
      return Format(" at `{}`", {ElementName(subject, tensor.shape(), largest.position)});
    };
    if (non_finite < count_) {
      details += Format(", by at most {} (absolute){} and {} (relative){}",
                        {integral_ ? Show(absolute_.size) : ShowRounded(absolute_.size),
                         at(absolute_), ShowRounded(relative_.size), at(relative_)});
    }
    return Extended(Mismatch(code::kNotClose, ElementName(subject, tensor.shape(), position_),
                             "is {}, expected {} within rtol {} and atol {}",
                             {actual_, expected_, tolerance.rtol, tolerance.atol}),
                    details);
  }

 private:
  /// The first of the largest differences between finite elements.
  struct Largest {
    void Consider(uint64_t other, int64_t at) {
      if (position < 0 || other > size) *this = {other, at};
    }

    uint64_t size = 0;  // as in `Gap`
    int64_t position = -1;
  };

  /// Requires that neither is NaN.
  template <typename T>
  static bool AreEqual(const T& a, const T& b) {
    if constexpr (kIsComplex<T>) {
      return AreEqual(a.real, b.real) && AreEqual(a.imag, b.imag);
    } else {
      return WideBits(a) == WideBits(b) || ((WideBits(a) | WideBits(b)) & ~kSignBit) == 0;
    }
  }

  int64_t count_ = 0;
  int64_t nan_count_ = 0;  // of the pairs with one on either side
  int64_t infinite_count_ = 0;
  int64_t position_ = 0;  // of the first mismatch
  std::string actual_;
  std::string expected_;
  Largest absolute_;
  Largest relative_;
  bool integral_ = false;
};

/// Fast path for two blocks of one dtype. Returns false to fall back to `Mismatches::Compare`.
inline bool AllClose(DType dtype, Block a, Block b, const Tolerance& tolerance, Path path) {
  if (HasFloatFormat(dtype)) {
    return VisitFloatFormat(dtype, [&](auto format) {
      return RunKernel<CloseKernel<decltype(format)>>(path, a, b, tolerance.rtol, tolerance.atol);
    });
  }
  const size_t bytes = a.count * static_cast<size_t>(WidthOf(dtype));
  return !IsFloating(PartOf(dtype)) && std::memcmp(a.data, b.data, bytes) == 0;
}

/// Requires `CheckAlike` in any precision, `CheckTolerance` and `StandardFloatMode`.
OPVET_NOINLINE inline Mismatches FindMismatches(const TensorView& actual,
                                                const TensorView& expected,
                                                const Tolerance& tolerance,
                                                Path path = FastestPath()) {
  const bool is_mixed = actual.dtype() != expected.dtype();
  const DType wider =
      WidthOf(actual.dtype()) > WidthOf(expected.dtype()) ? actual.dtype() : expected.dtype();
  return VisitAnyElementType(wider, [&](auto zero) {
    using T = decltype(zero);
    constexpr size_t kBatch = kBatchOf<T>;
    Mismatches mismatches;
    Cursor left(actual);
    Cursor right(expected);
    for (int64_t position = 0; !left.done(); position += int64_t{kBatch}) {
      const Block a = left.Next(kBatch);
      const Block b = right.Next(kBatch);
      if (OPVET_LIKELY(!is_mixed && AllClose(wider, a, b, tolerance, path))) continue;
      T x[kBatch];
      T y[kBatch];
      Decode(actual.dtype(), a, x);
      Decode(expected.dtype(), b, y);
      if constexpr (std::is_floating_point_v<T>) {
        constexpr DType kDecoded = sizeof(T) == 4 ? DType::kFloat32 : DType::kFloat64;
        if (AllClose(kDecoded, BlockOf(x, a.count), BlockOf(y, b.count), tolerance, path)) continue;
      }
      for (size_t i = 0; i < a.count; ++i) {
        mismatches.Compare(x[i], y[i], tolerance, position + static_cast<int64_t>(i));
      }
    }
    return mismatches;
  });
}

}  // namespace opvet::detail
