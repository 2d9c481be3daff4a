#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "opvet/rules/common.hpp"
#include "opvet/rules/element_counts.hpp"
#include "opvet/rules/reshape.hpp"
#include "opvet/sizes/prover.hpp"

namespace opvet {
namespace detail {

/// The element count of one side, without cancelled axes: a known factor times unknown sizes.
struct CountFactors {
  CountFactors(const ShapeView& shape, AxisSet cancelled) {
    for (int64_t axis = 0; axis < shape.rank(); ++axis) {
      if (cancelled.contains(axis)) continue;
      const int64_t size = shape.size(axis);
      if (size < 0) {
        ++unknown_count;
        unknown_axis = axis;
      } else if (size == 0) {
        known = 0;
        fits = true;
      } else {
        fits = fits && CheckedMul(known, size, &known);
      }
    }
  }

  int64_t known = 1;
  bool fits = true;
  int64_t unknown_count = 0;
  int64_t unknown_axis = 0;
};

/// True if some values of the unknown sizes give both sides the same element count.
inline bool CanAgree(const CountFactors& from, const CountFactors& to) {
  if (from.known == to.known) return true;
  const auto reaches = [](const CountFactors& side, int64_t count) {
    return side.unknown_count > 0 && side.known != 0 && count % side.known == 0;
  };
  return (from.unknown_count > 0 && to.unknown_count > 0) || reaches(from, to.known) ||
         reaches(to, from.known);
}

/// Checks and infers one reshape. Requires well-formed shapes.
class Reshaper {
 public:
  Reshaper(const ShapeView& x, const ShapeView& target, ReshapeOptions options, Shape* out)
      : x_(x), target_(target), options_(options), out_(*out) {}

  Report Run() {
    Report report = ReadTarget();
    if (!report.ok()) return report;
    if (options_.zero_copies && has_named_target_) ResolveZeros(&report);
    if (!x_.has_rank()) return report;
    CancelNames();
    const CountFactors from(x_, cancelled_in_x_);
    const CountFactors to(out_, cancelled_in_target_);
    if (!from.fits || !to.fits) return CheckOverflow(from, to);
    if (!CanAgree(from, to)) return ExplainCounts(from, to);
    if (from.unknown_count == 0 && to.unknown_count == 0) return report;
    const bool has_names = from.unknown_count > 0 || to.unknown_count > (infers() ? 1 : 0);
    if (has_names && !RelateCounts(&report)) return ExplainNamedCounts();
    // Solve for the only size that is no number, unless a cancelled size may be 0: any would then
    // fit.
    if (to.unknown_count == 1 && to.known != 0 && !CancelledMayBeZero() &&
        (from.unknown_count == 0 || from.known == 0)) {
      out_[to.unknown_axis] = from.known / to.known;
    }
    return report;
  }

 private:
  std::string_view subject() const { return target_.label_or("target"); }
  bool infers() const { return inferred_axis_ >= 0; }

  /// A -1 in the target is ambiguous next to a size of 0, so it implies that there is none.
  bool CancelledMayBeZero() const { return !infers() && !CancelledIsZero().is_false(); }

  Condition CancelledIsZero() const {
    Condition any = ConditionParts::Constant(false);
    for (int64_t axis = 0; axis < out_.rank(); ++axis) {
      if (!cancelled_in_target_.contains(axis) ||
          (options_.nonzero_names && IsPositiveWithNames(out_[axis])))
        continue;
      any = std::move(any) || Condition::Equal(out_[axis], 0);
    }
    return any;
  }

  void Cancel(int64_t x_axis, int64_t target_axis) {
    cancelled_in_x_.insert(x_axis);
    cancelled_in_target_.insert(target_axis);
  }

