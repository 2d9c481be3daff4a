// Quantization, and the operators that compute on quantized tensors.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "opvet/opsets/onnx/rules/convolution.hpp"

namespace opvet::onnx::detail::rules {

inline bool MayBeOneElement(const ShapeView& shape) {
  return shape.rank() < 1 || (shape.rank() == 1 && !Conflict(shape[0], 1));
}

/// A zero point has the shape of its scale; a scalar and a one-element vector count as equal.
inline void CheckZeroPoint(ShapeContext& c, size_t zero_point, size_t scale) {
  if (!MayBeOneElement(c.shape(zero_point)) || !MayBeOneElement(c.shape(scale))) {
    SameShape(c, zero_point, scale);
  }
}

/// An input holds one value, or one for each index along `axis` of the input `origin`.
inline bool PerTensorOrAxis(ShapeContext& c, size_t input, size_t origin, int64_t axis) {
  return MayBeOneElement(c.shape(input)) || ShapeIs(c, input, {SizeAt(c, origin, axis)}, origin);
}

/// Checks the scale's shape for per-tensor, per-axis or blocked quantization of `x`.
inline bool CheckGranularity(ShapeContext& c, int version) {
  if (version < 13) return OneElement(c, 1);
  const int64_t block = IntAttr(c, "block_size");
  if (block == 0 && !RankBetween(c, 1, 0, 1)) return false;
  if (block == 0 && MayBeOneElement(c.shape(1))) return true;
  const std::optional<int64_t> axis = Axis(c);
  if (!axis) return c.ok();
  if (block == 0) return PerTensorOrAxis(c, 1, 0, *axis);
  Shape blocks(c.shape(0));
  const int64_t size = blocks[*axis].size();
  blocks[*axis] = size < 0 ? Dim() : Dim(size / block + (size % block == 0 ? 0 : 1));
  return ShapeIs(c, 1, blocks, 0);
}

inline void QuantizationAttrs(OpSchema& op) {
  Flags(op, {"saturate"});
  IntsAtLeast(op, {"block_size"}, 0);
  Precision(op, "precision");
}

inline void QuantizeLinear(OpSchema& op, int since) {
  QuantizationAttrs(op);
  SetRule(op, since, [](ShapeContext& c, int version) {
    if (CheckGranularity(c, version)) CheckZeroPoint(c, 2, 1);
    KeepShape(c);
    if (IntAttr(c, "output_dtype") == 0) {
      if (!c.has_input(2)) c.output(0).dtype = DType::kUInt8;
    } else if (SetDTypeFrom(c, "output_dtype") && c.dtype(2) != DType::kUnknown &&
               c.dtype(2) != c.output(0).dtype) {
      c.Merge(DTypeMismatch("y_zero_point", c.dtype(2), c.output(0).dtype, "output_dtype"));
    }
  });
}

inline void DequantizeLinear(OpSchema& op, int since) {
  QuantizationAttrs(op);
  SetRule(op, since, [](ShapeContext& c, int version) {
    if (CheckGranularity(c, version)) CheckZeroPoint(c, 2, 1);
    if (c.dtype(0) == DType::kInt32) ElementsBetween(c, 2, 0, 0);
    KeepShape(c);
    if (IntAttr(c, "output_dtype") != 0) {
      SetDTypeFrom(c, "output_dtype");
    } else if (version >= 23) {
      c.output(0).dtype = c.dtype(1);
    }
  });
}

inline void DynamicQuantizeLinear(OpSchema& op, int /*since*/) {
  SetRule(op, [](ShapeContext& c) {
    KeepShape(c);
    c.output(1).shape = c.output(2).shape = Shape{};
  });
}

/// A scale or zero point of the input `matrix` is per-tensor, or else per-row (`kept` is -2) or
/// per-column (-1).
inline bool PerTensorRowOrCol(ShapeContext& c, size_t input, size_t matrix, int64_t kept) {
  Shape lines(c.shape(matrix));
  if (!lines.has_rank()) return true;
  if (lines.rank() < 2) return OneElement(c, input);
  if (c.shape(input).rank() < 2) return PerTensorOrAxis(c, input, matrix, kept);
  lines[lines.rank() - (kept == -1 ? 2 : 1)] = 1;
  return BroadcastsTo(c, input, ShapeView(lines).Labelled(kept == -1 ? "columns" : "rows"));
}

inline void MatMulInteger(OpSchema& op, int /*since*/) {
  SetRule(op, [](ShapeContext& c) {
    if (!c.SetShape(0, MatMulShape(c.shape(0), c.shape(1)))) return;
    PerTensorRowOrCol(c, 2, 0, -2);
    PerTensorRowOrCol(c, 3, 1, -1);
  });
}

inline void QLinearMatMul(OpSchema& op, int /*since*/) {
  SetRule(op, [](ShapeContext& c) {
    if (!c.SetShape(0, MatMulShape(c.shape(0), c.shape(3)))) return;
    if (PerTensorRowOrCol(c, 1, 0, -2)) CheckZeroPoint(c, 2, 1);
    if (PerTensorRowOrCol(c, 4, 3, -1)) CheckZeroPoint(c, 5, 4);
    if (OneElement(c, 6)) OneElement(c, 7);
  });
}

inline void ConvInteger(OpSchema& op, int /*since*/) {
  ConvAttrs(op);
  SetRule(op, [](ShapeContext& c) {
    OneElement(c, 2);
    if (Convolve(c, /*weight=*/1, /*bias=*/c.input_count())) PerTensorOrAxis(c, 3, 1, 0);
  });
}

inline void QLinearConv(OpSchema& op, int /*since*/) {
  ConvAttrs(op);
  SetRule(op, [](ShapeContext& c) {
    if (!Convolve(c, /*weight=*/3, /*bias=*/8)) return;
    for (const size_t input : {1U, 2U, 6U, 7U}) OneElement(c, input);
    for (const size_t input : {4U, 5U}) PerTensorOrAxis(c, input, 3, 0);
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
