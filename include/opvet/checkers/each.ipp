#pragma once

#include <string>

#include "opvet/checkers/each.hpp"

namespace opvet::detail {

OPVET_INLINE Report ElementErrors::Finish() {
  if (failed_ > kShown) {
    const std::string note =
        Format("{} of this list also failed", {Count(failed_ - kShown, "later element")});
    ReportEditor::ForEach(
        last_, [&note](Diagnostic& last) { last.help += (last.help.empty() ? "" : "; ") + note; });
  }
  return std::move(report_.Merge(std::move(last_)));
}

OPVET_INLINE void ElementErrors::Keep(Report&& report) {
  report_.Merge(std::exchange(last_, std::move(report)));
}

}  // namespace opvet::detail
