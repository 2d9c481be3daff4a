// NumPy's broadcasting: shapes align at the right, and a size of 1 matches any.
#pragma once

#include <cstdint>

#include "opvet/core/result.hpp"
#include "opvet/core/shape.hpp"
#include "opvet/core/shape_list.hpp"
#include "opvet/shapes/common.hpp"

namespace opvet {
namespace detail {

inline Condition Broadcasts(const Dim& a, const Dim& b) {
  return Condition::Equal(a, b) || Condition::Equal(a, 1) || Condition::Equal(b, 1);
}

inline bool RequireBroadcast(const Dim& a, const Dim& b, Report* report) {
  return a == b || a == 1 || b == 1 || Require(Broadcasts(a, b), report);
}

/// Requires sizes that broadcast. Of two named ones the greater is the result, unless either may be
/// 0, which a 1 does not stretch.
inline Dim BroadcastSizes(const Dim& a, const Dim& b) {
  if (a == 1) return b;
  if (b == 1 || a == b || a.is_known()) return a;
  if (b.is_known()) return b;
  return BoundsOf(a).low >= 1 && BoundsOf(b).low >= 1 ? Max(a, b) : Dim();
}

void BroadcastAnyPair(ShapeView a, ShapeView b, Result<Shape>* result);

/// Fast path: every size is known and they broadcast. Returns false to fall back to the general
/// path.
OPVET_ALWAYS_INLINE bool BroadcastKnownPair(const ShapeView& a, const ShapeView& b, Shape* out) {
  const int64_t rank = a.rank() > b.rank() ? a.rank() : b.rank();
  if (OPVET_UNLIKELY(!a.has_rank() || !b.has_rank() || rank > kMaxRank)) return false;
  for (int64_t i = a.rank() - rank, j = b.rank() - rank; i < a.rank(); ++i, ++j) {
    const int64_t x = i < 0 ? 1 : a.size(i);
    const int64_t y = j < 0 ? 1 : b.size(j);
    if (OPVET_UNLIKELY(x < 0 || y < 0 || (x != y && x != 1 && y != 1))) return false;
    out->push_back(x == 1 ? y : x);
  }
  return true;
}

}  // namespace detail

/// The shape that `a` and `b` broadcast to.
OPVET_ALWAYS_INLINE Result<Shape> Broadcast(ShapeView a, ShapeView b) {
  Result<Shape> result(std::in_place);
  if (!detail::BroadcastKnownPair(a, b, &*result)) detail::BroadcastAnyPair(a, b, &result);
  return result;
}

/// The shape that all of `shapes` broadcast to; a scalar if there are none.
Result<Shape> BroadcastAll(ShapeListView shapes);

/// Checks that `x` broadcasts to `target`, and not the other way. Gives the target, with any size
/// filled in that `x` determines.
Result<Shape> BroadcastTo(ShapeView x, ShapeView target);

}  // namespace opvet

#ifndef OPVET_COMPILED
#include "opvet/shapes/broadcast.ipp"
#endif
