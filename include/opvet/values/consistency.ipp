#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>
#include <utility>

#include "opvet/core/fail.hpp"
#include "opvet/core/result.hpp"
#include "opvet/values/consistency.hpp"
#include "opvet/values/element.hpp"
#include "opvet/values/statistics.hpp"

namespace opvet::detail {

OPVET_COLD inline Report Inconsistent(std::string_view subject, const char* field, Text found,
                                      Text expected) {
  return Mismatch(code::kBadArgument, subject, "has statistics whose `{2}` is {0}, expected {1}",
                  {found, expected, field});
}

inline Report CheckCounts(std::string_view subject, const Statistics& s) {
  const std::pair<const char*, int64_t> counts[] = {{"count", s.count},
                                                    {"finite_count", s.finite_count},
                                                    {"nan_count", s.nan_count},
                                                    {"pos_inf_count", s.pos_inf_count},
                                                    {"neg_inf_count", s.neg_inf_count},
                                                    {"zero_count", s.zero_count},
                                                    {"negative_count", s.negative_count},
                                                    {"positive_count", s.positive_count}};
  for (const auto& [name, count] : counts) {
    if (count < 0) return Inconsistent(subject, name, count, ">= 0");
  }
  int64_t all = 0;
  if (!CheckedAdd(s.finite_count, s.nan_count, &all) || !CheckedAdd(all, s.pos_inf_count, &all) ||
      !CheckedAdd(all, s.neg_inf_count, &all) || all != s.count) {
    return Inconsistent(subject, "count", s.count,
                        Format("the sum of {} finite, {} nan, {} inf and {} -inf",
                               {s.finite_count, s.nan_count, s.pos_inf_count, s.neg_inf_count}));
  }
  // The sum may fall short, as a host need not count signs.
  if (s.zero_count > s.finite_count ||
      s.negative_count > s.finite_count - s.zero_count - s.positive_count) {
    return Inconsistent(subject, "finite_count", s.finite_count,
                        Format("at least the sum of {} negative, {} zero and {} positive",
                               {s.negative_count, s.zero_count, s.positive_count}));
  }
  return {};
}

OPVET_INLINE bool HasAllSigns(const Statistics& s) {
  return s.zero_count + s.negative_count + s.positive_count == s.finite_count;
}

/// One of the optional fields, or a bound that follows from them.
struct Quantity {
  const char* name;
  std::optional<double> value;
};

inline std::optional<double> RealOf(const std::optional<Scalar>& value) {
  return value ? std::optional<double>(value->real()) : std::nullopt;
}

/// Checks each optional field alone.
inline Report CheckDomains(std::string_view subject, const Statistics& s) {
  const struct {
    Quantity field;
    bool is_size;
  } fields[] = {{{"min", RealOf(s.min)}, false}, {{"max", RealOf(s.max)}, false},
                {{"mean", s.mean}, false},       {{"abs_mean", s.abs_mean}, true},
                {{"abs_max", s.abs_max}, true},  {{"norm", s.norm}, true},
                {{"stddev", s.stddev}, true}};
  for (const auto& [field, is_size] : fields) {
    if (!field.value) continue;
    const uint64_t bits = BitsOf(*field.value);
    const uint64_t size = bits & ~kSignBit;
    const bool is_norm = std::string_view(field.name) == "norm";  // may overflow; of nothing, is 0
    const char* expected = nullptr;
    if (s.finite_count == 0 && !(is_norm && size == 0)) {
      expected = "none, as no element is finite";
    } else if (size >= kInfinityBits && !(is_norm && bits == kInfinityBits)) {
      expected = "finite";
    } else if (is_size && bits > kSignBit) {
      expected = ">= 0";
    }
    if (expected != nullptr) return Inconsistent(subject, field.name, ShowBits(bits), expected);
  }
  return {};
}

/// Checks the extremes against each other, and against the signs if all were counted. Requires
/// `CheckCounts` and `CheckDomains`.
inline Report CheckExtremes(std::string_view subject, const Statistics& s) {
  if (s.min && s.max && CompareScalars(*s.min, *s.max) > Order::kEqual) {
    return Inconsistent(subject, "min", *s.min, Format("at most `max` = {}", {*s.max}));
  }
  if (!HasAllSigns(s)) return {};
  if (s.min && (s.min->real() < 0) != (s.negative_count > 0)) {
    return Inconsistent(subject, "negative_count", s.negative_count,
                        Format("{} as `min` is {}", {s.negative_count > 0 ? "0" : "> 0", *s.min}));
  }
  if (s.max && (s.max->real() > 0) != (s.positive_count > 0)) {
    return Inconsistent(subject, "positive_count", s.positive_count,
                        Format("{} as `max` is {}", {s.positive_count > 0 ? "0" : "> 0", *s.max}));
  }
  return {};
}

/// Checks the inequalities between the optional fields. Requires `CheckDomains`.
inline Report CheckRelations(std::string_view subject, const Statistics& s) {
  const Quantity min{"min", RealOf(s.min)}, max{"max", RealOf(s.max)}, mean{"mean", s.mean};
  const Quantity abs_mean{"abs_mean", s.abs_mean}, abs_max{"abs_max", s.abs_max};
  const Quantity stddev{"stddev", s.stddev};
  Quantity largest{"max(-min, max)", {}}, half_spread{"(max - min) / 2", {}};
  if (s.min && s.max) {
    largest.value = (std::max)(-*min.value, *max.value);
    half_spread.value = Opaque(*max.value / 2) - Opaque(*min.value / 2);
  }
  Quantity mean_size{"abs(mean)", {}};
  if (s.mean) mean_size.value = std::fabs(*s.mean);
  // A norm that overflowed bounds nothing from above, and is at least the largest double.
  Quantity norm{"norm", {}}, rms{"norm / sqrt(finite_count)", {}}, least_rms = rms;
  if (s.norm && s.finite_count > 0) {
    const bool overflowed = BitsOf(*s.norm) == kInfinityBits;
    least_rms.value =
        (overflowed ? kHighest<double> : *s.norm) / std::sqrt(static_cast<double>(s.finite_count));
    if (!overflowed) {
      norm.value = s.norm;
      rms = least_rms;
    }
  }
  const Quantity& size = s.abs_max ? abs_max : largest;

  // A host may have rounded each field to bfloat16, and summed in float32.
  const double slack = size.value.value_or(0) / 64 + (std::numeric_limits<double>::min)();
  const Quantity* const ascending[][2] = {
      {&min, &mean},           {&mean, &max},      {&largest, &abs_max}, {&abs_max, &largest},
      {&mean_size, &abs_mean}, {&abs_mean, &size}, {&size, &norm},       {&least_rms, &size},
      {&abs_mean, &rms},       {&mean_size, &rms}, {&stddev, &rms},      {&stddev, &size},
      {&stddev, &half_spread}};
  for (const auto& [low, high] : ascending) {
    if (!low->value || !high->value) continue;
    const double excess = Opaque(*low->value / 2) - Opaque(*high->value / 2);
    if (excess <= (std::max)(slack, std::fabs(*low->value) / 64) / 2) continue;
    return Inconsistent(subject, low->name, *low->value,
                        Format("at most `{}` = {}", {high->name, *high->value}));
  }
  return {};
}

OPVET_NOINLINE OPVET_INLINE Report CheckConsistent(std::string_view subject, const Statistics& s) {
  OPVET_RETURN_IF_ERROR(CheckCounts(subject, s));
  OPVET_RETURN_IF_ERROR(CheckDomains(subject, s));
  OPVET_RETURN_IF_ERROR(CheckExtremes(subject, s));
  return CheckRelations(subject, s);
}

}  // namespace opvet::detail
