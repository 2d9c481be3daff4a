#pragma once

#include "opvet/shapes/tensor_checkers.hpp"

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

OPVET_INLINE Report WrongElementCount(std::string_view subject, ShapeView shape,
                                      const Report& found) {
  if (!IsWellFormed(shape)) return ExplainMalformed(subject, shape);
  const Dim count = CountElements(shape);
  if (count.is_invalid()) return SizeOverflow(subject, shape, "the element count");
  return Mismatch(found[0].code, subject, "{2} has {0} {3}, expected {1}",
                  {count, found[0].expected, shape, count == 1 ? "element" : "elements"});
}

OPVET_INLINE Report NotAligned(std::string_view subject, ShapeView shape, const void* data,
                               int64_t alignment) {
  if (alignment <= 0) {
    return Mismatch(code::kBadDefinition, subject, "is checked for an alignment of {}, expected {}",
                    {alignment, "> 0"});
  }
  const std::string expected = "aligned to " + Count(alignment, "byte");
  if (data == nullptr) {
    return Mismatch(code::kNullData, subject, "{2} has no data, expected data {1}",
                    {"null", expected, shape});
  }
  // The offset, since the address itself differs from run to run.
  const uint64_t offset = reinterpret_cast<uintptr_t>(data) % Magnitude(alignment);
  return Mismatch(code::kMisaligned, subject, "{2} is misaligned by {0}, expected data {1}",
                  {Count(offset, "byte"), expected, shape});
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
