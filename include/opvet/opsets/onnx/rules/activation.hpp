// Activations that have attributes, and Dropout.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "opvet/opsets/onnx/rules/operands.hpp"

namespace opvet::onnx::detail::rules {

inline void Activation(OpSchema& op, int /*since*/) {
  OneOf(op, "approximate", {"none", "tanh"});
  SetRule(op, KeepShape);
}

inline void PRelu(OpSchema& op, int since) {
  if (since < 7) return SetRule(op, KeepShape);  // the slope was one value, or one for each channel
  SetRule(op, [](ShapeContext& c) {
    Result<Shape> out = BroadcastTo(c.shape(1), c.shape(0));
    if (out.ok() || !Broadcast(c.shape(1), c.shape(0)).ok()) {
      c.SetShape(0, std::move(out));
    } else {
      c.Merge(Tolerate(std::move(out).report()));  // ONNX Runtime broadcasts `X` too
    }
  });
}

inline void Softmax(OpSchema& op, int since) {
  SetRule(op, since, [](ShapeContext& c, int version) {
    // Before opset 11 `axis` is a split point between axes, so it may equal the rank.
    if (version >= 11 || IntAttr(c, "axis") != c.shape(0).rank() || !c.shape(0).has_rank()) Axis(c);
    KeepShape(c);
  });
}

inline void Dropout(OpSchema& op, int since) {
  if (since < 12) op.attrs().GetAttrChecker<float>("ratio").Between(0, 1);
  SetRule(op, [](ShapeContext& c) {
    if (c.has_input(1) && RankIs(c, 1, 0)) {
      const std::optional<double> ratio = RealOperand(c, 1);
      if (ratio) c.Value("ratio", *ratio, AtLeast(0) && LessThan(1));
    }
    if (c.has_input(2)) RankIs(c, 2, 0);
    KeepShape(c);
    c.output(1).shape = c.output(0).shape;
  });
}

inline constexpr Rule kActivationRules[] = {
    {"Celu", Activation},      {"Dropout", Dropout},           {"Elu", Activation},
    {"Gelu", Activation},      {"HardSigmoid", Activation},    {"Hardmax", Softmax},
    {"LeakyRelu", Activation}, {"LogSoftmax", Softmax},        {"PRelu", PRelu},
    {"Selu", Activation},      {"Shrink", Activation},         {"Softmax", Softmax},
    {"Swish", Activation},     {"ThresholdedRelu", Activation}};

}  // namespace opvet::onnx::detail::rules
