#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "opvet/core/fail.hpp"
#include "opvet/shapes/name_pool.hpp"
#include "opvet/shapes/pattern_syntax.hpp"

namespace opvet {
namespace detail {

/// Not constexpr, so reaching it stops the compilation of a `constexpr Pattern`.
inline void ThePatternIsMalformed(const char* /*expected*/, size_t /*offset*/) {}

OPVET_COLD inline Report ExplainSyntax(std::string_view subject, std::string_view text,
                                       SyntaxError error) {
  return Mismatch(error.is_limit ? code::kLimitExceeded : code::kBadPattern, subject,
                  "has the pattern {}, expected {} at offset {}",
                  {Quote(text), error.expected, error.offset});
}

/// A pattern that the fast path can match: only packed names, in at most two alternatives of
/// different ranks, such as "b s h d" or "h | b h".
struct PlainPattern {
  static constexpr size_t kMaxAlternatives = 2;
  static constexpr int64_t kMaxTerms = 8;

  // Without initialisers, so that reading a string at run time clears nothing.
  uint64_t names[kMaxAlternatives][kMaxTerms];
  int64_t ranks[kMaxAlternatives];
  size_t alternatives;  ///< 0 if the pattern is not plain

  /// Looks at each character once.
  constexpr bool Read(std::string_view text) {
    alternatives = 0;
    if (text.size() > kMaxPatternBytes) return false;
    size_t at = 0;
    for (size_t i = 0; i < kMaxAlternatives; ++i, ++at) {
      int64_t rank = 0;
      while (at < text.size() && text[at] != '|') {
        if (IsSeparator(text[at])) {
          ++at;
          continue;
        }
        const uint64_t name = ReadName(text, &at);
        if (name == 0 || rank == kMaxTerms) return false;
        names[i][rank++] = name;
      }
      if (rank == 0 || (i > 0 && rank == ranks[0])) return false;
      ranks[i] = rank;
      if (at == text.size()) {
        alternatives = i + 1;
        return true;
      }
    }
    return false;
  }

  /// Steps over a name and packs it, as `PackName` would; 0 if there is no short name at `*at`.
  static constexpr uint64_t ReadName(std::string_view text, size_t* at) {
    if (IsDigit(text[*at])) return 0;
    uint64_t word = 0;
    for (unsigned shift = 0; *at < text.size() && IsNameCharacter(text[*at]); shift += 8) {
      if (shift == 64) return 0;
      word |= uint64_t{static_cast<uint8_t>(text[(*at)++])} << shift;
    }
    return word == '_' ? 0 : word;
  }
};

}  // namespace detail

/// A shape contract such as "b s h d"; docs/patterns.md has the syntax. It borrows its text.
/// Declared `constexpr`, it is parsed at compile time, and a mistake in it does not compile.
class Pattern {
 public:
  constexpr Pattern(const char* text) : Pattern(std::string_view(text)) {}

  constexpr Pattern(std::string_view text) : text_(text) {
    if (plain_.Read(text)) return;
    error_ = detail::CheckSyntax(text);
    if (error_) detail::ThePatternIsMalformed(error_.expected, error_.offset);
  }

  Pattern(const std::string& text) : Pattern(std::string_view(text)) {}
  Pattern(std::string&&) = delete;

  /// As it was written.
  constexpr std::string_view text() const { return text_; }

  /// The mistake in the text, if any, as an error of `subject`.
  Report Validate(std::string_view subject = "pattern") const {
    return error_ ? detail::ExplainSyntax(subject, text_, error_) : Report();
  }

 private:
  friend class DimBindings;

  std::string_view text_;
  detail::SyntaxError error_;
  detail::PlainPattern plain_ = {};
};

}  // namespace opvet
