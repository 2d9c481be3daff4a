// Turns values into the words of a message.
#pragma once

#include <fmt/format.h>
#include <cstdint>

#include <cstddef>
#include <initializer_list>
#include <iosfwd>
#include <string>
#include <string_view>
#include <type_traits>

#include "opvet/core/config.hpp"
#include "opvet/core/escape.hpp"
#include "opvet/core/inline_vector.hpp"
#include "opvet/core/number.hpp"
#include "opvet/core/traits.hpp"

namespace opvet::detail {

inline constexpr size_t kMaxListedItems = 16;

template <typename T>
using FreeToStringOf = decltype(ToString(std::declval<const T&>()));

template <typename T>
std::string Show(const T& value);

std::string ShowInteger(bool is_negative, uint64_t magnitude);

/// "a, b, c" from `show(item)`, with the items past `limit` only counted.
template <typename Range, typename ShowItem>
std::string Join(const Range& items, const ShowItem& show, size_t limit = kMaxListedItems) {
  std::string out;
  size_t count = 0;
  for (const auto& item : items) {
    if (count++ >= limit) continue;
    if (count > 1) out += ", ";
    out += show(item);
  }
  if (count > limit) out += ", and " + ShowInteger(false, count - limit) + " more";
  return out;
}

template <typename Range>
std::string Join(const Range& items) {
  return Join(items, Show<ElementOf<Range>>);
}

/// A value as its user would write it, in a bounded number of bytes.
template <typename T>
std::string Show([[maybe_unused]] const T& value) {
  if constexpr (std::is_same_v<T, bool>) {
    return value ? "true" : "false";
  } else if constexpr (std::is_integral_v<T>) {
    return ShowInteger(IsNegative(value), Magnitude(value));
  } else if constexpr (std::is_floating_point_v<T>) {
    return IsNan(value) ? "nan" : fmt::vformat("{}", fmt::make_format_args(value));
  } else if constexpr (kIsString<T>) {
    return IsNullString(value) ? "null" : Quote(value);
  } else if constexpr (kValid<ToStringOf, T>) {
    return Shorten(value.ToString(), kMaxMessageBytes);
  } else if constexpr (kIsRange<T>) {
    return '[' + Join(value) + ']';
  } else if constexpr (std::is_enum_v<T> && kValid<FreeToStringOf, T>) {
    return std::string(ToString(value));
  } else if constexpr (std::is_enum_v<T>) {
    return std::to_string(static_cast<std::underlying_type_t<T>>(value));
  } else if constexpr (std::is_convertible_v<T, bool> && !std::is_pointer_v<T>) {
    return Show(static_cast<bool>(value));  // an element of std::vector<bool>
  } else {
    return "the given value";
  }
}

/// One borrowed argument of a message. Erasing its type keeps the code that fails out of templates.
/// A string is shown as it is, anything else by `Show`.
class Text {
 public:
  Text() = default;
  Text(std::string_view text) : object_(text.data()), size_(text.size()) {}
  Text(const std::string& text) : Text(std::string_view(text)) {}
  Text(const char* text) : Text(std::string_view(text == nullptr ? "null" : text)) {}

  template <typename T, Requires<!kIsString<T>> = 0>
  Text(const T& value)
      : object_(&value),
        show_([](const void* object) { return Show(*static_cast<const T*>(object)); }) {}

  std::string ToString() const;

  /// Whether it is a string that is shown whole, as `verbatim()`.
  bool is_verbatim() const { return show_ == nullptr && size_ <= kMaxBytes; }
  std::string_view verbatim() const { return {static_cast<const char*>(object_), size_}; }

 private:
  static constexpr size_t kMaxBytes = kMaxMessageBytes / 2;

  const void* object_ = "";
  size_t size_ = 0;
  std::string (*show_)(const void*) = nullptr;
};

using Texts = std::initializer_list<Text>;

/// Fills a literal `pattern`, in fmt's syntax, with up to eight arguments.
OPVET_COLD std::string Format(const char* pattern, Texts args);

/// "1 element", "3 elements".
template <typename T>
std::string Count(T count, std::string_view noun) {
  return Format(count == 1 ? "{} {}" : "{} {}s", {count, noun});
}

/// "strides[1]".
template <typename T>
std::string Indexed(std::string_view subject, T index) {
  return Format("{}[{}]", {subject, index});
}

template <typename T>
std::string PrintableText(const T& value) {
  if constexpr (std::is_enum_v<T>) {
    return std::string(ToString(value));
  } else {
    return value.ToString();
  }
}

struct Formatter : fmt::formatter<fmt::string_view> {
  template <typename T, typename Context>
  auto format(const T& value, Context& context) const {
    return fmt::formatter<fmt::string_view>::format(PrintableText(value), context);
  }
};

}  // namespace opvet::detail

// Gives `opvet::Type` a fmt formatter and an `operator<<`. A full specialisation, unlike one for
// all of our types, is not ambiguous with the range formatter of <fmt/ranges.h>.
#define OPVET_DETAIL_PRINTABLE(Type)                                                  \
  namespace opvet {                                                                   \
  template <typename Traits>                                                          \
  std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out, \
                                               const Type& value) {                   \
    return out << detail::PrintableText(value);                                       \
  }                                                                                   \
  }                                                                                   \
  template <>                                                                         \
  struct fmt::formatter<opvet::Type> : opvet::detail::Formatter {}

#ifndef OPVET_COMPILED
#include "opvet/core/format.ipp"
#endif
