// Writes a checker's tree, and an attribute's value.
#pragma once

#include <algorithm>
#include <iterator>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "opvet/adapters/json/attributes.hpp"
#include "opvet/adapters/json/vocabulary.hpp"
#include "opvet/attrs/plain_value.hpp"

namespace opvet::detail {

using OrderedJson = nlohmann::ordered_json;

/// `attr` is the attribute that it is a plain value of, if any.
inline OrderedJson WriteValue(const AttrView& value, const AttrDecl* attr) {
  if (value.is_list()) {
    OrderedJson list = OrderedJson::array();
    for (const AttrView element : value) list.push_back(WriteValue(element, attr));
    return list;
  }
  if (!IsNumberKind(value.kind())) return MakeJson<OrderedJson>(value);
  const Scalar number = value.number();
  if (attr != nullptr && IsEnum(*attr)) {
    for (const EnumTable::Name& entry : attr->enums.names) {
      if (attr->enums.underlying(entry.value) == number) return entry.name;
    }
  }
  if (number.kind() == Scalar::Kind::kComplex) {
    return {{"real", WriteValue(AttrView(number.real()), nullptr)},
            {"imag", WriteValue(AttrView(number.imag()), nullptr)}};
  }
  if (!IsFinite(number.real())) return Show(number.real());
  if (number.is_negative() && !number.To<int64_t>()) return number.real();
  // A float attribute rounds what it is given, so the float's shortest digits will do.
  const bool is_float = attr != nullptr && attr->type.kind == AttrKind::kFloat &&
                        number.kind() == Scalar::Kind::kReal;
  if (const std::optional<float> real = is_float ? number.To<float>() : std::nullopt) {
    return OrderedJson::parse(Show(*real)).get<double>();
  }
  return MakeJson<OrderedJson>(value);
}

inline OrderedJson WriteConstant(const CheckerTree& constant, const AttrDecl* attr) {
  if (constant.kind == CheckerTree::kNumber) return WriteValue(AttrView(constant.number), attr);
  if (constant.kind == CheckerTree::kString) return constant.text;
  if (constant.kind == CheckerTree::kDType) return constant.words;
  OrderedJson list = OrderedJson::array();
  for (const CheckerTree& element : constant.operands) list.push_back(WriteConstant(element, attr));
  return list;
}

/// Whether JSON cannot hold the node itself, whatever its operands that are checks.
inline bool IsOpaqueNode(const CheckerTree& tree, const AttrDecl* attr) {
  if (tree.kind == CheckerTree::kOpaque) return true;
  const bool has_constants =
      tree.kind <= CheckerTree::kInEnum || tree.kind == CheckerTree::kElementwise;
  const bool reads_elements = has_constants || (tree.kind >= CheckerTree::kUnique &&
                                                tree.kind <= CheckerTree::kPermutation);
  return (has_constants && Contains(tree, CheckerTree::kOpaque)) ||
         (reads_elements && attr != nullptr && HoldsObjects(*attr));
}

/// An object with one key. `attr` is the attribute that it checks, if any.
inline OrderedJson WriteCheck(const CheckerTree& tree, const AttrDecl* attr = nullptr);

/// A length, a stride or a count: the number that it equals, or else its check.
inline OrderedJson WriteSizeCheck(const CheckerTree& tree) {
  const bool is_number = tree.kind == CheckerTree::kEqual &&
                         tree.operands[0].kind == CheckerTree::kNumber &&
                         tree.operands[0].number.kind() == Scalar::Kind::kInteger;
  return is_number ? WriteConstant(tree.operands[0], nullptr) : WriteCheck(tree);
}

inline void WriteOperands(const CheckerTree& tree, const AttrDecl* attr, OrderedJson* list) {
  for (const CheckerTree& operand : tree.operands) {
    operand.kind == tree.kind ? WriteOperands(operand, attr, list)
                              : list->push_back(WriteCheck(operand, attr));
  }
}

inline OrderedJson WriteArgument(const CheckerTree& tree, const AttrDecl* attr) {
  const auto& operands = tree.operands;
  switch (tree.kind) {
    case CheckerTree::kBetween:
    case CheckerTree::kInEnum:
      return WriteConstant(tree, attr);
    case CheckerTree::kEach:
    case CheckerTree::kNot:
      return WriteCheck(operands[0], attr);
    case CheckerTree::kSizeIs:
    case CheckerTree::kElementCountIs:
      return WriteSizeCheck(operands[0]);
    case CheckerTree::kStrideIs:
      return {{"axis", WriteConstant(operands[0], nullptr)}, {"is", WriteSizeCheck(operands[1])}};
    case CheckerTree::kAnd:
    case CheckerTree::kOr:
      break;
    default:
      return operands.empty() ? OrderedJson(true) : WriteConstant(operands[0], attr);
  }
  OrderedJson list = OrderedJson::array();
  WriteOperands(tree, attr, &list);
  return list;
}

inline OrderedJson WriteCheck(const CheckerTree& tree, const AttrDecl* attr) {
  if (IsOpaqueNode(tree, attr)) return {{"opaque", tree.ToString()}};
  if (tree.kind == CheckerTree::kElementwise) return WriteCheck(tree.operands[0], attr);
  const auto is_it = [&tree](const CheckWord& word) { return word.kind == tree.kind; };
  OrderedJson check;
  check[std::find_if(std::begin(kCheckWords), std::end(kCheckWords), is_it)->key] =
      WriteArgument(tree, attr);
  return check;
}

}  // namespace opvet::detail
