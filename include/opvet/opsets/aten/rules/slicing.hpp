// Operators that take a regular part of a tensor, or write to one.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>

#include "opvet/opsets/aten/rules/dtypes.hpp"

namespace opvet::aten::detail::rules {

/// The axis `name` of `self`, which is no scalar.
inline std::optional<int64_t> SlicedAxis(ShapeContext& c, std::string_view name = "dim") {
  return c.RankAtLeast("self", 1) ? Axis(c, name, c.shape("self").rank()) : std::nullopt;
}

// These three give an unknown rank after an error.

inline Shape Selected(ShapeContext& c) {
  const ShapeView self = c.shape("self");
  const std::optional<int64_t> dim = SlicedAxis(c);
  const bool fits =
      dim && InRange(c, "index", Size(c, "index"), 0 - self[*dim], self[*dim] - 1, self);
  return fits ? Spliced(self, *dim, {}) : Shape::UnknownRank();
}

inline Shape Sliced(ShapeContext& c) {
  const std::optional<int64_t> dim = SlicedAxis(c);
  const Dim step = Size(c, "step");
  if (!dim || !NotBelow(c, "step", step, 1)) return Shape::UnknownRank();
  return c
      .Take(SliceShape(c.shape("self"), {Size(c, "start", 0)}, {Size(c, "end", INT64_MAX)}, {*dim},
                       {step}))
      .value_or(Shape::UnknownRank());
}

/// The axes `dim1` and `dim2` of a tensor of this rank, which differ.
inline std::optional<std::pair<int64_t, int64_t>> DiagonalAxes(ShapeContext& c, int64_t rank) {
  const std::optional<int64_t> rows = Axis(c, "dim1", rank);
  const std::optional<int64_t> columns = Axis(c, "dim2", rank);
  if (!rows || !columns) return std::nullopt;
  if (*rows != *columns) return std::pair(*rows, *columns);
  c.Merge(Fail(code::kRepeatedAxis, "dim2", "is axis {}, as `dim1` is", {*columns}));
  return std::nullopt;
}

inline Dim DiagonalLength(const Dim& rows, const Dim& columns, const Dim& offset) {
  return Max(Min(rows + Min(offset, 0), columns - Max(offset, 0)), 0);
}

inline Shape DiagonalOf(ShapeContext& c) {
  const ShapeView self = c.shape("self");
  const auto axes = DiagonalAxes(c, self.rank());
  if (!axes) return Shape::UnknownRank();
  const auto [low, high] = std::minmax(axes->first, axes->second);
  Shape shape = Spliced(Spliced(self, high, {}), low, {});
  shape.push_back(DiagonalLength(self[axes->first], self[axes->second], Size(c, "offset")));
  return shape;
}

inline void Select(ShapeContext& c) { SetLikeInput(c, Selected(c)); }
inline void Slice(ShapeContext& c) { SetLikeInput(c, Sliced(c)); }
inline void Diagonal(ShapeContext& c) { SetLikeInput(c, DiagonalOf(c)); }

/// `self`, with `src` in place of a part of this shape.
inline void ScatterInto(ShapeContext& c, const Shape& part) {
  if (HasShape(c, c.shape("src"), part, c.shape("self"))) KeepInput(c);
}

inline void SelectScatter(ShapeContext& c) { ScatterInto(c, Selected(c)); }
inline void SliceScatter(ShapeContext& c) { ScatterInto(c, Sliced(c)); }
inline void DiagonalScatter(ShapeContext& c) { ScatterInto(c, DiagonalOf(c)); }
inline void AsStridedScatter(ShapeContext& c) {
  const Shape sizes = ShapeArgument(c, "size");
  if (c.LengthIs(Sizes(c, "stride"), sizes.rank(), "size")) ScatterInto(c, sizes);
}

inline void SliceBackward(ShapeContext& c) { SetLikeInput(c, ShapeArgument(c, "input_sizes")); }

inline void Narrow(ShapeContext& c) {
  const ShapeView self = c.shape("self");
  const std::optional<int64_t> dim = SlicedAxis(c);
  if (!dim) return;
  const Dim size = self[*dim];
  const Dim start = Size(c, "start");
  const Dim length = Size(c, "length");
  if (!InRange(c, "start", start, 0 - size, size, self)) return;
  const Dim room = IsAtMost(0, start) ? size - start : IsAtMost(start, -1) ? 0 - start : size;
  if (InRange(c, "length", length, 0, room, self)) SetLikeInput(c, WithSize(self, *dim, length));
}

inline void Unfold(ShapeContext& c) {
  const ShapeView self = c.shape("self");
  const std::optional<int64_t> dim = Axis(c, "dimension", self.rank());
  const Dim size = Size(c, "size");
  const Dim step = Size(c, "step");
  if (!dim || !InRange(c, "size", size, 0, SizeAt(self, *dim), self)) return;
  if (!NotBelow(c, "step", step, 1)) return;
  const Dim windows = FloorDiv(SizeAt(self, *dim) - size, step) + 1;
  SetLikeInput(c, Joined(WithSize(self, *dim, windows), {size}));
}

inline void Triangle(ShapeContext& c) {
  if (c.RankAtLeast("self", 2)) KeepInput(c);
}

inline Dim Magnitude(const Dim& value) { return Max(value, 0 - value); }

inline void Diag(ShapeContext& c) {
  const ShapeView self = c.shape("self");
  const Dim offset = Size(c, "diagonal");
  if (!c.RankBetween("self", 1, 2)) return;
  const Dim side = self[0] + Magnitude(offset);
  SetLikeInput(
      c, self.rank() == 1 ? Shape{side, side} : Shape{DiagonalLength(self[0], self[1], offset)});
}

inline void DiagEmbed(ShapeContext& c) {
  const ShapeView self = c.shape("self");
  const auto axes = DiagonalAxes(c, self.rank() + 1);
  if (!axes || !c.RankAtLeast("self", 1)) return;
  const Dim side = c.size("self", -1) + Magnitude(Size(c, "offset"));
  Shape shape;
  for (int64_t axis = 0, next = 0; axis <= self.rank(); ++axis) {
    shape.push_back(axis == axes->first || axis == axes->second ? side : self[next++]);
  }
  SetLikeInput(c, std::move(shape));
}

inline constexpr RuleRow kSlicingRules[] = {
    {"select.int", Select},
    {"slice.Tensor", Slice},
    {"diagonal", Diagonal},
    {"select_scatter", SelectScatter},
    {"slice_scatter", SliceScatter},
    {"diagonal_scatter", DiagonalScatter},
    {"as_strided_scatter", AsStridedScatter},
    {"slice_backward select_backward diagonal_backward", SliceBackward},
    {"narrow.default", Narrow},
    {"unfold", Unfold},
    {"tril triu", Triangle},
    {"diag", Diag},
    {"diag_embed", DiagEmbed},
};

}  // namespace opvet::aten::detail::rules
