// Counts, extremes and means of a tensor.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "opvet/core/scalar.hpp"

namespace opvet {

/// The fields from `zero_count` on cover the finite elements only, and the optional ones are empty
/// if there is none.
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

  /// "3 elements (1 negative, 1 positive, 1 nan), min -1, max 2, mean 0.5, abs mean 1.5".
  std::string ToString() const;
};

}  // namespace opvet

OPVET_DETAIL_PRINTABLE(Statistics);

#ifndef OPVET_COMPILED
#include "opvet/values/statistics.ipp"
#endif
