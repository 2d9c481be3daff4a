#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>

#include "opvet/ops/overlap.hpp"
#include "opvet/shapes/tensor_checkers.hpp"

namespace opvet::detail {

/// The addresses that a tensor's elements lie between.
struct Footprint {
  uintptr_t begin;
  uintptr_t end;
  bool is_dense;  ///< whether every byte between them is an element's
};

/// Empty if that cannot be told. Requires sizes that are all positive.
inline std::optional<Footprint> FootprintOf(const AnyTensor& tensor, const ShapeView& shape,
                                            const ShapeView& strides) {
  const int64_t bits = BitWidth(tensor.dtype());
  if (tensor.data() == nullptr || bits == 0 || !IsStrided(shape, strides)) return std::nullopt;
  InlineVector<std::pair<Dim, Dim>, kInlineRank> axes;  // the length of a step, and the size
  Dim before = 0;
  Dim after = 1;
  for (int64_t axis = 0; axis < shape.rank(); ++axis) {
    if (shape[axis] == 1) continue;
    const Dim stride = EffectiveStride(shape, strides, axis);
    axes.emplace_back(Max(stride, 0 - stride), shape[axis]);
    before = before - Min(stride, 0) * (shape[axis] - 1);
    after = after + Max(stride, 0) * (shape[axis] - 1);
  }
  before = CeilDiv(before * bits, 8);
  after = CeilDiv(after * bits, 8);
  if (!before.is_known() || !after.is_known()) return std::nullopt;

  std::sort(axes.begin(), axes.end(),
            [](const auto& a, const auto& b) { return a.first.size() < b.first.size(); });
  Dim covered = 1;
  bool is_dense = true;
  for (const auto& [step, size] : axes) {
    is_dense = is_dense && (step == covered || step == 0);
    if (step != 0) covered = covered * size;
  }
  const auto first = reinterpret_cast<uintptr_t>(tensor.data());
  return Footprint{first - static_cast<uintptr_t>(before.size()),
                   first + static_cast<uintptr_t>(after.size()), is_dense};
}

OPVET_INLINE Report CheckNoOverlap(std::string_view name, const AnyTensor& tensor,
                                   std::string_view other_name, const AnyTensor& other) {
  if (IsAbsent(tensor) || IsAbsent(other) || tensor.device() != other.device()) return {};
  bool is_empty = false;
  const auto measure = [&is_empty](const AnyTensor& which) {
    return WithLayout(which, [&](const ShapeView& shape, const ShapeView& strides) {
      const Dim count = IsWellFormed(shape) ? Product(shape).value_or(Dim()) : Dim();
      is_empty = is_empty || count == 0;
      return count.size() > 0 ? FootprintOf(which, shape, strides) : std::nullopt;
    });
  };
  const std::optional<Footprint> a = measure(tensor);
  const std::optional<Footprint> b = measure(other);
  if (is_empty || (a && b && (a->end <= b->begin || b->end <= a->begin))) return {};
  if (a && b && ((a->is_dense && b->is_dense) || tensor.data() == other.data())) {
    return Fail(code::kOverlappingTensors, name, "shares memory with `{}`", {other_name});
  }
  return Fail(code::kOverlappingTensors, name, "may share memory with `{}`", {other_name})
      .WithHelp("their layouts do not tell")
      .AsWarnings();
}

}  // namespace opvet::detail
