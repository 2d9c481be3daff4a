#pragma once

#include <cstddef>

#include "opvet/shapes/axes.hpp"

namespace opvet::detail {

OPVET_INLINE Report ExplainRank(int64_t rank) {
  return Expected(rank < 0 ? code::kBadArgument : code::kLimitExceeded, "rank", rank,
                  Format("in [0, {}]", {kMaxRank}));
}

OPVET_INLINE Report ExplainAxis(std::string_view subject, int64_t axis, int64_t rank) {
  if (rank == 0) {
    return Mismatch(code::kAxisOutOfRange, subject, "is {}, but a scalar has {}",
                    {axis, "no axes"});
  }
  const int64_t count = rank == kUnknownRank ? kMaxRank : rank;
  return Mismatch(code::kAxisOutOfRange, subject,
                  rank == kUnknownRank ? "is {0}, expected {1} for any rank"
                                       : "is {0}, expected {1} for rank {2}",
                  {axis, Format("in [{}, {}]", {-count, count - 1}), rank});
}

OPVET_INLINE Report CheckAxes(IntView axes, int64_t rank) {
  if (!IsUsableRank(rank)) return ExplainRank(rank);
  const std::string_view subject = axes.label_or("axes");
  size_t first_use[2 * kMaxRank] = {};  // counted from 1, by axis + kMaxRank
  ElementErrors errors;
  for (size_t i = 0; i < axes.size(); ++i) {
    const int64_t axis = axes[i];
    if (!IsAxisOf(axis, rank)) {
      errors.Add([&] { return ExplainAxis(Indexed(subject, i), axis, rank); });
      continue;
    }
    size_t& first = first_use[kMaxRank + (axis < 0 && rank != kUnknownRank ? axis + rank : axis)];
    if (first == 0) {
      first = i + 1;
      continue;
    }
    errors.Add([&] {
      return Mismatch(code::kRepeatedAxis, Indexed(subject, i),
                      "is {0}, the same axis as `{2}[{3}]` = {4}",
                      {axis, "unique axes", subject, first - 1, axes[first - 1]});
    });
  }
  return errors.Finish();
}

OPVET_INLINE void KeepAxesAsGiven(IntView axes, int64_t rank, Result<IntList>* result) {
  **result = IntList(axes);
  result->Merge(CheckAxes(axes, rank));
}

}  // namespace opvet::detail
