#pragma once

#include "opvet/attrs/enum_table.hpp"

namespace opvet::detail {

OPVET_INLINE const AttrValue* EnumTable::FindName(std::string_view name) const {
  for (const Name& entry : names) {
    if (entry.name == name) return &entry.value;
  }
  return nullptr;
}

OPVET_INLINE const AttrValue* EnumTable::FindCode(int64_t code) const {
  for (const Code& entry : codes) {
    if (entry.code == code) return &entry.value;
  }
  return nullptr;
}

OPVET_INLINE const std::string* EnumTable::NameOf(const AttrView& value) const {
  for (const Name& entry : names) {
    if (underlying(entry.value) == underlying(value)) return &entry.name;
  }
  return nullptr;
}

OPVET_INLINE const int64_t* EnumTable::CodeOf(const AttrView& value) const {
  for (const Code& entry : codes) {
    if (underlying(entry.value) == underlying(value)) return &entry.code;
  }
  return nullptr;
}

OPVET_INLINE std::string EnumTable::DescribeNames() const {
  return (names.size() > 1 ? "one of " : "") +
         Join(names, [](const Name& entry) { return Quote(entry.name); });
}

OPVET_INLINE std::string EnumTable::DescribeCodes() const {
  const auto show = [this](const Code& entry) {
    if (entry.value.kind() == AttrKind::kDType) return Format("{} ({})", {entry.code, entry.value});
    const std::string* name = NameOf(entry.value);
    return name == nullptr ? Show(entry.code) : Format("{} ({})", {entry.code, Quote(*name)});
  };
  return (codes.size() > 1 ? "one of " : "") + Join(codes, show);
}

}  // namespace opvet::detail
