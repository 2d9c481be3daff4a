// Operators that gather, scatter or search for elements.
#pragma once

#include <fmt/format.h>
#include <utility>

#include <algorithm>
#include <cstdint>
#include <optional>

#include "opvet/opsets/onnx/rules/attr_limits.hpp"

namespace opvet::onnx::detail::rules {

/// Bounds-checks the known `indices` as tuples of indices into axes of these sizes.
inline void CheckIndexTuples(ShapeContext& c, ShapeView sizes) {
  const ShapeView indices = c.constant("indices").integers();
  if (sizes.rank() == 1 && !indices.has_rank()) AreIndices(c, "indices", sizes[0]);
  for (int64_t i = 0; i < indices.rank() && sizes.rank() > 0; ++i) {
    const Dim size = sizes[i % sizes.rank()];
    const auto is_index = Between(0 - size, size - 1);
    if (size.is_known() && indices[i].is_known() && is_index(indices[i])) continue;
    if (!c.Value(Indexed("indices", i), indices[i], is_index)) return;
  }
}

/// Checks element-wise `indices`: each addresses `data` at its own position, except along `axis`.
inline bool CheckElementIndices(ShapeContext& c) {
  if (!c.RankAtLeast("data", 1) || !c.SameRank("indices", "data")) return false;
  const ShapeView data = c.shape("data");
  const ShapeView indices = c.shape("indices");
  const std::optional<int64_t> along =
      c.NormalizeAxis("axis", (std::max)(data.rank(), indices.rank()));
  if (!along || !data.has_rank()) return c.ok();
  for (int64_t axis = 0; axis < indices.rank(); ++axis) {
    if (axis == *along || c.Require(Condition::AtMost(indices[axis], data[axis]))) continue;
    return c.Merge(SizeMismatch(code::kDimMismatch, indices, axis,
                                fmt::format("at most {}", data[axis]), data));
  }
  CheckIndexTuples(c, data.Axes(*along, *along + 1));
  return true;
}

inline void GatherElements(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    CheckElementIndices(c);
    const ShapeView indices = c.shape("indices");
    c.output(0).shape = indices.has_rank() ? Shape(indices) : Shape::OfRank(c.shape("data").rank());
  });
}

inline void ScatterReduction(OpSchema& op, int since) {
  OneOf(op, "reduction",
        since < 18 ? Names{"none", "add", "mul"} : Names{"none", "add", "mul", "max", "min"},
        /*tolerated=*/{"max", "min"});
}

inline void ScatterElements(OpSchema& op, int since) {
  ScatterReduction(op, since);
  AddRule(op, [](ShapeContext& c) {
    if (CheckElementIndices(c) && c.SameShape("updates", "indices")) c.SameRank("updates", "data");
    KeepShape(c);
  });
}

/// The shape of the slices of `data` that `indices` selects. The two share `batch` leading axes,
/// fewer than either's rank. The last axis of `indices` holds tuples of at least `shortest`.
inline Shape IndexedSlices(ShapeContext& c, int64_t batch, int64_t shortest) {
  const ShapeView data = c.shape("data");
  const ShapeView indices = c.shape("indices");
  if (!c.RankAtLeast("data", 1) || !c.RankAtLeast("indices", 1) || !data.has_rank() ||
      !indices.has_rank()) {
    return Shape::UnknownRank();
  }
  Shape shared = Shape::OfRank(indices.rank());
  for (int64_t axis = 0; axis < batch; ++axis) shared[axis] = data[axis];
  const int64_t last = indices.rank() - 1;
  const int64_t tuple = indices.size(last);
  if (!c.ShapeIs("indices", shared, "data") || tuple < 0) return Shape::UnknownRank();
  if (tuple < shortest || tuple > data.rank() - batch) {
    c.Merge(SizeMismatch(code::kDimMismatch, indices, last,
                         fmt::format("{} to {}", shortest, data.rank() - batch), data));
    return Shape::UnknownRank();
  }
  CheckIndexTuples(c, data.Axes(batch, batch + tuple));
  Shape slices(indices.Axes(0, last));
  slices.Append(data.Axes(batch + tuple, data.rank()));
  return slices;
}

inline void GatherNd(OpSchema& op, int /*since*/) {
  IntBetween(op, "batch_dims", 0, kMaxRank - 1);
  AddRule(op, [](ShapeContext& c) {
    const int64_t batch = IntAttrOr(c, "batch_dims", 0);
    for (const char* input : {"data", "indices"}) {
      const ShapeView shape = c.shape(input);
      if (shape.rank() < 1 || batch < shape.rank()) continue;
      c.Merge(Mismatch(code::kOutOfRange, "batch_dims", "is {}, expected {}, the rank of `{}` {}",
                       {batch, LessThan(shape.rank()).Describe(), input, shape}));
      return;
    }
    c.output(0).shape = IndexedSlices(c, batch, /*shortest=*/1);
  });
}

