#pragma once

#include "opvet/attrs/variant.hpp"

namespace opvet::detail {

OPVET_INLINE size_t ChooseAlternative(const AttrView& value, const AttrType* const* types,
                                      size_t count) {
  size_t best = count;
  int best_score = 0;
  for (size_t i = 0; i < count; ++i) {
    if (types[i] == nullptr || !Fits(value, *types[i], Conversion::kExact)) continue;
    const AttrType& type = *types[i];
    // A float may round, a Scalar holds anything and an array fits by chance, so each loses a tie.
    const bool is_inferior = type.kind == AttrKind::kFloat || type.kind == AttrKind::kScalar;
    const int score = (type == value.type() ? 16 : 0) +
                      (Fits(value, type, Conversion::kStrict) ? 8 : 0) + (is_inferior ? 0 : 4) +
                      (type.length >= 0 ? 1 : 2);
    if (score > best_score) {
      best = i;
      best_score = score;
    }
  }
  return best;
}

}  // namespace opvet::detail
