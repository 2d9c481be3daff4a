// The declarations of one op's attributes, and any mistakes in them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "opvet/attrs/accept_set.hpp"
#include "opvet/attrs/attr_names.hpp"
#include "opvet/attrs/attr_value.hpp"
#include "opvet/attrs/constraint.hpp"
#include "opvet/core/callable.hpp"
#include "opvet/core/keyed_list.hpp"

namespace opvet {

class AttrValues;

/// One declared attribute, as `OpAttrChecker::attributes()` lists it.
struct AttrInfo {
  std::string name;
  std::string doc;
  AttrType type;
  AttrValue default_value = std::nullopt;  ///< unset if there is none
  std::vector<std::string> aliases;
  std::string constraints;  ///< in words: "length 2 and each > 0"
  std::string deprecation_help;
  bool required = true;
  bool deprecated = false;
  bool extra = false;           ///< marked `AsExtra`
  bool quant = false;           ///< marked `AsQuant`
  bool support_tensor = false;  ///< marked `SupportTensor`

  bool has_default() const { return default_value.kind() != AttrKind::kUnset; }
};

namespace detail {

template <typename T>
AttrValue ConvertToValue(const AttrView& value) {
  return AttrValue(Convert<T>(value));
}

OPVET_COLD inline Report MissingAttr(std::string_view name, const AttrType& type) {
  return Mismatch(code::kMissingAttribute, name, "is missing, expected {1}", {"", type});
}

struct AttrDecl : AttrInfo {
  explicit AttrDecl(const AttrType& declared) : accepted(declared) { type = declared; }

  /// Stops at the first that fails: a callback may rely on the checks before it.
  Report CheckConstraints(std::string_view subject, const AttrView& value) const {
    Report report;
    for (const Constraint& constraint : checks) {
      if (!report.Merge(constraint.apply(constraint.checker.get(), subject, value)).ok()) break;
    }
    return report;
  }

  AcceptSet accepted;
  HeapVector<Constraint> checks;
  AttrValue (*convert)(const AttrView&) = nullptr;  ///< to the declared C++ type
};

/// A condition on several attributes.
struct AttrRule {
  std::vector<std::string> names;

  Callable<Report(const AttrValues&)> check;
  bool reads_values = true;  ///< if not, a tensor that stands in for one does not stop it
};

struct AttrTable {
  uint32_t FindName(std::string_view name) const { return names.Find(name).name; }
  OPVET_ALWAYS_INLINE uint32_t FindAttr(std::string_view name) const {
    return names.Find(name).attr;
  }

  OPVET_NOINLINE uint32_t Declare(std::string_view name, std::string_view doc, const AttrType& type,
                                  AttrValue (*convert)(const AttrView&)) {
    const auto attr = static_cast<uint32_t>(attrs.size());
    AttrDecl& decl = attrs.emplace_back(type);
    decl.name = name;
    decl.doc = doc;
    decl.convert = convert;
    if (IsIntegerKind(type.kind) && !type.is_list) integers.push_back(attr);
    required |= uint64_t{1} << attr % 64;
    Refresh();
    return attr;
  }

  OPVET_NOINLINE void AddName(std::string_view name, uint32_t attr, std::string_view help = {}) {
    if (name.empty()) return Mistake("", "an attribute has an empty name");
    if (FindName(name) != kNotFound) return Mistake(name, "is declared twice");
    names.Add({std::string(name), attr, std::string(help)});
    if (attr != kNotFound && awaited_.Find(name) != nullptr) --undeclared_count_;
    Refresh();
  }

  void SetOptional(uint32_t attr) {
    attrs[attr].required = false;
    required &= ~(uint64_t{1} << attr % 64);
  }

