#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "opvet/attrs/attr_codec.hpp"
#include "opvet/attrs/attr_text.hpp"
#include "opvet/attrs/codes.hpp"

namespace opvet::detail {

inline bool IsText(const AttrView& value) {
  return value.kind() == AttrKind::kString && !value.is_list();
}

/// Whether `value`, or any of its elements, is of `kind`.
inline bool HoldsKind(const AttrView& value, AttrKind kind) {
  if (value.kind() != AttrKind::kMixed) return value.kind() == kind;
  for (const AttrView element : value) {
    if (element.kind() == kind) return true;
  }
  return false;
}

class AttrDecoder {
 public:
  AttrDecoder(const AttrTable& table, const AttrDecl& decl, std::string_view name, AttrArena* arena)
      : table_(table),
        decl_(decl),
        enums_(decl.enums),
        name_(name),
        arena_(arena),
        element_(decl.type.element()) {}

  Report Decode(GivenAttr* given) {
    AttrView value = given->value;
    if (!NeedsDecoding(value)) return {};
    given->was_text = HoldsKind(value, AttrKind::kString);
    if (!decl_.type.is_list) {
      OPVET_RETURN_IF_ERROR(DecodeElement(&value));
    } else if (value.is_list()) {
      OPVET_RETURN_IF_ERROR(DecodeList(&value));
    } else if (table_.allows_text && IsText(value)) {
      OPVET_RETURN_IF_ERROR(ParseList(&value));
    } else {
      OPVET_RETURN_IF_ERROR(Repeat(decl_.single_count, &value));
    }
    given->value = value;
    given->was_decoded = true;
    given->was_single = was_single_;
    return {};
  }

 private:
  bool NeedsDecoding(const AttrView& value) const {
    if (value.kind() == AttrKind::kDeferred) return false;
    if (decl_.support_tensor && HoldsKind(value, AttrKind::kTensor)) return false;
    if (value.is_list() != decl_.type.is_list) {
      return !value.is_list() && (decl_.single_count > 0 || (table_.allows_text && IsText(value)));
    }
    if (value.kind() == element_.kind) return false;
    if (!enums_.empty()) return true;
    const bool reads_text =
        element_.kind == AttrKind::kDType || (table_.allows_text && IsNumberKind(element_.kind));
    return reads_text && HoldsKind(value, AttrKind::kString);
  }

  Report DecodeList(AttrView* value) const {
    const AttrView list = *value;
    AttrView* elements = arena_->Allocate(list.size());
    ElementErrors errors;
    for (size_t i = 0; i < list.size(); ++i) {
      elements[i] = list[i];
      Report report = DecodeElement(&elements[i]);
      if (!report.ok()) errors.Add([&] { return AtIndex(std::move(report), i); });
    }
    *value = AttrViewAccess::ListOf(elements, list.size());
    return errors.Finish();
  }

  /// Stops at the first fault, as the rest of the text may then have been split wrongly.
  Report ParseList(AttrView* value) {
    TextList list(TrimWhitespace(value->string()));
    if (!list.is_valid()) return Expected(code::kMalformedText, name_, *value, decl_.type);
    if (list.is_bare()) {
      *value = AttrView(list.Next());
      return Repeat((std::max)(decl_.single_count, size_t{1}), value);
    }
    AttrView* elements = arena_->Allocate(list.size());
    for (size_t i = 0; i < list.size(); ++i) {
      elements[i] = AttrView(list.Next());
      Report report = DecodeElement(&elements[i]);
      if (!report.ok()) return AtIndex(std::move(report), i);
    }
    *value = AttrViewAccess::ListOf(elements, list.size());
    return {};
  }

  Report Repeat(size_t count, AttrView* value) {
    Report report = DecodeElement(value);
    if (!report.ok()) {
      if (report[0].code != code::kWrongType || !enums_.empty()) return report;
      return WrongType(name_, *value, Format("{} or {}", {element_, decl_.type}));
    }
    AttrView* elements = arena_->Allocate(count);
    std::fill_n(elements, count, *value);
    *value = AttrViewAccess::ListOf(elements, count);
    was_single_ = true;
    return {};
  }

  /// On success, `value` fits one element.
  Report DecodeElement(AttrView* value) const {
    if (IsText(*value)) {
      if (!enums_.empty() || element_.kind == AttrKind::kDType) return DecodeName(value);
      if (table_.allows_text && IsNumberKind(element_.kind)) {
        OPVET_RETURN_IF_ERROR(DecodeNumber(value));
      }
    }
    if (Fits(*value, element_, table_.conversion)) return {};
    if (!enums_.empty()) return DecodeCode(value);
    return ExplainMisfit(name_, *value, element_, table_.conversion);
  }

  Report DecodeNumber(AttrView* value) const {
    const ParseStatus status = ParseNumber(TrimWhitespace(value->string()), element_.kind, value);
    if (status == ParseStatus::kOk) return {};
    if (status == ParseStatus::kOverflow) {
      return Expected(code::kLossyConversion, name_, *value, DescribeRange(element_));
    }
    return Expected(code::kMalformedText, name_, *value, element_);
  }

