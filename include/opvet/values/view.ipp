#pragma once

#include "opvet/values/view.hpp"

namespace opvet::detail {

/// Checks that every element of a non-empty tensor lies in memory that may be read.
inline Report CheckExtent(std::string_view subject, const TensorView& tensor, int64_t dense_bytes) {
  const Shape& shape = tensor.shape();
  const IntList& strides = tensor.strides();
  const int64_t width = WidthOf(tensor.dtype());
  int64_t before = 0;
  int64_t needed = strides.empty() ? dense_bytes : width;
  int64_t span = width;  // with one step past each axis, which a `Cursor` takes
  for (size_t axis = 0; axis < strides.size(); ++axis) {
    const int64_t size = shape[axis].size();
    if (size == 1) continue;
    int64_t step = 0;
    int64_t reach = 0;
    if (!CheckedMul(Saturate(Magnitude(strides[axis])), width, &step) ||
        !CheckedMul(step, size, &reach) || !CheckedAdd(span, reach, &span)) {
      return Fail(code::kOverflow, subject, "{} has strides {}, whose offsets overflow int64",
                  {shape, strides});
    }
    (strides[axis] < 0 ? before : needed) += reach - step;
  }
  const std::optional<size_t> length = tensor.byte_length();
  if (length && before > 0) {
    return Fail(code::kBufferOverrun, subject, "{} with strides {} reaches {} before its data",
                {shape, strides, Count(before, "byte")})
        .WithHelp("a byte length counts from the first element; omit it for negative strides");
  }
  if (length && Magnitude(needed) > *length) {
    return Mismatch(
        code::kBufferOverrun, subject, "{2} {3}{4} has {5}, expected {1}",
        {*length, Format("at least {}", {needed}), tensor.dtype(), shape,
         strides.empty() ? "" : " with strides " + strides.ToString(), Count(*length, "byte")});
  }
  return {};
}

OPVET_INLINE Report CheckReadable(std::string_view subject, const TensorView& tensor) {
  if (!tensor.is_present()) return Fail(code::kMissingTensor, subject, "is missing");
  const Shape& shape = tensor.shape();
  if (OPVET_UNLIKELY(IsUnreadableShape(shape))) return ExplainMalformed(subject, shape);
  if (const NoData why = TensorSource<TensorView>::why_no_data(tensor);
      why.kind != nullptr && Product(shape) != Dim(0)) {
    return Fail(code::kNullData, subject, "{} is {}, so its values cannot be read in place",
                {shape, why.kind})
        .WithHelp(why.remedy);
  }
  Report report;
  if (tensor.device().type != "cpu") {
    report =
        Mismatch(code::kWrongDevice, subject, "is on {}, expected {}", {tensor.device(), "cpu"})
            .WithHelp("copy it to the CPU to check its values");
  }
  if (!IsReadable(tensor.dtype())) {
    report.Merge(Mismatch(
        code::kDTypeNotAllowed, subject, "has dtype {}, expected {}",
        {tensor.dtype(), "bool, complex, or an integer or floating type of 8 to 64 bits"}));
  }
  if (!shape.is_static() && IsWellFormed(shape)) {
    report.Merge(
        Mismatch(code::kDynamicSize, subject, "has shape {}, expected {}", {shape, "known sizes"}));
    return report;
  }
  if (!tensor.strides().empty() && Saturate(tensor.strides().size()) != shape.rank()) {
    report.Merge(Mismatch(code::kWrongStride, subject, "{2} has strides {0}, expected {1}",
                          {tensor.strides(), "one for each axis", shape}));
  }
  const Result<Dim> bytes = CountBytes(subject, TensorRef(tensor.dtype(), shape));
  if (!report.Merge(bytes.report()).ok() || *bytes == 0) return report;
  if (tensor.data() == nullptr) {
    return Fail(code::kNullData, subject, "{} has a null pointer for its data", {shape});
  }
  return CheckExtent(subject, tensor, bytes->size());
}

OPVET_INLINE Report CheckReal(std::string_view subject, DType dtype, Text work) {
  if (!IsComplex(dtype)) return {};
  return Mismatch(code::kDTypeNotAllowed, subject, "has dtype {}, expected {} for {}",
                  {dtype, "a real one", work});
}

OPVET_INLINE Report CheckAlike(std::string_view subject, const TensorView& tensor,
                               std::string_view other_name, const TensorView& other,
                               DTypeMatch match) {
  Report report = CheckReadable(subject, tensor);
  if (!report.Merge(CheckReadable(other_name, other)).ok()) return report;
  const bool may_differ = match == DTypeMatch::kAnyPrecision &&
                          IsFloating(PartOf(tensor.dtype())) &&
                          InfoOf(tensor.dtype()).family == InfoOf(other.dtype()).family;
  if (tensor.dtype() != other.dtype() && !may_differ) {
    report = DTypeMismatch(subject, tensor.dtype(), other.dtype(), other_name);
  }
  if (tensor.shape() != other.shape()) {
    const bool ranks_agree = tensor.shape().rank() == other.shape().rank();
    report.Merge(Mismatch(ranks_agree ? code::kDimMismatch : code::kRankMismatch, subject,
                          "has shape {}, expected {} from `{}`",
                          {tensor.shape(), other.shape(), other_name}));
  }
  return report;
}

}  // namespace opvet::detail
