// Quantization, and the elementwise operators on quantized tensors.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "opvet/opsets/onnx/rules/quantization.hpp"
#include "opvet/opsets/onnxruntime/rules/rule.hpp"

namespace opvet::onnx::detail::rules::runtime {

/// Inputs 1 and 2 are the scale and the zero point of `x`, per tensor or along `axis`.
inline void InferLinearQuantization(ShapeContext& c) {
  KeepShape(c);
  if (!c.RankBetween(1, 0, 1)) return;
  if (!MayBeOneElement(c.shape(1)) && c.shape("x").has_rank()) {
    const int64_t given = c.attrs().GetOr("axis", int64_t{1});
    const std::optional<int64_t> axis = c.Take(NormalizeAxis(given, c.shape("x").rank()));
    if (!axis || !PerTensorOrAxis(c, 1, "x", *axis)) return;
  }
  CheckZeroPoint(c, 2, 1);
}

inline void QuantizeLinear(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    InferLinearQuantization(c);
    if (!c.has("y_zero_point")) c.output("y").dtype = DType::kUInt8;
  });
}

inline void DequantizeLinear(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    InferLinearQuantization(c);
    if (c.dtype("x") == DType::kInt32) ElementsUpTo(c, "x_zero_point", 0);
  });
}

inline void QLinearUnary(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    OneElementEach(c, {"X_scale", "X_zero_point", "Y_scale", "Y_zero_point"});
    KeepShape(c);
  });
}

/// The signature has the zero points optional, but the runtime loads no node without the inputs'.
inline void QLinearBinary(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    for (const char* input :
         {"A_scale", "A_zero_point", "B_scale", "B_zero_point", "C_scale", "C_zero_point"})
      c.RankIs(input, 0);
    for (const char* input : {"A_zero_point", "B_zero_point"}) c.Needs(input, "ONNX Runtime");
    SetBroadcastShape(c, c.shape("A"), c.shape("B"));
  });
}

/// For scales and zero points of which the kernel reads the first element, whatever follows.
inline void ShouldBeOneElement(ShapeContext& c, std::initializer_list<PortRef> inputs) {
  c.OnlyWarn([&] { OneElementEach(c, inputs); });
}

inline void QLinearSoftmax(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    c.NormalizeAxis("axis", c.shape("X").rank());
    ShouldBeOneElement(c, {"X_scale", "x_zero_point", "y_scale", "y_zero_point"});
    KeepShape(c);
  });
}

inline void QLinearWhere(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    ShouldBeOneElement(
        c, {"x_scale", "x_zero_point", "y_scale", "y_zero_point", "z_scale", "z_zero_point"});
    c.SetShape("Z", BroadcastAll({c.shape("condition"), c.shape("X"), c.shape("Y")}));
  });
}

/// The list `inputs` holds a tensor, its scale and its zero point for each part.
inline void QLinearConcat(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    const size_t first = c.input_index("inputs");
    if (const size_t count = c.input_count() - first; count % 3 != 0) {
      c.Merge(Mismatch(
          code::kWrongInputCount, "inputs", "has {2}, expected {1}",
          {count, "a tensor, a scale and a zero point for each part", Plural(count, "value")}));
      return;
    }
    const auto has_dtype_of = [&](size_t input, std::string_view origin) {
      const std::string name = c.input_name(input);
      if (!c.has_input(input)) c.Merge(Fail(code::kMissingTensor, name, "is missing"));
      SameDType(c, name, c.dtype(input), c.dtype(origin), origin);
    };
    std::vector<ShapeView> parts;
    ShouldBeOneElement(c, {"Y_scale", "Y_zero_point"});
    for (size_t i = first; i < c.input_count(); i += 3) {
      has_dtype_of(i, "Y_zero_point");
      has_dtype_of(i + 1, "Y_scale");
      has_dtype_of(i + 2, "Y_zero_point");
      ShouldBeOneElement(c, {i + 1, i + 2});
      parts.push_back(c.shape(i));
    }
    c.SetShape("Y", ConcatShape(parts, c.axis("axis")));
  });
}

inline constexpr Rule kQuantizationRules[] = {
    {"DequantizeLinear", DequantizeLinear}, {"QLinearAdd", QLinearBinary},
    {"QLinearConcat", QLinearConcat},       {"QLinearLeakyRelu", QLinearUnary},
    {"QLinearMul", QLinearBinary},          {"QLinearSigmoid", QLinearUnary},
    {"QLinearSoftmax", QLinearSoftmax},     {"QLinearWhere", QLinearWhere},
    {"QuantizeLinear", QuantizeLinear}};

}  // namespace opvet::onnx::detail::rules::runtime
