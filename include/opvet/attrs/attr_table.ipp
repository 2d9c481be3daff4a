#pragma once

#include <algorithm>
#include <utility>

#include "opvet/attrs/attr_table.hpp"

namespace opvet::detail {

OPVET_INLINE Report MissingAttr(std::string_view name, const AttrType& type) {
  return Mismatch(code::kMissingAttribute, name, "is missing, expected {1}", {"", type});
}

/// Only an optional attribute may refer to no tensor, and no element of a list.
inline Report FindNullTensors(const AttrDecl& decl, std::string_view name, const AttrView& value) {
  const auto refuse = [](std::string_view subject) {
    return Fail(code::kMissingTensor, subject, "refers to no tensor");
  };
  if (!value.is_list())
    return decl.required && !value.tensor().is_present() ? refuse(name) : Report();
  ElementErrors errors;
  for (size_t i = 0; i < value.size(); ++i) {
    if (!value[i].tensor().is_present()) errors.Add([&] { return refuse(Indexed(name, i)); });
  }
  return errors.Finish();
}

/// Where one value stood for a list, the faults of its copies are one fault, of that value.
OPVET_COLD inline Report BlameSingle(const Report& report, const std::string& name) {
  Report merged;
  bool has_element_error = false;
  for (Diagnostic diagnostic : report) {
    if (diagnostic.subject.rfind(name + '[', 0) == 0) {
      if (has_element_error) continue;
      has_element_error = diagnostic.severity == Severity::kError;
      diagnostic.subject = name;
    }
    merged.Add(std::move(diagnostic));
  }
  return merged.ok() == report.ok() ? merged : report;
}

OPVET_INLINE uint32_t AttrTable::Declare(std::string_view name, std::string_view doc,
                                         const AttrType& type,
                                         AttrValue (*convert)(const AttrView&)) {
  const auto attr = static_cast<uint32_t>(attrs.size());
  AttrDecl& decl = attrs.emplace_back(type);
  decl.name = name;
  decl.doc = doc;
  decl.convert = convert;
  if (IsIntegerKind(type.kind) && !type.is_list) integers.push_back({attr, PackName(name)});
  if (type.kind == AttrKind::kDType && !type.is_list) dtypes.push_back(attr);
  required |= uint64_t{1} << attr % 64;
  Refresh();
  return attr;
}

OPVET_INLINE void AttrTable::AddName(std::string_view name, uint32_t attr, std::string_view help) {
  if (name.empty()) return Mistake("", "an attribute has an empty name");
  if (FindName(name) != kNotFound) return Mistake(name, "is declared twice");
  names.Add({std::string(name), attr, std::string(help)});
  if (attr != kNotFound && awaited_.Find(name) != nullptr) --undeclared_count_;
  Refresh();
}

OPVET_INLINE void AttrTable::SetDefault(uint32_t attr, const AttrView& value) {
  AttrDecl& decl = attrs[attr];
  SetOptional(attr);
  if (decl.has_default()) return Mistake(decl.name, "has two defaults");
  if (value.kind() == AttrKind::kUnset && decl.type.kind == AttrKind::kOpaque) return;  // null
  if (!Fits(value, decl.type)) {
    return BadDefault(ExplainMisfit(decl.name, value, decl.type, Conversion::kLossless));
  }
  decl.default_value = decl.convert(value);
  BadDefault(decl.CheckConstraints(decl.name, decl.default_value));
}

OPVET_INLINE void AttrTable::AddConstraint(uint32_t attr, std::shared_ptr<void>&& checker,
                                           Constraint::Apply apply, CheckerTree&& tree) {
  AttrDecl& decl = attrs[attr];
  if (HasNanBound(tree)) return Mistake(decl.name, "has a bound of nan, which no value meets");
  // After a mistake, the default may break a check that this one relies on.
  if (decl.has_default() && mistakes.ok()) {
    BadDefault(apply(checker.get(), decl.name, decl.default_value));
  }
  decl.accepted.Narrow(tree);
  decl.checkers.push_back({std::move(checker), apply, std::move(tree)});
}

OPVET_INLINE void AttrTable::AddEnumName(uint32_t attr, std::string_view name,
                                         const AttrValue& value) {
  AttrDecl& decl = attrs[attr];
  EnumTable& enums = decl.enums;
  if (enums.FindName(name) != nullptr) {
    return Mistake(decl.name, "has the enum name {} twice", {Quote(name)});
  }
  enums.names.push_back({std::string(name), value});
  // The integers of `DType` are opvet's own, and mean nothing to a host.
  if (enums.has_host_codes || decl.type.kind == AttrKind::kDType) return;
  if (enums.CodeOf(value) == nullptr) enums.codes.push_back({enums.underlying(value), value});
}

OPVET_INLINE void AttrTable::AddEnumCode(uint32_t attr, int64_t code, const AttrValue& value) {
  EnumTable& enums = attrs[attr].enums;
  if (!std::exchange(enums.has_host_codes, true)) enums.codes.clear();
  if (enums.FindCode(code) != nullptr) {
    return Mistake(attrs[attr].name, "has the enum code {} twice", {code});
  }
  enums.codes.push_back({code, value});
}

OPVET_INLINE void AttrTable::AllowSingle(uint32_t attr, int64_t count) {
  AttrDecl& decl = attrs[attr];
  if (count < 1 || (decl.type.length >= 0 && count != decl.type.length)) {
    return Mistake(decl.name, "lets one value stand for {} elements, expected {}",
                   {count, decl.type.length >= 0 ? Show(decl.type.length) : "at least 1"});
  }
  decl.single_count = static_cast<size_t>(count);
}

OPVET_INLINE void AttrTable::AddRule(AttrRule rule) {
  for (const std::string& name : rule.names) {
    if (FindAttr(name) != kNotFound || awaited_.Find(name) != nullptr) continue;
    awaited_.Add(name);
    ++undeclared_count_;
  }
  rules.push_back(std::move(rule));
  Refresh();
}

OPVET_INLINE void AttrTable::Mistake(std::string_view name, const char* pattern, Texts args) {
  mistakes.Merge(Fail(code::kBadDefinition, name, pattern, args));
  Refresh();
}

OPVET_INLINE Report AttrTable::CheckValue(uint32_t attr, GivenAttr* given, AttrArena* arena) const {
  const AttrDecl& decl = attrs[attr];
  const AttrView& value = given->value;
  const std::string& name = names[given->name].text;
  Report report = decode == nullptr ? Report() : decode(*this, decl, given, arena);
  if (OPVET_LIKELY(report.ok() && Fits(value, decl.type, conversion))) {
    if (decl.type.kind == AttrKind::kTensor) report = FindNullTensors(decl, name, value);
    if (report.ok()) report.Merge(decl.CheckConstraints(name, value));
    if (OPVET_UNLIKELY(given->was_single && !report.empty())) report = BlameSingle(report, name);
  } else if (report.ok() && value.kind() != AttrKind::kDeferred) {
    report = decl.check_misfit(name, value, decl.type, conversion);
  }
  if (OPVET_UNLIKELY(decl.deprecated)) {
    report.Merge(
        Warn(code::kDeprecatedAttribute, name, "is deprecated").WithHelp(decl.deprecation_help));
  }
  return report;
}

OPVET_INLINE Report AttrTable::CheckValues(uint64_t pending, GivenAttr* given,
                                           bool explicit_only) const {
  AttrArena arena;
  Report report;
  for (; pending != 0; pending &= pending - 1) {
    const auto attr = static_cast<uint32_t>(__builtin_ctzll(pending));
    if (explicit_only && attr >= explicit_count) break;
    report.Merge(CheckValue(attr, &given[attr], &arena));
  }
  report.WithRole("attribute").WithOp(op);
  return report;
}

OPVET_INLINE Report AttrTable::DefinitionErrors() const {
  Report report = mistakes;
  for (const std::string& name : awaited_) {
    if (FindAttr(name) != kNotFound) continue;
    const std::string help = ReportEditor::IsFull(report) ? "" : Suggest(name).Help();
    report.Merge(
        Fail(code::kBadDefinition, name, "is named by a rule, but is not declared").WithHelp(help));
  }
  return std::move(report).WithOp(op).WithRole("attribute");
}

OPVET_INLINE bool AttrTable::HasUnknownPrefix(std::string_view name) const {
  return std::any_of(
      unknown_prefixes.begin(), unknown_prefixes.end(),
      [name](const std::string& prefix) { return name.substr(0, prefix.size()) == prefix; });
}

OPVET_INLINE Suggestion AttrTable::Suggest(std::string_view name) const {
  Suggestion suggestion(name);
  for (const AttrName& known : names) {
    if (known.attr != kNotFound) suggestion.Consider(known.text);
  }
  return suggestion;
}

OPVET_INLINE void AttrTable::BadDefault(const Report& report) {
  for (Diagnostic diagnostic : report) {
    if (diagnostic.severity != Severity::kError) continue;
    diagnostic.code = code::kBadDefinition;
    diagnostic.message = "has a default that " + diagnostic.message;
    mistakes.Add(std::move(diagnostic));
  }
  Refresh();
}

OPVET_INLINE bool AttrTable::HasNanBound(const CheckerTree& tree) {
  if (tree.kind == CheckerTree::kNumber) return IsNan(tree.number.real());
  return tree.kind != CheckerTree::kInEnum &&
         std::any_of(tree.operands.begin(), tree.operands.end(), HasNanBound);
}

}  // namespace opvet::detail
