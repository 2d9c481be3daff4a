#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "opvet/rules/common.hpp"
#include "opvet/rules/flatten.hpp"

namespace opvet {
namespace detail {

/// Appends the product of the axes of `x` from `first` up to `last`.
inline Report AppendMerged(const ShapeView& x, int64_t first, int64_t last, Shape* out) {
  std::optional<Dim> size = Product(x.Axes(first, last));
  if (!size) return SizeOverflow(x.label_or("x"), x, "the flattened size");
  out->push_back(std::move(*size));
  return {};
}

}  // namespace detail

OPVET_INLINE Result<Shape> FlattenShape(ShapeView x, AxisView first, AxisView last) {
  Report report = detail::CheckShape(x, "x");
  if (x.rank() > kMaxRank) return report;
  const int64_t rank = x.rank() == 0 ? 1 : x.rank();
  const Result<int64_t> from =
      detail::NormalizeAxisOf(first.label_or("first"), first.value(), rank);
  const Result<int64_t> to = detail::NormalizeAxisOf(last.label_or("last"), last.value(), rank);
  if (!report.Merge(from.report()).Merge(to.report()).ok()) return report;
  if (*from > *to && (*from < 0) == (*to < 0)) {
    return Mismatch(code::kAxisOutOfRange, last.label_or("last"), "is {}, expected {}",
                    {last.value(), detail::Format("an axis that is not before `{}` = {}",
                                                  {first.label_or("first"), first.value()})});
  }
  if (!x.has_rank()) return Shape::OfRank(*from == 0 && *to == -1 ? 1 : kUnknownRank);
  if (x.rank() == 0) return Shape{1};
  Shape out(x.Axes(0, *from));
  OPVET_RETURN_IF_ERROR(detail::AppendMerged(x, *from, *to + 1, &out));
  out.Append(x.Axes(*to + 1, rank));
  return out;
}

OPVET_INLINE Result<Shape> FlattenToMatrixShape(ShapeView x, AxisView axis) {
  Report report = detail::CheckShape(x, "x");
  const int64_t rank = x.has_rank() ? x.rank() : kMaxRank;
  const int64_t given = axis.value();
  if (given < -rank || given > rank) {
    report.Merge(Mismatch(
        code::kAxisOutOfRange, axis.label_or("axis"),
        x.has_rank() ? "is {}, expected {} for rank {}" : "is {}, expected {} for any rank",
        {given, detail::Format("in [{}, {}]", {-rank, rank}), rank}));
  }
  if (!report.ok()) return report;
  if (!x.has_rank()) return Shape{given == 0 ? Dim(1) : Dim(), Dim()};
  const int64_t place = given < 0 ? given + rank : given;
  Shape out;
  OPVET_RETURN_IF_ERROR(detail::AppendMerged(x, 0, place, &out));
  OPVET_RETURN_IF_ERROR(detail::AppendMerged(x, place, rank, &out));
  return out;
}

}  // namespace opvet
