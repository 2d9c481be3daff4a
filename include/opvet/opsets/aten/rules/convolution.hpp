// Convolutions, and the two operators that unfold their windows.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "opvet/opsets/aten/rules/dtypes.hpp"

namespace opvet::aten::detail::rules {

/// The layout of a window's input: `count` spatial axes after the channels, and perhaps a batch.
struct Images {
  /// [N, C, ...], with a batch of 1 if it has none. Errors call it by the input's name.
  ShapeView batched() const { return ShapeView(shape).Labelled(label); }

  /// A result of `batched()`, with a batch only if the input has one.
  Result<Shape> Restore(Result<Shape> result) const {
    if (result.ok() && !has_batch) *result = Shape(Trailing(*result, result->rank() - 1));
    return result;
  }

  Shape shape;
  std::string_view label;
  bool has_batch;
};

inline std::optional<Images> ImagesOf(ShapeContext& c, PortRef port, int64_t count) {
  if (!c.RankBetween(port, count + 1, count + 2)) return std::nullopt;
  const ShapeView x = c.shape(port);
  const bool has_batch = x.rank() == count + 2;
  return Images{has_batch ? Shape(x) : Joined({1}, x), x.label_or(""), has_batch};
}

/// The kernels for one image, and some for dtypes other than float32, convert the
/// bias.
inline bool CheckConvTypes(ShapeContext& c, ShapeView x) {
  if (IsEmpty(x)) return true;
  const auto check_bias = [&c] { SameDTypes(c, {"bias"}, "input"); };
  if (!SameDType(c, "weight", "input")) return false;
  if (x[0] == 1 || DTypeOf(c, "input") != DType::kFloat32) {
    c.OnlyWarn(check_bias);
  } else {
    check_bias();
  }
  return c.ok();
}

/// The shape of a convolution of `x` [N, C, ...].
inline Result<Shape> Convolved(ShapeContext& c, ShapeView x, bool is_transposed) {
  const ShapeView weight = c.shape("weight");
  const int64_t count = x.rank() - 2;
  ConvOptions options;
  options.groups = Int(c, "groups");
  options.strides = PerAxis(c, "stride", count);
  options.dilations = PerAxis(c, "dilation", count);
  if (c.attrs().IsDeferred("padding") || c.attrs().View("padding").is_list()) {
    options.pads = PerAxis(c, "padding", count);
  } else if (OneOf(c, "padding", {"same", "valid"}) && String(c, "padding") == "same") {
    c.Value("stride", options.strides, Each(EqualTo(1)));
    options.auto_pad = AutoPad::kSameUpper;
  }
  if (c.Declares("output_padding")) {
    const IntList extra = PerAxis(c, "output_padding", count);
    c.Value("output_padding", extra, Each(AtLeast(0)));
    if (is_transposed) options.output_padding = extra;
  }
  if (!IsEmpty(x.Axes(0, 2))) HasElements(c, x, 2);
  if (!c.ok() || !AxisAtLeast(c, weight, 0, 1) || !CheckConvTypes(c, x))
    return Shape::UnknownRank();
  const ShapeView bias = Has(c, "bias") ? c.shape("bias") : ShapeView::UnknownRank();
  Result<Shape> shape = is_transposed ? ConvTransposeShape(x, weight, bias, options)
                                      : ConvShape(x, weight, bias, options);
  if (shape.ok() && x[1] == 0) (*shape)[1] = 0;  // no channels in, none out
  return shape;
}

inline void Convolution(ShapeContext& c) {
  if (!c.RankAtLeast("weight", 3) || !c.SameRank("input", "weight")) return;
  SetLikeInput(c, Convolved(c, c.shape("input"), Flag(c, "transposed")));
}

template <int64_t kCount, bool kIsTransposed>
void Conv(ShapeContext& c) {
  const std::optional<Images> input = ImagesOf(c, "input", kCount);
  if (!input || !c.RankIs("weight", input->shape.rank())) return;
  const std::optional<Shape> shape = c.Take(Convolved(c, input->batched(), kIsTransposed));
  if (c.ok()) SetLikeInput(c, input->Restore(*shape));
}

inline void ConvolutionBackward(ShapeContext& c) {
  if (!c.RankAtLeast("weight", 3) || !c.SameRank("input", "weight") || !HasOutputMask(c)) return;
  const bool is_transposed = Flag(c, "transposed");
  if (!is_transposed) c.Value("output_padding", Ints(c, "output_padding"), Each(EqualTo(0)));
  const auto check_gradient = [&] {
    const std::optional<Shape> output = c.Take(Convolved(c, c.shape("input"), is_transposed));
    if (c.ok()) HasShape(c, c.shape("grad_output"), *output, c.shape("input"));
  };
  // Unlike the forward pass, some kernels take a dilation of 0.
  if (Lists(Ints(c, "dilation"), 0)) {
    c.OnlyWarn(check_gradient);
  } else {
    check_gradient();
  }
  SameDType(c, "grad_output", "input");
  if (IsWanted(c, 0)) SetResult(c, 0, DTypeOf(c, "input"), Shape(c.shape("input")));
  if (IsWanted(c, 1)) SetResult(c, 1, DTypeOf(c, "weight"), Shape(c.shape("weight")));
  if (IsWanted(c, 2)) SetResult(c, 2, DTypeOf(c, "weight"), Shape{c.size("grad_output", 1)});
}

/// How many blocks of `kernel_size` an image [H, W] has. Unknown after an error.
inline Dim BlockCount(ShapeContext& c, ShapeView image) {
  for (const std::string_view name : {"kernel_size", "dilation", "padding", "stride"}) {
    if (c.LengthIs(Sizes(c, name), 2, "spatial axis")) {
      EachNotBelow(c, Sizes(c, name), name == "padding" ? 0 : 1);
    }
  }
  Dim count = 1;
  for (int64_t i = 0; i < 2 && c.ok(); ++i) {
    const Dim extent = Sizes(c, "dilation")[i] * (Sizes(c, "kernel_size")[i] - 1) + 1;
    const Dim least = extent - 2 * Sizes(c, "padding")[i];
    AxisAtLeast(c, image, i - 2, least, Sizes(c, "kernel_size"));
    count = count * (FloorDiv(Trailing(image, 2)[i] - least, Sizes(c, "stride")[i]) + 1);
  }
  return c.ok() ? count : Dim();
}

inline void Im2col(ShapeContext& c) {
  const ShapeView self = c.shape("self");
  if (!c.RankBetween("self", 3, 4) || !HasElements(c, self, self.rank() - 3)) return;
  const Dim blocks = BlockCount(c, self);
  const Dim rows = c.size("self", -3) * CountOf(Sizes(c, "kernel_size"));
  if (c.ok()) SetLikeInput(c, Joined(Leading(self, 3), {rows, blocks}));
}

inline void Col2im(ShapeContext& c) {
  const ShapeView self = c.shape("self");
  const SizeList image = Sizes(c, "output_size");
  if (!c.RankBetween("self", 2, 3) || !HasElements(c, self, self.rank() - 2)) return;
  if (!c.LengthIs(image, 2, "spatial axis") || !EachNotBelow(c, image, 1)) return;
  const Dim blocks = BlockCount(c, image);
  if (!c.ok() || !AxisIs(c, self, -1, blocks, image)) return;
  const Dim channels = DivideAxis(c, self, -2, CountOf(Sizes(c, "kernel_size")));
  SetLikeInput(c, Joined(Leading(self, 2), {channels, image[0], image[1]}));
}

inline constexpr RuleRow kConvolutionRules[] = {
    {"convolution _convolution", Convolution},
    {"conv1d", Conv<1, false>},
    {"conv2d", Conv<2, false>},
    {"conv3d", Conv<3, false>},
    {"conv_transpose1d", Conv<1, true>},
    {"conv_transpose2d", Conv<2, true>},
    {"conv_transpose3d", Conv<3, true>},
    {"convolution_backward", ConvolutionBackward},
    {"im2col", Im2col},
    {"col2im", Col2im},
};

}  // namespace opvet::aten::detail::rules
