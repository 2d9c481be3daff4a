// Evaluates a pattern's arithmetic exactly, or solves it for its one free name.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "opvet/core/dim.hpp"
#include "opvet/core/inline_vector.hpp"
#include "opvet/shapes/binding_store.hpp"
#include "opvet/shapes/pattern_syntax.hpp"

namespace opvet::detail {

class Arithmetic {
 public:
  enum class Failure : uint8_t { kNone, kOverflow, kDivisionByZero, kInexact };

  struct Solution {
    enum Kind : uint8_t { kOpen, kOne, kNone };  // open: many values may do, or it cannot be told

    Kind kind;
    std::string_view name = {};
    int64_t value = 0;
  };

  /// Requires well-formed `text`, which it borrows. A name that is not bound to a number is free.
  Arithmetic(std::string_view text, const BindingStore& store) : store_(store) {
    static_cast<void>(ArithmeticParser(text, this).Parse());
  }

  Failure failure() const { return failure_; }

  /// Empty if a name is free, or after failure.
  std::optional<int64_t> value() const {
    if (failure_ != Failure::kNone || nodes_.back().free > 0) return std::nullopt;
    return nodes_.back().value;
  }

  /// Undoes each operation in turn, from the root down to the one place where a name is free.
  Solution Solve(int64_t target) const {
    if (nodes_.back().free != 1) return {Solution::kOpen};
    const Node* node = &nodes_.back();
    Solution::Kind kind = Solution::kOne;
    while (node->operation != Operation::kNone) {
      const Node* left = &nodes_[node->left];
      const Node* right = node - 1;
      const bool free_on_left = left->free > 0;
      if (kind == Solution::kOne) {
        kind = Undo(node->operation, free_on_left, (free_on_left ? right : left)->value, &target);
      }
      node = free_on_left ? left : right;
    }
    return {kind == Solution::kOne && target < 0 ? Solution::kNone : kind, node->name, target};
  }

  // The parser's sink.

  void Name(std::string_view name) {
    const Binding* binding = store_.Find(name);
    const bool known = binding != nullptr && binding->size.is_known();
    nodes_.push_back({known ? binding->size.size() : 0, name, 0, nodes_.size(), known ? 0 : 1});
  }

  void Number(int64_t value) { nodes_.push_back({value, {}, 0, nodes_.size(), 0}); }

  void Operator(Operation operation) {
    const Node& right = nodes_.back();
    const Node& left = nodes_[right.first - 1];
    Node node{0, {}, right.first - 1, left.first, left.free + right.free, operation};
    if (failure_ == Failure::kNone && Divides(operation) && right.free == 0 && right.value == 0) {
      failure_ = Failure::kDivisionByZero;
    }
    if (failure_ == Failure::kNone && node.free == 0) {
      failure_ = Apply(operation, left.value, right.value, &node.value);
    }
    nodes_.push_back(node);
  }

 private:
  /// In postfix order, so an operator's right operand is the node before it.
  struct Node {
    int64_t value;
    std::string_view name;
    size_t left;
    size_t first;                            // the first node under this one
    int free;                                // how many places under it hold a free name
    Operation operation = Operation::kNone;  // none for a name or a number
  };

  static bool Divides(Operation operation) {
    return operation == Operation::kDivide || operation == Operation::kFloorDivide ||
           operation == Operation::kModulo;
  }

  static Dim Compute(Operation operation, const Dim& a, const Dim& b) {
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

  static Failure Apply(Operation operation, int64_t a, int64_t b, int64_t* out) {
    if (Divides(operation) && b == 0) return Failure::kDivisionByZero;
    if (operation == Operation::kDivide && Dim(a) % b != 0) return Failure::kInexact;
    const Dim result = Compute(operation, a, b);
    *out = result.size();
    return result.is_invalid() ? Failure::kOverflow : Failure::kNone;
  }

  /// Turns `*target`, the result of an operation with `known`, into its other operand. That may be
  /// negative, as a part of a term or an attribute can be.
  static Solution::Kind Undo(Operation operation, bool free_on_left, int64_t known,
                             int64_t* target) {
    const int64_t result = *target;
    const auto only = [target](Operation inverse, int64_t a, int64_t b) {
      return Apply(inverse, a, b, target) == Failure::kNone ? Solution::kOne : Solution::kNone;
    };
    const auto open_if = [](bool possible) { return possible ? Solution::kOpen : Solution::kNone; };
    if (known == 0 && (operation == Operation::kMultiply || Divides(operation))) {
      return open_if(result == 0);
    }
    switch (operation) {
      case Operation::kAdd:
        return only(Operation::kSubtract, result, known);
      case Operation::kMultiply:
        return only(Operation::kDivide, result, known);
      case Operation::kSubtract:
        return only(free_on_left ? Operation::kAdd : operation, known, result);
      case Operation::kDivide:
        return only(free_on_left ? Operation::kMultiply : operation, known, result);
      case Operation::kFloorDivide:
        if (!free_on_left) return FindDivisor(known, target);
        return known == 1 ? Solution::kOne : Solution::kOpen;
      case Operation::kModulo:
        return open_if(free_on_left ? Dim(result) % known == result : known < 0 || result <= known);
      case Operation::kMin:
        return result < known ? Solution::kOne : open_if(result == known);
      default:
        return result > known ? Solution::kOne : open_if(result == known);
    }
  }

  /// Turns `*target` into the divisor for which `dividend // divisor` gives it.
  static Solution::Kind FindDivisor(int64_t dividend, int64_t* target) {
    const int64_t quotient = *target;
    if (dividend <= 0 || quotient <= 0) return Solution::kOpen;
    const int64_t largest = dividend / quotient;
    if (largest == 0 || dividend / largest != quotient) return Solution::kNone;
    *target = largest;
    return largest > 1 && dividend / (largest - 1) == quotient ? Solution::kOpen : Solution::kOne;
  }

  const BindingStore& store_;
  InlineVector<Node, 32> nodes_;
  Failure failure_ = Failure::kNone;
};

}  // namespace opvet::detail
