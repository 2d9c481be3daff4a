// Checks that several rules share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "opvet/checkers/each.hpp"
#include "opvet/core/result.hpp"
#include "opvet/shapes/axes.hpp"
#include "opvet/shapes/common.hpp"

namespace opvet::detail {

/// "`strides` [2] has 1 element, expected 2, one for each spatial axis".
OPVET_COLD inline Report WrongLength(std::string_view subject, ShapeView list, int64_t expected,
                                     std::string_view each) {
  return LengthMismatch(list.Labelled(subject), expected, each);
}

/// "`b` [2, 3] has rank 2, expected 3 from `a` [4, 2, 3]".
OPVET_COLD inline Report WrongRankFrom(std::string_view subject, ShapeView shape, int64_t expected,
                                       std::string_view origin, ShapeView origin_shape) {
  return RankMismatch(shape.Labelled(subject), expected, origin_shape.Labelled(origin));
}

OPVET_COLD inline Report ResultRankExceeded(std::string_view subject, int64_t rank) {
  return Mismatch(code::kLimitExceeded, subject, "gives a result of rank {}, expected {}",
                  {rank, Format("at most {}", {kMaxRank})});
}

/// True for a size that is certainly below `lowest`, or is invalid.
inline bool IsBelow(const Dim& size, int64_t lowest) {
  return size.is_invalid() || BoundsOf(size).high < lowest || size == kLowest<int64_t>;
}

OPVET_COLD inline Report ExplainBelow(std::string_view subject, ShapeView list, int64_t lowest) {
  ElementErrors errors;
  for (int64_t i = 0; i < list.rank(); ++i) {
    if (!IsBelow(list[i], lowest)) continue;
    errors.Add([&] {
      if (list[i].is_invalid()) return ExplainUnreadable(Indexed(subject, i), list[i], {});
      return Expected(code::kOutOfRange, Indexed(subject, i), list[i],
                      lowest == 1 ? "> 0" : Format(">= {}", {lowest}));
    });
  }
  return errors.Finish();
}

/// Reports each entry that `IsBelow`, or else the conditions. `fallback` is the subject if the list
/// has no label.
inline Report CheckAtLeast(const ShapeView& list, std::string_view fallback, int64_t lowest) {
  Report report;
  for (int64_t i = 0; i < list.rank(); ++i) {
    if (OPVET_LIKELY(list.size(i) >= Greater(lowest, 0))) continue;
    if (IsBelow(list[i], lowest)) return ExplainBelow(list.label_or(fallback), list, lowest);
    if (lowest > -kInfinity) static_cast<void>(RequireAtMost(lowest, list[i], &report));
  }
  return report;
}

/// Reports a list whose length is not `length`. Passes if either is unknown.
inline Report CheckLength(const ShapeView& list, std::string_view fallback, int64_t length,
                          std::string_view each) {
  if (!list.has_rank() || length == kUnknownRank || list.rank() == length) return {};
  return WrongLength(list.label_or(fallback), list, length, each);
}

/// Checks `x` and a list of its axes, and collects them in `set` if the rank is known.
inline Report CheckShapeAndAxes(const ShapeView& x, const IntView& axes, AxisSet* set,
                                AxisOptions options = {}) {
  Report report = CheckShape(x, "x");
  const int64_t rank = RankForAxes(x.rank(), options);
  if (rank <= kMaxRank && !GatherAxes(axes, rank, set)) report.Merge(CheckAxes(axes, rank));
  return report;
}

/// Checks `x` and one of its axes, and gives that axis counted from the front.
inline Result<int64_t> CheckShapeAndAxis(const ShapeView& x, AxisView axis,
                                         AxisOptions options = {}) {
  if (x.rank() > kMaxRank) return CheckShape(x, "x");
  Result<int64_t> normalized = NormalizeAxis(axis, x.rank(), options);
  normalized.Merge(CheckShape(x, "x"));
  return normalized;
}

/// The axis that entry `index` of a per-axis list is for. No `axes` means the leading ones.
inline int64_t ListedAxis(const IntView& axes, int64_t index, int64_t rank) {
  const int64_t axis = axes.empty() ? index : axes[index];
  return axis < 0 ? axis + rank : axis;
}

/// `list[index]`, or unknown if the list's length (the shape's rank) is unknown.
inline Dim EntryOf(const ShapeView& list, int64_t index) {
  return list.has_rank() ? list[index] : Dim();
}

}  // namespace opvet::detail
