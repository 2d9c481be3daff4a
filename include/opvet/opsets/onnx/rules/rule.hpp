// Shared by the rules of all operator families. Rules have their own namespace because each is
// named after its operator, and would hide names such as the checker `Unique`. Where operators that
// share a rule call their first input differently, it is read by position.
#pragma once

#include <fmt/format.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "opvet/ops.hpp"
#include "opvet/opsets/onnx/types.hpp"
#include "opvet/rules.hpp"

namespace opvet::onnx::detail::rules {

/// Adds an operator's value constraints and shape rule to the schema that the table declared for
/// its version `since`.
struct Rule {
  std::string_view op;
  void (*declare)(OpSchema& op, int since);
};

/// Null if `entries` has none for `op`.
template <typename Entry, size_t kCount>
const Entry* FindIn(const Entry (&entries)[kCount], std::string_view op) {
  for (const Entry& entry : entries) {
    if (entry.op == op) return &entry;
  }
  return nullptr;
}

// Rules are plain functions, so that all of them share two instantiations of `AddShapeRule`.

inline void AddRule(OpSchema& op, void (*rule)(ShapeContext& c)) { op.AddShapeRule(rule); }

inline void AddRule(OpSchema& op, int since, void (*rule)(ShapeContext& c, int since)) {
  op.AddShapeRule([rule, since](ShapeContext& c) { rule(c, since); });
}

// ONNX's kinds of attribute. One that is absent is 0 or empty. The forms that end in `Or` are for
// an attribute that only some versions of the op have.

inline int64_t IntAttr(const ShapeContext& c, std::string_view name) {
  return c.attrs().GetOr(name, int64_t{0});
}
inline int64_t IntAttrOr(const ShapeContext& c, std::string_view name, int64_t fallback) {
  return c.attrs().Declares(name) ? c.attrs().GetOr(name, fallback) : fallback;
}

inline std::string_view StringAttr(const ShapeContext& c, std::string_view name) {
  return c.attrs().GetOr(name, std::string_view());
}
inline std::string_view StringAttrOr(const ShapeContext& c, std::string_view name,
                                     std::string_view fallback) {
  return c.attrs().Declares(name) ? StringAttr(c, name) : fallback;
}

/// The same for a list, which a later version may take as an input.
inline ShapeView ListOrEmpty(const ShapeContext& c, std::string_view name) {
  return c.Declares(name) ? c.list(name) : ShapeView();
}

/// `ListOrEmpty` as numbers, if they are known.
inline std::optional<IntView> IntsOrEmpty(const ShapeContext& c, std::string_view name) {
  return c.Declares(name) && c.has(name) ? c.ints(name) : IntView();
}

/// The tensor that an attribute holds, or null.
inline const ValueSpec* TensorAttrOrNull(const ShapeContext& c, std::string_view name) {
  const auto* tensor =
      c.attrs().Declares(name) ? c.attrs().View(name).original<TensorAttr>() : nullptr;
  return tensor != nullptr ? &tensor->spec : nullptr;
}

/// Gives an output the dtype that the integer attribute `attr` names, if that has a value. The
/// schema then checks the dtype against the output's type constraint.
inline bool SetDTypeFrom(ShapeContext& c, std::string_view attr, PortRef output = 0) {
  const std::optional<int64_t> number = c.attrs().Find<int64_t>(attr);
  if (!number) return true;
  const DType dtype = ToDType(*number) == DType::kOther ? DType::kUnknown : ToDType(*number);
  c.output(output).dtype = dtype;
  return dtype != DType::kUnknown ||
         c.Merge(Mismatch(code::kUnknownDType, attr, "is {}, expected {}",
                          {*number, "the number of an ONNX data type"}));
}

/// The value of an input of one integer, which must be at least `lowest`.
inline Dim IntInput(ShapeContext& c, std::string_view name, int64_t lowest = INT64_MIN) {
  return c.OneElement(name) && c.Value(name, c.integer(name), AtLeast(lowest)) ? c.integer(name)
                                                                               : Dim();
}

inline std::optional<double> RealInput(ShapeContext& c, std::string_view name) {
  return c.OneElement(name) ? c.real(name) : std::nullopt;
}

/// An input of one element, and of any rank.
inline void HoldsOneElement(ShapeContext& c, std::string_view input) {
  const ShapeView shape = c.shape(input);
  for (int64_t axis = 0; axis < shape.rank(); ++axis) {
    if (c.Require(Condition::Equal(shape[axis], 1))) continue;
    c.Merge(SizeMismatch(code::kDimMismatch, shape, axis, 1).WithHelp("it must hold one element"));
    return;
  }
}

/// A list is an attribute, or else an input of rank 1.
inline bool IsList(ShapeContext& c, std::string_view name) {
  return c.attrs().Declares(name) || c.RankIs(name, 1);
}

/// A list that has one or two entries for each axis. Its length is unknown after an error.
inline ShapeView AxisList(ShapeContext& c, std::string_view name) {
  if (!IsList(c, name)) return ShapeView::UnknownRank();
  const int64_t length = c.attrs().Declares(name) ? 0 : c.size(name, 0).size();
  if (length <= 2 * kMaxRank) return c.list(name);
  c.Merge(Mismatch(code::kWrongLength, name, "has {} elements, expected {}",
                   {length, fmt::format("at most {}", 2 * kMaxRank)}));
  return ShapeView::UnknownRank();
}

/// The known elements are in `[0, highest]`.
inline bool ElementsUpTo(ShapeContext& c, std::string_view name, const Dim& highest) {
  return highest == Dim::Unknown() ? c.EachElement(name, AtLeast(0))
                                   : c.EachElement(name, Between(0, highest));
}

/// The known elements are indices, from the front or the back, into an axis of this size.
inline bool AreIndices(ShapeContext& c, std::string_view name, const Dim& size) {
  return c.constant(name) == Constant() || c.EachElement(name, Between(0 - size, size - 1));
}

inline bool IsPositive(const Dim& size) { return Condition::AtMost(1, size).is_true(); }

/// Unknown if it overflows, as a later check reports that.
inline Dim CountOf(ShapeView shape) {
  const Result<Dim> count = ElementCount(shape);
  return count.ok() ? *count : Dim();
}

inline Dim EntryOf(ShapeView list, int64_t index) { return list.has_rank() ? list[index] : Dim(); }

inline int64_t Length(IntView list) { return static_cast<int64_t>(list.size()); }

/// The first output has the shape of the first input.
inline void KeepShape(ShapeContext& c) { c.output(0).shape = c.shape(0); }

/// Sets the first output to the broadcast of two shapes. It says more of two named sizes than
/// `Broadcast` does: one that cannot be 1 is the result, and otherwise a 0 is.
inline void SetBroadcastShape(ShapeContext& c, ShapeView a, ShapeView b) {
  if (!c.SetShape(0, Broadcast(a, b))) return;
  Shape& out = c.output(0).shape;
  for (int64_t back = 1; back <= a.rank() && back <= b.rank(); ++back) {
    if (out[out.rank() - back].is_known()) continue;
    const Dim x = a[a.rank() - back];
    const Dim y = b[b.rank() - back];
    if (x == y || x == 1 || y == 1) continue;
    const Dim sign = Min(Min(x, y), 1);
    out[out.rank() - back] = Conflict(x, 1) ? x : Conflict(y, 1) ? y : Max(x, y) * sign;
  }
}

/// `shape` with one more axis. Requires `0 <= axis <= rank`, if that is known.
inline Shape WithAxis(ShapeView shape, int64_t axis, const Dim& size) {
  if (!shape.has_rank()) return Shape::UnknownRank();
  Shape out(shape.Axes(0, axis));
  out.push_back(size);
  out.Append(shape.Axes(axis, shape.rank()));
  return out;
}

/// Requires `0 <= axis < rank`, if that is known.
inline Shape WithoutAxis(ShapeView shape, int64_t axis) {
  if (!shape.has_rank()) return Shape::UnknownRank();
  Shape out(shape.Axes(0, axis));
  out.Append(shape.Axes(axis + 1, shape.rank()));
  return out;
}

template <typename Index>
std::string Indexed(std::string_view list, Index index) {
  return fmt::format("{}[{}]", list, index);
}

template <typename Count>
std::string Plural(Count count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

inline Report Excludes(std::string_view subject, std::string_view other) {
  return Fail(code::kMutuallyExclusive, subject, "cannot be given with {}", {other});
}

/// `subject` has `length` elements, if both that and `expected` are known. For a list that is too
/// long to quote, or is not of integers.
inline bool CountIs(ShapeContext& c, std::string_view subject, const Dim& length,
                    const Dim& expected, std::string_view each) {
  return c.Require(Condition::Equal(length, expected)) ||
         c.Merge(Mismatch(code::kWrongLength, subject, "has {2}, expected {1}, one for each {3}",
                          {length, expected, Plural(length, "element"), each}));
}

inline bool SameDType(ShapeContext& c, std::string_view subject, DType dtype, DType expected,
                      std::string_view origin) {
  return !TypesConflict(dtype, expected) ||
         c.Merge(Mismatch(code::kDTypeMismatch, subject, "has dtype {}, expected {} from `{}`",
                          {dtype, expected, origin}));
}

}  // namespace opvet::onnx::detail::rules
