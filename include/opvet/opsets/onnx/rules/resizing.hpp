// Operators that give axes new sizes: resampling, padding and cropping.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "opvet/opsets/onnx/quirks/inputs.hpp"
#include "opvet/opsets/onnx/quirks/slices.hpp"
#include "opvet/opsets/onnx/rules/attr_limits.hpp"
#include "opvet/opsets/onnx/rules/fractions.hpp"

namespace opvet::onnx::detail::rules {

/// The normalized attribute `axes`, or all axes by default. Empty if they are invalid or the first
/// input's rank is unknown.
inline std::optional<IntList> ChosenAxes(ShapeContext& c) {
  const int64_t rank = c.shape(0).rank();
  std::optional<IntList> axes =
      c.Take(NormalizeAxes(IntsOrEmpty(c, "axes").value_or(IntView()), rank));
  if (!axes || rank == kUnknownRank) return std::nullopt;
  if (axes->empty()) {
    for (int64_t axis = 0; axis < rank; ++axis) axes->push_back(axis);
  }
  return axes;
}

inline bool HasElements(ShapeContext& c, std::string_view input, int64_t count,
                        std::string_view each) {
  return CountIs(c, input, CountOf(c.shape(input)), count, each);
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
  const Dim size = c.size("X", axis);
  Dim& out = c.output("Y").shape[axis];
  if (scale == 1 || !size.is_known()) {
    const Fraction exact = to_nearest && scale != 1 ? Fraction() : Fraction::Of(double{scale});
    return void(out = FloorDiv(size * exact.numerator, exact.denominator));
  }
  const float product = static_cast<float>(size.size()) * scale;
  if (product < 0x1p63F) {
    out = static_cast<int64_t>(to_nearest ? std::round(product) : product);
  } else {
    c.Merge(Fail(code::kOverflow, "X", "{} makes the scaled size of axis {} overflow int64",
                 {c.shape("X"), axis}));
  }
}

/// `scales` has an entry for each of `axes`.
inline void ScaleAxes(ShapeContext& c, const IntList& axes, const std::vector<double>& scales) {
  for (size_t i = 0; i < axes.size() && i < scales.size(); ++i)
    ScaleAxis(c, axes[i], static_cast<float>(scales[i]));
}

inline void ResizeByScales(ShapeContext& c, const std::optional<IntList>& axes,
                           bool is_cropped = false) {
  const std::vector<double>* scales = c.constant("scales").reals();
  if (scales != nullptr && !c.Value("scales", *scales, Each(GreaterThan(0)))) return;
  if (axes && !HasElements(c, "scales", Length(*axes), "resized axis")) return;
  c.OnlyWarn([&c] { c.RankIs("scales", 1); });  // the specification fixes only their number
  if (!axes) return;
  ForgetSizes(c, *axes);
  // When cropping, the size is unknown: the specification scales the crop, runtimes the input.
  if (scales != nullptr && !is_cropped) ScaleAxes(c, *axes, *scales);
}

/// Scales `axes` by one factor, so that each size is at most (`within`) or at least its `sizes`.
inline void KeepAspectRatio(ShapeContext& c, const IntList& axes, ShapeView sizes, bool within) {
  float scale = 0;
  for (size_t i = 0; i < axes.size(); ++i) {
    const int64_t size = c.size("X", axes[i]).size();
    if (size <= 0 || !sizes[i].is_known()) return;
    const float ratio = static_cast<float>(sizes.size(i)) / static_cast<float>(size);
    if (i == 0 || (within ? ratio < scale : ratio > scale)) scale = ratio;
  }
  for (const int64_t axis : axes) ScaleAxis(c, axis, scale, /*to_nearest=*/true);
}

/// Gives `axes` the sizes that an input lists.
inline void ResizeToSizes(ShapeContext& c, std::string_view input,
                          const std::optional<IntList>& axes) {
  const ShapeView sizes = AxisList(c, input);
  if (!c.Value(input, sizes, Each(AtLeast(0))) || !c.ok()) return;
  const std::string_view policy = StringAttrOr(c, "keep_aspect_ratio_policy", "stretch");
  if (!axes) {
    if (policy == "stretch" && ListOrEmpty(c, "axes").rank() == 0) c.output(0).shape = sizes;
    return;
  }
  if (!HasElements(c, input, Length(*axes), "resized axis")) return;
  Shape& out = ForgetSizes(c, *axes);
  if (sizes.rank() != Length(*axes)) return;
  if (policy != "stretch") return KeepAspectRatio(c, *axes, sizes, policy == "not_larger");
  for (size_t i = 0; i < axes->size(); ++i) out[(*axes)[i]] = sizes[i];
}

/// No scale turns an empty axis into one with elements, or the reverse.
inline void CheckEmptyAxes(ShapeContext& c) {
  const ShapeView x = c.shape("X");
  const Shape& out = c.output("Y").shape;
  for (int64_t axis = 0; axis < x.rank() && x.rank() == out.rank() && c.ok(); ++axis) {
    if (c.Require(Condition::Equal(x[axis], out[axis]) ||
                  (Condition::AtMost(1, x[axis]) && Condition::AtMost(1, out[axis]))))
      continue;
    c.Merge(Fail(code::kEmptyTensor, "sizes", "would resize axis {} of `X` {} to {}",
                 {axis, x, out[axis]}));
  }
}

inline void InferResize(ShapeContext& c) {
  static constexpr auto kRounding =
      InEnum({"round_prefer_floor", "round_prefer_ceil", "floor", "ceil"});
  CheckIfUsed(c, "nearest_mode", kRounding, StringAttr(c, "mode") == "nearest");
  const std::optional<IntList> axes = ChosenAxes(c);
  const bool is_cropped = StringAttr(c, "coordinate_transformation_mode") == "tf_crop_and_resize";
  if (is_cropped && !c.has("roi"))
    c.Merge(Warn(code::kMissingTensor, "roi", R"(is missing, but "tf_crop_and_resize" uses it)"));
  if (is_cropped && axes && c.RankIs("roi", 1))
    HasElements(c, "roi", 2 * Length(*axes), "end of a resized axis");

  // An empty input stands for an absent one. A negative count is unknown.
  const int64_t scales = c.has("scales") ? CountOf(c.shape("scales")).size() : 0;
  const int64_t sizes = c.has("sizes") ? CountOf(c.shape("sizes")).size() : 0;
  if (scales > 0 && sizes > 0) c.Merge(Excludes("sizes", "`scales`"));
  if (!c.ok()) return;
  if (scales == 0 && sizes == 0) {
    c.Merge(
        Fail(code::kMissingTensor, "scales", "is missing, but a node without `sizes` needs it"));
  } else if (sizes > 0 || scales == 0) {
    ResizeToSizes(c, "sizes", axes);
    CheckEmptyAxes(c);
  } else if (scales > 0 || sizes == 0) {
    if (StringAttrOr(c, "keep_aspect_ratio_policy", "stretch") != "stretch")
      c.Merge(Excludes("keep_aspect_ratio_policy", "`scales`"));
    ResizeByScales(c, axes, is_cropped);
  } else if (axes) {
    ForgetSizes(c, *axes);
  }
}

inline void Resize(OpSchema& op, int since) {
  if (since == 10) {
    OneOf(op, "mode", {"nearest", "linear"});
    return AddRule(op, [](ShapeContext& c) { ResizeByScales(c, ChosenAxes(c)); });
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
  AddRule(op, InferResize);
}

inline void Upsample(OpSchema& op, int since) {
  OneOf(op, "mode", {"nearest", since == 1 ? "bilinear" : "linear"});
  AddRule(op, since, [](ShapeContext& c, int version) {
    std::vector<double> scales;
    if (version == 1) {
      scales = {1, 1, c.attrs().GetOr("height_scale", 1.0), c.attrs().GetOr("width_scale", 1.0)};
    } else if (version < 9) {
      scales = c.attrs().GetOr("scales", scales);
    } else if (const std::vector<double>* given = c.constant("scales").reals()) {
      scales = *given;
    }
    if (!c.Value("scales", scales, Each(AtLeast(1)))) return;
    const std::optional<IntList> axes = ChosenAxes(c);
    if (version >= 9) return ResizeByScales(c, axes);
    if (!axes || !c.RankIs("X", static_cast<int64_t>(scales.size()))) return;
    ForgetSizes(c, *axes);
    ScaleAxes(c, *axes, scales);
  });
}

inline void CenterCropPad(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    ResizeToSizes(c, "shape", ChosenAxes(c));
    // No axes means all of them to ONNX's inference, and none to the op's own function.
    if (c.has("axes") && c.list("axes").rank() == 0)
      c.SetShape(0, Shape::OfRank(c.shape(0).rank()));
  });
}

