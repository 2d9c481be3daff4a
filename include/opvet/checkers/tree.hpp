// A checker as data. Its description, the fast path of attributes and the checks of a definition
// are all derived from this.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "opvet/core/dim.hpp"
#include "opvet/core/dtype.hpp"
#include "opvet/core/scalar.hpp"

namespace opvet::detail {

/// An expression tree. A checker's operands are its bounds or choices, or the checkers it combines.
struct CheckerTree {
  enum Kind : uint8_t {
    // clang-format off
    kLess, kAtMost, kEqual, kAtLeast, kGreater,  // in the order of `Relation`
    kBetween, kMultipleOf, kFinite, kInEnum,
    kEach, kElementwise, kSizeIs, kNonEmpty, kUnique, kSorted, kPermutation,
    kAnd, kOr, kNot,
    kOpaque,  // a user's checker or lambda, or a constant of a type of theirs
    kNumber, kString, kDType, kList,  // constants
    // clang-format on
  };

  OPVET_COLD explicit CheckerTree(Kind node, std::initializer_list<CheckerTree> children = {})
      : kind(node), operands(children) {}

  /// A constant, or an opaque leaf.
  OPVET_COLD CheckerTree(Kind leaf, std::string_view shown, const Scalar& value = {},
                         std::string_view characters = {})
      : kind(leaf), words(shown), number(value), text(characters) {}

  OPVET_COLD CheckerTree(const CheckerTree& other) = default;
  OPVET_COLD CheckerTree(CheckerTree&& other) noexcept = default;
  OPVET_COLD ~CheckerTree() = default;

  OPVET_COLD void Add(CheckerTree&& operand) { operands.push_back(std::move(operand)); }

  /// Completes "expected ...": "length 2 and each > 0".
  OPVET_COLD std::string ToString() const {
    if (kind >= kOpaque) return words;
    // clang-format off
    static constexpr const char* kPrefixes[] = {
        "< ", "<= ", "", ">= ", "> ",
        "in [", "a multiple of ", "finite", "one of ",
        "each ", "", "length ", "non-empty", "unique elements", "ascending order", "a permutation",
        "", "", "not "};
    // clang-format on
    const auto show = [this](const CheckerTree& operand) {
      const bool bracket = (operand.kind == kAnd || operand.kind == kOr) && operand.kind != kind;
      return bracket ? '(' + operand.ToString() + ')' : operand.ToString();
    };
    if (kind == kAnd || kind == kOr) {
      return show(operands[0]) + (kind == kAnd ? " and " : " or ") + show(operands[1]);
    }
    if (kind == kInEnum && operands.size() < 2) {
      return operands.empty() ? "no value" : show(operands[0]);
    }
    const char* suffix = kind == kElementwise ? ", element by element" : "";
    return kPrefixes[kind] + Join(operands, show) + (kind == kBetween ? "]" : suffix);
  }

  Kind kind;
  std::string words;  ///< how a message shows a leaf
  Scalar number;      ///< of a `kNumber`; the enumerator of a `kDType`
  std::string text;   ///< of a `kString`
  HeapVector<CheckerTree> operands;
};

/// The leaf for a bound or a choice.
template <typename T>
OPVET_COLD CheckerTree ConstantTree(const T& value) {
  if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, Scalar>) {
    return {CheckerTree::kNumber, Show(value), value};
  } else if constexpr (kIsString<T>) {
    return {CheckerTree::kString, Quote(value), {}, value};
  } else if constexpr (std::is_same_v<T, DType>) {
    return {CheckerTree::kDType, ToString(value), static_cast<int>(value)};
  } else if constexpr (std::is_same_v<T, Dim>) {
    return {value.is_known() ? CheckerTree::kNumber : CheckerTree::kOpaque, Show(value),
            value.size()};
  } else if constexpr (kIsRange<T>) {
    CheckerTree list(CheckerTree::kList, Show(value));
    for (const auto& element : value) list.Add(ConstantTree(element));
    return list;
  } else {
    return {CheckerTree::kOpaque, Show(value)};
  }
}

}  // namespace opvet::detail
