// Operators that read or write elements by their indices.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "opvet/opsets/aten/rules/elementwise.hpp"
#include "opvet/opsets/aten/rules/extremes.hpp"

namespace opvet::aten::detail::rules {

inline constexpr DTypeSet kMaskTypes = {DType::kBool, DType::kUInt8};

/// Any index into an empty axis is out of bounds.
inline bool CanIndex(ShapeContext& c, ShapeView x, int64_t axis, ShapeView index) {
  return x.rank() == 0 || !IsAtMost(1, CountOf(index)) || AxisAtLeast(c, x, axis, 1, index);
}

/// `index` has the rank of `x`, and is no larger along any axis but `except`.
inline bool FitsWithin(ShapeContext& c, ShapeView index, ShapeView x, int64_t except = -1) {
  const int64_t rank = (std::max)(index.rank(), int64_t{1});
  if (rank != (std::max)(x.rank(), int64_t{1})) return c.Merge(RankMismatch(index, x.rank(), x));
  for (int64_t axis = 0; axis < rank; ++axis) {
    if (axis == except || c.Require(Condition::AtMost(SizeAt(index, axis), SizeAt(x, axis))))
      continue;
    if (index.rank() == 0) return AxisAtLeast(c, x, axis, 1, index);
    return c.Merge(
        SizeMismatch(code::kDimMismatch, index, axis, "at most " + SizeAt(x, axis).ToString(), x));
  }
  return true;
}

/// What gather and scatter demand of `index`; nothing, if it is empty.
inline bool CheckElementIndex(ShapeContext& c) {
  const ShapeView self = c.shape("self");
  const ShapeView index = c.shape("index");
  const std::optional<int64_t> dim = Axis(c, "dim", self.rank());
  if (!dim || IsEmpty(index)) return dim.has_value();
  return DTypeIn(c, "index", kIndexTypes) && FitsWithin(c, index, self, *dim) &&
         CanIndex(c, self, *dim, index) && IndexesAxis(c, "index", self, *dim);
}

inline void Gather(ShapeContext& c) {
  if (CheckElementIndex(c)) SetLikeInput(c, Shape(c.shape("index")));
}

inline void ScatterElements(ShapeContext& c) {
  if (CheckElementIndex(c) && c.Declares("src") && SameDType(c, "src", "self") &&
      !IsEmpty(c.shape("index"))) {
    FitsWithin(c, c.shape("index"), c.shape("src"));
  }
  KeepInput(c);
}

inline void Scatter(ShapeContext& c) {
  if (OneOf(c, "reduce", {"add", "multiply"})) ScatterElements(c);
}

inline void ScatterReduce(ShapeContext& c) {
  if (OneOf(c, "reduce", {"sum", "prod", "mean", "amax", "amin", "max", "min"})) ScatterElements(c);
}

inline void TakeAlongDim(ShapeContext& c) {
  const ShapeView self = c.shape("self");
  if (!DTypeIn(c, "indices", c.has("dim") ? DType::kInt64 : kIndexTypes)) return;
  if (!c.has("dim")) return SetLikeInput(c, Shape{CountOf(c.shape("indices"))});
  const std::optional<int64_t> dim = Axis(c, "dim", self.rank());
  if (!dim || !c.SameRank("indices", "self")) return;
  const Shape others = WithSize(self, *dim, 1);
  SetLikeInput(c, Broadcast(ShapeView(others).Labelled("self"), c.shape("indices")));
}

inline void Take(ShapeContext& c) {
  if (DTypeIn(c, "index", DType::kInt64)) SetLikeInput(c, Shape(c.shape("index")));
}

/// The axis that the vector `index` picks slices along.
inline std::optional<int64_t> IndexedAxis(ShapeContext& c, const DTypeSet& allowed) {
  const std::optional<int64_t> dim = Axis(c, "dim", c.shape("self").rank());
  const bool fits =
      dim && c.RankBetween("index", 0, 1) && DTypeIn(c, "index", allowed) &&
      IndexesAxis(c, "index", c.shape("self"), *dim, /*may_wrap=*/c.Declares("value"));
  return fits ? dim : std::nullopt;
}

inline void IndexSelect(ShapeContext& c) {
  const ShapeView self = c.shape("self");
  const std::optional<int64_t> dim = IndexedAxis(c, kIndexTypes);
  if (!dim || !CanIndex(c, self, *dim, c.shape("index"))) return;
  if (self.rank() == 0) HasCount(c, "index", 1);
  SetLikeInput(c, WithSize(self, *dim, CountOf(c.shape("index"))));
}

inline void IndexAdd(ShapeContext& c) {
  const ShapeView self = c.shape("self");
  const std::optional<int64_t> dim = IndexedAxis(c, kIndexTypes);
  if (!dim || !OneOf(c, "reduce", {"prod", "mean", "amax", "amin"})) return;
  SameDType(c, "source", "self");
  if (self.rank() == 0) HasCount(c, "index", 1);
  HasShape(c, c.shape("source"), WithSize(self, *dim, CountOf(c.shape("index"))), self);
  KeepInput(c);
}

/// Unlike `index_add`, it lets a scalar stand for a vector of one element.
inline void IndexCopy(ShapeContext& c) {
  const ShapeView self = c.shape("self");
  const ShapeView source = c.shape("source");
  const std::optional<int64_t> dim = IndexedAxis(c, DType::kInt64);
  if (!dim || !SameDType(c, "source", "self")) return;
  if (!IsEmpty(source)) CanIndex(c, self, *dim, c.shape("index"));
  if (self.rank() <= 1 && source.rank() <= 1) {
    HasCount(c, "source", CountOf(c.shape("index")));
  } else {
    HasShape(c, source, WithSize(self, *dim, CountOf(c.shape("index"))), self);
  }
  KeepInput(c);
}

inline void IndexFill(ShapeContext& c) {
  if (IndexedAxis(c, DType::kInt64) && IsFillValue(c)) KeepInput(c);
}

/// The shape of `self[indices]`, by NumPy's advanced indexing. Of unknown rank after an error.
inline Shape IndexedShape(ShapeContext& c) {
  const ShapeView self = c.shape("self");
  const InputRange indices = InputsOf(c, "indices");
  static const Shape kAnyCount{Dim()};  // of the elements that a mask picks
  std::vector<ShapeView> picks;
  Shape before;  // the axes that are not indexed, before the first that is
  Shape after;
  bool are_adjacent = true;
  int64_t axis = 0;
  for (size_t i = indices.first; i < indices.last; ++i) {
    const ShapeView index = c.shape(i);
    const bool is_mask = kMaskTypes.contains(c.dtype(i));
    const int64_t end = axis + (is_mask ? index.rank() : 1);
    if (!c.RankAtLeast("self", (std::max)(end, static_cast<int64_t>(indices.size())))) {
      return Shape::UnknownRank();
    }
    if (!c.has_input(i)) {
      (picks.empty() ? before : after).push_back(self[axis]);
    } else {
      DTypeIn(c, i, kIndexTypes | kMaskTypes);
      is_mask ? HasShape(c, index, self.Axes(axis, end), self)
              : IndexesAxis(c, i, self, axis, /*may_wrap=*/true);
      are_adjacent = are_adjacent && after.rank() == 0;
      picks.push_back(is_mask ? ShapeView(kAnyCount) : index);
    }
    axis = end;
  }
  if (indices.size() == 0) c.Merge(Fail(code::kWrongInputCount, "indices", "is empty"));
  const std::optional<Shape> picked = c.Take(BroadcastAll(picks));
  if (!picked || !c.ok()) return Shape::UnknownRank();
  after.Append(self.Axes(axis, self.rank()));
  if (IsEmpty(self) && IsAtMost(1, CountOf(*picked)) && !IsEmpty(before) && !IsEmpty(after)) {
    HasElements(c, self);
  }
  return Joined(are_adjacent ? Joined(before, *picked) : Joined(*picked, before), after);
}

inline void Index(ShapeContext& c) { SetLikeInput(c, IndexedShape(c)); }

inline void IndexPut(ShapeContext& c) {
  const Shape part = IndexedShape(c);
  KeepInput(c);
  // One value for the elements that a mask picks is a `masked_fill`, which converts it.
  const InputRange indices = InputsOf(c, "indices");
  bool is_fill = !Conflict(CountOf(c.shape("values")), 1) && !Flag(c, "accumulate");
  for (size_t i = indices.first; i < indices.last; ++i) {
    is_fill = is_fill && (!c.has_input(i) || kMaskTypes.contains(c.dtype(i)));
  }
  if (is_fill || !c.ok()) return;
  SameDType(c, "values", "self");
  c.BroadcastsTo("values", ShapeView(part).Labelled("self[indices]"));
}

inline void MaskedScatter(ShapeContext& c) {
  DTypeIn(c, "mask", DType::kBool);
  SameDType(c, "source", "self");
  SetLikeInput(c, BroadcastOf(c, {"self", "mask"}));
}

// The sizes of these results depend on the data.

inline void MaskedSelect(ShapeContext& c) {
  DTypeIn(c, "mask", DType::kBool);
  if (c.Take(BroadcastOf(c, {"self", "mask"}))) SetLikeInput(c, Shape::OfRank(1));
}

inline void Nonzero(ShapeContext& c) {
  const Dim count = c.Declares("size") ? Size(c, "size") : Dim();
  if (NotBelow(c, "size", count, 0))
    SetResult(c, DType::kInt64, Shape{count, c.shape("self").rank()});
}

inline void NonzeroTuple(ShapeContext& c) {
  if (!c.SetOutputCount(static_cast<size_t>((std::max)(c.shape(0).rank(), int64_t{1})))) return;
  for (size_t i = 0; i < c.output_count(); ++i) SetResult(c, i, DType::kInt64, Shape::OfRank(1));
}

/// The values, the inverse and the counts. What was not asked for is empty on some devices only.
inline void UniqueValues(ShapeContext& c) {
  SetLikeInput(c, Shape::OfRank(1));
  SetResult(c, 1, DType::kInt64,
            Flag(c, "return_inverse") ? Shape(c.shape("self")) : Shape::UnknownRank());
  SetResult(c, 2, DType::kInt64, Shape::OfRank(1));
}

inline DType PositionType(const ShapeContext& c) {
  return Flag(c, "out_int32") ? DType::kInt32 : DType::kInt64;
}

inline void Bucketize(ShapeContext& c) {
  if (c.RankIs("boundaries", 1)) SetResult(c, PositionType(c), BroadcastOf(c, {"self"}));
}

inline void Searchsorted(ShapeContext& c) {
  const ShapeView sorted = c.shape("sorted_sequence");
  if (c.SameShape("sorter", "sorted_sequence") && Has(c, "sorter"))
    DTypeIn(c, "sorter", DType::kInt64);
  if (c.attrs().Declares("self") && !c.RankIs("sorted_sequence", 1)) return;
  if (!c.RankAtLeast("sorted_sequence", 1) || !OneOf(c, "side", {"left", "right"})) return;
  if (sorted.rank() > 1 && !c.attrs().Declares("self")) {
    HasShape(c, c.shape("self"), WithSize(sorted, sorted.rank() - 1, {}), sorted);
  }
  SetResult(c, PositionType(c), BroadcastOf(c, {"self"}));
}

inline constexpr RuleRow kIndexingRules[] = {
    {"gather", Gather},
    {"scatter scatter_add", Scatter},
    {"scatter_reduce", ScatterReduce},
    {"take_along_dim", TakeAlongDim},
    {"take", Take},
    {"index_select", IndexSelect},
    {"index_add index_reduce", IndexAdd},
    {"index_copy", IndexCopy},
    {"index_fill", IndexFill},
    {"index.Tensor _unsafe_index.Tensor", Index},
    {"index_put _unsafe_index_put _index_put_impl", IndexPut},
    {"masked_scatter", MaskedScatter},
    {"masked_select", MaskedSelect},
    {"nonzero nonzero_static argwhere", Nonzero},
    {"nonzero_numpy where.default", NonzeroTuple},
    {"_unique2", UniqueValues},
    {"bucketize", Bucketize},
    {"searchsorted", Searchsorted},
};

}  // namespace opvet::aten::detail::rules
