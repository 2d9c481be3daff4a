// One use of a schema, with the host's types erased.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "opvet/ops/value_names.hpp"
#include "opvet/ops/value_spec.hpp"
#include "opvet/shapes/any_tensor.hpp"

namespace opvet {

/// Whether a subgraph is certain to run. In one that may not, a shape fault is only a warning.
enum class Runs : uint8_t { kAlways, kMaybe };

namespace detail {

/// One input of a call, borrowed.
struct Operand {
  /// Absent.
  Operand() = default;
  explicit Operand(const ValueSpec& spec)
      : shape(spec.shape),
        constant(&spec.constant),
        dtype(spec.dtype),
        kind(spec.kind),
        is_present(true) {}
  Operand(const TensorRef& tensor, const AnyTensor* host_tensor)
      : shape(tensor.shape()),
        host(host_tensor),
        dtype(tensor.dtype()),
        kind(ValueKind::kTensor),
        is_present(tensor.is_present()) {}

  operator ShapeView() const { return shape; }

  ShapeView shape = ShapeView::UnknownRank();
  const Constant* constant = nullptr;
  const AnyTensor* host = nullptr;  ///< null if there is only a spec
  DType dtype = DType::kUnknown;
  ValueKind kind = ValueKind::kUnknown;
  bool is_present = false;
};

using Operands = RawVector<Operand, 32>;

/// A callback into the walk over the graph that a node is in.
struct SubgraphCheck {
  void* walk;
  std::optional<SpecList> (*run)(void* walk, std::string_view name, const SpecList& inputs,
                                 Runs runs);
};

/// What a graph knows of a call.
struct NodeCall {
  const ValueNames& input_names;
  const ValueNames& output_names;  ///< an empty one is left out
  SubgraphCheck check_subgraph;
  Runs runs;
  bool is_complete = true;  ///< set to whether every check could run
};

struct Call {
  /// What the user calls an input; empty if it has no name.
  std::string NameOf(size_t index) const {
    if (node != nullptr) return node->input_names[index];
    const Operand& input = inputs[index];
    return input.host != nullptr ? input.host->name() : std::string();
  }

  const Operands& inputs;
  const size_t* port_counts = nullptr;  ///< of each input port, if they were given by name
  NodeCall* node = nullptr;
};

}  // namespace detail
}  // namespace opvet
