// Turns an argument that is no tensor into the value of an attribute.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "opvet/adapters/torch_export/argument_reader.hpp"
#include "opvet/attrs/attr_value.hpp"
#include "opvet/opsets/aten/conventions.hpp"

namespace opvet::detail::pt2 {

// Values that no attribute takes, named for the error that says so.

struct NoneValue {
  static constexpr std::string_view kAttrName = "None";
};

struct TensorValue {
  static constexpr std::string_view kAttrName = "tensor";
};

/// The kind that all items have. Numbers of several kinds count as the widest.
inline ItemKind CommonKind(const RawArg& argument) {
  const auto& items = argument.items;
  const auto is_like_first = [&](const RawArg::Item& item) { return item.kind == items[0].kind; };
  if (std::all_of(items.begin(), items.end(), is_like_first)) return items[0].kind;
  const auto is_number = [](const RawArg::Item& item) { return item.is_number(); };
  return std::all_of(items.begin(), items.end(), is_number) ? ItemKind::kFloat : ItemKind::kUnknown;
}

template <typename T>
AttrValue OneOrList(const RawArg& argument, T (*convert)(const RawArg::Item&)) {
  if (!argument.is_list) return convert(argument.items[0]);
  std::vector<T> list;
  list.reserve(argument.items.size());
  for (const RawArg::Item& item : argument.items) list.push_back(convert(item));
  return list;
}

/// `type` is the parameter's letter in the operator table, or 0 if that is not known.
inline AttrValue ToAttribute(const RawArg& argument, char type) {
  using Item = const RawArg::Item&;
  if (type == 'x' || argument.graph || argument.is_nested) return aten::detail::Object();
  if (argument.items.empty()) return {};
  ItemKind kind = CommonKind(argument);
  const auto is_computed = [](Item item) { return item.is_number() && !item.name.empty(); };
  if (kind != ItemKind::kUnknown &&
      std::any_of(argument.items.begin(), argument.items.end(), is_computed)) {
    const DType dtype = type == 'b'                ? DType::kBool
                        : kind == ItemKind::kFloat ? DType::kFloat64
                                                   : DType::kInt64;
    return TensorSpec{dtype, argument.is_list ? Shape{argument.items.size()} : Shape{}};
  }

  // PyTorch converts between enums and their numbers, which differ from those in the file.
  const bool is_enum_type = type == 'd' || type == 'l' || type == 'm' || type == 'v';
  const bool is_enum = kind == ItemKind::kDType || kind == ItemKind::kEnum;
  if ((is_enum_type && kind == ItemKind::kInt) || (type == 'i' && is_enum)) {
    return AttrValue::Borrow(AttrView::Deferred());
  }
  if (kind == ItemKind::kBool && (type == 'i' || type == 'f')) kind = ItemKind::kInt;
  const auto is_wide = [](Item item) { return !item.number.To<int64_t>(); };
  if (kind == ItemKind::kInt &&
      std::any_of(argument.items.begin(), argument.items.end(), is_wide)) {
    kind = ItemKind::kComplex;  // of which a `Scalar` is kept
  }
  switch (kind) {
    case ItemKind::kInt:
      return OneOrList<int64_t>(argument, [](Item item) { return *item.number.To<int64_t>(); });
    case ItemKind::kFloat:
      return OneOrList<double>(argument, [](Item item) { return item.number.real(); });
    case ItemKind::kBool:
      return OneOrList<bool>(argument, [](Item item) { return item.number != 0; });
    case ItemKind::kComplex:
      return OneOrList<Scalar>(argument, [](Item item) { return item.number; });
    case ItemKind::kString:
    case ItemKind::kEnum:
      return OneOrList<std::string>(argument, [](Item item) { return std::string(item.text); });
    case ItemKind::kDType:
      return argument.items[0].dtype;
    case ItemKind::kNone:
      return NoneValue();
    case ItemKind::kTensor:
      return TensorValue();
    default:
      return aten::detail::Object();
  }
}

}  // namespace opvet::detail::pt2
