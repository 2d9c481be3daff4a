#pragma once

#include <cstdint>

#include "opvet/rules/common.hpp"
#include "opvet/rules/gather.hpp"

namespace opvet {

OPVET_INLINE Result<Shape> GatherShape(ShapeView x, ShapeView indices, AxisView axis,
                                       AxisOptions options) {
  Result<int64_t> checked = detail::CheckShapeAndAxis(x, axis, options);
  checked.Merge(detail::CheckShape(indices, "indices"));
  if (!checked.ok()) return std::move(checked).report();
  Report report;
  if (x.rank() == 0) {
    for (int64_t i = 0; i < indices.rank(); ++i) {
      if (RequireEqual(indices[i], 1, &report)) continue;
      return detail::WrongSizeFrom(code::kDimMismatch, indices.label_or("indices"), indices, i, 1,
                                   x.label_or("x"), x);
    }
    return {Shape{}, std::move(report)};
  }
  if (!x.has_rank() || !indices.has_rank()) return Shape::UnknownRank();
  const int64_t rank = x.rank() - 1 + indices.rank();
  if (rank > kMaxRank) return detail::ResultRankExceeded(indices.label_or("indices"), rank);

  Shape out(x.Axes(0, *checked));
  out.Append(indices);
  out.Append(x.Axes(*checked + 1, x.rank()));
  if (detail::BoundsOf(x[*checked]).low < 1 &&
      !Require(Condition::AtMost(1, x[*checked]) || detail::IsEmpty(out), &report)) {
    return detail::WrongSize(code::kEmptyTensor, x.label_or("x"), x, *checked, "> 0")
        .WithHelp("no index is valid for an empty axis");
  }
  return {std::move(out), std::move(report)};
}

}  // namespace opvet
