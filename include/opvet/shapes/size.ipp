#pragma once

#include <string>

#include "opvet/shapes/size.hpp"

namespace opvet {
namespace detail {

inline std::string DescribeRanks(int64_t lowest, int64_t highest) {
  if (lowest == highest) return Show(lowest);
  if (highest >= kMaxRank) return Format("at least {}", {lowest});
  return Format(lowest <= 0 ? "at most {1}" : "{0} to {1}", {lowest, highest});
}

inline Report CheckSize(std::string_view subject, const ShapeView& shape, int64_t axis,
                        const ShapeLimits& limits) {
  const Dim dim = shape[axis];
  if (dim.is_named() && dim.name().empty()) {
    return Fail(code::kEmptyName, subject, "has a size with an empty name at axis {}", {axis});
  }
  if (!dim.is_known() && !limits.allow_dynamic) {
    return WrongSize(code::kDynamicSize, subject, shape, axis, "a known size");
  }
  Report report;
  if (limits.allow_empty || RequireAtMost(1, dim, &report)) return report;
  return WrongSize(code::kEmptyTensor, subject, shape, axis, "> 0");
}

/// PyTorch packs `per_byte` quantized elements in a byte, and starts each row at a new one.
inline Dim CountRowBytes(const ShapeView& shape, int64_t count, int64_t per_byte) {
  const int64_t row = shape.rank() == 0 ? 1 : shape.size(shape.rank() - 1);
  return count / row * ((row - 1) / per_byte + 1);
}

OPVET_INLINE Result<Dim> CountBytes(std::string_view subject, const TensorRef& tensor) {
  if (!tensor.is_present()) return Fail(code::kMissingTensor, subject, "is missing");
  OPVET_ASSIGN_OR_RETURN(Dim count, ElementCount(tensor.shape().Labelled(subject)));
  if (count == 0) return count;
  const DType dtype = tensor.dtype();
  if (dtype == DType::kQUInt4x2 || dtype == DType::kQUInt2x4) {
    if (!count.is_known()) return Dim();
    return CountRowBytes(tensor.shape(), count.size(), dtype == DType::kQUInt4x2 ? 2 : 4);
  }
  const int64_t bits = BitWidth(dtype);
  if (bits == 8 || (bits > 0 && bits < 8 && tensor.is_padded())) return count;
  if (bits == 0) return Dim();
  if (!count.is_known()) return CeilDiv(count * bits, 8);
  // Eight elements fill `bits` bytes; counting bits instead could overflow where bytes do not.
  int64_t bytes = 0;
  if (CheckedMul(count.size() / 8, bits, &bytes) &&
      CheckedAdd(bytes, (count.size() % 8 * bits + 7) / 8, &bytes)) {
    return Dim(bytes);
  }
  return SizeOverflow(subject, tensor.shape(), "the byte size");
}

}  // namespace detail

OPVET_INLINE Report ValidateShape(std::string_view subject, ShapeView shape,
                                  const ShapeLimits& limits) {
  if (!shape.has_rank() && !limits.allow_dynamic) {
    return Fail(code::kDynamicSize, subject, "has an unknown rank");
  }
  if (!detail::IsWellFormed(shape) || detail::ProductOverflows(shape)) {
    return ElementCount(shape.Labelled(subject)).report();
  }
  Report report;
  if (shape.has_rank() && (shape.rank() < limits.min_rank || shape.rank() > limits.max_rank)) {
    report =
        detail::WrongRank(subject, shape, detail::DescribeRanks(limits.min_rank, limits.max_rank));
  }
  for (int64_t axis = 0; axis < shape.rank(); ++axis) {
    report.Merge(detail::CheckSize(subject, shape, axis, limits));
  }
  if (!limits.max_elements) return report;
  if (const Dim count = *detail::Product(shape);
      !RequireAtMost(count, *limits.max_elements, &report)) {
    report.Merge(Mismatch(code::kTooLarge, subject, "{2} has {0} elements, expected {1}",
                          {count, detail::Format("at most {}", {*limits.max_elements}), shape}));
  }
  return report;
}

OPVET_INLINE Report ValidateByteSize(std::string_view subject, const TensorRef& tensor,
                                     detail::Integer limit) {
  OPVET_ASSIGN_OR_RETURN(const Dim bytes, detail::CountBytes(subject, tensor));
  if (bytes != 0 && tensor.dtype() != DType::kUnknown && BitWidth(tensor.dtype()) == 0) {
    return Mismatch(code::kDTypeNotAllowed, subject, "has dtype {}, expected {}",
                    {tensor.dtype(), "one of a known width, to count its bytes"});
  }
  const int64_t highest = limit;
  if (Report report; RequireAtMost(bytes, highest, &report)) return report;
  return Mismatch(code::kTooLarge, subject, "{2} {3} takes {0} bytes, expected {1}",
                  {bytes, detail::Format("at most {}", {highest}), tensor.dtype(), tensor.shape()});
}

}  // namespace opvet
