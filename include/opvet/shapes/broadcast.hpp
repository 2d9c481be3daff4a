// NumPy's broadcasting: shapes align at the right, and a size of 1 matches any.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "opvet/core/result.hpp"
#include "opvet/core/shape.hpp"
#include "opvet/core/shape_list.hpp"
#include "opvet/shapes/common.hpp"

namespace opvet {
namespace detail {

inline bool Broadcastable(const Dim& a, const Dim& b) {
  return !Conflict(a, b) || a == 1 || b == 1;
}

/// Requires `Broadcastable(a, b)`. Of two different names either may be 1, so neither is the
/// result.
inline Dim BroadcastSizes(const Dim& a, const Dim& b) {
  if (a == 1) return b;
  if (b == 1 || a == b || a.is_known()) return a;
  return b.is_known() ? b : Dim();
}

/// Blames `shapes[index]`, whose `axis` conflicts with an earlier shape.
template <typename Label>
OPVET_COLD Report ExplainBroadcast(ShapeListView shapes, size_t index, int64_t axis,
                                   const Label& label) {
  const ShapeView shape = shapes[index];
  for (size_t i = 0;; ++i) {
    const int64_t other = axis + shapes[i].rank() - shape.rank();
    if (other < 0 || Broadcastable(shapes[i][other], shape[axis])) continue;
    return WrongSizeFrom(code::kNotBroadcastable, label(index), shape, axis,
                         Format("1 or {}", {shapes[i][other]}), label(i), shapes[i]);
  }
}

/// Requires well-formed shapes. `label(index)` names one of them.
template <typename Label>
Result<Shape> BroadcastChecked(ShapeListView shapes, const Label& label) {
  int64_t rank = 0;
  bool has_rank = true;
  for (const ShapeView shape : shapes) {
    has_rank = has_rank && shape.has_rank();
    if (shape.rank() > rank) rank = shape.rank();
  }
  Shape out;
  for (int64_t axis = 0; axis < rank; ++axis) out.push_back(1);
  Report report;
  for (size_t i = 0; i < shapes.size(); ++i) {
    const ShapeView shape = shapes[i];
    const int64_t offset = rank - shape.rank();
    int64_t axis = shape.rank() - 1;
    while (axis >= 0 && Broadcastable(out[offset + axis], shape[axis])) --axis;
    if (axis >= 0) {
      report.Merge(ExplainBroadcast(shapes, i, axis, label));
      continue;
    }
    for (axis = 0; axis < shape.rank(); ++axis) {
      out[offset + axis] = BroadcastSizes(out[offset + axis], shape[axis]);
    }
  }
  return {has_rank ? std::move(out) : Shape::UnknownRank(), std::move(report)};
}

OPVET_NOINLINE inline void BroadcastAnyPair(ShapeView a, ShapeView b, Result<Shape>* result) {
  Report report = CheckShape(a, "a");
  if (!report.Merge(CheckShape(b, "b")).ok()) return result->Merge(std::move(report));
  *result = BroadcastChecked(
      {a, b}, [&](size_t index) { return index == 0 ? a.label_or("a") : b.label_or("b"); });
}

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
inline Result<Shape> BroadcastAll(ShapeListView shapes) {
  OPVET_RETURN_IF_ERROR(detail::CheckShapes(shapes));
  return detail::BroadcastChecked(shapes, [shapes](size_t index) { return shapes.label(index); });
}

/// Checks that `x` broadcasts to `target`, and not the other way. Gives the target, with any size
/// filled in that `x` determines.
inline Result<Shape> BroadcastTo(ShapeView x, ShapeView target) {
  Report report = detail::CheckShape(x, "x");
  if (!report.Merge(detail::CheckShape(target, "target")).ok()) return report;
  Shape out(target);
  if (!x.has_rank() || !target.has_rank()) return out;
  const int64_t offset = target.rank() - x.rank();
  if (offset < 0) {
    return detail::Mismatch(detail::code::kNotBroadcastable, x.label_or("x"),
                            "{2} has rank {0}, expected {1} from `{3}` {4}",
                            {x.rank(), detail::Format("at most {}", {target.rank()}), x,
                             target.label_or("target"), target});
  }
  for (int64_t axis = x.rank() - 1; axis >= 0; --axis) {
    const int64_t size = x.size(axis);
    if (size < 0 || size == 1) continue;
    Dim& wanted = out[offset + axis];
    if (detail::Conflict(size, wanted)) {
      return detail::WrongSizeFrom(detail::code::kNotBroadcastable, x.label_or("x"), x, axis,
                                   detail::Format(wanted == 1 ? "1" : "1 or {}", {wanted}),
                                   target.label_or("target"), target);
    }
    wanted = size;
  }
  return out;
}

}  // namespace opvet
