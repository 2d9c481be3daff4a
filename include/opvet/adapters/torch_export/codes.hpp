// Diagnostic codes for exported PyTorch programs.
#pragma once

#include <string_view>

namespace opvet::code {

inline constexpr std::string_view kBadExpression = "bad-expression";
inline constexpr std::string_view kBadMetadata = "bad-metadata";
inline constexpr std::string_view kBadPayload = "bad-payload";
inline constexpr std::string_view kEmptyRange = "empty-range";
inline constexpr std::string_view kFailsAsTraced = "fails-as-traced";
inline constexpr std::string_view kUnknownDialect = "unknown-dialect";
inline constexpr std::string_view kUnknownSchemaVersion = "unknown-schema-version";

}  // namespace opvet::code
