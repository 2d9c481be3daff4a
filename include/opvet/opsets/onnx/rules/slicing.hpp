// Operators that join tensors, or take parts of one.
#pragma once

#include <fmt/format.h>
#include <utility>

#include <cstddef>
#include <cstdint>
#include <optional>

#include "opvet/opsets/onnx/quirks/slices.hpp"
#include "opvet/opsets/onnx/rules/attr_limits.hpp"

namespace opvet::onnx::detail::rules {

inline int64_t ConcatAxis(const ShapeContext& c) {
  return c.attrs().GetOr("axis", int64_t{1});  // optional in opset 1
}

inline void Concat(OpSchema& op, int /*since*/) {
  AddRule(op,
          [](ShapeContext& c) { c.SetShape(0, ConcatShape(c.shapes("inputs"), ConcatAxis(c))); });
}

/// The sizes of equal parts of `axis`. With `may_be_uneven` the last may be smaller.
inline Result<Shape> EqualParts(ShapeView input, int64_t axis, int64_t count, bool may_be_uneven) {
  const Dim whole = EntryOf(input, axis);
  const Dim part = may_be_uneven ? CeilDiv(whole, count) : FloorDiv(whole, count);
  const Dim last = may_be_uneven ? whole - part * (count - 1) : part;
  Report report;
  if (!may_be_uneven && !RequireMultiple(whole, count, &report)) {
    return SizeMismatch(code::kNotDivisible, input, axis,
                        fmt::format("a multiple of {}, the number of outputs", count));
  }
  if (!Require(Condition::Equal(last, part) || Condition::AtMost(1, last), &report)) {
    return Fail(code::kNotDivisible, "num_outputs",
                "is {}, but parts of {} use up axis {} of `input` {} before the last",
                {count, part, axis, input});
  }
  Shape parts;
  for (int64_t i = 1; i < count; ++i) parts.push_back(part);
  parts.push_back(last);
  return {std::move(parts), std::move(report)};
}

inline Result<Shape> SplitSizes(ShapeContext& c, int since, int64_t axis) {
  const ShapeView split = c.list("split");
  const int64_t wanted = IntAttrOr(c, "num_outputs", 0);
  if (wanted > 0 && c.has("split")) return Excludes("num_outputs", "the input `split`");
  if (since >= 18 && wanted == 0 && !c.has("split")) {
    return Fail(code::kMissingAttribute, "num_outputs", "is missing")
        .WithHelp("give it, or the input `split`");
  }
  // A node checked outside a graph has one output until a rule sets the count.
  if (const int64_t given = wanted > 0 ? wanted : split.rank();
      c.output_count() == 1 && given > 1 && given <= Constant::kMaxElements) {
    if (!c.SetOutputCount(static_cast<size_t>(given))) return Shape();
  }
  const auto count = static_cast<int64_t>(c.output_count());
  if (wanted > 0 && wanted != count) {
    return Mismatch(code::kWrongOutputCount, "num_outputs",
                    "is {}, expected {}, the number of outputs", {wanted, count});
  }
  if (!split.has_rank() || (since == 1 && c.has("input_split"))) return Shape::OfRank(count);
  if (split.rank() == 0) return EqualParts(c.shape("input"), axis, count, wanted > 0);
  c.LengthIs(split, count, "output");
  return Shape(split);
}

inline void Split(OpSchema& op, int since) {
  if (since >= 18) op.attrs().GetAttrChecker<int64_t>("num_outputs").GreaterThan(0);
  AddRule(op, since, [](ShapeContext& c, int version) {
    const ShapeView input = c.shape("input");
    const std::optional<int64_t> axis = c.Take(NormalizeAxis(IntAttr(c, "axis"), input.rank()));
    if (!IsList(c, version == 1 ? "input_split" : "split") || !axis) return;
    const std::optional<Shape> sizes = c.Take(SplitSizes(c, version, *axis));
    if (!sizes || !c.ok()) return;
    const auto parts = c.Take(SplitShapes(input, *axis, ShapeView(*sizes).Labelled("split")));
    for (size_t i = 0; parts && i < parts->size(); ++i) c.SetShape(i, (*parts)[i]);
  });
}

inline void Slice(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    for (size_t i = 1; i < c.input_count(); ++i) c.RankIs(i, 1);
    if (!c.ok()) return;
    const ShapeView starts = c.list("starts");
    const ShapeView steps = ListOrEmpty(c, "steps");
    const Shape ends = UndisputedEnds(c.list("ends"), steps);
    const std::optional<IntView> axes = IntsOrEmpty(c, "axes");
    // To `SliceShape`, an empty list would mean that none was given.
    for (const char* input : {"axes", "steps"}) {
      const bool is_input = c.Declares(input) && !c.attrs().Declares(input) && c.has(input);
      if (is_input && c.size(input, 0) == 0 &&
          !c.LengthIs(c.list(input), starts.rank(), "sliced axis"))
        return;
    }
    c.SetShape(0, SliceShape(c.shape("data"), starts, ShapeView(ends).Labelled("ends"),
                             axes.value_or(IntView()), steps, {/*clamp_backward_start=*/true}));
    if (axes || !c.ok()) return;
    c.LengthIs(c.list("axes"), starts.rank(), "sliced axis");
    c.SetShape(0, Shape::OfRank(c.shape("data").rank()));
  });
}

inline void Gather(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    if (!c.SetShape(0, GatherShape(c.shape("data"), c.shape("indices"), IntAttr(c, "axis"))))
      return;
    AreIndices(c, "indices", c.size("data", IntAttr(c, "axis")));
  });
}

inline constexpr Rule kSlicingRules[] = {
    {"Concat", Concat}, {"Gather", Gather}, {"Slice", Slice}, {"Split", Split}};

}  // namespace opvet::onnx::detail::rules
