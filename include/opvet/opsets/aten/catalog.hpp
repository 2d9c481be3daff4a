// Looks up PyTorch's operators by name.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <unordered_map>

#include "opvet/graph/graph.hpp"
#include "opvet/opsets/aten/functions.hpp"
#include "opvet/opsets/aten/higher_order.hpp"
#include "opvet/opsets/aten/op_table.hpp"
#include "opvet/opsets/aten/rules/families.hpp"
#include "opvet/opsets/aten/schemas.hpp"
#include "opvet/opsets/aten/variants.hpp"

namespace opvet::aten::detail {

inline constexpr std::string_view kHigherOrderDomain = "higher_order";
inline constexpr std::string_view kPythonDomain = "python";

// The kinds of node.
inline constexpr std::string_view kOperatorNode = "operator";
inline constexpr std::string_view kHigherOrderNode = "higher-order operator";
inline constexpr std::string_view kListedFunctionNode = "listed function";
inline constexpr std::string_view kOtherFunctionNode = "unlisted function";

/// Null if `find` has none. TorchScript's overloads for numbers, strings and lists share their
/// names with operators, so only one that gives tensors takes the rule of its whole name.
inline rules::Rule RuleOf(const Operator& op,
                          rules::Rule (*find)(std::string_view) = rules::FindRule) {
  const bool has_overload = Contains(op.base, ".");
  const std::string overload = std::string(op.base) + (has_overload ? "" : ".default");
  if (const rules::Rule rule = find(overload)) return rule;
  const std::string_view results = op.entry->results;
  const bool gives_tensors = Contains(results, "T") || results == "L";
  if (!gives_tensors && !Contains(op.entry->parameters, "*!")) return nullptr;
  return find(op.base.substr(0, op.base.find('.')));
}

inline OpSchema AtenSchema(const Operator& op) {
  OpSchema schema = SchemaOf(op);
  schema.AddShapeRule(VariantRule(op, RuleOf(op)));
  const rules::Rule extremes = RuleOf(op, rules::FindExtremeRule);
  if (extremes != nullptr && RuleOf(op) != nullptr && !op.entry->Has('m'))
    schema.AddShapeRule(extremes);
  return schema;
}

inline OpSchema PrimsSchema(const Operator& op) {
  OpSchema schema = SchemaOf(op);
  schema.AddShapeRule(VariantRule(op, nullptr));
  return schema;
}

class Catalog {
 public:
  /// Made on first use. A schema is built only when a program calls its operator.
  static const Catalog& Get() {
    static const Catalog catalog;
    return catalog;
  }

  const OpRegistry& registry() const { return registry_; }

  /// Null if the table does not have the operator.
  const Operator* Find(std::string_view domain, std::string_view op) const {
    const auto found = operators_.find(std::string(domain) + '.' + std::string(op));
    return found == operators_.end() ? nullptr : &found->second;
  }

  /// Whether the node uses what the table lacks, but its own PyTorch may have had.
  bool CannotJudge(const Node& node) const {
    if (!registry_.HasDomain(node.domain)) return false;
    // Inductor adds to `prims` when it is imported.
    if (node.domain == "prims" && Find(node.domain, node.op) == nullptr) return true;
    if (node.version == kTableRelease || node.version == 0) return false;
    const Operator* op = Find(node.domain, node.op);
    if (op == nullptr) return true;
    if (node.kind == kHigherOrderNode) return !HasKnownForm(node);
    if (node.kind != kOperatorNode) return false;
    const std::vector<Parameter> parameters = op->parameters();
    return std::any_of(node.attrs.begin(), node.attrs.end(), [&](const AttributeMap::Entry& attr) {
      const auto is_it = [&](const Parameter& parameter) { return parameter.name == attr.name; };
      return !Contains(attr.name, "(") && std::none_of(parameters.begin(), parameters.end(), is_it);
    });
  }

 private:
  Catalog() {
    Add("aten", kAtenOps, AtenSchema);
    Add("prims", kPrimsOps, PrimsSchema);
    Add(kHigherOrderDomain, kHigherOrderOps, HigherOrderSchema);
    Add(kPythonDomain, kPythonOps, FunctionSchema);
  }

  template <typename Entries>
  void Add(std::string_view domain, const Entries& entries, OpSchema (*build)(const Operator&)) {
    for (const OpEntry& entry : entries) {
      for (const std::string_view word : Split(entry.names)) {
        const Operator op(entry, word);
        operators_.emplace(std::string(domain) + '.' + std::string(op.name), op);
        // The table has each name once, so this cannot fail.
        static_cast<void>(registry_.AddLazy(domain, op.name, 0, [build, op] { return build(op); }));
      }
    }
  }

  OpRegistry registry_;
  std::unordered_map<std::string, Operator> operators_;
};

}  // namespace opvet::aten::detail
