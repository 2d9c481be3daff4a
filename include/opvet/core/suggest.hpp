#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

#include "opvet/core/format.hpp"

namespace opvet::detail {

constexpr char ToLower(char c) {
  return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

/// Picks, among the names it is shown, the one that a mistyped word most likely meant.
/// The word and the names are borrowed.
class Suggestion {
 public:
  explicit Suggestion(std::string_view word) : word_(word), distance_((word.size() + 1) / 3 + 1) {}

  void Consider(std::string_view name) {
    if (word_.size() > kMaxWord || name.size() > kMaxWord) return;
    const size_t distance = Distance(word_, name);
    if (distance < distance_) {
      distance_ = distance;
      best_ = name;
    }
  }

  /// Empty if no name is close.
  std::string_view best() const { return best_; }

  /// "did you mean `name`?", or nothing.
  std::string Help() const { return best_.empty() ? "" : Format("did you mean `{}`?", {best_}); }

 private:
  static constexpr size_t kMaxWord = 128;

  /// Edits from `a` to `b`, where case is free and swapping two neighbours is one edit.
  static size_t Distance(std::string_view a, std::string_view b) {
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

  std::string_view word_;
  std::string_view best_;
  size_t distance_;
};

}  // namespace opvet::detail
