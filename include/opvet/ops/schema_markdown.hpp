// A schema's reference. Every name and doc string stays text.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "opvet/attrs/attr_table.hpp"
#include "opvet/core/escape.hpp"
#include "opvet/ops/port.hpp"

namespace opvet::detail {

inline std::string MarkdownRow(std::initializer_list<std::string_view> cells) {
  std::string row = "|";
  for (const std::string_view cell : cells) row += ' ' + MarkdownText(cell) + " |";
  return row + '\n';
}

inline std::string MarkdownHeader(std::initializer_list<std::string_view> cells) {
  std::string rule = "|";
  for (size_t i = 0; i < cells.size(); ++i) rule += "---|";
  return '\n' + MarkdownRow(cells) + rule + '\n';
}

inline void AddNote(std::string* notes, bool applies, std::string_view note) {
  if (applies && !note.empty()) notes->append(notes->empty() ? "" : "; ").append(note);
}

inline std::string PortsMarkdown(std::string_view title, const Ports& ports,
                                 const OpSignature& signature) {
  if (ports.list.empty()) return "";
  std::string out = MarkdownHeader({title, "Type", "Shape", "Notes"});
  for (const Port& port : ports.list) {
    const TypeVariable& variable = signature.variables[port.variable];
    std::string notes;
    AddNote(&notes, port.is_variadic,
            port.count_attr.empty() ? Format("{} or more", {port.group_size})
                                    : "as many as " + port.count_attr);
    for (const TensorCheck& check : port.checks) AddNote(&notes, true, check.Describe());
    AddNote(&notes, port.is_optional, "optional");
    AddNote(&notes, port.is_intermediate, "intermediate");
    AddNote(&notes, true, port.doc);
    out += MarkdownRow({port.name, variable.name.empty() ? variable.Describe() : variable.name,
                        port.pattern ? port.pattern->text : "", notes});
  }
  return out;
}

inline std::string AttrsMarkdown(const std::vector<AttrInfo>& attrs) {
  if (attrs.empty()) return "";
  std::string out = MarkdownHeader({"Attribute", "Type", "Default", "Must be", "Notes"});
  for (const AttrInfo& attr : attrs) {
    std::string notes;
    for (const std::string& alias : attr.aliases) AddNote(&notes, true, "also called " + alias);
    AddNote(&notes, attr.support_tensor, "may be a tensor");
    AddNote(&notes, attr.deprecated, "deprecated: " + attr.deprecation_help);
    AddNote(&notes, true, attr.doc);
    const std::string fallback = attr.has_default() ? attr.default_value.ToString() : "none";
    out += MarkdownRow({attr.name, attr.type.ToString(), attr.required ? "required" : fallback,
                        attr.constraints, notes});
  }
  return out;
}

inline std::string SchemaMarkdown(std::string_view name, std::string_view doc,
                                  const OpSignature& signature,
                                  const std::vector<AttrInfo>& attrs) {
  std::string out = "## " + MarkdownText(name) + '\n';
  if (!doc.empty()) out += '\n' + MarkdownText(doc) + '\n';
  out += PortsMarkdown("Input", signature.inputs, signature);
  out += PortsMarkdown("Output", signature.outputs, signature);
  out += AttrsMarkdown(attrs);
  std::string variables;
  for (const TypeVariable& variable : signature.variables) {
    if (!variable.name.empty()) variables += MarkdownRow({variable.name, variable.Describe()});
  }
  return variables.empty() ? out : out + MarkdownHeader({"Type", "Allows"}) + variables;
}

}  // namespace opvet::detail
