// When two attributes are the same, so that what was found for one holds for the other.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "opvet/attrs/attr_view.hpp"
#include "opvet/core/keyed_list.hpp"

namespace opvet::detail {

/// Whether the two are of one type and equal, NaN included. A host's object equals only itself.
inline bool SameAttr(const AttrView& a, const AttrView& b) {
  if (a.kind() != b.kind() || a.is_list() != b.is_list() || a.size() != b.size()) return false;
  if (const int64_t *x = AttrViewAccess::Int64s(a), *y = AttrViewAccess::Int64s(b);
      x != nullptr && y != nullptr) {
    return std::memcmp(x, y, a.size() * sizeof(int64_t)) == 0;
  }
  for (size_t i = 0; i < a.size(); ++i) {
    if (!SameAttr(a[i], b[i])) return false;
  }
  if (a.is_list()) return true;
  if (a.kind() == AttrKind::kString) return a.string() == b.string();
  return a.kind() == AttrKind::kScalar ? a.number() == b.number()
                                       : AttrViewAccess::Bits(a) == AttrViewAccess::Bits(b);
}

/// Of all that `SameAttr` compares.
inline uint64_t HashOfAttr(const AttrView& value) {
  if (value.is_list()) {
    uint64_t hash = value.size();
    const int64_t* packed = AttrViewAccess::Int64s(value);
    for (size_t i = 0; i < value.size(); ++i) {
      hash = hash * 0x100000001b3U +
             (packed != nullptr ? static_cast<uint64_t>(packed[i]) : HashOfAttr(value[i]));
    }
    return hash;
  }
  if (value.kind() == AttrKind::kString) return HashOf(value.string());
  return value.kind() == AttrKind::kScalar ? HashOf(value.number().ToString())
                                           : AttrViewAccess::Bits(value);
}

}  // namespace opvet::detail
