// Looks up PyTorch's operators by name, and parses a node's target.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "opvet/graph/graph.hpp"
#include "opvet/opsets/aten/op_table.hpp"
#include "opvet/opsets/aten/schemas.hpp"

namespace opvet::detail::pt2 {

inline constexpr std::string_view kHigherOrderDomain = "higher_order";
inline constexpr std::string_view kPythonDomain = "python";

// The kinds of node.
inline constexpr std::string_view kOperatorNode = "operator";
inline constexpr std::string_view kHigherOrderNode = "higher-order operator";
inline constexpr std::string_view kListedFunctionNode = "listed function";
inline constexpr std::string_view kOtherFunctionNode = "unlisted function";

class Catalog {
 public:
  /// Made on first use. A schema is built only when a program calls its operator.
  static const Catalog& Get() {
    static const Catalog catalog;
    return catalog;
  }

  const OpRegistry& registry() const { return registry_; }

  /// Null if the table does not have the node's operator.
  const OpEntry* Find(const Node& node) const {
    const auto found = entries_.find(node.domain + '.' + node.op);
    return found == entries_.end() ? nullptr : found->second;
  }

  /// Whether the node is from a newer PyTorch than the table, and uses what the table lacks.
  bool IsTooNew(const Node& node) const {
    if (node.version <= kTableRelease) return false;
    const OpEntry* entry = Find(node);
    if (entry == nullptr || node.kind != kOperatorNode) return entry == nullptr;
    const std::vector<std::string_view> words = SplitWords(entry->parameters);
    const auto given = std::count_if(words.begin(), words.end(), [&](std::string_view word) {
      return node.attrs.contains(Parameter(word).name);
    });
    return static_cast<size_t>(given) < node.attrs.size();
  }

 private:
  Catalog() {
    Add("aten", kAtenOps, AtenSchema);
    Add("prims", kPrimsOps, OperatorSchema);
    Add(kHigherOrderDomain, kHigherOrderOps, HigherOrderSchema);
    Add(kPythonDomain, kPythonOps, FunctionSchema);
  }

  template <typename Entries>
  void Add(std::string_view domain, const Entries& entries,
           OpSchema (*build)(const std::string&, const OpEntry&)) {
    for (const OpEntry& entry : entries) {
      for (const std::string_view word : SplitWords(entry.names)) {
        const std::string name(word);
        entries_[std::string(domain) + '.' + name] = &entry;
        // The table has each name once, so this cannot fail.
        static_cast<void>(registry_.AddLazy(domain, name, 0,
                                            [build, name, &entry] { return build(name, entry); }));
      }
    }
  }

  OpRegistry registry_;
  std::unordered_map<std::string, const OpEntry*> entries_;
};

/// Sets a node's domain, op and kind from a target such as "torch.ops.aten.add.Tensor". False if
/// that names no operator.
inline bool SetOperator(std::string_view target, Node* node) {
  constexpr std::string_view kOps = "torch.ops.";
  constexpr size_t kNone = std::string_view::npos;
  node->kind = kOperatorNode;
  if (const size_t colon = target.find(':'); colon != kNone && target[0] == '#') {
    node->domain = target.substr(0, colon);  // an op added by a serializer extension
    node->op = target.substr(colon + 1);
    return true;
  }
  const size_t dot = target.find('.', kOps.size());
  if (target.substr(0, kOps.size()) != kOps || dot == kNone) return false;
  const std::string_view library = target.substr(kOps.size(), dot - kOps.size());
  const std::string_view op = target.substr(dot + 1);
  const size_t overload = op.find('.');
  node->domain = library == kPythonDomain ? target.substr(0, dot) : library;
  node->op = overload != kNone && op.substr(overload) == ".default" ? op.substr(0, overload) : op;
  if (library == kHigherOrderDomain) node->kind = kHigherOrderNode;
  // Without an overload, the target is the Python function that picks one.
  return library == kHigherOrderDomain || overload != kNone;
}

inline void SetTarget(std::string_view target, int64_t release, Node* node) {
  node->version = release;
  if (SetOperator(target, node)) return;
  node->domain = kPythonDomain;
  node->op = target;
  // A newer PyTorch may allow more functions than the table lists.
  const bool may_be_listed = release > kTableRelease || Catalog::Get().Find(*node) != nullptr;
  node->kind = may_be_listed ? kListedFunctionNode : kOtherFunctionNode;
}

}  // namespace opvet::detail::pt2
