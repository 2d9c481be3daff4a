#pragma once

#include "opvet/shapes/common.hpp"

namespace opvet::detail {

OPVET_INLINE Report RankLimitExceeded(std::string_view subject, int64_t rank) {
  return Mismatch(code::kLimitExceeded, subject, "has rank {}, expected {}",
                  {rank, Format("at most {}", {kMaxRank})});
}

OPVET_INLINE Report WrongRank(std::string_view subject, ShapeView shape, Text expected) {
  return RankMismatch(shape.Labelled(subject), expected);
}

OPVET_INLINE Report WrongSize(std::string_view code, std::string_view subject, ShapeView shape,
                              int64_t axis, Text expected) {
  return SizeMismatch(code, shape.Labelled(subject), axis, expected);
}

OPVET_INLINE Report WrongSizeFrom(std::string_view code, std::string_view subject, ShapeView shape,
                                  int64_t axis, Text expected, std::string_view origin,
                                  ShapeView origin_shape) {
  return SizeMismatch(code, shape.Labelled(subject), axis, expected, origin_shape.Labelled(origin));
}

OPVET_INLINE Report SizeOverflow(std::string_view subject, ShapeView shape, std::string_view what) {
  return Fail(code::kOverflow, subject, "{} makes {} overflow int64", {shape, what});
}

OPVET_INLINE int64_t FindMalformedSize(const ShapeView& shape) {
  for (int64_t axis = 0; axis < shape.rank(); ++axis) {
    if (shape.size(axis) < 0 && IsMalformed(shape[axis])) return axis;
  }
  return -1;
}

OPVET_INLINE Report ExplainMalformed(std::string_view subject, ShapeView shape) {
  if (shape.rank() > kMaxRank) return RankLimitExceeded(subject, shape.rank());
  if (IsUnreadableShape(shape)) return Fail(code::kBadArgument, subject, shape[1].name());
  const int64_t axis = FindMalformedSize(shape);
  if (shape[axis].is_invalid()) {
    return WrongSize(code::kOverflow, subject, shape, axis, "a size that fits int64");
  }
  Report report = WrongSize(code::kNegativeSize, subject, shape, axis, ">= 0");
  if (shape[axis].is_named()) return report;
  return std::move(report).WithHelp(Format(
      "if {} stands for an unknown size, pass it as the shape's `dynamic` marker", {shape[axis]}));
}

OPVET_INLINE std::optional<Dim> Product(const ShapeView& shape) {
  if (!shape.has_rank()) return Dim();
  int64_t known = 1;
  bool fits = true;
  Dim others = 1;
  for (int64_t axis = 0; axis < shape.rank(); ++axis) {
    const int64_t size = shape.size(axis);
    if (size == 0) return Dim(0);
    if (size > 0) {
      fits = fits && CheckedMul(known, size, &known);
    } else {
      others = others * shape[axis];
      if (others.is_invalid()) return std::nullopt;
    }
  }
  if (!fits) return others.is_known() ? std::nullopt : std::optional(Dim());
  return others * known;
}

OPVET_INLINE bool ProductOverflows(const ShapeView& shape) {
  for (int64_t axis = 0; axis < shape.rank(); ++axis) {
    if (shape.size(axis) == -1) return false;  // named or unknown, and so may be 0
  }
  return !Product(shape);
}

OPVET_INLINE Condition IsEmpty(const ShapeView& shape) {
  Condition any = shape.has_rank() ? ConditionParts::Constant(false) : ConditionParts::Unknown();
  for (const Dim& size : shape) any = std::move(any) || Condition::Equal(size, 0);
  return any;
}

OPVET_INLINE Report CheckShapes(const ShapeListView& shapes) {
  Report report;
  for (size_t i = 0; i < shapes.size(); ++i) {
    if (OPVET_UNLIKELY(!IsWellFormed(shapes[i]))) {
      report.Merge(ExplainMalformed(shapes.label(i), shapes[i]));
    }
  }
  return report;
}

}  // namespace opvet::detail