  /// Copies the target, with its -1 and its copied sizes replaced.
  Report ReadTarget() {
    Report report = CheckAtLeast(target_, "target", -1);
    bool has_zero = false;
    for (int64_t axis = 0; axis < target_.rank(); ++axis) {
      Dim size = target_[axis];
      if (size == -1) {
        if (infers()) report.Merge(ExplainSecondInferred(axis));
        if (!infers()) inferred_axis_ = axis;
        size = Dim();
      }
      if (size.is_named() && BoundsOf(size).low < 1) {
        has_named_target_ = true;
        if (BoundsOf(size).low < 0 && std::find(x_.begin(), x_.end(), size) == x_.end())
          size = Dim();  // it may be -1
      }
      const bool copied = size == 0 && options_.zero_copies;
      if (copied && x_.has_rank() && axis >= x_.rank()) {
        report.Merge(Fail(code::kAxisOutOfRange, Indexed(subject(), axis),
                          "is 0, which copies a size, but `{}` {} has no axis {}",
                          {x_.label_or("x"), x_, axis}));
        size = 1;
      } else if (copied) {
        size = EntryOf(x_, axis);
      }
      has_zero = has_zero || size == 0;
      out_.push_back(std::move(size));
      if (copied && !out_[axis].is_known()) Cancel(axis, axis);
    }
    if (infers() && has_zero) {
      report.Merge(Fail(code::kDivisionByZero, subject(),
                        "{} has -1 beside a size of 0, so any size would do", {target_}));
    }
    return report;
  }

  /// An entry such as `h // 8` copies a size where it is 0. It stands for itself only if the counts
  /// cannot agree then, and is otherwise unknown.
  void ResolveZeros(Report* report) {
    const Shape given = out_;
    Shape exact = out_;
    AxisSet doubtful;
    Condition in_range;
    for (int64_t axis = 0; axis < given.rank(); ++axis) {
      const Dim& size = given[axis];
      if (!size.is_named() || IsPositiveWithNames(size) || (axis < x_.rank() && size == x_[axis]))
        continue;
      if (x_.has_rank() && axis >= x_.rank()) {
        in_range = std::move(in_range) && Condition::AtMost(1, size);
      } else {
        doubtful.insert(axis);
        exact[axis] = size + EntryOf(x_, axis) * (1 - Min(size, 1));
      }
    }
    for (int64_t axis = 0; axis < given.rank(); ++axis) {
      if (!doubtful.contains(axis)) continue;
      Shape copying = exact;
      copying[axis] = EntryOf(x_, axis);
      const Condition copies =
          Condition::Equal(given[axis], 0) && Condition::AtMost(1, copying[axis]);
      if (IsRefuted(copies && in_range && CountsFit(x_, copying, inferred_axis_))) {
        static_cast<void>(Require(
            Condition::AtMost(1, given[axis]) || Condition::Equal(copying[axis], 0), report));
      } else {
        out_[axis] = Dim();
      }
    }
    static_cast<void>(Require(std::move(in_range), report));
  }

  /// Requires that the counts agree, and infers the one size that is unknown.
  bool RelateCounts(Report* report) {
    Shape from;
    Shape to;
    int64_t unknown = -1;  // its axis in the target
    int64_t unknown_count = 0;
    for (int64_t axis = 0; axis < x_.rank(); ++axis) {
      if (!cancelled_in_x_.contains(axis)) from.push_back(x_[axis]);
    }
    for (int64_t axis = 0; axis < out_.rank(); ++axis) {
      if (cancelled_in_target_.contains(axis)) continue;
      if (out_[axis] != Dim::Unknown()) {
        to.push_back(out_[axis]);
      } else if (++unknown_count == 1) {
        unknown = axis;
      }
    }
    const Condition is_empty = infers() ? ConditionParts::Constant(false) : CancelledIsZero();
    if (unknown_count == 0) return Require(SameCount(from, to) || is_empty, report);
    const Dim whole = Product(from).value_or(Dim());
    const Dim part = Product(to).value_or(Dim());
    if (unknown_count == 1 && (infers() || (is_empty.is_false() && Conflict(part, 0))))
      out_[unknown] = FloorDiv(whole, part);
    return Require(Condition::MultipleOf(whole, part) || is_empty, report);
  }

