// Whether sizes that may not be known differ, and the errors that say so.
#pragma once

#include <cstdint>
#include <string_view>

#include "opvet/core/fail.hpp"
#include "opvet/core/shape.hpp"
#include "opvet/sizes/require.hpp"

namespace opvet {

/// Whether the shapes certainly differ.
inline bool ShapesConflict(const ShapeView& a, const ShapeView& b) {
  if (!a.has_rank() || !b.has_rank()) return false;
  for (int64_t axis = 0; axis < a.rank() && a.rank() == b.rank(); ++axis) {
    if (Conflict(a[axis], b[axis])) return true;
  }
  return a.rank() != b.rank();
}

/// `RequireEqual` for each axis. False if the shapes certainly differ.
[[nodiscard]] inline bool RequireSameShape(const ShapeView& a, const ShapeView& b, Report* report) {
  if (!a.has_rank() || !b.has_rank()) return true;
  for (int64_t axis = 0; axis < a.rank() && a.rank() == b.rank(); ++axis) {
    if (!RequireEqual(a[axis], b[axis], report)) return false;
  }
  return a.rank() == b.rank();
}

/// The more informative of two sizes that are to be equal: a number, then a name.
inline const Dim& Refine(const Dim& a, const Dim& b) {
  return a.is_known() || (a.is_named() && !b.is_known()) ? a : b;
}

// Each error is about a labelled view, and calls it by that label.

/// "`b` [2, 3] has rank 2, expected 3", and " from `a` [4, 2, 3]" if `origin` has a label.
OPVET_COLD Report RankMismatch(ShapeView shape, detail::Text expected, ShapeView origin = {});

/// "`b` [2, 3] has 3 at axis 1, expected 4", and " from `a` [2, 4]" if `origin` has a label.
OPVET_COLD Report SizeMismatch(std::string_view code, ShapeView shape, int64_t axis,
                               detail::Text expected, ShapeView origin = {});

/// "`strides` [2] has 1 element, expected 2, one for each `each`".
OPVET_COLD Report LengthMismatch(ShapeView list, int64_t expected, std::string_view each);

}  // namespace opvet

#ifndef OPVET_COMPILED
#include "opvet/shapes/mismatch.ipp"
#endif
