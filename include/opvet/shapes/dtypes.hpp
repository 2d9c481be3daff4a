#pragma once

#include <string_view>

#include "opvet/core/dtype_names.hpp"
#include "opvet/core/dtype_set.hpp"
#include "opvet/core/result.hpp"

namespace opvet {
namespace detail {

OPVET_COLD Report DTypeNotAllowed(std::string_view subject, DType dtype, DTypeSet allowed);

OPVET_COLD Report DTypeMismatch(std::string_view subject, DType dtype, DType expected,
                                std::string_view origin);

}  // namespace detail

/// Reads a dtype's name in any case and in the spellings of NumPy, PyTorch and ONNX: "Float16",
/// "half", "fp16", "torch.float16", "tensor(float16)". "float" and "int" have 32 bits, but
/// NumPy's names have NumPy's widths: "np.float_" has 64.
inline Result<DType> ParseDType(std::string_view name) {
  if (const DType dtype = detail::FindDType(name); dtype != DType::kUnknown) return dtype;
  return detail::UnknownDType("dtype", name);
}

/// Refuses a known dtype that is not in `allowed`.
inline Report ValidateDType(std::string_view subject, DType dtype, const DTypeSet& allowed) {
  return OPVET_LIKELY(detail::Admits(allowed, dtype))
             ? Report()
             : detail::DTypeNotAllowed(subject, dtype, allowed);
}

/// The one dtype of two operands, which must be in `allowed` unless that is empty.
Result<DType> CommonDType(DType a, DType b, const DTypeSet& allowed = {});

}  // namespace opvet

#ifndef OPVET_COMPILED
#include "opvet/shapes/dtypes.ipp"
#endif
