#pragma once

#include "opvet/values/elements.hpp"
#include "opvet/values/kernels.hpp"

namespace opvet {
namespace detail {

OPVET_INLINE std::string ElementName(std::string_view subject, const Shape& shape,
                                     int64_t position) {
  std::string index;
  for (int64_t axis = shape.rank() - 1; axis >= 0; --axis) {
    index.insert(0, Format(axis > 0 ? ", {}" : "{}", {position % shape[axis].size()}));
    position /= shape[axis].size();
  }
  if (index.empty()) return std::string(subject);
  return Indexed(Shorten(subject, kMaxNameBytes / 2), std::string_view(index));
}

OPVET_INLINE std::string FailureShare(int64_t failed, int64_t count) {
  return Format("; {} of {} {}", {failed, Count(count, "element"), failed == 1 ? "fails" : "fail"});
}

OPVET_INLINE Report Extended(Report report, std::string_view words) {
  ReportEditor::ForEach(report, [words](Diagnostic& diagnostic) {
    diagnostic.message = Shorten(diagnostic.message, kMaxMessageBytes - words.size()).append(words);
  });
  return report;
}

OPVET_INLINE bool AllFinite(const TensorView& tensor, Path path) {
  if (IsFloat8(tensor.dtype())) {
    for (Decoder<float> batch(tensor, Walk::kAnyOrder); batch.Next();) {
      if (!RunKernel<FiniteKernel<Float32Format>>(path, batch.block())) return false;
    }
  }
  const DType part = PartOf(tensor.dtype());
  return !HasFloatFormat(part) || VisitFloatFormat(part, [&](auto format) {
    for (Cursor cursor(tensor, Walk::kAnyOrder); !cursor.done();) {
      Block block = cursor.Next();
      if (IsComplex(tensor.dtype())) block.count *= 2;
      if (!RunKernel<FiniteKernel<decltype(format)>>(path, block)) return false;
    }
    return true;
  });
}

OPVET_INLINE Culprit FindNonFinite(std::string_view subject, const TensorView& tensor,
                                   Category least) {
  return FindCulprit(subject, tensor,
                     [least](const auto& element) { return CategoryOf(element) >= least; });
}

OPVET_INLINE std::string NonFiniteShare(int64_t nan, int64_t infinite) {
  return Format(" ({} nan, {} infinite)", {nan, infinite});
}

OPVET_INLINE Report NotFinite(std::string_view subject, const TensorView& tensor,
                              const Statistics& found) {
  const Culprit first = FindNonFinite(subject, tensor, Category::kInfinite);
  const int64_t failed = found.count - found.finite_count;
  return Extended(Expected(code::kNotFinite, first.name, first.value, "finite"),
                  FailureShare(failed, found.count) +
                      NonFiniteShare(found.nan_count, failed - found.nan_count));
}

}  // namespace detail

OPVET_INLINE Report ValidateFinite(std::string_view subject, const TensorView& tensor) {
  OPVET_RETURN_IF_ERROR(detail::CheckReadable(subject, tensor));
  if (OPVET_LIKELY(detail::AllFinite(tensor))) return {};
  const detail::StandardFloatMode mode;
  return detail::NotFinite(subject, tensor, detail::Summarize(tensor));
}

}  // namespace opvet
