#pragma once

#include <cstdint>

namespace opvet::detail {

/// A checker's answer. Two values beyond true and false make negation right: an unknown size
/// passes both a bound and its opposite, and NaN fails both. Ordered from worst to best.
enum class Verdict : uint8_t { kInvalid, kFalse, kUnknown, kTrue };

constexpr Verdict ToVerdict(bool holds) { return holds ? Verdict::kTrue : Verdict::kFalse; }
constexpr bool Passes(Verdict verdict) { return verdict >= Verdict::kUnknown; }

constexpr Verdict Both(Verdict a, Verdict b) { return a < b ? a : b; }

constexpr Verdict Either(Verdict a, Verdict b) {
  if (!Passes(a) && !Passes(b)) return Both(a, b);
  return a < b ? b : a;
}

constexpr Verdict Negate(Verdict verdict) {
  if (verdict == Verdict::kTrue) return Verdict::kFalse;
  return verdict == Verdict::kFalse ? Verdict::kTrue : verdict;
}

}  // namespace opvet::detail
