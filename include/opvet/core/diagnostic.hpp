#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "opvet/core/escape.hpp"
#include "opvet/core/format.hpp"

namespace opvet {

/// Only an error makes a report fail.
enum class Severity : uint8_t { kError, kWarning };

/// "error" or "warning".
constexpr std::string_view ToString(Severity severity) {
  return severity == Severity::kError ? "error" : "warning";
}

/// `text` with its control characters and stray bytes spelt out, so that it is safe on a terminal.
inline std::string Printable(std::string_view text) { return detail::Escape(text); }

/// One fault, as data. A field that does not apply is empty. Names are held as they were given, so
/// pass a field through `Printable` to print it.
struct Diagnostic {
  std::string code;  ///< stable, and listed in docs/errors.md
  Severity severity = Severity::kError;
  std::string node;      ///< the graph node
  std::string op;        ///< the operator
  std::string role;      ///< what the subject is: "attribute", "input", ...
  std::string subject;   ///< the bare path of what is wrong: "strides[1]"
  std::string message;   ///< continues the subject: "is 0, expected > 0"
  std::string expected;  ///< "> 0"
  std::string actual;    ///< "0"
  std::string help;      ///< the remedy

  /// One line, and a second for the help. Safe to print on a terminal.
  std::string ToString() const {
    std::string line = detail::Format("{}[{}]: ", {severity, code});
    if (!node.empty()) {
      line += detail::Format(op.empty() ? "node `{}`: " : "node `{}` ({}): ", {node, op});
    } else if (!op.empty()) {
      line += op + ": ";
    }
    if (!subject.empty()) {
      line += detail::Format(role.empty() ? "`{1}` " : "{0} `{1}` ", {role, subject});
    }
    line = detail::Escape(line + message);
    return help.empty() ? line : line + "\n  help: " + detail::Escape(help);
  }

  /// An object with every field.
  std::string ToJson() const {
    std::string out;
    const auto add = [&out](const char* key, std::string_view value) {
      out.append(out.empty() ? "{\"" : ", \"")
          .append(key)
          .append("\": ")
          .append(detail::JsonString(value));
    };
    add("code", code);
    add("severity", opvet::ToString(severity));
    add("node", node);
    add("op", op);
    add("role", role);
    add("subject", subject);
    add("message", message);
    add("expected", expected);
    add("actual", actual);
    add("help", help);
    return out + '}';
  }
};

}  // namespace opvet

OPVET_DETAIL_PRINTABLE(Severity);
OPVET_DETAIL_PRINTABLE(Diagnostic);
