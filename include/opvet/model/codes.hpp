// The codes of model descriptions.
#pragma once

#include <string_view>

namespace opvet::code {

inline constexpr std::string_view kSecondLoss = "second-loss";

}  // namespace opvet::code
