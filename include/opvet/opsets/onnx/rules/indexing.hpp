// Operators that gather, scatter or search for elements.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "opvet/opsets/onnx/rules/operands.hpp"

namespace opvet::onnx::detail::rules {

/// Bounds-checks the second input, if constant, as tuples of indices into axes of these sizes.
inline void CheckIndexTuples(ShapeContext& c, ShapeView sizes) {
  for (int64_t i = 0; i < sizes.rank(); ++i) {
    const int64_t size = sizes.size(i);
    if (size >= 0 && !ElementsBetween(c, 1, -size, size - 1, i, sizes.rank())) return;
  }
}

/// Checks element-wise `indices`: each addresses `data` at its own position, except along `axis`.
inline bool CheckElementIndices(ShapeContext& c) {
  if (!RankAtLeast(c, 0, 1) || !SameRank(c, 1, 0)) return false;
  const ShapeView data = c.shape(0);
  const ShapeView indices = c.shape(1);
  const std::optional<int64_t> along =
      Axis(c, IntAttr(c, "axis"), data.has_rank() ? data.rank() : indices.rank());
  if (!along || !data.has_rank()) return c.ok();
  for (int64_t axis = 0; axis < indices.rank(); ++axis) {
    if (axis == *along || data.size(axis) < 0 || indices.size(axis) <= data.size(axis)) continue;
    return c.Merge(WrongSizeFrom(code::kDimMismatch, "indices", indices, axis,
                                 Format("at most {}", {data[axis]}), "data", data));
  }
  CheckIndexTuples(c, data.Axes(*along, *along + 1));
  return true;
}

inline void GatherElements(OpSchema& op, int /*since*/) {
  SetRule(op, [](ShapeContext& c) {
    CheckElementIndices(c);
    c.output(0).shape =
        c.shape(1).has_rank() ? Shape(c.shape(1)) : Shape::OfRank(c.shape(0).rank());
  });
}

inline void ScatterReduction(OpSchema& op, int since) {
  OneOf(op, "reduction",
        since < 18 ? Names{"none", "add", "mul"} : Names{"none", "add", "mul", "max", "min"},
        /*tolerated=*/{"max", "min"});
}

inline void ScatterElements(OpSchema& op, int since) {
  ScatterReduction(op, since);
  SetRule(op, [](ShapeContext& c) {
    if (CheckElementIndices(c) && SameShape(c, 2, 1)) SameRank(c, 2, 0);
    KeepShape(c);
  });
}

/// The shape of the slices of `data` that `indices` selects. The two share `batch` leading axes,
/// fewer than either's rank. The last axis of `indices` holds tuples of at least `shortest`.
inline Shape IndexedSlices(ShapeContext& c, int64_t batch, int64_t shortest) {
  const ShapeView data = c.shape(0);
  const ShapeView indices = c.shape(1);
  if (!RankAtLeast(c, 0, 1) || !RankAtLeast(c, 1, 1) || !data.has_rank() || !indices.has_rank()) {
    return Shape::UnknownRank();
  }
  Shape shared = Shape::OfRank(indices.rank());
  for (int64_t axis = 0; axis < batch; ++axis) shared[axis] = data[axis];
  const int64_t last = indices.rank() - 1;
  const int64_t tuple = indices.size(last);
  if (!ShapeIs(c, 1, shared, 0) || tuple < 0) return Shape::UnknownRank();
  if (tuple < shortest || tuple > data.rank() - batch) {
    c.Merge(WrongSizeFrom(code::kDimMismatch, "indices", indices, last,
                          Format("{} to {}", {shortest, data.rank() - batch}), "data", data));
    return Shape::UnknownRank();
  }
  CheckIndexTuples(c, data.Axes(batch, batch + tuple));
  Shape slices(indices.Axes(0, last));
  slices.Append(data.Axes(batch + tuple, data.rank()));
  return slices;
}

inline void GatherNd(OpSchema& op, int /*since*/) {
  IntBetween(op, "batch_dims", 0, kMaxRank - 1);
  SetRule(op, [](ShapeContext& c) {
    const int64_t batch = IntAttr(c, "batch_dims");
    for (const ShapeView shape : {c.shape(0), c.shape(1)}) {
      if (shape.rank() < 1 || batch < shape.rank()) continue;
      c.Merge(Mismatch(code::kOutOfRange, "batch_dims", "is {}, expected {}, the rank of `{}` {}",
                       {batch, Format("< {}", {shape.rank()}), shape.label_or(""), shape}));
      return;
    }
    c.output(0).shape = IndexedSlices(c, batch, /*shortest=*/1);
  });
}

inline void ScatterNd(OpSchema& op, int since) {
  ScatterReduction(op, since);
  SetRule(op, [](ShapeContext& c) {
    const Shape slices = IndexedSlices(c, 0, /*shortest=*/0);
    const ShapeView updates = c.shape(2);
    bool fits = !slices.has_rank() || !updates.has_rank() || slices.rank() == updates.rank();
    const std::string_view fault = fits ? code::kDimMismatch : code::kRankMismatch;
    for (int64_t axis = 0; fits && axis < slices.rank(); ++axis) {
      fits = !Conflict(slices[axis], EntryOf(updates, axis));
    }
    if (!fits) {
      c.Merge(Mismatch(fault, "updates",
                       "has shape {}, expected {} from `indices` {} and `data` {}",
                       {updates, slices, c.shape(1), c.shape(0)}));
    }
    KeepShape(c);
  });
}

inline void OneHot(OpSchema& op, int /*since*/) {
  SetRule(op, [](ShapeContext& c) {
    Dim depth = IntOperand(c, 1, 1);
    const std::optional<double> real = c.ok() ? RealOperand(c, 1) : std::nullopt;
    if (real && c.Value("depth", *real, AtLeast(1)) && c.Value("depth", *real, LessThan(0x1p63))) {
      depth = static_cast<int64_t>(*real);
    }
    c.Match(2, "2");
    const ShapeView indices = c.shape(0);
    if (!indices.has_rank()) return;
    if (indices.rank() == 0) c.Merge(Tolerate(WrongRank("indices", indices, "at least 1")));
    const std::optional<int64_t> axis = Axis(c, IntAttr(c, "axis"), indices.rank() + 1);
    if (!axis) return;
    Shape& out = c.output(0).shape = Shape(indices.Axes(0, *axis));
    out.push_back(depth);
    out.Append(indices.Axes(*axis, indices.rank()));
  });
}

/// Sets the output to a subset of the slices along the attribute `axis`, or without it of the
/// flattened elements. Returns how many there were to choose from.
inline Dim SelectSubset(ShapeContext& c) {
  if (!c.attrs().Has("axis")) {
    c.output(0).shape = {Dim()};
    return Product(c.shape(0)).value_or(Dim());
  }
  const std::optional<int64_t> axis = Axis(c);
  if (!axis) return {};
  KeepShape(c);
  c.output(0).shape[*axis] = Dim();
  return SizeAt(c, 0, *axis);
}

inline void Compress(OpSchema& op, int /*since*/) {
  SetRule(op, [](ShapeContext& c) {
    if (RankAtLeast(c, 0, 1)) SelectSubset(c);
    RankIs(c, 1, 1);
  });
}

inline void Unique(OpSchema& op, int /*since*/) {
  Flags(op, {"sorted"});
  SetRule(op, [](ShapeContext& c) {
    const Dim count = SelectSubset(c);
    for (size_t i = 1; i < c.output_count(); ++i) c.output(i).shape = {i == 2 ? count : Dim()};
  });
}

inline void NonZero(OpSchema& op, int /*since*/) {
  SetRule(op, [](ShapeContext& c) {
    // A scalar has no indices in the specification, and one in ONNX Runtime.
    c.output(0).shape = {c.shape(0).rank() > 0 ? Dim(c.shape(0).rank()) : Dim(), Dim()};
  });
}

inline void Trilu(OpSchema& op, int /*since*/) {
  Flags(op, {"upper"});
  SetRule(op, [](ShapeContext& c) {
    RankAtLeast(c, 0, 2);
    OneElement(c, 1);
    KeepShape(c);
  });
}

inline void ReverseSequence(OpSchema& op, int /*since*/) {
  IntBetween(op, "batch_axis", 0, 1);
  IntBetween(op, "time_axis", 0, 1);
  SetRule(op, [](ShapeContext& c) {
    const int64_t batch = IntAttr(c, "batch_axis");
    c.Require(batch != IntAttr(c, "time_axis"), "time_axis", "is the same axis as `batch_axis`");
    if (!c.ok() || !c.Match(0, batch == 0 ? "batch time ..." : "time batch ...")) return;
    if (c.Match(1, "batch")) ElementsUpTo(c, 1, c.Get("time"));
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
