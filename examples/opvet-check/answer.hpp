// The verdict on one file, once --ignore and --strict are applied.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "check.hpp"

namespace opvet_check {

enum ExitStatus : uint8_t { kValid, kInvalid, kUnusable };

struct Answer {
  Answer(std::string path, Checked result, const Options& options)
      : file(std::move(path)), checked(std::move(result)) {
    // What the report only counted cannot be ignored, as its code is not known.
    size_t errors = checked.report.error_count();
    size_t warnings = checked.report.warning_count();
    for (const opvet::Diagnostic& diagnostic : checked.report) {
      if (checked.is_readable && options.ignored.count(diagnostic.code) > 0) {
        --(diagnostic.severity == opvet::Severity::kError ? errors : warnings);
      } else {
        diagnostics.push_back(diagnostic);
      }
    }
    ok = errors == 0;
    const bool is_spotless = warnings == 0 && checked.findings.unchecked.empty();
    if (!ok || (options.is_strict && !is_spotless))
      status = checked.is_readable ? kInvalid : kUnusable;
  }

  size_t ignored_count() const { return checked.report.size() - diagnostics.size(); }

  std::string file;
  Checked checked;
  std::vector<opvet::Diagnostic> diagnostics;  ///< those that are not ignored
  bool ok = false;                             ///< none of them is an error
  ExitStatus status = kValid;
};

}  // namespace opvet_check
