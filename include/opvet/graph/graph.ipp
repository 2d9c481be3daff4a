#pragma once

#include "opvet/graph/graph.hpp"

namespace opvet {

OPVET_INLINE void Graph::AddInput(std::string_view name, ValueSpec spec) {
  parts_.inputs.emplace_back(NamedValue{std::string(name), std::move(spec)});
}

OPVET_INLINE void Graph::AddConstant(std::string_view name, ValueSpec spec) {
  parts_.constants.emplace_back(NamedValue{std::string(name), std::move(spec)});
}

OPVET_INLINE Node& Graph::AddNode(std::string_view name, std::string_view op,
                                  detail::NameList inputs, detail::NameList outputs,
                                  AttributeMap attrs) {
  Node node;
  node.name = name;
  node.op = op;
  node.inputs = std::move(inputs.list);
  node.outputs = std::move(outputs.list);
  node.attrs = std::move(attrs);
  return parts_.nodes.emplace_back(std::move(node));
}

OPVET_INLINE Node& Graph::AddNode() { return parts_.nodes.emplace_back(); }

OPVET_INLINE void Graph::Declare(std::string_view name, ValueSpec spec) {
  parts_.declarations.emplace_back(NamedValue{std::string(name), std::move(spec)});
}

OPVET_INLINE void Graph::AddOutput(std::string_view name, ValueSpec spec) {
  parts_.outputs.emplace_back(NamedValue{std::string(name), std::move(spec)});
}

OPVET_INLINE void Graph::AddGuard(Condition condition) {
  parts_.guards.emplace_back(std::move(condition));
}

OPVET_INLINE Graph& Node::AddSubgraph(std::string_view attr) {
  Subgraph subgraph{std::string(attr), std::make_shared<Graph>()};
  if (subgraphs.size() == subgraphs.capacity()) subgraphs.reserve(2 * subgraphs.size() + 2);
  AttrValue value = AttrValue::Borrow(AttrView(*subgraph.graph));
  value.storage_ = subgraph.graph;
  attrs.Set(subgraph.name, std::move(value));
  return *subgraphs.emplace_back(std::move(subgraph)).graph;
}

OPVET_INLINE Graph::Graph() = default;

OPVET_INLINE Graph::Graph(Graph&& other) noexcept = default;

OPVET_INLINE Graph::Graph(const Graph& other) : parts_(other.parts_) {
  parts_.nodes.Edit([](Node& node) {
    for (const Node::Subgraph& shared : std::exchange(node.subgraphs, {})) {
      node.AddSubgraph(shared.name) = *shared.graph;
    }
  });
}

OPVET_INLINE Graph& Graph::operator=(Graph other) noexcept {
  std::swap(parts_, other.parts_);
  return *this;
}

// Frees the subgraphs through a linked list. That needs neither recursion, so any depth is safe,
// nor memory, which may have run out.
OPVET_INLINE Graph::~Graph() {
  std::shared_ptr<Graph> first;
  const auto detach = [&first](Node& node) {
    if (!node.subgraphs.empty()) node.attrs = {};
    for (; !node.subgraphs.empty(); node.subgraphs.pop_back()) {
      std::shared_ptr<Graph>& graph = node.subgraphs.back().graph;
      if (graph.use_count() != 1) continue;
      graph->next_to_free_ = std::move(first);
      first = std::move(graph);
    }
  };
  parts_.nodes.Edit(detach);
  while (first) {
    const std::shared_ptr<Graph> graph = std::move(first);
    first = std::move(graph->next_to_free_);
    graph->parts_.nodes.Edit(detach);
  }
}

OPVET_INLINE Function& Graph::AddFunction(std::string_view domain, std::string_view name) {
  return parts_.functions.emplace_back(Function{std::string(domain), std::string(name), {}, {}});
}

}  // namespace opvet
