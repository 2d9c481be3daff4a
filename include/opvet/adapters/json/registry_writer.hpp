// Writes a registry; docs/registry-json.md has the format. What has its default is left out.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "opvet/adapters/json/check_writer.hpp"
#include "opvet/attrs/implication.hpp"
#include "opvet/ops.hpp"

namespace opvet {
namespace detail {

inline void PutFlag(OrderedJson* object, const char* key, bool flag) {
  if (flag) (*object)[key] = true;
}

inline void PutText(OrderedJson* object, const char* key, std::string_view text) {
  if (!text.empty()) (*object)[key] = text;
}

inline OrderedJson WriteDTypes(DTypeSet dtypes) {
  OrderedJson list = OrderedJson::array();
  for (const FamilyWord& family : kFamilyWords) {
    if (!(family.dtypes - dtypes).empty()) continue;
    list.push_back(family.name);
    dtypes = dtypes - family.dtypes;
  }
  dtypes.ForEach([&list](DType dtype) { list.push_back(ToString(dtype)); });
  return list;
}

inline OrderedJson WriteTypeVars(const OpSchema& schema) {
  std::map<std::string, std::map<ValueKind, DTypeSet>> sorted;  // as a reader will have them
  for (const TypeVarInfo& variable : schema.type_vars())
    sorted[variable.name][variable.kind] = variable.dtypes;
  OrderedJson json;
  for (const auto& [name, kinds] : sorted) {
    for (const auto& [kind, dtypes] : kinds) {
      const bool is_plain = kinds.size() == 1 && kind == ValueKind::kTensor;
      (is_plain ? json[name] : json[name][kValueKindWords[static_cast<size_t>(kind)]]) =
          WriteDTypes(dtypes);
    }
  }
  return json;
}

inline OrderedJson WritePort(const PortInfo& port) {
  OrderedJson json = {{"name", port.name}};
  json["type"] = port.type_var.empty() ? WriteDTypes(port.dtypes) : OrderedJson(port.type_var);
  if (port.pattern != "...") json["shape"] = port.pattern;
  PutFlag(&json, "optional", port.optional);
  if (port.variadic && (port.count_from.empty() || port.min_count > 0))
    json["variadic"] = port.min_count;
  PutText(&json, "count_from", port.count_from);
  PutFlag(&json, "heterogeneous", port.heterogeneous);
  PutFlag(&json, "intermediate", port.intermediate);
  PutFlag(&json, "reads_elements", port.reads_elements);
  for (const CheckerTree& check : port.checks) json["must"].push_back(WriteCheck(check));
  PutText(&json, "doc", port.doc);
  return json;
}

inline std::string WriteAttrType(const AttrDecl& decl) {
  const AttrType& type = decl.type;
  std::string word = IsEnum(decl) ? "enum" : "";
  for (const AttrTypeWord& known : kAttrTypeWords) {
    const bool is_it = known.type.kind == type.kind && known.type.lowest == type.lowest &&
                       known.type.highest == type.highest;
    if (is_it && word.empty()) word = known.name;
  }
  if (!type.is_list) return word;
  return type.length < 0 ? word + "[]" : Indexed(word, type.length);
}

inline void WriteEnums(const EnumTable& enums, OrderedJson* json) {
  const auto write = [&enums](const AttrView& value) {
    return value.kind() == AttrKind::kDType ? WriteValue(value, nullptr)
                                            : OrderedJson(enums.underlying(value));
  };
  for (const EnumTable::Name& entry : enums.names)
    (*json)["names"].push_back(OrderedJson::array({entry.name, write(entry.value)}));
  if (!enums.has_host_codes) return;
  for (const EnumTable::Code& entry : enums.codes)
    (*json)["codes"].push_back(OrderedJson::array({entry.code, write(entry.value)}));
}

inline OrderedJson WriteAttr(const AttrDecl& decl) {
  OrderedJson json = {{"name", decl.name}, {"type", WriteAttrType(decl)}};
  if (HoldsObjects(decl)) PutText(&json, "host_type", decl.type.name);
  WriteEnums(decl.enums, &json);
  if (decl.has_default() && !HoldsObjects(decl)) {
    json["default"] = WriteValue(PlainValue(decl, decl.default_value), &decl);
  } else {
    PutFlag(&json, "optional", !decl.required);
  }
  // A reader holds an enum to its enumerators without being told.
  const CheckerTree implicit = IsEnum(decl) ? EnumCheck(decl) : CheckerTree(CheckerTree::kOpaque);
  for (const Constraint& check : decl.checkers) {
    if (IsEnum(decl) && Implication::Holds({&implicit}, check.tree, PlainType(decl))) continue;
    json["must"].push_back(WriteCheck(check.tree, &decl));
  }
  if (decl.single_count > 0) json["allow_single"] = decl.single_count;
  if (!decl.aliases.empty()) json["aliases"] = decl.aliases;
  if (decl.deprecated) json["deprecated"] = decl.deprecation_help;
  PutFlag(&json, "support_tensor", decl.support_tensor);
  PutFlag(&json, "extra", decl.extra);
  PutFlag(&json, "quant", decl.quant);
  PutText(&json, "doc", decl.doc);
  return json;
}

inline void WriteAttrs(const AttrTable& attrs, OrderedJson* op) {
  OrderedJson& json = *op;
  for (const AttrDecl& decl : attrs.attrs) json["attributes"].push_back(WriteAttr(decl));
  for (const AttrRule& rule : attrs.rules)
    json["rules"].emplace_back()[kAttrRuleWords[rule.kind]] = rule.names;
  std::map<std::string, std::string> removed;
  for (const AttrName& name : attrs.names) {
    if (name.attr == kNotFound) removed[name.text] = name.help;
  }
  if (!removed.empty()) json["removed"] = removed;
  PutFlag(op, "allow_unknown", attrs.allows_unknown);
  for (const std::string& prefix : attrs.unknown_prefixes)
    json["allow_unknown_prefixes"].push_back(prefix);
  PutFlag(op, "allow_text", attrs.allows_text);
  PutFlag(op, "strict", attrs.conversion == Conversion::kStrict);
  if (attrs.explicit_count < attrs.attrs.size()) json["explicit_attributes"] = attrs.explicit_count;
}

inline void WriteSchema(const OpSchema& schema, OrderedJson* op) {
  OrderedJson& json = *op;
  PutText(op, "doc", schema.doc());
  if (OrderedJson variables = WriteTypeVars(schema); !variables.empty())
    json["type_vars"] = std::move(variables);
  for (const PortInfo& port : schema.inputs()) json["inputs"].push_back(WritePort(port));
  for (const PortInfo& port : schema.outputs()) json["outputs"].push_back(WritePort(port));
  WriteAttrs(TableOf(schema.attrs()), op);
  for (const DeviceGroup& group : SchemaAccess::Signature(schema).device_groups) {
    json["same_device"].push_back(std::vector<std::string>(group.names.begin(), group.names.end()));
  }
  for (const std::string& tag : SchemaAccess::Tags(schema)) json["tags"].push_back(tag);
  PutFlag(op, "mutating", schema.is_mutating());
  PutFlag(op, "opaque_shape_rule", !SchemaAccess::Rules(schema).empty());
}

}  // namespace detail

/// Every version of every op, for `ParseRegistry`. A lambda is marked as opaque.
inline std::string ToJson(const OpRegistry& registry) {
  detail::OrderedJson json = {{"version", detail::kRegistryVersion},
                              {"ops", detail::OrderedJson::array()}};
  for (const detail::RegistryAccess::Op& op : detail::RegistryAccess::Ops(registry)) {
    for (const detail::RegistryAccess::Version& version : op.versions) {
      detail::OrderedJson entry = {{"name", op.name}};
      detail::PutText(&entry, "domain", op.domain);
      if (version.since != 0) entry["since"] = version.since;
      if (version.slot) detail::WriteSchema(*version.slot->Get(), &entry);
      if (!version.slot) entry["retired"] = version.help;
      json["ops"].push_back(std::move(entry));
    }
  }
  return json.dump(2, ' ', /*ensure_ascii=*/false, nlohmann::json::error_handler_t::replace) + '\n';
}

}  // namespace opvet
