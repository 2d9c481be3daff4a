// Converts an attribute's value to a declared type, when nothing is lost but a floating type's
// rounding.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include "opvet/attrs/attr_view.hpp"
#include "opvet/checkers/each.hpp"
#include "opvet/core/dtype_names.hpp"
#include "opvet/core/fail.hpp"

namespace opvet {
namespace detail {

/// `kStrict` still lets a number change its width, but not its kind. `kExact` is `kLossless`, but
/// rounds no integer to a floating type.
enum class Conversion : uint8_t { kLossless, kStrict, kExact };

bool FitsSlowly(const AttrView& value, const AttrType& type, Conversion conversion);

OPVET_ALWAYS_INLINE bool Fits(const AttrView& value, const AttrType& type,
                              Conversion conversion = Conversion::kLossless) {
  if (value.is_list() == type.is_list && type.length < 0) {
    if (value.kind() == type.kind && (type.kind == AttrKind::kString || IsRealKind(type.kind)))
      return true;
    const bool is_signed = value.kind() == AttrKind::kInt32 || value.kind() == AttrKind::kInt64;
    if (is_signed && type.kind == AttrKind::kInt64 && type.lowest == kLowest<int64_t>) return true;
    if (is_signed && !type.is_list && IsIntegerKind(type.kind)) {
      return value.integer() >= type.lowest && value.integer() <= type.highest;
    }
  }
  return value.kind() != AttrKind::kUnset && FitsSlowly(value, type, conversion);
}

OPVET_COLD Report WrongType(std::string_view subject, const AttrView& value, Text expected);

/// The numbers that one element of `type` holds: "an integer in [0, 255]".
OPVET_COLD std::string DescribeRange(const AttrType& type);

/// Requires `!Fits(value, type, conversion)`.
OPVET_COLD Report ExplainMisfit(std::string_view subject, const AttrView& value,
                                const AttrType& type, Conversion conversion);

/// Whether a `T` that is converted from an attribute points into that attribute.
template <typename T>
constexpr bool BorrowsText() {
  if constexpr (kAttrType<T>.is_list) {
    return BorrowsText<ElementOf<T>>();
  } else {
    return kIsString<T> && std::is_trivially_copyable_v<T>;
  }
}

template <typename T>
constexpr void RequireOwning() {
  static_assert(
      !BorrowsText<T>(),
      "opvet: a string_view would outlive the attributes that it points into; use std::string");
}

template <typename List>
using PushBackOf = decltype(std::declval<List&>().push_back(std::declval<ElementOf<List>>()));

/// Whether `ConvertElements` can make one.
template <typename List>
inline constexpr bool kIsFillable = kValid<PushBackOf, List> || kAttrType<List>.length >= 0;

/// A whole number of any kind, modulo 2^64.
uint64_t WrappedInteger(const AttrView& value);

template <typename List>
OPVET_NOINLINE List ConvertElements(const AttrView& value);

/// Requires `Fits(value, kAttrType<T>)`. A host's own object is returned by reference.
template <typename T>
OPVET_ALWAYS_INLINE decltype(auto) Convert(const AttrView& value) {
  if constexpr (kAttrType<T>.is_list) {
    static_assert(kIsFillable<T>,
                  "opvet: a list attribute's type must own its elements; use std::vector, "
                  "std::array or opvet::IntList");
    if constexpr (std::is_same_v<T, IntList>) {
      const int64_t* packed = AttrViewAccess::Int64s(value);
      if (OPVET_LIKELY(packed != nullptr)) return T(IntView(packed, value.size()));
    }
    return ConvertElements<T>(value);
  } else if constexpr (std::is_floating_point_v<T>) {
    return static_cast<T>(value.number().real());
  } else if constexpr (std::is_integral_v<T>) {
    if (OPVET_LIKELY(value.kind() <= AttrKind::kUInt64)) return static_cast<T>(value.integer());
    return static_cast<T>(WrappedInteger(value));
  } else if constexpr (std::is_same_v<T, Scalar>) {
    return value.number();
  } else if constexpr (std::is_same_v<T, DType>) {
    return value.kind() == AttrKind::kDType ? value.dtype() : FindDType(value.string());
  } else if constexpr (kIsString<T>) {
    return T(value.string());
  } else {
    return *value.original<T>();
  }
}

template <typename List>
List ConvertElements([[maybe_unused]] const AttrView& value) {
  List list{};
  if constexpr (kValid<PushBackOf, List>) {
    for (const AttrView element : value) list.push_back(Convert<ElementOf<List>>(element));
  } else if constexpr (kIsFillable<List>) {
    for (size_t i = 0; i < list.size(); ++i) list[i] = Convert<ElementOf<List>>(value[i]);
  }
  return list;
}

}  // namespace detail

/// The value as a `T`, if it converts as an attribute does. A `std::string_view` borrows, and an
/// `IntList` of up to eight does not allocate.
template <typename T>
std::optional<T> As(const AttrView& value) {
  if (!detail::Fits(value, detail::kAttrType<T>)) return std::nullopt;
  return detail::Convert<T>(value);
}

}  // namespace opvet

#ifndef OPVET_COMPILED
#include "opvet/attrs/convert.ipp"
#endif
