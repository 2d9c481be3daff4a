// Padding, upsampling and sampling on a grid.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "opvet/opsets/aten/rules/dtypes.hpp"

namespace opvet::aten::detail::rules {

/// `self`, with a pair of `pads` for each axis from the last one back. A negative pad crops.
inline Shape Padded(ShapeContext& c, const SizeList& pads) {
  Shape shape(c.shape("self"));
  for (int64_t i = 0; i < pads.length(); i += 2) {
    const int64_t axis = shape.rank() - 1 - i / 2;
    AxisAtLeast(c, c.shape("self"), axis, 0 - pads[i] - pads[i + 1], pads);
    shape[axis] = shape[axis] + pads[i] + pads[i + 1];
  }
  return shape;
}

inline bool HasPairs(ShapeContext& c, const SizeList& pads) {
  const int64_t most = 2 * c.shape("self").rank();
  return (pads.length() % 2 == 0 && pads.length() <= most) ||
         c.Merge(
             Mismatch(code::kWrongLength, pads.name(), "{2} has a length of {0}, expected {1}",
                      {pads.length(), fmt::format("an even one up to {}", most), pads.shape()}));
}

inline void ConstantPad(ShapeContext& c) {
  const SizeList pads = Sizes(c, "pad");
  if (!HasPairs(c, pads)) return;
  // It crops before it pads.
  for (int64_t i = 0; i < pads.length(); i += 2) {
    AxisAtLeast(c, c.shape("self"), -1 - i / 2, 0 - Min(pads[i], 0) - Min(pads[i + 1], 0), pads);
  }
  if (c.ok()) SetLikeInput(c, Padded(c, pads));
}

/// Pads `count` spatial axes with the input's own elements. `mode` is as for `pad`.
inline void PadFromInput(ShapeContext& c, const SizeList& pads, int64_t count,
                         std::string_view mode) {
  const ShapeView self = c.shape("self");
  if (!c.LengthIs(pads, 2 * count, "side of each spatial axis")) return;
  if (!c.RankBetween("self", count + 1, count + 2)) return;
  if (mode != "circular" && !HasElements(c, self, self.rank() - count - 1)) return;
  for (int64_t i = 0; i < pads.length() && mode != "replicate" && c.ok(); ++i) {
    AxisAtLeast(c, self, -1 - i / 2, mode == "reflect" ? pads[i] + 1 : pads[i], pads);
  }
  if (!c.ok()) return;
  const Shape shape = Padded(c, pads);
  Dim total = 0;
  for (const Dim& size : Trailing(shape, count)) total = total + size;
  if (mode != "circular" && c.ok() && !c.Require(Condition::AtMost(1, total))) {
    c.Merge(
        Fail(code::kEmptyTensor, pads.name(), "{} crops all of `self` {}", {pads.shape(), self}));
  }
  SetLikeInput(c, shape);
}

template <int64_t kCount>
void ReflectionPad(ShapeContext& c) {
  PadFromInput(c, Sizes(c, "padding"), kCount, "reflect");
}

template <int64_t kCount>
void ReplicationPad(ShapeContext& c) {
  PadFromInput(c, Sizes(c, "padding"), kCount, "replicate");
}

inline void Pad(ShapeContext& c) {
  const std::string_view mode = String(c, "mode");
  const SizeList pads = Sizes(c, "pad");
  if (!OneOf(c, "mode", {"constant", "reflect", "replicate", "circular"})) return;
  if (mode == "constant") return ConstantPad(c);
  c.Require(Real(c, "value").value_or(0) == 0, "value", "needs `mode` \"constant\"");
  if (!HasPairs(c, pads)) return;
  const int64_t count = pads.length() / 2;
  PadFromInput(c, pads, mode == "circular" ? count : std::clamp<int64_t>(count, 1, 3), mode);
}

/// `floor(size * scale)`, as PyTorch computes it in doubles.
inline Dim Scaled(const Dim& size, double scale) {
  if (size.is_known()) {
    const Scalar scaled(std::trunc(static_cast<double>(size.size()) * scale));
    return scaled.To<int64_t>() ? Dim(*scaled.To<int64_t>()) : Dim::Invalid();
  }
  // With a small power of two as the denominator, the product is exact.
  constexpr int64_t kDenominator = 1024;
  const std::optional<int64_t> numerator = Scalar(scale * kDenominator).To<int64_t>();
  return numerator ? FloorDiv(size * *numerator, kDenominator) : Dim();
}

template <int64_t kCount>
void Upsample(ShapeContext& c) {
  const ShapeView input = c.shape(0);
  if (!c.RankIs(0, kCount + 2) || !HasElements(c, input, 1)) return;
  const bool has_scales = Has(c, "scale_factors");
  if (has_scales == c.has("output_size")) {
    c.Merge(Fail(has_scales ? code::kMutuallyExclusive : code::kMissingAttribute, "",
                 "needs exactly one of `output_size` and `scale_factors`"));
    return;
  }
  Shape sizes = Sizes(c, "output_size").shape();
  if (has_scales) {
    const auto scales = c.attrs().Get<std::vector<double>>("scale_factors");
    if (!c.Value("scale_factors", scales, SizeIs(kCount))) return;
    for (const double scale : scales) sizes.push_back(Scaled(input[2 + sizes.rank()], scale));
  }
  const SizeList output(std::move(sizes), "output_size");
  if (!c.LengthIs(output, kCount, "spatial axis") || !EachNotBelow(c, output, 1)) return;
  SetLikeInput(c, Joined(input.Axes(0, 2), output));
}

inline void GridSample(ShapeContext& c) {
  const ShapeView input = c.shape("input");
  const ShapeView grid = c.shape("grid");
  if (!c.RankBetween("input", 4, 5) || !c.SameRank("grid", "input")) return;
  const int64_t count = input.rank() - 2;
  AxisIs(c, grid, 0, input[0], input);
  AxisIs(c, grid, -1, count, input);
  HasElements(c, input, 2);
  const Shape shape = Joined(input.Axes(0, 2), grid.Axes(1, count + 1));
  if (!IsEmpty(shape) && DTypeIn(c, "input", kFloatingTypes)) SameDType(c, "grid", "input");
  SetLikeInput(c, shape);
}

template <int64_t kCount>
void GridSampleOf(ShapeContext& c) {
  if (c.RankIs("input", kCount + 2)) GridSample(c);
}

inline constexpr RuleRow kResizingRules[] = {
    {"constant_pad_nd", ConstantPad},
    {"reflection_pad1d", ReflectionPad<1>},
    {"reflection_pad2d", ReflectionPad<2>},
    {"reflection_pad3d", ReflectionPad<3>},
    {"replication_pad1d", ReplicationPad<1>},
    {"replication_pad2d", ReplicationPad<2>},
    {"replication_pad3d", ReplicationPad<3>},
    {"pad", Pad},
    {"upsample_nearest1d upsample_linear1d _upsample_nearest_exact1d", Upsample<1>},
    {"upsample_nearest2d upsample_bilinear2d upsample_bicubic2d _upsample_nearest_exact2d "
     "_upsample_bilinear2d_aa _upsample_bicubic2d_aa",
     Upsample<2>},
    {"upsample_nearest3d upsample_trilinear3d _upsample_nearest_exact3d", Upsample<3>},
    {"grid_sampler", GridSample},
    {"grid_sampler_2d", GridSampleOf<2>},
    {"grid_sampler_3d", GridSampleOf<3>},
};

}  // namespace opvet::aten::detail::rules
