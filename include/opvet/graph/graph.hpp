// A graph as the verifier reads it. Nothing is checked as it is built.
#pragma once

#include <cstdint>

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
  /// A copy of a `Node` shares its subgraphs; a copy of a `Graph` has its own.
  struct Subgraph {
    std::string name;
    std::shared_ptr<Graph> graph;
  };

  /// Adds a graph, which is also the attribute `attr`; a schema declares that as a `Graph`.
  OPVET_LAZY Graph& AddSubgraph(std::string_view attr);

  std::string name;  ///< may be empty; errors then give its position
  std::string op;
  ValueNames inputs;
  ValueNames outputs;
  AttributeMap attrs;
  std::string domain;
  int64_t version = kLatestVersion;  ///< of the domain, to find its schema by
  std::string kind = "call";         ///< for `Dialect::AllowNodeKinds`
  AttributeMap metadata;             ///< what is no attribute of the op, such as a stack trace
  std::vector<Subgraph> subgraphs;
};

/// A value of a graph, and what is known of it.
struct NamedValue {
  std::string name;
  ValueSpec spec;
};

namespace detail {

using NamedValues = StableList<NamedValue>;

/// A graph's nodes, which own their subgraphs.
template <typename Owner>
struct NodeList : StableList<Node> {
  NodeList() = default;
  NodeList(NodeList&&) noexcept = default;
  NodeList& operator=(NodeList&&) noexcept = default;
  NodeList& operator=(const NodeList& other) { return *this = NodeList(other); }

  NodeList(const NodeList& other) : StableList<Node>(other) {
    Edit([](Node& node) {
      for (const Node::Subgraph& shared : std::exchange(node.subgraphs, {})) {
        static_cast<Owner&>(node.AddSubgraph(shared.name)) = *shared.graph;
      }
    });
  }

  // With a list of its own, as a graph that is nested too deep to verify must still be freed.
  ~NodeList() {
    HeapVector<std::shared_ptr<Owner>> pending;
    const auto detach = [&pending](Node& node) {
      for (Node::Subgraph& subgraph : node.subgraphs) pending.push_back(std::move(subgraph.graph));
      node.subgraphs.clear();
    };
    Edit(detach);
    while (!pending.empty()) {
      const std::shared_ptr<Owner> graph = std::move(pending.back());
      pending.pop_back();
      if (graph.use_count() == 1) graph->nodes_.Edit(detach);
    }
  }
};

}  // namespace detail

/// Nodes in the order that they run, which pass values by name.
class Graph {
 public:
  static constexpr std::string_view kAttrName = "graph";

  /// A value that the graph is given.
  OPVET_LAZY void AddInput(std::string_view name, ValueSpec spec = {}) {
    inputs_.emplace_back(NamedValue{std::string(name), std::move(spec)});
  }

  /// A value that the graph holds itself, such as a weight.
  OPVET_LAZY void AddConstant(std::string_view name, ValueSpec spec) {
    constants_.emplace_back(NamedValue{std::string(name), std::move(spec)});
  }

  /// The reference stays valid as more are added.
  OPVET_LAZY Node& AddNode(std::string_view name, std::string_view op, detail::NameList inputs,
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
  OPVET_LAZY Node& AddNode() { return nodes_.emplace_back(); }

  /// Says what a value is, to be compared with what is inferred. A name that the graph does not
  /// define is ignored.
  OPVET_LAZY void Declare(std::string_view name, ValueSpec spec) {
    declarations_.emplace_back(NamedValue{std::string(name), std::move(spec)});
  }

  /// `spec` declares it too.
  OPVET_LAZY void AddOutput(std::string_view name, ValueSpec spec = {}) {
    outputs_.emplace_back(NamedValue{std::string(name), std::move(spec)});
  }

  /// An op that is defined by a graph, for the nodes of this graph and of all within it. Only the
  /// outermost graph's functions count. The reference stays valid as more are added.
  OPVET_LAZY Function& AddFunction(std::string_view domain, std::string_view name);

  /// Each is a list with `size`, `empty`, `begin`, `end`, `front`, `back` and `[]`.
  const detail::NamedValues& inputs() const { return inputs_; }
  const detail::NamedValues& constants() const { return constants_; }
  const detail::StableList<Node>& nodes() const { return nodes_; }
  const detail::NamedValues& declarations() const { return declarations_; }
  const detail::NamedValues& outputs() const { return outputs_; }
  const detail::StableList<Function>& functions() const { return functions_; }

 private:
  friend struct detail::NodeList<Graph>;

  detail::NamedValues inputs_;
  detail::NamedValues constants_;
  detail::NodeList<Graph> nodes_;
  detail::NamedValues declarations_;
  detail::NamedValues outputs_;
  detail::StableList<Function> functions_;
};

/// Its body sees nothing but its inputs, of which a call may leave any out.
struct Function {
  std::string domain;
  std::string name;
  Graph body;
  AttributeMap attrs;  ///< those that a call may give, each with its default or unset
};

template <typename>
Graph& Node::AddSubgraph(std::string_view attr) {
  subgraphs.push_back({std::string(attr), std::make_shared<Graph>()});
  attrs.Set(attr, AttrValue::Borrow(AttrView(*subgraphs.back().graph)));
  return *subgraphs.back().graph;
}

template <typename>
Function& Graph::AddFunction(std::string_view domain, std::string_view name) {
  return functions_.emplace_back(Function{std::string(domain), std::string(name), {}, {}});
}

}  // namespace opvet
