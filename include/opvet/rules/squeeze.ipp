#pragma once

#include <cstdint>
#include <utility>

#include "opvet/rules/common.hpp"
#include "opvet/rules/squeeze.hpp"

namespace opvet {

OPVET_INLINE Result<Shape> SqueezeShape(ShapeView x) {
  OPVET_RETURN_IF_ERROR(detail::CheckShape(x, "x"));
  if (!x.has_rank()) return Shape::UnknownRank();
  Shape out;
  for (const Dim& dim : x) {
    if (dim != 1 && !Conflict(dim, 1)) return Shape::UnknownRank();
    if (dim != 1) out.push_back(dim);
  }
  return out;
}

OPVET_INLINE Result<Shape> SqueezeShape(ShapeView x, IntView axes, AxisOptions options) {
  detail::AxisSet removed;
  OPVET_RETURN_IF_ERROR(detail::CheckShapeAndAxes(x, axes, &removed, options));
  if (!x.has_rank()) return Shape::UnknownRank();
  Shape out;
  Report report;
  for (int64_t axis = 0; axis < x.rank(); ++axis) {
    if (!removed.contains(axis)) {
      out.push_back(x[axis]);
    } else if (!RequireEqual(x[axis], 1, &report)) {
      report.Merge(detail::WrongSize(code::kDimMismatch, x.label_or("x"), x, axis, "1"));
    }
  }
  return {std::move(out), std::move(report)};
}

OPVET_INLINE Result<Shape> UnsqueezeShape(ShapeView x, IntView axes) {
  Report report = detail::CheckShape(x, "x");
  if (x.rank() > kMaxRank) return report;
  const int64_t rank = x.has_rank() ? x.rank() + static_cast<int64_t>(axes.size()) : kUnknownRank;
  detail::AxisSet added;
  if (rank > kMaxRank) {
    report.Merge(detail::ResultRankExceeded(axes.label_or("axes"), rank));
  } else if (!detail::GatherAxes(axes, rank, &added)) {
    report.Merge(detail::CheckAxes(axes, rank));
  }
  if (!report.ok()) return report;
  if (!x.has_rank()) return Shape::UnknownRank();
  Shape out;
  for (int64_t axis = 0, next = 0; axis < rank; ++axis) {
    out.push_back(added.contains(axis) ? Dim(1) : x[next++]);
  }
  return out;
}

}  // namespace opvet
