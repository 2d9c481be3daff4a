// Checks a tensor that stands in for an attribute's value, which will be read from it later.
#pragma once

#include <string_view>

#include "opvet/attrs/convert.hpp"

namespace opvet::detail {

/// Checks a value that does not fit `type`, but may be a tensor or a list of them.
OPVET_COLD Report CheckStandIns(std::string_view subject, const AttrView& value,
                                const AttrType& type, Conversion conversion);

}  // namespace opvet::detail

#ifndef OPVET_COMPILED
#include "opvet/attrs/tensor_attr.ipp"
#endif
