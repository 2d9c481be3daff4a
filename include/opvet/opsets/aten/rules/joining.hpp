// Operators that join a list of tensors, or cut one tensor into a list.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include "opvet/opsets/aten/rules/slicing.hpp"

namespace opvet::aten::detail::rules {

inline DType PromotedList(ShapeContext& c) {
  const InputRange tensors = InputsOf(c, "tensors");
  DType dtype = DTypeOf(c, tensors.first);
  for (size_t i = tensors.first; i < tensors.last && c.ok(); ++i) {
    const Result<DType> promoted = PromoteTypes(dtype, DTypeOf(c, i));
    if (promoted.ok()) {
      dtype = *promoted;
    } else {
      SameDType(c, i, tensors.first);
    }
  }
  return dtype;
}

inline bool HasTensors(ShapeContext& c) {
  return !c.shapes("tensors").empty() ||
         c.Merge(Mismatch(code::kWrongInputCount, "tensors", "has {} values, expected {}",
                          {0, "at least 1"}));
}

inline void Cat(ShapeContext& c) {
  if (!HasTensors(c)) return;
  const ShapeListView tensors = c.shapes("tensors");
  // Vectors without elements are skipped, and if all are, so is the axis.
  const auto is_skipped = [](ShapeView shape) { return shape.rank() == 1 && shape[0] == 0; };
  if (std::all_of(tensors.begin(), tensors.end(), is_skipped)) {
    return SetResult(c, PromotedList(c), Shape{0});
  }
  SetResult(c, PromotedList(c),
            ConcatShape(tensors, AxisArgument(c, "dim"), {/*skip_empty_vectors=*/true}));
}

inline void Stack(ShapeContext& c) {
  if (!HasTensors(c)) return;
  SetResult(c, PromotedList(c), StackShape(c.shapes("tensors"), AxisArgument(c, "dim")));
}

/// The most results that a rule gives outside a graph, whose node has its own count.
inline constexpr int64_t kMaxPieces = 65'536;

/// The results are `count` pieces of `self`, and `shape_of(i)` gives each one's shape. A `count`
/// that is not a number must be what the node has.
template <typename ShapeOf>
void SetPieces(ShapeContext& c, const Dim& count, const ShapeOf& shape_of) {
  const bool has_outs = c.Declares("out");
  const size_t given = has_outs ? c.shapes("out").size() : c.output_count();
  const bool may_resize = !has_outs && count.is_known() && count.size() <= kMaxPieces;
  if (may_resize) {
    if (!c.SetOutputCount(static_cast<size_t>(count.size()))) return;
  } else if (!c.Require(Condition::Equal(count, given))) {
    c.Merge(Mismatch(code::kWrongOutputCount, "", "has {} outputs, expected {}", {given, count}));
    return;
  }
  for (size_t i = 0; i < c.output_count(); ++i) {
    SetResult(c, i, DTypeOf(c, 0), shape_of(static_cast<int64_t>(i)));
  }
}

/// `count` pieces of `size`, but for the last, which has the rest.
inline void SplitEvenly(ShapeContext& c, int64_t dim, const Dim& size, Dim count) {
  const ShapeView self = c.shape("self");
  if (count.is_named()) {
    // What the node's count needs is plainer as two bounds than as a quotient.
    const Dim given = c.output_count();
    const Condition has_last = Condition::AtMost((given - 1) * size + 1, self[dim]);
    if (c.Require(has_last && Condition::AtMost(self[dim], given * size))) count = {};
  }
  SetPieces(c, count, [&](int64_t i) {
    const bool is_last = static_cast<size_t>(i) + 1 == c.output_count();
    return WithSize(self, dim, is_last ? self[dim] - size * i : size);
  });
}

inline void SplitBySize(ShapeContext& c) {
  const std::optional<int64_t> dim = SlicedAxis(c);
  if (!dim) return;
  const Dim whole = c.size("self", *dim);
  const Dim size = Size(c, "split_size");
  if (!NotBelow(c, "split_size", size, IsAtMost(1, whole) ? 1 : 0)) return;
  SplitEvenly(c, *dim, size, whole == 0 ? Dim(1) : CeilDiv(whole, size));
}

inline void Chunk(ShapeContext& c) {
  const std::optional<int64_t> dim = SlicedAxis(c);
  const Dim chunks = Size(c, "chunks");
  if (!dim || !NotBelow(c, "chunks", chunks, 1)) return;
  const Dim whole = c.size("self", *dim);
  const Dim size = CeilDiv(whole, chunks);
  SplitEvenly(c, *dim, size, whole == 0 ? chunks : CeilDiv(whole, size));
}

inline void SplitWithSizes(ShapeContext& c) {
  const std::optional<int64_t> dim = SlicedAxis(c);
  const SizeList sizes = Sizes(c, c.Declares("split_sizes") ? "split_sizes" : "split_size");
  if (!dim || !EachNotBelow(c, sizes, 0)) return;
  Dim total = 0;
  for (const Dim& size : sizes.shape()) total = total + size;
  if (!AxisIs(c, c.shape("self"), *dim, total, sizes)) return;
  SetPieces(c, sizes.length(),
            [&](int64_t i) { return WithSize(c.shape("self"), *dim, sizes[i]); });
}

inline void TensorSplitSections(ShapeContext& c) {
  const std::optional<int64_t> dim = SlicedAxis(c);
  const Dim sections = Size(c, "sections");
  if (!dim || !NotBelow(c, "sections", sections, 1)) return;
  SetPieces(c, sections, [&](int64_t i) {
    return WithSize(c.shape("self"), *dim, CeilDiv(c.size("self", *dim) - i, sections));
  });
}

inline void TensorSplitIndices(ShapeContext& c) {
  const std::optional<int64_t> dim = SlicedAxis(c);
  const Shape cuts = Joined(Joined({0}, Sizes(c, "indices")), {INT64_MAX});
  if (!dim) return;
  SetPieces(c, cuts.rank() - 1, [&](int64_t i) {
    return SliceShape(c.shape("self"), {cuts[i]}, {cuts[i + 1]}, {*dim});
  });
}

inline void Unbind(ShapeContext& c) {
  const ShapeView self = c.shape("self");
  const std::optional<int64_t> dim = SlicedAxis(c);
  if (dim) SetPieces(c, self[*dim], [&](int64_t /*i*/) { return Spliced(self, *dim, {}); });
}

/// Each result has this shape, and the dtype of the tensor in its position.
inline void SetEach(ShapeContext& c, const Shape& shape) {
  if (!c.ok() || !c.SetOutputCount(c.shapes("tensors").size())) return;
  for (size_t i = 0; i < c.output_count(); ++i) SetResult(c, i, DTypeOf(c, i), shape);
}

inline void BroadcastTensors(ShapeContext& c) {
  if (const std::optional<Shape> shape = c.Take(BroadcastAll(c.shapes("tensors"))))
    SetEach(c, *shape);
}

inline void Meshgrid(ShapeContext& c) {
  if (!HasTensors(c) || !OneOf(c, "indexing", {"ij", "xy"})) return;
  Shape shape;
  for (size_t i = 0; i < c.shapes("tensors").size(); ++i) {
    if (c.RankBetween(i, 0, 1) && SameDType(c, i, 0)) shape.push_back(CountOf(c.shape(i)));
  }
  const bool is_swapped = Has(c, "indexing") && String(c, "indexing") == "xy";
  if (is_swapped && shape.rank() > 1) std::swap(shape[0], shape[1]);
  SetEach(c, shape);
}

inline constexpr RuleRow kJoiningRules[] = {
    {"cat concat concatenate", Cat},
    {"stack", Stack},
    {"split.Tensor unsafe_split", SplitBySize},
    {"chunk unsafe_chunk", Chunk},
    {"split_with_sizes split.sizes unsafe_split_with_sizes", SplitWithSizes},
    {"tensor_split.sections", TensorSplitSections},
    {"tensor_split.indices", TensorSplitIndices},
    {"unbind", Unbind},
    {"broadcast_tensors", BroadcastTensors},
    {"meshgrid", Meshgrid},
};

}  // namespace opvet::aten::detail::rules
