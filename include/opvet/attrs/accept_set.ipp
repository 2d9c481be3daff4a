#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <type_traits>

#include "opvet/attrs/accept_set.hpp"

namespace opvet::detail {

template <typename T>
T NextValue(T value, T direction) {
  if constexpr (std::is_integral_v<T>) {
    return value + direction;
  } else {
    // Skips the subnormals, which a host may have told the processor to read as 0.
    return value == 0 ? direction * (std::numeric_limits<T>::min)()
                      : std::nextafter(value, direction * kHighest<T>);
  }
}

/// Keeps what has `relation` to `bound`, which is no extreme of `T`. False if nothing is left.
template <typename T>
bool NarrowInterval(ClosedRange<T>* interval, CheckerTree::Kind relation, T bound) {
  auto& [low, high] = *interval;
  if (relation >= CheckerTree::kEqual) {
    low = (std::max)(low, relation == CheckerTree::kGreater ? NextValue<T>(bound, 1) : bound);
  }
  if (relation <= CheckerTree::kEqual) {
    high = (std::min)(high, relation == CheckerTree::kLess ? NextValue<T>(bound, -1) : bound);
  }
  return low <= high;
}

OPVET_INLINE AcceptSet::AcceptSet(const AttrType& type) : kind_(type.kind) {
  first_.integers = {type.lowest, type.highest};
  if (type.length >= 0) first_.lengths = {type.length, type.length};
  boxes_.push_back(first_);
  if (IsIntegerKind(kind_)) {
    forms_ = Form(AttrKind::kInt32, type.is_list) | Form(AttrKind::kInt64, type.is_list);
  } else if (kind_ > AttrKind::kUnset && kind_ < AttrKind::kScalar) {
    forms_ = Form(kind_, type.is_list);
    if (kind_ == AttrKind::kDouble) forms_ |= Form(AttrKind::kFloat, type.is_list);
  }
}

OPVET_INLINE void AcceptSet::Narrow(const CheckerTree& checker) {
  boxes_ = Intersect(boxes_, checker, Part::kValue);
  if (boxes_.empty()) return clear();
  first_ = boxes_[0];
  choices_.clear();
  for (const Box& box : boxes_) {
    if (box.has_text) choices_.push_back(box.text);
  }
}

OPVET_INLINE AcceptSet::Boxes AcceptSet::Intersect(const Boxes& boxes, const CheckerTree& checker,
                                                   Part part) const {
  constexpr size_t kMaxBoxes = 32;
  const HeapVector<CheckerTree>& operands = checker.operands;
  switch (checker.kind) {
    case CheckerTree::kFinite:  // an interval of reals is finite from the start
      return boxes;
    case CheckerTree::kEach:
      return Intersect(boxes, operands[0], part);
    case CheckerTree::kSizeIs:
      return Intersect(boxes, operands[0], Part::kLength);
    case CheckerTree::kNonEmpty:
      return Clip(boxes, CheckerTree::kGreater, ConstantTree(0), Part::kLength);
    case CheckerTree::kBetween:
      return Clip(Clip(boxes, CheckerTree::kAtLeast, operands[0], part), CheckerTree::kAtMost,
                  operands[1], part);
    case CheckerTree::kAnd:
      return Intersect(Intersect(boxes, operands[0], part), operands[1], part);
    case CheckerTree::kOr:
    case CheckerTree::kInEnum:
      break;
    default:
      return checker.kind <= CheckerTree::kGreater ? Clip(boxes, checker.kind, operands[0], part)
                                                   : Boxes();
  }
  Boxes united;
  for (const CheckerTree& operand : operands) {
    for (const Box& box : checker.kind == CheckerTree::kOr
                              ? Intersect(boxes, operand, part)
                              : Clip(boxes, CheckerTree::kEqual, operand, part)) {
      if (united.size() < kMaxBoxes) united.push_back(box);
    }
  }
  return united;
}

OPVET_INLINE AcceptSet::Boxes AcceptSet::Clip(const Boxes& boxes, CheckerTree::Kind relation,
                                              const CheckerTree& bound, Part part) const {
  Boxes clipped;
  for (Box box : boxes) {
    if (Clip(&box, relation, bound, part)) clipped.push_back(box);
  }
  return clipped;
}

OPVET_INLINE bool AcceptSet::Clip(Box* box, CheckerTree::Kind relation, const CheckerTree& bound,
                                  Part part) const {
  if (bound.kind == CheckerTree::kString) {
    const NameKey text(bound.text);
    if (relation != CheckerTree::kEqual || (box->has_text && !text.Matches(box->text)))
      return false;
    box->text = NameKey::Exact(bound.text);
    box->has_text = true;
    const auto length = static_cast<int64_t>(bound.text.size());
    return NarrowInterval(&box->lengths, CheckerTree::kEqual, length);
  }
  if (bound.kind != CheckerTree::kNumber && bound.kind != CheckerTree::kDType) return false;
  if (part == Part::kLength || !IsRealKind(kind_)) {
    const int64_t integer = bound.number.To<int64_t>().value_or(kLowest<int64_t>);
    return integer != kLowest<int64_t> && integer != kHighest<int64_t> &&
           NarrowInterval(part == Part::kLength ? &box->lengths : &box->integers, relation,
                          integer);
  }
  const std::optional<double> real = bound.number.To<double>();
  if (!real || !IsFinite(*real) || !InRange<float>(*real)) return false;
  const bool rounds = kind_ == AttrKind::kFloat && bound.number.kind() == Scalar::Kind::kReal &&
                      RoundsTo<float>(*real);
  return NarrowInterval(&box->reals, relation, rounds ? double{static_cast<float>(*real)} : *real);
}

}  // namespace opvet::detail
