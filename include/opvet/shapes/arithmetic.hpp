// Evaluates a pattern's arithmetic, or solves it for one name.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include "opvet/core/inline_vector.hpp"
#include "opvet/shapes/binding_store.hpp"
#include "opvet/shapes/pattern_syntax.hpp"
#include "opvet/sizes/parse.hpp"
#include "opvet/sizes/require.hpp"

namespace opvet::detail {

class Arithmetic {
 public:
  enum class Failure : uint8_t { kNone, kOverflow, kDivisionByZero, kInexact };

  struct Solution {
    enum Kind : uint8_t { kOpen, kOne, kNone };  // open: many values may do, or it cannot be told

    Kind kind;
    std::string_view name = {};  ///< as it is written
    Dim value = {};
    Condition condition = {};  ///< under which `value` is a solution
  };

  /// Requires well-formed `text`, which it borrows.
  Arithmetic(std::string_view text, const BindingStore& store) : store_(store) {
    static_cast<void>(ArithmeticParser(text, Grammar::kSize, this).Parse());
  }

  Failure failure() const { return failure_; }

  /// Unknown if a name is unbound.
  const Dim& value() const { return nodes_.back().value; }

  /// Whether every name is bound to a number, so that no later binding can change the value.
  bool is_final() const { return nodes_.back().inexact == 0; }

  /// That its divisions are defined, and those with `/` exact.
  const Condition& condition() const { return condition_; }

  /// Solves for the one place that holds an unbound name; or else, if `target` is a number, for the
  /// one that holds no number. It undoes each operation in turn, from the root down.
  Solution Solve(const Dim& target) const {
    const auto free =
        nodes_.back().unbound > 0 || !target.is_known() ? &Node::unbound : &Node::inexact;
    if (nodes_.back().*free != 1) return {Solution::kOpen};
    const Node* node = &nodes_.back();
    Solution solution{Solution::kOne, {}, target};
    while (node->operation != Operation::kNone) {
      const Node* left = &nodes_[node->left];
      const Node* right = node - 1;
      const bool free_on_left = left->*free > 0;
      if (solution.kind == Solution::kOne) {
        solution.kind =
            Undo(node->operation, free_on_left, (free_on_left ? right : left)->value, &solution);
      }
      node = free_on_left ? left : right;
    }
    solution.name = node->name;
    if (solution.kind != Solution::kOne) return solution;
    solution.condition = std::move(solution.condition) && Condition::AtMost(0, solution.value);
    if (solution.value == Dim::Unknown()) solution.kind = Solution::kOpen;
    if (solution.condition.is_false()) solution.kind = Solution::kNone;
    return solution;
  }

  // The parser's sink.
  void Name(std::string_view name) {
    const Binding* binding = name[0] == '`' ? store_.Find(Unquoted(name)) : store_.Find(name);
    Dim size = binding != nullptr ? binding->size : Dim();
    const int inexact = size.is_known() ? 0 : 1;
    const int unbound = size.is_named() ? 0 : inexact;
    nodes_.push_back({std::move(size), name, 0, nodes_.size(), unbound, inexact});
  }
  void Number(int64_t value) { nodes_.push_back({value, {}, 0, nodes_.size(), 0, 0}); }
  void Operator(Operation operation) {
    const Node& right = nodes_.back();
    const Node& left = nodes_[right.first - 1];
    Node node{{},
              {},
              right.first - 1,
              left.first,
              left.unbound + right.unbound,
              left.inexact + right.inexact,
              operation};
    if (failure_ == Failure::kNone)
      failure_ = Apply(operation, left.value, right.value, &node.value, &condition_);
    nodes_.push_back(std::move(node));
  }

 private:
  /// In postfix order, so an operator's right operand is the node before it.
  struct Node {
    Dim value;
    std::string_view name;
    size_t left;
    size_t first;                            // the first node under this one
    int unbound;                             // how many places under it hold an unbound name
    int inexact;                             // and how many hold anything but a number
    Operation operation = Operation::kNone;  // none for a name or a number
  };

