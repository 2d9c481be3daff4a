// The part of a schema that needs the host's tensors: their layout, memory and devices.
#pragma once

#include <cstddef>
#include <string>

#include "opvet/core/indexed_name.hpp"
#include "opvet/ops/call.hpp"
#include "opvet/ops/port_layout.hpp"

namespace opvet::detail {

/// Applies the checkers of the input at `index`. False if one needed more than its spec.
inline bool CheckStorage(const PortLayout& layout, size_t index, const Operand& input,
                         Report* report) {
  const size_t position = layout.PortOf(index);
  const Port& port = layout.ports().list[position];
  const IndexedName element(port.name, index - layout.first(position));
  const std::string_view subject = port.is_variadic ? std::string_view(element) : port.name;
  bool is_complete = true;
  for (const TensorCheck& check : port.checks) {
    if (input.host != nullptr) {
      report->Merge(check(subject, *input.host));
    } else if (NeedsStorage(check.tree())) {
      is_complete = false;
    } else {
      report->Merge(check(subject, AnyTensor(TensorSpec{input.dtype, input.shape})));
    }
  }
  return is_complete;
}

/// The inputs in `group` are on one device. False if that is not known of one of several.
inline bool CheckDevices(const PortLayout& layout, const Call& call, const DeviceGroup& group,
                         Report* report) {
  size_t first = kNotFound;
  size_t members = 0;
  size_t placed = 0;
  for (size_t i = 0; i < call.inputs.size(); ++i) {
    const Operand& input = call.inputs[i];
    if (!input.is_present || !group.Contains(layout.at(i).name)) continue;
    ++members;
    if (input.host == nullptr) continue;
    if (placed++ == 0) first = i;
    const Device expected = call.inputs[first].host->device();
    if (input.host->device() == expected) continue;
    report->Merge(
        WrongDevice(layout.NameAt(i), input.host->device(), expected, layout.NameAt(first)));
  }
  return placed == members || members < 2;
}

}  // namespace opvet::detail
