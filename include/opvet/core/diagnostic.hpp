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
  std::string node;        ///< the graph node
  std::string op;          ///< the operator
  std::string role;        ///< what the subject is: "attribute", "input", ...
  std::string subject;     ///< the bare path of what is wrong: "strides[1]"
  std::string message;     ///< continues the subject: "is 0, expected > 0"
  std::string expected;    ///< "> 0"
  std::string actual;      ///< "0"
  std::string help;        ///< the remedy
  std::string value = {};  ///< the user's own name for the subject, such as a graph's value

  /// One line, and a second for the help. Safe to print on a terminal.
  std::string ToString() const;

  /// An object with every field.
  std::string ToJson() const;
};

}  // namespace opvet

OPVET_DETAIL_PRINTABLE(Severity);
OPVET_DETAIL_PRINTABLE(Diagnostic);

#ifndef OPVET_COMPILED
#include "opvet/core/diagnostic.ipp"
#endif
