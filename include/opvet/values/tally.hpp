// Vectorized loops that count and sum one block. They detect NaN, infinity, sign and order from the
// bits, with integer instructions, so no floating-point flag can change a result.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#include "opvet/values/cursor.hpp"
#include "opvet/values/floats.hpp"
#include "opvet/values/moments.hpp"
#include "opvet/values/simd.hpp"

namespace opvet::detail {

/// `TallyKernel`'s result for a block. `low` and `high` are the bits of a magnitude, negated for a
/// negative value, and are meaningless if no element is finite.
struct Tally {
  int64_t low = 0;
  int64_t high = 0;
  int64_t positive = 0;
  int64_t zero = 0;
  int64_t non_finite = 0;
  int64_t pos_inf = 0;
  int64_t neg_inf = 0;
  double sum = 0;
  double abs_sum = 0;
  double squares = 0;
};

/// Adds one, two or four vectors to `sum`, in the shortest chain of additions.
template <typename Doubles, size_t kCount>
OPVET_ALWAYS_INLINE void AddPairwise(const Doubles (&terms)[kCount], Doubles& sum) {
  if constexpr (kCount == 4) {
    sum += (terms[0] + terms[1]) + (terms[2] + terms[3]);
  } else if constexpr (kCount == 2) {
    sum += terms[0] + terms[1];
  } else {
    sum += terms[0];
  }
}

/// Tallies a block whose size is a multiple of `kWidestVector`. Unless `kMasked` it assumes that
/// every element is finite; the caller verifies that from `low` and `high`.
template <typename Format, bool kMasked, typename Parts = PartsOf<Format>>
struct TallyKernel;

template <typename Format, bool kMasked, size_t... kPart>
struct TallyKernel<Format, kMasked, std::index_sequence<kPart...>> {
  using Bits = typename Format::Bits;
  using UnsignedBits = std::make_unsigned_t<Bits>;

  template <typename Isa>
  OPVET_ALWAYS_INLINE static Tally Run(Block block) {
    using Signed = Vector<Bits, Isa>;
    using Unsigned = Vector<UnsignedBits, Isa>;
    using Doubles = Vector<double, Isa>;
    using Words = Vector<uint64_t, Isa>;
    constexpr auto kNegativeInfinity = static_cast<Bits>(Format::kInfinity | ~Format::kMagnitude);
    constexpr auto kLargest = static_cast<Bits>(Format::kInfinity - 1);
    // The float min and max follow from three integer extremes of the raw bits.
    Signed most_positive{};
    Unsigned most_negative{};
    Unsigned innermost{};
    most_positive = ~most_positive;  // nvcc 13 crashes on `~Signed{}`
    innermost = ~innermost;
    Signed positive{}, zero{}, non_finite{}, pos_inf{}, neg_inf{};  // a true comparison is -1
    Doubles sum{}, abs_sum{};
    // Two, to hide the latency of a multiply-add. Masked, float32 has a register for only one.
    Doubles squares[2] = {};
    OPVET_DETAIL_UNROLL_TWICE
    for (size_t at = 0; at < block.count * sizeof(Bits); at += Isa::kBytes) {
      Signed raw;
      LoadVector(block.data + at, raw);
      const Signed size = raw & Format::kMagnitude;
      Signed ones = raw;  // non-finite lanes become all ones here, and zero in `raw`
      if constexpr (kMasked) {
        // A shift, since GCC would turn the masks of a comparison into slower blends.
        const Signed skipped = (kLargest - size) >> (8 * sizeof(Bits) - 1);
        non_finite -= skipped;
        pos_inf -= raw == Format::kInfinity;
        neg_inf -= raw == kNegativeInfinity;
        ones |= skipped;
        raw &= ~skipped;
      }
      const auto inner = reinterpret_cast<Unsigned>(ones);
      const auto outer = reinterpret_cast<Unsigned>(raw);
      most_positive = most_positive > ones ? most_positive : ones;
      most_negative = most_negative > outer ? most_negative : outer;
      innermost = innermost < inner ? innermost : inner;
      positive -= raw > 0;
      zero -= size == 0;
      Doubles parts[sizeof...(kPart)];
      WidenToDoubles<Format, Isa>(kMasked ? BytesOf(raw) : block.data + at, parts);
      (Isa::AddSquare(parts[kPart], squares[kMasked ? kPart / 2 : kPart % 2]), ...);
      AddPairwise(parts, sum);
      const Doubles sizes[] = {
          reinterpret_cast<Doubles>(reinterpret_cast<Words>(parts[kPart]) & ~kSignBit)...};
      AddPairwise(sizes, abs_sum);
    }
    const auto larger = [](auto a, auto b) { return a > b ? a : b; };
    const auto smaller = [](auto a, auto b) { return a < b ? a : b; };
    const auto top = FoldLanes<Bits>(most_positive, larger);
    const auto bottom = static_cast<Bits>(FoldLanes<UnsignedBits>(most_negative, larger));
    const auto middle = static_cast<Bits>(FoldLanes<UnsignedBits>(innermost, smaller));
    const auto ordered = [](Bits bits) -> int64_t {
      return bits < 0 ? -(bits & Format::kMagnitude) : bits;
    };
    const auto add = [](auto a, auto b) { return a + b; };
    return {ordered(bottom < 0 ? bottom : middle),
            ordered(top >= 0 ? top : middle),
            FoldLanes<Bits>(positive, add),
            FoldLanes<Bits>(zero, add),
            kMasked ? FoldLanes<Bits>(non_finite, add) : 0,
            kMasked ? FoldLanes<Bits>(pos_inf, add) : 0,
            kMasked ? FoldLanes<Bits>(neg_inf, add) : 0,
            FoldLanes<double>(sum, add),
            FoldLanes<double>(abs_sum, add),
            FoldLanes<double>(squares[0] + squares[1], add)};
  }
};

/// Sums `x * scale - center` and its square over the `finite` elements of a block like that of
/// `TallyKernel`. `pivot` is the bits of the element for which that is 0.
template <typename Format, typename Parts = PartsOf<Format>>
struct DeviationKernel;

template <typename Format, size_t... kPart>
struct DeviationKernel<Format, std::index_sequence<kPart...>> {
  using Bits = typename Format::Bits;

