// Mixtures of experts. Each expert widens a token from `hidden` to `inter` values with fc1, which
// fc3 may gate, and narrows it again with fc2.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string>
#include <string_view>

#include "opvet/opsets/onnxruntime/rules/rule.hpp"

namespace opvet::onnx::detail::rules::runtime {

inline void ExpertAttrs(OpSchema& op) {
  OneOf(op, "activation_type", {"relu", "gelu", "silu", "swiglu", "identity"});
  Counts(op, {"k"}, 0);
  Flags(op, {"normalize_routing_weights", "use_sparse_mixer"});
  IntBetween(op, "swiglu_fusion", 0, 2);
}

/// Older models declare each weight as [experts, in, out] rather than [experts, out, in]. If fc2 is
/// square, only an fc1 with two `branches` tells.
inline bool HasLegacyLayout(const ShapeContext& c, const Dim& hidden, int64_t pack,
                            int64_t branches) {
  const Dim rows = c.size("fc2_experts_weights", 1);
  if (c.size("fc2_experts_weights", 2) * pack != hidden) return false;
  return rows != hidden || (branches == 2 && c.size("fc1_experts_weights", 1) == hidden);
}

/// Binds `experts`, `hidden`, `inter` and `fc1_width`. An element of a weight packs
/// `pack` values. False also if too little is known to tell the weights' layout.
inline bool MatchExperts(ShapeContext& c, int64_t pack) {
  KeepShape(c);
  if (!c.RankBetween("input", 2, 3) || !c.Match("input", "... hidden")) return false;
  const ShapeView input = c.shape("input");
  c.Bind("tokens", input.has_rank() ? CountOf(input.Axes(0, input.rank() - 1)) : Dim());
  if (!c.Match("router_probs", "tokens experts")) return false;
  for (const char* weights : {"fc1_experts_weights", "fc2_experts_weights", "fc3_experts_weights"})
    c.Match(weights, "experts _ _");
  if (!c.ok() || !c.Where("k", AtMost(c.Get("experts")))) return false;
  c.OnlyWarn([&] { c.Where("k", AtLeast(1)); });
  if (c.has("fc3_experts_bias")) c.Needs("fc3_experts_weights", "`fc3_experts_bias`");
  if (!c.Get("hidden").is_known() || !CountOf(c.shape("fc2_experts_weights")).is_known())
    return false;

  // Without an fc3, SwiGLU's fc1 computes both the gate and the value.
  const bool is_fused =
      StringAttr(c, "activation_type") == "swiglu" && !c.has("fc3_experts_weights");
  const int64_t branches = is_fused ? 2 : 1;
  const bool is_legacy = HasLegacyLayout(c, c.Get("hidden"), pack, branches);
  c.Bind("pack", pack);
  if (!c.Match("fc2_experts_weights", is_legacy ? "_ inter hidden/pack" : "_ hidden inter/pack"))
    return false;
  c.Bind("fc1_width", c.Get("inter") * branches);
  if (!c.Match("fc1_experts_weights",
               is_legacy ? "_ hidden fc1_width/pack" : "_ fc1_width hidden/pack"))
    return false;
  c.Match("fc3_experts_weights", is_legacy ? "_ hidden inter/pack" : "_ inter hidden/pack");
  c.Match("fc1_experts_bias", "experts fc1_width");
  c.Match("fc2_experts_bias", "experts hidden");
  c.Match("fc3_experts_bias", "experts inter");
  return c.ok();
}

inline void MoE(OpSchema& op, int /*since*/) {
  ExpertAttrs(op);
  AddRule(op, [](ShapeContext& c) { MatchExperts(c, /*pack=*/1); });
}

/// The scales of fc1 decide for every layer. One block to a row counts as no blocks.
inline bool HasScalesInBlocks(const ShapeContext& c) {
  return IsSet(c, "block_size") && c.shape("fc1_scales").rank() == 3 &&
         c.size("fc1_scales", 2) != 1;
}

/// The scales and zero points of a layer from `in` to `out` values: one for each of its rows, or
/// for each block of a row. Zero points are packed as the weights are.
inline void CheckExpertScales(ShapeContext& c, std::string_view layer, const Dim& in,
                              const Dim& out) {
  const std::string weights = fmt::format("{}_experts_weights", layer);
  const std::string scales = fmt::format("{}_scales", layer);
  const std::string zero_points = fmt::format("{}_zero_points", layer);
  const Dim experts = c.Get("experts");
  const Dim pack = c.Get("pack");
  if (HasScalesInBlocks(c)) {
    const Dim blocks = CeilDiv(in, IntAttr(c, "block_size"));
    if (c.ShapeIs(scales, {experts, out, blocks}, weights))
      c.ShapeIs(zero_points, {experts, out, CeilDiv(blocks, pack)}, scales);
    return;
  }
  const Shape rows = c.shape(scales).rank() == 3 ? Shape{experts, out, 1} : Shape{experts, out};
  if (c.ShapeIs(scales, rows, weights))
    c.ShapeIs(zero_points, {experts, CeilDiv(out, pack)}, scales);
}

inline void QMoE(OpSchema& op, int /*since*/) {
  ExpertAttrs(op);
  IntOneOf(op, "expert_weight_bits", {4, 8});
  AddRule(op, [](ShapeContext& c) {
    if (IsSet(c, "block_size") && !CheckBlockSize(c)) return;
    c.AllOrNone({"fc3_experts_weights", "fc3_scales"});
    if (!MatchExperts(c, /*pack=*/8 / IntAttr(c, "expert_weight_bits"))) return;
    c.Match("router_weights", "tokens experts");
    if (!CountOf(c.shape("fc1_scales")).is_known()) return;
    CheckExpertScales(c, "fc1", c.Get("hidden"), c.Get("fc1_width"));
    CheckExpertScales(c, "fc2", c.Get("inter"), c.Get("hidden"));
    CheckExpertScales(c, "fc3", c.Get("hidden"), c.Get("inter"));
  });
}

inline constexpr Rule kExpertRules[] = {{"MoE", MoE}, {"QMoE", QMoE}};

}  // namespace opvet::onnx::detail::rules::runtime
