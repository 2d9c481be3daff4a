// What no call can meet, though each part of the schema that a file declared is well formed.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include "opvet/attrs/implication.hpp"
#include "opvet/ops/op_schema.hpp"

namespace opvet::detail {

inline size_t NodeCount(const CheckerTree& tree) {
  size_t count = 1;
  for (const CheckerTree& operand : tree.operands) count += NodeCount(operand);
  return count;
}

/// `must` are checks of values of `type`. The search is quadratic, so it is only made of a few.
inline Report FindContradiction(const std::string& subject, const Trees& must,
                                const AttrType& type) {
  constexpr size_t kMaxNodes = 128;
  Trees trees;
  size_t nodes = 0;
  std::string words;
  for (const CheckerTree* check : must) {
    nodes += NodeCount(*check);
    if (nodes > kMaxNodes) return {};
    AddConjuncts(*check, &trees);
    words += (words.empty() ? "" : " and ") + check->ToString();
  }
  if (trees.empty() || !Implication::IsContradiction(trees, type)) return {};
  return Fail(code::kBadDefinition, subject, "needs {}, which nothing meets", {words});
}

/// An attribute against a check that another part of the schema makes of it.
inline Report FindContradiction(const AttrDecl& attr, const CheckerTree& also) {
  Trees must = TreesOf(attr);
  must.push_back(&also);
  return FindContradiction(attr.name, must, attr.type);
}

/// Of two attributes that exclude each other, both are required, or go together.
inline Report FindContradiction(const AttrTable& attrs, const AttrRule& exclusive) {
  for (const AttrRule& rule : attrs.rules) {
    std::vector<std::string> both;
    for (const std::string& name : exclusive.names) {
      const bool is_in_rule =
          rule.kind == AttrRule::kAllOrNone &&
          std::find(rule.names.begin(), rule.names.end(), name) != rule.names.end();
      if (&rule == &exclusive ? attrs.attrs[attrs.FindAttr(name)].required : is_in_rule)
        both.push_back(name);
    }
    if (both.size() > 1)
      return Fail(code::kBadDefinition, both[0], "excludes `{}`, but must be given with it",
                  {both[1]});
  }
  return {};
}

/// Requires a schema that `ValidateDefinition` accepts.
inline Report FindContradictions(const OpSchema& schema) {
  constexpr size_t kMaxRules = 64;
  const OpSignature& signature = SchemaAccess::Signature(schema);
  const AttrTable& attrs = TableOf(schema.attrs());
  Report report;
  for (const AttrDecl& attr : attrs.attrs) {
    const TypeVariable* variable =
        attr.type == kAttrType<DType> ? signature.variables.Find(attr.name) : nullptr;
    if (variable == nullptr) continue;
    report.Merge(FindContradiction(attr, TreeOf(InEnum(variable->AllDTypes()))));
    if (!attr.has_default() || variable->AllDTypes().contains(attr.default_value.dtype())) continue;
    report.Merge(Fail(code::kBadDefinition, attr.name,
                      "has the default {}, which its type variable does not allow",
                      {attr.default_value}));
  }
  for (const Ports* ports : {&signature.inputs, &signature.outputs}) {
    for (const Port& port : ports->list) {
      if (!port.count_attr.empty())
        report.Merge(FindContradiction(attrs.attrs[attrs.FindAttr(port.count_attr)],
                                       TreeOf(AtLeast(port.min_count()))));
      Trees counts;
      for (const TensorCheck& check : port.checks) {
        if (check.tree().kind == CheckerTree::kElementCountIs)
          counts.push_back(&check.tree().operands[0]);
      }
      report.Merge(FindContradiction(port.name, counts, kLengthType));
    }
  }
  for (size_t i = 0; i < attrs.rules.size() && attrs.rules.size() <= kMaxRules; ++i) {
    if (attrs.rules[i].kind == AttrRule::kMutuallyExclusive)
      report.Merge(FindContradiction(attrs, attrs.rules[i]));
  }
  return report;
}

}  // namespace opvet::detail
