// Slices and pads that runtimes disagree on.
#pragma once

#include <cstddef>
#include <cstdint>

#include "opvet/opsets/onnx/rules/rule.hpp"

namespace opvet::onnx::detail::rules {

/// With a negative step and an end of INT_MAX, ONNX takes nothing but ONNX Runtime everything.
inline Shape UndisputedEnds(ShapeView ends, ShapeView steps) {
  Shape known(ends);
  for (int64_t i = 0; i < ends.rank() && i < steps.rank(); ++i) {
    if (steps.size(i) < 0 && (ends[i] == INT64_MAX || ends[i] == INT32_MAX)) known[i] = Dim();
  }
  return known;
}

/// ONNX Runtime crops before it pads, and so fails to copy from an axis that is cropped to nothing.
inline void WarnOfCroppedAxes(ShapeContext& c, ShapeView pads, IntView axes) {
  const int64_t count = pads.rank() / 2;
  for (int64_t i = 0; i < count; ++i) {
    const int64_t axis = axes.empty() ? i : axes[i];
    const Dim size = c.size("data", axis);
    const Dim kept = size + Min(pads[i], 0) + Min(pads[count + i], 0);
    if (!IsPositive(size) || !Condition::AtMost(kept, 0).is_true() ||
        !IsPositive(CountOf(c.output(0).shape)))
      continue;
    c.Merge(Fail(code::kEmptyTensor, "pads",
                 "{} crop axis {} of `data` {} to nothing, which leaves no element to copy",
                 {pads, axis, c.shape("data")})
                .AsWarnings());
  }
}

/// ONNX's reference reflects again and again, but ONNX Runtime and PyTorch refuse a pad as long as
/// its axis. So that only warns, but is still a condition on a named size.
inline void WarnOfWideReflection(ShapeContext& c, ShapeView pads, IntView axes) {
  const ShapeView x = c.shape("data");
  const int64_t count = pads.rank() / 2;
  const Condition is_empty = Condition::Equal(CountOf(c.output(0).shape), 0);
  for (int64_t i = 0; i < pads.rank() && x.has_rank(); ++i) {
    const int64_t given = axes.empty() ? i % count : axes[i % count];
    const Dim size = c.size("data", given);
    if (size == 0 || c.Require(Condition::AtMost(pads[i], Max(size - 1, 0)) || is_empty)) continue;
    c.Merge(Mismatch(code::kOutOfRange, Indexed("pads", i),
                     "is {}, expected {} to reflect axis {} of `data` {}",
                     {pads[i], LessThan(size).Describe(), given, x})
                .AsWarnings());
    return;
  }
}

}  // namespace opvet::onnx::detail::rules
