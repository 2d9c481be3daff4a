#pragma once

#include <cstddef>

#include "opvet/values/close.hpp"

namespace opvet {
namespace detail {

OPVET_INLINE Report CheckTolerance(std::string_view code, const Tolerance& tolerance) {
  const auto check = [code](const char* name, const double& value) {
    if (IsWithin(value, kHighest<double>)) return Report();
    return Expected(code, name, ShowBits(BitsOf(value)), "finite and >= 0");
  };
  Report report = check("rtol", tolerance.rtol);
  report.Merge(check("atol", tolerance.atol));
  return report;
}

OPVET_INLINE Report Mismatches::Explain(std::string_view subject, const TensorView& tensor,
                                        const Tolerance& tolerance) const {
  std::string largest;
  if (largest_ > 0) {
    largest = Format(", by at most {} (absolute) and {} (relative)",
                     {integral_ ? Show(largest_) : ShowRounded(largest_), ShowRounded(ratio_)});
  }
  return Mismatch(code::kNotClose, ElementName(subject, tensor.shape(), position_),
                  "is {}, expected {} within rtol {} and atol {}{}{}",
                  {actual_, expected_, tolerance.rtol, tolerance.atol,
                   FailureShare(count_, CountOf(tensor)), largest});
}

OPVET_INLINE void Mismatches::Measure(uint64_t size, uint64_t size_bits, uint64_t expected_size) {
  const bool unbounded = expected_size == 0 || size_bits == kInfinityBits;
  largest_ = (std::max)(largest_, size);
  ratio_ = (std::max)(
      ratio_, unbounded ? kInfinityBits : BitsOf(FromBits(size_bits) / FromBits(expected_size)));
}

OPVET_NOINLINE OPVET_INLINE Mismatches FindMismatches(const TensorView& actual,
                                                      const TensorView& expected,
                                                      const Tolerance& tolerance, Path path) {
  const DType dtype = actual.dtype();
  const auto all_close = [&](Block a, Block b) {
    if (!HasFloatFormat(dtype)) {
      const size_t bytes = a.count * static_cast<size_t>(WidthOf(dtype));
      return !IsFloating(dtype) && std::memcmp(a.data, b.data, bytes) == 0;
    }
    return VisitFloatFormat(dtype, [&](auto format) {
      return RunKernel<CloseKernel<decltype(format)>>(path, a, b, tolerance.rtol, tolerance.atol);
    });
  };
  return VisitElementType(dtype, [&](auto zero) {
    using T = decltype(zero);
    constexpr size_t kBatch = Decoder<T>::kBatch;
    Mismatches mismatches;
    Cursor left(actual);
    Cursor right(expected);
    for (int64_t position = 0; !left.done(); position += int64_t{kBatch}) {
      const Block a = left.Next(kBatch);
      const Block b = right.Next(kBatch);
      if (OPVET_LIKELY(all_close(a, b))) continue;
      T x[kBatch];
      T y[kBatch];
      Decode(dtype, a, x);
      Decode(dtype, b, y);
      for (size_t i = 0; i < a.count; ++i) {
        mismatches.Compare(x[i], y[i], tolerance, position + static_cast<int64_t>(i));
      }
    }
    return mismatches;
  });
}

}  // namespace detail

OPVET_INLINE Report ValidateClose(std::string_view subject, const TensorView& actual,
                                  const TensorView& expected, const Tolerance& tolerance) {
  Report report = detail::CheckAlike(subject, actual, "expected", expected);
  report.Merge(detail::CheckTolerance(detail::code::kBadArgument, tolerance));
  if (!report.ok()) return report;
  const detail::StandardFloatMode mode;
  const detail::Mismatches mismatches = detail::FindMismatches(actual, expected, tolerance);
  return mismatches.count() == 0 ? Report() : mismatches.Explain(subject, actual, tolerance);
}

}  // namespace opvet
