// Finds the graphs that a node holds, however they were given.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "opvet/graph/graph.hpp"

namespace opvet::detail {

struct Subgraph {
  std::string name;  ///< "body", or "branches[1]" in a list
  const Graph* graph;
};

using Subgraphs = InlineVector<Subgraph, 2>;

/// Null unless the value is a `Pointer`.
template <typename Pointer>
const Graph* GraphBehind(const AttrView& value) {
  // Not `original`, whose traits are slow to compile for a smart pointer.
  if (value.type().name != TypeName<Pointer>()) return nullptr;
  return &**static_cast<const Pointer*>(AttrViewAccess::Object(value));
}

/// Null unless the value is a graph, or points to one.
inline const Graph* AsGraph(const AttrView& value) {
  if (value.kind() != AttrKind::kOpaque || value.is_list()) return nullptr;
  if (const auto* graph = value.original<Graph>()) return graph;
  for (const auto follow :
       {GraphBehind<Graph*>, GraphBehind<const Graph*>, GraphBehind<std::shared_ptr<Graph>>,
        GraphBehind<std::shared_ptr<const Graph>>, GraphBehind<std::unique_ptr<Graph>>}) {
    if (const Graph* graph = follow(value)) return graph;
  }
  return nullptr;
}

/// Sets `subgraphs` to those of `AddSubgraph`, then any other that is an attribute's value or an
/// element of one.
inline void FindSubgraphs(const Node& node, Subgraphs* subgraphs) {
  Subgraphs& found = *subgraphs;
  found.clear();

  KeyedList<std::string_view> added;
  for (const Node::Subgraph& subgraph : node.subgraphs) {
    found.push_back({subgraph.name, subgraph.graph.get()});
    added.Add(subgraph.name);
  }
  for (const auto& [name, value] : node.attrs) {
    if (OPVET_LIKELY(value.kind() != AttrKind::kOpaque && value.kind() != AttrKind::kMixed))
      continue;
    if (const Graph* graph = AsGraph(value)) {
      const uint32_t same = added.PositionOf(std::string_view(name));
      if (same == kNotFound || found[same].graph != graph) found.push_back({name, graph});
    }
    for (size_t i = 0; i < value.size(); ++i) {
      if (const Graph* graph = AsGraph(value[i])) found.push_back({Indexed(name, i), graph});
    }
  }
}

/// Calls `visit(node)` for the nodes of a graph and of its subgraphs. It stops, with false, where
/// they nest past the limit, as they do if a graph points to itself.
template <typename Visit>
bool ForEachNode(const Graph& graph, const Visit& visit, int depth = 0) {
  Subgraphs subgraphs;
  for (const Node& node : graph.nodes()) {
    visit(node);
    FindSubgraphs(node, &subgraphs);
    for (const Subgraph& subgraph : subgraphs) {
      if (depth == kMaxNesting || !ForEachNode(*subgraph.graph, visit, depth + 1)) return false;
    }
  }
  return true;
}

}  // namespace opvet::detail