  Report DecodeName(AttrView* value) const {
    const std::string_view name =
        table_.allows_text ? TrimWhitespace(value->string()) : value->string();
    if (const AttrValue* found = enums_.FindName(name)) {
      *value = static_cast<const AttrView&>(*found);
      return {};
    }
    if (table_.allows_text && !enums_.codes.empty() &&
        ParseNumber(name, AttrKind::kInt64, value) == ParseStatus::kOk) {
      return DecodeCode(value);
    }
    const bool takes_dtype_names = element_.kind == AttrKind::kDType &&
                                   (table_.allows_text || table_.conversion != Conversion::kStrict);
    if (const DType dtype = takes_dtype_names ? FindDType(name) : DType::kUnknown;
        dtype != DType::kUnknown) {
      *value = AttrView(dtype);
      return {};
    }
    if (!enums_.names.empty()) return UnknownName(name);
    return takes_dtype_names ? UnknownDType(name_, name) : WrongKind(*value);
  }

  Report DecodeCode(AttrView* value) const {
    const bool is_number = !value->is_list() && IsNumberKind(value->kind()) &&
                           value->number().kind() != Scalar::Kind::kBool;
    if (!is_number || enums_.codes.empty()) return WrongKind(*value);
    const AttrValue* found = Fits(*value, kAttrType<int64_t>, table_.conversion)
                                 ? enums_.FindCode(Convert<int64_t>(*value))
                                 : nullptr;
    if (found == nullptr) {
      const bool is_integer = value->number().kind() == Scalar::Kind::kInteger;
      if (!is_integer && table_.conversion == Conversion::kStrict) return WrongKind(*value);
      return Expected(code::kNotInEnum, name_, *value, enums_.DescribeCodes());
    }
    *value = static_cast<const AttrView&>(*found);
    return {};
  }

  OPVET_COLD Report UnknownName(std::string_view name) const {
    CheckerTree choices(CheckerTree::kInEnum);
    for (const EnumTable::Name& entry : enums_.names) choices.Add(ConstantTree(entry.name));
    return NotAChoice(name_, name, choices);
  }

  OPVET_COLD Report WrongKind(const AttrView& value) const {
    if (enums_.empty()) return WrongType(name_, value, element_);
    return WrongType(name_, value,
                     enums_.names.empty() ? enums_.DescribeCodes() : enums_.DescribeNames());
  }

  OPVET_COLD Report AtIndex(Report report, size_t index) const {
    ReportEditor::ForEach(report, [&](Diagnostic& d) { d.subject = Indexed(d.subject, index); });
    return report;
  }

  const AttrTable& table_;
  const AttrDecl& decl_;
  const EnumTable& enums_;
  std::string_view name_;
  AttrArena* arena_;
  AttrType element_;
  bool was_single_ = false;
};

OPVET_INLINE Report DecodeAttr(const AttrTable& table, const AttrDecl& decl, GivenAttr* given,
                               AttrArena* arena) {
  return AttrDecoder(table, decl, table.names[given->name].text, arena).Decode(given);
}

inline bool OffersChoice(const CheckerTree& tree, std::string_view text) {
  if (tree.kind == CheckerTree::kString) return tree.text == text;
  if (tree.kind == CheckerTree::kNot) return false;
  return std::any_of(tree.operands.begin(), tree.operands.end(),
                     [text](const CheckerTree& operand) { return OffersChoice(operand, text); });
}

OPVET_INLINE bool IsNoneText(const AttrDecl* decl, const AttrView& value) {
  constexpr std::string_view kNone = "None";
  if (!IsText(value) || TrimWhitespace(value.string()) != kNone) return false;
  if (decl == nullptr) return true;
  for (const Constraint& check : decl->checkers) {
    if (OffersChoice(check.tree, kNone)) return false;
  }
  return decl->enums.FindName(kNone) == nullptr;
}

inline std::optional<int64_t> EncodeAsCode(const AttrDecl& decl, const AttrView& value) {
  if (value.kind() == AttrKind::kBool) return value.integer();
  if (const int64_t* code = decl.enums.CodeOf(value)) return *code;
  return std::nullopt;
}

inline std::optional<std::string> EncodeAsName(const AttrDecl& decl, const AttrView& value) {
  if (const std::string* name = decl.enums.NameOf(value)) return *name;
  if (value.kind() == AttrKind::kDType) return std::string(ToString(value.dtype()));
  return std::nullopt;
}

/// Encodes a value, or each element of a list. Unset if any of them has no such form.
template <typename T>
AttrValue EncodeEach(const AttrDecl& decl, const AttrView& value,
                     std::optional<T> (*encode)(const AttrDecl&, const AttrView&)) {
  std::vector<T> encoded;
  for (size_t i = 0; i < (value.is_list() ? value.size() : 1); ++i) {
    std::optional<T> element = encode(decl, value.is_list() ? value[i] : value);
    if (!element) return std::nullopt;
    encoded.push_back(*std::move(element));
  }
  return value.is_list() ? AttrValue(std::move(encoded)) : AttrValue(std::move(encoded[0]));
}

OPVET_INLINE AttrValue EncodeAttr(const AttrTable& table, const AttrDecl& decl,
                                  const AttrValue& value, CanHold can_hold, bool prefers_names) {
  if (can_hold(value)) return value;
  const AttrValue codes = EncodeEach(decl, value, EncodeAsCode);
  const AttrValue names = EncodeEach(decl, value, EncodeAsName);
  for (const AttrValue* form : {prefers_names ? &names : &codes, prefers_names ? &codes : &names}) {
    if (form->kind() != AttrKind::kUnset && can_hold(*form)) return *form;
  }
  if (!table.allows_text) return value;
  for (const AttrValue* form : {&value, &names, &codes}) {
    std::string text;
    if (AppendAsText(*form, &text) && can_hold(AttrView(text))) return text;
  }
  return value;
}

}  // namespace opvet::detail
