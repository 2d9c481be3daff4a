// The grammar of arithmetic on sizes. The parser is constexpr, and does not allocate.
//
//     condition   = conjunction {"or" conjunction}
//     conjunction = comparison {"and" comparison}
//     comparison  = sum [("==" | "!=" | "<=" | "<" | ">=" | ">") sum]
//     sum         = product {("+" | "-") product}
//     product     = factor {("*" | "/" | "//" | "%") factor}
//     factor      = name | integer | "-" factor | "(" condition ")"
//                 | ("min" | "max") "(" sum "," sum {"," sum} ")"
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "opvet/core/config.hpp"
#include "opvet/core/limits.hpp"
#include "opvet/core/number.hpp"

namespace opvet::detail {

OPVET_ALWAYS_INLINE constexpr bool IsDigit(char c) { return c >= '0' && c <= '9'; }
OPVET_ALWAYS_INLINE constexpr bool IsNameCharacter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || IsDigit(c);
}

/// The length of the name that `text` starts with; 0 if there is none.
constexpr size_t NameLength(std::string_view text) {
  size_t length = 0;
  while (length < text.size() && IsNameCharacter(text[length])) ++length;
  return length == 0 || IsDigit(text[0]) || (length == 1 && text[0] == '_') ? 0 : length;
}

/// The same for a name in backticks, within which a backtick is doubled.
constexpr size_t QuotedNameLength(std::string_view text) {
  size_t length = 0;
  while (length < text.size() && text[length] == '`') {
    const size_t close = text.find('`', length + 1);
    if (close == std::string_view::npos) return 0;
    length = close + 1;
  }
  return length;
}

/// A name as the parser gives it, without its backticks.
inline std::string Unquoted(std::string_view name) {
  if (name[0] != '`') return std::string(name);
  std::string bare;
  for (size_t i = 1; i + 1 < name.size(); i += name[i] == '`' ? 2U : 1U) bare += name[i];
  return bare;
}

/// Whether `text` starts with a call of `min` or `max`. Elsewhere these are names like any other.
constexpr bool StartsWithCall(std::string_view text) {
  return text.substr(0, 4) == "min(" || text.substr(0, 4) == "max(";
}

enum class Operation : uint8_t {
  // clang-format off
  kNone,
  kAdd, kSubtract, kMultiply,
  kDivide,  ///< exactly
  kFloorDivide, kModulo, kMin, kMax,
  kEqual, kNotEqual, kAtMost, kLess, kAtLeast, kGreater,
  kAnd, kOr,
  // clang-format on
};

enum class Grammar : uint8_t {
  kPattern,  ///< a sum with no spaces, backticks or negation, and two arguments to a call
  kSize,     ///< a sum
  kCondition,
};

struct SyntaxError {
  const char* expected = nullptr;  ///< null if there is no error
  size_t offset = 0;
  bool is_limit = false;

  constexpr explicit operator bool() const { return expected != nullptr; }
};

/// Hands arithmetic to `sink` in postfix order: `Name(text)`, `Number(value)`, `Operator(which)`.
/// A name comes as it is written, with any backticks.
template <typename Sink>
class ArithmeticParser {
 public:
  constexpr ArithmeticParser(std::string_view text, Grammar grammar, Sink* sink)
      : text_(text), grammar_(grammar), sink_(sink) {}

  constexpr SyntaxError Parse() {
    if (Whole(0) && !Rest().empty()) Fail(is_pattern() ? "an operator or a space" : "an operator");
    return error_;
  }

 private:
  enum Level : uint8_t { kDisjunction, kConjunction, kComparison, kSum, kProduct, kFactor };

  struct Token {
    std::string_view text;
    Operation operation;
    Level level;
  };

