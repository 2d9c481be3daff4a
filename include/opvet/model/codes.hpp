// The codes of model descriptions.
#pragma once

#include <string_view>

namespace opvet::detail::code {

inline constexpr std::string_view kCheckSkipped = "check-skipped";
inline constexpr std::string_view kSecondLoss = "second-loss";
inline constexpr std::string_view kUnexpectedTensor = "unexpected-tensor";

}  // namespace opvet::detail::code
