// Slices that runtimes disagree on, and one idiom of exporters.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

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

/// The size of `x[:end]`, where `x` has `size` elements and `end` is named. Position embeddings are
/// sliced this way; `SetBroadcastShape` recognizes the result and recovers `end`.
inline Dim PrefixSize(const Dim& end, int64_t size) {
  constexpr size_t kLongestName = 64;
  if (end.name().size() > kLongestName) return {};
  return "min(" + std::string(end.name()) + ", " + std::to_string(size) + ')';
}

inline bool IsPrefixSizeOf(const Dim& size, const Dim& end) {
  return size.is_named() && end.is_named() &&
         size.name().rfind("min(" + std::string(end.name()) + ", ", 0) == 0;
}

/// Names the sizes of a Slice's output that are those of a prefix.
inline void NamePrefixSizes(ShapeContext& c) {
  const ShapeView data = c.shape("data");
  const ShapeView starts = c.list("starts");
  const ShapeView ends = c.list("ends");
  const ShapeView steps = ListOrEmpty(c, "steps");
  const std::optional<IntView> axes = IntsOrEmpty(c, "axes");
  for (int64_t i = 0; axes && data.has_rank() && i < starts.rank() && i < ends.rank(); ++i) {
    const int64_t given = axes->empty() ? i : (*axes)[i];
    const int64_t axis = given < 0 ? given + data.rank() : given;
    const bool is_prefix = starts[i] == 0 && (steps.rank() == 0 || EntryOf(steps, i) == 1);
    if (is_prefix && ends[i].is_named() && data.size(axis) > 0) {
      c.output(0).shape[axis] = PrefixSize(ends[i], data.size(axis));
    }
  }
}

/// Sets the first output to the broadcast of two shapes.
inline void SetBroadcastShape(ShapeContext& c, ShapeView a, ShapeView b) {
  if (!c.SetShape(0, Broadcast(a, b))) return;
  Shape& out = c.output(0).shape;
  for (int64_t back = 1; back <= a.rank() && back <= b.rank(); ++back) {
    Dim& size = out[out.rank() - back];
    if (size.is_known() || size.is_named()) continue;
    if (IsPrefixSizeOf(b[b.rank() - back], a[a.rank() - back])) size = a[a.rank() - back];
    if (IsPrefixSizeOf(a[a.rank() - back], b[b.rank() - back])) size = b[b.rank() - back];
  }
}

}  // namespace opvet::onnx::detail::rules
