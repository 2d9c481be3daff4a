// Applies a checker that is only data to an attribute's value. No lambda runs: an opaque leaf
// leaves the verdict unknown.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "opvet/attrs/attr_view.hpp"
#include "opvet/checkers.hpp"

namespace opvet::detail {

/// Checks that all hold.
using Trees = std::vector<const CheckerTree*>;

/// Adds the operands of an `and`, or else the tree itself.
inline void AddConjuncts(const CheckerTree& tree, Trees* trees) {
  if (tree.kind != CheckerTree::kAnd) return trees->push_back(&tree);
  for (const CheckerTree& operand : tree.operands) AddConjuncts(operand, trees);
}

/// The list of bounds in a `kElementwise`, and its check of one element.
inline const HeapVector<CheckerTree>& BoundsOfEach(const CheckerTree& elementwise) {
  return elementwise.operands[0].operands[0].operands;
}
inline CheckerTree CheckOfElement(const CheckerTree& elementwise, size_t index) {
  return CheckerTree(elementwise.operands[0].kind, {BoundsOfEach(elementwise)[index]});
}

/// Empty if the constant is opaque, or the value is of a host's type.
inline std::optional<Order> CompareToConstant(const AttrView& value, const CheckerTree& constant) {
  if (constant.kind == CheckerTree::kString && value.kind() == AttrKind::kString) {
    return Compare(value.string(), constant.text);
  }
  if (constant.kind == CheckerTree::kDType && value.kind() == AttrKind::kDType) {
    return CompareScalars(value.integer(), constant.number);
  }
  if (constant.kind != CheckerTree::kNumber || !IsNumberKind(value.kind())) return std::nullopt;
  if (value.kind() == AttrKind::kFloat && constant.number.kind() == Scalar::Kind::kReal) {
    return Compare(static_cast<float>(value.number().real()), constant.number.real());
  }
  return CompareScalars(value.number(), constant.number);
}

inline Verdict JudgeRelation(CheckerTree::Kind relation, const AttrView& value,
                             const CheckerTree& constant) {
  if (constant.kind == CheckerTree::kList) {
    Verdict verdict = ToVerdict(value.size() == constant.operands.size());
    for (size_t i = 0; i < value.size() && Passes(verdict); ++i) {
      verdict = Both(verdict, JudgeRelation(relation, value[i], constant.operands[i]));
    }
    return verdict;
  }
  const std::optional<Order> order = CompareToConstant(value, constant);
  if (!order) return Verdict::kUnknown;
  if (order == Order::kUnordered) return Verdict::kInvalid;
  if (order == Order::kLess) return ToVerdict(relation < CheckerTree::kEqual);
  if (order == Order::kGreater) return ToVerdict(relation > CheckerTree::kEqual);
  return ToVerdict(relation != CheckerTree::kLess && relation != CheckerTree::kGreater);
}

/// Calls `use(checker, elements)` with the checker of order that `kind` stands for.
template <typename Use>
auto WithOrderChecker(CheckerTree::Kind kind, const AttrView& list, const Use& use) {
  if (list.kind() == AttrKind::kString) {
    std::vector<std::string_view> strings;
    for (const AttrView element : list) strings.push_back(element.string());
    return kind == CheckerTree::kUnique ? use(Unique(), strings) : use(Sorted(), strings);
  }
  std::vector<Scalar> numbers;
  for (const AttrView element : list) numbers.push_back(element.number());
  if (kind == CheckerTree::kPermutation) return use(IsPermutation(), numbers);
  return kind == CheckerTree::kUnique ? use(Unique(), numbers) : use(Sorted(), numbers);
}

inline size_t LengthOfAttr(const AttrView& value) {
  return value.is_list() ? value.size() : value.string().size();
}

/// Requires a value of the type that the checker was declared for; an enum's is its integer.
inline Verdict JudgeTree(const CheckerTree& tree, const AttrView& value) {
  const HeapVector<CheckerTree>& operands = tree.operands;
  Verdict verdict = Verdict::kTrue;
  switch (tree.kind) {
    case CheckerTree::kBetween:
      return Both(JudgeRelation(CheckerTree::kAtLeast, value, operands[0]),
                  JudgeRelation(CheckerTree::kAtMost, value, operands[1]));
    case CheckerTree::kMultipleOf:
      if (operands[0].kind != CheckerTree::kNumber) return Verdict::kUnknown;
      return Divides()(value.number(), operands[0].number.magnitude());
    case CheckerTree::kFinite:
      return Finite().Judge(value.number());
    case CheckerTree::kInEnum:
      verdict = Verdict::kFalse;
      for (size_t i = 0; i < operands.size() && verdict != Verdict::kTrue; ++i) {
        verdict = Either(verdict, JudgeRelation(CheckerTree::kEqual, value, operands[i]));
      }
      return verdict;
    case CheckerTree::kEach:
      for (size_t i = 0; i < value.size() && Passes(verdict); ++i) {
        verdict = Both(verdict, JudgeTree(operands[0], value[i]));
      }
      return verdict;
    case CheckerTree::kElementwise:
      return ToVerdict(Passes(JudgeTree(operands[0], value)));
    case CheckerTree::kSizeIs:
      return JudgeTree(operands[0], AttrView(LengthOfAttr(value)));
    case CheckerTree::kNonEmpty:
      return ToVerdict(LengthOfAttr(value) > 0);
    case CheckerTree::kUnique:
    case CheckerTree::kSorted:
    case CheckerTree::kPermutation:
      return WithOrderChecker(tree.kind, value, [](const auto& checker, const auto& list) {
        return checker.Judge(list);
      });
    case CheckerTree::kAnd:
      verdict = JudgeTree(operands[0], value);
      return Passes(verdict) ? Both(verdict, JudgeTree(operands[1], value)) : verdict;
    case CheckerTree::kOr:
      return Either(JudgeTree(operands[0], value), JudgeTree(operands[1], value));
    case CheckerTree::kNot:
      return Negate(JudgeTree(operands[0], value));
    default:
      return tree.kind <= CheckerTree::kGreater ? JudgeRelation(tree.kind, value, operands[0])
                                                : Verdict::kUnknown;
  }
}

inline Verdict JudgeTrees(const Trees& trees, const AttrView& value) {
  Verdict verdict = Verdict::kTrue;
  for (const CheckerTree* tree : trees) verdict = Both(verdict, JudgeTree(*tree, value));
  return verdict;
}

}  // namespace opvet::detail
