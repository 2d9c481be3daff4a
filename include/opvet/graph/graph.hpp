// A graph as the verifier reads it. Nothing is checked as it is built.
#pragma once

#include <cstdint>

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "opvet/attrs/attribute_map.hpp"
#include "opvet/core/stable_list.hpp"
#include "opvet/ops/op_registry.hpp"
#include "opvet/ops/value_names.hpp"
#include "opvet/ops/value_spec.hpp"

namespace opvet {

class Graph;
struct Function;

/// An attribute's value, inside a function, that stands for the caller's attribute `name`.
struct AttrRef {
  static constexpr std::string_view kAttrName = "reference";

  std::string name;
};

/// One use of an op. An empty name among its inputs or outputs is an optional one left out.
struct Node {
  struct Subgraph {
    std::string name;
    std::shared_ptr<Graph> graph;
  };

  /// Adds a graph, which is also the attribute `attr`; a schema declares that as a `Graph`.
  inline Graph& AddSubgraph(std::string_view attr);

  std::string name;  ///< may be empty; errors then give its position
  std::string op;
  ValueNames inputs;
  ValueNames outputs;
  AttributeMap attrs;
  std::string domain;
  int64_t version = kLatestVersion;
  std::string kind = "call";
  std::map<std::string, std::string, std::less<>> metadata;
  std::vector<Subgraph> subgraphs;
};

struct NamedValue {
  std::string name;
  ValueSpec spec;
};

using NamedValues = detail::StableList<NamedValue>;

/// Nodes in the order that they run, which pass values by name.
class Graph {
 public:
  static constexpr std::string_view kAttrName = "graph";

  Graph() = default;
  inline Graph(const Graph& other);
  Graph(Graph&&) noexcept = default;
  Graph& operator=(const Graph& other) { return *this = Graph(other); }
  Graph& operator=(Graph&&) noexcept = default;
  inline ~Graph();

  void AddInput(std::string_view name, ValueSpec spec = {}) {
    inputs_.emplace_back(NamedValue{std::string(name), std::move(spec)});
  }

  /// A value that the graph holds itself, such as a weight.
  void AddConstant(std::string_view name, ValueSpec spec) {
    constants_.emplace_back(NamedValue{std::string(name), std::move(spec)});
  }

  /// The reference stays valid as more are added.
  Node& AddNode(std::string_view name, std::string_view op, detail::NameList inputs,
                detail::NameList outputs, AttributeMap attrs = {}) {
    Node& node = AddNode();
    node.name = name;
    node.op = op;
    node.inputs = std::move(inputs.list);
    node.outputs = std::move(outputs.list);
    node.attrs = std::move(attrs);
    return node;
  }

  /// An empty node, to be filled in.
  Node& AddNode() { return nodes_.emplace_back(); }

  /// Says what a value is, to be compared with what is inferred. A name that the graph does not
  /// define is ignored.
  void Declare(std::string_view name, ValueSpec spec) {
    declarations_.emplace_back(NamedValue{std::string(name), std::move(spec)});
  }

  /// `spec` declares it too.
  void AddOutput(std::string_view name, ValueSpec spec = {}) {
    outputs_.emplace_back(NamedValue{std::string(name), std::move(spec)});
  }

  /// An op that is defined by a graph, for the nodes of this graph and of all within it. Only the
  /// outermost graph's functions count. The reference stays valid as more are added.
  inline Function& AddFunction(std::string_view domain, std::string_view name);

  const NamedValues& inputs() const { return inputs_; }
  const NamedValues& constants() const { return constants_; }
  const detail::StableList<Node>& nodes() const { return nodes_; }
  const NamedValues& declarations() const { return declarations_; }
  const NamedValues& outputs() const { return outputs_; }
  const std::vector<std::shared_ptr<Function>>& functions() const { return functions_; }

 private:
  NamedValues inputs_;
  NamedValues constants_;
  detail::StableList<Node> nodes_;
  NamedValues declarations_;
  NamedValues outputs_;
  std::vector<std::shared_ptr<Function>> functions_;
};

/// Its body sees nothing but its inputs, of which a call may leave any out.
struct Function {
  std::string domain;
  std::string name;
  Graph body;
  AttributeMap attrs;  ///< those that a call may give, each with its default or unset
};

inline Graph::Graph(const Graph& other)
    : inputs_(other.inputs_),
      constants_(other.constants_),
      nodes_(other.nodes_),
      declarations_(other.declarations_),
      outputs_(other.outputs_) {
  nodes_.Edit([](Node& node) {
    for (const Node::Subgraph& shared : std::exchange(node.subgraphs, {})) {
      node.AddSubgraph(shared.name) = *shared.graph;
    }
  });
  for (const auto& function : other.functions_) {
    functions_.push_back(std::make_shared<Function>(*function));
  }
}

// With a list of its own, as a graph that is nested too deep to verify must still be freed.
inline Graph::~Graph() {
  std::vector<std::shared_ptr<Graph>> pending;
  const auto detach = [&pending](Graph& graph) {
    graph.nodes_.Edit([&pending](Node& node) {
      for (Node::Subgraph& subgraph : node.subgraphs) pending.push_back(std::move(subgraph.graph));
      node.subgraphs.clear();
    });
  };
  detach(*this);
  while (!pending.empty()) {
    const std::shared_ptr<Graph> graph = std::move(pending.back());
    pending.pop_back();
    if (graph.use_count() == 1) detach(*graph);
  }
}

inline Graph& Node::AddSubgraph(std::string_view attr) {
  subgraphs.push_back({std::string(attr), std::make_shared<Graph>()});
  attrs.Set(attr, AttrValue::Borrow(AttrView(*subgraphs.back().graph)));
  return *subgraphs.back().graph;
}

inline Function& Graph::AddFunction(std::string_view domain, std::string_view name) {
  return *functions_.emplace_back(
      std::make_shared<Function>(Function{std::string(domain), std::string(name), {}, {}}));
}

}  // namespace opvet