inline void ScatterNd(OpSchema& op, int since) {
  ScatterReduction(op, since);
  AddRule(op, [](ShapeContext& c) {
    const Shape slices = IndexedSlices(c, 0, /*shortest=*/0);
    const ShapeView updates = c.shape("updates");
    if (Report needs; RequireSameShape(slices, updates, &needs)) {
      c.Merge(std::move(needs));
    } else {
      c.Merge(Mismatch(slices.rank() == updates.rank() ? code::kDimMismatch : code::kRankMismatch,
                       "updates", "has shape {}, expected {} from `indices` {} and `data` {}",
                       {updates, slices, c.shape("indices"), c.shape("data")}));
    }
    KeepShape(c);
  });
}

inline void OneHot(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    Dim depth = IntInput(c, "depth", 1);
    const std::optional<double> real = c.ok() ? c.real("depth") : std::nullopt;
    if (real && c.Value("depth", *real, AtLeast(1)) && c.Value("depth", *real, LessThan(0x1p63))) {
      depth = static_cast<int64_t>(*real);
    }
    c.Match("values", "2");
    const ShapeView indices = c.shape("indices");
    if (!indices.has_rank()) return;
    c.OnlyWarn([&c] { c.RankAtLeast("indices", 1); });
    if (const auto axis = c.NormalizeAxis("axis", indices.rank() + 1))
      c.output(0).shape = WithAxis(indices, *axis, depth);
  });
}

/// Sets the output to a subset of the slices along the attribute `axis`, or without it of the
/// flattened elements. Returns how many there were to choose from.
inline Dim SelectSubset(ShapeContext& c) {
  if (!c.has("axis")) {
    c.output(0).shape = {Dim()};
    return CountOf(c.shape(0));
  }
  const std::optional<int64_t> axis = c.NormalizeAxis("axis", c.shape(0).rank());
  if (!axis) return {};
  KeepShape(c);
  c.output(0).shape[*axis] = Dim();
  return c.size(0, *axis);
}

inline void Compress(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    if (c.RankAtLeast("input", 1)) SelectSubset(c);
    c.RankIs("condition", 1);
  });
}

inline void Unique(OpSchema& op, int /*since*/) {
  Flags(op, {"sorted"});
  AddRule(op, [](ShapeContext& c) {
    const Dim count = SelectSubset(c);
    c.SetShape("inverse_indices", Shape{count});
    for (const char* output : {"indices", "counts"}) c.SetPattern(output, "_");
  });
}

inline void NonZero(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    // A scalar has no indices in the specification, and one in ONNX Runtime.
    c.output(0).shape = {c.shape("X").rank() > 0 ? Dim(c.shape("X").rank()) : Dim(), Dim()};
  });
}

inline void Trilu(OpSchema& op, int /*since*/) {
  Flags(op, {"upper"});
  AddRule(op, [](ShapeContext& c) {
    c.RankAtLeast("input", 2);
    c.OneElement("k");
    KeepShape(c);
  });
}

inline void ReverseSequence(OpSchema& op, int /*since*/) {
  IntBetween(op, "batch_axis", 0, 1);
  IntBetween(op, "time_axis", 0, 1);
  AddRule(op, [](ShapeContext& c) {
    const int64_t batch = IntAttr(c, "batch_axis");
    c.Require(batch != IntAttr(c, "time_axis"), "time_axis", "is the same axis as `batch_axis`");
    if (!c.ok() || !c.Match("input", batch == 0 ? "batch time ..." : "time batch ...")) return;
    if (c.Match("sequence_lens", "batch")) ElementsUpTo(c, "sequence_lens", c.Get("time"));
    KeepShape(c);
  });
}

inline constexpr Rule kIndexingRules[] = {{"Compress", Compress},
                                          {"GatherElements", GatherElements},
                                          {"GatherND", GatherNd},
                                          {"NonZero", NonZero},
                                          {"OneHot", OneHot},
                                          {"ReverseSequence", ReverseSequence},
                                          {"Scatter", ScatterElements},
                                          {"ScatterElements", ScatterElements},
                                          {"ScatterND", ScatterNd},
                                          {"Trilu", Trilu},
                                          {"Unique", Unique}};

}  // namespace opvet::onnx::detail::rules
