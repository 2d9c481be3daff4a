#pragma once

#include <algorithm>
#include <cstdint>

#include "opvet/rules/common.hpp"
#include "opvet/rules/gather.hpp"

namespace opvet {

OPVET_INLINE Result<Shape> GatherShape(ShapeView x, ShapeView indices, AxisView axis,
                                       AxisOptions options) {
  Result<int64_t> checked = detail::CheckShapeAndAxis(x, axis, options);
  checked.Merge(detail::CheckShape(indices, "indices"));
  if (!checked.ok()) return std::move(checked).report();
  if (x.rank() == 0) {
    for (int64_t i = 0; i < indices.rank(); ++i) {
      if (!Conflict(indices[i], 1)) continue;
      return detail::WrongSizeFrom(code::kDimMismatch, indices.label_or("indices"), indices, i, 1,
                                   x.label_or("x"), x);
    }
    return Shape{};
  }
  if (!x.has_rank() || !indices.has_rank()) return Shape::UnknownRank();
  const int64_t rank = x.rank() - 1 + indices.rank();
  if (rank > kMaxRank) return detail::ResultRankExceeded(indices.label_or("indices"), rank);

  Shape out(x.Axes(0, *checked));
  out.Append(indices);
  out.Append(x.Axes(*checked + 1, x.rank()));
  if (x.size(*checked) == 0 &&
      std::all_of(out.begin(), out.end(), [](const Dim& dim) { return dim.size() > 0; })) {
    return detail::WrongSize(code::kEmptyTensor, x.label_or("x"), x, *checked, "> 0")
        .WithHelp("no index is valid for an empty axis");
  }
  return out;
}

}  // namespace opvet
