// The kinds of attribute, and which of them a C++ type is.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

#include "opvet/checkers/stored.hpp"
#include "opvet/core/dtype.hpp"
#include "opvet/core/number.hpp"
#include "opvet/core/scalar.hpp"
#include "opvet/core/tensor.hpp"
#include "opvet/core/traits.hpp"

namespace opvet {

/// What one value is. A narrower integer counts as `kInt32`.
enum class AttrKind : uint8_t {
  kUnset,  ///< counts as absent
  kBool,
  kInt32,
  kInt64,
  kUInt64,
  kFloat,
  kDouble,
  kString,
  kDType,
  kScalar,
  kTensor,    ///< a reference to a tensor, whose value comes later
  kOpaque,    ///< any other type of the host's, such as a subgraph
  kDeferred,  ///< a placeholder that may become anything; it passes
  kMixed,     ///< the elements of a list, which need not be of one kind
};

/// What an attribute holds: one value of a kind, or a list of them.
struct AttrType {
  AttrKind kind = AttrKind::kUnset;
  bool is_list = false;
  std::string_view name = {};                 ///< of a tensor's or an opaque kind's C++ type
  int64_t lowest = detail::kLowest<int64_t>;  ///< of `kInt32` and `kInt64`
  int64_t highest = detail::kHighest<int64_t>;
  int64_t length = -1;  ///< of a `std::array`; negative for any other type

  /// The type of one element of a list.
  constexpr AttrType element() const { return {kind, false, name, lowest, highest}; }

  /// "an integer", "a list of strings".
  std::string ToString() const;

  friend constexpr bool operator==(const AttrType& a, const AttrType& b) {
    return a.kind == b.kind && a.is_list == b.is_list && a.name == b.name;
  }
  friend constexpr bool operator!=(const AttrType& a, const AttrType& b) { return !(a == b); }
};

namespace detail {

constexpr bool IsIntegerKind(AttrKind kind) {
  return kind >= AttrKind::kInt32 && kind <= AttrKind::kUInt64;
}
constexpr bool IsRealKind(AttrKind kind) {
  return kind == AttrKind::kFloat || kind == AttrKind::kDouble;
}
constexpr bool IsNumberKind(AttrKind kind) {
  return kind == AttrKind::kBool || IsIntegerKind(kind) || IsRealKind(kind) ||
         kind == AttrKind::kScalar;
}

template <typename T>
constexpr const char* Signature() {
  return __PRETTY_FUNCTION__;  // "... [with T = Block*]" or "... [T = Block *]"
}

template <typename T>
using AttrNameOf = decltype(T::kAttrName);

/// Names a type in messages, and identifies it without RTTI. Unlike the address of a static, a
/// name is the same in every shared library.
template <typename T>
constexpr std::string_view TypeName() {
  if constexpr (kValid<AttrNameOf, T>) {
    return T::kAttrName;
  } else {
    const std::string_view signature = Signature<T>();
    const size_t start = signature.find("T = ") + 4;
    return signature.substr(start, signature.size() - 1 - start);
  }
}

template <typename T>
using IndexedElementOf = std::enable_if_t<kIsRange<T> && !kIsRange<ElementOf<T>>,
                                          decltype((void)std::size(std::declval<const T&>()),
                                                   std::declval<const T&>()[0])>;

/// A flat list that can be indexed. Any other container is opaque.
template <typename T>
inline constexpr bool kIsAttrList = kValid<IndexedElementOf, T> && !kIsTensor<T>;

template <typename T>
constexpr AttrType TypeOfAttr() {
  if constexpr (std::is_same_v<T, bool>) {
    return {AttrKind::kBool};
  } else if constexpr (kIsInteger<T>) {
    if (!InRange<int64_t>(kHighest<T>)) return {AttrKind::kUInt64, false, {}, 0};
    const AttrKind kind = InRange<int32_t>(kHighest<T>) ? AttrKind::kInt32 : AttrKind::kInt64;
    return {kind, false, {}, Saturate(kLowest<T>), Saturate(kHighest<T>)};
  } else if constexpr (std::is_floating_point_v<T>) {
    return {std::is_same_v<T, float> ? AttrKind::kFloat : AttrKind::kDouble};
  } else if constexpr (kIsString<T>) {
    return {AttrKind::kString};
  } else if constexpr (std::is_same_v<T, DType>) {
    return {AttrKind::kDType};
  } else if constexpr (std::is_same_v<T, Scalar>) {
    return {AttrKind::kScalar};
  } else if constexpr (kIsAttrList<T>) {
    AttrType type = TypeOfAttr<ElementOf<T>>();
    type.is_list = true;
    if constexpr (kValid<TupleSizeOf, T>) type.length = static_cast<int64_t>(std::tuple_size_v<T>);
    return type;
  } else if constexpr (kIsAbsence<T>) {
    return {AttrKind::kUnset};
  } else {
    return {kIsTensor<T> ? AttrKind::kTensor : AttrKind::kOpaque, false, TypeName<T>()};
  }
}

template <typename T>
inline constexpr AttrType kAttrType = TypeOfAttr<T>();

}  // namespace detail
}  // namespace opvet

OPVET_DETAIL_PRINTABLE(AttrType);

#ifndef OPVET_COMPILED
#include "opvet/attrs/attr_type.ipp"
#endif
