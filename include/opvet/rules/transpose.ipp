#pragma once

#include <cstdint>

#include "opvet/rules/common.hpp"
#include "opvet/rules/transpose.hpp"

namespace opvet {

OPVET_INLINE Result<Shape> TransposeShape(ShapeView x, IntView perm) {
  const IntView axes = perm.Labelled(perm.label_or("perm"));
  const auto rank = static_cast<int64_t>(perm.size());
  Report report = detail::CheckShape(x, "x");
  if (x.rank() > kMaxRank) return report;
  detail::AxisSet seen;
  if (x.has_rank() && x.rank() != rank) {
    report.Merge(detail::WrongLength(axes.label_or({}), axes, x.rank(),
                                     detail::Format("axis of `{}` {}", {x.label_or("x"), x})));
  } else if (rank > kMaxRank) {
    report.Merge(detail::ResultRankExceeded(axes.label_or({}), rank));
  } else if (!detail::GatherAxes(axes, rank, &seen)) {
    report.Merge(detail::CheckAxes(axes, rank));
  }
  if (!report.ok()) return report;
  if (!x.has_rank()) return Shape::OfRank(rank);
  Shape out;
  for (int64_t i = 0; i < rank; ++i) out.push_back(x[detail::ListedAxis(axes, i, rank)]);
  return out;
}

OPVET_INLINE Result<Shape> TransposeShape(ShapeView x) {
  OPVET_RETURN_IF_ERROR(detail::CheckShape(x, "x"));
  if (!x.has_rank()) return Shape::UnknownRank();
  Shape out;
  for (int64_t axis = x.rank() - 1; axis >= 0; --axis) out.push_back(x[axis]);
  return out;
}

}  // namespace opvet
