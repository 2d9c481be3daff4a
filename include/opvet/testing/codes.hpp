// The codes of generated cases.
#pragma once

#include <string_view>

namespace opvet::code {

inline constexpr std::string_view kNoValidCase = "no-valid-case";

}  // namespace opvet::code
