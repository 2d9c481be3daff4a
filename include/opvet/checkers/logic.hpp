// `&&`, `||` and `!` for checkers. The first two short-circuit, so a lambda on the right may rely
// on the checker on its left.
#pragma once

#include <string_view>
#include <utility>

#include "opvet/checkers/checker.hpp"

namespace opvet {
namespace detail {

namespace adl_barrier {

template <typename Left, typename Right>
struct AndChecker : Builtin<AndChecker<Left, Right>> {
  static constexpr bool kRunsUserCode = RunsUserCode<Left>() || RunsUserCode<Right>();

  constexpr AndChecker(Left first, Right second)
      : left(std::move(first)), right(std::move(second)) {}

  template <typename T>
  OPVET_ALWAYS_INLINE constexpr Verdict Judge(const T& value) const {
    const Verdict first = detail::Judge(left, value);
    return Passes(first) ? Both(first, detail::Judge(right, value)) : first;
  }

  CheckerTree ToTree() const {
    return CheckerTree(CheckerTree::kAnd, {TreeOf(left), TreeOf(right)});
  }

  template <typename T>
  Report Explain(std::string_view subject, const T& value) const {
    const bool left_passes = Passes(left, value);
    Report report = left_passes ? detail::Explain(right, subject, value)
                                : detail::Explain(left, subject, value);
    if constexpr (kIsNumber<T> || std::is_same_v<T, Dim>) {
      // One number is one mistake, and its fix has to meet both sides.
      return Expected(report[0].code, subject, Show(value), this->Describe());
    } else {
      if (!left_passes && !RunsUserCode<Right>()) report.Merge(Validate(subject, value, right));
      return report;
    }
  }

  Left left;
  Right right;
};

template <typename Left, typename Right>
struct OrChecker : Builtin<OrChecker<Left, Right>> {
  static constexpr std::string_view kCode = code::kCheckFailed;
  static constexpr bool kRunsUserCode = RunsUserCode<Left>() || RunsUserCode<Right>();

  constexpr OrChecker(Left first, Right second)
      : left(std::move(first)), right(std::move(second)) {}

  template <typename T>
  OPVET_ALWAYS_INLINE constexpr Verdict Judge(const T& value) const {
    const Verdict first = detail::Judge(left, value);
    return first == Verdict::kTrue ? first : Either(first, detail::Judge(right, value));
  }

  CheckerTree ToTree() const {
    return CheckerTree(CheckerTree::kOr, {TreeOf(left), TreeOf(right)});
  }

  Left left;
  Right right;
};

template <typename Inner>
struct NotChecker : Builtin<NotChecker<Inner>> {
  static constexpr std::string_view kCode = code::kCheckFailed;
  static constexpr bool kRunsUserCode = RunsUserCode<Inner>();

  constexpr NotChecker(std::in_place_t /*not a copy*/, Inner checker) : inner(std::move(checker)) {}

  template <typename T>
  OPVET_ALWAYS_INLINE constexpr Verdict Judge(const T& value) const {
    return Negate(detail::Judge(inner, value));
  }

  CheckerTree ToTree() const { return CheckerTree(CheckerTree::kNot, {TreeOf(inner)}); }

  Inner inner;
};

}  // namespace adl_barrier

}  // namespace detail

// Found through the base class `Checker`. With one checker and one lambda they are chosen too, and
// say what to do, where the built-in operator would give a page of candidates.

template <typename Left, typename Right,
          detail::Requires<detail::kIsChecker<Left> || detail::kIsChecker<Right>> = 0>
constexpr auto operator&&(Left left, Right right) {
  static_cast<void>(detail::RequireChecker<Left>() && detail::RequireChecker<Right>());
  return detail::AndChecker<Left, Right>(std::move(left), std::move(right));
}

template <typename Left, typename Right,
          detail::Requires<detail::kIsChecker<Left> || detail::kIsChecker<Right>> = 0>
constexpr auto operator||(Left left, Right right) {
  static_cast<void>(detail::RequireChecker<Left>() && detail::RequireChecker<Right>());
  return detail::OrChecker<Left, Right>(std::move(left), std::move(right));
}

template <typename Inner, detail::Requires<detail::kIsChecker<Inner>> = 0>
constexpr auto operator!(Inner inner) {
  return detail::NotChecker<Inner>(std::in_place, std::move(inner));
}

}  // namespace opvet
