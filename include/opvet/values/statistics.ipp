#pragma once

#include <algorithm>
#include <cmath>

#include "opvet/values/consistency.hpp"
#include "opvet/values/element.hpp"
#include "opvet/values/statistics.hpp"

namespace opvet {
namespace detail {

/// Sets the optional fields of `both`, from two consistent parts that each have a finite element.
inline void MergeMeasures(const Statistics& a, const Statistics& b, Statistics* both) {
  const auto total = static_cast<double>(a.finite_count + b.finite_count);
  const double a_share = Opaque(static_cast<double>(a.finite_count) / total);
  const double b_share = Opaque(static_cast<double>(b.finite_count) / total);
  const auto average = [&](double x, double y) {
    const double mean = Opaque(x * a_share) + Opaque(y * b_share);
    return std::clamp(mean, (std::min)(x, y), (std::max)(x, y));
  };
  if (a.min && b.min) both->min = CompareScalars(*b.min, *a.min) == Order::kLess ? b.min : a.min;
  if (a.max && b.max) both->max = CompareScalars(*a.max, *b.max) == Order::kLess ? b.max : a.max;
  if (a.mean && b.mean) both->mean = average(*a.mean, *b.mean);
  if (a.abs_mean && b.abs_mean) both->abs_mean = average(*a.abs_mean, *b.abs_mean);
  if (a.abs_max && b.abs_max) both->abs_max = (std::max)(*a.abs_max, *b.abs_max);
  if (a.norm && b.norm) both->norm = std::hypot(*a.norm, *b.norm);
  if (a.stddev && b.stddev && both->mean) {
    // The law of total variance, in terms that cannot overflow.
    const double within =
        std::hypot(*a.stddev * std::sqrt(a_share), *b.stddev * std::sqrt(b_share));
    const double half_gap = Opaque(Opaque(*a.mean / 2) - Opaque(*b.mean / 2));
    const double between = half_gap * Opaque(2 * std::sqrt(a_share * b_share));
    both->stddev = (std::min)(std::hypot(within, between), kHighest<double>);
  }
}

/// Requires `StandardFloatMode`.
OPVET_NOINLINE inline Statistics Merged(const Statistics& a, const Statistics& b) {
  if (!CheckConsistent("", a).ok()) return a;
  if (!CheckConsistent("", b).ok()) return b;
  Statistics both;
  if (!CheckedAdd(a.count, b.count, &both.count)) return both;  // negative, and so inconsistent
  if (a.finite_count > 0 && b.finite_count > 0) {
    MergeMeasures(a, b, &both);
  } else {
    both = a.finite_count > 0 ? a : b;
  }
  both.count = a.count + b.count;
  both.finite_count = a.finite_count + b.finite_count;
  both.nan_count = a.nan_count + b.nan_count;
  both.pos_inf_count = a.pos_inf_count + b.pos_inf_count;
  both.neg_inf_count = a.neg_inf_count + b.neg_inf_count;
  both.zero_count = a.zero_count + b.zero_count;
  both.negative_count = a.negative_count + b.negative_count;
  both.positive_count = a.positive_count + b.positive_count;
  return both;
}

}  // namespace detail

OPVET_INLINE Statistics& Statistics::Merge(const Statistics& other) {
  const detail::StandardFloatMode mode;
  return *this = detail::Merged(*this, other);
}

OPVET_INLINE std::string Statistics::ToString() const {
  std::string kinds;
  const auto add = [&kinds](int64_t number, const char* kind) {
    if (number > 0) {
      kinds += detail::Format(kinds.empty() ? " ({} {}" : ", {} {}", {number, kind});
    }
  };
  add(negative_count, "negative");
  add(zero_count, "zero");
  add(positive_count, "positive");
  add(nan_count, "nan");
  add(pos_inf_count, "inf");
  add(neg_inf_count, "-inf");
  std::string out = detail::Count(count, "element") + kinds + (kinds.empty() ? "" : ")");
  const auto show = [&out](const char* name, const auto& field) {
    if (field) out += detail::Format(", {} {}", {name, *field});
  };
  const auto show_rounded = [&out](const char* name, const std::optional<double>& field) {
    if (field)
      out += detail::Format(", {} {}", {name, detail::ShowRounded(detail::BitsOf(*field))});
  };
  show("min", min);
  show("max", max);
  show("mean", mean);
  show("abs mean", abs_mean);
  if (!min || !max) show("abs max", abs_max);
  show_rounded("norm", norm);
  show_rounded("stddev", stddev);
  return out;
}

}  // namespace opvet
