#pragma once

#include <cstddef>
#include <string>

#include "opvet/attrs/convert.hpp"

namespace opvet::detail {

enum class Fit : uint8_t { kFits, kWrongKind, kLossy };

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
    // A parser of JSON rounds the integers just below int64's range to the real -2^63.
    fits = integer && *integer >= type.lowest && *integer <= type.highest &&
           (is_integer || *integer != kLowest<int64_t>);
  } else if (is_integer && conversion == Conversion::kExact) {
    fits = type.kind == AttrKind::kDouble ? IsExactly<double>(number) : IsExactly<float>(number);
  } else if (is_integer || IsExactly<double>(number)) {
    const double real = number.real();
    fits = type.kind == AttrKind::kDouble || !IsFinite(real) || RoundsTo<float>(real);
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
  if (value.kind() != type.kind) return Fit::kWrongKind;
  // A schema from a file may leave the host's type open.
  return type.name.empty() || value.type().name == type.name ? Fit::kFits : Fit::kWrongKind;
}

inline bool HasLengthOf(const AttrView& list, const AttrType& type) {
  return type.length < 0 || list.size() == static_cast<size_t>(type.length);
}

OPVET_INLINE uint64_t WrappedInteger(const AttrView& value) {
  const std::optional<int64_t> integer = value.number().To<int64_t>();
  return integer ? static_cast<uint64_t>(*integer) : *value.number().To<uint64_t>();
}

OPVET_NOINLINE OPVET_INLINE bool FitsSlowly(const AttrView& value, const AttrType& type,
                                            Conversion conversion) {
  if (!type.is_list) return FitElement(value, type, conversion) == Fit::kFits;
  for (const AttrView element : value) {
    if (FitElement(element, type, conversion) != Fit::kFits) return false;
  }
  return value.is_list() && HasLengthOf(value, type);
}

OPVET_INLINE Report WrongType(std::string_view subject, const AttrView& value, Text expected) {
  std::string shown = value.ToString();
  const std::string kind = value.type().ToString();
  const std::string_view aside = shown == kind ? std::string_view() : kind;
  return ReportEditor::IsNot(code::kWrongType, subject, std::move(shown), expected.ToString(),
                             aside);
}

OPVET_INLINE std::string DescribeRange(const AttrType& type) {
  if (type.kind == AttrKind::kBool) return "a bool, 0 or 1";
  if (type.kind == AttrKind::kScalar) return "a number that 64 bits hold";
  if (IsRealKind(type.kind)) {
    return Format("a number that {} holds",
                  {type.kind == AttrKind::kFloat ? DType::kFloat32 : DType::kFloat64});
  }
  const Scalar highest =
      type.kind == AttrKind::kUInt64 ? Scalar(kHighest<uint64_t>) : Scalar(type.highest);
  return Format("an integer in [{}, {}]", {type.lowest, highest});
}

OPVET_COLD inline Report ExplainElementMisfit(std::string_view subject, const AttrView& value,
                                              const AttrType& type, Conversion conversion) {
  if (FitElement(value, type, conversion) == Fit::kWrongKind) {
    return WrongType(subject, value, type);
  }
  if (type.kind == AttrKind::kDType) return UnknownDType(subject, value.string());
  const bool is_fraction = IsIntegerKind(type.kind) && !MultipleOf(1)(value.number());
  return Expected(code::kLossyConversion, subject, value,
                  is_fraction ? "an integer" : DescribeRange(type));
}

OPVET_INLINE Report ExplainMisfit(std::string_view subject, const AttrView& value,
                                  const AttrType& type, Conversion conversion) {
  if (value.is_list() != type.is_list) return WrongType(subject, value, type);
  if (!type.is_list) return ExplainElementMisfit(subject, value, type, conversion);
  ElementErrors errors;
  size_t wrong_kinds = 0;
  for (size_t i = 0; i < value.size(); ++i) {
    const Fit fit = FitElement(value[i], type, conversion);
    if (fit == Fit::kWrongKind) ++wrong_kinds;
    if (fit != Fit::kFits) {
      errors.Add([&] {
        return ExplainElementMisfit(Indexed(subject, i), value[i], type.element(), conversion);
      });
    }
  }
  if (wrong_kinds > 0 && wrong_kinds == value.size()) return WrongType(subject, value, type);
  if (HasLengthOf(value, type)) return errors.Finish();
  return Mismatch(code::kWrongLength, subject, "{2} has {3}, expected {1}",
                  {value.size(), type.length, value, Count(value.size(), "element")});
}

}  // namespace opvet::detail
