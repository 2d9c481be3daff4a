// Whether two tensors share memory.
#pragma once

#include <string_view>

#include "opvet/core/report.hpp"
#include "opvet/shapes/any_tensor.hpp"

namespace opvet::detail {

/// An error if they certainly share an element, and a warning if their strides leave it open.
Report CheckNoOverlap(std::string_view name, const AnyTensor& tensor, std::string_view other_name,
                      const AnyTensor& other);

}  // namespace opvet::detail

#ifndef OPVET_COMPILED
#include "opvet/ops/overlap.ipp"
#endif
