// Computes the statistics of a tensor, in one pass.
#pragma once

#include "opvet/core/result.hpp"
#include "opvet/values/simd.hpp"
#include "opvet/values/statistics.hpp"
#include "opvet/values/view.hpp"

namespace opvet {
namespace detail {

/// Requires `CheckReadable` and `StandardFloatMode`.
Statistics Summarize(const TensorView& tensor, Path path = FastestPath());

}  // namespace detail

/// Reads a tensor once, and allocates nothing.
Result<Statistics> ComputeStatistics(const TensorView& tensor);

}  // namespace opvet

#ifndef OPVET_COMPILED
#include "opvet/values/summarize.ipp"
#endif
