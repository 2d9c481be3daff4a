// Convolutions and pools that are fused, quantized, or have their channels last.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "opvet/opsets/onnx/rules/convolution.hpp"
#include "opvet/opsets/onnx/rules/quantization.hpp"
#include "opvet/opsets/onnxruntime/rules/rule.hpp"

namespace opvet::onnx::detail::rules::runtime {

/// A convolution of inputs 0 and `weights`, whose kernels take the length of the bias on trust.
inline bool InferConv(ShapeContext& c, PortRef weights, bool channels_last) {
  if (!Convolve(c, c.shape(0), c.shape(weights), ShapeView::UnknownRank(), channels_last))
    return false;
  c.OnlyWarn([&] { c.ShapeIs("B", {c.size(weights, 0)}, weights); });
  return true;
}

inline void FusedConvAttrs(OpSchema& op) {
  ConvAttrs(op);
  OneOf(op, "activation", {"Clip", "HardSigmoid", "LeakyRelu", "Relu", "Sigmoid", "Tanh"});
}

/// A convolution, to which input 3 is added before an activation.
inline void InferFusedConv(ShapeContext& c, bool channels_last) {
  const std::string_view activation = StringAttr(c, "activation");
  const int64_t parameters = InEnum({"Clip", "HardSigmoid"})(activation) ? 2
                             : activation == "LeakyRelu"                 ? 1
                                                                         : 0;
  if (parameters > 0 && c.Needs("activation_params", fmt::format(R"("{}")", activation))) {
    CountIs(c, "activation_params", c.attrs().View("activation_params").size(), parameters,
            "parameter of the activation");
  }
  if (InferConv(c, "W", channels_last)) c.ShapeIs(3, c.output("Y").shape, "X");
}

inline void FusedConv(OpSchema& op, int /*since*/) {
  FusedConvAttrs(op);
  AddRule(op, [](ShapeContext& c) { InferFusedConv(c, /*channels_last=*/false); });
}

inline void NhwcFusedConv(OpSchema& op, int /*since*/) {
  FusedConvAttrs(op);
  AddRule(op, [](ShapeContext& c) { InferFusedConv(c, /*channels_last=*/true); });
}

/// Unlike the other convolutions', its weights have their channels last too.
inline void NhwcConv(OpSchema& op, int /*since*/) {
  ConvAttrs(op);
  AddRule(op, [](ShapeContext& c) {
    ConvOptions options;
    options.channels_last = true;
    options.weight_layout = WeightLayout::kOHWI;
    options.groups = IntAttr(c, "group");
    if (ReadWindow(c, ListedSpatialRank(c), &options))
      c.SetShape("Y", ConvShape(c.shape("X"), c.shape("W"), c.shape("B"), options));
  });
}

inline void QLinearConv(OpSchema& op, int /*since*/) {
  ConvAttrs(op);
  AddRule(op, [](ShapeContext& c) {
    if (!InferConv(c, "w", IsSet(c, "channels_last"))) return;
    OneElementEach(c, {"x_scale", "x_zero_point", "y_scale", "y_zero_point"});
    for (const char* input : {"w_scale", "w_zero_point"}) PerTensorOrAxis(c, input, "w", 0);
  });
}

inline bool PadsAreNarrow(ShapeContext& c, IntView kernel) {
  const ShapeView pads = c.list("pads");
  for (int64_t i = 0; i < pads.rank() && c.ok(); ++i)
    c.Value(Indexed("pads", i), pads[i], LessThan(kernel[i % Length(kernel)]));
  return c.ok();
}

inline void InferPool(ShapeContext& c, bool channels_last) {
  const IntView kernel = c.ints("kernel_shape").value_or(IntView());
  PoolOptions options;
  options.channels_last = channels_last;
  options.ceil_mode = IntAttr(c, "ceil_mode") == 1;
  if (!c.RankAtLeast(0, 3) || !c.Value("kernel_shape", kernel, NonEmpty())) return;
  if (c.shape(0).has_rank()) c.LengthIs(kernel, c.shape(0).rank() - kLeadingAxes, "spatial axis");
  if (!c.ok() || !ReadWindow(c, Length(kernel), &options) || !PadsAreNarrow(c, kernel)) return;
  const bool is_same =
      options.auto_pad == AutoPad::kSameUpper || options.auto_pad == AutoPad::kSameLower;
  if (options.auto_pad == AutoPad::kValid) {
    // It overrides `pads`, but `ceil_mode` applies.
    options.auto_pad = AutoPad::kExplicit;
    options.pads_begin = options.pads_end = {};
  }
  Result<Shape> out = PoolShape(c.shape(0), kernel, options);
  if (!out.ok()) return PoolTooSmall(c, kernel, std::move(options), out.report());
  // The runtime leaves dilations out of "same" padding, against the specification.
  if (is_same && !Each(EqualTo(1))(options.dilations)) ForgetSpatialSizes(&*out, channels_last);
  c.SetShape(0, std::move(*out));  // without its conditions, as a window may overhang
}

inline void InferGlobalPool(ShapeContext& c, bool channels_last) {
  PoolOptions options;
  options.global = true;
  options.channels_last = channels_last;
  c.SetShape(0, PoolShape(c.shape(0), {}, options));
}

inline void NhwcMaxPool(OpSchema& op, int /*since*/) {
  WindowAttrs(op);
  AddRule(op, [](ShapeContext& c) { InferPool(c, /*channels_last=*/true); });
}

inline void QLinearAveragePool(OpSchema& op, int /*since*/) {
  WindowAttrs(op);
  AddRule(op, [](ShapeContext& c) {
    for (const char* input : {"x_scale", "x_zero_point", "y_scale", "y_zero_point"})
      c.RankIs(input, 0);
    c.Needs("x_zero_point", "ONNX Runtime");
    InferPool(c, IsSet(c, "channels_last"));
  });
}

inline void QLinearGlobalAveragePool(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    OneElementEach(c, {"x_scale", "x_zero_point", "y_scale", "y_zero_point"});
    InferGlobalPool(c, IsSet(c, "channels_last"));
  });
}

/// As ONNX's, but with `ndim` spatial axes, of which the last is causal.
inline void CausalConvWithState(OpSchema& op, int /*since*/) {
  OneOf(op, "activation", {"none", "silu", "swish"});
  IntBetween(op, "ndim", 1, 3);
  AddRule(op, [](ShapeContext& c) {
    for (const char* input : {"input", "weight"})
      c.RankIs(input, kLeadingAxes + IntAttr(c, "ndim"));
    if (!c.ok() || !c.Match("input", "batch channels *others _")) return;
    if (!c.Match("weight", "channels 1 ... k") || !c.Where("k", AtLeast(1))) return;
    c.Match("bias", "channels");
    c.Match("past_state", "batch channels *others k-1");
    KeepShape(c);
    c.SetPattern("present_state", "batch channels *others k-1");
  });
}

inline constexpr Rule kWindowRules[] = {{"CausalConvWithState", CausalConvWithState},
                                        {"FusedConv", FusedConv},
                                        {"NhwcConv", NhwcConv},
                                        {"NhwcFusedConv", NhwcFusedConv},
                                        {"NhwcMaxPool", NhwcMaxPool},
                                        {"QLinearAveragePool", QLinearAveragePool},
                                        {"QLinearConv", QLinearConv},
                                        {"QLinearGlobalAveragePool", QLinearGlobalAveragePool}};

}  // namespace opvet::onnx::detail::rules::runtime
