// Converts an attribute's value to a declared type, when nothing is lost.
#pragma once

#include <cstddef>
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

enum class Fit : uint8_t { kFits, kWrongKind, kLossy };

/// `kStrict` still lets a number change its width, but not its kind.
enum class Conversion : uint8_t { kLossless, kStrict };

/// A double rounds to a float, unless that would make it infinite or zero.
inline bool RoundsToFloat(double value) {
  return !IsFinite(value) ||
         (InRange<float>(value) && (value == 0 || static_cast<float>(value) != 0));
}

template <typename T>
bool IsExactly(const Scalar& number) {
  return number.To<T>().has_value();
}

inline Fit FitNumber(const Scalar& number, const AttrType& type, Conversion conversion) {
  if (type.kind == AttrKind::kScalar) return Fit::kFits;
  const bool is_integer = number.kind() == Scalar::Kind::kInteger;
  if (number.kind() == Scalar::Kind::kBool) {
    return type.kind == AttrKind::kBool ? Fit::kFits : Fit::kWrongKind;
  }
  const bool same_kind = is_integer ? IsIntegerKind(type.kind) : IsRealKind(type.kind);
  if (!same_kind && conversion == Conversion::kStrict) return Fit::kWrongKind;
  bool fits = false;
  if (type.kind == AttrKind::kBool) {
    fits = IsExactly<bool>(number);
  } else if (type.kind == AttrKind::kUInt64) {
    fits = IsExactly<uint64_t>(number);
  } else if (IsIntegerKind(type.kind)) {
    const std::optional<int64_t> integer = number.To<int64_t>();
    fits = integer && *integer >= type.lowest && *integer <= type.highest;
  } else if (const std::optional<double> real = number.To<double>()) {
    fits = type.kind == AttrKind::kDouble ||
           (is_integer ? IsExactly<float>(number) : RoundsToFloat(*real));
  }
  return fits ? Fit::kFits : Fit::kLossy;
}

/// How one value fits one element of `type`.
inline Fit FitElement(const AttrView& value, const AttrType& type, Conversion conversion) {
  if (value.is_list()) return Fit::kWrongKind;
  if (IsNumberKind(value.kind()) && IsNumberKind(type.kind)) {
    return FitNumber(value.number(), type, conversion);
  }
  if (value.kind() == AttrKind::kString && type.kind == AttrKind::kDType &&
      conversion != Conversion::kStrict) {
    return FindDType(value.string()) != DType::kUnknown ? Fit::kFits : Fit::kLossy;
  }
  return value.kind() == type.kind && value.type().name == type.name ? Fit::kFits : Fit::kWrongKind;
}

OPVET_NOINLINE inline bool FitsSlowly(const AttrView& value, const AttrType& type,
                                      Conversion conversion) {
  if (!type.is_list) return FitElement(value, type, conversion) == Fit::kFits;
  for (const AttrView element : value) {
    if (FitElement(element, type, conversion) != Fit::kFits) return false;
  }
  return value.is_list();
}

OPVET_ALWAYS_INLINE bool Fits(const AttrView& value, const AttrType& type,
                              Conversion conversion = Conversion::kLossless) {
  if (value.is_list() == type.is_list) {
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

OPVET_COLD inline Report WrongType(std::string_view subject, const AttrView& value,
                                   const AttrType& type) {
  std::string shown = value.ToString();
  const std::string kind = value.type().ToString();
  const std::string_view aside = shown == kind ? std::string_view() : kind;
  return ReportEditor::IsNot(code::kWrongType, subject, std::move(shown), type.ToString(), aside);
}

OPVET_COLD inline Report ExplainElementMisfit(std::string_view subject, const AttrView& value,
                                              AttrType type, Conversion conversion) {
  type.is_list = false;
  if (FitElement(value, type, conversion) == Fit::kWrongKind) {
    return WrongType(subject, value, type);
  }
  if (type.kind == AttrKind::kDType) return UnknownDType(subject, value.string());
  const auto refuse = [&](Text expected) {
    return Expected(code::kLossyConversion, subject, value, expected);
  };
  if (IsRealKind(type.kind)) {
    return refuse(Format("a number that {} holds",
                         {type.kind == AttrKind::kFloat ? DType::kFloat32 : DType::kFloat64}));
  }
  if (!IsIntegerKind(type.kind)) return refuse("a bool, 0 or 1");
  if (!MultipleOf(1)(value.number())) return refuse("an integer");
  const Scalar highest =
      type.kind == AttrKind::kUInt64 ? Scalar(kHighest<uint64_t>) : Scalar(type.highest);
  return refuse(Format("an integer in [{}, {}]", {type.lowest, highest}));
}

/// Requires `!Fits(value, type, conversion)`.
OPVET_COLD inline Report ExplainMisfit(std::string_view subject, const AttrView& value,
                                       const AttrType& type, Conversion conversion) {
  if (value.is_list() != type.is_list) return WrongType(subject, value, type);
  if (!type.is_list) return ExplainElementMisfit(subject, value, type, conversion);
  ElementErrors errors;
  size_t wrong_kinds = 0;
  for (size_t i = 0; i < value.size(); ++i) {
    const Fit fit = FitElement(value[i], type, conversion);
    if (fit == Fit::kWrongKind) ++wrong_kinds;
    if (fit != Fit::kFits) {
      errors.Add(
          [&] { return ExplainElementMisfit(Indexed(subject, i), value[i], type, conversion); });
    }
  }
  return wrong_kinds == value.size() ? WrongType(subject, value, type) : errors.Finish();
}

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

template <typename List>
OPVET_NOINLINE List ConvertElements(const AttrView& value);

/// Requires `Fits(value, kAttrType<T>)`. A host's own object is returned by reference.
template <typename T>
OPVET_ALWAYS_INLINE decltype(auto) Convert(const AttrView& value) {
  if constexpr (kAttrType<T>.is_list) {
    static_assert(
        kValid<PushBackOf, T>,
        "opvet: a list attribute's type needs push_back; use std::vector or opvet::IntList");
    if constexpr (std::is_same_v<T, IntList>) {
      const int64_t* packed = AttrViewAccess::Int64s(value);
      if (OPVET_LIKELY(packed != nullptr)) return T(IntView(packed, value.size()));
    }
    return ConvertElements<T>(value);
  } else if constexpr (std::is_floating_point_v<T>) {
    return static_cast<T>(value.number().real());
  } else if constexpr (std::is_integral_v<T>) {
    if (OPVET_LIKELY(value.kind() <= AttrKind::kUInt64)) return static_cast<T>(value.integer());
    return static_cast<T>(*value.number().To<T>());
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
  List list;
  if constexpr (kValid<PushBackOf, List>) {
    for (const AttrView element : value) list.push_back(Convert<ElementOf<List>>(element));
  }
  return list;
}

}  // namespace detail

/// The value as a `T`, if it converts without loss. A `std::string_view` borrows, and an `IntList`
/// of up to eight does not allocate.
template <typename T>
std::optional<T> As(const AttrView& value) {
  if (!detail::Fits(value, detail::kAttrType<T>)) return std::nullopt;
  return detail::Convert<T>(value);
}

}  // namespace opvet
