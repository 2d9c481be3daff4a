#pragma once

#include <algorithm>

#include "opvet/core/suggest.hpp"

namespace opvet::detail {

/// Removes the first run of digits and all before it, and gives that run without leading zeros.
/// Empty if there is none.
inline std::string_view TakeNumber(std::string_view* text) {
  constexpr std::string_view kDigits = "0123456789";
  text->remove_prefix((std::min)(text->find_first_of(kDigits), text->size()));
  std::string_view number = text->substr(0, text->find_first_not_of(kDigits));
  text->remove_prefix(number.size());
  while (number.size() > 1 && number[0] == '0') number.remove_prefix(1);
  return number;
}

/// True if the numbers in one name start with those in the other.
inline bool NumbersAgree(std::string_view a, std::string_view b) {
  while (true) {
    const std::string_view in_a = TakeNumber(&a);
    const std::string_view in_b = TakeNumber(&b);
    if (in_a.empty() || in_b.empty()) return true;
    if (in_a != in_b) return false;
  }
}

OPVET_INLINE void Suggestion::Consider(std::string_view name) {
  if (word_.size() > kMaxWord || name.size() > kMaxWord) return;
  const size_t distance = Distance(word_, name);
  if (distance < distance_ && NumbersAgree(word_, name)) {
    distance_ = distance;
    best_ = name;
  }
}

OPVET_INLINE size_t Suggestion::Distance(std::string_view a, std::string_view b) {
  size_t rows[3][kMaxWord + 1];
  for (size_t j = 0; j <= b.size(); ++j) rows[0][j] = j;
  for (size_t i = 1; i <= a.size(); ++i) {
    size_t* row = rows[i % 3];
    const size_t* above = rows[(i + 2) % 3];
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      const size_t change = ToLower(a[i - 1]) == ToLower(b[j - 1]) ? 0 : 1;
      row[j] = (std::min)({above[j] + 1, row[j - 1] + 1, above[j - 1] + change});
      if (i > 1 && j > 1 && ToLower(a[i - 1]) == ToLower(b[j - 2]) &&
          ToLower(a[i - 2]) == ToLower(b[j - 1])) {
        row[j] = (std::min)(row[j], rows[(i + 1) % 3][j - 2] + 1);
      }
    }
  }
  return rows[a.size() % 3][b.size()];
}

}  // namespace opvet::detail
