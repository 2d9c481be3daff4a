// What every shape function needs: a check of its arguments, and the errors about a shape.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "opvet/core/fail.hpp"
#include "opvet/core/limits.hpp"
#include "opvet/core/number.hpp"
#include "opvet/core/shape.hpp"
#include "opvet/core/shape_list.hpp"
#include "opvet/shapes/held_sizes.hpp"
#include "opvet/shapes/mismatch.hpp"

namespace opvet::detail {

OPVET_COLD Report RankLimitExceeded(std::string_view subject, int64_t rank);

/// "`x` [2, 3] has rank 2, expected 4".
OPVET_COLD Report WrongRank(std::string_view subject, ShapeView shape, Text expected);

/// "`x` [2, 3] has 3 at axis 1, expected 4".
OPVET_COLD Report WrongSize(std::string_view code, std::string_view subject, ShapeView shape,
                            int64_t axis, Text expected);

/// "`b` [2, 3] has 3 at axis 1, expected 4 from `a` [2, 4]".
OPVET_COLD Report WrongSizeFrom(std::string_view code, std::string_view subject, ShapeView shape,
                                int64_t axis, Text expected, std::string_view origin,
                                ShapeView origin_shape);

OPVET_COLD Report SizeOverflow(std::string_view subject, ShapeView shape, std::string_view what);

/// True for a size that is invalid, or certainly negative.
inline bool IsMalformed(const Dim& size) {
  return OPVET_UNLIKELY(size.size() < 0) && (size.is_invalid() || BoundsOf(size).high < 0);
}

/// The first axis whose size is malformed, or -1.
int64_t FindMalformedSize(const ShapeView& shape);

inline bool IsWellFormed(const ShapeView& shape) {
  return shape.rank() <= kMaxRank &&
         (OPVET_LIKELY(HeldSizes::NoneNegative(shape)) || FindMalformedSize(shape) < 0);
}

inline bool IsWellFormed(const Shape& shape) {
  for (const Dim& dim : shape) {
    if (IsMalformed(dim)) return false;
  }
  return shape.rank() <= kMaxRank;
}

OPVET_COLD Report ExplainMalformed(std::string_view subject, ShapeView shape);

/// Refuses a negative or invalid size, and a rank past the limit. `fallback` names a shape without
/// a label.
inline Report CheckShape(const ShapeView& shape, std::string_view fallback) {
  return OPVET_LIKELY(IsWellFormed(shape)) ? Report()
                                           : ExplainMalformed(shape.label_or(fallback), shape);
}

Report CheckShapes(const ShapeListView& shapes);

/// The product of a well-formed shape's sizes. It overflows only if it certainly does: any size
/// that is not known may be 0.
std::optional<Dim> Product(const ShapeView& shape);

/// Whether `Product` would be empty, without making an expression.
bool ProductOverflows(const ShapeView& shape);

/// That some size of a shape is 0.
Condition IsEmpty(const ShapeView& shape);

}  // namespace opvet::detail

#ifndef OPVET_COMPILED
#include "opvet/shapes/common.ipp"
#endif
