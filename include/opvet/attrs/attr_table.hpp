// All that was declared of one op's attributes, with any mistakes in that.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "opvet/attrs/attr_names.hpp"
#include "opvet/attrs/attr_value.hpp"
#include "opvet/attrs/constraint.hpp"
#include "opvet/attrs/envelope.hpp"
#include "opvet/core/callable.hpp"
#include "opvet/core/inline_vector.hpp"
#include "opvet/core/short_name.hpp"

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
  explicit AttrDecl(const AttrType& declared) : envelope(declared) { type = declared; }

  /// Stops at the first that fails: a callback may rely on the checks before it.
  Report CheckConstraints(std::string_view subject, const AttrView& value) const {
    Report report;
    for (const Constraint& constraint : checks) {
      if (!report.Merge(constraint.check(constraint.state.get(), subject, value)).ok()) break;
    }
    return report;
  }

  Envelope envelope;
  HeapVector<Constraint> checks;
  AttrValue (*convert)(const AttrView&) = nullptr;  ///< to the declared C++ type
};

/// A condition on several attributes.
struct AttrRule {
  std::vector<std::string> names;
  HeapVector<uint32_t> attrs;  ///< as many of `names` as are declared so far
  Callable<Report(const AttrValues&)> check;
  bool reads_values = true;  ///< if not, a tensor that stands in for one does not stop it
};

/// An attribute that a pattern may name.
struct IntegerAttr {
  uint32_t attr;
  uint64_t packed_name;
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
    if (IsIntegerKind(type.kind) && !type.is_list) integers.push_back({attr, PackName(name)});
    required |= uint64_t{1} << attr % 64;
    Refresh();
    return attr;
  }

  OPVET_NOINLINE void AddName(std::string_view name, uint32_t attr, std::string_view help = {}) {
    if (name.empty()) return Mistake("", "an attribute has an empty name");
    if (FindName(name) != kNotFound) return Mistake(name, "is declared twice");
    names.Add({std::string(name), attr, std::string(help)});
    LinkRules();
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

  OPVET_NOINLINE void AddConstraint(uint32_t attr, Constraint&& constraint, bool has_nan_bound) {
    AttrDecl& decl = attrs[attr];
    if (has_nan_bound) return Mistake(decl.name, "has a bound of nan, which no value meets");
    // After a mistake, the default may break a check that this one relies on.
    if (decl.has_default() && mistakes.ok()) {
      BadDefault(constraint.check(constraint.state.get(), decl.name, decl.default_value));
    }
    decl.checks.push_back(std::move(constraint));
  }

  OPVET_NOINLINE void AddCallback(uint32_t attr, Constraint&& callback) {
    attrs[attr].envelope.Close();
    AddConstraint(attr, std::move(callback), /*has_nan_bound=*/false);
  }

  OPVET_NOINLINE void AddRule(std::vector<std::string> rule_names,
                              Callable<Report(const AttrValues&)> check) {
    rules.push_back({std::move(rule_names), {}, std::move(check)});
    is_linked = false;
    LinkRules();
  }

  OPVET_COLD void Mistake(std::string_view name, const char* message) {
    mistakes.Merge(Fault(code::kBadDefinition, name, message));
    Refresh();
  }

  bool is_valid() const { return mistakes.empty() && is_linked; }

  OPVET_COLD Report DefinitionErrors() const {
    Report report = mistakes;
    for (const AttrRule& rule : rules) {
      for (const std::string& name : rule.names) {
        if (FindAttr(name) != kNotFound) continue;
        report.Merge(Fault(code::kBadDefinition, name, "is named by a rule, but is not declared")
                         .WithHelp(Suggest(name).Help()));
      }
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
  InlineVector<IntegerAttr, 2> integers;
  AttrNames names;
  HeapVector<AttrRule> rules;
  HeapVector<std::string> unknown_prefixes;  // of the undeclared names that may pass
  Report mistakes;
  uint64_t required = 0;  // a bit for each attribute, if `can_scan`
  size_t explicit_count = kHighest<size_t>;
  Conversion conversion = Conversion::kLossless;
  bool is_linked = true;  // every name in a rule is declared
  bool can_scan = true;

 private:
  void Refresh() { can_scan = is_valid() && attrs.size() <= 64; }

  /// A rule may come before the attributes that it names.
  void LinkRules() {
    if (std::exchange(is_linked, true)) return;
    for (AttrRule& rule : rules) {
      while (rule.attrs.size() < rule.names.size()) {
        const uint32_t attr = FindAttr(rule.names[rule.attrs.size()]);
        if (attr == kNotFound) break;
        rule.attrs.push_back(attr);
      }
      is_linked = is_linked && rule.attrs.size() == rule.names.size();
    }
    Refresh();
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
};

}  // namespace detail
}  // namespace opvet
