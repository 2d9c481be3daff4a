// How any checker, built in or a user's, is applied to a value and explains its failure.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>

#include "opvet/checkers/conditions.hpp"
#include "opvet/checkers/invoke.hpp"
#include "opvet/checkers/tree.hpp"
#include "opvet/checkers/unreadable.hpp"
#include "opvet/checkers/verdict.hpp"
#include "opvet/core/fail.hpp"
#include "opvet/sizes/require.hpp"

namespace opvet {

/// The base of every checker: a small value that says what must hold. A user's own needs
///
///     bool operator()(T value) const;   // reached only by a lossless conversion to T
///     std::string Describe() const;     // completes "expected ...": "even"
struct Checker {};

namespace detail {

template <typename T>
inline constexpr bool kIsChecker = std::is_base_of_v<Checker, T>;

namespace adl_barrier {

struct BuiltinTag : Checker {};

}  // namespace adl_barrier

template <typename C>
using DescriptionOf = decltype(std::declval<const C&>().Describe());

/// Called at each public entry point, so that misuse gives one error rather than a cascade.
template <typename C>
constexpr bool RequireChecker() {
  static_assert(!std::is_same_v<C, bool>,
                "opvet: this is a bool, not a checker; `lambda && lambda` is just `true`, so wrap "
                "each lambda in opvet::Satisfies");
  static_assert(
      kIsChecker<C> || std::is_same_v<C, bool>,
      "opvet: not a checker; wrap a lambda in opvet::Satisfies, or derive from opvet::Checker");
  static_assert(!kIsChecker<C> || kValid<DescriptionOf, C>,
                "opvet: a checker needs `std::string Describe() const`");
  return kIsChecker<C> && kValid<DescriptionOf, C>;
}

template <typename C, typename T>
OPVET_ALWAYS_INLINE constexpr Verdict Judge(const C& checker, const T& value) {
  if constexpr (MayBeUnreadable<T>()) {
    if (OPVET_UNLIKELY(IsUnreadable(value))) return Verdict::kInvalid;
  }
  if constexpr (std::is_base_of_v<BuiltinTag, C>) {
    return checker.Judge(value);
  } else {
    return Invoke(checker, value);
  }
}

template <typename C, typename T>
OPVET_ALWAYS_INLINE constexpr bool Passes(const C& checker, const T& value) {
  return Passes(Judge(checker, value));
}

/// The argument for an out-of-line call: a copy if that is trivial, so that the original's address
/// is not taken and it can stay in registers.
template <typename C>
OPVET_ALWAYS_INLINE constexpr std::conditional_t<std::is_trivially_copy_constructible_v<C>, C,
                                                 const C&>
Detach(const C& checker) {
  return checker;  // NOLINT(bugprone-return-const-ref-from-parameter): used within one expression
}

/// The errors of a value that did not pass.
template <typename C, typename T>
OPVET_COLD Report Explain(const C& checker, std::string_view subject, const T& value) {
  if constexpr (MayBeUnreadable<T>()) {
    if (IsUnreadable(value)) return ExplainUnreadable(subject, value, checker.Describe());
  }
  if constexpr (std::is_base_of_v<BuiltinTag, C>) {
    return checker.Explain(subject, value);
  } else {
    return Expected(code::kCheckFailed, subject, Show(value), checker.Describe());
  }
}

template <typename C>
using OwnTreeOf = decltype(std::declval<const C&>().ToTree());

/// Any checker as data.
template <typename C>
OPVET_COLD CheckerTree TreeOf(const C& checker) {
  if constexpr (std::is_base_of_v<BuiltinTag, C> && kValid<OwnTreeOf, C>) {
    return checker.ToTree();
  } else {
    return {CheckerTree::kOpaque, std::string(checker.Describe())};
  }
}

/// Whether a checker may leave a `T` undecided because of a named size, in it or among its bounds.
template <typename T>
inline constexpr bool kMayHaveConditions =
    std::is_same_v<T, Dim> || kIsInteger<T> || std::is_convertible_v<const T&, ShapeView>;

/// The errors of a value that was not judged true, or else its conditions.
template <typename C, typename T>
OPVET_COLD Report Conclude(const C& checker, std::string_view subject, const T& value,
                           Verdict verdict) {
  if (!Passes(verdict)) return Explain(checker, subject, value);
  Report report;
  if constexpr (kMayHaveConditions<T>) {
    using Sizes = std::conditional_t<std::is_convertible_v<const T&, Dim>, Dim, ShapeView>;
    static_cast<void>(Require(ConditionOf(TreeOf(checker), Sizes(value)), &report));
  }
  return report;
}

/// Whether `Conclude` has nothing to say.
template <typename T>
constexpr bool IsSettled(Verdict verdict) {
  return kMayHaveConditions<T> ? verdict == Verdict::kTrue : Passes(verdict);
}

/// Whether applying `C` may run a user's code, which can rely on the checks before it.
template <typename C>
constexpr bool RunsUserCode() {
  if constexpr (std::is_base_of_v<BuiltinTag, C>) {
    return C::kRunsUserCode;
  } else {
    return true;
  }
}

namespace adl_barrier {

/// A built-in checker has `Judge(value)`; `ToTree()`, or else its own `Describe`; and a `kCode`, or
/// else its own `Explain`.
template <typename Self>
struct Builtin : BuiltinTag {
  static constexpr bool kRunsUserCode = false;

  template <typename T>
  constexpr bool operator()(const T& value) const {
    return Passes(self(), value);
  }

  OPVET_COLD std::string Describe() const { return self().ToTree().ToString(); }

  template <typename T>
  Report Explain(std::string_view subject, const T& value) const {
    return Expected(Self::kCode, subject, Show(value), self().Describe());
  }

 private:
  constexpr const Self& self() const { return static_cast<const Self&>(*this); }
};

}  // namespace adl_barrier

}  // namespace detail

/// Checks a bare value or range. Errors call it `subject`.
template <typename T, typename C>
OPVET_ALWAYS_INLINE Report Validate([[maybe_unused]] std::string_view subject,
                                    [[maybe_unused]] const T& value,
                                    [[maybe_unused]] const C& checker) {
  if constexpr (detail::RequireChecker<C>()) {
    const detail::Verdict verdict = detail::Judge(checker, value);
    if (OPVET_UNLIKELY(!detail::IsSettled<T>(verdict)))
      return detail::Conclude(checker, subject, value, verdict);
  }
  return {};
}

/// The same for a braced list.
template <typename T, typename C>
Report Validate(std::string_view subject, std::initializer_list<T> values, const C& checker) {
  return Validate<std::initializer_list<T>, C>(subject, values, checker);
}

}  // namespace opvet
