// Diagnostic codes for checks on tensor values.
#pragma once

#include <string_view>

namespace opvet::code {

inline constexpr std::string_view kBufferOverrun = "buffer-overrun";
inline constexpr std::string_view kNotClose = "not-close";
inline constexpr std::string_view kBadSlice = "bad-slice";
inline constexpr std::string_view kUnknownDeviceRank = "unknown-device-rank";
inline constexpr std::string_view kMissingPreviousStep = "missing-previous-step";
inline constexpr std::string_view kWatchHit = "watch-hit";

}  // namespace opvet::code
