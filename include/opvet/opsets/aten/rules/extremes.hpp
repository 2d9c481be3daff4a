// Follows the least and the greatest element of an `arange` to where it is used as an index. That
// is how a table of position embeddings limits the length of a sequence.
#pragma once

#include <cstdint>

#include "opvet/opsets/aten/rules/dtypes.hpp"

namespace opvet::aten::detail::rules {

inline void SetExtremes(ShapeContext& c, const Dim& a, const Dim& b) {
  if (kIndexTypes.contains(c.output(0).dtype)) c.output(0).constant = Constant::OfExtremes(a, b);
}

inline void RangeExtremes(ShapeContext& c) {
  const Dim first = c.Declares("start") ? Size(c, "start") : Dim(0);
  const Dim step = c.Declares("step") ? Size(c, "step") : Dim(1);
  const Dim last = first + (CountOf(c.output(0).shape) - 1) * step;
  if (c.attrs().Get<bool>(kMayChange)) return;
  if (IsAtMost(1, step)) SetExtremes(c, first, last);
  if (IsAtMost(step, -1)) SetExtremes(c, last, first);
}

/// For an operator whose result, unless it is empty, has each element of `self`.
inline void KeepExtremes(ShapeContext& c) {
  SetExtremes(c, c.constant(0).lowest(), c.constant(0).highest());
}

/// The operand `other` if it is one known integer, and `alpha` does not scale it.
inline Dim OtherInteger(const ShapeContext& c) {
  if (c.Declares("alpha") && Size(c, "alpha") != 1) return {};
  return c.attrs().Declares("other") ? Size(c, "other") : c.integer("other");
}

inline void ShiftExtremes(ShapeContext& c, const Dim& shift) {
  SetExtremes(c, c.constant(0).lowest() + shift, c.constant(0).highest() + shift);
}

inline void AddExtremes(ShapeContext& c) { ShiftExtremes(c, OtherInteger(c)); }
inline void SubExtremes(ShapeContext& c) { ShiftExtremes(c, 0 - OtherInteger(c)); }

inline void MulExtremes(ShapeContext& c) {
  const Dim factor = OtherInteger(c);
  if (!IsAtMost(1, factor)) return;
  SetExtremes(c, c.constant(0).lowest() * factor, c.constant(0).highest() * factor);
}

/// Each runs after its operator's rule.
inline constexpr RuleRow kExtremeRules[] = {
    {"arange", RangeExtremes},
    {"alias clone contiguous detach lift_fresh to.dtype to.device to.dtype_layout _to_copy "
     "view.default reshape _unsafe_view flatten squeeze unsqueeze permute transpose expand "
     "expand_as repeat flip",
     KeepExtremes},
    {"add", AddExtremes},
    {"sub", SubExtremes},
    {"mul", MulExtremes},
};

/// The elements of `index` are positions along an axis of `x`, as far as they are known. With
/// `may_wrap`, they may count from the end.
inline bool IndexesAxis(ShapeContext& c, PortRef index, ShapeView x, int64_t axis,
                        bool may_wrap = false) {
  const Constant& elements = c.constant(index);
  if (elements == Constant() || IsEmpty(x)) return true;
  const Dim size = SizeAt(x, axis);
  const Dim least = may_wrap ? 0 - size : Dim(0);
  const Condition is_within = Condition::AtMost(least, elements.lowest()) &&
                              Condition::AtMost(elements.highest(), size - 1);
  return c.Require(Condition::Equal(CountOf(c.shape(index)), 0) || is_within) ||
         c.Merge(Fail(code::kOutOfRange, c.shape(index).label_or(""),
                      "has elements from {} to {}, expected in [{}, {}] for `{}` {}",
                      {elements.lowest(), elements.highest(), least, size - 1, x.label_or(""), x}));
}

}  // namespace opvet::aten::detail::rules
