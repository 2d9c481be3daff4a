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
#include "opvet/sizes/condition.hpp"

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
  /// A copy of a `Node`, or of its `attrs`, shares the subgraphs; a copy of a `Graph` has its own.
  struct Subgraph {
    std::string name;
    std::shared_ptr<Graph> graph;
  };

  /// Adds a graph, which is also the attribute `attr`; a schema declares that as a `Graph`.
  Graph& AddSubgraph(std::string_view attr);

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

struct GraphLists {
  NamedValues inputs;
  NamedValues constants;
  StableList<Node> nodes;
  NamedValues declarations;
  NamedValues outputs;
  StableList<Condition> guards;
  StableList<Function> functions;
};

}  // namespace detail

/// Nodes in the order that they run, which pass values by name.
class Graph {
 public:
  static constexpr std::string_view kAttrName = "graph";

  Graph();
  Graph(const Graph& other);
  Graph(Graph&& other) noexcept;
  Graph& operator=(Graph other) noexcept;  // by value, as `other` may be a subgraph of this one
  ~Graph();

  /// A value that the graph is given.
  void AddInput(std::string_view name, ValueSpec spec = {});

  /// A value that the graph holds itself, such as a weight.
  void AddConstant(std::string_view name, ValueSpec spec);

  /// The reference stays valid as more are added.
  Node& AddNode(std::string_view name, std::string_view op, detail::NameList inputs,
                detail::NameList outputs, AttributeMap attrs = {});

  /// An empty node, to be filled in.
  Node& AddNode();

  /// Says what a value is, to be compared with what is inferred. A name that the graph does not
  /// define is ignored.
  void Declare(std::string_view name, ValueSpec spec);

  /// `spec` declares it too.
  void AddOutput(std::string_view name, ValueSpec spec = {});

  /// What the graph demands of its inputs' named sizes, besides what its nodes do. Only the
  /// outermost graph's guards count.
  void AddGuard(Condition condition);

  /// An op that is defined by a graph, for the nodes of this graph and of all within it. Only the
  /// outermost graph's functions count. The reference stays valid as more are added.
  Function& AddFunction(std::string_view domain, std::string_view name);

  /// Each is a list with `size`, `empty`, `begin`, `end`, `front`, `back` and `[]`.
  const detail::NamedValues& inputs() const { return parts_.inputs; }
  const detail::NamedValues& constants() const { return parts_.constants; }
  const detail::StableList<Node>& nodes() const { return parts_.nodes; }
  const detail::NamedValues& declarations() const { return parts_.declarations; }
  const detail::NamedValues& outputs() const { return parts_.outputs; }
  const detail::StableList<Condition>& guards() const { return parts_.guards; }
  const detail::StableList<Function>& functions() const { return parts_.functions; }

 private:
  detail::GraphLists parts_;
  std::shared_ptr<Graph> next_to_free_;
};

/// Its body sees nothing but its inputs, of which a call may leave any out.
struct Function {
  std::string domain;
  std::string name;
  Graph body;
  AttributeMap attrs;  ///< those that a call may give, each with its default or unset
};

}  // namespace opvet

#ifndef OPVET_COMPILED
#include "opvet/graph/graph.ipp"
#endif
