#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "opvet/rules/common.hpp"
#include "opvet/rules/concat.hpp"
#include "opvet/shapes/odd_one_out.hpp"

namespace opvet {
namespace detail {

/// A sum of sizes, none of them negative.
class SizeSum {
 public:
  /// False if the known sizes overflow; the unknown ones can only add to them.
  bool Add(const Dim& size) {
    if (size.is_known()) return CheckedAdd(known_, size.size(), &known_);
    ++unknown_count_;
    others_ = others_ + size;
    return true;
  }

  int64_t known() const { return known_; }
  int64_t unknown_count() const { return unknown_count_; }

  Dim total() const { return others_ + known_; }

 private:
  int64_t known_ = 0;
  int64_t unknown_count_ = 0;
  Dim others_ = 0;
};

/// Checks a list of shapes to be joined, and gives the index of the first that has a rank (or 0).
inline Result<size_t> CheckJoined(const ShapeListView& shapes) {
  if (shapes.empty()) {
    return Mismatch(code::kWrongInputCount, shapes.label(), "has {} shapes, expected {}",
                    {0, "at least 1"});
  }
  OPVET_RETURN_IF_ERROR(CheckShapes(shapes));
  for (size_t i = 0; i < shapes.size(); ++i) {
    if (shapes[i].has_rank()) return i;
  }
  return size_t{0};
}

inline bool MayBeEmptyVector(const ShapeView& shape) {
  return shape.rank() == 1 && shape.size(0) <= 0;
}

/// The first shape that has a rank and is certainly not [0]; the number of shapes if none is.
inline size_t FirstUnskipped(const ShapeListView& shapes) {
  size_t i = 0;
  while (i < shapes.size() && (!shapes[i].has_rank() || MayBeEmptyVector(shapes[i]))) ++i;
  return i;
}

/// Makes the shapes of a list agree, and blames those that are in the minority.
class ShapeUnifier {
 public:
  explicit ShapeUnifier(const ShapeListView& shapes) : shapes_(shapes) {}

  /// Gives the shape whose rank counts: `first`, which has one, unless the others outvote it.
  size_t UnifyRanks(size_t first, bool skip_empty_vectors) {
    const auto rank_of = [&](size_t i) {
      return skip_empty_vectors && MayBeEmptyVector(shapes_[i]) ? kUnknownRank : shapes_[i].rank();
    };
    return Unify(first, rank_of, [this](size_t wrong, size_t origin) {
      return WrongRank(shapes_.label(wrong), shapes_[wrong], shapes_[origin].rank());
    });
  }

  /// Gives the size at `axis` of those of this rank.
  Dim UnifySizes(int64_t rank, int64_t axis) {
    const auto size_of = [&](size_t i) {
      return shapes_[i].rank() == rank && !IsBlamed(i) ? shapes_[i].size(axis) : -1;
    };
    const auto is_named = [&](size_t i) {
      return shapes_[i].rank() == rank && !IsBlamed(i) && shapes_[i].size(axis) < 0 &&
             shapes_[i][axis].is_named();
    };
    size_t first = 0;
    while (first < shapes_.size() && size_of(first) < 0) ++first;
    size_t first_named = 0;
    while (first == shapes_.size() && first_named < first && !is_named(first_named)) ++first_named;
    const auto explain = [&](size_t wrong, size_t origin) {
      return WrongSize(code::kDimMismatch, shapes_.label(wrong), shapes_[wrong], axis,
                       shapes_[origin][axis]);
    };
    const size_t origin = first < shapes_.size() ? Unify(first, size_of, explain) : first_named;
    if (origin == shapes_.size()) return {};
    for (size_t i = 0; i < shapes_.size(); ++i) {
      if (!is_named(i) || RequireEqual(shapes_[origin][axis], shapes_[i][axis], &conditions_))
        continue;
      blamed_.resize(shapes_.size(), false);
      blamed_[i] = true;
      errors_.Add([&] { return CiteShapes(explain(i, origin), shapes_, {origin}); });
    }
    return shapes_[origin][axis];
  }

  Report Finish() { return errors_.Finish().Merge(std::move(conditions_)); }

 private:
  bool IsBlamed(size_t i) const { return !blamed_.empty() && blamed_[i]; }

  /// Compares each `value_of(i)` that is not negative with that of `origin`.
  template <typename ValueOf, typename Explain>
  size_t Unify(size_t origin, const ValueOf& value_of, const Explain& explain) {
    int64_t expected = value_of(origin);
    size_t i = origin + 1;
    while (i < shapes_.size() && (value_of(i) == expected || value_of(i) < 0)) ++i;
    if (OPVET_LIKELY(i == shapes_.size())) return origin;

    blamed_.resize(shapes_.size(), false);
    if (const HeapVector<size_t> faction = Outvoters(shapes_.size(), origin, value_of);
        !faction.empty()) {
      errors_.Add([&] { return CiteShapes(explain(origin, faction[0]), shapes_, faction); });
      blamed_[std::exchange(origin, faction[0])] = true;
      expected = value_of(origin);
    }
    // A run of the same wrong value is one conflict.
    for (int64_t last = expected; i < shapes_.size(); ++i) {
      const int64_t value = value_of(i);
      if (value < 0 || value == expected) continue;
      blamed_[i] = true;
      if (std::exchange(last, value) == value) continue;
      errors_.Add([&] { return CiteShapes(explain(i, origin), shapes_, {origin}); });
    }
    return origin;
  }

