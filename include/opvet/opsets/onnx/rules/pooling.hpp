// Pooling, and the two operators that invert a sliding window: MaxUnpool and Col2Im.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>

#include "opvet/opsets/onnx/quirks/windows.hpp"

namespace opvet::onnx::detail::rules {

/// The kernel needs a size for each spatial axis of `X`. The other lists decide which to blame.
inline bool CheckKernelRank(ShapeContext& c, IntView kernel) {
  const ShapeView x = c.shape("X");
  if (!c.RankAtLeast("X", 3) || !c.Value("kernel_shape", kernel, NonEmpty())) return false;
  const int64_t count = x.rank() - kLeadingAxes;
  if (!x.has_rank() || count == Length(kernel)) return true;
  return ListedSpatialRank(c) == count
             ? c.LengthIs(kernel, count, "spatial axis")
             : c.Merge(RankMismatch(x, Length(kernel) + kLeadingAxes, kernel));
}

inline void InferPool(ShapeContext& c, int version) {
  const std::optional<IntView> kernel = c.ints("kernel_shape");  // optional in LpPool-1
  PoolOptions options;
  options.ceil_mode = IntAttrOr(c, "ceil_mode", 0) == 1;
  if (!kernel || !CheckKernelRank(c, *kernel) || !ReadWindow(c, Length(*kernel), &options)) return;
  const bool is_disputed = ArePadsDisputed(c, options);
  if (options.auto_pad == AutoPad::kValid)
    options.auto_pad = AutoPad::kExplicit;  // so that `ceil_mode` applies
  WarnOfWidePads(c, *kernel);
  Result<Shape> out = PoolShape(c.shape("X"), *kernel, options);
  if (!out.ok()) return PoolTooSmall(c, *kernel, std::move(options), out.report());
  if (is_disputed || IsDilatedSamePad(options)) ForgetSpatialSizes(&*out);
  if (options.ceil_mode && version < 22)
    ForgetDroppedWindows(c.shape("X"), *kernel, options, &*out);
  // Not all its conditions: a window that overhangs only warns, until the size would be negative.
  c.SetShape("Y", std::move(*out));
  PoolOptions global;
  global.global = true;
  if (!c.output("Y").shape.is_static())
    c.Take(PoolShape(c.shape("X"), {}, global));  // no axis is empty
}

inline void Pool(OpSchema& op, int since) {
  WindowAttrs(op);
  Flags(op, {"ceil_mode", "count_include_pad", "storage_order"});
  if (since >= 2) IntsAtLeast(op, {"p"}, 1);
  AddRule(op, since, [](ShapeContext& c, int version) {
    InferPool(c, version);
    if (c.Declares("Indices")) c.output("Indices").shape = c.output("Y").shape;
  });
}

inline void GlobalPool(OpSchema& op, int since) {
  if (since >= 2) IntsAtLeast(op, {"p"}, 1);
  AddRule(op, [](ShapeContext& c) {
    PoolOptions options;
    options.global = true;
    c.SetShape("Y", PoolShape(c.shape("X"), {}, options));
  });
}

inline void MaxUnpool(OpSchema& op, int /*since*/) {
  WindowAttrs(op);
  AddRule(op, [](ShapeContext& c) {
    const IntView kernel = c.ints("kernel_shape").value_or(IntView());
    const int64_t rank = Length(kernel) + kLeadingAxes;
    if (!CheckKernelRank(c, kernel)) return;
    c.SameShape("I", "X");
    ConvOptions options;
    if (!ReadWindow(c, Length(kernel), &options)) return;
    Shape& out = c.output(0).shape;
    if (c.has("output_shape")) {
      const ShapeView sizes = AxisList(c, "output_shape");
      c.LengthIs(sizes, rank, "axis of `X`");
      c.Value("output_shape", sizes, Each(AtLeast(0)));
      out = sizes.has_rank() ? Shape(sizes) : Shape::OfRank(rank);
      for (int64_t axis = 0; axis < kLeadingAxes && c.ok(); ++axis) {
        c.Value(Indexed("output_shape", axis), out[axis], EqualTo(c.size("X", axis)));
      }
    } else {
      Shape w = Shape::OfRank(kLeadingAxes);
      w.Append(kernel);
      if (c.SetShape(0, ConvTransposeShape(c.shape("X"), w, options))) out[1] = c.size("X", 1);
    }
    if (c.ok()) ElementsUpTo(c, "I", CountOf(out) - 1);
  });
}

inline void Col2Im(OpSchema& op, int /*since*/) {
  WindowAttrs(op);
  AddRule(op, [](ShapeContext& c) {
    c.RankIs("input", 3);
    const ShapeView image = AxisList(c, "image_shape");
    const ShapeView block = AxisList(c, "block_shape");
    c.Value("image_shape", image, Each(GreaterThan(0)));
    c.Value("block_shape", block, Each(GreaterThan(0)));
    c.LengthIs(block, image.rank(), "axis of the image");
    const int64_t count = (std::max)(image.rank(), block.rank());
    PoolOptions options;
    if (!c.ok() || count == kUnknownRank || !ReadWindow(c, count, &options)) return;

    const std::optional<IntView> kernel = c.ints("block_shape");
    const std::optional<Dim> area = kernel ? c.Take(ElementCount(*kernel)) : Dim();
    if (!area) return;
    Shape& out = c.output(0).shape;
    out = {c.size("input", 0),
           kernel ? c.Divide("input", 1, area->size(), "prod(block_shape)") : Dim()};
    out.Append(image.has_rank() ? Shape(image) : Shape::OfRank(count));
    if (!kernel || !c.ok()) return;
    const auto places = c.Take(PoolShape(ShapeView(out).Labelled("output"), *kernel, options));
    if (!places) return;
    c.Bind("blocks", CountOf(ShapeView(*places).Axes(kLeadingAxes, out.rank())));
    c.Match("input", "_ _ blocks");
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
