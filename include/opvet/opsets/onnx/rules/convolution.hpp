// Convolutions.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include "opvet/opsets/onnx/rules/window_attrs.hpp"

namespace opvet::onnx::detail::rules {

inline void ConvAttrs(OpSchema& op) {
  WindowAttrs(op);
  IntsAtLeast(op, {"group", "offset_group"}, 1);
}

/// Reads the attributes into `options`, and into `w` the weight's shape refined by `kernel_shape`.
inline bool ReadConv(ShapeContext& c, size_t weight, ConvOptions* options, Shape* w) {
  if (!RankAtLeast(c, 0, 3) || !RankAtLeast(c, weight, 3)) return false;
  // Where the ranks differ, the attributes say which of the two is wrong.
  const int64_t rank = (std::max)(c.shape(0).rank(), c.shape(weight).rank());
  if (c.shape(0).rank() != c.shape(weight).rank()) {
    const bool input_fits = ListedSpatialRank(c) + kPlainAxes == c.shape(0).rank();
    if (!(input_fits ? SameRank(c, weight, 0) : SameRank(c, 0, weight))) return false;
  }
  const int64_t count = rank == kUnknownRank ? ListedSpatialRank(c) : rank - kPlainAxes;
  const IntList kernel = SpatialList(c, "kernel_shape", count);
  options->groups = IntAttr(c, "group");
  if (options->groups > 1) {
    Divide(c, 0, 1, options->groups, "group");
    if (c.ok()) Divide(c, weight, 0, options->groups, "group");
  }
  if (!ReadWindow(c, count, options)) return false;
  if (options->auto_pad != AutoPad::kExplicit && !options->pads_begin.empty()) {
    return c.Merge(PadsWithAutoPad(c));
  }

  *w = Shape(c.shape(weight));
  if (!w->has_rank() && !kernel.empty()) *w = Shape::OfRank(count + kPlainAxes);
  for (int64_t i = 0; i < Length(kernel); ++i) {
    Dim& size = (*w)[kPlainAxes + i];
    if (Conflict(size, kernel[i])) {
      return c.Merge(Mismatch(code::kDimMismatch, Indexed("kernel_shape", i),
                              "is {}, expected {} from `{}` {}",
                              {kernel[i], size, NameOf(c, weight), c.shape(weight)}));
    }
    size = kernel[i];
  }
  return true;
}

/// Infers the convolution of the first input. `weight` and `bias` are input indices.
inline bool Convolve(ShapeContext& c, size_t weight, size_t bias) {
  ConvOptions options;
  Shape w;
  return ReadConv(c, weight, &options, &w) &&
         c.SetShape(
             0, ConvShape(c.shape(0), ShapeView(w).Labelled(NameOf(c, weight)),
                          c.has_input(bias) ? c.shape(bias) : ShapeView::UnknownRank(), options));
}

inline void Conv(OpSchema& op, int /*since*/) {
  ConvAttrs(op);
  SetRule(op, [](ShapeContext& c) { Convolve(c, /*weight=*/1, /*bias=*/2); });
}

/// True if `sizes` includes batch and channels, as some exporters write it, not just spatial axes.
inline bool IsWholeShape(const IntList& sizes, const Shape& out) {
  return Length(sizes) == out.rank() && !Conflict(sizes[0], out[0]) && !Conflict(sizes[1], out[1]);
}

/// `output_padding` must be less than the stride or the dilation, but ONNX Runtime accepts any.
inline bool DropWideOutputPadding(ShapeContext& c, ConvOptions* options) {
  for (int64_t i = 0; i < Length(options->output_padding); ++i) {
    const auto entry = [i](const IntList& list) { return i < Length(list) ? list[i] : 1; };
    const int64_t limit = (std::max)(entry(options->strides), entry(options->dilations));
    if (options->output_padding[i] < limit) continue;
    c.Merge(Tolerate(Expected(code::kOutOfRange, Indexed("output_padding", i),
                              options->output_padding[i], Format("< {}", {limit})))
                .WithHelp("it must be less than the stride or the dilation"));
    options->output_padding.clear();
    options->auto_pad = AutoPad::kSameUpper;  // leaves only the channels to check
    return true;
  }
  return false;
}

/// True if the output size of "same" padding is ambiguous. It should be size * stride, but ONNX and
/// ONNX Runtime never pad by less than 0, and only one of them adds the output padding.
inline bool IsSamePadAmbiguous(const ConvOptions& options, const Shape& w) {
  if (options.auto_pad == AutoPad::kExplicit || options.auto_pad == AutoPad::kValid) return false;
  for (int64_t i = 0; i < w.rank() - kPlainAxes; ++i) {
    if (EntryOr(options.strides, i, 1) > w[kPlainAxes + i].size() ||
        EntryOr(options.output_padding, i, 0) > 0) {
      return true;
    }
  }
  return false;
}

inline void ConvTranspose(OpSchema& op, int /*since*/) {
  ConvAttrs(op);
  ListsAtLeast(op, {"output_padding"}, 0);
  ListsAtLeast(op, {"output_shape"}, 1);
  SetRule(op, [](ShapeContext& c) {
    ConvOptions options;
    Shape w;
    if (!ReadConv(c, 1, &options, &w)) return;
    options.output_padding =
        SpatialList(c, "output_padding", w.has_rank() ? w.rank() - kPlainAxes : kUnknownRank);
    if (!c.ok()) return;
    const bool is_ambiguous = IsSamePadAmbiguous(options, w);
    const bool is_overpadded = DropWideOutputPadding(c, &options);
    const IntList sizes = ListAttr(c, "output_shape");
    if (!sizes.empty()) options.auto_pad = AutoPad::kSameUpper;  // pads follow from `output_shape`
    Shape x(c.shape(0));
    for (int64_t axis = kPlainAxes; axis < x.rank(); ++axis) {
      // These pads are not "same", so an empty axis may yet have an output.
      if (x[axis] == 0 && (is_overpadded || !sizes.empty())) x[axis] = Dim();
    }
    c.SetShape(0, ConvTransposeShape(ShapeView(x).Labelled("X"), ShapeView(w).Labelled("W"),
                                     c.shape(2), options));
    Shape& out = c.output(0).shape;
    if (is_ambiguous || is_overpadded) ForgetSpatialSizes(&out);
    if (!c.ok() || sizes.empty() || !out.has_rank()) return;
    Report length = CheckLength(sizes, "output_shape", out.rank() - kPlainAxes, "spatial axis");
    if (!c.Merge(IsWholeShape(sizes, out) ? Tolerate(std::move(length)) : std::move(length))) {
      return;
    }
    for (int64_t axis = kPlainAxes; axis < out.rank(); ++axis) {
      out[axis] = sizes[Length(sizes) - out.rank() + axis];
    }
  });
}

inline void DeformConv(OpSchema& op, int /*since*/) {
  ConvAttrs(op);
  SetRule(op, [](ShapeContext& c) {
    if (!Convolve(c, /*weight=*/1, /*bias=*/3)) return;
    Divide(c, 0, 1, IntAttr(c, "offset_group"), "offset_group");
    const Shape& out = c.output(0).shape;
    if (!c.ok() || !out.has_rank()) return;
    const ShapeView w = c.shape(1);
    c.Bind("kernel", w.has_rank() ? Product(w.Axes(kPlainAxes, w.rank())).value_or(Dim()) : Dim());
    c.Bind("spatial", out.rank() - kPlainAxes);
    Shape places = out;
    places[1] = Dim();
    if (ShapeIs(c, 2, places, 0)) c.Match(2, "_ offset_group*kernel*spatial ...");
    if (ShapeIs(c, 4, places, 0)) c.Match(4, "_ offset_group*kernel ...");
  });
}

inline void CausalConvWithState(OpSchema& op, int /*since*/) {
  OneOf(op, "activation", {"none", "silu", "swish"});
  SetRule(op, [](ShapeContext& c) {
    c.Match(0, "batch channels length");
    if (!c.Match(1, "channels 1 k") || !c.Where("k", AtLeast(int64_t{1}))) return;
    c.Match(2, "channels");
    c.Match(3, "batch channels k-1");
    c.SetPattern(0, "batch channels length");
    c.SetPattern(1, "batch channels k-1");
  });
}

inline constexpr Rule kConvolutionRules[] = {{"CausalConvWithState", CausalConvWithState},
                                             {"Conv", Conv},
                                             {"ConvTranspose", ConvTranspose},
                                             {"DeformConv", DeformConv}};

}  // namespace opvet::onnx::detail::rules
