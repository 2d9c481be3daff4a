// Reads a registry; docs/registry-json.md has the format.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "opvet/adapters/json/attr_reader.hpp"
#include "opvet/ops.hpp"

namespace opvet {
namespace detail {

class RegistryReader : public AttrReader {
 public:
  OpRegistry Read(const Json& json) {
    // A newer format may have any keys, so its version is all that there is to say.
    const Json* version = json.is_object() ? Find(json, "version") : nullptr;
    if (version != nullptr && version->is_number() && version->get<double>() > kRegistryVersion) {
      report.Merge(Expected(code::kUnsupportedVersion, "version", version->dump(), kRegistryVersion)
                       .WithHelp("this is the version of the format, and a newer opvet wrote it"));
      return {};
    }
    const std::vector<std::string_view> keys = {"version", "ops"};
    if (!ReadObject("", json, keys)) return {};
    if (const Json* found = Require("", json, "version", keys))
      ReadInteger("version", *found, 1, kRegistryVersion);
    if (const Json* ops = Require("", json, "ops", keys)) {
      ReadItems("ops", *ops, [this](const std::string& path, const Json& op) { ReadOp(path, op); });
    }
    return std::move(registry_);
  }

 private:
  void ReadOp(const std::string& path, const Json& json) {
    std::vector<std::string_view> keys = {"name", "domain", "since", "retired"};
    if (Find(json, "retired") == nullptr) {
      keys.insert(keys.end(),
                  {"doc", "type_vars", "inputs", "outputs", "attributes", "rules", "removed",
                   "same_device", "allow_unknown", "allow_unknown_prefixes", "allow_text", "strict",
                   "explicit_attributes", "tags", "mutating", "opaque_shape_rule"});
    }
    const size_t errors = report.error_count();
    if (!ReadObject(path, json, keys)) return;
    const Json* found = Require(path, json, "name", keys);
    const std::string name = found != nullptr ? ReadString(Member(path, "name"), *found) : "";
    if (found != nullptr && found->is_string() && name.empty())
      report.Merge(Expected(code::kEmptyName, Member(path, "name"), R"("")", "the name of an op"));
    const std::string domain = ReadString(path, json, "domain");
    found = Find(json, "since");
    const int64_t since =
        found != nullptr ? ReadInteger(Member(path, "since"), *found).value_or(0) : 0;
    if (Find(json, "retired") != nullptr) {
      const std::string help = ReadString(path, json, "retired");
      if (report.error_count() == errors)
        Locate(path, json, registry_.Retire(domain, name, since, help));
      return;
    }
    OpSchema schema = ReadSchema(path, json, name);
    // What could not be read would only show again as a mistake in the definition.
    if (report.error_count() > errors) return;
    if (schema.ValidateDefinition().ok()) Locate(path, json, FindContradictions(schema));
    Locate(path, json, registry_.Add(std::move(schema), domain, since));
  }

  /// Adds the mistakes in a well-formed `op`, each with the path of the entry that it names.
  void Locate(const std::string& path, const Json& op, const Report& mistakes) {
    for (Diagnostic diagnostic : mistakes) {
      diagnostic.value = std::exchange(diagnostic.subject, path);
      diagnostic.role.clear();
      diagnostic.op.clear();
      const std::string name = diagnostic.value.substr(0, diagnostic.value.find('['));
      for (const std::string_view key : {"inputs", "outputs", "attributes"}) {
        const Json* list = ReportEditor::IsFull(report) ? nullptr : Find(op, key);
        for (size_t i = 0; list != nullptr && i < list->size(); ++i) {
          if ((*list)[i]["name"] == name) diagnostic.subject = Indexed(Member(path, key), i);
        }
      }
      report.Add(std::move(diagnostic));
    }
  }

