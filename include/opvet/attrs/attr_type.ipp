#pragma once

#include "opvet/attrs/attr_type.hpp"

namespace opvet {

OPVET_INLINE std::string AttrType::ToString() const {
  static constexpr std::string_view kWords[] = {
      "no value", "a bool",  "an integer", "an integer", "an integer", "a float",       "a float",
      "a string", "a dtype", "a number",   "a tensor",   "an object",  "a placeholder", "a value"};
  const std::string list = length < 0 ? "a list of" : detail::Format("a list of {}", {length});
  if (kind == AttrKind::kOpaque && !name.empty())
    return detail::Format("{} `{}`", {is_list ? list : "a", name});
  const std::string_view words = kWords[static_cast<size_t>(kind)];
  if (!is_list) return std::string(words);
  return detail::Format(length == 1 ? "{}{}" : "{}{}s", {list, words.substr(words.find(' '))});
}

}  // namespace opvet
