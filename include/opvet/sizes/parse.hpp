// Reads a size or a condition from its text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "opvet/core/result.hpp"
#include "opvet/sizes/condition.hpp"
#include "opvet/sizes/syntax.hpp"

namespace opvet::detail {

/// Requires an operation on sizes, and takes an exact division for any other.
inline Dim Compute(Operation operation, const Dim& a, const Dim& b) {
  switch (operation) {
    case Operation::kAdd:
      return a + b;
    case Operation::kSubtract:
      return a - b;
    case Operation::kMultiply:
      return a * b;
    case Operation::kModulo:
      return a % b;
    case Operation::kMin:
      return Min(a, b);
    case Operation::kMax:
      return Max(a, b);
    default:
      return FloorDiv(a, b);
  }
}

/// Gives what a name stands for.
using NameLookup = FunctionRef<Dim(std::string_view name)>;

/// A stack machine for the parser's postfix.
class ExpressionReader {
 public:
  struct Value {
    Dim size;
    Condition condition = {};
    bool is_condition = false;
  };

  static Result<Value> Read(std::string_view text, Grammar grammar, NameLookup lookup) {
    ExpressionReader reader(lookup);
    const SyntaxError error = text.size() > kMaxPatternBytes
                                  ? SyntaxError{"at most 4096 bytes", kMaxPatternBytes, true}
                                  : ArithmeticParser(text, grammar, &reader).Parse();
    if (error) {
      return Mismatch(error.is_limit ? code::kLimitExceeded : code::kBadPattern, "expression",
                      "is {}, expected {} at offset {}",
                      {Quote(text), error.expected, error.offset});
    }
    if (reader.stack_[0].is_condition != (grammar == Grammar::kCondition))
      reader.expected_ = "a comparison";
    if (reader.expected_ != nullptr)
      return Expected(code::kBadPattern, "expression", Quote(text), reader.expected_);
    return std::move(reader.stack_[0]);
  }

  // The parser's sink.
  void Name(std::string_view name) { stack_.push_back({lookup_(Unquoted(name))}); }
  void Number(int64_t value) { stack_.push_back({value}); }
  void Operator(Operation operation) {
    const Value b = std::move(stack_.back());
    stack_.pop_back();
    Value& a = stack_.back();
    const bool joins = operation >= Operation::kAnd;
    if (operation == Operation::kDivide) expected_ = "`//` in place of `/`";
    if (a.is_condition != joins || b.is_condition != joins) {
      expected_ = joins ? "comparisons beside `and` and `or`" : "no comparison within arithmetic";
    }
    a = operation < Operation::kEqual ? Value{Compute(operation, a.size, b.size)}
                                      : Value{{}, Relate(operation, a, b), true};
  }

 private:
  explicit ExpressionReader(NameLookup lookup) : lookup_(lookup) {}

  static Condition Relate(Operation operation, const Value& a, const Value& b) {
    switch (operation) {
      case Operation::kEqual:
        return Condition::Equal(a.size, b.size);
      case Operation::kNotEqual:
        return Condition::NotEqual(a.size, b.size);
      case Operation::kAtMost:
        return Condition::AtMost(a.size, b.size);
      case Operation::kLess:
        return Negation(Condition::AtMost(b.size, a.size));
      case Operation::kAtLeast:
        return Condition::AtMost(b.size, a.size);
      case Operation::kGreater:
        return Negation(Condition::AtMost(a.size, b.size));
      case Operation::kAnd:
        return a.condition && b.condition;
      default:
        return a.condition || b.condition;
    }
  }

  NameLookup lookup_;
  HeapVector<Value> stack_;
  const char* expected_ = nullptr;
};

inline Result<Dim> ParseSize(std::string_view text, NameLookup lookup) {
  OPVET_ASSIGN_OR_RETURN(auto value, ExpressionReader::Read(text, Grammar::kSize, lookup));
  return std::move(value.size);
}

inline Result<Condition> ParseCondition(std::string_view text, NameLookup lookup) {
  OPVET_ASSIGN_OR_RETURN(auto value, ExpressionReader::Read(text, Grammar::kCondition, lookup));
  return std::move(value.condition);
}

}  // namespace opvet::detail
