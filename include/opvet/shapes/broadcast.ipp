#pragma once

#include <cstddef>

#include "opvet/shapes/broadcast.hpp"

namespace opvet {
namespace detail {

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

OPVET_INLINE void BroadcastAnyPair(ShapeView a, ShapeView b, Result<Shape>* result) {
  Report report = CheckShape(a, "a");
  if (!report.Merge(CheckShape(b, "b")).ok()) return result->Merge(std::move(report));
  *result = BroadcastChecked(
      {a, b}, [&](size_t index) { return index == 0 ? a.label_or("a") : b.label_or("b"); });
}

}  // namespace detail

OPVET_INLINE Result<Shape> BroadcastAll(ShapeListView shapes) {
  OPVET_RETURN_IF_ERROR(detail::CheckShapes(shapes));
  return detail::BroadcastChecked(shapes, [shapes](size_t index) { return shapes.label(index); });
}

OPVET_INLINE Result<Shape> BroadcastTo(ShapeView x, ShapeView target) {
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
