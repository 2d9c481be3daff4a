// The codes that only attributes use.
#pragma once

#include <string_view>

namespace opvet::code {

inline constexpr std::string_view kMalformedText = "malformed-text";

}  // namespace opvet::code
