// Matrix products, distances and attention.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "opvet/opsets/aten/rules/dtypes.hpp"

namespace opvet::aten::detail::rules {

/// The product of two inputs, which have one dtype.
inline void Product(ShapeContext& c, PortRef a, PortRef b) {
  DType dtype = Has(c, "out_dtype") ? c.attrs().Get<DType>("out_dtype") : DTypeOf(c, a);
  // A product of batches compares the dtypes only if it has something to multiply.
  const bool is_batched = c.shape(b).rank() > 2 && !c.Declares("beta");
  if (!is_batched || !(IsEmpty(c.shape(a)) || IsEmpty(c.shape(b)))) {
    SameDType(c, b, a);
  } else if (DTypeOf(c, a) != DTypeOf(c, b)) {
    dtype = DType::kUnknown;
  }
  SetResult(c, dtype, MatMulShape(c.shape(a), c.shape(b)));
}

/// The same for inputs from `first` on, which match these patterns.
inline bool Product(ShapeContext& c, size_t first, const Pattern& a, const Pattern& b) {
  if (c.Match(first, a) && c.Match(first + 1, b)) Product(c, first, first + 1);
  return c.ok();
}

inline void Matmul(ShapeContext& c) { Product(c, "self", "other"); }
inline void Mm(ShapeContext& c) { Product(c, 0, "m k", "k n"); }
inline void Bmm(ShapeContext& c) { Product(c, 0, "b m k", "b k n"); }
inline void Mv(ShapeContext& c) { Product(c, 0, "m k", "k"); }
inline void Dot(ShapeContext& c) { Product(c, 0, "k", "k"); }

/// `self` is added to the result.
inline void AddSelf(ShapeContext& c) {
  if (!c.ok()) return;
  if (!c.Declares("out_dtype")) SameDType(c, "self", 1);
  c.BroadcastsTo("self", ShapeView(c.output(0).shape).Labelled("return"));
}

inline void Addmm(ShapeContext& c) {
  if (Product(c, 1, "m k", "k n")) AddSelf(c);
}

inline void Addmv(ShapeContext& c) {
  if (Product(c, 1, "m k", "k")) AddSelf(c);
}

inline void Baddbmm(ShapeContext& c) {
  if (Product(c, 1, "b m k", "b k n")) AddSelf(c);
}

inline void Addbmm(ShapeContext& c) {
  if (Product(c, 1, "b m k", "b k n") && c.SetPattern(0, "m n")) AddSelf(c);
}

inline void Outer(ShapeContext& c) {
  if (!c.Match("self", "m") || !c.Match("vec2", "n")) return;
  SetResult(c, Promoted(c, {"self", "vec2"}), Shape{c.Get("m"), c.Get("n")});
}

inline void Linear(ShapeContext& c) {
  const ShapeView input = c.shape("input");
  const ShapeView weight = c.shape("weight");
  SameDType(c, "weight", "input");
  if (!c.RankAtLeast("input", 1) || !c.RankBetween("weight", 1, 2)) return;
  if (!AxisIs(c, weight, -1, input[input.rank() - 1], input)) return;
  const Shape shape = Joined(Leading(input, 1), Leading(weight, 1));
  SetLikeInput(c, shape);
  if (!c.has("bias")) return;
  // A matrix goes through `addmm`. Other ranks may add the bias afterwards, which converts it.
  const bool is_fused = input.rank() == 2;
  if (is_fused) c.RankIs("weight", 2);
  if (is_fused || !CanCast(c.dtype("bias"), c.dtype("input"))) SameDType(c, "bias", "input");
  const bool is_one_row = input.rank() == 1 && c.shape("bias").rank() == 2;
  c.BroadcastsTo("bias", ShapeView(is_one_row ? Joined({1}, shape) : shape).Labelled("return"));
}

inline void Bilinear(ShapeContext& c) {
  c.Match("input1", "*batch m");
  c.Match("input2", "*batch n");
  c.Match("weight", "features m n");
  c.Match("bias", "features");
  c.output(0).dtype = Promoted(c, {"input1", "bias"});
  if (SameDTypes(c, {"input2", "weight"}, "input1") && c.ok()) c.SetPattern(0, "*batch features");
}

/// Whether the operands' subscripts `terms` and the result's, as in "ij,jk->ik", make one matrix
/// product.
inline bool IsOneProduct(const ShapeContext& c, const std::vector<std::string_view>& terms,
                         std::string_view result) {
  bool has_sum = false;
  for (size_t i = 0; i < 2 && terms.size() == 2; ++i) {
    for (const char letter : terms[i]) {
      if (result.find(letter) != std::string_view::npos) continue;
      const size_t axis = terms[1 - i].find(letter);
      if (axis == std::string_view::npos || !IsAtMost(2, c.size(1 - i, static_cast<int64_t>(axis))))
        return false;
      has_sum = true;
    }
  }
  return has_sum;
}

/// A sum widens integers, and a matrix product needs one dtype. Which of them PyTorch uses depends
/// on the order of contraction, so only the plain cases are told.
inline DType EinsumType(ShapeContext& c, std::string_view equation) {
  const DType first = DTypeOf(c, 0);
  const size_t arrow = equation.find("->");
  if (arrow != std::string_view::npos && equation.find_first_of(". ") == std::string_view::npos) {
    const std::vector<std::string_view> terms = Split(equation.substr(0, arrow), ',');
    const std::string_view result = equation.substr(arrow + 2);
    if (IsOneProduct(c, terms, result)) return SameDType(c, 1, 0) ? first : DType::kUnknown;
    if (terms.size() == 1 && c.shapes("tensors").size() == 1 && kIntegralTypes.contains(first)) {
      return terms[0].find_first_not_of(result) == std::string_view::npos ? first : DType::kInt64;
    }
  }
  for (size_t i = 0; i < c.shapes("tensors").size(); ++i) {
    if (DTypeOf(c, i) != first) return DType::kUnknown;
  }
  return (kInexactTypes | DType::kInt64).contains(first) ? first : DType::kUnknown;
}

inline void Einsum(ShapeContext& c) {
  const std::string_view equation = String(c, "equation");
  if (c.SetShape(0, EinsumShape(equation, c.shapes("tensors"), {/*sum_ellipsis=*/true}))) {
    c.output(0).dtype = EinsumType(c, equation);
  }
}

inline void Cdist(ShapeContext& c) {
  const ShapeView x1 = c.shape("x1");
  const ShapeView x2 = c.shape("x2");
  DTypeIn(c, "x1", kFloatingTypes);
  DTypeIn(c, "x2", kFloatingTypes);
  IsNonNegative(c, "p");
  if (c.has("compute_mode")) c.Value("compute_mode", Int(c, "compute_mode"), Between(0, 2));
  if (!c.Match("x1", "... m k") || !c.Match("x2", "... n k")) return;
  if (!IsEmpty(x1) && !IsEmpty(x2)) SameDType(c, "x2", "x1");
  const std::optional<Shape> batch = c.Take(Broadcast(Leading(x1, 2), Leading(x2, 2)));
  if (batch) SetLikeInput(c, Joined(*batch, {c.Get("m"), c.Get("n")}));
}

/// With fewer than two rows, nothing else is looked at.
inline void PdistForward(ShapeContext& c) {
  if (!c.RankAtLeast("self", 1)) return;
  const Dim rows = c.size("self", 0);
  if (IsAtMost(2, rows) && c.RankAtLeast("self", 2)) HasKernel(c, "self", kFloatingTypes);
  SetLikeInput(c, Shape{FloorDiv(rows * (rows - 1), 2)});
}

inline void Pdist(ShapeContext& c) {
  if (c.RankIs("self", 2) && IsNonNegative(c, "p")) PdistForward(c);
}

/// The leading axes of `key` or `value`. With grouped queries, its heads are repeated to match.
inline Shape AttentionBatch(ShapeContext& c, std::string_view port) {
  Shape batch(Leading(c.shape(port), 2));
  if (!Flag(c, "enable_gqa") || !c.RankAtLeast("query", 3) || !c.RankAtLeast(port, 3)) return batch;
  const Dim heads = c.size("query", -3);
  if (heads != c.size(port, -3) && AxisAtLeast(c, c.shape(port), -3, 1)) {
    DivideAxis(c, c.shape("query"), -3, c.size(port, -3));
  }
  return WithSize(batch, batch.rank() - 1, heads);
}

inline void Attention(ShapeContext& c) {
  const ShapeView query = c.shape("query");
  HasKernel(c, "query", kFloatingTypes);
  SameDTypes(c, {"key", "value"}, "query");
  if (DTypeOf(c, "attn_mask") != DTypeOf(c, "query")) {
    DTypeIn(c, "attn_mask", {DType::kBool, DType::kFloat32, c.dtype("query")});
  }
  if (!c.RankAtLeast("query", 2) || !c.RankAtLeast("key", 2) || !c.RankAtLeast("value", 2)) return;
  if (IsEmpty(query) || IsEmpty(c.shape("key")) || IsEmpty(c.shape("value"))) {
    return SetLikeInput(c, Joined(Leading(query, 1), {c.size("value", -1)}));  // all zeros
  }
  c.Value("dropout_p", Real(c, "dropout_p").value_or(0), AtMost(1));
  if (!c.Match("query", "... L E") || !c.Match("key", "... S E") || !c.Match("value", "... S V")) {
    return;
  }
  const Shape keys = AttentionBatch(c, "key");
  const Shape values = AttentionBatch(c, "value");
  const auto heads = c.Take(Broadcast(Leading(query, 2), ShapeView(keys).Labelled("key")));
  if (!heads || !c.ok()) return;
  const Shape scores = Joined(*heads, {c.Get("L"), c.Get("S")});
  if (c.has("attn_mask")) c.BroadcastsTo("attn_mask", ShapeView(scores).Labelled("query @ key.mT"));
  const auto batch =
      c.Take(Broadcast(ShapeView(*heads).Labelled("query"), ShapeView(values).Labelled("value")));
  if (batch) SetLikeInput(c, Joined(*batch, {c.Get("L"), c.Get("V")}));
}

/// With the log-sum-exp of each row of scores.
inline void FlashAttentionForCpu(ShapeContext& c) {
  SameDTypes(c, {"key", "value"}, "query");
  if (!c.Match("query", "B H L E") || !c.Match("key", "_ _ S E") || !c.Match("value", "_ _ S E"))
    return;
  KeepInput(c);
  const DType dtype = DTypeOf(c, "query");
  SetResult(c, 1, kReducedFloats.contains(dtype) ? DType::kFloat32 : dtype,
            Shape(Leading(c.shape("query"), 1)));
}

inline constexpr RuleRow kLinearAlgebraRules[] = {
    {"matmul linalg_matmul", Matmul},
    {"mm", Mm},
    {"bmm", Bmm},
    {"mv", Mv},
    {"dot vdot", Dot},
    {"addmm _addmm_activation", Addmm},
    {"addmv", Addmv},
    {"baddbmm", Baddbmm},
    {"addbmm", Addbmm},
    {"outer ger", Outer},
    {"linear", Linear},
    {"bilinear", Bilinear},
    {"einsum.default", Einsum},
    {"cdist _cdist_forward", Cdist},
    {"pdist", Pdist},
    {"_pdist_forward", PdistForward},
    {"scaled_dot_product_attention", Attention},
    {"_scaled_dot_product_flash_attention_for_cpu", FlashAttentionForCpu},
};

}  // namespace opvet::aten::detail::rules
