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
#include "opvet/checkers/stored.hpp"
#include "opvet/core/dtype_set.hpp"
#include "opvet/core/suggest.hpp"

namespace opvet {
namespace detail {

OPVET_COLD Report NotAChoice(std::string_view subject, std::string_view value,
                             const CheckerTree& choices);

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

  CheckerTree ToTree() const {
    CheckerTree tree(CheckerTree::kInEnum);
    for (const auto& choice : choices) tree.Add(ConstantTree(choice));
    return tree;
  }

  template <typename T>
  Report Explain(std::string_view subject, const T& value) const {
    if constexpr (kIsString<T> && kIsString<ElementOf<Choices>>) {
      return NotAChoice(subject, value, ToTree());
    } else {
      return Expected(code::kNotInEnum, subject, Show(value), this->Describe());
    }
  }

  Choices choices;
};

}  // namespace adl_barrier

template <typename T, size_t... kIndices>
constexpr auto InArray(const T* choices, std::index_sequence<kIndices...> /*indices*/) {
  return EnumChecker(std::array<Stored<T>, sizeof...(kIndices)>{Store(choices[kIndices])...});
}

/// One choice in a braced list of string literals.
using ShortLiteral = FixedString<64>;

/// A braced list of C strings that are not all short literals.
struct CStringList {
  template <typename... Ts, Requires<(std::is_convertible_v<const Ts&, const char*> && ...) &&
                                     !(std::is_convertible_v<const Ts&, ShortLiteral> && ...)> = 0>
  CStringList(const Ts&... strings) : list{StoredCString(strings)...} {}

  std::vector<StoredCString> list;
};

}  // namespace detail

/// One of a braced list of numbers, strings or enums, or of the elements of a container. The
/// choices are copied. It is `constexpr` for numbers, enums, and literals of under 64 bytes.
// An array parameter, so that {"a", "b"} cannot become a string built from two iterators.
template <typename T, size_t kCount, detail::Requires<!std::is_same_v<T, const char*>> = 0>
constexpr auto InEnum(const T (&choices)[kCount]) {
  return detail::InArray(choices, std::make_index_sequence<kCount>());
}
template <size_t kCount>
constexpr auto InEnum(const detail::ShortLiteral (&choices)[kCount]) {
  return detail::InArray(choices, std::make_index_sequence<kCount>());
}
template <typename Range, detail::Requires<detail::kIsRange<Range>> = 0>
auto InEnum(const Range& choices) {
  return detail::EnumChecker(detail::StoreElements(choices));
}
inline auto InEnum(detail::CStringList choices) {
  return detail::EnumChecker(std::move(choices.list));
}

/// One of a set of dtypes.
template <typename Set, detail::Requires<std::is_same_v<Set, DTypeSet>> = 0>
auto InEnum(const Set& dtypes) {
  std::vector<DType> choices;
  dtypes.ForEach([&choices](DType dtype) { choices.push_back(dtype); });
  return detail::EnumChecker(std::move(choices));
}

}  // namespace opvet

#ifndef OPVET_COMPILED
#include "opvet/checkers/in_enum.ipp"
#endif