inline void InferPad(ShapeContext& c, int version) {
  const ShapeView x = c.shape("data");
  const ShapeView pads = AxisList(c, version == 1 ? "paddings" : "pads");
  const bool is_constant = StringAttr(c, "mode") == "constant";
  if (version >= 11 && is_constant) HoldsOneElement(c, "constant_value");
  const bool has_axes = version >= 18 && c.has("axes");
  int64_t count = has_axes ? AxisList(c, "axes").rank() : x.rank();
  if (count == kUnknownRank && pads.has_rank()) count = (pads.rank() + 1) / 2;
  if (!c.LengthIs(pads, 2 * count, "end of a padded axis") || !c.ok()) return;
  if (has_axes && count == 0) return KeepShape(c);
  const std::optional<IntView> axes = IntsOrEmpty(c, "axes");
  if (!axes) return void(c.SetShape(0, Shape::OfRank(x.rank())));

  PadOptions options;
  options.allow_negative = true;
  const auto half = [&](int64_t first) {
    return (pads.has_rank() ? pads.Axes(first, first + count) : pads).Labelled({});
  };
  if (!c.SetShape(0, PadShape(x, half(0), half(count), *axes, options)) || is_constant) return;
  if (pads.has_rank()) WarnOfCroppedAxes(c, pads, *axes);
  if (pads.has_rank() && StringAttr(c, "mode") == "reflect") WarnOfWideReflection(c, pads, *axes);
  // The other modes copy elements, so a padded axis must have some.
  for (int64_t axis = 0; axis < x.rank(); ++axis) {
    if (c.Require(Condition::AtMost(1, x[axis]) || Condition::Equal(c.output(0).shape[axis], 0)))
      continue;
    c.Merge(SizeMismatch(code::kEmptyTensor, x, axis, "> 0")
                .WithHelp(R"(only the mode "constant" can pad an empty axis)"));
  }
}

inline void Pad(OpSchema& op, int since) {
  Names modes = {"constant", "reflect", "edge"};
  if (since >= 19) modes.emplace_back("wrap");
  OneOf(op, "mode", modes, {"wrap"});
  AddRule(op, since, InferPad);
}

inline constexpr Rule kResizingRules[] = {
    {"CenterCropPad", CenterCropPad}, {"Pad", Pad}, {"Resize", Resize}, {"Upsample", Upsample}};

}  // namespace opvet::onnx::detail::rules
