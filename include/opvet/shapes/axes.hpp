#pragma once

#include <cstdint>
#include <string_view>
#include <type_traits>

#include "opvet/checkers/each.hpp"
#include "opvet/core/int_list.hpp"
#include "opvet/core/result.hpp"
#include "opvet/shapes/common.hpp"

namespace opvet {

/// One axis, which may count from the back. Any integer converts to it.
class AxisView {
 public:
  template <typename T, detail::Requires<std::is_convertible_v<T, detail::Integer>> = 0>
  constexpr AxisView(T axis) : axis_(detail::Integer(axis)) {}

  constexpr int64_t value() const { return axis_; }

  /// The same axis, which errors will call `label`. The label is borrowed.
  constexpr AxisView Labelled(std::string_view label) const {
    AxisView view = *this;
    view.label_ = label;
    return view;
  }

  /// What errors call it.
  constexpr std::string_view label_or(std::string_view fallback) const {
    return label_.empty() ? fallback : label_;
  }

 private:
  int64_t axis_;
  std::string_view label_;
};

/// The default is NumPy's.
struct AxisOptions {
  bool allow_scalar_axis = false;  ///< a scalar takes axis 0 or -1, as in PyTorch
};

namespace detail {

/// A set of axes below the rank limit.
class AxisSet {
 public:
  bool contains(int64_t axis) const { return (bits_ >> static_cast<uint64_t>(axis) & 1U) != 0; }
  void insert(int64_t axis) { bits_ |= uint64_t{1} << static_cast<uint64_t>(axis); }

 private:
  uint64_t bits_ = 0;
};

constexpr bool IsUsableRank(int64_t rank) { return rank >= kUnknownRank && rank <= kMaxRank; }

constexpr bool IsAxisOf(int64_t axis, int64_t rank) {
  const int64_t count = rank == kUnknownRank ? kMaxRank : rank;
  return axis >= -count && axis < count;
}

/// The rank that axes are checked against.
constexpr int64_t RankForAxes(int64_t rank, AxisOptions options) {
  return rank == 0 && options.allow_scalar_axis ? 1 : rank;
}

OPVET_COLD Report ExplainRank(int64_t rank);

OPVET_COLD Report ExplainAxis(std::string_view subject, int64_t axis, int64_t rank);

/// `NormalizeAxis`, for an argument that is not called "axis".
inline Result<int64_t> NormalizeAxisOf(std::string_view subject, int64_t axis, int64_t rank) {
  if (OPVET_UNLIKELY(!IsUsableRank(rank))) return ExplainRank(rank);
  if (OPVET_UNLIKELY(!IsAxisOf(axis, rank))) return ExplainAxis(subject, axis, rank);
  return axis < 0 && rank != kUnknownRank ? axis + rank : axis;
}

/// Every error of a list of axes. With an unknown rank, -1 and 2 may or may not be one axis, so
/// only axes written alike repeat.
Report CheckAxes(IntView axes, int64_t rank);

/// Gathers the axes of a known rank, and passes each to `keep(axis)`. Returns false to
/// fall back to `CheckAxes`.
template <typename Keep>
OPVET_ALWAYS_INLINE bool GatherAxes(const IntView& axes, int64_t rank, AxisSet* set,
                                    const Keep& keep) {
  if (OPVET_UNLIKELY(rank < 0 || rank > kMaxRank)) return false;
  for (const int64_t given : axes) {
    const int64_t axis = given < 0 ? given + rank : given;
    if (OPVET_UNLIKELY(axis < 0 || axis >= rank || set->contains(axis))) return false;
    set->insert(axis);
    keep(axis);
  }
  return true;
}

OPVET_ALWAYS_INLINE bool GatherAxes(const IntView& axes, int64_t rank, AxisSet* set) {
  return GatherAxes(axes, rank, set, [](int64_t /*axis*/) {});
}

void KeepAxesAsGiven(IntView axes, int64_t rank, Result<IntList>* result);

}  // namespace detail

/// `axis` counted from the front. With `kUnknownRank`, a negative axis stays as it is.
inline Result<int64_t> NormalizeAxis(AxisView axis, detail::Integer rank,
                                     AxisOptions options = {}) {
  return detail::NormalizeAxisOf(axis.label_or("axis"), axis.value(),
                                 detail::RankForAxes(rank, options));
}

/// Each of `axes` counted from the front, in the given order. None may repeat.
OPVET_ALWAYS_INLINE Result<IntList> NormalizeAxes(IntView axes, detail::Integer rank,
                                                  AxisOptions options = {}) {
  const int64_t count = detail::RankForAxes(rank, options);
  Result<IntList> result(std::in_place);
  IntList& out = *result;
  detail::AxisSet seen;
  if (!detail::GatherAxes(axes, count, &seen, [&out](int64_t axis) { out.push_back(axis); })) {
    detail::KeepAxesAsGiven(axes, count, &result);
  }
  return result;
}

}  // namespace opvet

#ifndef OPVET_COMPILED
#include "opvet/shapes/axes.ipp"
#endif
