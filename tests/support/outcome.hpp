// Lets a test compare all that a check said, codes and whole messages, in one line:
//
//     CHECK(Outcome(Broadcast({2, 1}, {3})) == "[2, 3]");
#pragma once

#include <doctest/doctest.h>

#include <ostream>
#include <string>

#include "opvet/core.hpp"

namespace support {

/// "ok", or the report's text.
inline std::string Outcome(const opvet::Report& report) {
  return report.empty() ? "ok" : report.ToString();
}

/// The value followed by any warnings, or the report's text.
template <typename T>
std::string Outcome(const opvet::Result<T>& result) {
  if (!result.ok()) return result.report().ToString();
  const std::string value = opvet::detail::Show(*result);
  return result.report().empty() ? value : value + "\n" + result.report().ToString();
}

}  // namespace support

using support::Outcome;
