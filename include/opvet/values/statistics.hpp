// Counts, extremes and means of a tensor, in one pass.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>

#include "opvet/core/result.hpp"
#include "opvet/core/scalar.hpp"
#include "opvet/values/decode.hpp"
#include "opvet/values/kernels.hpp"

namespace opvet {

/// The fields from `zero_count` on cover the finite elements only, and the optional ones are empty
/// if there is none.
struct Statistics {
  int64_t count = 0;
  int64_t finite_count = 0;
  int64_t nan_count = 0;
  int64_t pos_inf_count = 0;
  int64_t neg_inf_count = 0;
  int64_t zero_count = 0;  ///< with -0.0 and `false`
  int64_t negative_count = 0;
  int64_t positive_count = 0;  ///< with `true`
  std::optional<Scalar> min;   ///< exact
  std::optional<Scalar> max;
  std::optional<double> mean;  ///< off by less than 1e-12 of `abs_mean`
  std::optional<double> abs_mean;

  /// "3 elements (1 negative, 1 positive, 1 nan), min -1, max 2, mean 0.5, abs mean 1.5".
  std::string ToString() const {
    std::string kinds;
    const auto add = [&kinds](int64_t number, const char* kind) {
      if (number > 0) {
        kinds += detail::Format(kinds.empty() ? " ({} {}" : ", {} {}", {number, kind});
      }
    };
    add(negative_count, "negative");
    add(zero_count, "zero");
    add(positive_count, "positive");
    add(nan_count, "nan");
    add(pos_inf_count, "inf");
    add(neg_inf_count, "-inf");
    std::string out = detail::Count(count, "element") + kinds + (kinds.empty() ? "" : ")");
    if (!min || !max || !mean || !abs_mean) return out;
    return detail::Format("{}, min {}, max {}, mean {}, abs mean {}",
                          {out, *min, *max, *mean, *abs_mean});
  }
};

namespace detail {

/// The mean of finite doubles, whose sum need not be finite.
class Mean {
 public:
  /// Below this, 2^63 terms add up without overflow.
  static constexpr int64_t kHugeBits = int64_t{1023 + 900} << 52U;

  void Add(double term) { sum_.Add(term); }
  void AddHuge(double term) { huge_.Add(Opaque(term * kShrink)); }

  /// The mean of `count` terms, clamped to [low, high] against rounding errors.
  double Of(int64_t count, double low, double high) const {
    const auto divide = [count](double sum) {
      return Opaque(sum / Opaque(static_cast<double>(count)));
    };
    const auto clamp = [](double x, double a, double b) { return x < a ? a : (x > b ? b : x); };
    if (SizeBits(huge_.value()) == 0) return clamp(divide(sum_.value()), low, high);
    const double shrunk = divide(huge_.value() + Opaque(sum_.value() * kShrink));
    constexpr double kLargest = kHighest<double> * kShrink;
    return clamp(Opaque(Opaque(clamp(shrunk, -kLargest, kLargest)) / kShrink), low, high);
  }

 private:
  static constexpr double kShrink = 0x1p-128;

  CompensatedSum sum_;
  CompensatedSum huge_;
};

/// Running totals for `Statistics`. `Finish` computes the derived fields.
struct Totals {
  void Include(const Scalar& low, const Scalar& high) {
    if (!found.min || CompareScalars(low, *found.min) == Order::kLess) found.min = low;
    if (!found.max || CompareScalars(high, *found.max) == Order::kGreater) found.max = high;
  }

  Statistics Finish() {
    found.finite_count = found.count - found.nan_count - found.pos_inf_count - found.neg_inf_count;
    found.negative_count = found.finite_count - found.zero_count - found.positive_count;
    if (found.finite_count == 0) return found;
    const double low = found.min->real();
    const double high = found.max->real();
    found.mean = mean.Of(found.finite_count, low, high);
    found.abs_mean = abs_mean.Of(found.finite_count, (std::max)((std::max)(0.0, low), -high),
                                 (std::max)(high, -low));
    return found;
  }

  Statistics found;
  Mean mean;
  Mean abs_mean;
};

template <typename Format>
class FloatTotals {
 public:
  explicit FloatTotals(Path path) : path_(path) {}

  void Add(Block block) {
    constexpr size_t kLanes = kWidestVector / sizeof(Bits);
    const size_t tail = block.count % kLanes;
    if (block.count > tail) AddVectors({block.data, block.count - tail});
    if (tail == 0) return;
    Bits padded[kLanes];
    std::memset(padded, 0xff, sizeof(padded));  // NaNs, which are then taken off the counts
    std::memcpy(padded, block.data + (block.count - tail) * sizeof(Bits), tail * sizeof(Bits));
    masked_ = true;
    AddVectors({reinterpret_cast<const char*>(padded), kLanes});
    totals_.found.count -= static_cast<int64_t>(kLanes - tail);
    totals_.found.nan_count -= static_cast<int64_t>(kLanes - tail);
  }

  Statistics Finish() {
    if (low_ <= high_) totals_.Include(ValueOf(low_), ValueOf(high_));
    return totals_.Finish();
  }

 private:
  using Bits = typename Format::Bits;

  static Scalar ValueOf(int64_t extreme) {
    const auto size = static_cast<Bits>(Magnitude(extreme));
    std::conditional_t<sizeof(Bits) == 8, double, float> value = 0;
    Decode(Format::kDType, {reinterpret_cast<const char*>(&size), 1}, &value);
    return extreme < 0 ? -value : value;
  }

