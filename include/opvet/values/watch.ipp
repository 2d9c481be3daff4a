#pragma once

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
  require(metric_ <= Metric::kUpdateRatio, "metric", "is not a known one");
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
  const bool paired = needs_previous() && previous.is_present();
  OPVET_RETURN_IF_ERROR(paired ? detail::CheckAlike(subject, tensor, "previous", previous)
                               : detail::CheckReadable(subject, tensor));
  const detail::StandardFloatMode mode;
  return Apply(subject, tensor, previous);
}

OPVET_NOINLINE OPVET_INLINE Report Watch::Apply(std::string_view subject, const TensorView& tensor,
                                                const TensorView& previous) const {
  const Statistics now = detail::Summarize(tensor);
  Statistics before;
  Report report = ReportNonFinite(subject, tensor, now);
  if (needs_previous() && previous.is_present()) {
    before = detail::Summarize(previous);
    report.Merge(ReportNonFinite(subject, previous, before).WithRole("previous"));
  } else if (needs_previous()) {
    report.Merge(Fail(code::kMissingPreviousStep, subject,
                      "has no previous step, which its {} needs", {metric_}));
  }
  if (!report.ok()) return report;
  const bool needs_elements =
      (metric_ >= Metric::kMin && metric_ <= Metric::kAbsMean) || metric_ == Metric::kUpdateRatio;
  if (now.count == 0 && needs_elements) {
    return Warn(code::kEmptyTensor, subject,
                detail::Format("has no elements, and so no {}", {metric_}));
  }
  const detail::Measurement measured = Measure(tensor, now, previous, before);
  if (!holds_(measured)) report.Merge(Hit(subject, tensor, now, measured));
  return report;
}

OPVET_INLINE Report Watch::ReportNonFinite(std::string_view subject, const TensorView& tensor,
                                           const Statistics& found) const {
  if (found.finite_count == found.count || metric_ == Metric::kNonFiniteCount) return {};
  Report report = detail::NotFinite(subject, tensor, found);
  if (tolerance_.equal_nan && found.finite_count + found.nan_count == found.count) {
    report = report.AsWarnings();
  }
  return report;
}

OPVET_INLINE detail::Measurement Watch::Measure(const TensorView& tensor, const Statistics& now,
                                                const TensorView& previous,
                                                const Statistics& before) const {
  const DType dtype = tensor.dtype();
  const auto percentage = [&now](int64_t part) {
    const double hundredfold = detail::Opaque(100 * static_cast<double>(part));
    return now.count == 0 ? 0.0 : hundredfold / static_cast<double>(now.count);
  };
  switch (metric_) {
    case Metric::kNonFiniteCount:
      return {now.count - now.finite_count};
    case Metric::kMin:
      return {*now.min, dtype != DType::kFloat64};
    case Metric::kMax:
      return {*now.max, dtype != DType::kFloat64};
    case Metric::kSpread:
      return {detail::IsFloating(dtype) ? Scalar(now.max->real() - now.min->real())
                                        : Scalar(Wrapped(*now.max) - Wrapped(*now.min))};
    case Metric::kMean:
      return {*now.mean};
    case Metric::kAbsMean:
      return {*now.abs_mean};
    case Metric::kZeroPercentage:
      return {percentage(now.zero_count)};
    case Metric::kRangePercentage:
      return {percentage(now.count - detail::VisitElementType(dtype, [&](auto zero) {
                           return detail::FindFailures<decltype(zero)>(
                                      tensor, Between(start_, end_), detail::Search::kAll)
                               .count;
                         }))};
    case Metric::kChangedCount:
      return {detail::FindMismatches(tensor, previous, tolerance_).count()};
    case Metric::kUpdateRatio:
      break;
  }
  const Statistics change = detail::VisitElementType(dtype, [&](auto zero) {
    return detail::Difference<decltype(zero)>(tensor, previous, 0).Summarize();
  });
  if (change.finite_count < change.count) return {detail::FromBits(detail::kInfinityBits)};
  return {*change.abs_mean / (*before.abs_mean + 1e-9)};
}

OPVET_INLINE Report Watch::Hit(std::string_view subject, const TensorView& tensor,
                               const Statistics& now, const detail::Measurement& measured) const {
  std::string name(subject);
  std::string element_value;
  if (metric_ == Metric::kNonFiniteCount && now.finite_count < now.count) {
    const Report first = detail::NotFinite(subject, tensor, now);
    name = first[0].subject;
    element_value = first[0].actual;
  }
  const std::string value = measured.As([](auto number) { return detail::Show(number); });
  if (metric_ == Metric::kMin || metric_ == Metric::kMax) {
    const int64_t position = detail::VisitElementType(tensor.dtype(), [&](auto zero) {
      const auto differs = [&](const Scalar& element) { return element != measured.value; };
      return detail::FindFailures<decltype(zero)>(tensor, differs, detail::Search::kFirst).position;
    });
    name = detail::ElementName(subject, tensor.shape(), position);
    element_value = value;
  }
  return Mismatch(code::kWatchHit, name,
                  element_value.empty() ? "has {2} {0}, expected {1}"
                                        : "is {3}, making the {2} {0}, expected {1}",
                  {value, expected_, metric_, element_value});
}

}  // namespace opvet
