// What a dialect demands of one node, whatever values flow through it.
#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "opvet/graph/codes.hpp"
#include "opvet/graph/dialect.hpp"

namespace opvet::detail {

class NodeChecker {
 public:
  struct Verdict {
    const OpSchema* schema = nullptr;
    bool is_refused = false;  ///< with no schema and not refused, the node is unchecked
  };

  NodeChecker(const DialectRules& rules, const Node& node) : rules_(rules), node_(node) {}

  /// Finds the node's schema. A call of a function has none, and need not be on the list of allowed
  /// ops, as those in its body must. `is_full` says that an error will only be counted.
  Verdict FindSchema(bool is_function, bool is_full, Report* report) const {
    if (!Allows(rules_.node_kinds, node_.kind)) {
      report->Merge(Mismatch(
          code::kKindNotAllowed, "", "is of the kind {0}, expected {1} in the dialect `{2}`",
          {Quote(node_.kind), InEnum(*rules_.node_kinds).Describe(), rules_.name}));
      return {nullptr, true};
    }
    if ((!is_function && !Allows(rules_.ops, node_.op)) ||
        rules_.forbidden_ops.Find(node_.op) != nullptr) {
      report->Merge(Refuse(code::kOpNotAllowed, "is not allowed in the dialect `{}`"));
      return {nullptr, true};
    }
    for (const auto& leaves_unchecked : rules_.unchecked) {
      if (leaves_unchecked(node_)) return {};
    }
    const OpRegistry* registry = rules_.registry;
    if (registry == nullptr || is_function) return {};
    if (const OpSchema* schema = registry->FindOrNull(node_.domain, node_.op, node_.version)) {
      return {schema};
    }
    if (!registry->HasDomain(node_.domain)) return {};
    report->Merge(registry->ExplainMissing(node_.domain, node_.op, node_.version, !is_full));
    return {nullptr, true};
  }

  /// `schema` may be null.
  Report Check(const OpSchema* schema) const {
    Report report = schema != nullptr ? CheckSchema(*schema) : Report();
    for (const std::string& key : rules_.metadata) {
      if (node_.metadata.Has(key)) continue;
      report.Merge(Fail(code::kMissingMetadata, key, "is missing, but the dialect `{}` requires it",
                        {rules_.name})
                       .WithRole("metadata"));
    }
    if (rules_.attr_kinds) {
      for (const auto& [name, value] : node_.attrs) {
        if (IsAllowed(value)) continue;
        report.Merge(Fail(code::kKindNotAllowed, name,
                          "is {}, which the dialect `{}` does not allow",
                          {value.type(), rules_.name})
                         .WithRole("attribute"));
      }
    }
    for (const auto& check : rules_.node_checks) report.Merge(check(node_));
    return report;
  }

 private:
  OPVET_COLD Report Refuse(std::string_view code, const char* pattern, Text detail = {}) const {
    return Fail(code, node_.op, pattern, {rules_.name, detail}).WithRole("op");
  }

  Report CheckSchema(const OpSchema& schema) const {
    if (rules_.is_functional && schema.is_mutating()) {
      return Refuse(code::kNotFunctional, "writes to an input, but the dialect `{}` is functional");
    }
    for (const NameSet& tags : rules_.tags) {
      bool is_tagged = false;
      for (const std::string& tag : tags) is_tagged = is_tagged || schema.HasTag(tag);
      if (!is_tagged) {
        return Refuse(code::kMissingTag, "lacks the tag that the dialect `{}` requires: {}",
                      InEnum(tags).Describe());
      }
    }
    return {};
  }

  bool IsAllowed(const AttrView& value) const {
    if (value.kind() == AttrKind::kUnset || value.original<AttrRef>() != nullptr) return true;
    if (value.kind() != AttrKind::kMixed) {
      return (*rules_.attr_kinds & FamilyBit(value.kind())) != 0;
    }
    for (const AttrView element : value) {
      if (element.is_list() || !IsAllowed(element)) return false;
    }
    return true;
  }

  const DialectRules& rules_;
  const Node& node_;
};

}  // namespace opvet::detail