  static bool Reaches(const Tally& tally, int64_t magnitude) {
    return tally.high >= magnitude || tally.low <= -magnitude;
  }

  // Tries the faster all-finite kernel first, unless the previous block had a NaN or infinity.
  void AddVectors(Block block) {
    Tally tally;
    if (!masked_) tally = RunKernel<TallyKernel<Format, false>>(path_, block);
    if (masked_ || Reaches(tally, Format::kInfinity)) {
      tally = RunKernel<TallyKernel<Format, true>>(path_, block);
      masked_ = tally.non_finite > 0;
    }
    Statistics& found = totals_.found;
    found.count += static_cast<int64_t>(block.count);
    found.nan_count += tally.non_finite - tally.pos_inf - tally.neg_inf;
    found.pos_inf_count += tally.pos_inf;
    found.neg_inf_count += tally.neg_inf;
    found.zero_count += tally.zero;
    found.positive_count += tally.positive;
    if (tally.non_finite == static_cast<int64_t>(block.count)) return;
    low_ = (std::min)(low_, tally.low);
    high_ = (std::max)(high_, tally.high);
    if (sizeof(Bits) == 8 && Reaches(tally, Mean::kHugeBits)) return AddHuge(block);
    totals_.mean.Add(tally.sum);
    totals_.abs_mean.Add(tally.abs_sum);
  }

  /// Sums a block of doubles that may have overflowed the kernel's sums.
  OPVET_COLD void AddHuge(Block block) {
    for (size_t i = 0; i < block.count; ++i) {
      const auto bits = LoadElement<uint64_t>(block.data, i);
      const uint64_t size = bits & ~kSignBit;
      if (size >= kInfinityBits) continue;
      const auto add = size >= uint64_t{Mean::kHugeBits} ? &Mean::AddHuge : &Mean::Add;
      (totals_.mean.*add)(FromBits(bits));
      (totals_.abs_mean.*add)(FromBits(size));
    }
  }

  Totals totals_;
  int64_t low_ = kHighest<int64_t>;
  int64_t high_ = kLowest<int64_t>;
  Path path_;
  bool masked_ = false;
};

template <typename T>
Statistics SummarizeIntegers(const TensorView& tensor, Path path) {
  Totals totals;
  for (Cursor cursor(tensor, Walk::kAnyOrder); !cursor.done();) {
    const Block block = cursor.Next();
    const IntegerTally<T> tally = RunKernel<IntegerKernel<T>>(path, block);
    const auto count = static_cast<int64_t>(block.count);
    totals.found.count += count;
    totals.found.zero_count += tally.zero;
    totals.found.positive_count += count - tally.zero - tally.negative;
    totals.Include(tally.low, tally.high);
    totals.mean.Add(static_cast<double>(tally.upper_sum) * 0x1p32);
    totals.mean.Add(static_cast<double>(tally.sum));
    totals.abs_mean.Add(static_cast<double>(tally.upper_abs_sum) * 0x1p32);
    totals.abs_mean.Add(static_cast<double>(tally.abs_sum));
  }
  return totals.Finish();
}

/// Any byte other than 0 is true.
inline Statistics SummarizeBools(const TensorView& tensor, Path path) {
  Statistics found = SummarizeIntegers<uint8_t>(tensor, path);
  if (found.count == 0) return found;
  found.min = Scalar(found.zero_count == 0);
  found.max = Scalar(found.positive_count > 0);
  found.mean = static_cast<double>(found.positive_count) / static_cast<double>(found.count);
  found.abs_mean = found.mean;
  return found;
}

/// Requires `CheckReadable` and `StandardFloatMode`.
OPVET_NOINLINE inline Statistics Summarize(const TensorView& tensor, Path path = FastestPath()) {
  if (HasFloatFormat(tensor.dtype())) {
    return VisitFloatFormat(tensor.dtype(), [&](auto format) {
      FloatTotals<decltype(format)> totals(path);
      for (Cursor cursor(tensor, Walk::kAnyOrder); !cursor.done();) totals.Add(cursor.Next());
      return totals.Finish();
    });
  }
  switch (tensor.dtype()) {
      // clang-format off
    case DType::kBool:   return SummarizeBools(tensor, path);
    case DType::kInt8:   return SummarizeIntegers<int8_t>(tensor, path);
    case DType::kInt16:  return SummarizeIntegers<int16_t>(tensor, path);
    case DType::kInt32:  return SummarizeIntegers<int32_t>(tensor, path);
    case DType::kInt64:  return SummarizeIntegers<int64_t>(tensor, path);
    case DType::kUInt8:  return SummarizeIntegers<uint8_t>(tensor, path);
    case DType::kUInt16: return SummarizeIntegers<uint16_t>(tensor, path);
    case DType::kUInt32: return SummarizeIntegers<uint32_t>(tensor, path);
    case DType::kUInt64: return SummarizeIntegers<uint64_t>(tensor, path);
    default:             break;
      // clang-format on
  }
  FloatTotals<Float32Format> totals(path);
  for (Decoder<float> float8(tensor, Walk::kAnyOrder); float8.Next();) totals.Add(float8.block());
  return totals.Finish();
}

}  // namespace detail

/// Reads a tensor once, and allocates nothing.
inline Result<Statistics> ComputeStatistics(const TensorView& tensor) {
  OPVET_RETURN_IF_ERROR(detail::CheckReadable("tensor", tensor));
  const detail::StandardFloatMode mode;
  return detail::Summarize(tensor);
}

}  // namespace opvet

OPVET_DETAIL_PRINTABLE(Statistics);
