#pragma once

#include <cstdint>
#include <utility>

#include "opvet/rules/common.hpp"
#include "opvet/rules/tile.hpp"

namespace opvet {

OPVET_INLINE Result<Shape> TileShape(ShapeView x, ShapeView repeats, TileOptions options) {
  Report report = detail::CheckShape(x, "x");
  report.Merge(detail::CheckAtLeast(repeats, "repeats", 0));
  if (options.same_rank) report.Merge(detail::CheckLength(repeats, "repeats", x.rank(), "axis"));
  if (!report.ok()) return report;
  const int64_t rank = x.rank() > repeats.rank() ? x.rank() : repeats.rank();
  if (rank > kMaxRank) return detail::ResultRankExceeded(repeats.label_or("repeats"), rank);
  if (!x.has_rank() || !repeats.has_rank()) {
    return Shape::OfRank(options.same_rank ? rank : kUnknownRank);
  }
  Shape out;
  for (int64_t i = x.rank() - rank, j = repeats.rank() - rank; i < x.rank(); ++i, ++j) {
    Dim size = (i < 0 ? Dim(1) : x[i]) * (j < 0 ? Dim(1) : repeats[j]);
    if (size.is_invalid()) {
      return detail::SizeOverflow(repeats.label_or("repeats"), repeats, "a tiled size");
    }
    out.push_back(std::move(size));
  }
  return {std::move(out), std::move(report)};
}

}  // namespace opvet
