#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "opvet/rules/common.hpp"
#include "opvet/rules/concat.hpp"

namespace opvet {
namespace detail {

/// A sum of sizes, none of them negative.
class SizeSum {
 public:
  /// False if the known sizes overflow; the unknown ones can only add to them.
  bool Add(const Dim& size) {
    if (size.is_known()) return CheckedAdd(known_, size.size(), &known_);
    ++unknown_count_;
    unknown_ = size;
    return true;
  }

  int64_t known() const { return known_; }
  int64_t unknown_count() const { return unknown_count_; }

  Dim total() const {
    if (unknown_count_ == 0) return known_;
    return unknown_count_ == 1 && known_ == 0 ? unknown_ : Dim();
  }

 private:
  int64_t known_ = 0;
  int64_t unknown_count_ = 0;
  Dim unknown_;
};

/// Checks a list of shapes to be joined, and gives the index of the first that has a rank (or 0).
inline Result<size_t> CheckJoined(const ShapeListView& shapes) {
  if (shapes.empty()) {
    return Mismatch(code::kWrongInputCount, "shapes", "has {} shapes, expected {}",
                    {0, "at least 1"});
  }
  OPVET_RETURN_IF_ERROR(CheckShapes(shapes));
  for (size_t i = 0; i < shapes.size(); ++i) {
    if (shapes[i].has_rank()) return i;
  }
  return size_t{0};
}

/// Refines `common`, which starts as `shapes[first]`, by the later shapes. They must agree with it
/// in rank, and at each axis that is not `exempt(axis)`.
template <typename Exempt>
Report UnifyShapes(const ShapeListView& shapes, size_t first, const Exempt& exempt, Shape* common) {
  const int64_t rank = common->rank();
  InlineVector<size_t, kInlineRank> origins;
  if (rank > 0) origins.resize(static_cast<size_t>(rank), first);
  ElementErrors errors;
  // Report a run of identical mismatches once: the first shape may well be the wrong one.
  constexpr int64_t kInRank = -1;
  std::pair<int64_t, int64_t> blamed = {kInRank, rank};
  const auto blame = [&](std::pair<int64_t, int64_t> fault, const auto& explain) {
    if (std::exchange(blamed, fault) != fault) errors.Add(explain);
  };
  for (size_t i = first + 1; i < shapes.size(); ++i) {
    const ShapeView shape = shapes[i];
    if (shape.has_rank() && shape.rank() != rank) {
      blame({kInRank, shape.rank()}, [&] {
        return WrongRankFrom(shapes.label(i), shape, rank, shapes.label(first), shapes[first]);
      });
      continue;
    }
    for (int64_t axis = 0; axis < shape.rank(); ++axis) {
      Dim& size = (*common)[axis];
      if (exempt(axis)) continue;
      if (!size.is_known()) {
        size = Refine(size, shape[axis]);
        origins[axis] = i;
      } else if (Conflict(size, shape[axis])) {
        blame({axis, shape.size(axis)}, [&] {
          return WrongSizeFrom(code::kDimMismatch, shapes.label(i), shape, axis, size,
                               shapes.label(origins[axis]), shapes[origins[axis]]);
        });
        break;
      }
    }
  }
  return errors.Finish();
}

OPVET_COLD inline Report WrongSplit(ShapeView x, int64_t axis, ShapeView sizes,
                                    const SizeSum& sum) {
  return Mismatch(code::kDimMismatch, sizes.label_or("sizes"),
                  "{2} adds up to {0}, expected {1} from axis {3} of `{4}` {5}",
                  {Format(sum.unknown_count() > 0 ? "at least {}" : "{}", {sum.known()}), x[axis],
                   sizes, axis, x.label_or("x"), x});
}

}  // namespace detail

OPVET_INLINE Result<Shape> ConcatShape(ShapeListView shapes, detail::Integer axis) {
  OPVET_ASSIGN_OR_RETURN(const size_t first, detail::CheckJoined(shapes));
  Shape out(shapes[first]);
  const Result<int64_t> joined = NormalizeAxis(axis, out.rank());
  const auto exempt = [&joined](int64_t other) { return !joined.ok() || other == *joined; };
  Report report = detail::UnifyShapes(shapes, first, exempt, &out);
  // Do not report the axis while the shapes disagree, as the rank may be wrong.
  if (!report.ok()) return report;
  if (!joined.ok()) return joined.report();
  if (!out.has_rank()) return out;

  detail::SizeSum sum;
  for (size_t i = 0; i < shapes.size(); ++i) {
    const ShapeView shape = shapes[i];
    if (!sum.Add(shape.has_rank() ? shape[*joined] : Dim())) {
      return detail::SizeOverflow(shapes.label(i), shape, "the joined size");
    }
  }
  out[*joined] = sum.total();
  return out;
}

OPVET_INLINE Result<Shape> StackShape(ShapeListView shapes, detail::Integer axis) {
  OPVET_ASSIGN_OR_RETURN(const size_t first, detail::CheckJoined(shapes));
  Shape common(shapes[first]);
  const int64_t rank = common.has_rank() ? common.rank() + 1 : kUnknownRank;
  if (rank > detail::kMaxRank) return detail::ResultRankExceeded(shapes.label(first), rank);
  Report report =
      detail::UnifyShapes(shapes, first, [](int64_t /*axis*/) { return false; }, &common);
  const Result<int64_t> added = NormalizeAxis(axis, rank);
  if (!report.Merge(added.report()).ok()) return report;
  if (!common.has_rank()) return common;

  const ShapeView each = common;
  Shape out(each.Axes(0, *added));
  out.push_back(shapes.size());
  out.Append(each.Axes(*added, each.rank()));
  return out;
}

OPVET_INLINE Result<ShapeList> SplitShapes(ShapeView x, detail::Integer axis, ShapeView sizes) {
  if (!sizes.has_rank()) {
    return detail::Fault(detail::code::kDynamicSize, sizes.label_or("sizes"),
                         "has an unknown length");
  }
  Result<int64_t> cut = detail::CheckShapeAndAxis(x, axis);
  cut.Merge(detail::CheckAtLeast(sizes, "sizes", 0));
  if (!cut.ok()) return std::move(cut).report();
  detail::SizeSum sum;
  for (const Dim& size : sizes) {
    if (!sum.Add(size)) return detail::SizeOverflow(sizes.label_or("sizes"), sizes, "its sum");
  }
  const Dim whole = x.has_rank() ? x[*cut] : Dim();
  if (whole.is_known() &&
      (sum.unknown_count() > 0 ? sum.known() > whole.size() : sum.known() != whole.size())) {
    return detail::WrongSplit(x, *cut, sizes, sum);
  }

  const Dim rest = sum.unknown_count() == 1 ? *detail::AddSizes(whole, -sum.known()) : Dim();
  ShapeList pieces;
  pieces.reserve(static_cast<size_t>(sizes.rank()));
  for (const Dim& size : sizes) {
    Shape& piece = pieces.emplace_back(x);
    if (x.has_rank()) piece[*cut] = detail::Refine(size, rest);
  }
  return pieces;
}

}  // namespace opvet
