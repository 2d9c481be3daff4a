#pragma once

#include <string_view>
#include <utility>

#include "opvet/checkers/checker.hpp"
#include "opvet/shapes/dim_bindings.hpp"

namespace opvet::detail {

/// The checks that `ArgChecker` and a schema's `ShapeContext` share. Each adds to one report, and
/// says whether it passed.
class CallChecks {
 public:
  CallChecks(const CallChecks&) = delete;
  CallChecks& operator=(const CallChecks&) = delete;

  /// Whether every check so far passed.
  bool ok() const { return report_.ok(); }

  /// Adds what any other validator found.
  OPVET_ALWAYS_INLINE bool Merge(Report report) {
    return OPVET_LIKELY(report.empty()) || Absorb(&report);
  }

  /// Checks a named size; the error names the tensor and the axis.
  template <typename C>
  OPVET_ALWAYS_INLINE bool Where(std::string_view name, const C& checker) {
    if constexpr (RequireChecker<C>()) {
      if (OPVET_UNLIKELY(!dims_.Holds(name, checker)))
        return Refuse(dims_.ExplainSize(name, checker));
    }
    return true;
  }

  /// Checks any other value.
  template <typename T, typename C>
  OPVET_ALWAYS_INLINE bool Value(std::string_view subject, const T& value, const C& checker) {
    if constexpr (RequireChecker<C>()) {
      if (OPVET_UNLIKELY(!Passes(checker, value))) return Refuse(Explain(checker, subject, value));
    }
    return true;
  }

  /// `message` continues `subject`: "needs dropout".
  OPVET_ALWAYS_INLINE bool Require(bool condition, std::string_view subject,
                                   std::string_view message) {
    return OPVET_LIKELY(condition) || Refuse(Fail(code::kCheckFailed, subject, message));
  }

  /// Makes a value a name in patterns.
  bool Bind(std::string_view name, const Dim& size) { return Merge(dims_.Bind(name, size)); }

  /// A named size; unknown if nothing bound it.
  OPVET_ALWAYS_INLINE Dim Get(std::string_view name) const { return dims_.Get(name); }

  const DimBindings& dims() const { return dims_; }

 protected:
  CallChecks() noexcept {}  // NOLINT(modernize-use-equals-default): leaves the buffers untouched
  ~CallChecks() = default;

  OPVET_COLD bool Refuse(Report&& errors) {
    report_.Merge(std::move(errors));
    return false;
  }

  DimBindings dims_;
  Report report_;

 private:
  OPVET_COLD bool Absorb(Report* report) {
    const bool passed = report->ok();
    report_.Merge(std::move(*report));
    return passed;
  }
};

}  // namespace opvet::detail
