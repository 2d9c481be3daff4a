// An attribute as plain data: numbers, strings, dtypes and lists of these. An enum is its integer.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "opvet/attrs/attr_table.hpp"
#include "opvet/attrs/tree_judge.hpp"

namespace opvet::detail {

using PlainValues = std::vector<AttrValue>;

inline bool IsSet(const AttrView& value) { return value.kind() != AttrKind::kUnset; }

inline bool IsEnum(const AttrDecl& decl) {
  return decl.type.kind == AttrKind::kOpaque && !decl.enums.empty();
}

/// Whether its values are a host's objects, which have no plain form.
inline bool HoldsObjects(const AttrDecl& decl) {
  return decl.type.kind >= AttrKind::kTensor && !IsEnum(decl);
}

inline AttrType PlainType(const AttrDecl& decl) {
  AttrType type = decl.type;
  if (IsEnum(decl)) {
    type.kind = AttrKind::kInt64;
    type.name = {};
  }
  return type;
}

inline Trees TreesOf(const AttrDecl& decl) {
  Trees trees;
  for (const Constraint& check : decl.checkers) AddConjuncts(check.tree, &trees);
  return trees;
}

/// That an enum, or each of a list of them, is one of those that have a name or a code.
inline CheckerTree EnumCheck(const AttrDecl& decl) {
  std::vector<int64_t> values;
  const auto add = [&](const AttrValue& value) {
    const int64_t integer = decl.enums.underlying(value);
    if (std::find(values.begin(), values.end(), integer) == values.end()) values.push_back(integer);
  };
  for (const EnumTable::Name& entry : decl.enums.names) add(entry.value);
  for (const EnumTable::Code& entry : decl.enums.codes) add(entry.value);
  return decl.type.is_list ? TreeOf(Each(InEnum(values))) : TreeOf(InEnum(values));
}

/// Calls `use(T())` with the C++ type that holds one plain value of `kind`.
template <typename Use>
auto WithPlainType(AttrKind kind, const Use& use) {
  switch (kind) {
    case AttrKind::kBool:
      return use(false);
    case AttrKind::kUInt64:
      return use(uint64_t{0});
    case AttrKind::kFloat:
      return use(0.0F);
    case AttrKind::kDouble:
      return use(0.0);
    case AttrKind::kString:
      return use(std::string());
    case AttrKind::kDType:
      return use(DType::kUnknown);
    case AttrKind::kScalar:
      return use(Scalar());
    default:
      return use(int64_t{0});
  }
}

/// One element of `type`; unset if `value` does not convert to that.
inline AttrValue PlainElement(const AttrType& type, const AttrView& value) {
  if (!Fits(value, type.element())) return std::nullopt;
  return WithPlainType(
      type.kind, [&](const auto& zero) { return ConvertToValue<Bare<decltype(zero)>>(value); });
}

/// Requires elements that convert to `kind`.
inline AttrValue PlainList(AttrKind kind, const PlainValues& elements) {
  return WithPlainType(kind, [&](const auto& zero) {
    std::vector<Bare<decltype(zero)>> list;
    for (const AttrValue& element : elements)
      list.push_back(Convert<Bare<decltype(zero)>>(element));
    return AttrValue(std::move(list));
  });
}

/// Makes each element, or the one value, with `make(AttrView)`. Unset if one of those is.
template <typename Make>
AttrValue MapElements(AttrKind kind, const AttrView& value, const Make& make) {
  if (!value.is_list()) return make(value);
  PlainValues elements;
  for (const AttrView element : value) {
    if (!IsSet(elements.emplace_back(make(element)))) return std::nullopt;
  }
  return PlainList(kind, elements);
}

/// Unset if `value` does not convert to `type`.
inline AttrValue PlainValue(const AttrType& type, const AttrView& value) {
  if (value.is_list() != type.is_list) return std::nullopt;
  return MapElements(type.kind, value,
                     [&](const AttrView& one) { return PlainElement(type, one); });
}

/// Requires a value of the declared type, which does not hold objects.
inline AttrValue PlainValue(const AttrDecl& decl, const AttrView& value) {
  if (!IsEnum(decl)) return PlainValue(decl.type, value);
  return MapElements(AttrKind::kInt64, value,
                     [&](const AttrView& one) { return AttrValue(decl.enums.underlying(one)); });
}

/// A tree's constant; unset if it does not convert to `type`.
inline AttrValue PlainValue(const AttrType& type, const CheckerTree& constant) {
  switch (constant.kind) {
    case CheckerTree::kNumber:
      return PlainElement(type, AttrView(constant.number));
    case CheckerTree::kString:
      return PlainElement(type, AttrView(constant.text));
    case CheckerTree::kDType:
      return PlainElement(type, AttrView(static_cast<DType>(constant.number.magnitude())));
    case CheckerTree::kList:
      break;
    default:
      return std::nullopt;
  }
  PlainValues elements;
  for (const CheckerTree& element : constant.operands) {
    if (!IsSet(elements.emplace_back(PlainValue(type, element)))) return std::nullopt;
  }
  return PlainList(type.kind, elements);
}

inline PlainValues ElementsOf(const AttrType& type, const AttrView& list) {
  PlainValues elements;
  for (const AttrView element : list) elements.push_back(PlainElement(type, element));
  return elements;
}

/// NaN is the same as NaN.
inline bool SameValue(const AttrView& a, const AttrView& b) {
  if (a.is_list() || b.is_list()) {
    bool is_same = a.is_list() == b.is_list() && a.size() == b.size();
    for (size_t i = 0; is_same && i < a.size(); ++i) is_same = SameValue(a[i], b[i]);
    return is_same;
  }
  if (IsNumberKind(a.kind()) && IsNumberKind(b.kind())) {
    return a.number() == b.number() || (IsNan(a.number().real()) && IsNan(b.number().real()));
  }
  if (a.kind() != b.kind()) return false;
  return a.kind() == AttrKind::kString ? a.string() == b.string() : a.integer() == b.integer();
}

/// How a user gives a plain value: an enum by its names, or else by its codes. An integer that is
/// no enumerator stays.
inline AttrValue SpellValue(const AttrDecl& decl, const AttrValue& plain) {
  if (!IsEnum(decl)) return plain;
  const EnumTable& enums = decl.enums;
  const auto name_of = [&enums](const AttrView& integer) -> AttrValue {
    for (const EnumTable::Name& entry : enums.names) {
      if (enums.underlying(entry.value) == integer.integer()) return entry.name;
    }
    return std::nullopt;
  };
  const auto code_of = [&enums](const AttrView& integer) -> AttrValue {
    for (const EnumTable::Code& entry : enums.codes) {
      if (enums.underlying(entry.value) == integer.integer()) return entry.code;
    }
    return integer.integer();
  };
  AttrValue names = MapElements(AttrKind::kString, plain, name_of);
  return IsSet(names) ? names : MapElements(AttrKind::kInt64, plain, code_of);
}

}  // namespace opvet::detail
