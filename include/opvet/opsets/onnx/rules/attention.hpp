// Attention and related operators. Exporters write a head count of 0 to mean absent.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>

#include "opvet/opsets/onnx/rules/attr_limits.hpp"

namespace opvet::onnx::detail::rules {

/// Binds `name` to the size of one head of an input [batch, sequence, heads * size].
inline void BindHeadSize(ShapeContext& c, std::string_view input, std::string_view heads,
                         std::string_view name) {
  c.Bind(name, c.Divide(input, 2, IntAttr(c, heads), heads));
}

inline bool HasHeadCount(ShapeContext& c, std::string_view attr) {
  return IntAttr(c, attr) > 0 || c.Merge(Fail(code::kMissingAttribute, attr,
                                              "is missing, but an input of rank 3 needs it"));
}

/// Binds the sizes of Q, K and V, whose heads are packed into the last axis if `rank` is 3.
inline bool MatchQueryKeyValue(ShapeContext& c, int64_t rank) {
  if (IntAttr(c, "q_num_heads") > 0) c.Bind("q_heads", IntAttr(c, "q_num_heads"));
  if (IntAttr(c, "kv_num_heads") > 0) c.Bind("kv_heads", IntAttr(c, "kv_num_heads"));
  if (rank != 3) {
    c.Match("Q", "batch q_heads q_length head");
    c.Match("K", "batch kv_heads length head");
    c.Match("V", "batch kv_heads length v_head");
  } else if (HasHeadCount(c, "q_num_heads") && HasHeadCount(c, "kv_num_heads")) {
    BindHeadSize(c, "Q", "q_num_heads", "head");
    BindHeadSize(c, "V", "kv_num_heads", "v_head");
    c.Match("Q", "batch q_length _");
    c.Match("K", "batch length kv_heads*head");
    c.Match("V", "batch length _");
  }
  return c.ok() && c.Where("q_heads", MultipleOf(c.Get("kv_heads")));
}

inline void Attention(OpSchema& op, int since) {
  Flags(op, {"is_causal"});
  IntsAtLeast(op, {"q_num_heads", "kv_num_heads"}, 0);
  IntBetween(op, "qk_matmul_output_mode", 0, 3);
  Precision(op, "softmax_precision");
  AddRule(op, since, [](ShapeContext& c, int version) {
    const bool has_past = c.has("past_key");
    const bool has_lengths = version >= 24 && c.has("nonpad_kv_seqlen");
    if (c.has("past_value")) c.Needs("past_key", "`past_value`");
    if (has_past) c.Needs("past_value", "`past_key`");
    if (has_past && c.has("present_value")) c.Needs("present_key", "`present_value`");
    if (has_past && c.has("present_key")) c.Needs("present_value", "`present_key`");
    if (has_past && has_lengths) c.Merge(Excludes("nonpad_kv_seqlen", "`past_key`"));
    for (const char* input : {"Q", "K", "V"}) c.RankBetween(input, 3, 4);
    if (!c.ok() || !c.SameRank("K", "Q") || !c.SameRank("V", "Q") || !c.SameRank("V", "K")) return;

    const int64_t rank =
        (std::max)({c.shape("Q").rank(), c.shape("K").rank(), c.shape("V").rank()});
    if (!MatchQueryKeyValue(c, rank)) return;
    c.Match("past_key", "batch kv_heads past head");
    c.Match("past_value", "batch kv_heads past v_head");
    if (has_lengths && c.Match("nonpad_kv_seqlen", "batch"))
      ElementsUpTo(c, "nonpad_kv_seqlen", c.Get("length"));
    if (!c.ok() || !c.Bind("total", (has_past ? c.Get("past") : 0) + c.Get("length"))) return;

    Shape scores{c.Get("batch"), c.Get("q_heads"), c.Get("q_length"), c.Get("total")};
    // From version 24 a short mask is padded.
    const Dim masked = c.size("attn_mask", -1);
    if (version >= 24 &&
        c.Require(Condition::AtMost(masked, scores[3]) || Condition::Equal(masked, 1)))
      scores[3] = Dim();
    c.BroadcastsTo("attn_mask", ShapeView(scores).Labelled("qk_matmul_output"));
    if (rank == 3) c.SetPattern("Y", "batch q_length q_heads*v_head");
    if (rank == 4) c.SetPattern("Y", "batch q_heads q_length v_head");
    c.SetPattern("present_key", "batch kv_heads total head");
    c.SetPattern("present_value", "batch kv_heads total v_head");
    c.SetPattern("qk_matmul_output", "batch q_heads q_length total");
  });
}

inline void LinearAttention(OpSchema& op, int /*since*/) {
  IntsAtLeast(op, {"q_num_heads", "kv_num_heads", "chunk_size"}, 1);
  OneOf(op, "update_rule", {"linear", "gated", "delta", "gated_delta"});
  AddRule(op, [](ShapeContext& c) {
    const std::string_view rule = StringAttr(c, "update_rule");
    if (rule != "linear" && rule != "delta") c.Needs("decay", "a gated update");
    if (rule != "linear" && rule != "gated") c.Needs("beta", "a delta update");
    c.Where("q_num_heads", MultipleOf(c.Get("kv_num_heads")));
    for (const char* input : {"query", "key", "value"}) c.Match(input, "batch length _");
    if (!c.ok()) return;
    BindHeadSize(c, "query", "q_num_heads", "head");
    BindHeadSize(c, "value", "kv_num_heads", "v_head");
    c.Match("key", "_ _ kv_num_heads*head");
    c.Match("past_state", "batch kv_num_heads head v_head");
    c.Match("decay", "batch length kv_num_heads*head | batch length kv_num_heads");
    c.Match("beta", "batch length #kv_num_heads");
    c.SetPattern("output", "batch length q_num_heads*v_head");
    c.SetPattern("present_state", "batch kv_num_heads head v_head");
  });
}

inline void RotaryEmbedding(OpSchema& op, int /*since*/) {
  Flags(op, {"interleaved"});
  IntsAtLeast(op, {"num_heads", "rotary_embedding_dim"}, 0);
  AddRule(op, [](ShapeContext& c) {
    if (!c.Match("X", "batch length hidden | batch heads length head")) return;
    if (c.shape("X").rank() == 3 && HasHeadCount(c, "num_heads"))
      BindHeadSize(c, "X", "num_heads", "head");
    const char* rotated = IntAttr(c, "rotary_embedding_dim") > 0 ? "rotary_embedding_dim" : "head";
    c.Where(rotated, MultipleOf(Dim(2)));
    c.Where("rotary_embedding_dim", AtMost(c.Get("head")));
    if (!c.ok()) return;
    c.Bind("pairs", FloorDiv(c.Get(rotated), 2));
    if (c.Match("cos_cache", c.has("position_ids") ? "positions pairs" : "batch length pairs")) {
      c.SameShape("sin_cache", "cos_cache");
    }
    if (c.has("position_ids") && c.Match("position_ids", "batch length")) {
      ElementsUpTo(c, "position_ids", c.Get("positions") - 1);
    }
    KeepShape(c);
  });
}

inline void TensorScatter(OpSchema& op, int /*since*/) {
  OneOf(op, "mode", {"linear", "circular"});
  AddRule(op, [](ShapeContext& c) {
    KeepShape(c);
    const ShapeView cache = c.shape("past_cache");
    if (!c.RankAtLeast("past_cache", 2)) return;
    const std::optional<int64_t> axis = c.NormalizeAxis("axis", cache.rank());
    if (!axis || !c.Require(*axis != 0, "axis", "names the batch axis, expected a later one"))
      return;
    Shape update(cache);
    update[*axis] = Dim();
    if (!c.ShapeIs("update", update, "past_cache") ||
        !c.ShapeIs("write_indices", {cache[0]}, "past_cache"))
      return;
    const Dim room = cache[*axis] - c.size("update", *axis);
    if (!c.Require(Condition::AtMost(0, room))) {
      c.Merge(SizeMismatch(code::kDimMismatch, c.shape("update"), *axis,
                           fmt::format("at most {}", cache[*axis]), cache));
    } else {
      ElementsUpTo(c, "write_indices", StringAttr(c, "mode") == "linear" ? room : Dim());
    }
  });
}

inline constexpr Rule kAttentionRules[] = {{"Attention", Attention},
                                           {"LinearAttention", LinearAttention},
                                           {"RotaryEmbedding", RotaryEmbedding},
                                           {"TensorScatter", TensorScatter}};

}  // namespace opvet::onnx::detail::rules