  const ShapeListView& shapes_;
  HeapVector<bool> blamed_;  // each shape gets one error at most; empty until one does
  ElementErrors errors_;
  Report conditions_;
};

/// Sets `common` to the shape that they all have, except at an axis that is `exempt(axis, rank)`.
template <typename Exempt>
Report UnifyShapes(const ShapeListView& shapes, size_t first, const Exempt& exempt,
                   ConcatOptions options, Shape* common) {
  ShapeUnifier unifier(shapes);
  if (shapes[first].has_rank()) first = unifier.UnifyRanks(first, options.skip_empty_vectors);
  *common = Shape(shapes[first]);
  for (int64_t axis = 0; axis < common->rank(); ++axis) {
    if (!exempt(axis, common->rank())) (*common)[axis] = unifier.UnifySizes(common->rank(), axis);
  }
  return unifier.Finish();
}

OPVET_COLD inline Report WrongSplit(ShapeView x, int64_t axis, ShapeView sizes,
                                    const SizeSum& sum) {
  return Mismatch(
      code::kDimMismatch, sizes.label_or("sizes"),
      "{2} adds up to {0}, expected {1} from axis {3} of `{4}` {5}",
      {sum.total() == Dim::Unknown() ? Format("at least {}", {sum.known()}) : Show(sum.total()),
       x[axis], sizes, axis, x.label_or("x"), x});
}

}  // namespace detail

OPVET_INLINE Result<Shape> ConcatShape(ShapeListView shapes, AxisView axis, ConcatOptions options) {
  OPVET_ASSIGN_OR_RETURN(size_t first, detail::CheckJoined(shapes));
  if (options.skip_empty_vectors) {
    if (const size_t kept = detail::FirstUnskipped(shapes); kept < shapes.size()) {
      first = kept;
    } else {
      // Every shape may be skipped, and then any axis will do.
      for (const ShapeView shape : shapes) {
        if (!shape.has_rank()) return Shape::UnknownRank();
      }
      if (!detail::IsAxisOf(axis.value(), 1)) return Shape{0};
    }
  }
  const auto exempt = [given = axis.value()](int64_t other, int64_t rank) {
    return !detail::IsAxisOf(given, rank) || other == (given < 0 ? given + rank : given);
  };
  Shape out;
  // Do not report the axis while the shapes disagree, as the rank may be wrong.
  Report report = detail::UnifyShapes(shapes, first, exempt, options, &out);
  if (!report.ok()) return report;
  const Result<int64_t> joined = NormalizeAxis(axis, out.rank());
  if (!joined.ok()) return joined.report();
  if (!out.has_rank()) return out;

  detail::SizeSum sum;
  for (size_t i = 0; i < shapes.size(); ++i) {
    const ShapeView shape = shapes[i];
    if (shape.has_rank() && shape.rank() != out.rank()) continue;  // a skipped vector
    if (!sum.Add(shape.has_rank() ? shape[*joined] : Dim())) {
      return detail::SizeOverflow(shapes.label(i), shape, "the joined size");
    }
  }
  out[*joined] = sum.total();
  return {std::move(out), std::move(report)};
}

OPVET_INLINE Result<Shape> StackShape(ShapeListView shapes, AxisView axis) {
  OPVET_ASSIGN_OR_RETURN(const size_t first, detail::CheckJoined(shapes));
  Shape common;
  const auto exempt = [](int64_t /*axis*/, int64_t /*rank*/) { return false; };
  Report report = detail::UnifyShapes(shapes, first, exempt, {}, &common);
  const int64_t rank = common.has_rank() ? common.rank() + 1 : kUnknownRank;
  if (rank > kMaxRank) return detail::ResultRankExceeded(shapes.label(first), rank);
  const Result<int64_t> added = NormalizeAxis(axis, rank);
  if (!report.Merge(added.report()).ok()) return report;
  if (!common.has_rank()) return common;

  const ShapeView each = common;
  Shape out(each.Axes(0, *added));
  out.push_back(shapes.size());
  out.Append(each.Axes(*added, each.rank()));
  return {std::move(out), std::move(report)};
}

OPVET_INLINE Result<ShapeList> SplitShapes(ShapeView x, AxisView axis, ShapeView sizes) {
  if (!sizes.has_rank()) {
    return Fail(code::kDynamicSize, sizes.label_or("sizes"), "has an unknown length");
  }
  Result<int64_t> cut = detail::CheckShapeAndAxis(x, axis);
  cut.Merge(detail::CheckAtLeast(sizes, "sizes", 0));
  if (!cut.ok()) return std::move(cut).report();
  detail::SizeSum sum;
  for (const Dim& size : sizes) {
    if (!sum.Add(size)) return detail::SizeOverflow(sizes.label_or("sizes"), sizes, "its sum");
  }
  const Dim whole = x.has_rank() ? x[*cut] : Dim();
  Report report = cut.report();
  if (!(sum.total() == Dim::Unknown() ? RequireAtMost(sum.known(), whole, &report)
                                      : RequireEqual(sum.total(), whole, &report))) {
    return detail::WrongSplit(x, *cut, sizes, sum);
  }
  const Dim rest = sum.unknown_count() == 1 ? whole - sum.known() : Dim();
  ShapeList pieces;
  pieces.reserve(static_cast<size_t>(sizes.rank()));
  for (const Dim& size : sizes) {
    Shape& piece = pieces.emplace_back(x);
    if (x.has_rank()) piece[*cut] = Refine(size, rest);
  }
  return {std::move(pieces), std::move(report)};
}

}  // namespace opvet
