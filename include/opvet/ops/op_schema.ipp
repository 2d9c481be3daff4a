#pragma once

#include <algorithm>
#include <memory>

#include "opvet/ops/op_schema.hpp"
#include "opvet/ops/schema_markdown.hpp"
#include "opvet/ops/schema_pass.hpp"

namespace opvet {

OPVET_INLINE OpSchema::PortOptions OpSchema::PortOptions::Variadic(size_t min_count) {
  if (index_ + 1 != ports_->list.size()) ports_->is_irregular = true;
  return Set(&detail::Port::is_variadic, true).Set(&detail::Port::group_size, min_count);
}

OPVET_INLINE OpSchema::PortOptions OpSchema::PortOptions::CountFrom(std::string_view attr) {
  if (attr.empty()) schema_->Mistake(ports_->list[index_].name, "is counted by an empty name");
  if (!ports_->list[index_].is_variadic) Variadic(0);
  ports_->is_irregular = true;
  return Set(&detail::Port::count_attr, std::string(attr));
}

OPVET_INLINE OpSchema::PortOptions OpSchema::PortOptions::ReadsElements() {
  if (ports_->is_output)
    schema_->Mistake(ports_->list[index_].name, "is an output, which has no elements yet");
  return Set(&detail::Port::reads_elements, true);
}

OPVET_INLINE void OpSchema::PortOptions::AddCheck(detail::TensorCheck check) {
  if (ports_->is_output)
    schema_->Mistake(ports_->list[index_].name, "is an output, which has no tensor yet");
  ports_->list[index_].checks.push_back(std::move(check));
}

OPVET_INLINE OpSchema::OpSchema(std::string_view name, std::string_view doc)
    : attrs_(name), doc_(doc) {}

OPVET_INLINE OpSchema::OpSchema(const OpSchema& other) = default;

OPVET_INLINE OpSchema::OpSchema(OpSchema&& other) noexcept = default;

OPVET_INLINE OpSchema& OpSchema::operator=(const OpSchema& other) = default;

OPVET_INLINE OpSchema& OpSchema::operator=(OpSchema&& other) noexcept = default;

OPVET_INLINE OpSchema::~OpSchema() = default;

OPVET_INLINE OpSchema& OpSchema::AddTypeVar(std::string_view name, const DTypeSet& allowed,
                                            ValueKind kind) {
  detail::TypeVariable& variable = signature_.variables[FindVariable(name)];
  if (variable.Allowed(kind) != nullptr) Mistake(name, "is declared twice");
  if (allowed.empty()) Mistake(name, "allows no dtype");
  if (!std::exchange(variable.is_declared, true)) --undeclared_variables_;
  Allow(&variable, allowed, kind);
  return *this;
}

OPVET_INLINE OpSchema& OpSchema::SameDevice(const detail::NameList& names) {
  detail::DeviceGroup group;
  for (const std::string& port : names.list) group.names.Add(port);
  signature_.device_groups.push_back(std::move(group));
  return *this;
}

OPVET_INLINE OpSchema& OpSchema::AddTag(std::string_view tag) {
  tags_.emplace_back(tag);
  return *this;
}

OPVET_INLINE bool OpSchema::HasTag(std::string_view tag) const {
  return std::find(tags_.begin(), tags_.end(), tag) != tags_.end();
}

OPVET_INLINE std::vector<TypeVarInfo> OpSchema::type_vars() const {
  std::vector<TypeVarInfo> infos;
  for (const detail::TypeVariable& variable : signature_.variables) {
    if (variable.name.empty()) continue;
    for (const auto& [kind, dtypes] : variable.Kinds())
      infos.push_back({variable.name, dtypes, kind});
  }
  return infos;
}

OPVET_INLINE std::vector<PortInfo> OpSchema::Describe(const detail::Ports& ports) const {
  std::vector<PortInfo> infos;
  for (const detail::Port& port : ports.list) {
    const detail::TypeVariable& variable = signature_.variables[port.variable];
    PortInfo& info = infos.emplace_back();
    info.name = port.name;
    info.doc = port.doc;
    info.type_var = variable.name;
    info.dtypes = variable.AllDTypes();
    info.pattern = port.pattern_text();
    for (const detail::TensorCheck& check : port.checks) info.checks.push_back(check.tree());
    info.count_from = port.count_attr;
    info.min_count = port.group_size;
    info.optional = port.is_optional;
    info.variadic = port.is_variadic;
    info.heterogeneous = port.is_heterogeneous;
    info.intermediate = port.is_intermediate;
    info.reads_elements = port.reads_elements;
  }
  return infos;
}

OPVET_INLINE Report OpSchema::ValidateDefinition() const {
  Report report = mistakes_;
  for (const detail::TypeVariable& variable : signature_.variables) {
    if (!variable.is_declared) {
      report.Merge(Fail(code::kBadDefinition, variable.name,
                        "is used as a type variable, but is not declared"));
    }
  }
  report.Merge(attrs_.ValidateDefinition());
  report.Merge(detail::CheckReferences(signature_, detail::TableOf(attrs_)));
  if (report.ok() && rules_.empty()) {
    report = detail::FindUnboundNames(signature_, detail::TableOf(attrs_).names);
  }
  return std::move(report).WithOp(name());
}

OPVET_INLINE std::string OpSchema::ToMarkdown() const {
  return detail::SchemaMarkdown(name(), doc_, signature_, attrs_.attributes());
}

OPVET_INLINE Report OpSchema::CheckPorts(const detail::Call& call, const detail::AttrPass& attrs,
                                         Report report, SpecList* outputs) const {
  if (OPVET_UNLIKELY(!mistakes_.empty() || undeclared_variables_ > 0 ||
                     !attrs.table().is_valid())) {
    return ValidateDefinition();
  }
  const bool has_references = signature_.inputs.is_irregular || signature_.outputs.is_irregular ||
                              !signature_.device_groups.empty();
  if (has_references && !detail::CheckReferences(signature_, attrs.table()).ok())
    return ValidateDefinition();
  const bool is_complete =
      detail::SchemaPass(signature_, call, attrs, &report).Run(rules_, outputs);
  if (call.node != nullptr) call.node->is_complete = is_complete && !is_partial_;
  report.WithOp(name());
  return report;
}

OPVET_INLINE void OpSchema::Mistake(std::string_view subject, const char* message) {
  mistakes_.Merge(Fail(code::kBadDefinition, subject, message));
}

OPVET_INLINE size_t OpSchema::FindVariable(std::string_view name) {
  const uint32_t found = signature_.variables.PositionOf(name);
  if (found != detail::kNotFound && !name.empty()) return found;
  signature_.variables.Add(name);
  ++undeclared_variables_;
  return signature_.variables.size() - 1;
}

OPVET_INLINE void OpSchema::Allow(detail::TypeVariable* variable, const DTypeSet& allowed,
                                  ValueKind kind) {
  if (kind == ValueKind::kTensor) {
    variable->tensors = allowed;
  } else {
    variable->containers.push_back({kind, allowed});
  }
  variable->Summarize();
}

OPVET_INLINE OpSchema::PortOptions OpSchema::AddPort(detail::Ports* ports, std::string_view name,
                                                     const detail::DTypeRule& dtype,
                                                     std::string_view pattern) {
  if (name.empty()) Mistake("", "an input or output has an empty name");
  if (HasPort(name) || detail::TableOf(attrs_).FindName(name) != detail::kNotFound) {
    Mistake(name, "is declared twice");
  }
  if (ports->is_variadic()) ports->is_irregular = true;
  detail::Port& port = ports->list.Add(name);
  if (dtype.is_variable) {
    port.variable = FindVariable(dtype.variable);
  } else {
    if (dtype.allowed.empty()) Mistake(name, "allows no dtype");
    port.variable = signature_.variables.size();
    detail::TypeVariable& variable = signature_.variables.Add("");
    variable.is_declared = true;
    Allow(&variable, dtype.allowed, ValueKind::kTensor);
  }
  if (pattern != kAnyShape) {
    port.pattern = std::make_shared<const detail::OwnedPattern>(pattern);
    mistakes_.Merge(port.pattern->pattern.Validate(name));
  }
  return {this, ports};
}

}  // namespace opvet
