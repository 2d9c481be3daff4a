#pragma once

#include "opvet/ops/tensor_checkers.hpp"

namespace opvet::detail {

OPVET_INLINE bool IsStrided(const ShapeView& shape, const ShapeView& strides) {
  return strides.has_rank() && IsWellFormed(shape) &&
         (strides.rank() == shape.rank() || strides.rank() == 0 || !shape.has_rank());
}

OPVET_INLINE Report NotStrided(std::string_view subject, ShapeView shape, ShapeView strides) {
  if (!IsWellFormed(shape)) return ExplainMalformed(subject, shape);
  return Mismatch(
      code::kWrongStride, subject,
      strides.has_rank() ? "{2} has strides {0}, expected {1}" : "{2} has no strides, expected {1}",
      {strides, "one for each axis", shape});
}

OPVET_INLINE Dim EffectiveStride(ShapeView shape, ShapeView strides, int64_t axis) {
  if (shape.size(axis) <= 1 || Product(shape) == Dim(0)) return {};
  if (strides.rank() == shape.rank()) return strides[axis];
  return Product(shape.Axes(axis + 1, shape.rank())).value_or(Dim());
}

namespace adl_barrier {

OPVET_INLINE Verdict ContiguousChecker::IsRowMajor(const ShapeView& shape,
                                                   const ShapeView& strides) {
  if (!IsStrided(shape, strides)) return Verdict::kInvalid;
  if (!shape.has_rank()) return Verdict::kUnknown;
  if (strides.rank() != shape.rank()) return Verdict::kTrue;
  Verdict verdict = Verdict::kTrue;
  bool is_certain = true;  // a size that is not known may be 0
  int64_t expected = 1;
  for (int64_t axis = shape.rank() - 1; axis >= 0; --axis) {
    const int64_t size = shape.size(axis);
    if (size == 0) return Verdict::kTrue;
    if (size > 1) verdict = Both(verdict, Equals(strides[axis], expected));
    is_certain = is_certain && size > 0 && CheckedMul(expected, size, &expected);
  }
  return is_certain ? verdict : Verdict::kUnknown;
}

}  // namespace adl_barrier
}  // namespace opvet::detail
