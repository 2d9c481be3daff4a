#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "opvet/core/fail.hpp"
#include "opvet/shapes/pattern_syntax.hpp"
#include "opvet/shapes/short_name.hpp"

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

/// The usual pattern, "b s h d" or "h | b h": short names alone, with one alternative for a rank.
struct PlainPattern {
  static constexpr size_t kMaxAlternatives = 2;
  static constexpr int64_t kMaxTerms = 8;

  uint64_t names[kMaxAlternatives][kMaxTerms] = {};
  int64_t ranks[kMaxAlternatives] = {};
  size_t alternatives = 0;  ///< 0 if the pattern is not plain

  constexpr bool Read(std::string_view text) {
    TermReader reader(text);
    for (size_t i = 0; i < kMaxAlternatives; ++i) {
      Term term = reader.Next();
      for (; term.kind == Term::kName && ranks[i] < kMaxTerms; term = reader.Next()) {
        if ((names[i][ranks[i]++] = PackName(term.text)) == 0) return false;
      }
      if (term || ranks[i] == 0 || (i > 0 && ranks[i] == ranks[0])) return false;
      if (term.kind == Term::kEnd) {
        alternatives = i + 1;
        return true;
      }
    }
    return false;
  }
};

}  // namespace detail

/// A shape contract such as "b s h d"; docs/patterns.md has the syntax. It borrows its text.
/// Declared `constexpr`, it is parsed at compile time, and a mistake in it does not compile.
class Pattern {
 public:
  constexpr Pattern(const char* text) : Pattern(std::string_view(text)) {}

  constexpr Pattern(std::string_view text) : text_(text) {
    if (text.size() <= detail::kMaxPatternBytes && plain_.Read(text)) return;
    error_ = detail::CheckSyntax(text);
    if (error_) detail::ThePatternIsMalformed(error_.expected, error_.offset);
  }

  constexpr std::string_view text() const { return text_; }

  /// The mistake in the text, if any, as an error of `subject`.
  Report Validate(std::string_view subject = "pattern") const {
    return error_ ? detail::ExplainSyntax(subject, text_, error_) : Report();
  }

 private:
  friend class DimBindings;

  std::string_view text_;
  detail::SyntaxError error_;
  detail::PlainPattern plain_;
};

}  // namespace opvet
