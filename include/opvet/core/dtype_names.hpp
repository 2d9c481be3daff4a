// The spellings of dtypes in NumPy, PyTorch, TensorFlow and ONNX.
#pragma once

#include <string_view>

#include "opvet/core/dtype.hpp"
#include "opvet/core/fail.hpp"
#include "opvet/core/suggest.hpp"

namespace opvet::detail {

/// `kUnknown` if it names none.
DType FindDType(std::string_view name);

/// The error of a name that `FindDType` does not know.
OPVET_COLD Report UnknownDType(std::string_view subject, std::string_view name);

}  // namespace opvet::detail

#ifndef OPVET_COMPILED
#include "opvet/core/dtype_names.ipp"
#endif
