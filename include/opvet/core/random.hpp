#pragma once

#include <cstddef>
#include <cstdint>

namespace opvet::detail {

/// SplitMix64. Unlike the standard distributions, it draws the same numbers with every compiler.
/// So never draw twice in one call's arguments, whose order is unspecified.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  /// In [0, count). Requires `count > 0`.
  size_t Below(size_t count) {
    uint64_t bits = state_ += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30U) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27U) * 0x94d049bb133111ebU;
    return static_cast<size_t>((bits ^ bits >> 31U) % count);
  }

  /// In [low, high].
  int64_t Between(int64_t low, int64_t high) {
    return low + static_cast<int64_t>(Below(static_cast<size_t>(high - low) + 1));
  }

  bool OneIn(size_t count) { return Below(count) == 0; }

  /// Requires a list that is not empty.
  template <typename List>
  decltype(auto) Pick(List& list) {
    return list[Below(list.size())];
  }

 private:
  uint64_t state_;
};

}  // namespace opvet::detail
