#pragma once

#include <cstdint>

#include "opvet/core/dtype_set.hpp"
#include "opvet/core/result.hpp"

namespace opvet {

/// Whose rules promote two dtypes.
enum class Promotion : uint8_t { kTorch, kNumpy };

/// The dtype of an arithmetic result, as `torch.promote_types` or `numpy.promote_types` gives it.
/// Types outside the framework's table, such as float8, promote only with themselves.
Result<DType> PromoteTypes(DType a, DType b, Promotion rules = Promotion::kTorch);

}  // namespace opvet

#ifndef OPVET_COMPILED
#include "opvet/shapes/promotion.ipp"
#endif