  OpSchema ReadSchema(const std::string& path, const Json& json, const std::string& name) {
    OpSchema schema(name, ReadString(path, json, "doc"));
    const size_t opaque = opaque_count();
    AttrTable& attrs = TableOf(&schema.attrs());
    const Json* variables = Find(json, "type_vars");
    if (variables != nullptr) ReadTypeVars(Member(path, "type_vars"), *variables, &schema);
    ReadItems(path, json, "attributes",
              [&](const std::string& at, const Json& attr) { ReadAttr(at, attr, &attrs); });
    for (const bool is_output : {false, true}) {
      ReadItems(path, json, is_output ? "outputs" : "inputs",
                [&](const std::string& at, const Json& port) {
                  ReadPort(at, port, variables, is_output, &schema);
                });
    }
    ReadAttrOptions(path, json, &schema.attrs());
    ReadItems(path, json, "same_device", [&](const std::string& at, const Json& names) {
      schema.SameDevice(ReadStrings(at, names));
    });
    for (const std::string& tag : ReadStrings(path, json, "tags")) schema.AddTag(tag);
    if (ReadFlag(path, json, "mutating")) schema.AsMutating();
    if (ReadFlag(path, json, "opaque_shape_rule")) {
      NoteOpaque(Member(path, "opaque_shape_rule"), "a rule");
      schema.SetShapeRule([](ShapeContext& /*context*/) {});
    }
    if (opaque_count() > opaque) SchemaAccess::MarkPartial(&schema);
    return schema;
  }

  void ReadAttrOptions(const std::string& path, const Json& json, OpAttrChecker* attrs) {
    ReadItems(path, json, "rules",
              [&](const std::string& at, const Json& rule) { ReadRule(at, rule, attrs); });
    if (const Json* removed = Find(json, "removed")) {
      ReadMembers(Member(path, "removed"), *removed,
                  [&](const std::string& at, const std::string& name, const Json& help) {
                    attrs->Removed(name, ReadString(at, help));
                  });
    }
    if (ReadFlag(path, json, "allow_unknown")) attrs->AllowUnknown();
    for (const std::string& prefix : ReadStrings(path, json, "allow_unknown_prefixes"))
      attrs->AllowUnknownPrefix(prefix);
    if (ReadFlag(path, json, "allow_text")) attrs->AllowText();
    if (ReadFlag(path, json, "strict")) attrs->Strict();
    if (const Json* count = Find(json, "explicit_attributes")) {
      TableOf(attrs).explicit_count = static_cast<size_t>(
          ReadInteger(Member(path, "explicit_attributes"), *count, 0).value_or(0));
    }
  }

  template <typename Read>
  void ReadMembers(const std::string& path, const Json& object, const Read& read) {
    if (!object.is_object()) return void(report.Merge(WrongJson(path, object, "an object")));
    for (const auto& item : object.items())
      read(Member(path, item.key()), item.key(), item.value());
  }

  void ReadRule(const std::string& path, const Json& json, OpAttrChecker* attrs) {
    if (!ReadObject(path, json, {std::begin(kAttrRuleWords), std::end(kAttrRuleWords)})) return;
    if (json.contains("all_or_none")) attrs->AllOrNone(ReadStrings(path, json, "all_or_none"));
    if (json.contains("opaque")) {
      NoteOpaque(Member(path, "opaque"), "a rule");
      attrs->AddRule(ReadStrings(path, json, "opaque"),
                     [](const AttrValues& /*values*/) { return Report(); });
    }
    if (json.contains("mutually_exclusive"))
      attrs->MutuallyExclusive(ReadStrings(path, json, "mutually_exclusive"));
  }

  /// Empty if it names no dtype and no family.
  static DTypeSet FindDTypes(std::string_view name) {
    for (const FamilyWord& family : kFamilyWords) {
      if (family.name == name) return family.dtypes;
    }
    return FindDType(name) != DType::kUnknown ? FindDType(name) : DTypeSet();
  }

  /// A dtype or a family, or a list of those. An error may suggest one of `variables`.
  DTypeSet ReadDTypes(const std::string& path, const Json& json, const Json* variables = nullptr) {
    DTypeSet dtypes;
    const auto read = [&](const std::string& at, const Json& item) {
      if (!item.is_string()) return void(report.Merge(WrongJson(at, item, "the name of a dtype")));
      const auto& name = item.get_ref<const std::string&>();
      dtypes = dtypes | FindDTypes(name);
      if (!FindDTypes(name).empty()) return;
      Suggestion suggestion(name);
      for (const FamilyWord& family : kFamilyWords) suggestion.Consider(family.name);
      if (variables != nullptr && variables->is_object() && !ReportEditor::IsFull(report)) {
        for (auto variable = variables->begin(); variable != variables->end(); ++variable)
          suggestion.Consider(variable.key());
      }
      report.Merge(Expected(code::kUnknownDType, at, Quote(name),
                            variables != nullptr ? "a name in `type_vars`, or a dtype"
                                                 : "the name of a dtype")
                       .WithHelp(suggestion.Help())
                       .WithHelp(UnknownDType(at, name)[0].help));
    };
    json.is_array() ? ReadItems(path, json, read) : read(path, json);
    return dtypes;
  }

