// Evaluates a pattern's arithmetic exactly, or solves it for its one free name.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "opvet/core/inline_vector.hpp"
#include "opvet/core/number.hpp"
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
    while (node->sign != '\0') {
      const Node* left = &nodes_[node->left];
      const Node* right = node - 1;
      const bool free_on_left = left->free > 0;
      if (kind == Solution::kOne) {
        kind = Undo(node->sign, free_on_left, (free_on_left ? right : left)->value, &target);
      }
      node = free_on_left ? left : right;
    }
    return {kind == Solution::kOne && target < 0 ? Solution::kNone : kind, node->name, target};
  }

  // The parser's sink.

  void Name(std::string_view name) {
    const Binding* binding = store_.Find(name);
    const bool known = binding != nullptr && binding->size.is_known();
    nodes_.push_back(
        {known ? binding->size.size() : 0, name, 0, nodes_.size(), known ? 0 : 1, '\0'});
  }

  void Number(int64_t value) { nodes_.push_back({value, {}, 0, nodes_.size(), 0, '\0'}); }

  void Operator(char sign) {
    const Node& right = nodes_.back();
    const Node& left = nodes_[right.first - 1];
    Node node{0, {}, right.first - 1, left.first, left.free + right.free, sign};
    if (failure_ == Failure::kNone && sign == '/' && right.free == 0 && right.value == 0) {
      failure_ = Failure::kDivisionByZero;
    }
    if (failure_ == Failure::kNone && node.free == 0) {
      failure_ = Apply(sign, left.value, right.value, &node.value);
    }
    nodes_.push_back(node);
  }

 private:
  /// In postfix order, so an operator's right operand is the node before it.
  struct Node {
    int64_t value;
    std::string_view name;
    size_t left;
    size_t first;  // the first node under this one
    int free;      // how many places under it hold a free name
    char sign;     // '\0' for a name or a number
  };

  static Failure Apply(char sign, int64_t a, int64_t b, int64_t* out) {
    bool fits = true;
    if (sign == '+' || sign == '-') {
      fits = sign == '+' ? CheckedAdd(a, b, out) : CheckedSub(a, b, out);
    } else if (sign == '*' || b == -1) {
      fits = CheckedMul(a, b, out);
    } else if (b == 0) {
      return Failure::kDivisionByZero;
    } else {
      *out = a / b;
      if (a % b != 0) return Failure::kInexact;
    }
    return fits ? Failure::kNone : Failure::kOverflow;
  }

  /// Turns `*target`, the result of an operation with `known`, into its other operand.
  static Solution::Kind Undo(char sign, bool free_on_left, int64_t known, int64_t* target) {
    const bool absorbs = known == 0 && (sign == '*' || (sign == '/' && !free_on_left));
    if (absorbs) return *target == 0 ? Solution::kOpen : Solution::kNone;
    Failure failure = Failure::kNone;
    if (sign == '+' || sign == '*') {
      failure = Apply(sign == '+' ? '-' : '/', *target, known, target);
    } else if (free_on_left) {
      failure = Apply(sign == '-' ? '+' : '*', *target, known, target);
    } else {
      failure = Apply(sign, known, *target, target);
    }
    return failure == Failure::kNone ? Solution::kOne : Solution::kNone;
  }

  const BindingStore& store_;
  InlineVector<Node, 32> nodes_;
  Failure failure_ = Failure::kNone;
};

}  // namespace opvet::detail
