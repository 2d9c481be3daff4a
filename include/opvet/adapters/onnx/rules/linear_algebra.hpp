// Matrix products and determinants.
#pragma once

#include "opvet/adapters/onnx/rules/operands.hpp"

namespace opvet::onnx::detail::compute {

inline void Gemm(OpSchema& op, int /*since*/) {
  SetRule(op, [](ShapeContext& c) {
    c.Match(0, IntAttr(c, "transA") != 0 ? "K M" : "M K");
    c.Match(1, IntAttr(c, "transB") != 0 ? "N K" : "K N");
    const Shape product{c.Get("M"), c.Get("N")};
    if (c.ok()) c.SetShape(0, BroadcastTo(c.shape(2), ShapeView(product).Labelled("Y")));
  });
}

inline void MatMul(OpSchema& op, int /*since*/) {
  SetRule(op, [](ShapeContext& c) { c.SetShape(0, MatMulShape(c.shape(0), c.shape(1))); });
}

inline void Einsum(OpSchema& op, int /*since*/) {
  SetRule(op, [](ShapeContext& c) {
    c.SetShape(0, EinsumShape(StringAttr(c, "equation"), c.shapes()));
  });
}

inline void Det(OpSchema& op, int /*since*/) {
  SetRule(op, [](ShapeContext& c) {
    if (c.Match(0, "*batch M M")) c.SetPattern(0, "*batch");
  });
}

inline constexpr Rule kLinearAlgebraRules[] = {
    {"Det", Det}, {"Einsum", Einsum}, {"Gemm", Gemm}, {"MatMul", MatMul}};

}  // namespace opvet::onnx::detail::compute
