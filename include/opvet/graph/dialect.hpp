#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "opvet/core/hash_index.hpp"
#include "opvet/graph/graph.hpp"
#include "opvet/ops/op_registry.hpp"

namespace opvet {
namespace detail {

class NameSet {
 public:
  void Add(const std::vector<std::string>& names) {
    for (const std::string& name : names) {
      index_.Add(HashOf(name), names_.size());
      names_.push_back(name);
    }
  }

  bool contains(std::string_view name) const {
    return index_.Find(HashOf(name), [&](uint32_t i) { return names_[i] == name; }) != kNotFound;
  }

  const std::vector<std::string>& names() const { return names_; }

 private:
  std::vector<std::string> names_;
  HashIndex index_;
};

constexpr uint32_t FamilyBit(AttrKind kind) {
  if (IsIntegerKind(kind)) kind = AttrKind::kInt64;
  if (IsRealKind(kind)) kind = AttrKind::kDouble;
  return uint32_t{1} << static_cast<uint32_t>(kind);
}

struct DialectRules {
  std::string name;
  const OpRegistry* registry = nullptr;
  std::optional<NameSet> ops;  // each of these three allows anything while it is empty
  std::optional<NameSet> node_kinds;
  std::optional<uint32_t> attr_kinds;
  NameSet forbidden_ops;
  std::vector<std::vector<std::string>> tags;
  std::vector<std::string> metadata;
  std::vector<std::function<bool(const Node&)>> unchecked;
  std::vector<std::function<Report(const Node&)>> node_checks;
  std::vector<std::function<Report(const Graph&)>> graph_checks;
  bool is_functional = false;
  bool has_closed_scopes = false;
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
  explicit Dialect(std::string_view name, const OpRegistry* registry = nullptr) {
    rules_.name = name;
    rules_.registry = registry;
  }

  /// A new dialect that starts with all the rules of this one.
  Dialect Extend(std::string_view name) const {
    Dialect extended = *this;
    extended.rules_.name = name;
    return extended;
  }

  const std::string& name() const { return rules_.name; }

  /// For each `Allow`, the first call allows only what it lists, and later calls allow more.
  Dialect& AllowOps(const detail::NameList& ops) { return Allow(&rules_.ops, ops); }
  Dialect& AllowNodeKinds(const detail::NameList& kinds) {
    return Allow(&rules_.node_kinds, kinds);
  }

  /// A kind covers lists of it, and its other widths. A subgraph is `kOpaque`.
  Dialect& AllowAttrKinds(std::initializer_list<AttrKind> kinds) {
    rules_.attr_kinds = rules_.attr_kinds.value_or(0);
    for (const AttrKind kind : kinds) *rules_.attr_kinds |= detail::FamilyBit(kind);
    return *this;
  }

  Dialect& ForbidOps(const detail::NameList& ops) {
    rules_.forbidden_ops.Add(ops.list);
    return *this;
  }

  /// No op may write to its inputs.
  Dialect& FunctionalOnly() { return Set(&rules_.is_functional, true); }

  /// Each op's schema has at least one of these tags.
  Dialect& RequireAnyTag(detail::NameList tags) { return Add(&rules_.tags, std::move(tags.list)); }

  /// Each node has this key in its metadata.
  Dialect& RequireMetadata(std::string_view key) { return Add(&rules_.metadata, key); }

  /// Each input and each node's output says what it is.
  Dialect& RequireDeclarations() { return Set(&rules_.needs_declarations, true); }

  /// A subgraph cannot see the values around it, and may reuse their names.
  Dialect& ClosedScopes() { return Set(&rules_.has_closed_scopes, true); }

  Dialect& AllowRepeatedNodeNames() { return Set(&rules_.needs_unique_node_names, false); }

  /// No schema is applied to a node that `predicate` accepts; it is counted as unchecked.
  Dialect& LeaveUnchecked(std::function<bool(const Node&)> predicate) {
    return Add(&rules_.unchecked, std::move(predicate));
  }

  /// Runs on each node.
  Dialect& AddCheck(std::function<Report(const Node&)> check) {
    return Add(&rules_.node_checks, std::move(check));
  }

  /// Runs on each graph, subgraphs and functions' bodies included.
  Dialect& AddGraphCheck(std::function<Report(const Graph&)> check) {
    return Add(&rules_.graph_checks, std::move(check));
  }

 private:
  friend class Verifier;

  Dialect& Allow(std::optional<detail::NameSet>* allowed, const detail::NameList& names) {
    (*allowed ? **allowed : allowed->emplace()).Add(names.list);
    return *this;
  }

  Dialect& Set(bool* flag, bool value) {
    *flag = value;
    return *this;
  }

  template <typename T, typename Item>
  Dialect& Add(std::vector<T>* list, Item&& item) {
    list->emplace_back(std::forward<Item>(item));
    return *this;
  }

  detail::DialectRules rules_;
};

}  // namespace opvet
