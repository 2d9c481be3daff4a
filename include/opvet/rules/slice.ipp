#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

#include "opvet/rules/common.hpp"
#include "opvet/rules/slice.hpp"

namespace opvet {
namespace detail {

/// Where an index points, counted from the front; unknown if its sign is. Exporters write
/// `INT32_MAX` for "the end" too, so a named size is taken to be less than that.
inline Dim SlicePosition(const Dim& index, const Dim& size) {
  const Interval bounds = BoundsOf(index);
  if (index.is_known() && size.is_known()) {
    return std::clamp(index.size() < 0 ? index.size() + size.size() : index.size(), int64_t{-1},
                      size.size());
  }
  if (bounds.low >= kHighest<int32_t>) return size;
  if (bounds.high <= -kHighest<int32_t>) return -1;
  if (bounds.low >= 0) return index;
  return bounds.high < 0 ? size + index : Dim();
}

inline Dim SliceSize(const Dim& size, const Dim& start, const Dim& end, const Dim& step,
                     SliceOptions options) {
  if (size == 0) return size;
  const Dim from = SlicePosition(start, size);
  const Dim to = SlicePosition(end, size);
  if (BoundsOf(step).low > 0) {
    // min(to, size) - max(from, 0), multiplied out so that terms can cancel.
    const Dim last = Min(to, size);
    const Dim distance =
        BoundsOf(from).low >= 0 ? Min(to - from, size - from) : Min(last, last - from);
    return Max(CeilDiv(distance, step), 0);
  }
  if (BoundsOf(step).high >= 0) return {};
  const Dim first = Min(Max(from, options.clamp_backward_start ? 0 : -1), size - 1);
  return Max(CeilDiv(Max(to, -1) - first, step), 0);
}

/// `indices[i]`, where an unsigned index past `INT64_MAX` is as far as an index can be.
inline Dim SliceIndex(const ShapeView& indices, int64_t i) {
  const Dim index = EntryOf(indices, i);
  return index == kHighest<uint64_t> ? Dim(kHighest<int64_t>) : index;
}

inline Report CheckSliceIndices(const ShapeView& indices, std::string_view fallback) {
  ElementErrors errors;
  for (int64_t i = 0; i < indices.rank(); ++i) {
    if (indices.size(i) >= 0 || !SliceIndex(indices, i).is_invalid()) continue;
    errors.Add(
        [&] { return ExplainUnreadable(Indexed(indices.label_or(fallback), i), indices[i], {}); });
  }
  return errors.Finish();
}

inline Report CheckSteps(const ShapeView& steps) {
  ElementErrors errors;
  Report report;
  for (int64_t i = 0; i < steps.rank(); ++i) {
    if (steps.size(i) > 0 ||
        (!steps[i].is_invalid() && Require(Condition::NotEqual(steps[i], 0), &report)))
      continue;
    errors.Add([&] {
      const std::string subject = Indexed(steps.label_or("steps"), i);
      return steps[i].is_invalid() ? ExplainUnreadable(subject, steps[i], {})
                                   : Expected(code::kOutOfRange, subject, steps[i], "non-zero");
    });
  }
  return errors.Finish().Merge(std::move(report));
}

}  // namespace detail

OPVET_INLINE Result<Shape> SliceShape(ShapeView x, ShapeView starts, ShapeView ends, IntView axes,
                                      ShapeView steps, SliceOptions options) {
  detail::AxisSet sliced;
  Report report = detail::CheckShapeAndAxes(x, axes, &sliced);
  // Take the length that most lists have, so that the odd one out is blamed.
  const int64_t listed = axes.empty() ? kUnknownRank : static_cast<int64_t>(axes.size());
  int64_t count = starts.has_rank() ? starts.rank() : ends.rank();
  if (listed != kUnknownRank && (count == kUnknownRank || listed == ends.rank())) count = listed;
  report.Merge(detail::CheckLength(starts, "starts", count, "sliced axis"));
  report.Merge(detail::CheckLength(ends, "ends", count, "sliced axis"));
  if (!axes.empty()) report.Merge(detail::CheckLength(axes, "axes", count, "sliced axis"));
  if (steps.rank() != 0) report.Merge(detail::CheckLength(steps, "steps", count, "sliced axis"));
  if (axes.empty() && x.has_rank() && count > x.rank()) {
    report.Merge(detail::WrongRank(x.label_or("x"), x, detail::Format("at least {}", {count}))
                     .WithHelp("each start is for one axis"));
  }
  report.Merge(detail::CheckSliceIndices(starts, "starts"));
  report.Merge(detail::CheckSliceIndices(ends, "ends"));
  if (!report.Merge(detail::CheckSteps(steps)).ok()) return report;
  if (!x.has_rank() || count == kUnknownRank) return Shape::OfRank(x.rank());

  Shape out(x);
  for (int64_t i = 0; i < count; ++i) {
    Dim& size = out[detail::ListedAxis(axes, i, x.rank())];
    size = detail::SliceSize(size, detail::SliceIndex(starts, i), detail::SliceIndex(ends, i),
                             steps.rank() == 0 ? Dim(1) : detail::EntryOf(steps, i), options);
  }
  return {std::move(out), std::move(report)};
}

}  // namespace opvet
