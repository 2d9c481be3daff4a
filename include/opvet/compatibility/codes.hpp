// The codes of comparisons between schemas.
#pragma once

#include <string_view>

namespace opvet::code {

inline constexpr std::string_view kIncompatibleChange = "incompatible-change";

}  // namespace opvet::code
