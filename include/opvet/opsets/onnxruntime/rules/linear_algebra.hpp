// Matrix products that are fused with a transposition or an activation, and their kin.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "opvet/opsets/onnx/rules/linear_algebra.hpp"
#include "opvet/opsets/onnxruntime/rules/rule.hpp"

namespace opvet::onnx::detail::rules::runtime {

/// A factor as it is multiplied: `moves_batch` puts its first axis after the batch axes, and then
/// `transposes` swaps the last two. A vector stays as it is.
inline Shape Oriented(ShapeView factor, bool moves_batch, bool transposes) {
  if (factor.rank() < 2) return Shape(factor);
  const int64_t last = factor.rank() - 1;
  Shape out = moves_batch ? WithAxis(WithoutAxis(factor, 0), last - 1, factor[0]) : Shape(factor);
  if (transposes) std::swap(out[last - 1], out[last]);
  return out;
}

inline void FusedMatMul(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    const bool moves_a = IntAttrOr(c, "transBatchA", 0) != 0;
    const bool moves_b = IntAttrOr(c, "transBatchB", 0) != 0;
    if ((moves_a || moves_b) && !(c.RankAtLeast("A", 3) && c.SameRank("B", "A"))) return;
    const Shape a = Oriented(c.shape("A"), moves_a, IsSet(c, "transA"));
    const Shape b = Oriented(c.shape("B"), moves_b, IsSet(c, "transB"));
    const char* a_label = moves_a || IsSet(c, "transA") ? "transposed(A)" : "A";
    const char* b_label = moves_b || IsSet(c, "transB") ? "transposed(B)" : "B";
    c.SetShape("Y", MatMulShape(ShapeView(a).Labelled(a_label), ShapeView(b).Labelled(b_label)));
  });
}

inline void FusedGemm(OpSchema& op, int since) {
  OneOf(op, "activation",
        {"Celu", "Elu", "HardSigmoid", "LeakyRelu", "ParametricSoftplus", "Relu", "ScaledTanh",
         "Selu", "Sigmoid", "Softplus", "Softsign", "Tanh", "ThresholdedRelu"});
  Gemm(op, since);
  AddRule(op, [](ShapeContext& c) {
    if (!c.Needs("activation", "a fused op")) return;
    // The activation's attributes have no defaults here.
    const std::string_view name = StringAttr(c, "activation");
    const std::string cause = fmt::format(R"("{}")", name);
    if (!InEnum({"Relu", "Sigmoid", "Softplus", "Softsign", "Tanh"})(name))
      c.Needs("activation_alpha", cause);
    if (InEnum({"HardSigmoid", "ParametricSoftplus", "ScaledTanh"})(name))
      c.Needs("activation_beta", cause);
    if (name == "Selu") c.Needs("activation_gamma", cause);
  });
}

inline void GemmFastGelu(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    if (c.SetShape("Y", MatMulShape(c.shape("X"), c.shape("W"))))
      c.ShapeIs("bias", {c.size("W", -1)}, "W");
  });
}

inline void CDist(OpSchema& op, int /*since*/) {
  OneOf(op, "metric", {"euclidean", "sqeuclidean"});
  AddRule(op, [](ShapeContext& c) {
    c.Match("A", "M features");
    c.Match("B", "N features");
    c.SetPattern("C", "M N");
  });
}

inline void Inverse(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    if (c.Match("X", "*batch M M")) KeepShape(c);
  });
}

inline constexpr Rule kLinearAlgebraRules[] = {{"CDist", CDist},
                                               {"FusedGemm", FusedGemm},
                                               {"FusedMatMul", FusedMatMul},
                                               {"FusedMatMulActivation", FusedMatMul},
                                               {"GemmFastGelu", GemmFastGelu},
                                               {"Inverse", Inverse},
                                               {"TransposeMatMul", FusedMatMul}};

}  // namespace opvet::onnx::detail::rules::runtime
