// Pooling, and the two operators that invert a sliding window: MaxUnpool and Col2Im.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include "opvet/opsets/onnx/rules/window_attrs.hpp"

namespace opvet::onnx::detail::rules {

/// The kernel needs a size for each spatial axis of `X`. The other lists decide which to blame.
inline bool CheckKernelRank(ShapeContext& c, const IntList& kernel) {
  const ShapeView x = c.shape(0);
  if (!RankAtLeast(c, 0, 3) || !c.Value("kernel_shape", kernel, NonEmpty())) return false;
  const int64_t count = x.rank() - kPlainAxes;
  if (!x.has_rank() || count == Length(kernel)) return true;
  return c.Merge(ListedSpatialRank(c) == count
                     ? WrongLength("kernel_shape", kernel, count, "spatial axis")
                     : WrongRankFrom("X", x, Length(kernel) + kPlainAxes, "kernel_shape", kernel));
}

/// Warns of a pad as large as the kernel, which ONNX Runtime rejects but the specification allows.
inline void WarnOfWidePads(ShapeContext& c, const IntList& kernel, const PoolOptions& options) {
  for (int64_t i = 0; i < 2 * Length(options.pads_begin); ++i) {
    const int64_t axis = i % Length(kernel);
    const int64_t pad = (i == axis ? options.pads_begin : options.pads_end)[axis];
    if (pad < kernel[axis]) continue;
    c.Merge(Tolerate(Expected(code::kOutOfRange, Indexed("pads", i), pad,
                              Format("< `kernel_shape[{}]` = {}", {axis, kernel[axis]}))));
    return;
  }
}

/// Reports a window larger than the input. An excess of at most one stride only warns: the size is
/// then 0 by the specification's formula, and 0 or 1 in runtimes.
OPVET_COLD inline void PoolTooSmall(ShapeContext& c, const IntList& kernel, PoolOptions options,
                                    Report fault) {
  options.pads_end.resize(kernel.size());
  bool fits = true;
  for (int64_t i = 0; i < Length(kernel); ++i) {
    int64_t& pad = options.pads_end[i];
    fits = fits && CheckedAdd(pad, EntryOr(options.strides, i, 1), &pad);
  }
  options.ceil_mode = false;
  Result<Shape> padded = PoolShape(c.shape(0), kernel, options);
  if (fits && padded.ok()) {
    ForgetSpatialSizes(&*padded);
    c.SetShape(0, std::move(padded));
    fault = Tolerate(std::move(fault));
  }
  c.Merge(std::move(fault));
}

/// Runtimes drop a last window that starts in the padding. Before opset 22 the specification's
/// formula keeps it, and exporters declare that size, so such a size is left unknown.
inline void ForgetDroppedWindows(ShapeView x, const IntList& kernel, const PoolOptions& options,
                                 Shape* out) {
  for (int64_t i = 0; i < Length(kernel); ++i) {
    const Window window(options, i, kernel[i]);
    Dim& size = (*out)[kPlainAxes + i];
    int64_t overhang = 0;
    int64_t last_start = 0;
    if (size.is_known() && !window.same && window.Overhang(&overhang) &&
        CheckedMul(size.size() - 1, window.stride, &last_start) &&
        last_start < x.size(kPlainAxes + i) - overhang) {
      size = Dim();
    }
  }
}

inline void InferPool(ShapeContext& c, int version) {
  const IntList kernel = ListAttr(c, "kernel_shape");
  const ShapeView x = c.shape(0);
  if (!c.attrs().Has("kernel_shape")) return;  // optional in LpPool-1
  if (!CheckKernelRank(c, kernel)) return;
  PoolOptions options;
  options.ceil_mode = IntAttr(c, "ceil_mode") == 1;
  if (!ReadWindow(c, Length(kernel), &options)) return;

  bool is_ambiguous = false;  // ONNX then pads by `pads`, and its runtime by `auto_pad`
  if (options.auto_pad != AutoPad::kExplicit && !options.pads_begin.empty()) {
    c.Merge(Tolerate(PadsWithAutoPad(c)));
    for (const int64_t pad : ListAttr(c, "pads")) is_ambiguous = is_ambiguous || pad != 0;
  }
  if (options.auto_pad == AutoPad::kValid) {
    options.auto_pad = AutoPad::kExplicit;  // so that `ceil_mode` applies
  }
  WarnOfWidePads(c, kernel, options);
  Result<Shape> out = PoolShape(x, IntView(kernel).Labelled("kernel_shape"), options);
  if (!out.ok()) return PoolTooSmall(c, kernel, std::move(options), std::move(out).report());
  if (is_ambiguous) ForgetSpatialSizes(&*out);
  if (options.ceil_mode && version < 22) ForgetDroppedWindows(x, kernel, options, &*out);
  c.SetShape(0, std::move(out));
}

inline void Pool(OpSchema& op, int since) {
  WindowAttrs(op);
  Flags(op, {"ceil_mode", "count_include_pad", "storage_order"});
  if (since >= 2) IntsAtLeast(op, {"p"}, 1);
  SetRule(op, since, [](ShapeContext& c, int version) {
    InferPool(c, version);
    if (c.has_output(1)) c.output(1).shape = c.output(0).shape;
  });
}

inline void GlobalPool(OpSchema& op, int since) {
  if (since >= 2) IntsAtLeast(op, {"p"}, 1);
  SetRule(op, [](ShapeContext& c) {
    PoolOptions options;
    options.global = true;
    c.SetShape(0, PoolShape(c.shape(0), {}, options));
  });
}

inline void MaxUnpool(OpSchema& op, int /*since*/) {
  WindowAttrs(op);
  SetRule(op, [](ShapeContext& c) {
    const IntList kernel = ListAttr(c, "kernel_shape");
    const ShapeView x = c.shape(0);
    const int64_t count = Length(kernel);
    if (!CheckKernelRank(c, kernel)) return;
    SameShape(c, 1, 0);
    ConvOptions options;
    if (!ReadWindow(c, count, &options)) return;

    Shape& out = c.output(0).shape;
    if (c.has_input(2)) {
      const Shape sizes = ListOperand(c, 2);
      c.Merge(CheckLength(sizes, "output_shape", count + kPlainAxes, "axis of `X`"));
      c.Merge(CheckAtLeast(sizes, "output_shape", 0));
      out = sizes.has_rank() ? sizes : Shape::OfRank(count + kPlainAxes);
      for (int64_t axis = 0; axis < kPlainAxes && c.ok(); ++axis) {
        c.Value(axis == 0 ? "output_shape[0]" : "output_shape[1]", out[axis],
                EqualTo(EntryOf(x, axis)));
      }
    } else {
      Shape w = Shape::OfRank(kPlainAxes);
      w.Append(kernel);
      if (c.SetShape(0, ConvTransposeShape(x, w, options))) out[1] = EntryOf(x, 1);
    }
    if (c.ok()) ElementsUpTo(c, 1, Product(out).value_or(Dim()), -1);
  });
}

inline void Col2Im(OpSchema& op, int /*since*/) {
  WindowAttrs(op);
  SetRule(op, [](ShapeContext& c) {
    RankIs(c, 0, 3);
    const Shape image = ListOperand(c, 1);
    const Shape block = ListOperand(c, 2);
    c.Merge(CheckAtLeast(image, "image_shape", 1));
    c.Merge(CheckAtLeast(block, "block_shape", 1));
    c.Merge(CheckLength(block, "block_shape", image.rank(), "axis of the image"));
    const int64_t count = image.has_rank() ? image.rank() : block.rank();
    PoolOptions options;
    if (!c.ok() || count == kUnknownRank || !ReadWindow(c, count, &options)) return;

    const std::optional<IntList> kernel = c.constant(2).ToInts();
    const std::optional<Dim> area = kernel ? Product(*kernel) : Dim();
    if (!area) return void(c.Merge(SizeOverflow("block_shape", block, "the size of a block")));
    Shape& out = c.output(0).shape;
    out = {SizeAt(c, 0, 0), kernel ? Divide(c, 0, 1, area->size(), "prod(block_shape)") : Dim()};
    out.Append(image.has_rank() ? image : Shape::OfRank(count));
    if (!kernel || !c.ok()) return;
    Result<Shape> places = PoolShape(ShapeView(out).Labelled("output"),
                                     IntView(*kernel).Labelled("block_shape"), options);
    if (!places.ok()) return void(c.Merge(std::move(places).report()));
    c.Bind("blocks", Product(ShapeView(*places).Axes(kPlainAxes, out.rank())).value_or(Dim()));
    c.Match(0, "_ _ blocks");
  });
}

inline constexpr Rule kPoolingRules[] = {{"AveragePool", Pool},
                                         {"Col2Im", Col2Im},
                                         {"GlobalAveragePool", GlobalPool},
                                         {"GlobalLpPool", GlobalPool},
                                         {"GlobalMaxPool", GlobalPool},
                                         {"LpPool", Pool},
                                         {"MaxPool", Pool},
                                         {"MaxUnpool", MaxUnpool}};

}  // namespace opvet::onnx::detail::rules
