// Shares out the arguments of a custom operator by its schema.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "opvet/adapters/torch_export/call_builder.hpp"

namespace opvet::detail::pt2 {

/// An argument with the name of an input goes there, and any other is an attribute.
inline void BuildDeclaredCall(const OpSchema& schema, const std::vector<NamedArg>& arguments,
                              const CallBuilder::NameOf& name_of, Node* node) {
  const KeyedList<Port>& ports = SchemaAccess::Signature(schema).inputs.list;
  for (const Port& port : ports) {
    const NamedArg* given = FindArg(arguments, port.name);
    const size_t count = given == nullptr || given->value.is_none() ? 0 : given->value.items.size();
    for (size_t i = 0; i < count; ++i) node->inputs.push_back(name_of(given->value.items[i]));
    if (count == 0 && !port.is_variadic) node->inputs.push_back("");
    if (!port.count_attr.empty()) node->attrs.Set(port.count_attr, static_cast<int64_t>(count));
  }
  const auto is_computed = [](const RawArg::Item& item) {
    return item.is_number() && !item.name.empty();
  };
  for (const auto& [name, value, is_positional] : arguments) {
    if (ports.Find(name) != nullptr || value.is_none()) continue;
    const bool is_deferred = std::any_of(value.items.begin(), value.items.end(), is_computed);
    node->attrs.Set(name,
                    is_deferred ? AttrValue::Borrow(AttrView::Deferred()) : ToAttribute(value, 0));
  }
}

}  // namespace opvet::detail::pt2
