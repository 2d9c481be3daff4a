// The order in which a runtime that sorts a graph's nodes runs them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "opvet/adapters/onnx/codes.hpp"
#include "opvet/core/keyed_list.hpp"
#include "opvet/core/limits.hpp"

namespace opvet::onnx::detail {

/// Adds the names that a node reads, those within its subgraphs too.
template <typename NodeProto>
void AddReads(const NodeProto& node, int depth, std::vector<std::string_view>* reads) {
  reads->insert(reads->end(), node.input().begin(), node.input().end());
  const auto add_graph = [&](const auto& graph) {
    for (const NodeProto& inner : graph.node()) AddReads(inner, depth + 1, reads);
  };
  for (const auto& attribute : node.attribute()) {
    if (depth == kMaxNesting) return;
    if (attribute.has_g()) add_graph(attribute.g());
    for (const auto& graph : attribute.graphs()) add_graph(graph);
  }
}

/// The positions of `nodes`, each after those that make what it reads, and otherwise in the order
/// of the file. In a cycle, some node still reads a value before it is made.
template <typename Nodes>
std::vector<int> SortedNodes(const Nodes& nodes) {
  struct Made {
    std::string_view name;
    int by;
  };
  KeyedList<Made> values;
  for (int i = 0; i < nodes.size(); ++i) {
    for (const std::string& output : nodes[i].output()) {
      if (!output.empty()) values.Add(Made{output, i});
    }
  }
  // A depth-first search with its own stack, as a chain may be of any length.
  struct Visit {
    int node;
    size_t first_read;
  };
  std::vector<Visit> path;
  std::vector<std::string_view> reads;
  std::vector<bool> is_seen(static_cast<size_t>(nodes.size()));
  const auto enter = [&](int node) {
    if (is_seen[static_cast<size_t>(node)]) return;
    is_seen[static_cast<size_t>(node)] = true;
    path.push_back({node, reads.size()});
    AddReads(nodes[node], 0, &reads);
  };
  std::vector<int> order;
  for (int root = 0; root < nodes.size(); ++root) {
    for (enter(root); !path.empty();) {
      if (reads.size() == path.back().first_read) {
        order.push_back(path.back().node);
        path.pop_back();
        continue;
      }
      const Made* value = values.Find(reads.back());
      reads.pop_back();
      if (value != nullptr) enter(value->by);
    }
  }
  return order;
}

}  // namespace opvet::onnx::detail
