// The metrics that a watch can monitor.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "opvet/core/format.hpp"

namespace opvet {

/// One number that describes a tensor. `d` is its difference from the previous step.
enum class Metric : uint8_t {
  kNonFiniteCount,   ///< NaNs and infinities
  kMin,              ///< exact
  kMax,              ///< exact
  kSpread,           ///< max - min
  kMean,             ///< of the elements
  kAbsMean,          ///< of their absolute values
  kZeroPercentage,   ///< of all elements, and 0 if there are none
  kRangePercentage,  ///< likewise, of those inside `Watch::InRange`
  kChangedCount,     ///< elements that are not close to the previous step's
  kUpdateRatio,      ///< mean |d| / (mean |previous| + 1e-9)
  kNanCount,         ///< which an infinity does not trouble
  kAbsMax,           ///< the largest absolute value
  kNorm,             ///< L2
  kStddev,           ///< of the population
};

/// The name in a message: "abs mean".
constexpr std::string_view ToString(Metric metric) {
  constexpr const char* kNames[] = {"non-finite count",
                                    "min",
                                    "max",
                                    "spread",
                                    "mean",
                                    "abs mean",
                                    "zero percentage",
                                    "range percentage",
                                    "changed count",
                                    "update ratio",
                                    "nan count",
                                    "abs max",
                                    "norm",
                                    "stddev"};
  const auto index = static_cast<size_t>(metric);
  return index < std::size(kNames) ? kNames[index] : "unknown";
}

}  // namespace opvet

OPVET_DETAIL_PRINTABLE(Metric);
