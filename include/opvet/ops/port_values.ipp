#pragma once

#include <cstddef>
#include <string_view>

#include "opvet/core/fail.hpp"
#include "opvet/ops/port_values.hpp"

namespace opvet::detail {

OPVET_COLD inline std::string WithValueNames(const KeyedList<PortValue>& ports,
                                             std::string_view text) {
  std::string out;
  for (;;) {
    const size_t open = text.find('`');
    const size_t close = open == std::string_view::npos ? open : text.find('`', open + 1);
    if (close == std::string_view::npos) return Shorten(out.append(text), kMaxMessageBytes);
    const PortValue* port = ports.Find(text.substr(open + 1, close - open - 1));
    out.append(text.substr(0, close + 1));
    text.remove_prefix(close + 1);
    const bool is_size = text.substr(0, 3) == " = ";  // which may be spelt like a port
    if (port != nullptr && port->value != port->name && !is_size) {
      out += Format(" (`{}`)", {Shorten(port->value, kMaxNameBytes)});
    }
  }
}

OPVET_INLINE void NameValues(const KeyedList<PortValue>& ports, Report* report) {
  if (ports.empty()) return;
  ReportEditor::ForEach(*report, [&](Diagnostic& d) {
    const std::string_view subject = d.subject;
    const PortValue* port = ports.Find(subject);
    if (port == nullptr) port = ports.Find(subject.substr(0, subject.rfind('[')));  // an element
    if (port != nullptr && d.value.empty()) d.value = Shorten(port->value, kMaxNameBytes);
    d.message = WithValueNames(ports, d.message);
    d.help = WithValueNames(ports, d.help);
  });
}

}  // namespace opvet::detail
