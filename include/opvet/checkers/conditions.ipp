#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "opvet/checkers/conditions.hpp"

namespace opvet::detail {

inline Condition CompareSizes(CheckerTree::Kind kind, const Dim& a, const Dim& b) {
  switch (kind) {
    case CheckerTree::kLess:
      return Negation(Condition::AtMost(b, a));
    case CheckerTree::kAtMost:
      return Condition::AtMost(a, b);
    case CheckerTree::kEqual:
      return Condition::Equal(a, b);
    case CheckerTree::kAtLeast:
      return Condition::AtMost(b, a);
    case CheckerTree::kGreater:
      return Negation(Condition::AtMost(a, b));
    default:
      return Condition::MultipleOf(a, b);
  }
}

/// Negation is pushed down to the comparisons, since a conjunction forgets its unknown parts.
class TreeReader {
 public:
  explicit TreeReader(bool is_negated) : is_negated_(is_negated) {}

  template <typename Value>
  Condition Read(const CheckerTree& tree, const Value& value) const {
    const auto& operands = tree.operands;
    if (tree.kind == CheckerTree::kNot) return TreeReader(!is_negated_).Read(operands[0], value);
    if (tree.kind != CheckerTree::kAnd && tree.kind != CheckerTree::kOr)
      return ReadLeaf(tree, value);
    return Join(tree.kind, Read(operands[0], value), Read(operands[1], value));
  }

 private:
  /// Unknown unless the leaf is an integer or a size.
  static Dim SizeOf(const CheckerTree& leaf) {
    const std::optional<int64_t> number = leaf.number.To<int64_t>();
    return leaf.kind == CheckerTree::kNumber && number ? Dim(*number) : leaf.size;
  }

  Condition Constant(bool value) const { return ConditionParts::Constant(value != is_negated_); }

  Condition Join(CheckerTree::Kind kind, Condition a, Condition b) const {
    return (kind == CheckerTree::kAnd) != is_negated_ ? std::move(a) && std::move(b)
                                                      : std::move(a) || std::move(b);
  }

  Condition Compare(CheckerTree::Kind kind, const Dim& a, const Dim& b) const {
    const Condition condition = CompareSizes(kind, a, b);
    return is_negated_ ? Negation(condition) : condition;
  }

  Condition ReadLeaf(const CheckerTree& tree, const Dim& size) const {
    const auto& operands = tree.operands;
    if (tree.kind <= CheckerTree::kGreater || tree.kind == CheckerTree::kMultipleOf) {
      return Compare(tree.kind, size, SizeOf(operands[0]));
    }
    if (tree.kind == CheckerTree::kBetween) {
      return Join(CheckerTree::kAnd, Compare(CheckerTree::kAtLeast, size, SizeOf(operands[0])),
                  Compare(CheckerTree::kAtMost, size, SizeOf(operands[1])));
    }
    if (tree.kind != CheckerTree::kInEnum) return ConditionParts::Unknown();
    Condition any = Constant(false);
    for (const CheckerTree& choice : operands) {
      any = Join(CheckerTree::kOr, std::move(any),
                 Compare(CheckerTree::kEqual, size, SizeOf(choice)));
    }
    return any;
  }

  Condition ReadLeaf(const CheckerTree& tree, const ShapeView& sizes) const {
    if (tree.kind == CheckerTree::kSizeIs) return Read(tree.operands[0], Dim(sizes.rank()));
    Condition all = Constant(true);
    for (int64_t i = 0; i < sizes.rank(); ++i) {
      all = Join(CheckerTree::kAnd, std::move(all), ReadElement(tree, sizes, i));
    }
    return sizes.rank() > 0 ? all : ConditionParts::Unknown();
  }

  Condition ReadElement(const CheckerTree& tree, const ShapeView& sizes, int64_t i) const {
    if (tree.kind == CheckerTree::kEach) return Read(tree.operands[0], sizes[i]);
    if (tree.kind == CheckerTree::kSorted) {
      return i == 0 ? Constant(true) : Compare(CheckerTree::kAtMost, sizes[i - 1], sizes[i]);
    }
    const bool is_list = tree.kind == CheckerTree::kEqual &&
                         tree.operands[0].operands.size() == Magnitude(sizes.rank());
    return is_list ? Compare(tree.kind, sizes[i], SizeOf(tree.operands[0].operands[i]))
                   : ConditionParts::Unknown();
  }

  bool is_negated_;
};

OPVET_INLINE Condition ConditionOf(const CheckerTree& tree, const Dim& size) {
  return TreeReader(false).Read(tree, size);
}

OPVET_INLINE Condition ConditionOf(const CheckerTree& tree, const ShapeView& sizes) {
  return sizes.has_rank() ? TreeReader(false).Read(tree, sizes) : ConditionParts::Unknown();
}

OPVET_INLINE Verdict JudgeSizes(CheckerTree::Kind kind, const Dim& a, const Dim& b) {
  if (a.is_invalid() || b.is_invalid()) return Verdict::kInvalid;
  const Condition condition = CompareSizes(kind, a, b);
  return condition.is_true() || condition.is_false() ? ToVerdict(condition.is_true())
                                                     : Verdict::kUnknown;
}

}  // namespace opvet::detail
