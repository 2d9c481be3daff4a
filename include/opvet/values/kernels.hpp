// Vectorized tests of one block. They detect NaN, infinity and order from the bits, with integer
// instructions, so no floating-point flag can change a result.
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

}  // namespace opvet::detail
