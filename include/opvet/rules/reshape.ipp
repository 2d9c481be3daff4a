#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "opvet/rules/common.hpp"
#include "opvet/rules/reshape.hpp"

namespace opvet {
namespace detail {

/// The element count of one side, without cancelled axes: a known factor times unknown sizes.
struct Factors {
  Factors(const ShapeView& shape, AxisSet cancelled) {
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
inline bool CanAgree(const Factors& from, const Factors& to) {
  if (from.known == to.known) return true;
  const auto reaches = [](const Factors& side, int64_t count) {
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
    OPVET_RETURN_IF_ERROR(ReadTarget());
    if (!x_.has_rank()) return {};
    CancelNames();
    const Factors from(x_, cancelled_in_x_);
    const Factors to(out_, cancelled_in_target_);
    if (!from.fits || !to.fits) return CheckOverflow(from, to);
    if (!CanAgree(from, to)) return ExplainCounts(from, to);
    // Solve for the only unknown size, unless a cancelled size may be 0: any value would then fit.
    if (to.unknown_count == 1 && to.known != 0 && !CancelledMayBeZero()) {
      Dim& unknown = out_[to.unknown_axis];
      if (from.unknown_count == 0 || from.known == 0) {
        unknown = from.known / to.known;
      } else if (from.unknown_count == 1 && from.known == to.known) {
        unknown = Refine(unknown, x_[from.unknown_axis]);
      }
    }
    return {};
  }

 private:
  std::string_view subject() const { return target_.label_or("target"); }
  bool infers() const { return inferred_axis_ >= 0; }

  /// A -1 in the target is ambiguous next to a size of 0, so it implies that there is none.
  bool CancelledMayBeZero() const {
    return !infers() && (cancelled_.is_named() ? !options_.nonzero_names : cancelled_ != 1);
  }

  void Cancel(int64_t x_axis, int64_t target_axis) {
    cancelled_in_x_.insert(x_axis);
    cancelled_in_target_.insert(target_axis);
    if (cancelled_ == 1 || !out_[target_axis].is_named()) cancelled_ = out_[target_axis];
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

  void CancelNames() {
    for (int64_t axis = 0; axis < out_.rank(); ++axis) {
      if (!out_[axis].is_named()) continue;
      for (int64_t i = 0; i < x_.rank() && !cancelled_in_target_.contains(axis); ++i) {
        if (!cancelled_in_x_.contains(i) && x_[i] == out_[axis]) Cancel(i, axis);
      }
    }
  }

  /// A count overflows only if it certainly does: a size that is not known may be 0.
  OPVET_COLD Report CheckOverflow(const Factors& from, const Factors& to) const {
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

  OPVET_COLD Report ExplainCounts(const Factors& from, const Factors& to) const {
    std::string shared;
    for (int64_t axis = 0; axis < out_.rank(); ++axis) {
      if (cancelled_in_target_.contains(axis)) shared += Format(" * {}", {out_[axis]});
    }
    const auto count = [&shared](const Factors& side) {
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
  Dim cancelled_ = 1;  // a size on both sides; an unknown one takes priority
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
