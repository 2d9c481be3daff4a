#pragma once

#include "opvet/core/diagnostic.hpp"

namespace opvet {

OPVET_INLINE std::string Diagnostic::ToString() const {
  std::string line = detail::Format("{}[{}]: ", {severity, code});
  if (!node.empty()) {
    line += detail::Format(op.empty() ? "node `{}`: " : "node `{}` ({}): ", {node, op});
  } else if (!op.empty()) {
    line += op + ": ";
  }
  if (!subject.empty()) {
    line += detail::Format(role.empty() ? "`{1}` " : "{0} `{1}` ", {role, subject});
    if (!value.empty() && value != subject) line += detail::Format("(`{}`) ", {value});
  }
  line = detail::Escape(line + message);
  return help.empty() ? line : line + "\n  help: " + detail::Escape(help);
}

OPVET_INLINE std::string Diagnostic::ToJson() const {
  std::string out;
  const auto add = [&out](const char* key, std::string_view text) {
    out.append(out.empty() ? "{\"" : ", \"")
        .append(key)
        .append("\": ")
        .append(detail::JsonString(text));
  };
  add("code", code);
  add("severity", opvet::ToString(severity));
  add("node", node);
  add("op", op);
  add("role", role);
  add("subject", subject);
  add("value", value);
  add("message", message);
  add("expected", expected);
  add("actual", actual);
  add("help", help);
  return out + '}';
}

}  // namespace opvet
