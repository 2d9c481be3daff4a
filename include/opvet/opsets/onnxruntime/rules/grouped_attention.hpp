// Attention in which groups of query heads share a key and a value, and rotary embeddings.
#pragma once

#include <cstdint>

#include "opvet/opsets/onnxruntime/rules/attention.hpp"

namespace opvet::onnx::detail::rules::runtime {

/// Binds `head`, and the leading axes `*tokens`. Without `key` and `value`, `query` holds all
/// three.
inline bool MatchGroupedHeads(ShapeContext& c) {
  if (!c.Where("num_heads", MultipleOf(c.Get("kv_num_heads"))) || !c.AllOrNone({"key", "value"}))
    return false;
  const bool is_packed = !c.has("key");
  if (!c.Match("query",
               is_packed ? "*tokens (num_heads+2*kv_num_heads)*head" : "*tokens num_heads*head"))
    return false;
  for (const char* input : {"key", "value"}) c.Match(input, "*tokens kv_num_heads*head");
  return c.ok() && c.Where("head", MultipleOf(8));
}

/// The tables of a rotary embedding that is fused into attention.
inline void CheckRotaryCaches(ShapeContext& c, const Dim& positions) {
  if (IsSet(c, "do_rotary") && !c.Needs("cos_cache", "`do_rotary`")) return;
  if (!c.AllOrNone({"cos_cache", "sin_cache"}) || !c.has("cos_cache")) return;
  if (!c.Match("cos_cache", "cos_rows pairs") || !c.Match("sin_cache", "sin_rows pairs")) return;
  c.Where("head", MultipleOf(16));
  c.Where("pairs", MultipleOf(8) && AtMost(FloorDiv(c.Get("head"), 2)));
  if (c.Where("cos_rows", AtLeast(positions))) c.Where("sin_rows", AtLeast(positions));
}

/// Binds `past`, and `cached_head`, the size of a head in the cache.
inline bool MatchGroupedCache(ShapeContext& c) {
  const bool is_quantized = StringAttr(c, "k_quant_type") != "NONE";
  const bool is_packed = IntAttr(c, "kv_cache_bit_width") == 4;
  const Pattern cache =
      is_packed ? "batch kv_num_heads past (head+1)//2" : "batch kv_num_heads past head";
  if (!c.AllOrNone({"past_key", "past_value"}) || !c.Match("past_key", cache) ||
      !c.Match("past_value", cache))
    return false;
  if (!c.has("past_key")) c.Bind("past", 0);
  c.Bind("cached_head", CeilDiv(c.Get("head"), is_packed ? 2 : 1));
  if (is_quantized) return c.Needs("k_scale", "a quantized cache");
  c.output("present_key").dtype = c.output("present_value").dtype = c.dtype("query");
  return SameDType(c, "past_key", c.dtype("past_key"), c.dtype("query"), "query");
}

inline void GroupQueryAttention(OpSchema& op, int /*since*/) {
  AttentionAttrs(op);
  IntBetween(op, "qk_output", 0, 2);
  IntOneOf(op, "kv_cache_bit_width", {0, 4, 8});
  for (const char* attr : {"k_quant_type", "v_quant_type"})
    OneOf(op, attr, {"NONE", "PER_TENSOR", "PER_CHANNEL"});
  AddRule(op, [](ShapeContext& c) {
    if (!c.Match("query", "batch length _") || !MatchGroupedHeads(c) || !MatchGroupedCache(c))
      return;
    const Dim length = c.Get("length");
    const Dim total = IntInput(c, "total_sequence_length", 1);
    if (!c.ok() || !c.Bind("total", total) || !c.Where("length", AtMost(total))) return;
    c.Require(Condition::Equal(c.Get("batch"), 1) || Condition::Equal(length, 1) ||
                  Condition::Equal(length, total),
              "query", "adds several tokens to a past, which needs a batch of 1");
    if (c.RankAtLeast("seqlens_k", 1) &&
        CountIs(c, "seqlens_k", CountOf(c.shape("seqlens_k")), c.Get("batch"), "sequence"))
      ElementsUpTo(c, "seqlens_k", Max(c.Get("past"), total) - 1);
    CheckRotaryCaches(c, /*positions=*/total == Dim::Unknown() ? length : total);
    if (c.Match("position_ids", "batch positions")) c.Where("positions", AtLeast(length));
    c.Match("attention_bias", "#batch #num_heads length total");
    c.Match("head_sink", "num_heads");
    if (IsSet(c, "qk_output")) c.Needs("output_qk", "`qk_output`");
    if (c.has("output_qk")) c.OnlyWarn([&] { c.Where("qk_output", AtLeast(1)); });
    c.SetPattern("output", "batch length num_heads*head");
    // A cache that is longer than the sequence is updated in place.
    for (const char* output : {"present_key", "present_value"})
      c.SetPattern(output, "batch kv_num_heads max(past,total) cached_head");
    c.SetPattern("output_qk", "batch num_heads length total");
  });
}

inline void SparseAttention(OpSchema& op, int /*since*/) {
  AttentionAttrs(op);
  Counts(op, {"sparse_block_size"});
  AddRule(op, [](ShapeContext& c) {
    if (!c.Match("query", "batch length _") || !MatchGroupedHeads(c)) return;
    for (const char* input : {"past_key", "past_value"})
      c.Match(input, "batch kv_num_heads past head");
    for (const char* input : {"block_row_indices", "block_col_indices"})
      c.Match(input, "layouts _");
    c.Where("num_heads", MultipleOf(c.Get("layouts")));
    c.Match("key_total_sequence_lengths", "batch");
    c.Where("past", AtLeast(IntInput(c, "total_sequence_length")));
    if (IsSet(c, "do_rotary")) {
      if (c.Needs("cos_cache", "`do_rotary`")) c.Needs("sin_cache", "`do_rotary`");
      for (const char* input : {"cos_cache", "sin_cache"}) c.Match(input, "positions pairs");
    }
    c.SetPattern("output", "batch length num_heads*head");
    for (const char* output : {"present_key", "present_value"})
      c.SetPattern(output, "batch kv_num_heads past head");
  });
}

inline void PagedAttention(OpSchema& op, int /*since*/) {
  AttentionAttrs(op);
  AddRule(op, [](ShapeContext& c) {
    if (!c.RankIs("query", 2) || !MatchGroupedHeads(c)) return;
    for (const char* input : {"key_cache", "value_cache"})
      c.Match(input, "pages page_size kv_num_heads head");
    c.Match("block_table", "batch _");
    c.Match("past_seqlens", "batch");
    c.Match("cumulative_sequence_length", "batch+1");
    CheckRotaryCaches(c, /*positions=*/0);
    c.SetPattern("output", "*tokens num_heads*head");
    for (const char* output : {"key_cache_out", "value_cache_out"})
      c.SetPattern(output, "pages page_size kv_num_heads head");
  });
}

/// Binds `batch`, `length` and `head`. If nothing else says how large a head is, the caches do.
inline bool MatchRotaryInput(ShapeContext& c) {
  if (!c.RankBetween("input", 3, 4)) return false;
  if (c.shape("input").rank() == 4) return c.Match("input", "batch _ length head");
  if (IsSet(c, "num_heads")) return c.Match("input", "batch length num_heads*head");
  if (c.shape("input").has_rank()) c.Bind("head", 2 * c.Get("pairs"));
  return c.Match("input", "batch length heads*head");
}

inline void RotaryEmbedding(OpSchema& op, int /*since*/) {
  Flags(op, {"interleaved", "is_packed_batching"});
  Counts(op, {"num_heads", "rotary_embedding_dim"}, 0);
  AddRule(op, [](ShapeContext& c) {
    KeepShape(c);
    const bool is_partial = IsSet(c, "rotary_embedding_dim");
    if (is_partial && c.Needs("num_heads", "`rotary_embedding_dim`"))
      c.Where("num_heads", AtLeast(1));
    if (!c.ok() || !c.Match("cos_cache", "positions pairs") ||
        !c.SameShape("sin_cache", "cos_cache") || !MatchRotaryInput(c))
      return;
    if (is_partial && !c.Where("rotary_embedding_dim", AtMost(c.Get("head")))) return;
    c.Match("cos_cache", is_partial ? "_ rotary_embedding_dim//2 | _ head//2" : "_ head//2");
    if (!IsSet(c, "is_packed_batching") && !c.Where("length", AtMost(c.Get("positions")))) return;
    // One position is that of the first token.
    if (!c.Match("position_ids", "() | 1 | batch length")) return;
    const bool is_offset = c.shape("position_ids").has_rank() && c.shape("position_ids").rank() < 2;
    ElementsUpTo(c, "position_ids", c.Get("positions") - (is_offset ? c.Get("length") : 1));
  });
}

inline constexpr Rule kGroupedAttentionRules[] = {{"GroupQueryAttention", GroupQueryAttention},
                                                  {"PagedAttention", PagedAttention},
                                                  {"RotaryEmbedding", RotaryEmbedding},
                                                  {"SparseAttention", SparseAttention}};

}  // namespace opvet::onnx::detail::rules::runtime
