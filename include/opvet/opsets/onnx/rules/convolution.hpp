// Convolutions.
#pragma once

#include <algorithm>
#include <cstdint>

#include "opvet/opsets/onnx/quirks/windows.hpp"

namespace opvet::onnx::detail::rules {

inline void ConvAttrs(OpSchema& op) {
  WindowAttrs(op);
  IntsAtLeast(op, {"group", "offset_group"}, 1);
}

/// Reads the attributes of a convolution of `x` with `w` into `options`. If they know more of `w`
/// than its shape does, it becomes a view of `refined`.
inline bool ReadConv(ShapeContext& c, const ShapeView& x, ShapeView* w, Shape* refined,
                     ConvOptions* options) {
  for (const ShapeView* input : {&x, static_cast<const ShapeView*>(w)}) {
    if (input->has_rank() && input->rank() < 3) return c.Merge(RankMismatch(*input, "at least 3"));
  }
  if (x.has_rank() && w->has_rank() && x.rank() != w->rank()) {
    // The attributes say which of the two is wrong.
    return c.Merge(ListedSpatialRank(c) + kLeadingAxes == x.rank()
                       ? RankMismatch(*w, x.rank(), x)
                       : RankMismatch(x, w->rank(), *w));
  }
  const int64_t rank = (std::max)(x.rank(), w->rank());
  const int64_t count = rank == kUnknownRank ? ListedSpatialRank(c) : rank - kLeadingAxes;
  const IntView kernel = SpatialList(c, "kernel_shape", count);
  options->groups = IntAttr(c, "group");
  if (options->groups > 1) {
    c.Divide(x.label_or(""), options->channels_last ? -1 : 1, options->groups, "group");
    if (c.ok()) c.Divide(w->label_or(""), 0, options->groups, "group");
  }
  if (!ReadWindow(c, count, options)) return false;
  if (options->auto_pad != AutoPad::kExplicit && !options->pads_begin.empty())
    return c.Merge(PadsWithAutoPad(c));

  bool knows_more = false;
  for (int64_t i = 0; i < Length(kernel); ++i) {
    const int64_t size = w->has_rank() ? w->size(kLeadingAxes + i) : -1;
    knows_more = knows_more || size < 0;
    if (size == kernel[i] || c.Require(Condition::Equal(EntryOf(*w, kLeadingAxes + i), kernel[i])))
      continue;
    return c.Merge(Mismatch(code::kDimMismatch, Indexed("kernel_shape", i),
                            "is {}, expected {} from `{}` {}",
                            {kernel[i], (*w)[kLeadingAxes + i], w->label_or(""), *w}));
  }
  if (!knows_more) return true;
  *refined = {EntryOf(*w, 0), EntryOf(*w, 1)};
  refined->Append(kernel);
  *w = ShapeView(*refined).Labelled(w->label_or(""));
  return true;
}

inline bool Convolve(ShapeContext& c, const ShapeView& x, ShapeView w, const ShapeView& bias,
                     bool channels_last = false) {
  ConvOptions options;
  options.channels_last = channels_last;
  Shape refined;
  return ReadConv(c, x, &w, &refined, &options) && c.SetShape(0, ConvShape(x, w, bias, options));
}

inline void Conv(OpSchema& op, int /*since*/) {
  ConvAttrs(op);
  AddRule(op, [](ShapeContext& c) { Convolve(c, c.shape("X"), c.shape("W"), c.shape("B")); });
}

inline void ConvTranspose(OpSchema& op, int /*since*/) {
  ConvAttrs(op);
  ListsAtLeast(op, {"output_padding"}, 0);
  ListsAtLeast(op, {"output_shape"}, 1);
  AddRule(op, [](ShapeContext& c) {
    ConvOptions options;
    ShapeView w = c.shape("W");
    Shape refined;
    if (!ReadConv(c, c.shape("X"), &w, &refined, &options)) return;
    options.output_padding = SpatialList(c, "output_padding", w.rank() - kLeadingAxes);
    if (!c.ok()) return;
    const bool is_ambiguous = IsSamePadAmbiguous(options, w);
    const bool is_overpadded = DropWideOutputPadding(c, &options);
    const IntView sizes = c.ints("output_shape").value_or(IntView());
    if (!sizes.empty()) options.auto_pad = AutoPad::kSameUpper;  // pads follow from `output_shape`
    Shape x(c.shape("X"));
    for (int64_t axis = kLeadingAxes; axis < x.rank(); ++axis) {
      // These pads are not "same", so an empty axis may yet have an output.
      if (!IsPositive(x[axis]) && (is_overpadded || !sizes.empty())) x[axis] = Dim();
    }
    c.SetShape("Y", ConvTransposeShape(ShapeView(x).Labelled("X"), w, c.shape("B"), options));
    Shape& out = c.output("Y").shape;
    if (is_ambiguous || is_overpadded) ForgetSpatialSizes(&out);
    if (!c.ok() || sizes.empty() || !out.has_rank()) return;

    const auto check_length = [&] { c.LengthIs(sizes, out.rank() - kLeadingAxes, "spatial axis"); };
    IsWholeShape(sizes, out) ? void(c.OnlyWarn(check_length)) : check_length();
    for (int64_t axis = kLeadingAxes; c.ok() && axis < out.rank(); ++axis)
      out[axis] = sizes[Length(sizes) - out.rank() + axis];
  });
}

inline void DeformConv(OpSchema& op, int /*since*/) {
  ConvAttrs(op);
  AddRule(op, [](ShapeContext& c) {
    const ShapeView w = c.shape("W");
    if (!Convolve(c, c.shape("X"), w, c.shape("B"))) return;
    c.Divide("X", 1, IntAttr(c, "offset_group"), "offset_group");
    Shape places = c.output("Y").shape;
    if (!c.ok() || !places.has_rank()) return;
    c.Bind("kernel", w.has_rank() ? CountOf(w.Axes(kLeadingAxes, w.rank())) : Dim());
    c.Bind("spatial", places.rank() - kLeadingAxes);
    places[1] = Dim();
    if (c.ShapeIs("offset", places, "X")) c.Match("offset", "_ offset_group*kernel*spatial ...");
    if (c.ShapeIs("mask", places, "X")) c.Match("mask", "_ offset_group*kernel ...");
  });
}

inline void CausalConvWithState(OpSchema& op, int /*since*/) {
  OneOf(op, "activation", {"none", "silu", "swish"});
  AddRule(op, [](ShapeContext& c) {
    c.Match("input", "batch channels length");
    if (!c.Match("weight", "channels 1 k") || !c.Where("k", AtLeast(1))) return;
    c.Match("bias", "channels");
    c.Match("past_state", "batch channels k-1");
    c.SetPattern("output", "batch channels length");
    c.SetPattern("present_state", "batch channels k-1");
  });
}

inline constexpr Rule kConvolutionRules[] = {{"CausalConvWithState", CausalConvWithState},
                                             {"Conv", Conv},
                                             {"ConvTranspose", ConvTranspose},
                                             {"DeformConv", DeformConv}};

}  // namespace opvet::onnx::detail::rules
