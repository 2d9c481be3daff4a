// When two shapes with named sizes hold as many elements.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>

#include "opvet/shapes/common.hpp"

namespace opvet::detail {

/// Whether a size is at least 1 provided that its names are, as `batch * seq` is and `seq - 1` is
/// not.
inline bool IsPositiveWithNames(const Dim& size) {
  if (BoundsOf(size).low >= 1) return true;
  const auto positive = [](const Dim& name) {
    return Dim::Bounded(name.name(), Greater(BoundsOf(name).low, 1), BoundsOf(name).high);
  };
  return BoundsOf(ReplaceNames(size, positive)).low >= 1;
}

/// The product of the sizes that have just these names; with none, of the numbers.
inline Dim ProductOver(const Shape& sizes, uint64_t name_bits) {
  Dim product = 1;
  for (const Dim& size : sizes) {
    if ((size.is_named() ? ExpressionOf(size)->name_bits : 0) == name_bits)
      product = product * size;
  }
  return product;
}

/// `SameCount` axis by axis, if each axis of `smaller` rounds one of `larger` down: `[h, w]` holds
/// as many as `[h // 8, 8, w // 8, 8]` only if neither loses anything.
inline std::optional<Condition> SameCountByAxis(const Shape& larger, const Shape& smaller) {
  constexpr int64_t kMaxRatio = 4096;
  const Dim numbers = ProductOver(larger, 0);
  if (ProductOver(smaller, 0) % numbers != 0) return std::nullopt;
  int64_t ratio = FloorDiv(ProductOver(smaller, 0), numbers).size();
  if (ratio < 1 || ratio > kMaxRatio) return std::nullopt;
  Condition all_equal;
  Condition any_empty = ConditionParts::Constant(false);
  InlineVector<uint64_t, kInlineRank> done;
  for (const Shape* side : {&larger, &smaller}) {
    for (const Dim& size : *side) {
      const uint64_t names = size.is_named() ? ExpressionOf(size)->name_bits : 0;
      if (names == 0 || std::find(done.begin(), done.end(), names) != done.end()) continue;
      done.push_back(names);
      const Dim whole = ProductOver(larger, names);
      const Dim part = ProductOver(smaller, names);
      int64_t scale = ratio;
      while (scale > 0 && (ratio % scale != 0 || !Condition::AtMost(part * scale, whole).is_true()))
        --scale;
      if (scale == 0) return std::nullopt;
      ratio /= scale;
      all_equal = std::move(all_equal) && Condition::Equal(whole, part * scale);
      any_empty = std::move(any_empty) || Condition::Equal(whole, 0);
    }
  }
  return ratio == 1 ? std::optional(std::move(all_equal) || std::move(any_empty)) : std::nullopt;
}

/// Requires well-formed shapes of known rank.
inline Condition SameCount(const Shape& a, const Shape& b) {
  Condition whole = Condition::Equal(Product(a).value_or(Dim()), Product(b).value_or(Dim()));
  if (!ConditionParts(whole).is_open()) return whole;
  if (std::optional<Condition> parts = SameCountByAxis(a, b)) return std::move(*parts);
  return SameCountByAxis(b, a).value_or(std::move(whole));
}

/// That `x` can be reshaped to `target`, with any size at `free_axis` unless that is negative.
inline Condition CountsFit(const ShapeView& x, Shape target, int64_t free_axis) {
  if (free_axis >= 0) target[free_axis] = 1;
  const Dim whole = Product(x).value_or(Dim());
  const Dim part = Product(target).value_or(Dim());
  return free_axis < 0 ? Condition::Equal(whole, part) : Condition::MultipleOf(whole, part);
}

}  // namespace opvet::detail
