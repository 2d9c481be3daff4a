// The two things that a comparison says of a change.
#pragma once

#include <string_view>

#include "opvet/compatibility/codes.hpp"
#include "opvet/core/fail.hpp"

namespace opvet::detail::changes {

inline Report Breaks(std::string_view subject, const char* pattern, Texts args = {}) {
  return Fail(code::kIncompatibleChange, subject, pattern, args);
}

inline Report MayBreak(std::string_view subject, const char* pattern, Texts args = {}) {
  return Warn(code::kCheckSkipped, subject, Format(pattern, args));
}

}  // namespace opvet::detail::changes
