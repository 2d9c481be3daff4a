// Proves that whatever passes some checks passes another. A false answer only means "not proved".
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "opvet/attrs/boundaries.hpp"

namespace opvet::detail {

/// No two opaque leaves are the same.
inline bool SameTree(const CheckerTree& a, const CheckerTree& b) {
  return a.kind == b.kind && a.kind != CheckerTree::kOpaque && a.number == b.number &&
         a.number.kind() == b.number.kind() && a.text == b.text &&
         std::equal(a.operands.begin(), a.operands.end(), b.operands.begin(), b.operands.end(),
                    SameTree);
}

/// Whether one check alone shows it: it is the same, or has a divisor that is a multiple.
inline bool PlainlyImplies(const CheckerTree& given, const CheckerTree& wanted) {
  const bool divides =
      given.kind == CheckerTree::kMultipleOf || given.kind == CheckerTree::kAlignedTo;
  if (!divides || given.kind != wanted.kind || Contains(given, CheckerTree::kOpaque) ||
      Contains(wanted, CheckerTree::kOpaque)) {
    return SameTree(given, wanted);
  }
  return Passes(Divides()(given.operands[0].number, wanted.operands[0].number.magnitude()));
}

class Implication {
 public:
  /// The values are plain ones of `type`.
  static bool Holds(const Trees& given, const CheckerTree& wanted, const AttrType& type) {
    return Implication().Prove(given, wanted, type);
  }

  /// Whether no value passes, or for a list no length or no element does.
  static bool IsContradiction(const Trees& given, const AttrType& type) {
    const CheckerTree never(CheckerTree::kInEnum);
    return type.is_list ? Implication().ProveOfLength(given, never, type) ||
                              Implication().ProveOfElements(given, never, type, 0)
                        : Holds(given, never, type);
  }

 private:
  bool Prove(const Trees& given, const CheckerTree& wanted, const AttrType& type) {
    if (wanted.kind == CheckerTree::kAnd) {
      return Prove(given, wanted.operands[0], type) && Prove(given, wanted.operands[1], type);
    }
    const auto shows = [&wanted](const CheckerTree* tree) { return PlainlyImplies(*tree, wanted); };
    if (std::any_of(given.begin(), given.end(), shows)) return true;
    return type.is_list ? ProveOfList(given, wanted, type) || ProveByCases(given, wanted, type)
                        : ProveOfOne(given, wanted, type);
  }

  static bool ProveOfOne(const Trees& given, const CheckerTree& wanted, const AttrType& type) {
    Trees all = given;
    all.push_back(&wanted);
    const std::optional<PlainValues> values = Boundaries(type, all).Representatives();
    return values && std::all_of(values->begin(), values->end(), [&](const AttrValue& value) {
             return JudgeTree(wanted, value) == Verdict::kTrue || !Passes(JudgeTrees(given, value));
           });
  }

  bool ProveOfList(const Trees& given, const CheckerTree& wanted, const AttrType& type) {
    const auto& operands = wanted.operands;
    switch (wanted.kind) {
      case CheckerTree::kOr:
        return Prove(given, operands[0], type) || Prove(given, operands[1], type);
      case CheckerTree::kSizeIs:
        return ProveOfLength(given, operands[0], type);
      case CheckerTree::kNonEmpty:
        return ProveOfLength(given, TreeOf(GreaterThan(0)), type);
      case CheckerTree::kUnique:
      case CheckerTree::kSorted:
        return (wanted.kind == CheckerTree::kUnique &&
                Find(given, CheckerTree::kPermutation) != nullptr) ||
               ProveOfLength(given, TreeOf(AtMost(1)), type);
      case CheckerTree::kEach:
      case CheckerTree::kElementwise:
        break;
      default:
        return false;
    }
    const bool is_each = wanted.kind == CheckerTree::kEach;
    const CheckerTree* bounds = is_each ? Find(given, CheckerTree::kElementwise) : &wanted;
    const size_t count = bounds != nullptr ? BoundsOfEach(*bounds).size() : 1;
    for (size_t i = 0; i < count; ++i) {
      if (!ProveOfElements(given, is_each ? operands[0] : CheckOfElement(wanted, i), type, i))
        return false;
    }
    return is_each || ProveOfLength(given, TreeOf(EqualTo(count)), type);
  }

  /// Tries each side of a given `or`, or each list that a given check allows.
  bool ProveByCases(const Trees& given, const CheckerTree& wanted, const AttrType& type) {
    for (size_t i = 0; i < given.size(); ++i) {
      const CheckerTree& tree = *given[i];
      const auto holds_of_list = [&](const CheckerTree& constant) {
        const AttrValue list = PlainValue(type, constant);
        return IsSet(list) &&
               (JudgeTree(wanted, list) == Verdict::kTrue || !Passes(JudgeTrees(given, list)));
      };
      const auto holds_of_side = [&](const CheckerTree& side) {
        Trees narrowed = given;
        narrowed.erase(narrowed.begin() + static_cast<std::ptrdiff_t>(i));
        AddConjuncts(side, &narrowed);
        return --cases_left_ > 0 && Prove(narrowed, wanted, type);
      };
      if (tree.kind == CheckerTree::kInEnum || tree.kind == CheckerTree::kEqual) {
        return std::all_of(tree.operands.begin(), tree.operands.end(), holds_of_list);
      }
      if (tree.kind == CheckerTree::kOr) {
        return std::all_of(tree.operands.begin(), tree.operands.end(), holds_of_side);
      }
    }
    return false;
  }

  bool ProveOfLength(const Trees& given, const CheckerTree& wanted, const AttrType& type) {
    std::vector<CheckerTree> checks;
    if (type.length >= 0) checks.push_back(TreeOf(EqualTo(type.length)));
    for (const CheckerTree* tree : given) {
      if (tree->kind == CheckerTree::kSizeIs) checks.push_back(tree->operands[0]);
      if (tree->kind == CheckerTree::kNonEmpty) checks.push_back(TreeOf(GreaterThan(0)));
      if (tree->kind == CheckerTree::kElementwise)
        checks.push_back(TreeOf(EqualTo(BoundsOfEach(*tree).size())));
    }
    return ProveFrom(checks, wanted, kLengthType);
  }

  /// `index` matters only to the checks that have a bound for each element.
  bool ProveOfElements(const Trees& given, const CheckerTree& wanted, const AttrType& type,
                       size_t index) {
    std::vector<CheckerTree> checks;
    for (const CheckerTree* tree : given) {
      if (tree->kind == CheckerTree::kEach) checks.push_back(tree->operands[0]);
      if (tree->kind == CheckerTree::kPermutation) checks.push_back(TreeOf(AtLeast(0)));
      if (tree->kind == CheckerTree::kElementwise && index < BoundsOfEach(*tree).size()) {
        checks.push_back(CheckOfElement(*tree, index));
      }
    }
    return ProveFrom(checks, wanted, type.element());
  }

  bool ProveFrom(const std::vector<CheckerTree>& checks, const CheckerTree& wanted,
                 const AttrType& type) {
    Trees given;
    for (const CheckerTree& check : checks) AddConjuncts(check, &given);
    return Prove(given, wanted, type);
  }

  static const CheckerTree* Find(const Trees& trees, CheckerTree::Kind kind) {
    for (const CheckerTree* tree : trees) {
      if (tree->kind == kind) return tree;
    }
    return nullptr;
  }

  int cases_left_ = 256;
};

}  // namespace opvet::detail
