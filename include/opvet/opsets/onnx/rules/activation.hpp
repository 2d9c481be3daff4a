// Activations that have attributes, and Dropout.
#pragma once

#include <cstdint>
#include <optional>

#include "opvet/opsets/onnx/rules/attr_limits.hpp"

namespace opvet::onnx::detail::rules {

inline void Activation(OpSchema& op, int /*since*/) {
  OneOf(op, "approximate", {"none", "tanh"});
  AddRule(op, KeepShape);
}

inline void PRelu(OpSchema& op, int since) {
  if (since < 7) return AddRule(op, KeepShape);  // the slope was one value, or one for each channel
  AddRule(op, [](ShapeContext& c) {
    const Result<Shape> out = BroadcastTo(c.shape("slope"), c.shape("X"));
    const Result<Shape> both_ways =
        Broadcast(c.shape("slope"), c.shape("X"));  // as in ONNX Runtime
    if (!both_ways.ok()) return void(c.SetShape("Y", out));
    c.Merge(out.report().AsWarnings().Merge(both_ways.report()));
    if (out.ok()) c.SetShape("Y", *out);
  });
}

inline void Softmax(OpSchema& op, int since) {
  AddRule(op, since, [](ShapeContext& c, int version) {
    // Before opset 11 `axis` is a split point between axes, so it may equal the rank.
    const int64_t rank = c.shape("input").rank();
    if (version >= 11 || IntAttr(c, "axis") != rank) c.NormalizeAxis("axis", rank);
    KeepShape(c);
  });
}

inline void Dropout(OpSchema& op, int since) {
  if (since < 12) op.attrs().GetAttrChecker<float>("ratio").Between(0, 1);
  AddRule(op, since, [](ShapeContext& c, int version) {
    if (version >= 12) {
      const std::optional<double> ratio = c.RankIs("ratio", 0) ? c.real("ratio") : std::nullopt;
      if (ratio) c.Value("ratio", *ratio, AtLeast(0) && LessThan(1));
      c.RankIs("training_mode", 0);
    }
    c.output("output").shape = c.output("mask").shape = c.shape("data");
  });
}

inline constexpr Rule kActivationRules[] = {
    {"Celu", Activation},      {"Dropout", Dropout},           {"Elu", Activation},
    {"Gelu", Activation},      {"HardSigmoid", Activation},    {"Hardmax", Softmax},
    {"LeakyRelu", Activation}, {"LogSoftmax", Softmax},        {"PRelu", PRelu},
    {"Selu", Activation},      {"Shrink", Activation},         {"Softmax", Softmax},
    {"Swish", Activation},     {"ThresholdedRelu", Activation}};

}  // namespace opvet::onnx::detail::rules