  static bool Divides(Operation operation) {
    return operation == Operation::kDivide || operation == Operation::kFloorDivide ||
           operation == Operation::kModulo;
  }

  static Failure Apply(Operation operation, const Dim& a, const Dim& b, Dim* out,
                       Condition* needs) {
    const auto meets = [needs](Condition condition) {
      *needs = std::move(*needs) && std::move(condition);
      return !needs->is_false();
    };
    if (Divides(operation) && !meets(Condition::NotEqual(b, 0))) return Failure::kDivisionByZero;
    if (operation == Operation::kDivide && !meets(Condition::Equal(a % b, 0)))
      return Failure::kInexact;
    *out = Compute(operation, a, b);
    return out->is_invalid() ? Failure::kOverflow : Failure::kNone;
  }

  /// Turns the solution's value, the result of an operation with `other`, into its second operand.
  /// That may be negative, as a part of a term or an attribute can be.
  static Solution::Kind Undo(Operation operation, bool free_on_left, const Dim& other,
                             Solution* solution) {
    const Dim result = solution->value;
    const auto only = [solution](Operation inverse, const Dim& a, const Dim& b) {
      const Failure failure = Apply(inverse, a, b, &solution->value, &solution->condition);
      return failure == Failure::kNone ? Solution::kOne : Solution::kNone;
    };
    const bool scales = operation == Operation::kMultiply || Divides(operation);
    if (scales && other == 0) return OpenIf(!Conflict(result, 0));
    // With 0 on both sides, any value would do.
    if (scales && !Conflict(other, 0) && !Conflict(result, 0)) return Solution::kOpen;
    switch (operation) {
      case Operation::kAdd:
        return only(Operation::kSubtract, result, other);
      case Operation::kMultiply:
        return only(Operation::kDivide, result, other);
      case Operation::kSubtract:
        return only(free_on_left ? Operation::kAdd : operation, other, result);
      case Operation::kDivide:
        return only(free_on_left ? Operation::kMultiply : operation, other, result);
      default:
        if (!result.is_known() || !other.is_known()) return Solution::kOpen;
        return UndoRounding(operation, free_on_left, other.size(), &solution->value);
    }
  }

  static Solution::Kind OpenIf(bool possible) {
    return possible ? Solution::kOpen : Solution::kNone;
  }

  /// `Undo` for the operations that lose information, on numbers.
  static Solution::Kind UndoRounding(Operation operation, bool free_on_left, int64_t known,
                                     Dim* target) {
    const int64_t result = target->size();
    switch (operation) {
      case Operation::kFloorDivide:
        if (!free_on_left) return FindDivisor(known, target);
        return known == 1 ? Solution::kOne : Solution::kOpen;
      case Operation::kModulo:
        return OpenIf(free_on_left ? Dim(result) % known == result : known < 0 || result <= known);
      case Operation::kMin:
        return result < known ? Solution::kOne : OpenIf(result == known);
      default:
        return result > known ? Solution::kOne : OpenIf(result == known);
    }
  }

  /// Turns `*target` into the divisor for which `dividend // divisor` gives it.
  static Solution::Kind FindDivisor(int64_t dividend, Dim* target) {
    const int64_t quotient = target->size();
    if (dividend <= 0 || quotient <= 0) return Solution::kOpen;
    const int64_t largest = dividend / quotient;
    if (largest == 0 || dividend / largest != quotient) return Solution::kNone;
    *target = largest;
    return largest > 1 && dividend / (largest - 1) == quotient ? Solution::kOpen : Solution::kOne;
  }

  const BindingStore& store_;
  InlineVector<Node, 32> nodes_;
  Condition condition_;
  Failure failure_ = Failure::kNone;
};

}  // namespace opvet::detail
