#pragma once

#include <cstddef>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "opvet/core/boxed.hpp"
#include "opvet/core/config.hpp"
#include "opvet/core/diagnostic.hpp"
#include "opvet/core/inline_vector.hpp"
#include "opvet/core/limits.hpp"
#include "opvet/sizes/condition.hpp"

namespace opvet {
namespace detail {
struct ReportEditor;
}

/// Everything that a check found. It keeps 100 diagnostics, errors before warnings, and counts the
/// rest. It also carries the conditions that the check puts on named sizes, which are no
/// diagnostics. With neither, it is one null pointer.
class OPVET_NODISCARD Report {
 public:
  Report() = default;
  Report(const Report& other) { Merge(other); }
  Report(Report&& other) noexcept : state_(std::exchange(other.state_, nullptr)) {}
  Report& operator=(Report other) noexcept {
    std::swap(state_, other.state_);
    return *this;
  }
  OPVET_ALWAYS_INLINE ~Report() {
    if (OPVET_UNLIKELY(state_ != nullptr)) Destroy(state_);
  }

  /// True unless there is an error; warnings do not fail.
  bool ok() const { return OPVET_LIKELY(state_ == nullptr) || state_->errors == 0; }

  /// True if there is not even a warning.
  bool empty() const { return OPVET_LIKELY(state_ == nullptr) || state_->kept.empty(); }

  /// The diagnostics that were kept.
  size_t size() const { return empty() ? 0 : state_->kept.size(); }
  const Diagnostic* begin() const { return empty() ? nullptr : state_->kept.data(); }
  const Diagnostic* end() const { return begin() + size(); }
  const Diagnostic& operator[](size_t index) const { return state_->kept[index]; }

  /// The diagnostics that were found, kept or not.
  size_t error_count() const { return empty() ? 0 : state_->errors; }
  size_t warning_count() const { return empty() ? 0 : state_->warnings; }
  size_t omitted_count() const { return error_count() + warning_count() - size(); }

  /// Adds a diagnostic, with any overlong field shortened.
  OPVET_COLD Report& Add(Diagnostic diagnostic);

  /// Adds all of `other`.
  OPVET_ALWAYS_INLINE Report& Merge(Report&& other) & {
    if (OPVET_UNLIKELY(other.state_ != nullptr)) MergeState(std::exchange(other.state_, nullptr));
    return *this;
  }
  Report& Merge(const Report& other) & {
    if (OPVET_UNLIKELY(other.state_ != nullptr)) MergeState(Clone(*other.state_));
    return *this;
  }

  Report Merge(Report other) && { return std::move(Merge(std::move(other))); }

  /// Each fills its field in the diagnostics where that is still empty.
  Report& WithOp(std::string_view op) & { return Fill(&Diagnostic::op, op); }
  Report& WithNode(std::string_view node) & { return Fill(&Diagnostic::node, node); }
  Report& WithRole(std::string_view role) & { return Fill(&Diagnostic::role, role); }
  Report& WithHelp(std::string_view help) & { return Fill(&Diagnostic::help, help); }
  Report WithOp(std::string_view op) && { return std::move(WithOp(op)); }
  Report WithNode(std::string_view node) && { return std::move(WithNode(node)); }
  Report WithRole(std::string_view role) && { return std::move(WithRole(role)); }
  Report WithHelp(std::string_view help) && { return std::move(WithHelp(help)); }

  Report WithOp(std::string_view op) const& { return Report(*this).WithOp(op); }
  Report WithNode(std::string_view node) const& { return Report(*this).WithNode(node); }
  Report WithRole(std::string_view role) const& { return Report(*this).WithRole(role); }
  Report WithHelp(std::string_view help) const& { return Report(*this).WithHelp(help); }

  /// The same diagnostics, with each error a warning. What only warns puts no condition on sizes.
  OPVET_COLD Report AsWarnings() const;

  /// The diagnostics, a line each and with no final newline. Safe to print on a terminal.
  std::string ToString() const;

  /// `{"ok": bool, "errors": n, "warnings": n, "diagnostics": [...]}`, on one line.
  std::string ToJson() const;

  /// Throws `Error` unless `ok()`.
#if OPVET_HAS_EXCEPTIONS
  inline void OrThrow() const;
#else
  void OrThrow() const = delete;
#endif

 private:
  friend struct detail::ReportEditor;

  struct State {
    detail::RawVector<Diagnostic, 1> kept;
    detail::HeapVector<Condition> conditions;
    size_t errors = 0;
    size_t warnings = 0;
  };

  static void Destroy(State* state);
  OPVET_COLD static State* Clone(const State& state);

  /// Makes an empty report hold the one diagnostic that `make()` gives, which is built in place.
  template <typename Make>
  void Start(const Make& make) {
    state_ = new State;
    Diagnostic& d = state_->kept.emplace_result(make);
    ++(d.severity == Severity::kError ? state_->errors : state_->warnings);
    ShortenFields(&d);
  }

  static void ShortenFields(Diagnostic* d) {
    const auto bound = [](size_t limit, auto*... texts) {
      ((texts->size() > limit ? Cut(texts, limit) : void()), ...);
    };
    bound(detail::kMaxNameBytes, &d->code, &d->node, &d->op, &d->role, &d->subject, &d->value);
    bound(detail::kMaxMessageBytes, &d->message, &d->expected, &d->actual, &d->help);
  }

  OPVET_COLD static void Cut(std::string* text, size_t limit);

  void Keep(Diagnostic&& diagnostic);

  OPVET_COLD void MergeState(State* taken);

  Report& Fill(std::string Diagnostic::* field, std::string_view text) {
    if (OPVET_UNLIKELY(!empty())) Fill(*state_, field, text);
    return *this;
  }

  static void Fill(State& state, std::string Diagnostic::* field, std::string_view text);

  State* state_ = nullptr;
};

/// What `OrThrow` and `Check` throw. `what()` is the report's text.
class OPVET_VISIBLE Error : public std::invalid_argument {
 public:
  explicit Error(const Report& report)
      : std::invalid_argument(report.ToString()), report_(detail::ShareErased<Report>(report)) {}

  /// All that was found, as data.
  const Report& report() const noexcept { return *static_cast<const Report*>(report_.get()); }

 private:
  std::shared_ptr<void> report_;  // shared, as copying an exception must not throw
};

#if OPVET_HAS_EXCEPTIONS
namespace detail {
[[noreturn]] OPVET_COLD inline void Throw(const Report& report) { throw Error(report); }
}  // namespace detail

inline void Report::OrThrow() const {
  if (OPVET_UNLIKELY(!ok())) detail::Throw(*this);
}
#endif

}  // namespace opvet

OPVET_DETAIL_PRINTABLE(Report);

#ifndef OPVET_COMPILED
#include "opvet/core/report.ipp"
#endif
