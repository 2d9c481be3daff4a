// Follows the least and the greatest element of an integer tensor that cannot be folded, so that an
// index that a model computes is still checked against its table.
#pragma once

#include <cstdint>
#include <optional>

#include "opvet/opsets/onnx/folding/elements.hpp"

namespace opvet::onnx::detail::rules {

inline void SetExtremes(ShapeContext& c, const Dim& a, const Dim& b, int64_t step = 0) {
  ValueSpec& output = c.output(0);
  if (!kFoldedIntegers.contains(output.dtype) || output.dtype == DType::kBool) return;
  output.constant =
      Constant::OfExtremes(Narrowed(a, output.dtype), Narrowed(b, output.dtype), step);
}

/// The output counts from `first` by `step`.
inline void SetProgression(ShapeContext& c, const Dim& first, const Dim& step) {
  if (!step.is_known() || step == 0) return;
  const Dim last = first + (CountOf(c.output(0).shape) - 1) * step;
  SetExtremes(c, step.size() > 0 ? first : last, step.size() > 0 ? last : first, step.size());
}

/// For an op whose output has each element of its first input, in any order.
inline void KeepExtremes(ShapeContext& c) {
  SetExtremes(c, c.constant(0).lowest(), c.constant(0).highest());
}

/// Whether broadcasting pairs each element of one shape with each of the other.
inline bool AreIndependent(ShapeView a, ShapeView b) {
  for (int64_t back = 1; back <= a.rank() && back <= b.rank(); ++back) {
    if (a.size(a.rank() - back) != 1 && b.size(b.rank() - back) != 1) return false;
  }
  return a.has_rank() && b.has_rank();
}

/// For an elementwise op that rises or falls with each of its first and last inputs.
inline void CombineExtremes(ShapeContext& c, Dim (*operation)(const Dim&, const Dim&)) {
  const size_t last = c.input_count() - 1;
  const Constant& a = c.constant(0);
  const Constant& b = c.constant(last);
  if (a == Constant() || b == Constant() ||
      (last > 0 && !AreIndependent(c.shape(0), c.shape(last))))
    return;
  const Shape of_a = {a.lowest(), a.highest()};
  const Shape of_b = {b.lowest(), b.highest()};
  const Shape corners = {operation(of_a[0], of_b[0]), operation(of_a[0], of_b[1]),
                         operation(of_a[1], of_b[0]), operation(of_a[1], of_b[1])};
  const Constant all = Constant::OfIntegers(corners);
  SetExtremes(c, all.lowest(), all.highest());
}

/// For a slice, from a start that is not negative, of a vector whose elements are evenly spaced.
/// Position ids are sliced this way.
inline void SliceProgression(ShapeContext& c) {
  const Constant& data = c.constant("data");
  const ShapeView starts = c.list("starts");
  const ShapeView steps = ListOrEmpty(c, "steps");
  const std::optional<IntView> axes = IntsOrEmpty(c, "axes");
  if (data == Constant() || starts.rank() != 1 || !axes ||
      !Condition::AtMost(0, starts[0]).is_true())
    return;
  const Dim stride = steps.rank() == 0 ? 1 : EntryOf(steps, 0);
  const Dim length = c.size("data", axes->empty() ? 0 : (*axes)[0]);
  if (stride.size() < 1 || length == Dim::Unknown() || length != CountOf(c.shape("data"))) return;
  const int64_t step = data.step();
  SetProgression(c, (step > 0 ? data.lowest() : data.highest()) + starts[0] * step, stride * step);
}

}  // namespace opvet::onnx::detail::rules
