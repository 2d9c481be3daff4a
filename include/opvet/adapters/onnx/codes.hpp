// Diagnostic codes for ONNX models, and the namespace that the adapter's files share.
#pragma once

#include <string_view>

#include "opvet/core/config.hpp"

namespace opvet::code {

inline constexpr std::string_view kMalformedModel = "malformed-model";
inline constexpr std::string_view kMissingOpset = "missing-opset";
inline constexpr std::string_view kOpsetConflict = "opset-conflict";
inline constexpr std::string_view kNewerVersion = "newer-version";
inline constexpr std::string_view kBadTensorData = "bad-tensor-data";

}  // namespace opvet::code

namespace opvet::onnx::detail {
using namespace opvet::detail;  // NOLINT(google-build-using-namespace): this one hides it
}