  void ReadTypeVars(const std::string& path, const Json& json, OpSchema* schema) {
    ReadMembers(
        path, json, [&](const std::string& at, const std::string& name, const Json& allowed) {
          if (!allowed.is_object() || allowed.empty()) {
            return void(
                schema->AddTypeVar(name, allowed.empty() ? DTypeSet() : ReadDTypes(at, allowed)));
          }
          ReadObject(at, allowed, {std::begin(kValueKindWords) + 1, std::end(kValueKindWords)});
          for (size_t kind = 1; kind < std::size(kValueKindWords); ++kind) {
            const std::string_view key = kValueKindWords[kind];
            if (allowed.contains(key))
              schema->AddTypeVar(name, ReadDTypes(Member(at, key), allowed[key]),
                                 static_cast<ValueKind>(kind));
          }
        });
  }

  void ReadPort(const std::string& path, const Json& json, const Json* variables, bool is_output,
                OpSchema* schema) {
    std::vector<std::string_view> keys = {"name",          "type",         "shape",
                                          "optional",      "variadic",     "count_from",
                                          "heterogeneous", "intermediate", "doc"};
    if (!is_output) keys.insert(keys.end(), {"must", "reads_elements"});
    if (!ReadObject(path, json, keys)) return;
    const Json* name = Require(path, json, "name", keys);
    const Json* type = Require(path, json, "type", keys);
    if (name == nullptr || type == nullptr) return;

    static const Json kNoVariables = Json::object();
    if (variables == nullptr) variables = &kNoVariables;
    const bool is_variable =
        type->is_string() && variables->contains(type->get_ref<const std::string&>());
    const DTypeRule rule = is_variable ? DTypeRule(type->get_ref<const std::string&>())
                                       : ReadDTypes(Member(path, "type"), *type,
                                                    type->is_string() ? variables : nullptr);
    const std::string text = ReadString(Member(path, "name"), *name);
    const std::string pattern = ReadPattern(path, json);
    OpSchema::PortOptions port =
        is_output ? schema->AddOutput(text, rule, pattern) : schema->AddInput(text, rule, pattern);
    port.Doc(ReadString(path, json, "doc"));
    if (const Json* list = Find(json, "variadic"); list != nullptr && *list != false) {
      const auto fewest = *list == true ? 1
                                        : ReadInteger(Member(path, "variadic"), *list, 0,
                                                      PortLayout::kMaxListLength);
      port.Variadic(static_cast<size_t>(fewest.value_or(1)));
    }
    if (Find(json, "count_from") != nullptr) port.CountFrom(ReadString(path, json, "count_from"));
    if (ReadFlag(path, json, "optional")) port.Optional();
    if (ReadFlag(path, json, "heterogeneous")) port.Heterogeneous();
    if (ReadFlag(path, json, "intermediate")) port.AsIntermediate();
    if (is_output) return;
    if (ReadFlag(path, json, "reads_elements")) port.ReadsElements();
    for (CheckerTree& tree : ReadMust(path, json, kTensorSubject))
      port.Must(TreeChecker(std::move(tree)));
  }

  std::string ReadPattern(const std::string& path, const Json& port) {
    const Json* shape = Find(port, "shape");
    if (shape == nullptr) return "...";
    if (!shape->is_string())
      report.Merge(WrongJson(Member(path, "shape"), *shape, R"(a pattern, such as "batch 3 h w")"));
    return shape->is_string() ? shape->get<std::string>() : "...";
  }

  OpRegistry registry_;
};

}  // namespace detail

/// Reads a registry from UTF-8 text. Each fault has its path: `ops[2].inputs[0].type`. What was a
/// lambda gives a warning, and a graph counts the nodes of its op as unchecked.
inline Result<OpRegistry> ParseRegistry(std::string_view text) {
  OPVET_ASSIGN_OR_RETURN(const nlohmann::json json, detail::ParseJson(text));
  detail::RegistryReader reader;
  OpRegistry registry = reader.Read(json);
  return {std::move(registry), std::move(reader.report)};
}

}  // namespace opvet
