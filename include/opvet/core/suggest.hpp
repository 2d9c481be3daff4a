#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "opvet/core/format.hpp"

namespace opvet::detail {

constexpr char ToLower(char c) {
  return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

/// Picks, among the names it is shown, the one that a mistyped word most likely meant. It never
/// changes a number: `layer_3` is another layer than `layer_2`, not a misspelling of it.
/// The word and the names are borrowed.
class Suggestion {
 public:
  explicit Suggestion(std::string_view word) : word_(word), distance_((word.size() + 1) / 3 + 1) {}

  void Consider(std::string_view name);

  /// Empty if no name is close.
  std::string_view best() const { return best_; }

  /// "did you mean `name`?", or nothing.
  std::string Help() const { return best_.empty() ? "" : Format("did you mean `{}`?", {best_}); }

 private:
  static constexpr size_t kMaxWord = 128;

  /// Edits from `a` to `b`, where case is free and swapping two neighbours is one edit.
  static size_t Distance(std::string_view a, std::string_view b);

  std::string_view word_;
  std::string_view best_;
  size_t distance_;
};

}  // namespace opvet::detail

#ifndef OPVET_COMPILED
#include "opvet/core/suggest.ipp"
#endif
