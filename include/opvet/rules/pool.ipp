#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "opvet/rules/pool.hpp"
#include "opvet/rules/window.hpp"

namespace opvet {
namespace detail {

inline Report CheckHalfKernel(const IntView& pads, std::string_view fallback, PadOrder order,
                              const IntView& kernel) {
  Report report;
  for (size_t i = 0; i < pads.size(); ++i) {
    const size_t axis = order == PadOrder::kPairs ? i / 2 : i % kernel.size();
    if (pads[i] <= kernel[axis] / 2) continue;
    report.Merge(Mismatch(code::kOutOfRange, Indexed(pads.label_or(fallback), i),
                          "is {}, expected {}, half of `{}[{}]` = {}",
                          {pads[i], Format("<= {}", {kernel[axis] / 2}), kernel.label_or("kernel"),
                           axis, kernel[axis]}));
  }
  return report;
}

/// Checks everything except whether the window fits the sizes of `x`.
inline Report CheckPool(const ShapeView& x, const IntView& kernel, const PoolOptions& options) {
  Report report = CheckShape(x, "x");
  int64_t count = x.has_rank() ? x.rank() - kPlainAxes : static_cast<int64_t>(kernel.size());
  if (x.has_rank() && count < 1) {
    report.Merge(WrongRank(x.label_or("x"), x, "at least 3"));
    count = kUnknownRank;
  }
  if (options.global) return report;
  const auto listed = static_cast<int64_t>(kernel.size());
  if (count == 0) {
    return Mismatch(code::kWrongLength, kernel.label_or("kernel"), "has {} elements, expected {}",
                    {0, "at least 1"});
  }
  if (count != kUnknownRank && count != listed && ListedAxisCount(options) == listed) {
    // The kernel and the lists agree, so `x` is the odd one out.
    report.Merge(
        WrongRankFrom(x.label_or("x"), x, listed + kPlainAxes, kernel.label_or("kernel"), kernel));
    count = listed;
  }
  report.Merge(CheckLength(kernel, "kernel", count, "spatial axis"));
  report.Merge(CheckAtLeast(kernel, "kernel", options.adaptive ? 0 : 1));
  if (!options.adaptive) report.Merge(CheckWindowLists(options, count));
  if (!report.ok()) return report;
  if (count + kPlainAxes > kMaxRank) {
    return ResultRankExceeded(kernel.label_or("kernel"), count + kPlainAxes);
  }
  if (options.limit_pads && !options.adaptive && options.auto_pad == AutoPad::kExplicit) {
    report.Merge(CheckHalfKernel(options.pads, "pads", options.pad_order, kernel));
    report.Merge(CheckHalfKernel(options.pads_begin, "pads_begin", PadOrder::kSymmetric, kernel));
    if (options.pads_end != options.pads_begin) {
      report.Merge(CheckHalfKernel(options.pads_end, "pads_end", PadOrder::kSymmetric, kernel));
    }
  }
  return report;
}

}  // namespace detail

OPVET_INLINE Result<Shape> PoolShape(ShapeView x, IntView kernel, const PoolOptions& options) {
  OPVET_RETURN_IF_ERROR(detail::CheckPool(x, kernel, options));
  if (!x.has_rank() && options.global) return Shape::UnknownRank();
  const int64_t count =
      options.global ? x.rank() - detail::kPlainAxes : static_cast<int64_t>(kernel.size());
  const int64_t first = options.channels_last ? 1 : 2;
  Report report;
  for (int64_t axis = 1; axis < x.rank(); ++axis) {
    // PyTorch's adaptive average, and so its global one, takes any number of channels.
    const bool is_channels = axis < first || axis == first + count;
    if (is_channels && (options.global || options.adaptive)) continue;
    if (!report.Merge(detail::CheckNotEmpty(x, axis)).ok()) return report;
  }
  Shape out = x.has_rank() ? Shape(x) : Shape::OfRank(count + detail::kPlainAxes);
  for (int64_t i = 0; i < count; ++i) {
    Dim& size = out[first + i];
    if (options.global || options.adaptive) {
      size = options.global ? 1 : kernel[i];
    } else if (x.has_rank()) {
      detail::Window window(options, i, kernel[i]);
      window.ceil_mode = options.ceil_mode && options.auto_pad == AutoPad::kExplicit;
      window.keep_last = options.keep_last_window;
      if (!report.Merge(detail::SlideWindow(x, first + i, window, &size)).ok()) return report;
    }
  }
  return {std::move(out), std::move(report)};
}

}  // namespace opvet
