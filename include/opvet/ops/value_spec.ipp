#pragma once

#include "opvet/ops/value_spec.hpp"

namespace opvet {

OPVET_INLINE Constant Constant::OfIntegers(ShapeView integers) {
  if (!integers.has_rank() || integers.rank() > kMaxElements) return {};
  return Constant(Elements{kIntegers, Shape(integers)});
}

OPVET_INLINE Constant Constant::OfReals(std::vector<double> reals) {
  if (reals.size() > static_cast<size_t>(kMaxElements)) return {};
  return Constant(Elements{kReals, {}, std::move(reals)});
}

OPVET_INLINE Constant Constant::OfFractions(ShapeView numerators, int64_t denominator) {
  if (!numerators.has_rank() || numerators.rank() > kMaxElements || denominator < 1) return {};
  return Constant(Elements{kFractions, Shape(numerators), {}, denominator});
}

OPVET_INLINE Constant Constant::OfExtremes(const Dim& lowest, const Dim& highest, int64_t step) {
  for (const Dim* end : {&lowest, &highest}) {
    if (!end->is_known() && !end->is_named()) return {};
  }
  return Constant(Elements{kExtremes, {lowest, highest}, {}, step});
}

OPVET_INLINE Dim Constant::Extreme(Dim (*pick)(const Dim&, const Dim&)) const {
  if (Is(kExtremes)) return elements_->integers[pick(0, 1).size()];
  const ShapeView all = integers();
  Dim extreme = all.rank() > 0 ? all[0] : Dim();
  for (int64_t i = 1; i < all.rank(); ++i) extreme = pick(extreme, all[i]);
  return extreme;
}

OPVET_INLINE int64_t Constant::step() const {
  if (Is(kExtremes)) return elements_->number;
  const ShapeView all = integers();
  const Dim step = all.rank() > 1 ? all[1] - all[0] : Dim();
  for (int64_t i = 2; i < all.rank(); ++i) {
    if (all[i] - all[i - 1] != step) return 0;
  }
  return step.is_known() ? step.size() : 0;
}

OPVET_INLINE std::optional<IntList> Constant::ToInts() const {
  if (!Is(kIntegers) || !elements_->integers.is_static()) return std::nullopt;
  IntList numbers;
  for (const Dim& integer : elements_->integers) numbers.push_back(integer.size());
  return numbers;
}

OPVET_INLINE std::string ValueSpec::ToString() const {
  if (kind == ValueKind::kOther) return std::string(opvet::ToString(kind));
  return kind <= ValueKind::kTensor ? TensorSpec::ToString()
                                    : detail::Format("{} of {} {}", {kind, dtype, shape});
}

OPVET_INLINE Constant::Constant(Elements elements)
    : elements_(std::make_shared<const Elements>(std::move(elements))) {}

}  // namespace opvet
