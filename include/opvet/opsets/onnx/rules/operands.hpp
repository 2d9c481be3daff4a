// Accessors and checks for a node's inputs and attributes. A check adds its errors to the context
// and returns whether it passed; anything absent or unknown passes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "opvet/opsets/onnx/rules/attr_limits.hpp"

namespace opvet::onnx::detail::rules {

// Rules are plain functions, so that all of them share two instantiations of `AddShapeRule`.

inline void SetRule(OpSchema& op, void (*rule)(ShapeContext& c)) { op.SetShapeRule(rule); }

inline void SetRule(OpSchema& op, int since, void (*rule)(ShapeContext& c, int since)) {
  op.SetShapeRule([rule, since](ShapeContext& c) { rule(c, since); });
}

inline int64_t IntAttr(const ShapeContext& c, std::string_view name, int64_t fallback = 0) {
  const AttrView value = SharedAttr(c.attrs(), name);
  return value.kind() == AttrKind::kUnset ? fallback : value.number().To<int64_t>().value_or(0);
}

/// Empty if the attribute is absent; so is `ListAttr`.
inline std::string_view StringAttr(const ShapeContext& c, std::string_view name) {
  const AttrView value = SharedAttr(c.attrs(), name);
  return value.kind() == AttrKind::kString ? value.string() : std::string_view();
}

inline IntList ListAttr(const ShapeContext& c, std::string_view name) {
  IntList list;
  for (const AttrView element : SharedAttr(c.attrs(), name)) list.push_back(element.integer());
  return list;
}

inline int64_t Length(const IntList& list) { return static_cast<int64_t>(list.size()); }

inline std::string_view NameOf(const ShapeContext& c, size_t input) {
  return c.shape(input).label_or("");
}

/// The size of `axis`, which must exist if the rank is known. Negative axes count from the end.
inline Dim SizeAt(const ShapeContext& c, size_t input, int64_t axis) {
  const ShapeView shape = c.shape(input);
  return EntryOf(shape, axis < 0 ? axis + shape.rank() : axis);
}

/// The first output has the shape of the first input.
inline void KeepShape(ShapeContext& c) { c.output(0).shape = Shape(c.shape(0)); }

inline bool RankBetween(ShapeContext& c, size_t input, int64_t low, int64_t high) {
  const ShapeView shape = c.shape(input);
  if (!shape.has_rank() || (shape.rank() >= low && shape.rank() <= high)) return true;
  const char* range = low == high ? "{}" : (high == kMaxRank ? "at least {}" : "{} or {}");
  return c.Merge(WrongRank(NameOf(c, input), shape, Format(range, {low, high})));
}

inline bool RankIs(ShapeContext& c, size_t input, int64_t rank) {
  return RankBetween(c, input, rank, rank);
}

inline bool RankAtLeast(ShapeContext& c, size_t input, int64_t rank) {
  return RankBetween(c, input, rank, kMaxRank);
}

inline bool SameRank(ShapeContext& c, size_t input, size_t origin) {
  const ShapeView shape = c.shape(input);
  const ShapeView other = c.shape(origin);
  return !shape.has_rank() || !other.has_rank() || shape.rank() == other.rank() ||
         c.Merge(WrongRankFrom(NameOf(c, input), shape, other.rank(), NameOf(c, origin), other));
}

/// An input has the shape `expected`, which follows from the input `origin`.
inline bool ShapeIs(ShapeContext& c, size_t input, ShapeView expected, size_t origin) {
  const ShapeView shape = c.shape(input);
  if (!shape.has_rank() || !expected.has_rank()) return true;
  if (shape.rank() != expected.rank()) {
    return c.Merge(WrongRankFrom(NameOf(c, input), shape, expected.rank(), NameOf(c, origin),
                                 c.shape(origin)));
  }
  for (int64_t axis = 0; axis < shape.rank(); ++axis) {
    if (!Conflict(shape[axis], expected[axis])) continue;
    return c.Merge(WrongSizeFrom(code::kDimMismatch, NameOf(c, input), shape, axis, expected[axis],
                                 NameOf(c, origin), c.shape(origin)));
  }
  return true;
}

inline bool SameShape(ShapeContext& c, size_t input, size_t origin) {
  return ShapeIs(c, input, c.shape(origin), origin);
}

inline bool BroadcastsTo(ShapeContext& c, size_t input, ShapeView target) {
  return !c.has_input(input) || c.Merge(BroadcastTo(c.shape(input), target).report());
}

/// The size of an axis divided by `parts`, which must divide it. `name` labels `parts` in errors.
inline Dim Divide(ShapeContext& c, size_t input, int64_t axis, int64_t parts,
                  std::string_view name) {
  const Dim size = SizeAt(c, input, axis);
  if (!size.is_known()) return parts == 1 ? size : Dim();
  if (size.size() % parts == 0) return size.size() / parts;
  c.Merge(WrongSize(code::kNotDivisible, NameOf(c, input), c.shape(input), axis,
                    Format("a multiple of `{}` = {}", {name, parts})));
  return {};
}

/// Normalizes a negative `axis`. Empty if it is out of range or the rank is unknown.
inline std::optional<int64_t> Axis(ShapeContext& c, int64_t axis, int64_t rank) {
  if (!IsAxisOf(axis, rank)) {
    c.Merge(ExplainAxis("axis", axis, rank));
  } else if (rank != kUnknownRank) {
    return axis < 0 ? axis + rank : axis;
  }
  return std::nullopt;
}

/// The same for the attribute `axis` and the first input.
inline std::optional<int64_t> Axis(ShapeContext& c) {
  return Axis(c, IntAttr(c, "axis"), c.shape(0).rank());
}

/// The input is a scalar, or the vector of one element that exporters often write for it.
inline bool OneElement(ShapeContext& c, size_t input) {
  const ShapeView shape = c.shape(input);
  if (shape.rank() < 1 || (shape.rank() == 1 && !Conflict(shape[0], 1))) return true;
  return c.Merge(Mismatch(shape.rank() == 1 ? code::kWrongLength : code::kRankMismatch,
                          NameOf(c, input), "has shape {}, expected {}", {shape, "a scalar"}));
}

/// The value of an integer input, which must pass `OneElement` and be at least `lowest`.
inline Dim IntOperand(ShapeContext& c, size_t input, int64_t lowest = kLowest<int64_t>) {
  const ShapeView values = c.constant(input).integers();
  if (!OneElement(c, input) || values.rank() != 1) return {};
  return c.Value(NameOf(c, input), values[0], AtLeast(lowest)) ? values[0] : Dim();
}

inline std::optional<double> RealOperand(ShapeContext& c, size_t input) {
  const std::vector<double>* values = c.constant(input).reals();
  if (!OneElement(c, input) || values == nullptr || values->size() != 1) return std::nullopt;
  return values->front();
}

/// The known entries of a vector input that has one or two for each axis. The result has unknown
/// rank if the length is unknown or the input is invalid.
inline Shape ListOperand(ShapeContext& c, size_t input) {
  if (!RankIs(c, input, 1)) return Shape::UnknownRank();
  const ShapeView values = c.constant(input).integers();
  const int64_t length = values.has_rank() ? values.rank() : SizeAt(c, input, 0).size();
  if (length > 2 * kMaxRank) {
    c.Merge(Mismatch(code::kWrongLength, NameOf(c, input), "has {} elements, expected {}",
                     {length, Format("at most {}", {2 * kMaxRank})}));
    return Shape::UnknownRank();
  }
  return values.has_rank() ? Shape(values) : Shape::OfRank(length);
}

/// Reports the first constant element of an input that is outside `[low, high]`. Checks every
/// `step`th element from `first`, in row-major order.
inline bool ElementsBetween(ShapeContext& c, size_t input, int64_t low, int64_t high,
                            int64_t first = 0, int64_t step = 1) {
  const ShapeView values = c.constant(input).integers();
  for (int64_t i = first; i < values.rank(); i += step) {
    if (!values[i].is_known() || (values.size(i) >= low && values.size(i) <= high)) continue;
    return c.Merge(Expected(code::kOutOfRange, Indexed(NameOf(c, input), i), values[i],
                            Between(low, high).Describe()));
  }
  return true;
}

/// Constant elements are in `[0, size + slack]`.
inline bool ElementsUpTo(ShapeContext& c, size_t input, const Dim& size, int64_t slack = 0) {
  return size.is_known() ? ElementsBetween(c, input, 0, size.size() + slack)
                         : c.Merge(CheckAtLeast(c.constant(input).integers(), NameOf(c, input), 0));
}

/// Reports a missing optional input or attribute that `cause` requires.
inline bool Needs(ShapeContext& c, bool is_present, std::string_view subject,
                  std::string_view cause, std::string_view fault = code::kMissingTensor) {
  return is_present || c.Merge(Fault(fault, subject, "is missing, but {} needs it", {cause}));
}

/// Checks a string attribute against `allowed`. A bad value only warns if the specification has the
/// node ignore the attribute (`is_used` is false).
template <typename Allowed>
void CheckIfUsed(ShapeContext& c, std::string_view attr, const Allowed& allowed, bool is_used) {
  const AttrView value = SharedAttr(c.attrs(), attr);
  if (value.kind() != AttrKind::kString || allowed(value.string())) return;
  Report report = Validate(attr, value.string(), allowed);
  c.Merge(is_used ? std::move(report) : Tolerate(std::move(report)));
}

OPVET_COLD inline Report Excludes(std::string_view subject, Text other) {
  return Fault(code::kMutuallyExclusive, subject, "cannot be given with {}", {other});
}

}  // namespace opvet::onnx::detail::rules
