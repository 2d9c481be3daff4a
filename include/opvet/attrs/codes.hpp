// The codes that only attributes use.
#pragma once

#include <string_view>

namespace opvet::detail::code {

inline constexpr std::string_view kMalformedText = "malformed-text";

}  // namespace opvet::detail::code
