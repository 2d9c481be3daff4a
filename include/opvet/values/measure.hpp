// What each metric needs, its value from statistics, and the element that accounts for it.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include "opvet/values/consistency.hpp"
#include "opvet/values/elements.hpp"
#include "opvet/values/metric.hpp"

namespace opvet::detail {

constexpr bool CountsNonFinite(Metric metric) {
  return metric == Metric::kNonFiniteCount || metric == Metric::kNanCount;
}

/// Whether the metric is the value, or the size, of one element.
constexpr bool IsExtreme(Metric metric) {
  return metric == Metric::kMin || metric == Metric::kMax || metric == Metric::kAbsMax;
}

/// Whether statistics cannot give the metric.
constexpr bool NeedsElements(Metric metric) {
  return metric == Metric::kRangePercentage || metric == Metric::kChangedCount ||
         metric == Metric::kUpdateRatio;
}

constexpr bool AppliesToComplex(Metric metric) {
  return CountsNonFinite(metric) || metric == Metric::kZeroPercentage ||
         metric == Metric::kChangedCount || metric == Metric::kAbsMean ||
         metric == Metric::kAbsMax || metric == Metric::kNorm;
}

/// The fields of `Statistics` that a metric reads, for a message.
OPVET_COLD inline std::string FieldsOf(Metric metric) {
  if (metric == Metric::kSpread) return "both `min` and `max`";
  if (metric == Metric::kZeroPercentage) return "`zero_count` or the counts of signs";
  if (metric == Metric::kAbsMean) return "`abs_mean`";
  return metric == Metric::kAbsMax ? "`abs_max`" : Format("`{}`", {metric});
}

OPVET_COLD inline Report NoElements(std::string_view subject, Metric metric) {
  return Warn(code::kEmptyTensor, subject, Format("has no elements, and so no {}", {metric}));
}

inline double Percentage(int64_t part, int64_t count) {
  return count == 0 ? 0.0 : Opaque(100 * static_cast<double>(part)) / static_cast<double>(count);
}

inline bool IsWhole(const Scalar& value) { return value.kind() <= Scalar::Kind::kInteger; }

/// `|value|`, exactly.
inline Scalar AbsOf(const Scalar& value) {
  return IsWhole(value) ? Scalar(value.magnitude()) : Scalar(std::fabs(value.real()));
}

/// `max - min`, exactly if that is an integer of 64 bits.
inline Scalar SpreadOf(const Scalar& min, const Scalar& max) {
  if (IsWhole(min) && IsWhole(max)) {
    if (max.is_negative()) return min.magnitude() - max.magnitude();
    if (!min.is_negative()) return max.magnitude() - min.magnitude();
    if (min.magnitude() <= ~max.magnitude()) return max.magnitude() + min.magnitude();
  }
  return max.real() - min.real();
}

/// Empty if the statistics lack what the metric needs. Requires that they are consistent.
inline std::optional<Scalar> MetricOf(Metric metric, const Statistics& s) {
  switch (metric) {
      // clang-format off
    case Metric::kNonFiniteCount: return s.count - s.finite_count;
    case Metric::kNanCount:       return s.nan_count;
    case Metric::kMin:            return s.min;
    case Metric::kMax:            return s.max;
    case Metric::kMean:           return s.mean;
    case Metric::kAbsMean:        return s.abs_mean;
    case Metric::kNorm:           return s.norm;
    case Metric::kStddev:         return s.stddev;
      // clang-format on
    case Metric::kSpread:
      if (!s.min || !s.max) return std::nullopt;
      return SpreadOf(*s.min, *s.max);
    case Metric::kAbsMax:
      // The extremes are exact where `abs_max` rounds an integer.
      if (!s.abs_max || !s.min || !s.max || !IsWhole(*s.min) || !IsWhole(*s.max)) return s.abs_max;
      return (std::max)(s.min->magnitude(), s.max->magnitude());
    case Metric::kZeroPercentage:
      // A `zero_count` of 0 may be one that nobody filled in.
      if (s.zero_count == 0 && !HasAllSigns(s)) return std::nullopt;
      return Percentage(s.zero_count, s.count);
    default:
      return std::nullopt;
  }
}

/// The first element that gives the tensor's metric this `value`, if it is the doing of one.
OPVET_COLD inline std::optional<Culprit> Blame(Metric metric, const Scalar& value,
                                               std::string_view subject, const TensorView& tensor) {
  if (CountsNonFinite(metric) && value != 0) {
    return FindNonFinite(subject, tensor,
                         metric == Metric::kNanCount ? Category::kNan : Category::kInfinite);
  }
  if (!IsExtreme(metric)) return std::nullopt;
  return FindCulprit(subject, tensor, [&](const auto& element) {
    if constexpr (kIsComplex<std::decay_t<decltype(element)>>) {
      return ModulusBits(element) == BitsOf(value.real());
    } else {
      return (metric == Metric::kAbsMax ? AbsOf(element) : Scalar(element)) == value;
    }
  });
}

}  // namespace opvet::detail
