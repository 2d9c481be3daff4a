// Picks numbers and names out of a diagnostic. They only steer a search, so a miss costs time and
// never a wrong case.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "opvet/sizes/syntax.hpp"

namespace opvet::detail::cases {

/// The integers and decimals, but not the digits in a name.
inline std::vector<double> NumbersIn(std::string_view text) {
  std::vector<double> numbers;
  for (size_t at = 0; at < text.size();) {
    if (!IsDigit(text[at])) {
      const size_t name = NameLength(text.substr(at));
      at += name > 0 ? name : 1;
      continue;
    }
    double divisor = at > 0 && text[at - 1] == '-' ? -1 : 1;
    double digits = 0;
    for (bool is_fraction = false; at < text.size(); ++at) {
      if (text[at] == '.' && !is_fraction) {
        is_fraction = true;
      } else if (IsDigit(text[at])) {
        digits = digits * 10 + (text[at] - '0');
        if (is_fraction) divisor *= 10;
      } else {
        break;
      }
    }
    if (digits < 0x1p53) numbers.push_back(digits / divisor);
  }
  return numbers;
}

/// What stands between each pair of `mark`s.
inline std::vector<std::string> QuotedIn(std::string_view text, char mark) {
  std::vector<std::string> quoted;
  for (size_t open = text.find(mark); open != std::string_view::npos;) {
    const size_t close = text.find(mark, open + 1);
    if (close == std::string_view::npos) break;
    quoted.emplace_back(text.substr(open + 1, close - open - 1));
    open = text.find(mark, close + 1);
  }
  return quoted;
}

}  // namespace opvet::detail::cases
