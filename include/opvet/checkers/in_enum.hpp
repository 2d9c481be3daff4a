#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "opvet/checkers/checker.hpp"
#include "opvet/checkers/compare.hpp"
#include "opvet/core/dtype_set.hpp"
#include "opvet/core/suggest.hpp"

namespace opvet {
namespace detail {

namespace adl_barrier {

template <typename Choices>
struct EnumChecker : Builtin<EnumChecker<Choices>> {
  constexpr explicit EnumChecker(Choices allowed) : choices(std::move(allowed)) {}

  template <typename T>
  constexpr Verdict Judge(const T& value) const {
    Verdict verdict = Verdict::kFalse;
    for (const auto& choice : choices) {
      verdict = Either(verdict, Equals(value, choice));
      if (verdict == Verdict::kTrue) break;
    }
    return verdict;
  }

  std::string Describe() const {
    if (choices.empty()) return "no value";
    return choices.size() == 1 ? Join(choices) : "one of " + Join(choices);
  }

  template <typename T>
  Report Explain(std::string_view subject, const T& value) const {
    Report report = Expected(code::kNotInEnum, subject, Show(value), Describe());
    if constexpr (kIsString<T> && kIsString<ElementOf<Choices>>) {
      Suggestion suggestion(value);
      for (const std::string_view choice : choices) suggestion.Consider(choice);
      if (!suggestion.best().empty()) {
        report.WithHelp(Format("did you mean {}?", {Quote(suggestion.best())}));
      }
    }
    return report;
  }

  Choices choices;
};

}  // namespace adl_barrier

template <typename T, size_t... kIndices>
constexpr auto ToChoices(const T* choices, std::index_sequence<kIndices...> /*indices*/) {
  using Choice = std::conditional_t<std::is_same_v<T, const char*>, std::string_view, Stored<T>>;
  return std::array<Choice, sizeof...(kIndices)>{Choice(choices[kIndices])...};
}

}  // namespace detail

/// One of a braced list of numbers, strings or enums. A `const char*` is taken for a literal, and
/// borrowed.
// An array parameter, so that {"a", "b"} cannot become a string built from two iterators.
template <typename T, size_t kCount>
constexpr auto InEnum(const T (&choices)[kCount]) {
  return detail::EnumChecker(detail::ToChoices(choices, std::make_index_sequence<kCount>()));
}

/// One of a set of dtypes.
template <typename Set, detail::Requires<std::is_same_v<Set, DTypeSet>> = 0>
auto InEnum(const Set& dtypes) {
  std::vector<DType> choices;
  dtypes.ForEach([&choices](DType dtype) { choices.push_back(dtype); });
  return detail::EnumChecker(std::move(choices));
}

/// One of the elements of a container, which is copied.
template <typename Range, detail::Requires<detail::kIsRange<Range> && !std::is_array_v<Range>> = 0>
auto InEnum(const Range& choices) {
  using Choice = detail::Stored<detail::ElementOf<Range>>;
  return detail::EnumChecker(std::vector<Choice>(std::begin(choices), std::end(choices)));
}

}  // namespace opvet
