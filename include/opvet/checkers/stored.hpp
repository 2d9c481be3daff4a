// How a checker keeps its arguments: always as a copy, since it may outlive them.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "opvet/core/shape.hpp"

namespace opvet::detail {
namespace adl_barrier {

/// Up to `kCapacity` bytes of text. Unlike `std::string`, it can be `constexpr`.
template <size_t kCapacity>
class FixedString {
 public:
  template <size_t kSize, Requires<kSize <= kCapacity> = 0>
  constexpr FixedString(const char (&text)[kSize]) : FixedString(std::string_view(text)) {}

  /// Drops what does not fit.
  constexpr explicit FixedString(std::string_view text) {
    for (const char byte : text.substr(0, kCapacity)) bytes_[size_++] = byte;
  }

  constexpr operator std::string_view() const { return {bytes_, size_}; }

 private:
  char bytes_[kCapacity] = {};
  size_t size_ = 0;
};

/// A copy of a `const char*`. That of a null one, like NaN, fails every comparison.
struct StoredCString {
  explicit StoredCString(const char* source)
      : text(source == nullptr ? "" : source), is_null(source == nullptr) {}

  operator std::string_view() const { return text; }

  std::string text;
  bool is_null;
};

}  // namespace adl_barrier

template <typename T>
inline constexpr bool kIsFixedString = false;
template <size_t kCapacity>
inline constexpr bool kIsFixedString<FixedString<kCapacity>> = true;

template <typename T>
using TupleSizeOf = decltype(std::tuple_size<T>::value);

/// An owning copy. That of a literal, a number or a `std::array` of numbers is `constexpr`.
template <typename T>
constexpr auto Store(const T& value);

template <typename T>
using Stored = decltype(Store(std::declval<const T&>()));

template <typename Range>
auto StoreElements(const Range& range) {
  std::vector<Stored<ElementOf<Range>>> elements;
  // NOLINTNEXTLINE(performance-inefficient-vector-operation): not every range knows its size
  for (const auto& element : range) elements.push_back(Store(element));
  return elements;
}

/// Whether a plain copy of a `T` owns its data: it is no range, or an array of such values.
template <typename T>
constexpr bool OwnsItsData() {
  if constexpr (kIsRange<T>) {
    return kValid<TupleSizeOf, T> && std::is_same_v<Stored<ElementOf<T>>, ElementOf<T>>;
  } else {
    return true;
  }
}

template <typename T>
constexpr auto Store(const T& value) {
  if constexpr (kIsString<T> && std::is_array_v<T>) {
    return FixedString<std::extent_v<T>>(value);
  } else if constexpr (kIsString<T> && std::is_pointer_v<T>) {
    return StoredCString(value);
  } else if constexpr (kIsString<T> && !kIsFixedString<T>) {
    return std::string(std::string_view(value));
  } else if constexpr (std::is_same_v<T, Shape> || std::is_same_v<T, ShapeView>) {
    return Shape(value);
  } else if constexpr (std::is_same_v<T, IntList> || std::is_same_v<T, IntView>) {
    return IntList(value);
  } else if constexpr (OwnsItsData<T>()) {
    return value;
  } else {
    return StoreElements(value);
  }
}

}  // namespace opvet::detail
