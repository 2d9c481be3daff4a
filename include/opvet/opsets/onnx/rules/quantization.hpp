// Quantization, and the operators that compute on quantized tensors.
#pragma once

#include <cstdint>
#include <optional>

#include "opvet/opsets/onnx/rules/convolution.hpp"

namespace opvet::onnx::detail::rules {

inline bool MayBeOneElement(const ShapeView& shape) {
  return shape.rank() < 1 || (shape.rank() == 1 && !Conflict(shape[0], 1));
}

/// A zero point has the shape of its scale; a scalar and a one-element vector count as equal.
inline void CheckZeroPoint(ShapeContext& c, PortRef zero_point, PortRef scale) {
  if (!MayBeOneElement(c.shape(zero_point)) || !MayBeOneElement(c.shape(scale)))
    c.SameShape(zero_point, scale);
}

/// An input holds one value, or one for each index along `axis` of the input `origin`.
inline bool PerTensorOrAxis(ShapeContext& c, PortRef input, PortRef origin, int64_t axis) {
  return MayBeOneElement(c.shape(input)) || c.ShapeIs(input, {c.size(origin, axis)}, origin);
}

/// Checks the scale's shape for per-tensor, per-axis or blocked quantization of `x`.
inline bool CheckGranularity(ShapeContext& c, int version, PortRef scale) {
  if (version < 13) return c.OneElement(scale);
  const int64_t block = IntAttrOr(c, "block_size", 0);
  if (block == 0 && !c.RankBetween(scale, 0, 1)) return false;
  if (block == 0 && MayBeOneElement(c.shape(scale))) return true;
  const std::optional<int64_t> axis = c.NormalizeAxis("axis", c.shape("x").rank());
  if (!axis) return c.ok();
  if (block == 0) return PerTensorOrAxis(c, scale, "x", *axis);
  Shape blocks(c.shape("x"));
  blocks[*axis] = CeilDiv(blocks[*axis], block);
  return c.ShapeIs(scale, blocks, "x");
}

inline void QuantizationAttrs(OpSchema& op) {
  Flags(op, {"saturate"});
  IntsAtLeast(op, {"block_size"}, 0);
  Precision(op, "precision");
}

inline void QuantizeLinear(OpSchema& op, int since) {
  QuantizationAttrs(op);
  AddRule(op, since, [](ShapeContext& c, int version) {
    if (CheckGranularity(c, version, "y_scale")) CheckZeroPoint(c, "y_zero_point", "y_scale");
    KeepShape(c);
    if (IntAttrOr(c, "output_dtype", 0) == 0) {
      if (!c.has("y_zero_point")) c.output("y").dtype = DType::kUInt8;
    } else if (SetDTypeFrom(c, "output_dtype")) {
      SameDType(c, "y_zero_point", c.dtype("y_zero_point"), c.output("y").dtype, "output_dtype");
    }
  });
}

inline void DequantizeLinear(OpSchema& op, int since) {
  QuantizationAttrs(op);
  AddRule(op, since, [](ShapeContext& c, int version) {
    if (CheckGranularity(c, version, "x_scale")) CheckZeroPoint(c, "x_zero_point", "x_scale");
    if (c.dtype("x") == DType::kInt32) ElementsUpTo(c, "x_zero_point", 0);
    KeepShape(c);
    if (IntAttrOr(c, "output_dtype", 0) != 0) {
      SetDTypeFrom(c, "output_dtype");
    } else if (version >= 23) {
      c.output("y").dtype = c.dtype("x_scale");
    }
  });
}

inline void DynamicQuantizeLinear(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    KeepShape(c);
    c.output("y_scale").shape = c.output("y_zero_point").shape = Shape{};
  });
}

/// A scale or zero point of the input `matrix` is per-tensor, or else per-row (`kept` is -2) or
/// per-column (-1).
inline bool PerTensorRowOrCol(ShapeContext& c, PortRef input, PortRef matrix, int64_t kept) {
  Shape lines(c.shape(matrix));
  if (!lines.has_rank()) return true;
  if (lines.rank() < 2) return c.OneElement(input);
  if (c.shape(input).rank() < 2) return PerTensorOrAxis(c, input, matrix, kept);
  lines[lines.rank() - (kept == -1 ? 2 : 1)] = 1;
  return c.BroadcastsTo(input, ShapeView(lines).Labelled(kept == -1 ? "columns" : "rows"));
}

inline void MatMulInteger(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    if (!c.SetShape("Y", MatMulShape(c.shape("A"), c.shape("B")))) return;
    PerTensorRowOrCol(c, "a_zero_point", "A", -2);
    PerTensorRowOrCol(c, "b_zero_point", "B", -1);
  });
}

inline void QLinearMatMul(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    if (!c.SetShape("y", MatMulShape(c.shape("a"), c.shape("b")))) return;
    if (PerTensorRowOrCol(c, "a_scale", "a", -2)) CheckZeroPoint(c, "a_zero_point", "a_scale");
    if (PerTensorRowOrCol(c, "b_scale", "b", -1)) CheckZeroPoint(c, "b_zero_point", "b_scale");
    if (c.OneElement("y_scale")) c.OneElement("y_zero_point");
  });
}

inline void ConvInteger(OpSchema& op, int /*since*/) {
  ConvAttrs(op);
  AddRule(op, [](ShapeContext& c) {
    c.OneElement("x_zero_point");
    if (Convolve(c, c.shape("x"), c.shape("w"), ShapeView::UnknownRank()))
      PerTensorOrAxis(c, "w_zero_point", "w", 0);
  });
}

inline void QLinearConv(OpSchema& op, int /*since*/) {
  ConvAttrs(op);
  AddRule(op, [](ShapeContext& c) {
    if (!Convolve(c, c.shape("x"), c.shape("w"), c.shape("B"))) return;
    for (const char* input : {"x_scale", "x_zero_point", "y_scale", "y_zero_point"})
      c.OneElement(input);
    for (const char* input : {"w_scale", "w_zero_point"}) PerTensorOrAxis(c, input, "w", 0);
  });
}

inline constexpr Rule kQuantizationRules[] = {{"ConvInteger", ConvInteger},
                                              {"DequantizeLinear", DequantizeLinear},
                                              {"DynamicQuantizeLinear", DynamicQuantizeLinear},
                                              {"MatMulInteger", MatMulInteger},
                                              {"QLinearConv", QLinearConv},
                                              {"QLinearMatMul", QLinearMatMul},
                                              {"QuantizeLinear", QuantizeLinear}};

}  // namespace opvet::onnx::detail::rules
