// Diagnostic codes for JSON input.
#pragma once

#include <string_view>

namespace opvet::code {

inline constexpr std::string_view kBadJson = "bad-json";
inline constexpr std::string_view kMissingKey = "missing-key";
inline constexpr std::string_view kUnknownKey = "unknown-key";

}  // namespace opvet::code
