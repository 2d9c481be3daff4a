// Makes reports. Every function here is cold, so a check's failing branch is one call.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "opvet/core/codes.hpp"
#include "opvet/core/config.hpp"
#include "opvet/core/format.hpp"
#include "opvet/core/report.hpp"

namespace opvet {
namespace detail {

/// Makes and changes the diagnostics of a report in place.
struct ReportEditor {
  // Not cold itself, which would compile its handling of strings for size.
  OPVET_NOINLINE static Report Single(Severity severity, std::string_view code,
                                      std::string_view subject, std::string&& message,
                                      std::string&& actual = {}, std::string&& expected = {}) {
    Report report;
    report.Start([&] {
      return Diagnostic{std::string(code),
                        severity,
                        {},
                        {},
                        {},
                        Shorten(subject, kMaxNameBytes),
                        std::move(message),
                        std::move(expected),
                        std::move(actual),
                        {}};
    });
    return report;
  }

  /// "is `actual` (`aside`), expected `expected`". Being the commonest message, it is spared the
  /// parsing of a pattern.
  OPVET_NOINLINE static Report IsNot(std::string_view code, std::string_view subject,
                                     std::string&& actual, std::string&& expected,
                                     std::string_view aside = {}) {
    std::string message;
    message.reserve(sizeof("is  (), expected ") + actual.size() + aside.size() + expected.size());
    message.append("is ").append(actual);
    if (!aside.empty()) message.append(" (").append(aside).append(")");
    message.append(", expected ").append(expected);
    return Single(Severity::kError, code, subject, std::move(message), std::move(actual),
                  std::move(expected));
  }

  /// `edit(Diagnostic&)` must keep the severity, and the fields bounded.
  template <typename Edit>
  static void ForEach(Report& report, const Edit& edit) {
    if (report.empty()) return;
    for (Diagnostic& diagnostic : report.state_->kept) edit(diagnostic);
  }

  /// Turns every error into a warning.
  static void Demote(Report& report) {
    if (report.empty()) return;
    for (Diagnostic& diagnostic : report.state_->kept) diagnostic.severity = Severity::kWarning;
    report.state_->warnings += std::exchange(report.state_->errors, 0);
  }

  /// Whether one more error would only be counted, so that costly help can be left out.
  static bool IsFull(const Report& report) { return report.error_count() >= kMaxDiagnostics; }
};

/// An error whose message is the literal `pattern`, filled with `args`.
OPVET_COLD inline Report Fault(std::string_view code, std::string_view subject, const char* pattern,
                               Texts args = {}) {
  return ReportEditor::Single(Severity::kError, code, subject, Format(pattern, args));
}

/// A `Fault` whose first two arguments are also the diagnostic's `actual` and `expected`.
OPVET_COLD inline Report Mismatch(std::string_view code, std::string_view subject,
                                  const char* pattern, Texts args) {
  return ReportEditor::Single(Severity::kError, code, subject, Format(pattern, args),
                              args.begin()[0].ToString(), args.begin()[1].ToString());
}

/// The commonest `Mismatch`: "is 0, expected > 0".
OPVET_COLD inline Report Expected(std::string_view code, std::string_view subject, Text actual,
                                  Text expected) {
  return ReportEditor::IsNot(code, subject, actual.ToString(), expected.ToString());
}

}  // namespace detail

/// A report of one error. `message` continues `subject`: "has 3 elements, expected 4".
OPVET_COLD inline Report Fail(std::string_view code, std::string_view subject,
                              std::string_view message) {
  return detail::ReportEditor::Single(Severity::kError, code, subject,
                                      detail::Shorten(message, detail::kMaxMessageBytes));
}

/// A report of one warning.
OPVET_COLD inline Report Warn(std::string_view code, std::string_view subject,
                              std::string_view message) {
  return detail::ReportEditor::Single(Severity::kWarning, code, subject,
                                      detail::Shorten(message, detail::kMaxMessageBytes));
}

}  // namespace opvet