  template <typename Isa>
  OPVET_ALWAYS_INLINE static Deviations Run(Block block, int64_t finite, Bits pivot, double scale,
                                            double center) {
    using Doubles = Vector<double, Isa>;
    Doubles sums[2] = {};
    Doubles squares[2] = {};
    for (size_t at = 0; at < block.count * sizeof(Bits); at += Isa::kBytes) {
      Vector<Bits, Isa> raw;
      std::memcpy(&raw, block.data + at, sizeof(raw));
      const Vector<Bits, Isa> kept = (raw & Format::kMagnitude) < Format::kInfinity;
      raw = (raw & kept) | (pivot & ~kept);
      Doubles parts[sizeof...(kPart)];
      WidenToDoubles<Format, Isa>(BytesOf(raw), parts);
      ((parts[kPart] = parts[kPart] * scale - center), ...);
      __asm__("" : "+m"(parts));  // or -ffast-math may add first and subtract afterwards
      ((sums[kPart % 2] += parts[kPart]), ...);
      (Isa::AddSquare(parts[kPart], squares[kPart % 2]), ...);
    }
    const auto add = [](double a, double b) { return a + b; };
    return {finite, FoldLanes<double>(sums[0] + sums[1], add),
            FoldLanes<double>(squares[0] + squares[1], add)};
  }
};

/// `IntegerKernel`'s result. Sums of a 64-bit type are split into 32-bit halves to avoid overflow.
template <typename T>
struct IntegerTally {
  T low = kHighest<T>;
  T high = kLowest<T>;
  int64_t zero = 0;
  int64_t negative = 0;
  int64_t sum = 0;
  int64_t abs_sum = 0;
  int64_t upper_sum = 0;  // in units of 2^32
  int64_t upper_abs_sum = 0;
};

/// Plain loops, which a compiler vectorises even at -O2 when it knows their length.
template <typename T>
struct IntegerKernel {
  template <typename Isa>
  OPVET_ALWAYS_INLINE static IntegerTally<T> Run(Block block) {
    constexpr size_t kFull = kBlockBytes / sizeof(T);
    return block.count == kFull ? Loop(block.data, kFull) : Loop(block.data, block.count);
  }

  OPVET_ALWAYS_INLINE static IntegerTally<T> Loop(const char* data, size_t count) {
    using Sum = std::conditional_t<sizeof(T) <= 2, int32_t, int64_t>;  // enough for one block
    T low = kHighest<T>;
    T high = kLowest<T>;
    Sum zero = 0, negative = 0, sum = 0, abs_sum = 0, upper_sum = 0, upper_abs_sum = 0;
    for (size_t i = 0; i < count; ++i) {
      const auto value = LoadElement<T>(data, i);
      low = value < low ? value : low;
      high = value > high ? value : high;
      zero += value == 0;
      negative += IsNegative(value);
      if constexpr (sizeof(T) < 8) {
        const auto wide = static_cast<Sum>(+value);
        sum += wide;
        abs_sum += wide < 0 ? -wide : wide;
      } else {
        sum += static_cast<uint32_t>(value);
        upper_sum += static_cast<Sum>(value >> 32U);
        abs_sum += static_cast<uint32_t>(Magnitude(value));
        upper_abs_sum += static_cast<Sum>(Magnitude(value) >> 32U);
      }
    }
    return {low, high, zero, negative, sum, abs_sum, upper_sum, upper_abs_sum};
  }
};

/// The deviations of integers from `low`, the least of them. Requires that each is below 2^32.
template <typename T>
struct IntegerDeviationKernel {
  template <typename Isa>
  OPVET_ALWAYS_INLINE static Deviations Run(Block block, T low) {
    constexpr size_t kFull = kBlockBytes / sizeof(T);
    return block.count == kFull ? Loop(block.data, kFull, low) : Loop(block.data, block.count, low);
  }

  OPVET_ALWAYS_INLINE static Deviations Loop(const char* data, size_t count, T low) {
    using Sum = std::conditional_t<sizeof(T) == 1, uint32_t, uint64_t>;  // enough for one block
    Sum sum = 0, squares = 0, upper_squares = 0;
    for (size_t i = 0; i < count; ++i) {
      const uint32_t deviation =
          static_cast<uint32_t>(+LoadElement<T>(data, i)) - static_cast<uint32_t>(+low);
      sum += deviation;
      if constexpr (sizeof(T) <= 2) {
        squares += static_cast<Sum>(deviation * deviation);
      } else {
        const uint64_t square = uint64_t{deviation} * deviation;
        squares += square & 0xffffffffU;
        upper_squares += square >> 32U;
      }
    }
    return {static_cast<int64_t>(count), static_cast<double>(sum),
            static_cast<double>(upper_squares) * 0x1p32 + static_cast<double>(squares)};
  }
};

}  // namespace opvet::detail
