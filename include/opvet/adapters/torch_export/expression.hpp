// Evaluates the Python expressions in a program: SymPy's constructors, as in
// `Add(Symbol('s0', integer=True), Integer(1))`, and guards, as in `L['x'].size()[1] % 2 == 0`.
#pragma once

#include <charconv>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "opvet/adapters/torch_export/codes.hpp"
#include "opvet/adapters/torch_export/symbolic.hpp"
#include "opvet/opsets/aten/schemas.hpp"
#include "opvet/sizes/syntax.hpp"

namespace opvet::detail::pt2 {

class ExpressionParser {
 public:
  /// Gives the size that a symbol, or a path such as `L['x'].size()[1]`, stands for.
  using Resolver = std::function<Dim(std::string_view name)>;

  /// Why the text is no expression; empty if it is one.
  struct Fault {
    std::string_view code;
    std::string expected;
  };

  ExpressionParser(std::string_view text, Resolver resolve)
      : text_(text), resolve_(std::move(resolve)) {}

  /// Unknown after a fault.
  Symbolic Parse() {
    const Symbolic value = Nested(&ExpressionParser::Conditional);
    if (Peek() != '\0' || at_ < text_.size()) Expect("the end");
    return fault_.code.empty() ? value : Symbolic();
  }

  const Fault& fault() const { return fault_; }

 private:
  // Python's grammar, from the loosest binding down.

  Symbolic Conditional() {
    Symbolic value = Disjunction();
    if (!TakeWord("if")) return value;
    const Symbolic test = Disjunction();
    if (!TakeWord("else")) Expect("`else`");
    return Apply("Where", {test, value, Nested(&ExpressionParser::Conditional)});
  }

  Symbolic Disjunction() {
    Symbolic value = Conjunction();
    while (TakeWord("or")) value = value.truth || Conjunction().truth;
    return value;
  }

  Symbolic Conjunction() {
    Symbolic value = Comparison();
    while (TakeWord("and")) value = value.truth && Comparison().truth;
    return value;
  }

  Symbolic Comparison() {
    if (TakeWord("not")) return Negation(Nested(&ExpressionParser::Comparison).truth);
    Symbolic left = Bitwise();
    std::string_view relation = TakeAny({"==", "!=", "<=", ">=", "<", ">"});
    if (relation.empty()) return left;
    Condition chain;
    for (; !relation.empty(); relation = TakeAny({"==", "!=", "<=", ">=", "<", ">"})) {
      Symbolic right = Bitwise();
      chain = chain && Compare(left, relation, right);
      left = std::move(right);
    }
    return chain;
  }

  Symbolic Bitwise() {
    Symbolic value = Sum();
    while (!TakeAny({"<<", ">>", "&", "|", "^"}).empty()) {
      Sum();
      value = {};
    }
    return value;
  }

  Symbolic Sum() {
    Symbolic value = Product();
    for (std::string_view op; !(op = TakeAny({"+", "-"})).empty();) {
      value = op == "+" ? value + Product() : value - Product();
    }
    return value;
  }

  Symbolic Product() {
    Symbolic value = Signed();
    for (std::string_view op; !(op = TakeAny({"*", "//", "/", "%"})).empty();) {
      value = Apply(op == "*"    ? "Mul"
                    : op == "//" ? "FloorDiv"
                    : op == "/"  ? "Rational"
                                 : "Mod",
                    {value, Signed()});
    }
    return value;
  }

  Symbolic Signed() {
    if (Take("-")) return Symbolic(Dim(0)) - Nested(&ExpressionParser::Signed);
    Symbolic base = Primary();
    return Take("**") ? Apply("Pow", {base, Nested(&ExpressionParser::Signed)}) : base;
  }

  Symbolic Primary() {
    const char first = Peek();
    if (first == '\'' || first == '"') return Quoted();
    if (IsDigit(first)) return Number(TakeNumber());
    if (IsLetter(first)) return Reference();
    const std::string_view open = TakeAny({"(", "["});
    if (open.empty()) return Expect("a value");
    const std::vector<Symbolic> items = Arguments(open == "(" ? ")" : "]");
    return open == "(" && items.size() == 1 ? items[0] : Symbolic();  // else a tuple or a list
  }

