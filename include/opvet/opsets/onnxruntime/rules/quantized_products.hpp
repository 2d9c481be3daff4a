// Matrix products and the LSTM on weights of 8 bits.
#pragma once

#include <initializer_list>

#include "opvet/opsets/onnx/rules/linear_algebra.hpp"
#include "opvet/opsets/onnx/rules/quantization.hpp"
#include "opvet/opsets/onnx/rules/recurrent.hpp"
#include "opvet/opsets/onnxruntime/rules/rule.hpp"

namespace opvet::onnx::detail::rules::runtime {

/// The integer product of `A` and `B`, multiplied by each of `scales`, plus a bias.
inline bool InferScaledProduct(ShapeContext& c, std::initializer_list<PortRef> scales) {
  if (!c.SetShape("Y", MatMulShape(c.shape("A"), c.shape("B")))) return false;
  const ShapeView product = ShapeView(c.output("Y").shape).Labelled("Y");
  for (const PortRef& scale : scales) {
    if (c.Take(Broadcast(product, c.shape(scale))))
      c.OnlyWarn([&] { c.BroadcastsTo(scale, product); });
  }
  PerTensorRowOrCol(c, "b_zero_point", "B", -1);
  if (c.shape("B").rank() > 1) c.OnlyWarn([&] { c.ShapeIs("bias", {c.size("B", -1)}, "B"); });
  return c.ok();
}

inline void DynamicQuantizeMatMul(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) { InferScaledProduct(c, {"b_scale"}); });
}

inline void MatMulIntegerToFloat(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    if (InferScaledProduct(c, {"a_scale", "b_scale"}))
      PerTensorRowOrCol(c, "a_zero_point", "A", -2);
  });
}

inline void QGemm(OpSchema& op, int since) {
  Gemm(op, since);
  AddRule(op, [](ShapeContext& c) {
    OneElementEach(c, {"a_scale", "a_zero_point", "y_scale", "y_zero_point"});
    if (c.Match("b_scale", "() | 1 | N")) c.SameShape("b_zero_point", "b_scale");
    c.output("Y").dtype = c.has("y_zero_point") ? c.dtype("y_zero_point") : DType::kFloat32;
  });
}

/// As ONNX's LSTM, but that the weights are transposed.
inline void DynamicQuantizeLstm(OpSchema& op, int /*since*/) {
  RecurrentAttrs(op);
  AddRule(op, [](ShapeContext& c) {
    const Pattern state = "directions batch hidden_size";
    const Pattern per_gate = "directions | directions 4*hidden_size";
    CheckActivations(c, /*functions=*/3);
    c.Bind("directions", DirectionCount(c));
    if (!c.Needs("hidden_size", "a quantized LSTM") || !c.Match("X", "steps batch input_size"))
      return;
    // A wrong `direction` or `hidden_size` conflicts with every weight, so stop at the first.
    if (!c.Match("W_scale", per_gate) || !c.Match("B", "directions 8*hidden_size")) return;
    c.Match("W_zero_point", per_gate);
    c.Match("P", "directions 3*hidden_size");
    for (const char* input : {"initial_h", "initial_c"}) c.Match(input, state);
    if (c.Match("sequence_lens", "batch")) ElementsUpTo(c, "sequence_lens", c.Get("steps"));
    if (!c.ok()) return;
    ShouldMatch(c, "W", "directions input_size 4*hidden_size");
    ShouldMatch(c, "R", "directions hidden_size 4*hidden_size");
    for (const char* input : {"R_scale", "R_zero_point"}) ShouldMatch(c, input, per_gate);
    c.SetPattern("Y", "steps directions batch hidden_size");
    for (const char* output : {"Y_h", "Y_c"}) c.SetPattern(output, state);
  });
}

inline constexpr Rule kQuantizedProductRules[] = {{"DynamicQuantizeLSTM", DynamicQuantizeLstm},
                                                  {"DynamicQuantizeMatMul", DynamicQuantizeMatMul},
                                                  {"MatMulInteger16", MatMul},
                                                  {"MatMulIntegerToFloat", MatMulIntegerToFloat},
                                                  {"QGemm", QGemm}};

}  // namespace opvet::onnx::detail::rules::runtime
