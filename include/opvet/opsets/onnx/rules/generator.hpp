// Random tensors, and EyeLike.
#pragma once

#include "opvet/opsets/onnx/rules/operands.hpp"

namespace opvet::onnx::detail::rules {

inline void Random(OpSchema& op, int /*since*/) {
  ListsAtLeast(op, {"shape"}, 0);
  SetRule(op, [](ShapeContext& c) {
    SetDTypeFrom(c, "dtype");
    c.output(0).shape = Shape(ListAttr(c, "shape"));
  });
}

/// The output has the input's shape, and its dtype unless the attribute `dtype` is set.
inline void InferLikeInput(ShapeContext& c) {
  c.output(0).dtype = c.dtype(0);
  SetDTypeFrom(c, "dtype");
  KeepShape(c);
}

inline void RandomLike(OpSchema& op, int /*since*/) { SetRule(op, InferLikeInput); }

inline void EyeLike(OpSchema& op, int /*since*/) {
  SetRule(op, [](ShapeContext& c) {
    if (RankIs(c, 0, 2)) InferLikeInput(c);
  });
}

inline void Multinomial(OpSchema& op, int /*since*/) {
  IntsAtLeast(op, {"sample_size"}, 1);
  SetRule(op, [](ShapeContext& c) {
    if (c.Match(0, "batch classes")) c.Where("classes", AtLeast(int64_t{1}));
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
