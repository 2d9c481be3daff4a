// Conditions on a tensor's values from step to step.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "opvet/checkers/bounds.hpp"
#include "opvet/checkers/logic.hpp"
#include "opvet/core/callable.hpp"
#include "opvet/values/close.hpp"
#include "opvet/values/metric.hpp"
#include "opvet/values/summarize.hpp"

namespace opvet {
namespace detail {

/// Checks the bounds of a built-in checker; those of a user's own cannot be seen.
Report CheckThresholds(Metric metric, const CheckerTree& checker);

/// A metric's value. An element of a type up to float32 is `narrow`, and is judged as a `float`.
struct Measurement {
  Scalar value;
  bool narrow = false;

  template <typename Visit>
  auto As(const Visit& visit) const {
    if (value.kind() == Scalar::Kind::kReal) {
      return narrow ? visit(static_cast<float>(value.real())) : visit(value.real());
    }
    if (value.is_negative()) return visit(static_cast<int64_t>(0 - value.magnitude()));
    return InRange<int64_t>(value.magnitude()) ? visit(static_cast<int64_t>(value.magnitude()))
                                               : visit(value.magnitude());
  }
};

/// A tensor, and its statistics if they are known already.
struct Observed {
  Statistics Summary() const { return statistics != nullptr ? *statistics : Summarize(tensor); }

  const TensorView& tensor;
  const Statistics* statistics = nullptr;
};

}  // namespace detail

/// A metric and what must hold of it. A tensor that breaks this gives a `watch-hit`. One that
/// cannot be judged, as it holds a NaN or an infinity or lacks a previous step, gives another
/// error.
class Watch {
 public:
  /// `checker` says what must hold of the metric.
  template <typename C>
  Watch(Metric metric, [[maybe_unused]] C checker) : metric_(metric) {
    if constexpr (detail::RequireChecker<C>()) {
      threshold_faults_ = detail::CheckThresholds(metric, detail::TreeOf(checker));
      expected_ = checker.Describe();
      holds_ = [checker = std::move(checker)](const detail::Measurement& measured) {
        return measured.As([&](auto value) { return detail::Passes(checker, value); });
      };
    }
  }

  // Each of these three returns a changed copy.

  /// The closed range of `kRangePercentage`, which needs one.
  [[nodiscard]] Watch InRange(double start, double end) const;

  /// What `kChangedCount` takes for unchanged. With `equal_nan`, a NaN is only a warning.
  [[nodiscard]] Watch WithTolerance(const Tolerance& tolerance) const;

  /// Has a `TensorStore` apply the watch at this step alone.
  [[nodiscard]] Watch OnlyAtStep(int64_t step) const;

  Metric metric() const { return metric_; }

  /// False only at a step that `OnlyAtStep` leaves out.
  bool applies_at(int64_t step) const { return !step_ || *step_ == step; }

  /// Whether the metric compares two steps.
  bool needs_previous() const {
    return metric_ == Metric::kChangedCount || metric_ == Metric::kUpdateRatio;
  }

  /// The mistakes in the watch itself, which also fail every `Validate`.
  Report ValidateDefinition() const;

  /// Applies the watch to a tensor. `previous` is read only if the metric needs it.
  Report Validate(std::string_view subject, const TensorView& tensor,
                  const TensorView& previous = {}) const;

  /// Applies the watch to statistics, such as merged ones or those that a GPU computed. It is an
  /// error if they contradict themselves, or lack what the metric needs.
  Report Validate(std::string_view subject, const Statistics& statistics) const;

 private:
  friend class TensorStore;

  /// Requires a sound definition.
  Report Apply(std::string_view subject, const detail::Observed& current,
               const detail::Observed& previous) const;

  /// These two require `StandardFloatMode`, and arguments that suit the metric.
  Report Judge(std::string_view subject, const Statistics& statistics) const;
  Report Judge(std::string_view subject, const detail::Observed& current,
               const detail::Observed& previous) const;

  Report ReportNonFinite(std::string_view subject, const TensorView& tensor,
                         const Statistics& found) const;

  /// For the metrics that statistics cannot give. Empty if an empty tensor has none.
  std::optional<Scalar> MeasureElements(const TensorView& tensor, const TensorView& previous,
                                        const Statistics& before) const;

  /// Where the metric is the doing of one element of a `tensor` that is present, that is the
  /// subject.
  OPVET_COLD Report Hit(std::string_view subject, const TensorView& tensor,
                        const detail::Measurement& measured) const;

  Metric metric_;
  bool has_range_ = false;
  bool has_tolerance_ = false;
  double start_ = 0;
  double end_ = 0;
  Tolerance tolerance_;
  std::optional<int64_t> step_;
  detail::Callable<bool(const detail::Measurement&)> holds_;
  std::string expected_;
  Report threshold_faults_;
};

}  // namespace opvet

#ifndef OPVET_COMPILED
#include "opvet/values/watch.ipp"
#endif
