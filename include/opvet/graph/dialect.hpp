#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "opvet/core/callable.hpp"
#include "opvet/core/keyed_list.hpp"
#include "opvet/graph/graph.hpp"
#include "opvet/ops/op_registry.hpp"

namespace opvet {
namespace detail {

using NameSet = KeyedList<std::string>;

/// Allows every name until it is given a set.
using AllowList = Maybe<NameSet>;

inline bool Allows(const AllowList& list, std::string_view name) {
  return !list || list->Find(name) != nullptr;
}

constexpr int64_t FamilyBit(AttrKind kind) {
  if (IsIntegerKind(kind)) kind = AttrKind::kInt64;
  if (IsRealKind(kind)) kind = AttrKind::kDouble;
  return int64_t{1} << static_cast<int>(kind);
}

struct DialectRules {
  std::string name;
  const OpRegistry* registry = nullptr;
  AllowList ops;
  AllowList node_kinds;
  std::optional<int64_t> attr_kinds;  // of `FamilyBit`s; any kind is allowed while it is empty
  NameSet forbidden_ops;
  NameSet ops_with_any_names;
  HeapVector<NameSet> tags;
  HeapVector<std::string> metadata;
  HeapVector<Callable<bool(const Node&)>> unchecked;
  HeapVector<Callable<Report(const Node&)>> node_checks;
  HeapVector<Callable<Report(const Graph&)>> graph_checks;
  bool is_functional = false;
  bool has_closed_scopes = false;
  bool has_loose_names = false;
  bool has_pure_rules = false;
  bool has_traced_shapes = false;
  bool needs_declarations = false;
  bool needs_unique_node_names = true;
};

}  // namespace detail

/// What a graph may hold, beyond sound structure. Everything is allowed until a call says
/// otherwise.
class Dialect {
 public:
  /// `registry` is borrowed. A node is checked by its schema there. One without a schema is an
  /// error if the registry has its domain, and is otherwise left unchecked.
  explicit Dialect(std::string_view name, const OpRegistry* registry = nullptr);

  /// A new dialect that starts with all the rules of this one.
  Dialect Extend(std::string_view name) const;

  const std::string& name() const { return rules_.name; }

  /// Checks nodes by another registry, which is borrowed too.
  Dialect& UseRegistry(const OpRegistry* registry) {
    rules_.registry = registry;
    return *this;
  }

  /// For each `Allow`, the first call allows only what it lists, and later calls allow more.
  Dialect& AllowOps(const detail::NameList& ops) { return Allow(&rules_.ops, ops); }
  Dialect& AllowNodeKinds(const detail::NameList& kinds) {
    return Allow(&rules_.node_kinds, kinds);
  }

  /// A kind covers lists of it, and its other widths. A subgraph is `kOpaque`.
  Dialect& AllowAttrKinds(std::initializer_list<AttrKind> kinds);

  /// These are refused even if they are allowed too.
  Dialect& ForbidOps(const detail::NameList& ops) { return AddNames(&rules_.forbidden_ops, ops); }

  /// No op may write to its inputs.
  Dialect& FunctionalOnly() { return Set(&rules_.is_functional, true); }

  /// Each op's schema has at least one of these tags.
  Dialect& RequireAnyTag(const detail::NameList& tags);

  /// Each node has this key in its metadata.
  Dialect& RequireMetadata(std::string_view key);

  /// Each input and each node's output says what it is.
  Dialect& RequireDeclarations() { return Set(&rules_.needs_declarations, true); }

  /// A subgraph cannot see the values around it, and may reuse their names.
  Dialect& ClosedScopes() { return Set(&rules_.has_closed_scopes, true); }

  /// Sizes are named as exporters name them. Nothing follows from a name outside the inputs, and it
  /// is only a warning if the graph needs a size of 0, or two values for a name.
  Dialect& LooseSizeNames() { return Set(&rules_.has_loose_names, true); }

  /// Schemas look at nothing but a node's attributes and the specs of its inputs, so a node that
  /// repeats an earlier one need not be checked again.
  Dialect& PureRules() { return Set(&rules_.has_pure_rules, true); }

  /// Declared shapes were simplified for the sizes of one trace. So a number in one replaces no
  /// inferred expression, and at given sizes one that no longer fits is a warning. Those of a
  /// subgraph that always runs count as the outermost graph's do.
  Dialect& TracedShapes() { return Set(&rules_.has_traced_shapes, true); }

  /// Two nodes of one graph may have the same name.
  Dialect& AllowRepeatedNodeNames() { return Set(&rules_.needs_unique_node_names, false); }

  /// The same for the nodes of one op.
  Dialect& AllowRepeatedNodeNames(std::string_view op) {
    rules_.ops_with_any_names.Add(op);
    return *this;
  }

  /// No schema is applied to a node that `predicate` accepts; it is counted as unchecked.
  Dialect& LeaveUnchecked(detail::Callable<bool(const Node&)> predicate) {
    return Add(&rules_.unchecked, std::move(predicate));
  }

  /// Runs on each node.
  Dialect& AddCheck(detail::Callable<Report(const Node&)> check) {
    return Add(&rules_.node_checks, std::move(check));
  }

  /// Runs on each graph, subgraphs and functions' bodies included.
  Dialect& AddGraphCheck(detail::Callable<Report(const Graph&)> check) {
    return Add(&rules_.graph_checks, std::move(check));
  }

 private:
  friend class Verifier;

  Dialect& AddNames(detail::NameSet* set, const detail::NameList& names);
  Dialect& Allow(detail::AllowList* list, const detail::NameList& names);

  Dialect& Set(bool* flag, bool value) {
    *flag = value;
    return *this;
  }

  template <typename T, typename Item>
  Dialect& Add(detail::HeapVector<T>* list, Item&& item) {
    list->emplace_back(std::forward<Item>(item));
    return *this;
  }

  detail::DialectRules rules_;
};

}  // namespace opvet

#ifndef OPVET_COMPILED
#include "opvet/graph/dialect.ipp"
#endif
