// Pooling over `kCount` spatial axes.
#pragma once

#include <cstdint>
#include <optional>

#include "opvet/opsets/aten/rules/convolution.hpp"

namespace opvet::aten::detail::rules {

/// The shape of a pool of `self`. Of unknown rank after an error.
inline Shape Pooled(ShapeContext& c, int64_t count) {
  const std::optional<Images> self = ImagesOf(c, "self", count);
  if (!self || !HasElements(c, c.shape("self"), self->has_batch ? 1 : 0))
    return Shape::UnknownRank();
  const IntList kernel = PerAxis(c, "kernel_size", count);
  PoolOptions options;
  options.strides = Ints(c, "stride").empty() ? kernel : PerAxis(c, "stride", count);
  options.pads = PerAxis(c, "padding", count);
  if (c.Declares("dilation")) options.dilations = PerAxis(c, "dilation", count);
  options.ceil_mode = Flag(c, "ceil_mode");
  options.limit_pads = true;
  if (Has(c, "divisor_override"))
    c.Require(Int(c, "divisor_override") != 0, "divisor_override", "is 0");
  if (!c.ok()) return Shape::UnknownRank();
  return c.Take(self->Restore(PoolShape(self->batched(), kernel, options)))
      .value_or(Shape::UnknownRank());
}

/// With the indices of the maxima as a second result, if there is one.
inline void SetPooled(ShapeContext& c, const Shape& shape) {
  SetLikeInput(c, shape);
  if (c.output_count() == 2) SetResult(c, 1, DType::kInt64, shape);
}

template <int64_t kCount>
void Pool(ShapeContext& c) {
  SetPooled(c, Pooled(c, kCount));
}

/// Padding does not make up for an image that is smaller than the kernel.
inline void AvgPool3d(ShapeContext& c) {
  Pool<3>(c);
  if (!c.ok()) return;
  const IntList kernel = PerAxis(c, "kernel_size", 3);
  for (int64_t i = 0; i < 3; ++i)
    AxisAtLeast(c, c.shape("self"), i - 3, kernel[i], IntView(kernel));
}

template <int64_t kCount>
void PoolBackward(ShapeContext& c) {
  const Shape output = Pooled(c, kCount);
  SameDType(c, "grad_output", "self");
  HasShape(c, c.shape("grad_output"), output, c.shape("self"));
  if (c.Declares("indices") && DTypeIn(c, "indices", DType::kInt64)) {
    HasShape(c, c.shape("indices"), output, c.shape("self"));
  }
  SetResult(c, DTypeOf(c, "self"), Shape(c.shape("self")));
}

template <int64_t kCount>
void AdaptivePool(ShapeContext& c) {
  const ShapeView self = c.shape("self");
  const SizeList sizes = Sizes(c, "output_size");
  if (!c.RankBetween("self", kCount + 1, kCount + 2)) return;
  if (!c.LengthIs(sizes, kCount, "spatial axis") || !EachNotBelow(c, sizes, 0)) return;
  if (HasElements(c, self, self.rank() - kCount))
    SetPooled(c, Joined(Leading(self, kCount), sizes));
}

/// An output of one element is a mean, which takes any higher rank, and empty axes.
template <int64_t kCount>
void AdaptiveAvgPool(ShapeContext& c) {
  const SizeList sizes = Sizes(c, "output_size");
  const bool is_mean =
      sizes.length() == kCount && sizes.shape() == Shape(Trailing({1, 1, 1}, kCount));
  if (!is_mean) return AdaptivePool<kCount>(c);
  if (!c.RankBetween("self", kCount == 2 ? 2 : kCount + 1, kCount == 2 ? kMaxRank : kCount + 2))
    return;
  DTypeIn(c, "self", kInexactTypes);
  SetLikeInput(c, Joined(Leading(c.shape("self"), kCount), sizes));
}

template <int64_t kCount>
void AdaptivePoolBackward(ShapeContext& c) {
  const ShapeView self = c.shape("self");
  const ShapeView gradient = c.shape("grad_output");
  SameDType(c, "grad_output", "self");
  if (!c.RankBetween("self", kCount + 1, kCount + 2) || !c.SameRank("grad_output", "self")) return;
  HasElements(c, gradient, 1);
  if (c.Declares("indices")) c.SameShape("indices", "grad_output");
  HasShape(c, gradient, Joined(Leading(self, kCount), Trailing(gradient, kCount)), self);
  SetResult(c, DTypeOf(c, "self"), Shape(self));
}

inline constexpr RuleRow kPoolingRules[] = {
    {"avg_pool1d max_pool1d max_pool1d_with_indices", Pool<1>},
    {"avg_pool2d max_pool2d max_pool2d_with_indices", Pool<2>},
    {"max_pool3d max_pool3d_with_indices", Pool<3>},
    {"avg_pool3d", AvgPool3d},
    {"avg_pool2d_backward max_pool2d_with_indices_backward", PoolBackward<2>},
    {"avg_pool3d_backward max_pool3d_with_indices_backward", PoolBackward<3>},
    {"adaptive_avg_pool1d", AdaptiveAvgPool<1>},
    {"adaptive_avg_pool2d", AdaptiveAvgPool<2>},
    {"adaptive_avg_pool3d", AdaptiveAvgPool<3>},
    {"adaptive_max_pool1d", AdaptivePool<1>},
    {"_adaptive_avg_pool2d adaptive_max_pool2d", AdaptivePool<2>},
    {"_adaptive_avg_pool3d adaptive_max_pool3d", AdaptivePool<3>},
    {"_adaptive_avg_pool2d_backward adaptive_max_pool2d_backward", AdaptivePoolBackward<2>},
    {"_adaptive_avg_pool3d_backward adaptive_max_pool3d_backward", AdaptivePoolBackward<3>},
};

}  // namespace opvet::aten::detail::rules
