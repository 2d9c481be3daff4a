// Operators that rearrange or repeat a tensor's axes.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "opvet/opsets/aten/rules/dtypes.hpp"

namespace opvet::aten::detail::rules {

inline void ReshapeTo(ShapeContext& c, ShapeView target) {
  ReshapeOptions options;
  options.nonzero_names = true;
  SetLikeInput(c, ReshapeShape(c.shape("self"), target, options));
}

inline void Reshape(ShapeContext& c) {
  ReshapeTo(c, Sizes(c, c.Declares("size") ? "size" : "shape"));
}
inline void ReshapeAs(ShapeContext& c) { ReshapeTo(c, c.shape("other")); }
inline void Ravel(ShapeContext& c) { SetLikeInput(c, FlattenShape(c.shape("self"))); }

inline void Flatten(ShapeContext& c) {
  SetLikeInput(
      c, FlattenShape(c.shape("self"), AxisArgument(c, "start_dim"), AxisArgument(c, "end_dim")));
}

inline void Unflatten(ShapeContext& c) {
  const ShapeView self = c.shape("self");
  const std::optional<int64_t> dim = Axis(c, "dim", self.rank());
  const SizeList sizes = Sizes(c, "sizes");
  if (!dim || !c.RankAtLeast("self", 1) || !c.Value("sizes", sizes.shape(), NonEmpty())) return;
  const std::optional<Shape> parts =
      c.Take(ReshapeShape(self.Axes(*dim, *dim + 1).Labelled("self.shape[dim]"), sizes));
  if (parts) SetLikeInput(c, Spliced(self, *dim, *parts));
}

/// The same bytes as another dtype. The last axis takes up the difference in width.
inline void ViewDType(ShapeContext& c) {
  const ShapeView self = c.shape("self");
  const auto dtype = c.attrs().Get<DType>("dtype");
  const int from = BitWidth(c.dtype("self"));
  const int to = BitWidth(dtype);
  if (from == 0 || to == 0) return c.LeaveUnchecked();
  if (from == to) return SetResult(c, dtype, Shape(self));
  if (!c.RankAtLeast("self", 1)) return;
  const int64_t last = self.rank() - 1;
  const Dim size = from > to ? self[last] * (from / to) : DivideAxis(c, self, last, to / from);
  SetResult(c, dtype, WithSize(self, last, size));
}

inline void ViewAsReal(ShapeContext& c) {
  DTypeIn(c, "self", kComplexTypes);
  SetResult(c, ToReal(c.dtype("self")), Joined(c.shape("self"), {2}));
}

inline void ViewAsComplex(ShapeContext& c) {
  if (!DTypeIn(c, "self", kFloatingTypes) || !c.Match("self", "... 2")) return;
  SetResult(c, ToComplex(c.dtype("self")), Shape(Leading(c.shape("self"), 1)));
}

inline void Permute(ShapeContext& c) {
  SetLikeInput(c, TransposeShape(c.shape("self"), Ints(c, "dims")));
}
inline void ReverseAxes(ShapeContext& c) { SetLikeInput(c, TransposeShape(c.shape("self"))); }

inline void T(ShapeContext& c) {
  if (c.RankBetween("self", 0, 2)) ReverseAxes(c);
}

inline void SwapAxes(ShapeContext& c, int64_t a, int64_t b) {
  Shape shape(c.shape("self"));
  if (shape.rank() > 0) std::swap(shape[a], shape[b]);
  SetLikeInput(c, std::move(shape));
}

inline void Transpose(ShapeContext& c) {
  const bool has_dims = c.Declares("dim0");
  const std::optional<int64_t> a = Axis(c, has_dims ? "dim0" : "axis0", c.shape("self").rank());
  const std::optional<int64_t> b = Axis(c, has_dims ? "dim1" : "axis1", c.shape("self").rank());
  if (a && b) SwapAxes(c, *a, *b);
}

inline void MatrixTranspose(ShapeContext& c) {
  const int64_t rank = c.shape("self").rank();
  if (rank == 0 || c.RankAtLeast("self", 2)) SwapAxes(c, rank - 2, rank - 1);
}

inline void Movedim(ShapeContext& c) {
  const ShapeView self = c.shape("self");
  const std::optional<IntList> from = Axes(c, "source", self.rank());
  const std::optional<IntList> to = Axes(c, "destination", self.rank());
  if (!from || !to || !c.LengthIs(Sizes(c, "destination"), Length(*from), "source")) return;
  Shape shape(self);
  for (size_t i = 0; i < from->size() && self.rank() > 0; ++i) shape[(*to)[i]] = self[(*from)[i]];
  for (int64_t axis = 0, rest = 0; axis < self.rank(); ++axis) {
    if (Lists(*to, axis)) continue;
    while (Lists(*from, rest)) ++rest;
    shape[axis] = self[rest++];
  }
  SetLikeInput(c, std::move(shape));
}

/// Unlike NumPy, PyTorch keeps a listed axis whose size is not 1.
inline void Squeeze(ShapeContext& c) {
  const ShapeView self = c.shape("self");
  const bool is_listed = c.Declares("dim");
  const std::optional<IntList> dims = is_listed ? Axes(c, "dim", self.rank()) : IntList();
  if (!dims) return;
  Shape shape;
  for (int64_t axis = 0; axis < self.rank(); ++axis) {
    if ((is_listed && !Lists(*dims, axis)) || Conflict(self[axis], 1)) {
      shape.push_back(self[axis]);
    } else if (self[axis] != 1) {
      shape = Shape::UnknownRank();
    }
  }
  SetLikeInput(c, std::move(shape));
}

inline void Unsqueeze(ShapeContext& c) {
  SetLikeInput(c, UnsqueezeShape(c.shape("self"), Ints(c, "dim")));
}

/// A size of -1 keeps an axis as it is.
inline void ExpandTo(ShapeContext& c, ShapeView target) {
  const ShapeView self = c.shape("self");
  Shape shape(target);
  const int64_t added = shape.rank() - self.rank();
  for (int64_t axis = 0; axis < self.rank() && added >= 0; ++axis) {
    if (shape[added + axis] == -1) shape[added + axis] = self[axis];
  }
  const ShapeView labelled = ShapeView(shape).Labelled(target.label_or(""));
  if (EachNotBelow(c, labelled, 0) && c.BroadcastsTo("self", labelled)) SetLikeInput(c, shape);
}

inline void Expand(ShapeContext& c) { ExpandTo(c, Sizes(c, "size")); }
inline void ExpandAs(ShapeContext& c) { ExpandTo(c, c.shape("other")); }

inline void Repeat(ShapeContext& c) {
  const SizeList repeats = Sizes(c, "repeats");
  const int64_t rank = c.shape("self").rank();
  if (repeats.length() < rank) c.LengthIs(repeats, rank, "axis of `self`");
  if (c.ok()) SetLikeInput(c, TileShape(c.shape("self"), repeats));
}

inline void Tile(ShapeContext& c) { SetLikeInput(c, TileShape(c.shape("self"), Sizes(c, "dims"))); }

inline void RepeatInterleave(ShapeContext& c) {
  const Shape self = c.has("dim") ? Shape(c.shape("self")) : Shape{CountOf(c.shape("self"))};
  const std::optional<int64_t> dim = c.has("dim") ? Axis(c, "dim", self.rank()) : 0;
  if (!dim || (c.has("dim") && !c.RankAtLeast("self", 1))) return;
  Dim size = Size(c, "output_size");
  if (c.attrs().Declares("repeats")) {
    if (!NotBelow(c, "repeats", Size(c, "repeats"), 0)) return;
    const Dim total = self[*dim] * Size(c, "repeats");
    InRange(c, "output_size", size, total, total, c.shape("self"));
    size = total;
  } else if (c.RankBetween("repeats", 0, 1) && DTypeIn(c, "repeats", kIndexTypes)) {
    c.BroadcastsTo("repeats", ShapeView(self).Axes(*dim, *dim + 1).Labelled("self"));
  }
  SetLikeInput(c, WithSize(self, *dim, size));
}

inline void Flip(ShapeContext& c) {
  if (Axes(c, "dims", c.shape("self").rank())) KeepInput(c);
}

inline void Roll(ShapeContext& c) {
  const ShapeView self = c.shape("self");
  const IntList dims = Ints(c, "dims");
  c.LengthIs(Sizes(c, "shifts"), (std::max)(Length(dims), int64_t{1}), "axis that is rolled");
  for (const int64_t dim : dims) {  // which may repeat
    if (!IsEmpty(self)) c.Take(NormalizeAxis(AxisView(dim).Labelled("dims"), self.rank()));
  }
  KeepInput(c);
}

inline void PixelShuffle(ShapeContext& c) {
  const ShapeView self = c.shape("self");
  const Dim factor = Size(c, "upscale_factor");
  if (!c.Match("self", "*batch _ h w") || !NotBelow(c, "upscale_factor", factor, 1)) return;
  const Dim channels = DivideAxis(c, self, -3, factor * factor);
  SetLikeInput(c, Joined(Leading(self, 3), {channels, c.Get("h") * factor, c.Get("w") * factor}));
}

inline void PixelUnshuffle(ShapeContext& c) {
  const ShapeView self = c.shape("self");
  const Dim factor = Size(c, "downscale_factor");
  if (!c.RankAtLeast("self", 3) || !NotBelow(c, "downscale_factor", factor, 1)) return;
  const Dim channels = c.size("self", -3) * factor * factor;
  SetLikeInput(c, Joined(Leading(self, 3), {channels, DivideAxis(c, self, -2, factor),
                                            DivideAxis(c, self, -1, factor)}));
  // The kernel returns an empty input as it is, where tracing does not.
  if (IsEmpty(self) && factor != 1) c.SetShape(0, Joined(Leading(self, 3), Shape::OfRank(3)));
}

inline void ChannelShuffle(ShapeContext& c) {
  const Dim groups = Size(c, "groups");
  if (!c.RankAtLeast("self", 3) || !NotBelow(c, "groups", groups, 1)) return;
  DivideAxis(c, c.shape("self"), 1, groups);
  KeepInput(c);
}

/// The arguments `size` and `stride`, which describe a tensor in full.
inline Shape StridedShape(ShapeContext& c) {
  Shape shape = ShapeArgument(c, "size");
  const SizeList strides = Sizes(c, "stride");
  c.LengthIs(strides, shape.rank(), "size");
  for (int64_t axis = 0; axis < shape.rank() && c.ok() && !IsEmpty(shape); ++axis) {
    if (IsAtMost(2, shape[axis])) NotBelow(c, Indexed("stride", axis), strides[axis], 0);
  }
  if (Has(c, "storage_offset")) NotBelow(c, "storage_offset", Size(c, "storage_offset"), 0);
  return shape;
}

inline void AsStrided(ShapeContext& c) {
  SetLikeInput(c, StridedShape(c));
  if (c.ok()) EachNotBelow(c, Sizes(c, "stride"), 0);
}

inline constexpr RuleRow kReshapingRules[] = {
    {"view reshape _unsafe_view _reshape_copy", Reshape},
    {"view_as reshape_as", ReshapeAs},
    {"view.dtype", ViewDType},
    {"view_as_real", ViewAsReal},
    {"view_as_complex", ViewAsComplex},
    {"ravel", Ravel},
    {"flatten", Flatten},
    {"unflatten", Unflatten},
    {"permute", Permute},
    {"numpy_T", ReverseAxes},
    {"t matrix_H", T},
    {"transpose swapaxes swapdims", Transpose},
    {"mT mH adjoint", MatrixTranspose},
    {"movedim moveaxis", Movedim},
    {"squeeze", Squeeze},
    {"unsqueeze", Unsqueeze},
    {"expand broadcast_to", Expand},
    {"expand_as", ExpandAs},
    {"repeat", Repeat},
    {"tile", Tile},
    {"repeat_interleave.self_int repeat_interleave.self_Tensor", RepeatInterleave},
    {"flip", Flip},
    {"roll", Roll},
    {"pixel_shuffle", PixelShuffle},
    {"pixel_unshuffle", PixelUnshuffle},
    {"channel_shuffle", ChannelShuffle},
    {"as_strided _reshape_alias", AsStrided},
};

}  // namespace opvet::aten::detail::rules
