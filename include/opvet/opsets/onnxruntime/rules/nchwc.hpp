// The domain com.microsoft.nchwc. Its images are declared as [N, C, H, W], with the channels padded
// to whole blocks. A block has 8 or 16 channels, depending on the processor.
#pragma once

#include <cstdint>

#include "opvet/opsets/onnxruntime/rules/windows.hpp"

namespace opvet::onnx::detail::rules::runtime {

inline void NchwcConv(OpSchema& op, int /*since*/) {
  FusedConvAttrs(op);
  AddRule(op, [](ShapeContext& c) {
    if (c.RankIs("X", 4)) InferFusedConv(c, /*channels_last=*/false);
  });
}

inline bool IsBlocked(ShapeContext& c) {
  return c.Match("X", "N C H W") && c.Where("C", MultipleOf(8));
}

inline void NchwcPool(OpSchema& op, int /*since*/) {
  WindowAttrs(op);
  AddRule(op, [](ShapeContext& c) {
    if (IsBlocked(c)) InferPool(c, /*channels_last=*/false);
  });
}

inline void NchwcGlobalPool(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    if (IsBlocked(c)) c.SetPattern("Y", "N C 1 1");
  });
}

inline void NchwcUpsample(OpSchema& op, int /*since*/) {
  OneOf(op, "mode", {"nearest", "linear"});
  OneOf(op, "coordinate_transformation_mode", {"asymmetric", "align_corners", "half_pixel"});
  ListsAtLeast(op, {"scales"}, 1);
  AddRule(op, [](ShapeContext& c) {
    const ShapeView scales = c.list("scales");
    if (!IsBlocked(c) || !c.LengthIs(scales, 4, "axis of `X`")) return;
    for (const int64_t axis : {0, 1}) c.Value(Indexed("scales", axis), scales[axis], EqualTo(1));
    c.SetShape("Y", Shape{c.Get("N"), c.Get("C"), c.Get("H") * scales[2], c.Get("W") * scales[3]});
  });
}

inline void ReorderInput(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    if (!c.Match("X", IsSet(c, "channels_last") ? "N H W C" : "N C H W") ||
        !c.Where("C", MultipleOf(4)))
      return;
    const auto padded = [&](int64_t block) { return CeilDiv(c.Get("C"), block) * block; };
    c.Bind("padded", padded(8) == padded(16) ? padded(8) : Dim());
    c.SetPattern("Y", "N padded H W");
  });
}

inline void ReorderOutput(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    if (!c.Match("X", "N C H W") || !c.Where("channels", AtLeast(1) && AtMost(c.Get("C")))) return;
    c.SetPattern("Y", IsSet(c, "channels_last") ? "N H W channels" : "N channels H W");
  });
}

inline constexpr Rule kNchwcRules[] = {{"AveragePool", NchwcPool},
                                       {"Conv", NchwcConv},
                                       {"GlobalAveragePool", NchwcGlobalPool},
                                       {"GlobalMaxPool", NchwcGlobalPool},
                                       {"MaxPool", NchwcPool},
                                       {"ReorderInput", ReorderInput},
                                       {"ReorderOutput", ReorderOutput},
                                       {"Upsample", NchwcUpsample}};

}  // namespace opvet::onnx::detail::rules::runtime
