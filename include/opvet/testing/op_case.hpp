#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "opvet/attrs/attribute_map.hpp"
#include "opvet/ops/value_spec.hpp"

namespace opvet {

/// One call of an op, which is valid or has exactly one fault.
struct OpCase {
  /// By position, with lists flattened. All sizes are numbers, and a port that `ReadsElements()`
  /// has its elements in `constant`.
  std::vector<std::optional<ValueSpec>> inputs;
  AttributeMap attrs;              ///< an enum is given by its name, or else by its code
  SpecList outputs;                ///< what the schema infers, if it is valid
  std::string code;                ///< of the fault; empty if it is valid
  std::string subject;             ///< of the fault
  std::vector<std::string> ports;  ///< the name of each input's port

  /// The inputs of each port that has any. `Validate` takes this too, and needs it for a schema
  /// whose inputs cannot be given by position.
  std::vector<std::pair<std::string, std::vector<ValueSpec>>> InputsByName() const;

  /// `x: float32 [2, 3], {axis: 4}: axis-out-of-range`.
  std::string ToString() const;
};

}  // namespace opvet

OPVET_DETAIL_PRINTABLE(OpCase);
