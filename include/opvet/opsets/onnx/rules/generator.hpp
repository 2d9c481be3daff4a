// Random tensors, and EyeLike.
#pragma once

#include "opvet/opsets/onnx/rules/attr_limits.hpp"

namespace opvet::onnx::detail::rules {

inline void Random(OpSchema& op, int /*since*/) {
  ListsAtLeast(op, {"shape"}, 0);
  AddRule(op, [](ShapeContext& c) {
    SetDTypeFrom(c, "dtype");
    c.output(0).shape = c.list("shape");
  });
}

/// The output has the input's shape, and its dtype unless the attribute `dtype` is set.
inline void RandomLike(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    c.output(0).dtype = c.dtype("input");
    SetDTypeFrom(c, "dtype");
    KeepShape(c);
  });
}

inline void EyeLike(OpSchema& op, int since) {
  AddRule(op, [](ShapeContext& c) { c.RankIs("input", 2); });
  RandomLike(op, since);
}

inline void Multinomial(OpSchema& op, int /*since*/) {
  IntsAtLeast(op, {"sample_size"}, 1);
  AddRule(op, [](ShapeContext& c) {
    c.Match("input", "batch classes");
    c.Where("classes", AtLeast(1));
    SetDTypeFrom(c, "dtype");
    c.SetPattern(0, "batch sample_size");
  });
}

inline constexpr Rule kGeneratorRules[] = {
    {"Bernoulli", RandomLike},        {"EyeLike", EyeLike},
    {"Multinomial", Multinomial},     {"RandomNormal", Random},
    {"RandomNormalLike", RandomLike}, {"RandomUniform", Random},
    {"RandomUniformLike", RandomLike}};

}  // namespace opvet::onnx::detail::rules
