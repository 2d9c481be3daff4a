// Convolutions and pools on which the specification and ONNX Runtime disagree. What either runs
// only warns, and a size that they dispute is unknown.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <utility>

#include "opvet/opsets/onnx/rules/window_attrs.hpp"

namespace opvet::onnx::detail::rules {

inline int64_t EntryOr(const IntList& list, int64_t index, int64_t fallback) {
  return list.empty() ? fallback : list[index];
}

inline void ForgetSpatialSizes(Shape* shape, bool channels_last = false) {
  for (int64_t axis = kLeadingAxes; axis < shape->rank(); ++axis)
    (*shape)[channels_last ? axis - 1 : axis] = Dim();
}

/// True if `sizes` includes batch and channels, as some exporters write it, not just spatial axes.
inline bool IsWholeShape(IntView sizes, const Shape& out) {
  return Length(sizes) == out.rank() && !Conflict(sizes[0], out[0]) && !Conflict(sizes[1], out[1]);
}

/// `output_padding` must be less than the stride or the dilation, but ONNX Runtime accepts any.
inline bool DropWideOutputPadding(ShapeContext& c, ConvOptions* options) {
  for (int64_t i = 0; i < Length(options->output_padding); ++i) {
    const auto entry = [i](const IntList& list) { return i < Length(list) ? list[i] : 1; };
    const int64_t limit = (std::max)(entry(options->strides), entry(options->dilations));
    if (options->output_padding[i] < limit) continue;
    c.Merge(Validate(Indexed("output_padding", i), options->output_padding[i], LessThan(limit))
                .WithHelp("it must be less than the stride or the dilation")
                .AsWarnings());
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
  for (int64_t i = 0; i < w.rank() - kLeadingAxes; ++i) {
    if (EntryOr(options.strides, i, 1) > w[kLeadingAxes + i].size() ||
        EntryOr(options.output_padding, i, 0) > 0)
      return true;
  }
  return false;
}

/// A pool with both `pads` and `auto_pad` is padded by the first in ONNX, and by the second in its
/// runtime. True if that makes a difference.
inline bool ArePadsDisputed(ShapeContext& c, const PoolOptions& options) {
  if (options.auto_pad == AutoPad::kExplicit || options.pads_begin.empty()) return false;
  c.Merge(PadsWithAutoPad(c).AsWarnings());
  return !Each(EqualTo(0))(c.list("pads"));
}

/// ONNX Runtime leaves the dilations out when it works out "same" padding for a pool.
inline bool IsDilatedSamePad(const PoolOptions& options) {
  return options.auto_pad != AutoPad::kExplicit && options.auto_pad != AutoPad::kValid &&
         !Each(EqualTo(1))(options.dilations);
}

/// Warns of a pad as large as the kernel, which ONNX Runtime rejects but the specification allows.
inline void WarnOfWidePads(ShapeContext& c, IntView kernel) {
  const ShapeView pads = c.list("pads");
  for (int64_t i = 0; i < pads.rank(); ++i) {
    const int64_t axis = i % Length(kernel);
    if (pads.size(i) < kernel[axis]) continue;
    c.Merge(Mismatch(code::kOutOfRange, Indexed("pads", i), "is {}, expected {}",
                     {pads[i], fmt::format("< `kernel_shape[{}]` = {}", axis, kernel[axis])})
                .AsWarnings());
    return;
  }
}

/// Reports a window larger than the input. An excess of at most one stride only warns: the size is
/// then 0 by the specification's formula, and 0 or 1 in runtimes.
inline void PoolTooSmall(ShapeContext& c, IntView kernel, PoolOptions options,
                         const Report& fault) {
  options.pads_end.resize(kernel.size());
  for (int64_t i = 0; i < Length(kernel); ++i) {
    // An overflow gives a negative pad, which fails below.
    options.pads_end[i] = (Dim(options.pads_end[i]) + EntryOr(options.strides, i, 1)).size();
  }
  options.ceil_mode = false;
  Result<Shape> padded = PoolShape(c.shape(0), kernel, options);
  if (!c.Merge(padded.ok() ? fault.AsWarnings() : fault)) return;
  ForgetSpatialSizes(&*padded, options.channels_last);
  c.SetShape(0, std::move(padded));
}

/// Runtimes drop a last window that starts in the padding. Before opset 22 the specification's
/// formula keeps it, and exporters declare that size.
inline void ForgetDroppedWindows(ShapeView x, IntView kernel, const PoolOptions& options,
                                 Shape* out) {
  if (options.auto_pad != AutoPad::kExplicit) return;
  for (int64_t i = 0; i < Length(kernel); ++i) {
    Dim& size = (*out)[kLeadingAxes + i];
    const Dim extent = Dim(kernel[i] - 1) * EntryOr(options.dilations, i, 1) + 1;
    const Dim padded = EntryOf(x, kLeadingAxes + i) + EntryOr(options.pads_begin, i, 0) +
                       EntryOr(options.pads_end, i, 0);
    const Dim uncovered = padded - extent - (size - 1) * EntryOr(options.strides, i, 1);
    if (uncovered.size() > 0) size = Dim();
  }
}

}  // namespace opvet::onnx::detail::rules
