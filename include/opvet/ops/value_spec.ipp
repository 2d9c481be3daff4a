#pragma once

#include "opvet/ops/value_spec.hpp"

namespace opvet {

OPVET_INLINE Constant Constant::OfIntegers(ShapeView integers) {
  if (!integers.has_rank() || integers.rank() > kMaxElements) return {};
  return Constant(Elements{Shape(integers), {}});
}

OPVET_INLINE Constant Constant::OfReals(std::vector<double> reals) {
  if (reals.size() > static_cast<size_t>(kMaxElements)) return {};
  return Constant(Elements{Shape::UnknownRank(), std::move(reals)});
}

OPVET_INLINE std::optional<IntList> Constant::ToInts() const {
  if (!is_known() || !elements_->integers.is_static()) return std::nullopt;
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
