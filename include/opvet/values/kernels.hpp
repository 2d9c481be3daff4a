// Vectorized loops over one block. They detect NaN, infinity, sign and order from the bits, with
// integer instructions, so no floating-point flag can change a result.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#include "opvet/values/cursor.hpp"
#include "opvet/values/floats.hpp"
#include "opvet/values/simd.hpp"

namespace opvet::detail {

/// Sets the sign bit of each lane of `flags` where `raw` is NaN or infinite: only for those does
/// the addition carry into the sign bit.
template <typename Format, typename Lanes>
OPVET_ALWAYS_INLINE void FlagNonFinite(const Lanes& raw, Lanes& flags) {
  using Lane = std::make_unsigned_t<typename Format::Bits>;
  constexpr Lane kMagnitude = Format::kMagnitude;
  constexpr Lane kHeadroom = Format::kMagnitude - Format::kInfinity + 1;
  flags |= (raw & kMagnitude) + kHeadroom;
}

template <typename Lane, typename Lanes>
OPVET_ALWAYS_INLINE bool AnySignBit(const Lanes& flags) {
  constexpr uint64_t kSigns = ~uint64_t{0} / kHighest<Lane> << (8 * sizeof(Lane) - 1);
  return (FoldLanes<uint64_t>(flags, [](uint64_t a, uint64_t b) { return a | b; }) & kSigns) != 0;
}

/// Loads the last `bytes` of a block, fewer than a vector, with zeros after them.
template <typename V>
OPVET_ALWAYS_INLINE void LoadTail(const char* data, size_t bytes, V& out) {
  char padded[sizeof(V)] = {};
  std::memcpy(padded, data, bytes);
  std::memcpy(&out, padded, sizeof(V));
}

/// Whether every element is finite.
template <typename Format>
struct FiniteKernel {
  template <typename Isa>
  OPVET_ALWAYS_INLINE static bool Run(Block block) {
    using Lane = std::make_unsigned_t<typename Format::Bits>;
    const size_t bytes = block.count * sizeof(Lane);
    Vector<Lane, Isa> raw;
    Vector<Lane, Isa> flags{};
    size_t at = 0;
    for (; at + Isa::kBytes <= bytes; at += Isa::kBytes) {
      LoadVector(block.data + at, raw);
      FlagNonFinite<Format>(raw, flags);
    }
    if (at < bytes) {
      LoadTail(block.data + at, bytes - at, raw);
      FlagNonFinite<Format>(raw, flags);
    }
    return !AnySignBit<Lane>(flags);
  }
};

/// Whether every element is finite and within `atol + rtol * |expected|`, in float64.
template <typename Format, typename Parts = PartsOf<Format>>
struct CloseKernel;

template <typename Format, size_t... kPart>
struct CloseKernel<Format, std::index_sequence<kPart...>> {
  template <typename Isa>
  OPVET_ALWAYS_INLINE static bool Run(Block actual, Block expected, double rtol, double atol) {
    using Lane = std::make_unsigned_t<typename Format::Bits>;
    const size_t bytes = actual.count * sizeof(Lane);
    Vector<Lane, Isa> a;
    Vector<Lane, Isa> b;
    Vector<Lane, Isa> flags{};
    Vector<uint64_t, Isa> excess{};
    size_t at = 0;
    for (; at + Isa::kBytes <= bytes; at += Isa::kBytes) {
      LoadVector(actual.data + at, a);
      LoadVector(expected.data + at, b);
      Compare<Isa>(a, b, rtol, atol, flags, excess);
    }
    if (at < bytes) {
      LoadTail(actual.data + at, bytes - at, a);
      LoadTail(expected.data + at, bytes - at, b);
      Compare<Isa>(a, b, rtol, atol, flags, excess);
    }
    return !AnySignBit<Lane>(flags) && !AnySignBit<uint64_t>(excess);
  }

  template <typename Isa, typename Lanes, typename Words>
  OPVET_ALWAYS_INLINE static void Compare(const Lanes& a, const Lanes& b, double rtol, double atol,
                                          Lanes& flags, Words& excess) {
    using Doubles = Vector<double, Isa>;
    FlagNonFinite<Format>(a, flags);
    FlagNonFinite<Format>(b, flags);
    Doubles x[sizeof...(kPart)];
    Doubles y[sizeof...(kPart)];
    WidenToDoubles<Format, Isa>(BytesOf(a), x);
    WidenToDoubles<Format, Isa>(BytesOf(b), y);
    const Doubles limits[] = {(
        atol + rtol * reinterpret_cast<Doubles>(reinterpret_cast<Words>(y[kPart]) & ~kSignBit))...};
    // Subtracting the bit patterns sets the sign bit where a difference exceeds its limit.
    excess |= ((reinterpret_cast<Words>(limits[kPart]) -
                (reinterpret_cast<Words>(x[kPart] - y[kPart]) & ~kSignBit)) |
               ...);
  }
};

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
};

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
    // The float min and max follow from three integer extremes of the raw bits.
    Signed most_positive{};
    Unsigned most_negative{};
    Unsigned innermost{};
    most_positive = ~most_positive;  // nvcc 13 crashes on `~Signed{}`
    innermost = ~innermost;
    Signed positive{}, zero{}, non_finite{}, pos_inf{}, neg_inf{};  // a true comparison is -1
    Doubles sum{}, abs_sum{};
    for (size_t at = 0; at < block.count * sizeof(Bits); at += Isa::kBytes) {
      Signed raw;
      LoadVector(block.data + at, raw);
      const Signed size = raw & Format::kMagnitude;
      Signed ones = raw;  // non-finite lanes become all ones here, and zero in `raw`
      if constexpr (kMasked) {
        const Signed skipped = size > static_cast<Bits>(Format::kInfinity - 1);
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
      sum += (parts[kPart] + ...);
      abs_sum +=
          (reinterpret_cast<Doubles>(reinterpret_cast<Words>(parts[kPart]) & ~kSignBit) + ...);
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
            FoldLanes<double>(abs_sum, add)};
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

}  // namespace opvet::detail
