#pragma once

#include <cstddef>
#include <utility>

#include "opvet/shapes/broadcast.hpp"
#include "opvet/shapes/odd_one_out.hpp"

namespace opvet {
namespace detail {

/// Blames `shapes[index]`, whose `axis` conflicts with `expected`, which the earlier ones give.
template <typename Label>
OPVET_COLD Report ExplainBroadcast(ShapeListView shapes, size_t index, int64_t axis,
                                   const Dim& expected, const Label& label) {
  const ShapeView shape = shapes[index];
  for (size_t i = 0; i < index; ++i) {
    const int64_t other = axis + shapes[i].rank() - shape.rank();
    if (other < 0 || !Broadcasts(shapes[i][other], shape[axis]).is_false()) continue;
    return WrongSizeFrom(code::kNotBroadcastable, label(index), shape, axis,
                         Format("1 or {}", {shapes[i][other]}), label(i), shapes[i]);
  }
  return WrongSize(code::kNotBroadcastable, label(index), shape, axis,
                   Format("1 or {}", {expected}));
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
    while (axis >= 0 && RequireBroadcast(out[offset + axis], shape[axis], &report)) --axis;
    if (axis >= 0) {
      report.Merge(ExplainBroadcast(shapes, i, axis, out[offset + axis], label));
      continue;
    }
    for (axis = 0; axis < shape.rank(); ++axis) {
      out[offset + axis] = BroadcastSizes(out[offset + axis], shape[axis]);
    }
  }
  return {has_rank ? std::move(out) : Shape::UnknownRank(), std::move(report)};
}

/// The error of the shape at `*outvoted`, if others outvote it at the axis `back` from the end.
OPVET_COLD inline Report FindOutvoted(const ShapeListView& shapes, int64_t back, size_t* outvoted) {
  const auto vote = [&](size_t i) {
    const int64_t size = shapes[i].rank() < back ? -1 : shapes[i].size(shapes[i].rank() - back);
    return size == 1 ? -1 : size;
  };
  size_t origin = 0;
  while (origin < shapes.size() && vote(origin) < 0) ++origin;
  const HeapVector<size_t> faction = Outvoters(shapes.size(), origin, vote);
  if (faction.empty()) return {};
  *outvoted = origin;
  return CiteShapes(WrongSize(code::kNotBroadcastable, shapes.label(origin), shapes[origin],
                              shapes[origin].rank() - back, Format("1 or {}", {vote(faction[0])})),
                    shapes, faction);
}

/// The errors of shapes that do not broadcast, with the blame on one that the others outvote.
/// `errors` are those that compare each with the earlier ones.
OPVET_COLD inline Report BlameOddShape(const ShapeListView& shapes, const Report& errors) {
  int64_t rank = 0;
  for (const ShapeView shape : shapes) rank = shape.rank() > rank ? shape.rank() : rank;
  for (int64_t back = 1; back <= rank; ++back) {
    size_t outvoted = 0;
    Report report = FindOutvoted(shapes, back, &outvoted);
    if (report.ok()) continue;
    HeapVector<ShapeView> others;
    for (const ShapeView shape : shapes)
      others.push_back(others.size() == outvoted ? ShapeView() : shape);
    const auto label = [&shapes](size_t index) { return shapes.label(index); };
    return std::move(report).Merge(BroadcastChecked(ShapeListView(others), label).report());
  }
  return errors;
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
  Result<Shape> result =
      detail::BroadcastChecked(shapes, [shapes](size_t index) { return shapes.label(index); });
  if (OPVET_UNLIKELY(result.report().error_count() > 1))
    result = detail::BlameOddShape(shapes, result.report());
  return result;
}

OPVET_INLINE Result<Shape> BroadcastTo(ShapeView x, ShapeView target) {
  Report report = detail::CheckShape(x, "x");
  if (!report.Merge(detail::CheckShape(target, "target")).ok()) return report;
  Shape out(target);
  if (!x.has_rank() || !target.has_rank()) return out;
  const int64_t offset = target.rank() - x.rank();
  if (offset < 0) {
    return Mismatch(code::kNotBroadcastable, x.label_or("x"),
                    "{2} has rank {0}, expected {1} from `{3}` {4}",
                    {x.rank(), detail::Format("at most {}", {target.rank()}), x,
                     target.label_or("target"), target});
  }
  for (int64_t axis = x.rank() - 1; axis >= 0; --axis) {
    const Dim size = x[axis];
    Dim& wanted = out[offset + axis];
    if (size == 1 || size == wanted) continue;
    if (!Require(Condition::Equal(size, wanted) || Condition::Equal(size, 1), &report)) {
      return detail::WrongSizeFrom(code::kNotBroadcastable, x.label_or("x"), x, axis,
                                   detail::Format(wanted == 1 ? "1" : "1 or {}", {wanted}),
                                   target.label_or("target"), target);
    }
    if (Conflict(size, 1)) wanted = Refine(wanted, size);
  }
  return {std::move(out), std::move(report)};
}

}  // namespace opvet
