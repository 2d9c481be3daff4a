#pragma once

#include <cstdint>
#include <string_view>
#include <utility>

#include "opvet/checkers/checker.hpp"
#include "opvet/shapes/dim_bindings.hpp"

namespace opvet::detail {

namespace adl_barrier {

/// The checks that `ArgChecker` and a schema's `ShapeContext` share. Each adds to one report, and
/// says whether it passed.
// Each inlines its fast path, and makes one call for all else.
class CallChecks {
 public:
  CallChecks(const CallChecks&) = delete;
  CallChecks& operator=(const CallChecks&) = delete;

  /// Whether every check so far passed.
  bool ok() const { return report_.ok(); }

  /// Adds what any other validator found.
  OPVET_ALWAYS_INLINE bool Merge(Report report) {
    return OPVET_LIKELY(ReportEditor::IsBlank(report)) || AddErrors(std::move(report));
  }

  /// Checks a named size; the error names the tensor and the axis. If the size is not known yet,
  /// this passes, and a copy of the checker waits for it.
  template <typename C>
  OPVET_ALWAYS_INLINE bool Where([[maybe_unused]] std::string_view name,
                                 [[maybe_unused]] const C& checker) {
    if constexpr (RequireChecker<C>()) {
      const int64_t size = KnownSize(name);
      return (OPVET_LIKELY(size >= 0) && OPVET_LIKELY(Judge(checker, size) == Verdict::kTrue)) ||
             WhereGeneral(name, Detach(checker));
    } else {
      return true;
    }
  }

  /// Checks any other value.
  template <typename T, typename C>
  OPVET_ALWAYS_INLINE bool Value([[maybe_unused]] std::string_view subject,
                                 [[maybe_unused]] const T& value,
                                 [[maybe_unused]] const C& checker) {
    if constexpr (RequireChecker<C>()) {
      const Verdict verdict = Judge(checker, value);
      return OPVET_LIKELY(IsSettled<T>(verdict)) ||
             AddErrors(Conclude(Detach(checker), subject, value, verdict));
    } else {
      return true;
    }
  }

  /// `message` continues `subject`: "needs dropout".
  OPVET_ALWAYS_INLINE bool Require(bool condition, std::string_view subject,
                                   std::string_view message) {
    return OPVET_LIKELY(condition) || AddErrors(Fail(code::kCheckFailed, subject, message));
  }

  /// The same for a condition, which is recorded if it depends on named sizes.
  bool Require(Condition condition, std::string_view subject, std::string_view message) {
    return Require(Require(std::move(condition)), subject, message);
  }

  /// This adds no error: if it gives false, the caller says why.
  [[nodiscard]] bool Require(Condition condition) {
    return opvet::Require(std::move(condition), &report_);
  }

  /// Makes a value a name in patterns.
  OPVET_ALWAYS_INLINE bool Bind(std::string_view name, const Dim& size) {
    return BindPacked(PackName(name), size.size()) || BindGeneral(name, size);
  }

  /// A named size; unknown if nothing has bound it yet. A name that no pattern or `Bind` has
  /// mentioned so far is a mistake.
  OPVET_ALWAYS_INLINE Dim Get(std::string_view name) const {
    const int64_t size = KnownSize(name);
    return OPVET_LIKELY(size >= 0) ? Dim(size) : GetGeneral(name);
  }

  /// All that is bound so far.
  const DimBindings& dims() const { return dims_; }

 protected:
  CallChecks() noexcept {}  // NOLINT(modernize-use-equals-default): leaves the buffers untouched
  OPVET_ALWAYS_INLINE ~CallChecks() = default;

  /// Fast path: negative unless the name is short, and bound to a number.
  OPVET_ALWAYS_INLINE int64_t KnownSize(std::string_view name) const {
    return dims_.store_.SizeOfPacked(PackName(name));
  }

  /// Fast path of `Bind`. Returns false to fall back to that.
  OPVET_ALWAYS_INLINE bool BindPacked(uint64_t name, int64_t size) {
    return name != 0 && size >= 0 && dims_.store_.BindPacked(name, size, kNotFound, 0);
  }

  OPVET_COLD bool AddErrors(Report&& report) const {
    const bool passed = report.ok();
    report_.Merge(std::move(report));
    return passed;
  }

  bool MatchGeneral(PooledName label, const ShapeView& shape, std::string_view pattern);

  /// Fast path of `MatchGeneral`. Returns false to fall back to that.
  template <typename P>
  OPVET_ALWAYS_INLINE bool MatchPlain(PooledName label, const ShapeView& shape, const P& pattern) {
    return dims_.MatchPlain(label, shape, pattern);
  }

  /// The error, unless `name` is a size that something has mentioned.
  Report CheckIsSize(std::string_view name) const;

  /// The faults of the checks that still wait, for when no more can come.
  OPVET_ALWAYS_INLINE Report CheckLeftovers() const {
    return OPVET_LIKELY(!store().has_waitlist()) ? Report() : CheckWaitlist();
  }

  BindingStore& store() { return dims_.store_; }
  const BindingStore& store() const { return dims_.store_; }

  DimBindings dims_;
  mutable Report report_;  // a read may be a mistake
  Dissents dissents_;

 private:
  template <typename C>
  OPVET_NOINLINE bool WhereGeneral(std::string_view name, const C& checker) {
    return Await(name, SizeCheck(checker));
  }

  bool Await(std::string_view name, const SizeCheck& check);
  bool BindGeneral(std::string_view name, const Dim& size);
  Dim GetGeneral(std::string_view name) const;
  Report CheckWaitlist() const;
};

}  // namespace adl_barrier

}  // namespace opvet::detail

#ifndef OPVET_COMPILED
#include "opvet/ops/call_checks.ipp"
#endif
