// The grammar of shape patterns. All of it is constexpr, and none of it allocates.
//
//     pattern     = alternative {"|" alternative}
//     alternative = "()" | term {separator term}
//     term        = "_" | "..." | "*" name | "#" name | sum
//
// sizes/syntax.hpp has the grammar of a sum.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "opvet/core/config.hpp"
#include "opvet/core/limits.hpp"
#include "opvet/sizes/syntax.hpp"

namespace opvet::detail {

OPVET_ALWAYS_INLINE constexpr bool IsSeparator(char c) {
  return c == ' ' || c == ',' || c == '\t' || c == '\n' || c == '\r';
}

struct Term {
  enum Kind : uint8_t { kEnd, kBar, kScalar, kAny, kEllipsis, kGroup, kOrOne, kName, kArithmetic };

  Kind kind = kEnd;
  std::string_view text;
  size_t offset = 0;

  /// Whether it belongs to the current alternative.
  constexpr explicit operator bool() const { return kind > kBar; }
  constexpr std::string_view name() const { return text.substr(kind == kName ? 0 : 1); }
};

/// Splits a pattern into terms, and tells their kinds by their first characters alone.
class TermReader {
 public:
  constexpr explicit TermReader(std::string_view text) : text_(text) {}

  constexpr Term Next() {
    while (at_ < text_.size() && IsSeparator(text_[at_])) ++at_;
    const size_t start = at_;
    if (at_ == text_.size()) return {Term::kEnd, {}, start};
    if (text_[at_] == '|') return {Term::kBar, {}, at_++};
    for (int depth = 0; at_ < text_.size(); ++at_) {
      const char c = text_[at_];
      if (c == '|' || (IsSeparator(c) && (c != ',' || depth <= 0))) break;
      if (c == '(') ++depth;
      if (c == ')') --depth;
    }
    const std::string_view text = text_.substr(start, at_ - start);
    return {KindOf(text), text, start};
  }

 private:
  static constexpr Term::Kind KindOf(std::string_view text) {
    if (NameLength(text) == text.size()) return Term::kName;
    if (text[0] == '*') return Term::kGroup;
    if (text[0] == '#') return Term::kOrOne;
    if (text == "_") return Term::kAny;
    if (text == "...") return Term::kEllipsis;
    return text == "()" ? Term::kScalar : Term::kArithmetic;
  }

  std::string_view text_;
  size_t at_ = 0;
};

/// Calls `visit(name)` for each name in a well-formed pattern or expression.
template <typename Visit>
void ForEachName(std::string_view text, const Visit& visit) {
  while (!text.empty()) {
    const size_t quoted = QuotedNameLength(text);
    const size_t length = NameLength(text);
    if (quoted > 0) visit(Unquoted(text.substr(0, quoted)));
    if (length > 0 && !StartsWithCall(text)) visit(text.substr(0, length));
    text.remove_prefix(quoted + length > 0 ? quoted + length : 1);
  }
}

struct NullSink {
  constexpr void Name(std::string_view /*name*/) {}
  constexpr void Number(int64_t /*value*/) {}
  constexpr void Operator(Operation /*operation*/) {}
};

constexpr SyntaxError CheckTerm(const Term& term) {
  if (term.kind == Term::kArithmetic) {
    NullSink sink;
    SyntaxError error = ArithmeticParser(term.text, Grammar::kPattern, &sink).Parse();
    error.offset += term.offset;
    return error;
  }
  if (term.kind != Term::kGroup && term.kind != Term::kOrOne) return {};
  const size_t length = NameLength(term.name());
  if (length == 0) return {"a name", term.offset + 1};
  if (length < term.name().size()) return {"a space", term.offset + 1 + length};
  return {};
}

/// The first mistake in a pattern.
constexpr SyntaxError CheckSyntax(std::string_view text) {
  if (text.size() > kMaxPatternBytes) return {"at most 4096 bytes", kMaxPatternBytes, true};
  TermReader reader(text);
  for (Term term{Term::kBar, {}, 0}; term.kind == Term::kBar;) {
    term = reader.Next();
    if (!term) return {"a term, or `()` for a scalar", term.offset};
    if (term.kind == Term::kScalar) {
      term = reader.Next();
      if (term) return {"nothing after `()`", term.offset};
    }
    for (bool has_ellipsis = false; term; term = reader.Next()) {
      if (term.kind == Term::kScalar) return {"`()` only on its own", term.offset};
      if (term.kind == Term::kEllipsis && has_ellipsis) return {"at most one `...`", term.offset};
      has_ellipsis = has_ellipsis || term.kind == Term::kEllipsis;
      if (const SyntaxError error = CheckTerm(term)) return error;
    }
  }
  return {};
}

}  // namespace opvet::detail
