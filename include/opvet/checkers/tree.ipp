#pragma once

#include <utility>

#include "opvet/checkers/tree.hpp"

namespace opvet {

OPVET_INLINE CheckerTree::CheckerTree(Kind node, std::initializer_list<CheckerTree> children)
    : kind(node), operands(children) {}

OPVET_INLINE CheckerTree::CheckerTree(Kind leaf, std::string_view shown, const Scalar& value,
                                      std::string_view characters)
    : kind(leaf), words(shown), number(value), text(characters) {}

OPVET_INLINE CheckerTree::CheckerTree(const CheckerTree& other) = default;

OPVET_INLINE CheckerTree::CheckerTree(CheckerTree&& other) noexcept = default;

OPVET_INLINE CheckerTree& CheckerTree::operator=(const CheckerTree& other) = default;

OPVET_INLINE CheckerTree& CheckerTree::operator=(CheckerTree&& other) noexcept = default;

OPVET_INLINE CheckerTree::~CheckerTree() = default;

OPVET_INLINE void CheckerTree::Add(CheckerTree&& operand) {
  operands.push_back(std::move(operand));
}

OPVET_INLINE std::string CheckerTree::ToString() const {
  if (kind >= kOpaque) return words;
  // clang-format off
    static constexpr const char* kPrefixes[] = {
        "< ", "<= ", "", ">= ", "> ",
        "in [", "a multiple of ", "finite", "one of ",
        "each ", "", "length ", "non-empty", "unique elements", "ascending order", "a permutation",
        "contiguous", "aligned to ", "on ", "stride ", "element count ",
        "", "", "not "};
  // clang-format on
  const auto show = [this](const CheckerTree& operand) {
    const bool bracket = (operand.kind == kAnd || operand.kind == kOr) && operand.kind != kind;
    return bracket ? '(' + operand.ToString() + ')' : operand.ToString();
  };
  if (kind == kAnd || kind == kOr) {
    return show(operands[0]) + (kind == kAnd ? " and " : " or ") + show(operands[1]);
  }
  if (kind == kAlignedTo) return kPrefixes[kind] + detail::Count(operands[0].number, "byte");
  if (kind == kOnDevice) return kPrefixes[kind] + operands[0].text;
  if (kind == kElementCountIs) return kPrefixes[kind] + operands[0].ToString();
  if (kind == kStrideIs) {
    return kPrefixes[kind] + operands[1].ToString() + " at axis " + operands[0].words;
  }
  if (kind == kInEnum && operands.size() < 2) {
    return operands.empty() ? "no value" : show(operands[0]);
  }
  const char* suffix = kind == kElementwise ? ", element by element" : "";
  return kPrefixes[kind] + detail::Join(operands, show) + (kind == kBetween ? "]" : suffix);
}

OPVET_INLINE bool detail::Contains(const CheckerTree& tree, CheckerTree::Kind kind) {
  for (const CheckerTree& operand : tree.operands) {
    if (Contains(operand, kind)) return true;
  }
  return tree.kind == kind;
}

}  // namespace opvet
