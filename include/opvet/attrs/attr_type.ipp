#pragma once

#include "opvet/attrs/attr_type.hpp"

namespace opvet {

OPVET_INLINE std::string AttrType::ToString() const {
  static constexpr std::string_view kWords[] = {
      "no value", "a bool",  "an integer", "an integer", "an integer", "a float",       "a float",
      "a string", "a dtype", "a number",   "a tensor",   "",           "a placeholder", "a value"};
  if (kind == AttrKind::kOpaque) {
    return detail::Format(is_list ? "a list of `{}`" : "a `{}`", {name});
  }
  const std::string_view words = kWords[static_cast<size_t>(kind)];
  return is_list ? detail::Format("a list of{}s", {words.substr(words.find(' '))})
                 : std::string(words);
}

}  // namespace opvet
