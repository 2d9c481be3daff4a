// What every shape function needs: a check of its arguments, and arithmetic on sizes that may not
// be known.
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

/// The first axis whose size is known and negative, or -1.
int64_t FindNegativeSize(const ShapeView& shape);

inline bool IsWellFormed(const ShapeView& shape) {
  return shape.rank() <= kMaxRank &&
         (OPVET_LIKELY(HeldSizes::NoneNegative(shape)) || FindNegativeSize(shape) < 0);
}

inline bool IsWellFormed(const Shape& shape) {
  for (const Dim& dim : shape) {
    if (OPVET_UNLIKELY(dim.size() < 0) && dim.is_known()) return false;
  }
  return shape.rank() <= kMaxRank;
}

OPVET_COLD Report ExplainMalformed(std::string_view subject, ShapeView shape);

/// Refuses a negative size and a rank past the limit. `fallback` names a shape without a label.
inline Report CheckShape(const ShapeView& shape, std::string_view fallback) {
  return OPVET_LIKELY(IsWellFormed(shape)) ? Report()
                                           : ExplainMalformed(shape.label_or(fallback), shape);
}

Report CheckShapes(const ShapeListView& shapes);

/// Whether the sizes certainly differ. Two names may turn out equal.
inline bool Conflict(const Dim& a, const Dim& b) {
  return a.is_known() && b.is_known() && a.size() != b.size();
}

/// The more informative of two sizes that are to be equal: a number, then a name.
inline const Dim& Refine(const Dim& a, const Dim& b) {
  return a.is_known() || (a.is_named() && !b.is_known()) ? a : b;
}

// Empty on overflow. A name survives adding 0 and multiplying by 1.

inline std::optional<Dim> AddSizes(const Dim& a, const Dim& b) {
  if (a == 0 || b == 0) return a == 0 ? b : a;
  if (!a.is_known() || !b.is_known()) return Dim();
  int64_t sum = 0;
  return CheckedAdd(a.size(), b.size(), &sum) ? std::optional<Dim>(sum) : std::nullopt;
}

inline std::optional<Dim> MultiplySizes(const Dim& a, const Dim& b) {
  if (a == 0 || b == 1) return a;
  if (b == 0 || a == 1) return b;
  if (!a.is_known() || !b.is_known()) return Dim();
  int64_t product = 0;
  return CheckedMul(a.size(), b.size(), &product) ? std::optional<Dim>(product) : std::nullopt;
}

/// The product of a well-formed shape's sizes. It overflows only if it certainly does: any size
/// that is not known may be 0.
std::optional<Dim> Product(const ShapeView& shape);

}  // namespace opvet::detail

#ifndef OPVET_COMPILED
#include "opvet/shapes/common.ipp"
#endif
