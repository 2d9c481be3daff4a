#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

#include "opvet/rules/common.hpp"
#include "opvet/rules/slice.hpp"

namespace opvet {
namespace detail {

/// Requires `size > 0` and `step != 0`.
inline int64_t SliceLength(int64_t size, int64_t start, int64_t end, int64_t step,
                           SliceOptions options) {
  const auto place = [size](int64_t index, int64_t lowest, int64_t highest) {
    return std::clamp(index < 0 ? index + size : index, lowest, highest);
  };
  const int64_t distance = step > 0
                               ? place(end, 0, size) - place(start, 0, size)
                               : place(start, options.clamp_backward_start ? 0 : -1, size - 1) -
                                     place(end, -1, size - 1);
  return distance <= 0 ? 0 : static_cast<int64_t>(Magnitude(distance - 1) / Magnitude(step)) + 1;
}

inline Dim SliceSize(const Dim& size, const Dim& start, const Dim& end, const Dim& step,
                     SliceOptions options) {
  if (size == 0) return size;
  if (size.is_known() && start.is_known() && end.is_known() && step.is_known()) {
    return SliceLength(size.size(), start.size(), end.size(), step.size(), options);
  }
  const bool to_last = end == kHighest<int64_t> || (end.is_named() && end == size);
  const bool to_first = end.is_known() && end.size() <= -kHighest<int64_t>;
  const bool whole = (step == 1 && start == 0 && to_last) ||
                     (step == -1 && (start == -1 || start == kHighest<int64_t>) && to_first);
  return whole ? size : Dim();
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
  for (int64_t i = 0; i < steps.rank(); ++i) {
    if (steps.size(i) != 0 && !steps[i].is_invalid()) continue;
    errors.Add([&] {
      const std::string subject = Indexed(steps.label_or("steps"), i);
      return steps.size(i) == 0 ? Expected(code::kOutOfRange, subject, 0, "non-zero")
                                : ExplainUnreadable(subject, steps[i], {});
    });
  }
  return errors.Finish();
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
  return out;
}

}  // namespace opvet
