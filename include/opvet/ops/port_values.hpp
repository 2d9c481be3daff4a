// Adds the user's own names for tensors to errors that name only an op's ports.
#pragma once

#include <string>

#include "opvet/core/keyed_list.hpp"
#include "opvet/core/report.hpp"

namespace opvet::detail {

/// A port, such as "x" or "inputs[2]", and what the user calls the value there.
struct PortValue {
  std::string name;
  std::string value;
};

/// Fills in each `Diagnostic::value`, and turns "`x`" into "`x` (`encoder.tmp_0`)" in the text.
OPVET_COLD void NameValues(const KeyedList<PortValue>& ports, Report* report);

}  // namespace opvet::detail

#ifndef OPVET_COMPILED
#include "opvet/ops/port_values.ipp"
#endif
