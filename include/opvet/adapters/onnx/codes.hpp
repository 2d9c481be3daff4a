// Diagnostic codes for ONNX models.
#pragma once

#include <string_view>

namespace opvet::detail::code {

inline constexpr std::string_view kMalformedModel = "malformed-model";
inline constexpr std::string_view kMissingOpset = "missing-opset";
inline constexpr std::string_view kBadTensorData = "bad-tensor-data";

}  // namespace opvet::detail::code
