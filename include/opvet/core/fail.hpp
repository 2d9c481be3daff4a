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
  static Report Single(Severity severity, std::string_view code, std::string_view subject,
                       std::string&& message, std::string&& actual = {},
                       std::string&& expected = {});

  /// "is `actual` (`aside`), expected `expected`". Being the commonest message, it is spared the
  /// parsing of a pattern.
  static Report IsNot(std::string_view code, std::string_view subject, std::string&& actual,
                      std::string&& expected, std::string_view aside = {});

  /// `edit(Diagnostic&)` must keep the severity, and the fields bounded.
  template <typename Edit>
  static void ForEach(Report& report, const Edit& edit) {
    if (report.empty()) return;
    for (Diagnostic& diagnostic : report.state_->kept) edit(diagnostic);
  }

  /// Says how many there were, kept or not. Requires a report that is not empty.
  static void SetCounts(Report& report, size_t errors, size_t warnings) {
    report.state_->errors = errors;
    report.state_->warnings = warnings;
  }

  /// Whether it holds neither a diagnostic nor a condition.
  static bool IsBlank(const Report& report) { return report.state_ == nullptr; }

  static void AddCondition(Report& report, Condition&& condition);

  /// Moves the conditions out.
  static HeapVector<Condition> TakeConditions(Report& report);

  /// Whether one more error would only be counted, so that costly help can be left out.
  static bool IsFull(const Report& report) { return report.error_count() >= kMaxDiagnostics; }
};

/// The commonest `Mismatch`: "is 0, expected > 0".
OPVET_COLD Report Expected(std::string_view code, std::string_view subject, Text actual,
                           Text expected);

}  // namespace detail

/// A report of one error. `message` continues `subject`: "has 3 elements, expected 4".
OPVET_COLD Report Fail(std::string_view code, std::string_view subject, std::string_view message);

/// The same with a literal `pattern`, in which each `{}` or `{n}` stands for one of up to eight
/// `args`. A string is shown as it is, and any other value as opvet prints it.
OPVET_COLD Report Fail(std::string_view code, std::string_view subject, const char* pattern,
                       detail::Texts args);

/// The same, where the first two of `args` are also the diagnostic's `actual` and `expected`.
OPVET_COLD Report Mismatch(std::string_view code, std::string_view subject, const char* pattern,
                           detail::Texts args);

/// A report of one warning.
OPVET_COLD Report Warn(std::string_view code, std::string_view subject, std::string_view message);

}  // namespace opvet

#ifndef OPVET_COMPILED
#include "opvet/core/fail.ipp"
#endif
