#pragma once

#include <utility>

#include "opvet/core/config.hpp"
#include "opvet/core/fail.hpp"
#include "opvet/core/maybe.hpp"
#include "opvet/core/report.hpp"

namespace opvet {

/// What a validator worked out, or the errors that prevented it. A value may come with warnings.
/// A temporary hands its parts over by value, so `for (auto axis : *NormalizeAxes(...))` is safe.
template <typename T>
class OPVET_NODISCARD Result {
 public:
  Result(const T& value) : value_(std::in_place, value) {}
  Result(T&& value) : value_(std::in_place, std::move(value)) {}

  /// Builds the value in place.
  template <typename... Args>
  explicit Result(std::in_place_t /*tag*/, Args&&... args)
      : value_(std::in_place, std::forward<Args>(args)...) {}

  /// A failure. A report without an error gains one, as there is no value to give.
  Result(Report report) : report_(std::move(report)) {
    if (OPVET_UNLIKELY(report_.ok())) {
      report_.Merge(Fail(code::kBadDefinition, "", "a result has neither a value nor an error"));
    }
  }

  /// The value with its warnings, or a failure if `report` has an error.
  Result(T value, Report report) : value_(std::in_place, std::move(value)) {
    Merge(std::move(report));
  }

  /// Whether there is a value, which is so unless the report has an error.
  bool ok() const { return static_cast<bool>(value_); }

  /// Require `ok()`.
  T& operator*() & { return *value_; }
  const T& operator*() const& { return *value_; }
  T operator*() && { return std::move(*value_); }
  T* operator->() { return &*value_; }
  const T* operator->() const { return &*value_; }

  /// The errors, or the warnings that came with the value.
  const Report& report() const& { return report_; }
  Report report() && { return std::move(report_); }

  /// Adds to the report; an error discards the value.
  OPVET_ALWAYS_INLINE void Merge(Report report) {
    if (OPVET_LIKELY(detail::ReportEditor::IsBlank(report))) return;
    if (!report_.Merge(std::move(report)).ok()) value_.reset();
  }

  /// The value; throws `Error` unless `ok()`.
#if OPVET_HAS_EXCEPTIONS
  const T& OrThrow() const& {
    report_.OrThrow();
    return *value_;
  }
  T OrThrow() && {
    report_.OrThrow();
    return std::move(*value_);
  }
#else
  void OrThrow() const = delete;
#endif

 private:
  Report report_;
  detail::Maybe<T> value_;
};

namespace detail {

inline Report ReportOf(Report report) { return report; }

template <typename T>
Report ReportOf(Result<T> result) {
  return std::move(result).report();
}

}  // namespace detail
}  // namespace opvet

/// Returns the report of a `Report` or `Result` that failed. Of one that passed, the warnings and
/// the conditions on sizes are dropped; `Merge` keeps them.
#define OPVET_RETURN_IF_ERROR(...)                                                 \
  do {                                                                             \
    if (auto opvet_outcome = (__VA_ARGS__); OPVET_UNLIKELY(!opvet_outcome.ok())) { \
      return ::opvet::detail::ReportOf(::std::move(opvet_outcome));                \
    }                                                                              \
  } while (false)

/// Assigns the value of a `Result` to `target`, which may be a declaration, or returns its report.
/// It drops what `OPVET_RETURN_IF_ERROR` does.
#define OPVET_ASSIGN_OR_RETURN(target, ...) \
  OPVET_DETAIL_ASSIGN_OR_RETURN(OPVET_DETAIL_JOIN(opvet_result_, __LINE__), target, __VA_ARGS__)

// NOLINTBEGIN(bugprone-macro-parentheses): these arguments are declarations
#define OPVET_DETAIL_ASSIGN_OR_RETURN(result, target, ...)               \
  auto result = (__VA_ARGS__);                                           \
  if (OPVET_UNLIKELY(!result.ok())) return ::std::move(result).report(); \
  target = ::std::move(*result)
// NOLINTEND(bugprone-macro-parentheses)
#define OPVET_DETAIL_JOIN(a, b) OPVET_DETAIL_JOIN_EXPANDED(a, b)
#define OPVET_DETAIL_JOIN_EXPANDED(a, b) a##b
