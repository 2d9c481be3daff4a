// Operators that give axes new sizes: resampling, padding and cropping.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "opvet/opsets/onnx/rules/operands.hpp"

namespace opvet::onnx::detail::rules {

/// The normalized attribute `axes`, or all axes by default. Empty if they are invalid or the first
/// input's rank is unknown.
inline std::optional<IntList> ChosenAxes(ShapeContext& c) {
  const int64_t rank = c.shape(0).rank();
  Result<IntList> axes = NormalizeAxes(ListAttr(c, "axes"), rank);
  if (!c.Merge(axes.report()) || rank == kUnknownRank) return std::nullopt;
  if (axes->empty()) {
    for (int64_t axis = 0; axis < rank; ++axis) axes->push_back(axis);
  }
  return std::move(*axes);
}

/// An input has `expected` elements.
inline bool LengthIs(ShapeContext& c, size_t input, int64_t expected, std::string_view each) {
  const Dim length = Product(c.shape(input)).value_or(Dim());
  return !Conflict(length, expected) ||
         c.Merge(Mismatch(code::kWrongLength, NameOf(c, input),
                          "has {2}, expected {1}, one for each {3}",
                          {length, expected, Count(length.size(), "element"), each}));
}

/// Copies the first input's shape to the first output, with unknown sizes along `axes`.
inline Shape& ForgetSizes(ShapeContext& c, const IntList& axes) {
  KeepShape(c);
  for (const int64_t axis : axes) c.output(0).shape[axis] = Dim();
  return c.output(0).shape;
}

/// Sets an axis of the output to that of the input times `scale`. Multiplies in float, as runtimes
/// do: 10 * 0.7f is 7.
inline void ScaleAxis(ShapeContext& c, int64_t axis, float scale, bool to_nearest = false) {
  const Dim size = SizeAt(c, 0, axis);
  Dim& out = c.output(0).shape[axis];
  if (scale == 1 || !size.is_known()) return void(out = scale == 1 ? size : Dim());
  const float product = static_cast<float>(size.size()) * scale;
  if (product < 0x1p63F) {
    out = static_cast<int64_t>(to_nearest ? std::round(product) : product);
  } else {
    c.Merge(SizeOverflow(NameOf(c, 0), c.shape(0), Format("the scaled size of axis {}", {axis})));
  }
}

/// `scales` has an entry for each of `axes`.
inline void ScaleAxes(ShapeContext& c, const IntList& axes, const std::vector<double>& scales) {
  for (size_t i = 0; i < axes.size() && i < scales.size(); ++i) {
    ScaleAxis(c, axes[i], static_cast<float>(scales[i]));
  }
}

inline void ResizeByScales(ShapeContext& c, size_t input, const std::optional<IntList>& axes) {
  const std::vector<double>* scales = c.constant(input).reals();
  if (scales != nullptr && !c.Value("scales", *scales, Each(GreaterThan(0)))) return;
  if (axes && !LengthIs(c, input, Length(*axes), "resized axis")) return;
  // The specification fixes the number of scales but not their rank.
  if (const ShapeView shape = c.shape(input); shape.has_rank() && shape.rank() != 1) {
    c.Merge(Tolerate(WrongRank("scales", shape, "1")));
  }
  if (!axes) return;
  ForgetSizes(c, *axes);
  // When cropping, the size is unknown: the specification scales the crop, runtimes the input.
  if (scales != nullptr &&
      StringAttr(c, "coordinate_transformation_mode") != "tf_crop_and_resize") {
    ScaleAxes(c, *axes, *scales);
  }
}

/// Scales `axes` by one factor, so that each size is at most (`within`) or at least its `sizes`.
inline void KeepAspectRatio(ShapeContext& c, const IntList& axes, const Shape& sizes, bool within) {
  float scale = 0;
  for (size_t i = 0; i < axes.size(); ++i) {
    const int64_t size = c.shape(0).size(axes[i]);
    if (size <= 0 || !sizes[i].is_known()) return;
    const float ratio = static_cast<float>(sizes[i].size()) / static_cast<float>(size);
    if (i == 0 || (within ? ratio < scale : ratio > scale)) scale = ratio;
  }
  for (const int64_t axis : axes) ScaleAxis(c, axis, scale, /*to_nearest=*/true);
}

/// Gives `axes` the sizes that an input lists.
inline void ResizeToSizes(ShapeContext& c, size_t input, const std::optional<IntList>& axes) {
  const Shape sizes = ListOperand(c, input);
  if (!c.Merge(CheckAtLeast(sizes, NameOf(c, input), 0)) || !c.ok()) return;
  const std::string_view policy = StringAttr(c, "keep_aspect_ratio_policy");
  const bool is_exact = policy.empty() || policy == "stretch";
  if (!axes) {
    if (is_exact && SharedAttr(c.attrs(), "axes").size() == 0) c.output(0).shape = sizes;
    return;
  }
  if (!LengthIs(c, input, Length(*axes), "resized axis")) return;
  Shape& out = ForgetSizes(c, *axes);
  if (sizes.rank() != Length(*axes)) return;
  if (!is_exact) return KeepAspectRatio(c, *axes, sizes, policy == "not_larger");
  for (size_t i = 0; i < axes->size(); ++i) out[(*axes)[i]] = sizes[i];
}

/// The element count of a Resize operand: 0 if it is absent or empty, which mean the same, and -1
/// if it is unknown.
inline int64_t OperandSize(const ShapeContext& c, size_t input) {
  return c.has_input(input) ? Product(c.shape(input)).value_or(Dim()).size() : 0;
}

/// No scale turns an empty axis into one with elements, or the reverse.
inline void CheckEmptyAxes(ShapeContext& c) {
  const ShapeView x = c.shape(0);
  const Shape& out = c.output(0).shape;
  for (int64_t axis = 0; axis < x.rank() && x.rank() == out.rank() && c.ok(); ++axis) {
    if (!Conflict(x[axis], out[axis]) || (x.size(axis) != 0 && out[axis] != 0)) continue;
    c.Merge(Fault(code::kEmptyTensor, "sizes", "would resize axis {} of `X` {} to {}",
                  {axis, x, out[axis]}));
  }
}

inline void ResizeRule(ShapeContext& c) {
  static constexpr auto kRounding =
      InEnum({"round_prefer_floor", "round_prefer_ceil", "floor", "ceil"});
  CheckIfUsed(c, "nearest_mode", kRounding, StringAttr(c, "mode") == "nearest");
  const std::optional<IntList> axes = ChosenAxes(c);
  if (StringAttr(c, "coordinate_transformation_mode") == "tf_crop_and_resize") {
    if (!c.has_input(1)) {
      c.Merge(Warn(code::kMissingTensor, "roi", R"(is missing, but "tf_crop_and_resize" uses it)"));
    }
    if (axes && RankIs(c, 1, 1)) LengthIs(c, 1, 2 * Length(*axes), "end of a resized axis");
  }
  const int64_t scales = OperandSize(c, 2);
  const int64_t sizes = OperandSize(c, 3);
  if (scales > 0 && sizes > 0) c.Merge(Excludes("sizes", "`scales`"));
  if (!c.ok() || !Needs(c, scales != 0 || sizes != 0, "scales", "a node without `sizes`")) return;
  if (sizes > 0 || scales == 0) {
    ResizeToSizes(c, 3, axes);
    return CheckEmptyAxes(c);
  }
  if (scales > 0 || sizes == 0) return ResizeByScales(c, 2, axes);
  if (axes) ForgetSizes(c, *axes);
}

inline void Resize(OpSchema& op, int since) {
  if (since == 10) {
    OneOf(op, "mode", {"nearest", "linear"});
    return SetRule(op, [](ShapeContext& c) { ResizeByScales(c, 1, ChosenAxes(c)); });
  }
  OneOf(op, "mode", {"nearest", "linear", "cubic"});
  OneOf(op, "keep_aspect_ratio_policy", {"stretch", "not_larger", "not_smaller"});
  // ONNX Runtime takes each version's modes in every version.
  Names modes = {"half_pixel", "pytorch_half_pixel", "align_corners", "asymmetric",
                 "tf_crop_and_resize"};
  if (since == 11) modes.emplace_back("tf_half_pixel_for_nn");
  if (since >= 19) modes.emplace_back("half_pixel_symmetric");
  OneOf(op, "coordinate_transformation_mode", modes,
        {"tf_half_pixel_for_nn", "half_pixel_symmetric"});
  Flags(op, {"antialias", "exclude_outside"});
  SetRule(op, ResizeRule);
}

inline void Upsample(OpSchema& op, int since) {
  OneOf(op, "mode", {"nearest", since == 1 ? "bilinear" : "linear"});
  SetRule(op, since, [](ShapeContext& c, int version) {
    std::vector<double> scales;
    if (version == 1) {
      scales = {1, 1, c.attrs().GetOr("height_scale", 1.0), c.attrs().GetOr("width_scale", 1.0)};
    } else if (version < 9) {
      scales = c.attrs().GetOr("scales", scales);
    } else if (const std::vector<double>* given = c.constant(1).reals()) {
      scales = *given;
    }
    if (!c.Value("scales", scales, Each(AtLeast(1)))) return;
    const std::optional<IntList> axes = ChosenAxes(c);
    if (version >= 9) return ResizeByScales(c, 1, axes);
    if (!axes || !RankIs(c, 0, static_cast<int64_t>(scales.size()))) return;
    ForgetSizes(c, *axes);
    ScaleAxes(c, *axes, scales);
  });
}

inline void CenterCropPad(OpSchema& op, int /*since*/) {
  SetRule(op, [](ShapeContext& c) { ResizeToSizes(c, 1, ChosenAxes(c)); });
}

/// Any mode but "constant" copies elements, so a padded axis must have some.
inline void CheckPadSource(ShapeContext& c) {
  const ShapeView x = c.shape(0);
  if (StringAttr(c, "mode") == "constant") return;
  for (int64_t axis = 0; axis < x.rank(); ++axis) {
    if (x.size(axis) != 0 || c.output(0).shape[axis].size() <= 0) continue;
    c.Merge(WrongSize(code::kEmptyTensor, "data", x, axis, "> 0")
                .WithHelp(R"(only the mode "constant" can pad an empty axis)"));
  }
}

inline void PadRule(ShapeContext& c, int version) {
  const std::string_view name = version == 1 ? "paddings" : "pads";
  const Shape pads = version < 11 ? Shape(ListAttr(c, name)) : ListOperand(c, 1);
  if (c.has_input(2) && StringAttr(c, "mode") == "constant") OneElement(c, 2);
  const ShapeView x = c.shape(0);
  const Shape listed = c.has_input(3) ? ListOperand(c, 3) : Shape{};
  IntList axes;
  for (const Dim& axis : listed) {
    if (listed.is_static()) axes.push_back(axis.size());
  }
  int64_t count = c.has_input(3) ? listed.rank() : x.rank();
  if (count == kUnknownRank && pads.has_rank()) count = (pads.rank() + 1) / 2;
  if (count != kUnknownRank) c.Merge(CheckLength(pads, name, 2 * count, "end of a padded axis"));
  if (!c.ok()) return;
  if (c.has_input(3) && count == 0) return KeepShape(c);
  if (!listed.is_static()) return void(c.output(0).shape = Shape::OfRank(x.rank()));
  const ShapeView all = pads;
  PadOptions options;
  options.allow_negative = true;
  if (c.SetShape(0, PadShape(x, all.has_rank() ? all.Axes(0, count) : all,
                             all.has_rank() ? all.Axes(count, 2 * count) : all, axes, options))) {
    CheckPadSource(c);
  }
}

inline void Pad(OpSchema& op, int since) {
  Names modes = {"constant", "reflect", "edge"};
  if (since >= 19) modes.emplace_back("wrap");
  OneOf(op, "mode", modes, {"wrap"});
  SetRule(op, since, PadRule);
}

inline constexpr Rule kResizingRules[] = {
    {"CenterCropPad", CenterCropPad}, {"Pad", Pad}, {"Resize", Resize}, {"Upsample", Upsample}};

}  // namespace opvet::onnx::detail::rules
