// The grammar of shape patterns. All of it is constexpr, and none of it allocates.
//
//     pattern     = alternative {"|" alternative}
//     alternative = "()" | term {separator term}
//     term        = "_" | "..." | "*" name | "#" name | sum
//     sum         = product {("+" | "-") product}
//     product     = factor {("*" | "/" | "//" | "%") factor}
//     factor      = name | integer | "(" sum ")" | ("min" | "max") "(" sum "," sum ")"
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "opvet/core/limits.hpp"
#include "opvet/core/number.hpp"

namespace opvet::detail {

constexpr bool IsDigit(char c) { return c >= '0' && c <= '9'; }
constexpr bool IsNameCharacter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || IsDigit(c);
}
constexpr bool IsSeparator(char c) {
  return c == ' ' || c == ',' || c == '\t' || c == '\n' || c == '\r';
}

/// The length of the name that `text` starts with; 0 if there is none.
constexpr size_t NameLength(std::string_view text) {
  size_t length = 0;
  while (length < text.size() && IsNameCharacter(text[length])) ++length;
  return length == 0 || IsDigit(text[0]) || (length == 1 && text[0] == '_') ? 0 : length;
}

/// Whether `text` starts with a call of `min` or `max`. Elsewhere these are names like any other.
constexpr bool StartsWithCall(std::string_view text) {
  return text.substr(0, 4) == "min(" || text.substr(0, 4) == "max(";
}

enum class Operation : uint8_t {
  kNone,
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,  ///< exactly
  kFloorDivide,
  kModulo,
  kMin,
  kMax,
};

struct SyntaxError {
  const char* expected = nullptr;  ///< null if there is no error
  size_t offset = 0;
  bool is_limit = false;

  constexpr explicit operator bool() const { return expected != nullptr; }
};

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

/// Hands arithmetic to `sink` in postfix order: `Name(text)`, `Number(value)`, `Operator(which)`.
template <typename Sink>
class ArithmeticParser {
 public:
  constexpr ArithmeticParser(std::string_view text, Sink* sink) : text_(text), sink_(sink) {}

  constexpr SyntaxError Parse() {
    if (Sum(0) && at_ < text_.size()) Fail("an operator or a space");
    return error_;
  }

 private:
  constexpr char Peek() const { return at_ < text_.size() ? text_[at_] : '\0'; }

  constexpr bool Fail(const char* expected, bool is_limit = false) {
    error_ = {expected, at_, is_limit};
    return false;
  }

  /// Skips `c` if it comes next.
  constexpr bool Take(char c) {
    if (Peek() != c) return false;
    ++at_;
    return true;
  }

  constexpr Operation TakeSumOperator() {
    if (Take('+')) return Operation::kAdd;
    return Take('-') ? Operation::kSubtract : Operation::kNone;
  }

  constexpr Operation TakeProductOperator() {
    if (Take('*')) return Operation::kMultiply;
    if (Take('/')) return Take('/') ? Operation::kFloorDivide : Operation::kDivide;
    return Take('%') ? Operation::kModulo : Operation::kNone;
  }

  constexpr bool Sum(int depth) {
    if (!Product(depth)) return false;
    for (Operation next = TakeSumOperator(); next != Operation::kNone; next = TakeSumOperator()) {
      if (!Product(depth)) return false;
      sink_->Operator(next);
    }
    return true;
  }

  constexpr bool Product(int depth) {
    if (!Factor(depth)) return false;
    for (Operation next = TakeProductOperator(); next != Operation::kNone;
         next = TakeProductOperator()) {
      if (!Factor(depth)) return false;
      sink_->Operator(next);
    }
    return true;
  }

  constexpr bool Factor(int depth) {
    if (IsDigit(Peek())) return Number();
    if (Peek() == '(') return Open(depth) && Sum(depth + 1) && Close();
    const std::string_view rest = text_.substr(at_);
    const std::string_view name = rest.substr(0, NameLength(rest));
    if (name.empty()) return Fail("a name, a number or `(`");
    at_ += name.size();
    if (StartsWithCall(rest)) return Call(name == "min" ? Operation::kMin : Operation::kMax, depth);
    sink_->Name(name);
    return true;
  }

  constexpr bool Call(Operation function, int depth) {
    if (!Open(depth) || !Sum(depth + 1)) return false;
    if (!Take(',')) return Fail("`,`");
    if (!Sum(depth + 1) || !Close()) return false;
    sink_->Operator(function);
    return true;
  }

  constexpr bool Open(int depth) {
    return depth < kMaxNesting ? Take('(') : Fail("at most 64 nested brackets", true);
  }

  constexpr bool Close() { return Take(')') || Fail("`)`"); }

  constexpr bool Number() {
    int64_t value = 0;
    for (const size_t start = at_; IsDigit(Peek()); ++at_) {
      const int digit = Peek() - '0';
      if (value > (kHighest<int64_t> - digit) / 10) {
        at_ = start;
        return Fail("a number that fits int64");
      }
      value = value * 10 + digit;
    }
    sink_->Number(value);
    return true;
  }

  std::string_view text_;
  Sink* sink_;
  size_t at_ = 0;
  SyntaxError error_;
};

/// Calls `visit(name)` for each name in a well-formed pattern, or in a term of one.
template <typename Visit>
void ForEachName(std::string_view text, const Visit& visit) {
  while (!text.empty()) {
    const size_t length = NameLength(text);
    if (length > 0 && !StartsWithCall(text)) visit(text.substr(0, length));
    text.remove_prefix(length > 0 ? length : 1);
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
    SyntaxError error = ArithmeticParser(term.text, &sink).Parse();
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
