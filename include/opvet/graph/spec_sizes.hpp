// Reads and replaces the named sizes of a value: those of its shape, and of its elements.
#pragma once

#include <cstdint>

#include "opvet/core/function_ref.hpp"
#include "opvet/ops/value_spec.hpp"

namespace opvet::detail {

/// The specs of a node's inputs; null for one that is absent.
using InputSpecs = InlineVector<const ValueSpec*, 16>;

using SizeMap = FunctionRef<Dim(const Dim&)>;

/// Whether `test` holds for one of them.
inline bool AnyNamedSize(const ValueSpec& spec, FunctionRef<bool(const Dim&)> test) {
  const auto any = [test](const ShapeView& sizes) {
    for (int64_t i = 0; i < sizes.rank(); ++i) {
      if (sizes.size(i) == -1 && sizes[i].is_named() && test(sizes[i])) return true;
    }
    return false;
  };
  const Constant& constant = spec.constant;
  if (any(spec.shape)) return true;
  if (constant.is_known()) return any(constant.integers());
  return any(constant.numerators()) || any({constant.lowest(), constant.highest()});
}

inline bool HasNamedSize(const ValueSpec& spec) {
  return AnyNamedSize(spec, [](const Dim& /*size*/) { return true; });
}

inline Shape MapNamedSizes(const ShapeView& sizes, SizeMap map) {
  Shape mapped(sizes);
  for (int64_t i = 0; i < mapped.rank(); ++i) {
    if (mapped[i].is_named()) mapped[i] = map(mapped[i]);
  }
  return mapped;
}

inline ValueSpec MapNamedSizes(const ValueSpec& spec, SizeMap map) {
  ValueSpec mapped = spec;
  mapped.shape = MapNamedSizes(ShapeView(spec.shape), map);
  const Constant& constant = spec.constant;
  if (constant.integers().has_rank()) {
    mapped.constant = Constant::OfIntegers(MapNamedSizes(constant.integers(), map));
  } else if (constant.numerators().has_rank()) {
    mapped.constant =
        Constant::OfFractions(MapNamedSizes(constant.numerators(), map), constant.denominator());
  } else if (!constant.is_known()) {
    const Shape ends = MapNamedSizes(ShapeView({constant.lowest(), constant.highest()}), map);
    mapped.constant = Constant::OfExtremes(ends[0], ends[1], constant.step());
  }
  return mapped;
}

/// Visits each occurrence of a name.
inline void VisitNames(const ValueSpec& spec, FunctionRef<void(const Dim&)> visit) {
  AnyNamedSize(spec, [visit](const Dim& size) {
    VisitNames(size, visit);
    return false;
  });
}

inline constexpr auto kForgetSize = [](const Dim& /*size*/) { return Dim(); };

}  // namespace opvet::detail
