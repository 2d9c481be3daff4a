#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "opvet/core/fail.hpp"
#include "opvet/core/packed_name.hpp"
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

  /// Returns whether the pattern is plain. One flat loop, which a compiler can fold for a literal.
  OPVET_ALWAYS_INLINE constexpr bool Read(std::string_view text) {
    alternatives = 0;
    if (text.size() > kMaxPatternBytes) return false;
    size_t count = 0;
    int64_t rank = 0;
    uint64_t name = 0;
    unsigned length = 0;
    OPVET_UNROLL_TEXT
    for (size_t i = 0; i <= text.size(); ++i) {
      const char c = i < text.size() ? text[i] : '|';
      if (IsNameCharacter(c)) {
        if (length == 8 || (length == 0 && IsDigit(c))) return false;
        name |= uint64_t{static_cast<uint8_t>(c)} << (8 * length++);  // as `PackName` does
        continue;
      }
      if (length > 0) {
        if (name == '_' || rank == kMaxTerms || count == kMaxAlternatives) return false;
        names[count][rank++] = name;
        name = length = 0;
      }
      if (IsSeparator(c)) continue;
      if (c != '|' || rank == 0 || (count > 0 && rank == ranks[0])) return false;
      ranks[count++] = rank;
      rank = 0;
    }
    alternatives = count;
    return true;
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
