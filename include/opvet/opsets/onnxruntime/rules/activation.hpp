// Activations, alone or fused with a bias.
#pragma once

#include "opvet/opsets/onnx/rules/elementwise.hpp"
#include "opvet/opsets/onnxruntime/rules/rule.hpp"

namespace opvet::onnx::detail::rules::runtime {

/// Also FastGelu, whose bias is optional.
inline void BiasGelu(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    if (c.RankAtLeast(0, 1)) c.ShapeIs(1, {c.size(0, -1)}, 0);
    KeepShape(c);
  });
}

inline void BiasSplitGelu(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    if (!c.Match("X", "batch length 2*half")) return;
    c.Match("bias", "2*half");
    c.SetPattern("Y", "batch length half");
  });
}

inline void BiasAdd(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    for (const char* input : {"X", "skip"}) c.Match(input, "batch length channels");
    c.Match("bias", "channels");
    KeepShape(c);
  });
}

inline constexpr Rule kActivationRules[] = {
    {"BiasAdd", BiasAdd},   {"BiasGelu", BiasGelu}, {"BiasSplitGelu", BiasSplitGelu},
    {"FastGelu", BiasGelu}, {"Gelu", Unary},        {"QuickGelu", Unary}};

}  // namespace opvet::onnx::detail::rules::runtime
