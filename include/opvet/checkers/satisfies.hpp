#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "opvet/checkers/checker.hpp"
#include "opvet/checkers/stored.hpp"

namespace opvet {
namespace detail {

namespace adl_barrier {

template <typename Predicate, typename Words>
struct PredicateChecker : Builtin<PredicateChecker<Predicate, Words>> {
  static constexpr std::string_view kCode = code::kCheckFailed;
  static constexpr bool kRunsUserCode = true;

  constexpr PredicateChecker(Predicate test, Words description)
      : predicate(std::move(test)), words(std::move(description)) {}

  template <typename T>
  constexpr Verdict Judge(const T& value) const {
    return Invoke(predicate, value);
  }

  std::string Describe() const { return std::string(words); }

  Predicate predicate;
  Words words;
};

}  // namespace adl_barrier

}  // namespace detail

/// Makes a checker of a lambda. `description` completes "expected ...". A value that does not
/// convert to the lambda's parameter without loss fails, and never reaches it.
template <typename Predicate, typename Words>
constexpr auto Satisfies(Predicate predicate, const Words& description) {
  return detail::PredicateChecker(std::move(predicate), detail::Store(description));
}

}  // namespace opvet
