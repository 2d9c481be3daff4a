#pragma once

#include "opvet/core/fail.hpp"

namespace opvet {
namespace detail {

OPVET_NOINLINE OPVET_INLINE Report ReportEditor::Single(Severity severity, std::string_view code,
                                                        std::string_view subject,
                                                        std::string&& message, std::string&& actual,
                                                        std::string&& expected) {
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

OPVET_NOINLINE OPVET_INLINE Report ReportEditor::IsNot(std::string_view code,
                                                       std::string_view subject,
                                                       std::string&& actual, std::string&& expected,
                                                       std::string_view aside) {
  std::string message;
  message.reserve(sizeof("is  (), expected ") + actual.size() + aside.size() + expected.size());
  message.append("is ").append(actual);
  if (!aside.empty()) message.append(" (").append(aside).append(")");
  message.append(", expected ").append(expected);
  return Single(Severity::kError, code, subject, std::move(message), std::move(actual),
                std::move(expected));
}

OPVET_NOINLINE OPVET_INLINE void ReportEditor::AddCondition(Report& report, Condition&& condition) {
  if (IsBlank(report)) report.state_ = new Report::State;
  report.state_->conditions.push_back(std::move(condition));
}

OPVET_INLINE HeapVector<Condition> ReportEditor::TakeConditions(Report& report) {
  if (IsBlank(report)) return {};
  HeapVector<Condition> conditions = std::move(report.state_->conditions);
  if (report.empty()) report = {};
  return conditions;
}

OPVET_NOINLINE OPVET_INLINE Report Expected(std::string_view code, std::string_view subject,
                                            Text actual, Text expected) {
  return ReportEditor::IsNot(code, subject, actual.ToString(), expected.ToString());
}

}  // namespace detail

OPVET_NOINLINE OPVET_INLINE Report Fail(std::string_view code, std::string_view subject,
                                        std::string_view message) {
  return detail::ReportEditor::Single(Severity::kError, code, subject,
                                      detail::Shorten(message, detail::kMaxMessageBytes));
}

OPVET_NOINLINE OPVET_INLINE Report Fail(std::string_view code, std::string_view subject,
                                        const char* pattern, detail::Texts args) {
  return detail::ReportEditor::Single(Severity::kError, code, subject,
                                      detail::Format(pattern, args));
}

OPVET_NOINLINE OPVET_INLINE Report Mismatch(std::string_view code, std::string_view subject,
                                            const char* pattern, detail::Texts args) {
  const auto side = [&args](size_t i) { return i < args.size() ? args.begin()[i].ToString() : ""; };
  return detail::ReportEditor::Single(Severity::kError, code, subject,
                                      detail::Format(pattern, args), side(0), side(1));
}

OPVET_INLINE Report Warn(std::string_view code, std::string_view subject,
                         std::string_view message) {
  return detail::ReportEditor::Single(Severity::kWarning, code, subject,
                                      detail::Shorten(message, detail::kMaxMessageBytes));
}

}  // namespace opvet
