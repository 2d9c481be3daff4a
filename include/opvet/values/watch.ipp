#pragma once

#include "opvet/values/consistency.hpp"
#include "opvet/values/measure.hpp"
#include "opvet/values/mismatches.hpp"
#include "opvet/values/watch.hpp"

namespace opvet {
namespace detail {

/// Refuses a threshold outside the metric's range.
inline Report CheckThreshold(Metric metric, const Scalar& threshold, CheckerTree::Kind relation) {
  const double value = threshold.real();
  const auto refuse = [&](const char* expected) {
    return Mismatch(code::kBadDefinition, "threshold", "of {2} is {0}, expected {1}",
                    {ShowBits(BitsOf(value)), expected, metric});
  };
  if (SizeBits(value) >= kInfinityBits) return refuse("finite");
  if (metric == Metric::kMin || metric == Metric::kMax || metric == Metric::kMean) return {};
  if (metric == Metric::kZeroPercentage || metric == Metric::kRangePercentage) {
    return IsWithin(value, 100) ? Report() : refuse("in [0, 100]");
  }
  if (metric == Metric::kSpread && relation == CheckerTree::kAtLeast) {
    return IsWithin(value, kHighest<double>) && SizeBits(value) > 0 ? Report() : refuse("> 0");
  }
  return IsWithin(value, kHighest<double>) ? Report() : refuse(">= 0");
}

OPVET_INLINE Report CheckThresholds(Metric metric, const CheckerTree& checker) {
  const bool has_bounds = checker.kind <= CheckerTree::kBetween;
  Report report;
  for (const CheckerTree& operand : checker.operands) {
    report.Merge(has_bounds && operand.kind == CheckerTree::kNumber
                     ? CheckThreshold(metric, operand.number, checker.kind)
                     : CheckThresholds(metric, operand));
  }
  return report;
}

}  // namespace detail

OPVET_INLINE Watch Watch::InRange(double start, double end) const {
  Watch copy = *this;
  copy.has_range_ = true;
  copy.start_ = start;
  copy.end_ = end;
  return copy;
}

OPVET_INLINE Watch Watch::WithTolerance(const Tolerance& tolerance) const {
  Watch copy = *this;
  copy.has_tolerance_ = true;
  copy.tolerance_ = tolerance;
  return copy;
}

OPVET_INLINE Watch Watch::OnlyAtStep(int64_t step) const {
  Watch copy = *this;
  copy.step_ = step;
  return copy;
}

OPVET_INLINE Report Watch::ValidateDefinition() const {
  using code::kBadDefinition;
  Report report = threshold_faults_;
  const auto require = [&](bool holds, const char* subject, const char* pattern) {
    if (holds) return;
    report.Merge(Fail(kBadDefinition, subject, pattern,
                      {metric_, detail::ShowBits(detail::BitsOf(start_)),
                       detail::ShowBits(detail::BitsOf(end_)), step_.value_or(0)}));
  };
  const bool ranged = metric_ == Metric::kRangePercentage;
  const bool finite = detail::SizeBits(start_) < detail::kInfinityBits &&
                      detail::SizeBits(end_) < detail::kInfinityBits;
  require(metric_ <= Metric::kStddev, "metric", "is not a known one");
  require(has_range_ || !ranged, "range", "is missing, and {0} needs one");
  require(!has_range_ || ranged, "range", "does not apply to {0}");
  require(finite && start_ <= end_, "range", "is [{1}, {2}], expected finite ends in order");
  require(!has_tolerance_ || metric_ == Metric::kChangedCount, "tolerance",
          "does not apply to {0}");
  require(step_.value_or(0) >= 0, "step", "is {3}, expected >= 0");
  report.Merge(detail::CheckTolerance(kBadDefinition, tolerance_));
  return report;
}

OPVET_INLINE Report Watch::Validate(std::string_view subject, const TensorView& tensor,
                                    const TensorView& previous) const {
  OPVET_RETURN_IF_ERROR(ValidateDefinition());
  return Apply(subject, {tensor}, {previous});
}

OPVET_INLINE Report Watch::Validate(std::string_view subject, const Statistics& statistics) const {
  OPVET_RETURN_IF_ERROR(ValidateDefinition());
  if (detail::NeedsElements(metric_)) {
    return Fail(code::kBadArgument, subject, "has only statistics, and its {} needs the elements",
                {metric_});
  }
  const detail::StandardFloatMode mode;
  return Judge(subject, statistics);
}

OPVET_NOINLINE OPVET_INLINE Report Watch::Judge(std::string_view subject,
                                                const Statistics& statistics) const {
  OPVET_RETURN_IF_ERROR(detail::CheckConsistent(subject, statistics));
  const int64_t non_finite = statistics.count - statistics.finite_count;
  if (non_finite > 0 && !detail::CountsNonFinite(metric_)) {
    return detail::Extended(
        Fail(code::kNotFinite, subject, "is not finite"),
        detail::FailureShare(non_finite, statistics.count) +
            detail::NonFiniteShare(statistics.nan_count, non_finite - statistics.nan_count));
  }
  const std::optional<Scalar> value = detail::MetricOf(metric_, statistics);
  if (!value && statistics.count == 0) return detail::NoElements(subject, metric_);
  if (!value) {
    return Fail(code::kBadArgument, subject, "has statistics without {}, which its {} needs",
                {detail::FieldsOf(metric_), metric_});
  }
  return holds_({*value}) ? Report() : Hit(subject, {}, {*value});
}

OPVET_INLINE Report Watch::Apply(std::string_view subject, const detail::Observed& current,
                                 const detail::Observed& previous) const {
  const TensorView& tensor = current.tensor;
  const bool paired = needs_previous() && previous.tensor.is_present();
  OPVET_RETURN_IF_ERROR(paired ? detail::CheckAlike(subject, tensor, "previous", previous.tensor)
                               : detail::CheckReadable(subject, tensor));
  if (detail::IsComplex(tensor.dtype()) && !detail::AppliesToComplex(metric_)) {
    return detail::CheckReal(subject, tensor.dtype(), detail::Format("its {}", {metric_}));
  }
  const detail::StandardFloatMode mode;
  return Judge(subject, current, previous);
}

OPVET_NOINLINE OPVET_INLINE Report Watch::Judge(std::string_view subject,
                                                const detail::Observed& current,
                                                const detail::Observed& previous) const {
  const TensorView& tensor = current.tensor;
  const Statistics now = current.Summary();
  Statistics before;
  Report report = ReportNonFinite(subject, tensor, now);
  if (needs_previous() && previous.tensor.is_present()) {
    before = previous.Summary();
    report.Merge(ReportNonFinite(subject, previous.tensor, before).WithRole("previous"));
  } else if (needs_previous()) {
    report.Merge(Fail(code::kMissingPreviousStep, subject,
                      "has no previous step, which its {} needs", {metric_}));
  }
  if (!report.ok()) return report;
  const std::optional<Scalar> value = detail::NeedsElements(metric_)
                                          ? MeasureElements(tensor, previous.tensor, before)
                                          : detail::MetricOf(metric_, now);
  if (!value) return detail::NoElements(subject, metric_);
  const bool narrow = detail::IsExtreme(metric_) && detail::IsFloating(tensor.dtype()) &&
                      tensor.dtype() != DType::kFloat64;
  if (!holds_({*value, narrow})) report.Merge(Hit(subject, tensor, {*value, narrow}));
  return report;
}

OPVET_INLINE Report Watch::ReportNonFinite(std::string_view subject, const TensorView& tensor,
                                           const Statistics& found) const {
  if (found.finite_count == found.count || detail::CountsNonFinite(metric_)) return {};
  Report report = detail::NotFinite(subject, tensor, found);
  if (tolerance_.equal_nan && found.finite_count + found.nan_count == found.count) {
    report = report.AsWarnings();
  }
  return report;
}

OPVET_INLINE std::optional<Scalar> Watch::MeasureElements(const TensorView& tensor,
                                                          const TensorView& previous,
                                                          const Statistics& before) const {
  if (metric_ == Metric::kChangedCount) {
    return detail::FindMismatches(tensor, previous, tolerance_).count();
  }
  const int64_t count = detail::CountOf(tensor);
  if (metric_ == Metric::kRangePercentage) {
    const int64_t outside = detail::VisitElementType(tensor.dtype(), [&](auto zero) {
      return detail::FindFailures<decltype(zero)>(tensor, Between(start_, end_),
                                                  detail::Search::kAll)
          .count;
    });
    return detail::Percentage(count - outside, count);
  }
  if (count == 0) return std::nullopt;
  const Statistics change = detail::VisitElementType(tensor.dtype(), [&](auto zero) {
    return detail::Difference<decltype(zero)>(tensor, previous, 0).Summarize();
  });
  if (change.finite_count < change.count) return detail::FromBits(detail::kInfinityBits);
  return *change.abs_mean / (*before.abs_mean + 1e-9);
}

OPVET_INLINE Report Watch::Hit(std::string_view subject, const TensorView& tensor,
                               const detail::Measurement& measured) const {
  const std::string value = measured.As([](auto number) { return detail::ShowDecoded(number); });
  const std::optional<detail::Culprit> culprit =
      tensor.is_present() ? detail::Blame(metric_, measured.value, subject, tensor) : std::nullopt;
  if (!culprit) {
    return Mismatch(code::kWatchHit, subject, "has {2} {0}, expected {1}",
                    {value, expected_, metric_});
  }
  return Mismatch(code::kWatchHit, culprit->name, "is {3}, making the {2} {0}, expected {1}",
                  {value, expected_, metric_, culprit->value});
}

}  // namespace opvet
