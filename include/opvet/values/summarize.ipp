#pragma once

#include <cmath>

#include "opvet/values/summarize.hpp"
#include "opvet/values/totals.hpp"

namespace opvet {
namespace detail {

/// The deviations of a block of integers from its min.
template <typename T>
Deviations DeviationsOf(Block block, const IntegerTally<T>& tally, Path path) {
  const auto deviation = [&tally](T value) {
    return static_cast<uint64_t>(+value) - static_cast<uint64_t>(+tally.low);
  };
  if (deviation(tally.high) <= kHighest<uint32_t>) {
    return RunKernel<IntegerDeviationKernel<T>>(path, block, tally.low);
  }
  Deviations sums{static_cast<int64_t>(block.count)};
  for (size_t i = 0; i < block.count; ++i) {
    const auto rounded = static_cast<double>(deviation(LoadElement<T>(block.data, i)));
    sums.sum += rounded;
    sums.squares += rounded * rounded;
  }
  return sums;
}

template <typename T>
Statistics SummarizeIntegers(const TensorView& tensor, Path path) {
  Totals totals;
  for (Cursor cursor(tensor, Walk::kAnyOrder); !cursor.done();) {
    const Block block = cursor.Next();
    const IntegerTally<T> tally = RunKernel<IntegerKernel<T>>(path, block);
    const auto count = static_cast<int64_t>(block.count);
    totals.found.count += count;
    totals.found.zero_count += tally.zero;
    totals.found.positive_count += count - tally.zero - tally.negative;
    totals.Include(tally.low, tally.high);
    totals.mean.Add(static_cast<double>(tally.upper_sum) * 0x1p32);
    totals.mean.Add(static_cast<double>(tally.sum));
    totals.abs_mean.Add(static_cast<double>(tally.upper_abs_sum) * 0x1p32);
    totals.abs_mean.Add(static_cast<double>(tally.abs_sum));
    totals.moments.Add(tally.low, DeviationsOf(block, tally, path));
  }
  return totals.Finish();
}

/// Any byte other than 0 is true.
inline Statistics SummarizeBools(const TensorView& tensor, Path path) {
  Statistics found = SummarizeIntegers<uint8_t>(tensor, path);
  if (found.count == 0) return found;
  found.min = Scalar(found.zero_count == 0);
  found.max = Scalar(found.positive_count > 0);
  const auto count = static_cast<double>(found.count);
  const auto trues = static_cast<double>(found.positive_count);
  found.mean = trues / count;
  found.abs_mean = found.mean;
  found.abs_max = found.max->real();
  found.norm = std::sqrt(trues);
  found.stddev = std::sqrt(trues * static_cast<double>(found.zero_count)) / count;
  return found;
}

/// Those of the moduli, less the fields that would pass for the numbers' own.
template <typename T>
Statistics SummarizeComplex(const TensorView& tensor, Path path) {
  Statistics found = SummarizeBits(path, [&tensor](const auto& add) {
    for (Decoder<Complex<T>> batch(tensor, Walk::kAnyOrder); batch.Next();) {
      for (size_t i = 0; i < batch.size(); ++i) add(ModulusBits(batch[i]));
    }
  });
  found.min = found.max = std::nullopt;
  found.mean = found.stddev = std::nullopt;
  return found;
}

OPVET_NOINLINE OPVET_INLINE Statistics Summarize(const TensorView& tensor, Path path) {
  if (HasFloatFormat(tensor.dtype())) {
    return VisitFloatFormat(tensor.dtype(), [&](auto format) {
      FloatTotals<decltype(format)> totals(path);
      for (Cursor cursor(tensor, Walk::kAnyOrder); !cursor.done();) totals.Add(cursor.Next());
      return totals.Finish();
    });
  }
  switch (tensor.dtype()) {
      // clang-format off
    case DType::kBool:   return SummarizeBools(tensor, path);
    case DType::kInt8:   return SummarizeIntegers<int8_t>(tensor, path);
    case DType::kInt16:  return SummarizeIntegers<int16_t>(tensor, path);
    case DType::kInt32:  return SummarizeIntegers<int32_t>(tensor, path);
    case DType::kInt64:  return SummarizeIntegers<int64_t>(tensor, path);
    case DType::kUInt8:  return SummarizeIntegers<uint8_t>(tensor, path);
    case DType::kUInt16: return SummarizeIntegers<uint16_t>(tensor, path);
    case DType::kUInt32: return SummarizeIntegers<uint32_t>(tensor, path);
    case DType::kUInt64: return SummarizeIntegers<uint64_t>(tensor, path);
    case DType::kComplex32:
    case DType::kComplex64:  return SummarizeComplex<float>(tensor, path);
    case DType::kComplex128: return SummarizeComplex<double>(tensor, path);
    default:                 break;
      // clang-format on
  }
  FloatTotals<Float32Format> totals(path);
  for (Decoder<float> float8(tensor, Walk::kAnyOrder); float8.Next();) totals.Add(float8.block());
  return totals.Finish();
}

}  // namespace detail

OPVET_INLINE Result<Statistics> ComputeStatistics(const TensorView& tensor) {
  OPVET_RETURN_IF_ERROR(detail::CheckReadable("tensor", tensor));
  const detail::StandardFloatMode mode;
  return detail::Summarize(tensor);
}

}  // namespace opvet
