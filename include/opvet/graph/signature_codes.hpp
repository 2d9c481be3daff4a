// The codes of a program's signature.
#pragma once

#include <string_view>

namespace opvet::code {

inline constexpr std::string_view kSignatureMismatch = "signature-mismatch";
inline constexpr std::string_view kSignatureOrder = "signature-order";
inline constexpr std::string_view kBadTarget = "bad-target";
inline constexpr std::string_view kNotStored = "not-stored";
inline constexpr std::string_view kStoredMismatch = "stored-mismatch";

}  // namespace opvet::code
