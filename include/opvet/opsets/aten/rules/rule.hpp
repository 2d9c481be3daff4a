// Shared by the rules of all operator families. A rule follows the operator's CPU kernel, and may
// count on knowing the rank and the dtype of each tensor. Where operators that share a rule call
// an argument differently, it is read by position.
#pragma once

#include <fmt/format.h>

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "opvet/checkers.hpp"
#include "opvet/ops/shape_context.hpp"
#include "opvet/opsets/aten/op_entry.hpp"
#include "opvet/opsets/aten/rules/arguments.hpp"
#include "opvet/rules.hpp"
#include "opvet/shapes.hpp"

namespace opvet::aten::detail::rules {

using Rule = void (*)(ShapeContext& c);
using Names = std::initializer_list<std::string_view>;

struct RuleRow {
  /// Space-separated. `max.dim` and `max.default` are overloads, and `max` is all that no other
  /// row names.
  std::string_view ops;
  Rule rule;
};

/// Null if no row has `op`.
template <size_t kCount>
Rule FindIn(const RuleRow (&rows)[kCount], std::string_view op) {
  for (const RuleRow& row : rows) {
    if (HasWord(row.ops, op)) return row.rule;
  }
  return nullptr;
}

// Results.

inline void SetResult(ShapeContext& c, size_t index, DType dtype, Result<Shape> shape) {
  c.output(index).dtype = dtype;
  c.SetShape(index, std::move(shape));
}

inline void SetResult(ShapeContext& c, DType dtype, Result<Shape> shape) {
  SetResult(c, 0, dtype, std::move(shape));
}

/// The only result is an int, a float or a bool, of this value.
inline void SetNumber(ShapeContext& c, DType dtype, const Dim& value) {
  SetResult(c, dtype, Shape{});
  c.output(0).kind = ValueKind::kOther;
  if (value.is_known() || value.is_named()) c.output(0).constant = Constant::OfIntegers({value});
}

// Questions about sizes. They record no condition.

/// Whether `a <= b` for all values of their names.
inline bool IsAtMost(const Dim& a, const Dim& b) { return Condition::AtMost(a, b).is_true(); }

inline Dim CountOf(ShapeView shape) {
  Dim count = 1;
  for (const Dim& size : shape) {
    if (size == 0) return 0;
    count = count * size;
  }
  return count;
}

inline bool IsEmpty(ShapeView shape) { return CountOf(shape) == 0; }

/// The size at an axis, where a scalar counts as a vector of one element.
inline Dim SizeAt(ShapeView shape, int64_t axis) { return shape.rank() > 0 ? shape[axis] : Dim(1); }

// Requirements of sizes. Each is false if it certainly fails, and else records what it needs.

/// "`b` [2, 3] has 3 at axis 1, expected 4 from `a` [2, 4]". A negative axis counts from the end.
inline bool AxisIs(ShapeContext& c, ShapeView x, int64_t axis, const Dim& expected,
                   ShapeView origin = {}) {
  if (axis < 0) axis += x.rank();
  return c.Require(Condition::Equal(x[axis], expected)) ||
         c.Merge(SizeMismatch(code::kDimMismatch, x, axis, expected, origin));
}

inline bool AxisAtLeast(ShapeContext& c, ShapeView x, int64_t axis, const Dim& lowest,
                        ShapeView origin = {}) {
  if (axis < 0) axis += x.rank();
  return c.Require(Condition::AtMost(lowest, x[axis])) ||
         c.Merge(SizeMismatch(x[axis] == 0 ? code::kEmptyTensor : code::kDimMismatch, x, axis,
                              "at least " + lowest.ToString(), origin));
}

/// The size at `axis` over `parts`, which must be positive and divide it.
inline Dim DivideAxis(ShapeContext& c, ShapeView x, int64_t axis, const Dim& parts) {
  if (axis < 0) axis += x.rank();
  if (c.Require(Condition::MultipleOf(x[axis], parts))) return FloorDiv(x[axis], parts);
  c.Merge(SizeMismatch(code::kNotDivisible, x, axis, "a multiple of " + parts.ToString()));
  return {};
}

/// No axis from `first` on is empty.
inline bool HasElements(ShapeContext& c, ShapeView x, int64_t first = 0) {
  for (int64_t axis = first; axis < x.rank(); ++axis) {
    if (!AxisAtLeast(c, x, axis, 1)) return false;
  }
  return true;
}

/// `x` has the shape `expected`. Errors give `origin` as the reason, or else `expected`.
inline bool HasShape(ShapeContext& c, ShapeView x, ShapeView expected,
                     std::optional<ShapeView> origin = {}) {
  if (!x.has_rank() || !expected.has_rank()) return true;
  const ShapeView reason = origin.value_or(expected);
  if (x.rank() != expected.rank()) return c.Merge(RankMismatch(x, expected.rank(), reason));
  for (int64_t axis = 0; axis < x.rank(); ++axis) {
    if (!AxisIs(c, x, axis, expected[axis], reason)) return false;
  }
  return true;
}

/// An optional tensor has `count` elements, in any shape.
inline bool HasCount(ShapeContext& c, std::string_view port, const Dim& count) {
  if (!Has(c, port)) return true;
  const ShapeView x = c.shape(port);
  return c.Require(Condition::Equal(CountOf(x), count)) ||
         c.Merge(Mismatch(code::kDimMismatch, port, "{2} has an element count of {0}, expected {1}",
                          {CountOf(x), count, x}));
}

inline bool NotBelow(ShapeContext& c, std::string_view subject, const Dim& value, const Dim& low) {
  return c.Require(Condition::AtMost(low, value)) ||
         c.Merge(Mismatch(code::kOutOfRange, subject, "is {}, expected {}",
                          {value, ">= " + low.ToString()}));
}

/// `low <= value <= high`, as the shape `origin` demands.
inline bool InRange(ShapeContext& c, std::string_view subject, const Dim& value, const Dim& low,
                    const Dim& high, ShapeView origin) {
  return (c.Require(Condition::AtMost(low, value)) && c.Require(Condition::AtMost(value, high))) ||
         c.Merge(
             Mismatch(code::kOutOfRange, subject, "is {}, expected {} for `{}` {}",
                      {value, fmt::format("in [{}, {}]", low, high), origin.label_or(""), origin}));
}

inline std::string Indexed(std::string_view list, int64_t index) {
  return fmt::format("{}[{}]", list, index);
}

inline bool EachNotBelow(ShapeContext& c, ShapeView list, const Dim& low) {
  for (int64_t i = 0; i < list.rank(); ++i) {
    if (IsAtMost(low, list[i])) continue;
    if (!NotBelow(c, Indexed(list.label_or(""), i), list[i], low)) return false;
  }
  return true;
}

/// An argument that is the shape of a result.
inline Shape ShapeArgument(ShapeContext& c, std::string_view name) {
  const SizeList sizes = Sizes(c, name);
  if (EachNotBelow(c, sizes, 0)) c.Take(ElementCount(sizes));
  return sizes.shape();
}

// Other arguments.

inline bool OneOf(ShapeContext& c, std::string_view name, Names choices) {
  return !Has(c, name) || c.Value(name, String(c, name), InEnum(choices));
}

/// A backward operator's `output_mask` says of each result whether it is wanted.
inline bool HasOutputMask(ShapeContext& c) {
  return c.Value("output_mask", c.attrs().Get<std::vector<bool>>("output_mask"),
                 SizeIs(c.output_count()));
}

/// An argument that is a probability.
inline bool IsProbability(ShapeContext& c, std::string_view name) {
  const std::optional<double> p = Real(c, name);
  return !p || c.Value(name, *p, Between(0, 1));
}

inline bool IsNonNegative(ShapeContext& c, std::string_view name) {
  const std::optional<double> value = Real(c, name);
  return !value || c.Value(name, *value, AtLeast(0));
}

/// PyTorch lets a scalar have the axes 0 and -1.
inline constexpr AxisOptions kScalarAxis = {/*allow_scalar_axis=*/true};

inline AxisView AxisArgument(const ShapeContext& c, std::string_view name) {
  return AxisView(Int(c, name)).Labelled(name);
}

/// An axis of a tensor of this rank, counted from the front; empty after an error.
inline std::optional<int64_t> Axis(ShapeContext& c, std::string_view name, int64_t rank) {
  return c.Take(NormalizeAxis(AxisArgument(c, name), rank, kScalarAxis));
}

/// Axes that do not repeat.
inline std::optional<IntList> Axes(ShapeContext& c, std::string_view name, int64_t rank) {
  return c.Take(NormalizeAxes(Ints(c, name), rank, kScalarAxis));
}

/// A list for `count` spatial axes, in which one entry stands for all. Empty after an error.
inline IntList PerAxis(ShapeContext& c, std::string_view name, int64_t count) {
  IntList list = Ints(c, name);
  if (list.size() == 1) list.resize(static_cast<size_t>(count), int64_t{list[0]});
  if (!c.LengthIs(IntView(list), count, "spatial axis")) list.clear();
  return list;
}

// Shapes.

/// `shape` with another size at `axis`. A scalar stays as it is.
inline Shape WithSize(ShapeView shape, int64_t axis, const Dim& size) {
  Shape out(shape);
  if (out.rank() > 0) out[axis] = size;
  return out;
}

inline Shape Joined(ShapeView first, ShapeView second) {
  Shape out(first);
  out.Append(second);
  return out;
}

/// `shape` with `sizes` in place of `axis`.
inline Shape Spliced(ShapeView shape, int64_t axis, ShapeView sizes) {
  return Joined(Joined(shape.Axes(0, axis), sizes), shape.Axes(axis + 1, shape.rank()));
}

/// All but the last `count` axes, and those.
inline ShapeView Leading(ShapeView shape, int64_t count) {
  return shape.Axes(0, shape.rank() - count);
}
inline ShapeView Trailing(ShapeView shape, int64_t count) {
  return shape.Axes(shape.rank() - count, shape.rank());
}

}  // namespace opvet::aten::detail::rules
