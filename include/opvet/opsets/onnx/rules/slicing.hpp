// Operators that join tensors, or take parts of one.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include "opvet/opsets/onnx/rules/structure_operands.hpp"

namespace opvet::onnx::detail::rules {

/// A non-constant input adds unknown elements, so those of the other inputs stay known.
inline void FoldConcat(ShapeContext& c, int64_t axis) {
  bool has_constant = false;
  for (size_t i = 0; i < c.input_count(); ++i) {
    if (c.constant(i).is_known() ? !IsFolded(c, i) : FoldedCount(c.shape(i)) < 0) return;
    has_constant = has_constant || c.constant(i).is_known();
  }
  if (!has_constant) return;
  ValueSpec& output = c.output(0);
  const int64_t rows =
      FoldedCount(ShapeView(output.shape).Axes(0, axis < 0 ? axis + output.shape.rank() : axis));
  Elements elements(output.dtype);
  for (int64_t row = 0; row < rows && FoldedCount(output.shape) > 0; ++row) {
    for (size_t i = 0; i < c.input_count(); ++i) {
      const int64_t width = FoldedCount(c.shape(i)) / rows;
      for (int64_t j = 0; j < width; ++j) elements.Add(c.constant(i), row * width + j);
    }
  }
  output.constant = elements.Finish();
}

inline void Concat(OpSchema& op, int /*since*/) {
  op.SetShapeRule([](ShapeContext& c) {
    const int64_t axis = IntAttr(c, "axis", 1);  // optional in opset 1
    c.SetShape(0, ConcatShape(c.shapes(), axis));
    if (CanFold(c)) FoldConcat(c, axis);
  });
}

/// The sizes of equal parts of `axis`. With `may_be_uneven` the last may be smaller.
inline Result<Shape> EqualParts(ShapeView input, int64_t axis, int64_t count, bool may_be_uneven) {
  const Dim whole = EntryOf(input, axis);
  if (!whole.is_known()) return count == 1 ? Shape{whole} : Shape::OfRank(count);
  const bool is_even = whole.size() % count == 0;
  const int64_t part = whole.size() / count + (is_even ? 0 : 1);
  if (!is_even && !may_be_uneven) {
    return WrongSize(code::kNotDivisible, "input", input, axis,
                     Format("a multiple of {}, the number of outputs", {count}));
  }
  if (!is_even && (whole.size() - 1) / part < count - 1) {
    return Fault(code::kNotDivisible, "num_outputs",
                 "is {}, but parts of {} use up axis {} of `input` {} before the last",
                 {count, part, axis, input});
  }
  Shape parts;
  for (int64_t i = 1; i < count; ++i) parts.push_back(part);
  parts.push_back(whole.size() - part * (count - 1));
  return parts;
}

inline Result<Shape> SplitSizes(ShapeContext& c, int since, int64_t axis) {
  const List split = since < 13 ? List(c, "split") : List(c, 1);
  const std::optional<int64_t> wanted = As<int64_t>(SharedAttr(c.attrs(), "num_outputs"));
  if (wanted && split.is_given()) return Excludes("num_outputs", "the input `split`");
  if (since >= 18 && !wanted && !split.is_given()) {
    return Fault(code::kMissingAttribute, "num_outputs", "is missing")
        .WithHelp("give it, or the input `split`");
  }
  // A node checked outside a graph has one output until a rule sets the count.
  if (const int64_t given = wanted.value_or(split.length());
      c.output_count() == 1 && given > 1 && given <= Constant::kMaxElements) {
    if (!c.SetOutputCount(static_cast<size_t>(given))) return Shape();
  }
  const auto count = static_cast<int64_t>(c.output_count());
  if (wanted && *wanted != count) {
    return Mismatch(code::kWrongOutputCount, "num_outputs",
                    "is {}, expected {}, the number of outputs", {*wanted, count});
  }
  if (split.length() == kUnknownRank || (since == 1 && c.has_input(1))) return Shape::OfRank(count);
  if (split.length() == 0) return EqualParts(c.shape(0), axis, count, wanted.has_value());
  return {Shape(split.values()), CheckLength(split.values(), {}, count, "output")};
}

inline void Split(OpSchema& op, int since) {
  if (since >= 18) op.attrs().GetAttrChecker<int64_t>("num_outputs").GreaterThan(0);
  op.SetShapeRule([since](ShapeContext& c) {
    const ShapeView input = c.shape(0);
    const std::optional<int64_t> axis = AxisOf(c, "axis", IntAttr(c, "axis"), input.rank());
    if ((c.has_input(1) && !RankIs(c, 1, 1)) || !axis) return;
    const Result<Shape> sizes = SplitSizes(c, since, *axis);
    if (!c.Merge(sizes.report()) || !c.ok()) return;
    Result<ShapeList> parts = SplitShapes(input, *axis, ShapeView(*sizes).Labelled("split"));
    if (!c.Merge(parts.report())) return;
    for (size_t i = 0; i < parts->size(); ++i) c.output(i).shape = std::move((*parts)[i]);
    if (!IsFolded(c, 0) || !sizes->is_static()) return;
    Layout layout(input);
    for (size_t i = 0; i < c.output_count(); ++i) {
      layout.sizes = c.output(i).shape;
      Rearrange(c.constant(0), layout, &c.output(i));
      layout.offset += layout.sizes[*axis].size() * layout.strides[*axis];
    }
  });
}

inline void FoldSlice(ShapeContext& c, IntView starts, IntView axes, IntView steps) {
  const ShapeView data = c.shape(0);
  Layout layout(data);
  layout.sizes = c.output(0).shape;
  for (int64_t i = 0; i < static_cast<int64_t>(starts.size()); ++i) {
    const int64_t axis = ListedAxis(axes, i, data.rank());
    const int64_t size = data.size(axis);
    if (size == 0) continue;
    layout.offset += layout.strides[axis] *
                     std::clamp(starts[i] < 0 ? starts[i] + size : starts[i], int64_t{0}, size - 1);
    layout.strides[axis] *= steps.empty() ? 1 : std::clamp(steps[i], -size, size);
  }
  Rearrange(c.constant(0), layout, &c.output(0));
}

inline void Slice(OpSchema& op, int since) {
  op.SetShapeRule([since](ShapeContext& c) {
    for (size_t i = 1; i < c.input_count(); ++i) RankIs(c, i, 1);
    if (!c.ok()) return;
    const ShapeView data = c.shape(0);
    List starts = since < 10 ? List(c, "starts") : List(c, 1);
    List ends = since < 10 ? List(c, "ends") : List(c, 2);
    List axes = since < 10 ? List(c, "axes") : List(c, 3);
    List steps = since < 10 ? List() : List(c, 4);
    // With a negative step and `end` = INT_MAX, ONNX takes nothing but ONNX Runtime everything.
    for (int64_t i = 0; i < ends.length() && i < steps.length(); ++i) {
      if (steps[i].size() < 0 && (ends[i] == kHighest<int64_t> || ends[i] == kHighest<int32_t>)) {
        ends[i] = Dim();
      }
    }
    const IntView known_axes = axes.is_known() ? axes.numbers() : IntView();
    c.SetShape(0, SliceShape(data, starts.values(), ends.values(), known_axes, steps.values(),
                             {/*clamp_backward_start=*/true}));
    if (!axes.is_known()) {
      if (c.ok()) c.Merge(CheckLength(axes.values(), {}, starts.length(), "sliced axis"));
      c.output(0).shape = Shape::OfRank(data.rank());
      return;
    }
    for (int64_t i = 0; i < starts.length() && i < ends.length() && data.has_rank() && c.ok();
         ++i) {
      const int64_t axis = ListedAxis(known_axes, i, data.rank());
      const bool is_prefix =
          starts[i] == 0 && (steps.length() == 0 || EntryOf(steps.values(), i) == 1);
      if (is_prefix && ends[i].is_named() && data.size(axis) > 0) {
        c.output(0).shape[axis] = PrefixSize(ends[i], data.size(axis));
      }
    }
    if (IsFolded(c, 0) && starts.is_known() && steps.is_known() && CanFold(c)) {
      FoldSlice(c, starts.numbers(), known_axes, steps.numbers());
    }
  });
}

inline void FoldGather(ShapeContext& c, int64_t axis) {
  const ShapeView data = c.shape(0);
  const int64_t size = data.size(axis);
  const int64_t width = FoldedCount(data.Axes(axis + 1, data.rank()));
  Elements elements(c.output(0).dtype);
  for (int64_t row = 0; row < FoldedCount(data.Axes(0, axis)) && width > 0; ++row) {
    for (const Dim& index : c.constant(1).integers()) {
      if (!index.is_known()) return;
      const int64_t first = (row * size + (index.size() + size) % size) * width;
      for (int64_t i = 0; i < width; ++i) elements.Add(c.constant(0), first + i);
    }
  }
  c.output(0).constant = elements.Finish();
}

inline void Gather(OpSchema& op, int /*since*/) {
  op.SetShapeRule([](ShapeContext& c) {
    const ShapeView data = c.shape(0);
    const int64_t given = IntAttr(c, "axis");
    if (!c.SetShape(0, GatherShape(data, c.shape(1), given)) || !data.has_rank()) return;
    const int64_t axis = given < 0 ? given + data.rank() : given;
    if (const int64_t size = data.size(axis); size >= 0) ElementsBetween(c, 1, -size, size - 1);
    if (IsFolded(c, 0) && IsFolded(c, 1) && CanFold(c)) FoldGather(c, axis);
  });
}

inline constexpr Rule kSlicingRules[] = {
    {"Concat", Concat}, {"Gather", Gather}, {"Slice", Slice}, {"Split", Split}};

}  // namespace opvet::onnx::detail::rules
