// Values that no checker can judge. They fail every checker, a negated one too.
#pragma once

#include <cstddef>
#include <string_view>
#include <type_traits>

#include "opvet/core/fail.hpp"
#include "opvet/sizes/dim.hpp"

namespace opvet::detail {

template <typename T>
constexpr bool MayBeUnreadable() {
  if constexpr (kIsRange<T>) {
    if constexpr (!std::is_same_v<ElementOf<T>, T>) return MayBeUnreadable<ElementOf<T>>();
  }
  return std::is_same_v<T, Dim> || (kIsString<T> && std::is_pointer_v<T>);
}

/// A null `const char*`, an invalid size, or a list that holds either.
template <typename T>
constexpr bool IsUnreadable(const T& value) {
  if constexpr (std::is_same_v<T, Dim>) {
    return value.is_invalid();
  } else if constexpr (kIsRange<T> && MayBeUnreadable<T>()) {
    for (const auto& element : value) {
      if (IsUnreadable(element)) return true;
    }
    return false;
  } else {
    return IsNullString(value);
  }
}

/// Requires `IsUnreadable(value)`. Of a list, it reports the first such element.
template <typename T>
OPVET_COLD Report ExplainUnreadable(std::string_view subject, const T& value,
                                    [[maybe_unused]] Text expected) {
  if constexpr (kIsRange<T>) {
    auto element = std::begin(value);
    size_t index = 0;
    for (; !IsUnreadable(*element); ++element) ++index;
    return ExplainUnreadable(Indexed(subject, index), *element, "a string");
  } else if constexpr (std::is_same_v<T, Dim>) {
    return Expected(code::kOverflow, subject, value, "a size that fits int64");
  } else {
    return Expected(code::kWrongType, subject, Show(value), expected);
  }
}

}  // namespace opvet::detail