  // A token comes before any that is a prefix of it. nvcc needs the count.
  static constexpr Token kTokens[14] = {{"or", Operation::kOr, kDisjunction},
                                        {"and", Operation::kAnd, kConjunction},
                                        {"==", Operation::kEqual, kComparison},
                                        {"!=", Operation::kNotEqual, kComparison},
                                        {"<=", Operation::kAtMost, kComparison},
                                        {"<", Operation::kLess, kComparison},
                                        {">=", Operation::kAtLeast, kComparison},
                                        {">", Operation::kGreater, kComparison},
                                        {"+", Operation::kAdd, kSum},
                                        {"-", Operation::kSubtract, kSum},
                                        {"*", Operation::kMultiply, kProduct},
                                        {"//", Operation::kFloorDivide, kProduct},
                                        {"/", Operation::kDivide, kProduct},
                                        {"%", Operation::kModulo, kProduct}};

  constexpr bool is_pattern() const { return grammar_ == Grammar::kPattern; }

  /// What is left, from the next token on.
  constexpr std::string_view Rest() {
    while (!is_pattern() && at_ < text_.size() && text_[at_] == ' ') ++at_;
    return text_.substr(at_);
  }

  constexpr bool Fail(const char* expected, bool is_limit = false) {
    error_ = {expected, at_, is_limit};
    return false;
  }

  /// Skips `token` if it comes next.
  constexpr bool Take(std::string_view token) {
    const std::string_view rest = Rest();
    if (rest.substr(0, token.size()) != token || NameLength(rest) > NameLength(token)) return false;
    at_ += token.size();
    return true;
  }

  constexpr Operation TakeOperator(int level) {
    for (const Token& token : kTokens) {
      if (token.level == level && Take(token.text)) return token.operation;
    }
    return Operation::kNone;
  }

  constexpr bool Whole(int depth) {
    return Chain(grammar_ == Grammar::kCondition ? kDisjunction : kSum, depth);
  }

  /// Operands of the next level, with the operators of this one between them.
  constexpr bool Chain(int level, int depth) {
    if (level == kFactor) return Factor(depth);
    if (!Chain(level + 1, depth)) return false;
    for (Operation next = TakeOperator(level); next != Operation::kNone;
         next = TakeOperator(level)) {
      if (!Chain(level + 1, depth)) return false;
      sink_->Operator(next);
    }
    return true;
  }

  constexpr bool Factor(int depth) {
    const std::string_view rest = Rest();
    const char first = rest.empty() ? '\0' : rest[0];
    if (IsDigit(first)) return Number();
    if (first == '(') return Descend(depth) && Whole(depth + 1) && Close();
    if (first == '-' && !is_pattern()) return Descend(depth) && Negation(depth + 1);
    const size_t length = first == '`' && !is_pattern() ? QuotedNameLength(rest) : NameLength(rest);
    if (length == 0) return Fail("a name, a number or `(`");
    at_ += length;
    if (StartsWithCall(rest))
      return Call(rest[1] == 'i' ? Operation::kMin : Operation::kMax, depth);
    sink_->Name(rest.substr(0, length));
    return true;
  }

  constexpr bool Negation(int depth) {
    sink_->Number(0);
    if (!Factor(depth)) return false;
    sink_->Operator(Operation::kSubtract);
    return true;
  }

  constexpr bool Call(Operation function, int depth) {
    if (!Descend(depth) || !Chain(kSum, depth + 1)) return false;
    if (!Take(",")) return Fail("`,`");
    do {
      if (!Chain(kSum, depth + 1)) return false;
      sink_->Operator(function);
    } while (!is_pattern() && Take(","));
    return Close();
  }

  /// Skips a `(` or a `-`.
  constexpr bool Descend(int depth) {
    if (depth == kMaxNesting) return Fail("at most 64 nested brackets", true);
    ++at_;
    return true;
  }

  constexpr bool Close() { return Take(")") || Fail("`)`"); }

  constexpr bool Number() {
    int64_t value = 0;
    for (const size_t start = at_; at_ < text_.size() && IsDigit(text_[at_]); ++at_) {
      const int digit = text_[at_] - '0';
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
  Grammar grammar_;
  Sink* sink_;
  size_t at_ = 0;
  SyntaxError error_;
};

}  // namespace opvet::detail
