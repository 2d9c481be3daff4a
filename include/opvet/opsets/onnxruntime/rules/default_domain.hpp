// What ONNX Runtime adds to the default domain, among it ONNX's former experimental operators.
#pragma once

#include <cstdint>

#include "opvet/opsets/onnx/rules/elementwise.hpp"
#include "opvet/opsets/onnxruntime/rules/normalization.hpp"

namespace opvet::onnx::detail::rules::runtime {

inline void Memcpy(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) { c.output("Y") = c.input("X"); });
}

/// An activation whose two parameters have no defaults.
inline void ParametricActivation(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    for (const char* attr : {"alpha", "beta"}) c.Needs(attr, "the activation");
    KeepShape(c);
  });
}

inline void ImageScaler(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    if (c.Match("input", "N C H W ...") && c.Needs("bias", "each channel"))
      CountIs(c, "bias", c.attrs().View("bias").size(), c.Get("C"), "channel");
    if (c.ok()) c.SetPattern("output", "N C H W");  // the kernel ignores any further axes
  });
}

/// `border` is [left, top, right, bottom]. With `scale`, [height, width], the last two are unused.
inline void Crop(OpSchema& op, int /*since*/) {
  ListsAtLeast(op, {"border", "scale"}, 0);
  AddRule(op, [](ShapeContext& c) {
    const ShapeView border = c.list("border");
    const ShapeView scale = c.list("scale");
    if (!c.Match("input", "N C H W") || !c.LengthIs(border, 4, "side")) return;
    if (c.has("scale") && !c.LengthIs(scale, 2, "spatial axis")) return;
    const auto cropped = [&](const char* axis, const Dim& begin, const Dim& end, int64_t entry) {
      c.Where(axis, AtLeast(begin + (c.has("scale") ? Max(end, scale[entry]) : end)));
      return c.has("scale") ? scale[entry] : c.Get(axis) - begin - end;
    };
    c.SetShape("output", Shape{c.Get("N"), c.Get("C"), cropped("H", border[1], border[3], 0),
                               cropped("W", border[0], border[2], 1)});
  });
}

inline constexpr Rule kDefaultDomainRules[] = {{"Affine", Unary},
                                               {"Crop", Crop},
                                               {"ImageScaler", ImageScaler},
                                               {"LayerNormalization", LayerNormalization},
                                               {"MeanVarianceNormalization", Unary},
                                               {"MemcpyFromHost", Memcpy},
                                               {"MemcpyToHost", Memcpy},
                                               {"ParametricSoftplus", ParametricActivation},
                                               {"Scale", Unary},
                                               {"ScaledTanh", ParametricActivation},
                                               {"SimplifiedLayerNormalization", LayerNormalization},
                                               {"ThresholdedRelu", Unary}};

}  // namespace opvet::onnx::detail::rules::runtime