  void CancelNames() {
    for (int64_t axis = 0; axis < out_.rank(); ++axis) {
      if (!out_[axis].is_named()) continue;
      for (int64_t i = 0; i < x_.rank() && !cancelled_in_target_.contains(axis); ++i) {
        if (!cancelled_in_x_.contains(i) && x_[i] == out_[axis]) Cancel(i, axis);
      }
    }
  }

  /// A count overflows only if it certainly does: a size that is not known may be 0.
  OPVET_COLD Report CheckOverflow(const CountFactors& from, const CountFactors& to) const {
    if (CancelledMayBeZero()) return {};
    if (!from.fits && from.unknown_count == 0) {
      return SizeOverflow(x_.label_or("x"), x_, "the element count");
    }
    if (!to.fits && to.unknown_count == (infers() ? 1 : 0)) {
      return SizeOverflow(subject(), target_, "the element count");
    }
    return {};
  }

  OPVET_COLD Report ExplainSecondInferred(int64_t axis) const {
    return Fail(code::kNotUnique, Indexed(subject(), axis),
                "is -1, as is `{}[{}]`, but only one size can be inferred",
                {subject(), inferred_axis_});
  }

  OPVET_COLD Report ExplainNamedCounts() const {
    Shape listed;
    for (int64_t axis = 0; axis < out_.rank(); ++axis) {
      if (axis != inferred_axis_ && out_[axis] != Dim::Unknown()) listed.push_back(out_[axis]);
    }
    const bool is_whole = listed.rank() == target_.rank();
    return Mismatch(
        is_whole ? code::kDimMismatch : code::kNotDivisible, subject(),
        "{2} holds {0} elements, expected {1} from `{3}` {4}",
        {Format(is_whole ? "{}" : "a multiple of {}", {Product(listed).value_or(Dim())}),
         Product(x_).value_or(Dim()), target_, x_.label_or("x"), x_});
  }

  OPVET_COLD Report ExplainCounts(const CountFactors& from, const CountFactors& to) const {
    std::string shared;
    for (int64_t axis = 0; axis < out_.rank(); ++axis) {
      if (cancelled_in_target_.contains(axis)) shared += Format(" * {}", {out_[axis]});
    }
    const auto count = [&shared](const CountFactors& side) {
      const bool unknown = side.unknown_count > 0 && side.known != 0;
      return Format(unknown ? "a multiple of {}{}" : "{}{}", {side.known, shared});
    };
    Report report = Mismatch(
        to.unknown_count > 0 ? code::kNotDivisible : code::kDimMismatch, subject(),
        "{2} holds {0} element{5}, expected {1} from `{3}` {4}",
        {count(to), count(from), target_, x_.label_or("x"), x_, count(to) == "1" ? "" : "s"});
    if (!CancelledMayBeZero()) return report;
    report = report.AsWarnings();
    return std::move(report).WithHelp("the counts agree only if the tensor is empty");
  }

  const ShapeView& x_;
  const ShapeView& target_;
  ReshapeOptions options_;
  Shape& out_;
  int64_t inferred_axis_ = -1;
  AxisSet cancelled_in_x_;
  AxisSet cancelled_in_target_;
  bool has_named_target_ = false;
};

}  // namespace detail

OPVET_INLINE Result<Shape> ReshapeShape(ShapeView x, ShapeView target, ReshapeOptions options) {
  Report report = detail::CheckShape(x, "x");
  if (target.rank() > kMaxRank) {
    report.Merge(detail::ResultRankExceeded(target.label_or("target"), target.rank()));
    return report;
  }
  if (!target.has_rank()) return {Shape::UnknownRank(), std::move(report)};
  // The target's own faults show even if `x` is malformed.
  const ShapeView source = report.ok() ? x : ShapeView::UnknownRank();
  Shape out;
  report.Merge(detail::Reshaper(source, target, options, &out).Run());
  return {std::move(out), std::move(report)};
}

}  // namespace opvet
