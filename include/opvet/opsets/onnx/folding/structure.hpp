// Folds the operators that move elements without changing them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "opvet/opsets/onnx/folding/elements.hpp"
#include "opvet/opsets/onnx/folding/extremes.hpp"
#include "opvet/opsets/onnx/rules/slicing.hpp"

namespace opvet::onnx::detail::rules {

inline int64_t FromFront(int64_t axis, ShapeView shape) {
  return axis < 0 ? axis + shape.rank() : axis;
}

/// For an op that changes its first input's shape, but not the order of the elements.
inline void KeepElements(ShapeContext& c) {
  const Constant& input = c.constant(0);
  if (input == Constant()) return;
  const bool is_held = input.is_known() || input.denominator() > 0;
  if (!is_held || (CanFold(c) && FoldedCount(c.shape(0)) == FoldedCount(c.output(0).shape))) {
    c.output(0).constant = input;
  }
}

inline void FoldConstantOfShape(ShapeContext& c) {
  const ValueSpec* value = TensorAttrOrNull(c, "value");
  if (value == nullptr || !value->constant.is_known() || !CanFold(c)) return;
  Rearrange(value->constant, Layout::Broadcasted({}, c.output(0).shape), &c.output(0));
}

inline void FoldTranspose(ShapeContext& c) {
  if (!IsFolded(c, "data") || !CanFold(c)) return KeepExtremes(c);
  const int64_t rank = c.shape("data").rank();
  const std::optional<IntView> perm = c.ints("perm");
  const Layout source(c.shape("data"));
  Layout layout(c.output(0).shape);
  for (int64_t axis = 0; axis < rank; ++axis)
    layout.strides[axis] = source.strides[perm ? (*perm)[axis] : rank - 1 - axis];
  Rearrange(c.constant("data"), layout, &c.output(0));
}

inline void FoldExpand(ShapeContext& c) {
  if (!IsFolded(c, "input") || !CanFold(c)) return KeepExtremes(c);
  Rearrange(c.constant("input"), Layout::Broadcasted(c.shape("input"), c.output(0).shape),
            &c.output(0));
}

/// As a broadcast: each axis becomes [1, size], which broadcasts to [repeats, size].
inline void FoldTile(ShapeContext& c) {
  if (!IsFolded(c, "input") || FoldedCount(c.output(0).shape) <= 0) return KeepExtremes(c);
  const ShapeView input = c.shape("input");
  Shape spaced;
  Shape tiled;
  for (int64_t axis = 0; axis < input.rank(); ++axis) {
    spaced.Append({1, input[axis]});
    tiled.Append({c.list("repeats")[axis], input[axis]});
  }
  Rearrange(c.constant("input"), Layout::Broadcasted(spaced, tiled), &c.output(0));
}

/// A non-constant input adds unknown elements, so those of the other inputs stay known.
inline void FoldConcat(ShapeContext& c) {
  if (!CanFold(c)) return;
  bool has_constant = false;
  for (size_t i = 0; i < c.input_count(); ++i) {
    if (c.constant(i).is_known() ? !IsFolded(c, i) : FoldedCount(c.shape(i)) < 0) return;
    has_constant = has_constant || c.constant(i).is_known();
  }
  if (!has_constant) return;
  ValueSpec& output = c.output(0);
  const ShapeListView shapes = c.shapes("inputs");
  const int64_t rows =
      FoldedCount(ShapeView(output.shape).Axes(0, FromFront(ConcatAxis(c), output.shape)));
  Elements elements(output.dtype);
  for (int64_t row = 0; row < rows && FoldedCount(output.shape) > 0; ++row) {
    for (size_t i = 0; i < shapes.size(); ++i) {
      const int64_t width = FoldedCount(shapes[i]) / rows;
      for (int64_t j = 0; j < width; ++j) elements.Add(c.constant(i), row * width + j);
    }
  }
  output.constant = elements.Finish();
}

inline void FoldSplit(ShapeContext& c) {
  if (!IsFolded(c, "input")) return;
  Layout layout(c.shape("input"));
  const int64_t axis = FromFront(IntAttr(c, "axis"), layout.sizes);
  for (size_t i = 0; i < c.output_count() && CanFold(c, i); ++i) {
    layout.sizes = c.output(i).shape;
    Rearrange(c.constant("input"), layout, &c.output(i));
    layout.offset += layout.sizes[axis].size() * layout.strides[axis];
  }
}

inline void FoldSlice(ShapeContext& c) {
  if (!IsFolded(c, "data") || !CanFold(c)) return SliceProgression(c);
  const std::optional<IntView> starts = c.ints("starts");
  const std::optional<IntView> axes = IntsOrEmpty(c, "axes");
  const std::optional<IntView> steps = IntsOrEmpty(c, "steps");
  if (!starts || !axes || !steps) return;
  const ShapeView data = c.shape("data");
  Layout layout(data);
  layout.sizes = c.output(0).shape;
  for (int64_t i = 0; i < Length(*starts); ++i) {
    const int64_t axis = FromFront(axes->empty() ? i : (*axes)[i], data);
    const int64_t size = data.size(axis);
    const int64_t start = (*starts)[i];
    if (size == 0) continue;
    layout.offset +=
        layout.strides[axis] * std::clamp(start < 0 ? start + size : start, int64_t{0}, size - 1);
    layout.strides[axis] *= steps->empty() ? 1 : std::clamp((*steps)[i], -size, size);
  }
  Rearrange(c.constant("data"), layout, &c.output(0));
}

inline void FoldGather(ShapeContext& c) {
  if (!IsFolded(c, "data") || !IsFolded(c, "indices") || !CanFold(c)) return;
  const std::optional<IntView> indices = c.ints("indices");
  if (!indices) return;
  const ShapeView data = c.shape("data");
  const Constant& source = c.constant("data");
  const int64_t axis = FromFront(IntAttr(c, "axis"), data);
  const int64_t size = data.size(axis);
  const int64_t width = FoldedCount(data.Axes(axis + 1, data.rank()));
  Elements elements(c.output(0).dtype);
  for (int64_t row = 0; row < FoldedCount(data.Axes(0, axis)) && width > 0; ++row) {
    for (const int64_t index : *indices) {
      const int64_t first = (row * size + (index + size) % size) * width;
      for (int64_t i = 0; i < width; ++i) elements.Add(source, first + i);
    }
  }
  c.output(0).constant = elements.Finish();
}

inline constexpr Folder kStructureFolders[] = {
    {"Concat", FoldConcat},       {"ConstantOfShape", FoldConstantOfShape},
    {"Expand", FoldExpand},       {"Flatten", KeepElements},
    {"Gather", FoldGather},       {"Reshape", KeepElements},
    {"Slice", FoldSlice},         {"Split", FoldSplit},
    {"Squeeze", KeepElements},    {"Tile", FoldTile, 6},
    {"Transpose", FoldTranspose}, {"Unsqueeze", KeepElements}};

}  // namespace opvet::onnx::detail::rules