  /// A name with any attributes, subscripts and calls.
  Symbolic Reference() {
    const size_t start = at_;
    const std::string_view name = TakeName();
    std::vector<Symbolic> arguments;
    const bool is_call = Take("(");
    if (is_call) arguments = Arguments(")");
    bool is_path = false;
    for (std::string_view mark; !(mark = TakeAny({".", "[", "("})).empty(); is_path = true) {
      if (mark != ".") Arguments(mark == "[" ? "]" : ")");
      if (mark == "." && TakeName().empty()) Expect("a name");
    }
    if (!fault_.code.empty()) return {};
    if (is_path || !is_call) return resolve_(is_path ? text_.substr(start, end_ - start) : name);
    if (name == "Symbol" && !arguments.empty()) return resolve_(arguments[0].text);
    if (name == "Float" && !arguments.empty()) return Number(arguments[0].text);
    return Apply(name, arguments);
  }

  /// Keyword arguments are dropped.
  std::vector<Symbolic> Arguments(std::string_view close) {
    std::vector<Symbolic> arguments;
    while (fault_.code.empty() && !Take(close)) {
      const size_t start = at_;
      const bool is_keyword = !TakeName().empty() && !Take("==") && Take("=");
      if (!is_keyword) at_ = start;
      Symbolic argument = Nested(&ExpressionParser::Conditional);
      if (!is_keyword) arguments.push_back(std::move(argument));
      if (!Take(",") && Peek() != close[0]) Expect('`' + std::string(close) + '`');
    }
    return arguments;
  }

  Symbolic Quoted() {
    const size_t close = text_.find(text_[at_], at_ + 1);
    if (close == std::string_view::npos) return Expect("a closing quote");
    Symbolic value;
    value.text = text_.substr(at_ + 1, close - at_ - 1);
    end_ = at_ = close + 1;
    return value;
  }

  static Symbolic Number(std::string_view text) {
    int64_t integer = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), integer);
    if (error != std::errc()) return {};
    if (end == text.data() + text.size()) return Dim(integer);
    const bool is_plain =
        *end == '.' && text.size() < 16 && text.find('e') == std::string_view::npos;
    return is_plain ? FromReal(aten::detail::ParseNumber(text)) : Symbolic();
  }

  Symbolic Nested(Symbolic (ExpressionParser::*rule)()) {
    if (depth_ == kMaxNesting && fault_.code.empty()) {
      fault_ = {code::kLimitExceeded,
                Format("an expression that nests at most {} deep", {kMaxNesting})};
    }
    if (!fault_.code.empty()) return {};
    ++depth_;
    Symbolic value = (this->*rule)();
    --depth_;
    return value;
  }

  // Tokens. After a fault there are none.

  static bool IsLetter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
  }

  char Peek() {
    while (at_ < text_.size() && text_[at_] == ' ') ++at_;
    return at_ < text_.size() && fault_.code.empty() ? text_[at_] : '\0';
  }

  bool Take(std::string_view token) {
    if (Peek() != token[0] || text_.substr(at_, token.size()) != token) return false;
    end_ = at_ += token.size();
    return true;
  }

  std::string_view TakeAny(std::initializer_list<std::string_view> tokens) {
    for (const std::string_view token : tokens) {
      if (Take(token)) return token;
    }
    return {};
  }

  template <typename Test>
  std::string_view TakeWhile(const Test& test) {
    const size_t start = at_;
    while (at_ < text_.size() && test(text_[at_])) end_ = ++at_;
    return text_.substr(start, at_ - start);
  }

  /// With its dots, as in `math.trunc`.
  std::string_view TakeName() {
    if (!IsLetter(Peek())) return {};
    return TakeWhile([](char c) { return IsLetter(c) || IsDigit(c) || c == '.'; });
  }

  std::string_view TakeNumber() {
    return TakeWhile([this](char c) {
      return IsDigit(c) || c == '.' || c == 'e' ||
             ((c == '-' || c == '+') && text_[at_ - 1] == 'e');
    });
  }

  bool TakeWord(std::string_view word) {
    const size_t start = at_;
    if (TakeName() == word) return true;
    at_ = start;
    return false;
  }

  Symbolic Expect(std::string_view what) {
    if (fault_.code.empty()) {
      fault_ = {code::kBadExpression, Format("an expression, with {} at offset {}", {what, at_})};
    }
    return {};
  }

  std::string_view text_;
  Resolver resolve_;
  size_t at_ = 0;
  size_t end_ = 0;  // of the last token
  int depth_ = 0;
  Fault fault_;
};

}  // namespace opvet::detail::pt2
