#pragma once

#include <cstdint>
#include <utility>

#include "opvet/rules/common.hpp"
#include "opvet/rules/pad.hpp"

namespace opvet {
namespace detail {

/// Pads `*size`, which is that of `axis` of `x`.
inline Report PadSize(const ShapeView& x, int64_t axis, const Dim& begin, const Dim& end,
                      Dim* size) {
  const Dim added = begin + end;
  *size = *size + added;
  if (size->is_invalid()) {
    return SizeOverflow(x.label_or("x"), x, Format("the padded size of axis {}", {axis}));
  }
  Report report;
  if (BoundsOf(added).low < 0 && !RequireAtMost(0, *size, &report)) {
    return WrongSize(code::kDimMismatch, x.label_or("x"), x, axis,
                     Format("at least {}",
                            {added.is_known() ? Show(Magnitude(added.size())) : Show(0 - added)}))
        .WithHelp(Format("the pads of this axis are {} and {}", {begin, end}));
  }
  return report;
}

}  // namespace detail

OPVET_INLINE Result<Shape> PadShape(ShapeView x, ShapeView pads_begin, ShapeView pads_end,
                                    IntView axes, PadOptions options) {
  detail::AxisSet padded;
  Report report = detail::CheckShapeAndAxes(x, axes, &padded);
  int64_t count = axes.empty() ? x.rank() : static_cast<int64_t>(axes.size());
  if (count == kUnknownRank) count = pads_begin.has_rank() ? pads_begin.rank() : pads_end.rank();
  // Both lists often come from one attribute, so the same wrong length is reported once.
  report.Merge(detail::CheckLength(pads_begin, "pads_begin", count, "padded axis"));
  if (pads_end.rank() != pads_begin.rank()) {
    report.Merge(detail::CheckLength(pads_end, "pads_end", count, "padded axis"));
  }
  const int64_t lowest = options.allow_negative ? -detail::kHighest<int64_t> : 0;
  report.Merge(detail::CheckAtLeast(pads_begin, "pads_begin", lowest));
  report.Merge(detail::CheckAtLeast(pads_end, "pads_end", lowest));
  if (!report.ok()) return report;
  if (count > kMaxRank) {
    return detail::ResultRankExceeded(pads_begin.label_or("pads_begin"), count);
  }
  if (!x.has_rank()) return Shape::OfRank(axes.empty() ? count : kUnknownRank);

  Shape out(x);
  for (int64_t i = 0; i < count; ++i) {
    const int64_t axis = detail::ListedAxis(axes, i, x.rank());
    report.Merge(detail::PadSize(x, axis, detail::EntryOf(pads_begin, i),
                                 detail::EntryOf(pads_end, i), &out[axis]));
  }
  return {std::move(out), std::move(report)};
}

}  // namespace opvet
