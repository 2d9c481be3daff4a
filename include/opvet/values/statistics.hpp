// Counts, extremes, means and moments of a tensor.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "opvet/core/scalar.hpp"

namespace opvet {

/// The fields from `zero_count` on cover the finite elements only, and the optional ones are empty
/// if there is none. A complex element counts as its modulus, and has no `min`, `max`, `mean` or
/// `stddev`. A host may fill one in itself, and leave out the optional fields that it lacks.
struct Statistics {
  int64_t count = 0;
  int64_t finite_count = 0;
  int64_t nan_count = 0;
  int64_t pos_inf_count = 0;
  int64_t neg_inf_count = 0;
  int64_t zero_count = 0;  ///< with -0.0 and `false`
  int64_t negative_count = 0;
  int64_t positive_count = 0;  ///< with `true`
  std::optional<Scalar> min;   ///< exact
  std::optional<Scalar> max;
  std::optional<double> mean;  ///< off by less than 1e-12 of `abs_mean`
  std::optional<double> abs_mean;
  std::optional<double> abs_max;
  std::optional<double> norm;    ///< L2; infinite only if a double cannot hold it
  std::optional<double> stddev;  ///< of the population

  /// Makes these the statistics of both tensors together. A field that either lacks for its finite
  /// elements becomes empty. Statistics that contradict themselves take the place of the result, so
  /// that a watch still refuses them.
  Statistics& Merge(const Statistics& other);

  /// "2 elements (2 positive), min 3, max 4, mean 3.5, abs mean 3.5, norm 5, stddev 0.5".
  std::string ToString() const;
};

}  // namespace opvet

OPVET_DETAIL_PRINTABLE(Statistics);

#ifndef OPVET_COMPILED
#include "opvet/values/statistics.ipp"
#endif
