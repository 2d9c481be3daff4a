#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "opvet/ops/op_schema.hpp"

namespace opvet::detail::changes {

/// A port that both schemas have.
struct PortPair {
  std::string_view role() const { return is_output ? "output" : "input"; }

  const Port& old;
  const Port& now;
  bool is_output;
};

/// Two versions of a schema, borrowed.
struct SchemaPair {
  SchemaPair(const OpSchema& old_schema, const OpSchema& new_schema)
      : old(SchemaAccess::Signature(old_schema)),
        now(SchemaAccess::Signature(new_schema)),
        old_attrs(TableOf(old_schema.attrs())),
        new_attrs(TableOf(new_schema.attrs())),
        had_rules(!SchemaAccess::Rules(old_schema).empty()) {
    for (const Port& port : old.inputs.list) {
      if (const Port* later = Successor(port, false)) ports.push_back({port, *later, false});
    }
    for (const Port& port : old.outputs.list) {
      if (const Port* later = Successor(port, true)) ports.push_back({port, *later, true});
    }
  }

  /// The port with the same name, or else one with a new name in its place. May be null.
  const Port* Successor(const Port& port, bool is_output) const {
    const KeyedList<Port>& before = (is_output ? old.outputs : old.inputs).list;
    const KeyedList<Port>& after = (is_output ? now.outputs : now.inputs).list;
    if (const Port* same = after.Find(port.name)) return same;
    const auto index = static_cast<size_t>(&port - before.begin());
    return index < after.size() && before.Find(after[index].name) == nullptr ? &after[index]
                                                                             : nullptr;
  }

  const OpSignature& old;
  const OpSignature& now;
  const AttrTable& old_attrs;
  const AttrTable& new_attrs;
  bool had_rules;
  std::vector<PortPair> ports;  ///< inputs, then outputs
};

/// By a name or an alias. May be null.
inline const AttrDecl* FindDecl(const AttrTable& table, std::string_view name) {
  const uint32_t attr = table.FindAttr(name);
  return attr == kNotFound ? nullptr : &table.attrs[attr];
}

}  // namespace opvet::detail::changes
