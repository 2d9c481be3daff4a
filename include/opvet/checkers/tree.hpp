// A checker as data. Its description, the fast path of attributes, its JSON, its compatibility and
// its boundary cases are all derived from this.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include "opvet/checkers/invoke.hpp"
#include "opvet/core/dtype.hpp"
#include "opvet/core/scalar.hpp"
#include "opvet/sizes/dim.hpp"

namespace opvet {

/// An expression tree. A checker's operands are its bounds or choices, or the checkers it combines.
struct CheckerTree {
  enum Kind : uint8_t {
    // clang-format off
    kLess, kAtMost, kEqual, kAtLeast, kGreater,  // in the order of `Relation`
    kBetween, kMultipleOf, kFinite, kInEnum,
    kEach, kElementwise, kSizeIs, kNonEmpty, kUnique, kSorted, kPermutation,
    kContiguous, kAlignedTo, kOnDevice, kStrideIs, kElementCountIs,
    kAnd, kOr, kNot,
    kOpaque,  // a user's checker or lambda, or a constant that is a named size
    kNumber, kString, kDType, kList,  // constants
    // clang-format on
  };

  OPVET_COLD explicit CheckerTree(Kind node, std::initializer_list<CheckerTree> children = {});

  /// A constant, or an opaque leaf.
  OPVET_COLD CheckerTree(Kind leaf, std::string_view shown, const Scalar& value = {},
                         std::string_view characters = {});

  OPVET_COLD CheckerTree(const CheckerTree& other);
  OPVET_COLD CheckerTree(CheckerTree&& other) noexcept;
  OPVET_COLD CheckerTree& operator=(const CheckerTree& other);
  OPVET_COLD CheckerTree& operator=(CheckerTree&& other) noexcept;
  OPVET_COLD ~CheckerTree();

  OPVET_COLD void Add(CheckerTree&& operand);

  /// Completes "expected ...": "length 2 and each > 0".
  OPVET_COLD std::string ToString() const;

  Kind kind;
  std::string words;  ///< how a message shows a leaf
  Scalar number;      ///< of a `kNumber`, which may be an enumerator's; that of a `kDType`
  std::string text;   ///< of a `kString`
  Dim size;           ///< of a leaf that is a named size
  detail::HeapVector<CheckerTree> operands;
};

namespace detail {

/// Whether a node of this kind is anywhere in the tree.
bool Contains(const CheckerTree& tree, CheckerTree::Kind kind);

/// The leaf for a bound or a choice.
template <typename T>
OPVET_COLD CheckerTree ConstantTree(const T& value) {
  if constexpr (std::is_same_v<T, long double>) {
    const std::optional<double> real = ConvertExactly<double>(value);
    return {real ? CheckerTree::kNumber : CheckerTree::kOpaque, Show(value), real.value_or(0)};
  } else if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, Scalar>) {
    return {CheckerTree::kNumber, Show(value), value};
  } else if constexpr (kIsString<T>) {
    if (IsNullString(value)) return {CheckerTree::kOpaque, Show(value)};
    return {CheckerTree::kString, Quote(value), {}, value};
  } else if constexpr (std::is_same_v<T, DType>) {
    return {CheckerTree::kDType, ToString(value), static_cast<int>(value)};
  } else if constexpr (std::is_enum_v<T>) {
    return {CheckerTree::kNumber, Show(value), static_cast<std::underlying_type_t<T>>(value)};
  } else if constexpr (std::is_same_v<T, Dim>) {
    CheckerTree leaf(value.is_known() ? CheckerTree::kNumber : CheckerTree::kOpaque, Show(value),
                     value.size());
    leaf.size = value;
    return leaf;
  } else if constexpr (kIsRange<T>) {
    CheckerTree list(CheckerTree::kList, Show(value));
    for (const auto& element : value) list.Add(ConstantTree(element));
    return list;
  } else {
    return {CheckerTree::kOpaque, Show(value)};
  }
}

}  // namespace detail
}  // namespace opvet

#ifndef OPVET_COMPILED
#include "opvet/checkers/tree.ipp"
#endif
