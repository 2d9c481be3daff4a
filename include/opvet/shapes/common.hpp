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

OPVET_COLD inline Report RankLimitExceeded(std::string_view subject, int64_t rank) {
  return Mismatch(code::kLimitExceeded, subject, "has rank {}, expected {}",
                  {rank, Format("at most {}", {kMaxRank})});
}

/// "`x` [2, 3] has rank 2, expected 4".
OPVET_COLD inline Report WrongRank(std::string_view subject, ShapeView shape, Text expected) {
  return Mismatch(code::kRankMismatch, subject, "{2} has rank {0}, expected {1}",
                  {shape.rank(), expected, shape});
}

/// "`x` [2, 3] has 3 at axis 1, expected 4".
OPVET_COLD inline Report WrongSize(std::string_view code, std::string_view subject, ShapeView shape,
                                   int64_t axis, Text expected) {
  return Mismatch(code, subject, "{2} has {0} at axis {3}, expected {1}",
                  {shape[axis], expected, shape, axis});
}

/// "`b` [2, 3] has 3 at axis 1, expected 4 from `a` [2, 4]".
OPVET_COLD inline Report WrongSizeFrom(std::string_view code, std::string_view subject,
                                       ShapeView shape, int64_t axis, Text expected,
                                       std::string_view origin, ShapeView origin_shape) {
  return Mismatch(code, subject, "{2} has {0} at axis {3}, expected {1} from `{4}` {5}",
                  {shape[axis], expected, shape, axis, origin, origin_shape});
}

OPVET_COLD inline Report SizeOverflow(std::string_view subject, ShapeView shape,
                                      std::string_view what) {
  return Fault(code::kOverflow, subject, "{} makes {} overflow int64", {shape, what});
}

/// The first axis whose size is known and negative, or -1.
OPVET_NOINLINE inline int64_t FindNegativeSize(const ShapeView& shape) {
  for (int64_t axis = 0; axis < shape.rank(); ++axis) {
    if (shape.size(axis) < 0 && shape[axis].is_known()) return axis;
  }
  return -1;
}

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

OPVET_COLD inline Report ExplainMalformed(std::string_view subject, ShapeView shape) {
  if (shape.rank() > kMaxRank) return RankLimitExceeded(subject, shape.rank());
  const int64_t axis = FindNegativeSize(shape);
  return WrongSize(code::kNegativeSize, subject, shape, axis, ">= 0")
      .WithHelp(Format("if {} stands for an unknown size, pass it as the shape's `dynamic` marker",
                       {shape[axis]}));
}

/// Refuses a negative size and a rank past the limit. `fallback` names a shape without a label.
inline Report CheckShape(const ShapeView& shape, std::string_view fallback) {
  return OPVET_LIKELY(IsWellFormed(shape)) ? Report()
                                           : ExplainMalformed(shape.label_or(fallback), shape);
}

inline Report CheckShapes(const ShapeListView& shapes) {
  Report report;
  for (size_t i = 0; i < shapes.size(); ++i) {
    if (OPVET_UNLIKELY(!IsWellFormed(shapes[i]))) {
      report.Merge(ExplainMalformed(shapes.label(i), shapes[i]));
    }
  }
  return report;
}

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
inline std::optional<Dim> Product(const ShapeView& shape) {
  if (!shape.has_rank()) return Dim();
  int64_t known = 1;
  int64_t others = 0;
  int64_t other_axis = 0;
  bool fits = true;
  for (int64_t axis = 0; axis < shape.rank(); ++axis) {
    const int64_t size = shape.size(axis);
    if (size == 0) return Dim(0);
    if (size > 0) {
      fits = fits && CheckedMul(known, size, &known);
    } else {
      ++others;
      other_axis = axis;
    }
  }
  if (others > 0) return others == 1 && fits && known == 1 ? shape[other_axis] : Dim();
  return fits ? std::optional<Dim>(known) : std::nullopt;
}

}  // namespace opvet::detail
