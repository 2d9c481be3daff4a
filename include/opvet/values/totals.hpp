// Accumulates statistics block by block.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include "opvet/values/decode.hpp"
#include "opvet/values/moments.hpp"
#include "opvet/values/statistics.hpp"
#include "opvet/values/tally.hpp"

namespace opvet::detail {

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
    found.abs_max = (std::max)(std::fabs(low), std::fabs(high));
    found.abs_mean =
        abs_mean.Of(found.finite_count, (std::max)((std::max)(0.0, low), -high), *found.abs_max);
    found.norm = moments.norm();
    found.stddev = moments.stddev();
    return found;
  }

  Statistics found;
  Mean mean;
  Mean abs_mean;
  Moments moments;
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
    AddVectors(BlockOf(padded, kLanes));
    totals_.found.count -= static_cast<int64_t>(kLanes - tail);
    totals_.found.nan_count -= static_cast<int64_t>(kLanes - tail);
  }

  Statistics Finish() {
    if (low_ <= high_) totals_.Include(ValueOf(low_), ValueOf(high_));
    return totals_.Finish();
  }

 private:
  using Bits = typename Format::Bits;

  static double ValueOf(int64_t extreme) {
    const auto size = static_cast<Bits>(Magnitude(extreme));
    std::conditional_t<sizeof(Bits) == 8, double, float> value = 0;
    Decode(Format::kDType, BlockOf(&size, 1), &value);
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
    AddMoments(block, tally);
    if (sizeof(Bits) == 8 && Reaches(tally, Mean::kHugeBits)) return AddHuge(block);
    totals_.mean.Add(tally.sum);
    totals_.abs_mean.Add(tally.abs_sum);
  }

  /// The tally's sum of squares serves for most data. Where it would cancel, overflow or underflow,
  /// the block is read again, from the cache, with its min for a pivot.
  void AddMoments(Block block, const Tally& tally) {
    const int64_t finite = static_cast<int64_t>(block.count) - tally.non_finite;
    const double low = ValueOf(tally.low);
    const double scale = totals_.moments.Rescale((std::max)(-low, ValueOf(tally.high)));
    if (tally.low == tally.high) return totals_.moments.Add(low, {finite, 0, 0});
    const Deviations from_zero{finite, tally.sum, tally.squares};
    if (scale == 1 && from_zero.is_accurate()) return totals_.moments.Add(0.0, from_zero);
    const auto pivot = static_cast<Bits>(tally.low < 0 ? -tally.low | kLowest<Bits> : tally.low);
    totals_.moments.Add(low, RunKernel<DeviationKernel<Format>>(path_, block, finite, pivot, scale,
                                                                Opaque(low * scale)));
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

/// The statistics of the float64s whose bits `produce` passes, one by one, to its argument.
template <typename Produce>
Statistics SummarizeBits(Path path, const Produce& produce) {
  FloatTotals<Float64Format> totals(path);
  uint64_t batch[kBufferBytes / sizeof(uint64_t)];
  size_t size = 0;
  const auto flush = [&] { totals.Add(BlockOf(batch, std::exchange(size, 0))); };
  produce([&](uint64_t bits) {
    batch[size++] = bits;
    if (size == std::size(batch)) flush();
  });
  flush();
  return totals.Finish();
}

}  // namespace opvet::detail
