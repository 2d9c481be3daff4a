// Diagnostic codes for ONNX operators.
#pragma once

#include <string_view>

namespace opvet::code {

inline constexpr std::string_view kDeprecatedOp = "deprecated-op";

}  // namespace opvet::code