  OPVET_NOINLINE void SetDefault(uint32_t attr, const AttrView& value) {
    AttrDecl& decl = attrs[attr];
    SetOptional(attr);
    if (decl.has_default()) return Mistake(decl.name, "has two defaults");
    if (!Fits(value, decl.type)) {
      return BadDefault(ExplainMisfit(decl.name, value, decl.type, Conversion::kLossless));
    }
    decl.default_value = decl.convert(value);
    BadDefault(decl.CheckConstraints(decl.name, decl.default_value));
  }

  OPVET_NOINLINE void AddConstraint(uint32_t attr, std::shared_ptr<void>&& checker,
                                    Constraint::Apply apply, CheckerTree&& tree) {
    AttrDecl& decl = attrs[attr];
    if (HasNanBound(tree)) return Mistake(decl.name, "has a bound of nan, which no value meets");
    // After a mistake, the default may break a check that this one relies on.
    if (decl.has_default() && mistakes.ok()) {
      BadDefault(apply(checker.get(), decl.name, decl.default_value));
    }
    decl.accepted.Narrow(tree);
    needs_values = needs_values || decl.accepted.empty();
    decl.checks.push_back({std::move(checker), apply, std::move(tree)});
  }

  /// A rule may come before the attributes that it names.
  OPVET_NOINLINE void AddRule(AttrRule rule) {
    for (const std::string& name : rule.names) {
      if (FindAttr(name) != kNotFound || awaited_.Find(name) != nullptr) continue;
      awaited_.Add(name);
      ++undeclared_count_;
    }
    rules.push_back(std::move(rule));
    needs_values = true;
    Refresh();
  }

  OPVET_COLD void Mistake(std::string_view name, const char* message) {
    mistakes.Merge(Fault(code::kBadDefinition, name, message));
    Refresh();
  }

  bool is_valid() const { return mistakes.empty() && undeclared_count_ == 0; }

  OPVET_COLD Report DefinitionErrors() const {
    Report report = mistakes;
    for (const std::string& name : awaited_) {
      if (FindAttr(name) != kNotFound) continue;
      const std::string help = ReportEditor::IsFull(report) ? "" : Suggest(name).Help();
      report.Merge(Fault(code::kBadDefinition, name, "is named by a rule, but is not declared")
                       .WithHelp(help));
    }
    return std::move(report).WithOp(op).WithRole("attribute");
  }

  Suggestion Suggest(std::string_view name) const {
    Suggestion suggestion(name);
    for (const AttrName& known : names) {
      if (known.attr != kNotFound) suggestion.Consider(known.text);
    }
    return suggestion;
  }

  std::string op;
  HeapVector<AttrDecl> attrs;
  HeapVector<uint32_t> integers;  // the attributes that a pattern may name
  AttrNames names;
  HeapVector<AttrRule> rules;
  HeapVector<std::string> unknown_prefixes;  // of the undeclared names that may pass
  Report mistakes;
  uint64_t required = 0;  // a bit for each attribute, if `can_scan`
  size_t explicit_count = kHighest<size_t>;
  Conversion conversion = Conversion::kLossless;
  bool needs_values = false;  // after the scan, for a rule or a lambda
  bool can_scan = true;

 private:
  void Refresh() { can_scan = is_valid() && attrs.size() <= 64; }

  static bool HasNanBound(const CheckerTree& tree) {
    if (tree.kind == CheckerTree::kNumber) return IsNan(tree.number.real());
    return tree.kind != CheckerTree::kInEnum &&
           std::any_of(tree.operands.begin(), tree.operands.end(), HasNanBound);
  }

  void BadDefault(const Report& report) {
    for (Diagnostic diagnostic : report) {
      if (diagnostic.severity != Severity::kError) continue;
      diagnostic.code = code::kBadDefinition;
      diagnostic.message = "has a default that " + diagnostic.message;
      mistakes.Add(std::move(diagnostic));
    }
    Refresh();
  }

  KeyedList<std::string> awaited_;  // the names that a rule used before they were declared
  size_t undeclared_count_ = 0;     // of those
};

}  // namespace detail
}  // namespace opvet
