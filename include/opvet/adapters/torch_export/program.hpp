#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "opvet/adapters/torch_export/dialects.hpp"
#include "opvet/graph/graph.hpp"
#include "opvet/graph/signature.hpp"

namespace opvet::torch_export {

/// The parts of a `.pt2` archive that describe the program NAME, which is usually "model".
struct Files {
  std::string_view model;             ///< the text of models/NAME.json
  std::string_view weights_config;    ///< of data/weights/NAME_weights_config.json
  std::string_view constants_config;  ///< of data/constants/NAME_constants_config.json

  /// The size in bytes of an entry such as "data/weights/weight_0"; nothing if there is none.
  /// Without it, payloads are not checked.
  std::function<std::optional<uint64_t>(std::string_view path)> payload_size = nullptr;
};

/// An exported program, which owns all that it holds.
struct Program {
  /// A node's `domain` is its library ("aten") and its `op` the rest ("add.Tensor", or "relu" for
  /// a default overload). A Python function is in the domain "python". A literal output, or one
  /// that stands for a tensor, is a constant that is named as it is written.
  Graph graph;
  ProgramSignature signature;       ///< what each input and output of `graph` stands for
  std::vector<StoredValue> stored;  ///< the weights and constants, without their data
  Dialect dialect = AtenDialect();  ///< the one that it claims: training or ATen
  std::map<std::string, int64_t> traced_sizes;  ///< each symbol's value for the example inputs
  Report faults;  ///< in ranges, payloads and the like; `ValidateProgram` includes them
};

}  // namespace opvet::torch_export
