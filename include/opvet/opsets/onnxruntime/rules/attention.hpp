// Attention that projects its own input, and attention over a given query, key and value.
#pragma once

#include <cstdint>
#include <optional>

#include "opvet/opsets/onnx/rules/attention.hpp"
#include "opvet/opsets/onnxruntime/rules/rule.hpp"

namespace opvet::onnx::detail::rules::runtime {

inline void AttentionAttrs(OpSchema& op) {
  Counts(op, {"num_heads", "kv_num_heads"});
  Flags(op, {"unidirectional", "do_rotary", "rotary_interleaved", "past_present_share_buffer"});
  ListsAtLeast(op, {"qkv_hidden_sizes"}, 1);
}

/// The weights (input 1) project the last axis of the input, which is bound to `input_size`, to Q,
/// K and V side by side. Binds `head`, `v_head` and `v_hidden`.
inline bool MatchProjection(ShapeContext& c) {
  const IntView sizes = IntsOrEmpty(c, "qkv_hidden_sizes").value_or(IntView());
  if (sizes.empty()) {
    if (!c.Match(1, "input_size 3*v_hidden")) return false;
    c.OnlyWarn([&] { c.Where("v_hidden", MultipleOf(c.Get("num_heads"))); });
    for (const char* name : {"head", "v_head"})
      c.Bind(name, FloorDiv(c.Get("v_hidden"), c.Get("num_heads")));
  } else {
    const int64_t heads = IntAttr(c, "num_heads");
    if (!c.LengthIs(sizes, 3, "of Q, K and V") ||
        !c.Value("qkv_hidden_sizes", sizes, Each(MultipleOf(heads))) ||
        !c.Value("qkv_hidden_sizes[1]", sizes[1], EqualTo(sizes[0])))
      return false;
    c.Bind("head", sizes[0] / heads);
    c.Bind("v_head", sizes[2] / heads);
    c.Bind("v_hidden", sizes[2]);
    if (!c.Match(1, "input_size num_heads*(2*head+v_head)")) return false;
  }
  return c.ShapeIs("bias", {c.size(1, 1)}, 1);
}

/// Binds `total`, the number of keys, and `kept`, the length of the present cache. A cache that is
/// updated in place keeps its length `past`, and an input says how much of it is filled.
inline void BindCacheLengths(ShapeContext& c, bool has_past, bool is_in_place, const Dim& added) {
  if (!has_past || !is_in_place) {
    c.Bind("total", (has_past ? c.Get("past") : 0) + added);
    c.Bind("kept", c.Get("total"));
    return;
  }
  const bool has_length = c.Declares("past_sequence_length") &&
                          c.Needs("past_sequence_length", "a cache that is updated in place");
  c.Bind("total", (has_length ? IntInput(c, "past_sequence_length", 0) : Dim()) + added);
  c.Bind("kept", c.Get("past"));
}

/// A vector holds the lengths of the keys, with or without their starts. A matrix of one column
/// masks nothing, and the mask of rank 4 is Megatron's.
inline void CheckMaskIndex(ShapeContext& c) {
  switch (c.shape("mask_index").rank()) {
    case 1:
      return void(c.Match("mask_index", "batch | 2*batch | 3*batch+2"));
    case 2:
      return void(c.Match("mask_index", "batch total | #batch 1"));
    case 3:
      return void(c.Match("mask_index", "batch length total"));
    default:
      if (c.RankBetween("mask_index", 1, 4) && c.Match("mask_index", "batch 1 longest longest"))
        c.Where("longest", AtLeast(c.Get("total")));
  }
}

inline void InferSelfAttention(ShapeContext& c) {
  if (!c.Match("input", "batch length input_size") || !MatchProjection(c)) return;
  if (!c.Match("past", "2 batch num_heads past head")) return;
  if (c.has("past")) {
    c.Needs("present", "`past`");
    c.Require(Condition::Equal(c.Get("v_head"), c.Get("head")), "past",
              "needs K and V to have one hidden size");
  }
  BindCacheLengths(c, c.has("past"), IsSet(c, "past_present_share_buffer"), c.Get("length"));
  CheckMaskIndex(c);
  if (c.Declares("attention_bias")) c.Match("attention_bias", "#batch #num_heads length total");
  c.SetPattern("output", "batch length v_hidden");
  c.SetPattern("present", "2 batch num_heads kept v_head");
}

inline void Attention(OpSchema& op, int /*since*/) {
  AttentionAttrs(op);
  AddRule(op, [](ShapeContext& c) {
    if (NotBoth(c, "attention_bias", "past")) InferSelfAttention(c);
  });
}

inline void QAttention(OpSchema& op, int /*since*/) {
  AttentionAttrs(op);
  AddRule(op, [](ShapeContext& c) {
    InferSelfAttention(c);
    OneElementEach(c, {"input_scale", "input_zero_point"});
    if (!c.ok()) return;
    for (const char* input : {"weight_scale", "weight_zero_point"})
      ShouldMatch(c, input, "() | 1 | 3*v_hidden");
  });
}

/// Binds the sizes of Q, K and V in any of their layouts: each on its own; K and V already split
/// into heads, as cross attention caches them; K and V packed; or all three packed.
inline bool MatchQueryKeyValue(ShapeContext& c) {
  if (!c.has("key") && !c.has("value")) {
    if (c.shape("query").rank() == 3) return c.Needs("key", "a `query` of rank 3");
    c.Match("query", "batch length num_heads 3 head");
    return c.Bind("kv_length", c.Get("length")) && c.Bind("v_head", c.Get("head")) && c.ok();
  }
  if (!c.Needs("key", "`value`") || !c.Match("query", "batch length num_heads*head")) return false;
  if (!c.has("value")) {
    if (c.shape("key").rank() == 3) return c.Needs("value", "a `key` of rank 3");
    return NotBoth(c, "bias", "key") && c.Match("key", "batch kv_length num_heads 2 head") &&
           c.Bind("v_head", c.Get("head"));
  }
  if (!c.RankBetween("key", 3, 4) || !c.SameRank("value", "key")) return false;
  if (c.shape("key").rank() == 4 || c.shape("value").rank() == 4) {
    return c.Match("key", "batch num_heads kv_length head") &&
           c.Match("value", "batch num_heads kv_length head") && c.Bind("v_head", c.Get("head"));
  }
  return c.Match("key", "batch kv_length num_heads*head") &&
         c.Match("value", "batch kv_length num_heads*v_head");
}

/// What follows once Q, K and V are matched.
inline void InferMultiHeadAttention(ShapeContext& c, bool is_in_place) {
  c.Match("bias", "num_heads*(2*head+v_head)");
  if (!c.AllOrNone({"past_key", "past_value"})) return;
  for (const char* input : {"past_key", "past_value"}) c.Match(input, "batch num_heads past head");
  if (!c.ok()) return;
  BindCacheLengths(c, c.has("past_key"), is_in_place, c.Get("kv_length"));
  c.Match("attention_bias", "#batch #num_heads length total");
  c.RankIs("cache_indirection", 3);
  c.SetPattern("output", "batch length num_heads*v_head");
  c.SetPattern("present_key", "batch num_heads kept head");
  c.SetPattern("present_value", "batch num_heads kept v_head");
  c.SetPattern("qk", "batch num_heads length total");
}

inline void MultiHeadAttention(OpSchema& op, int /*since*/) {
  AttentionAttrs(op);
  AddRule(op, [](ShapeContext& c) {
    if (!MatchQueryKeyValue(c)) return;
    InferMultiHeadAttention(c, /*is_in_place=*/c.has("past_sequence_length"));
    if (c.ok()) c.Match("key_padding_mask", "batch | 3*batch+2 | batch total | batch length total");
  });
}

/// One step of decoding. Q, K and V may be packed into the last axis of `query`.
inline void DecoderMaskedMultiHeadAttention(OpSchema& op, int /*since*/) {
  AttentionAttrs(op);
  AddRule(op, [](ShapeContext& c) {
    if (!c.has("key") && !c.has("value")) {
      if (!c.Match("query", "batch length 3*num_heads*head")) return;
      c.Bind("kv_length", c.Get("length"));
      c.Bind("v_head", c.Get("head"));
    } else if (!MatchQueryKeyValue(c)) {
      return;
    }
    c.Where("length", EqualTo(1));
    InferMultiHeadAttention(c, IsSet(c, "past_present_share_buffer"));
    if (c.ok()) c.Match("mask_index", "batch total | batch kept");
  });
}

inline void DecoderMaskedSelfAttention(OpSchema& op, int /*since*/) {
  AttentionAttrs(op);
  AddRule(op, [](ShapeContext& c) {
    if (!c.Match("input", "batch 1 input_size") || !MatchProjection(c)) return;
    c.Match("past", "2 batch num_heads past head");
    c.Match("mask_index", "batch _");
    OneElementEach(c, {"past_sequence_length", "beam_width"});
    c.RankIs("cache_indirection", 3);
    c.SetPattern("output", "batch 1 v_hidden");
    c.SetPattern("present", "2 batch num_heads past head");
  });
}

inline void DecoderAttention(OpSchema& op, int /*since*/) {
  AttentionAttrs(op);
  AddRule(op, [](ShapeContext& c) {
    if (!c.Match("query", "length batch hidden")) return;
    c.Bind("head", c.Divide("query", 2, IntAttr(c, "num_heads"), "num_heads"));
    c.Match("key", "_ batch hidden");
    c.Match("q_weight", "hidden hidden");
    c.Match("kv_weight", "hidden 2*hidden");
    c.Match("bias", "3*hidden");
    KeepShape(c);
    // Inputs decide at run time what the caches hold.
    for (const char* output : {"new_key_cache", "new_value_cache"})
      c.SetShape(output, Shape{c.Get("batch"), c.Get("num_heads"), Dim(), c.Get("head")});
  });
}

inline void LongformerAttention(OpSchema& op, int /*since*/) {
  Counts(op, {"num_heads", "window"});
  AddRule(op, [](ShapeContext& c) {
    if (!c.Match("input", "batch length hidden")) return;
    c.Where("length", MultipleOf(2 * c.Get("window")));
    c.Where("hidden", MultipleOf(c.Get("num_heads")));
    for (const char* input : {"weight", "global_weight"})
      c.Match(input, "hidden 3*hidden | 3 hidden hidden");
    for (const char* input : {"mask", "global"}) c.Match(input, "batch length");
    KeepShape(c);
  });
}

/// As ONNX's, but that the state may have a dtype of its own.
inline void LinearAttention(OpSchema& op, int since) {
  rules::LinearAttention(op, since);
  AddRule(op, [](ShapeContext& c) {
    if (!c.has("past_state")) c.output("present_state").dtype = c.dtype("query");
  });
}

inline constexpr Rule kAttentionRules[] = {
    {"Attention", Attention},
    {"DecoderAttention", DecoderAttention},
    {"DecoderMaskedMultiHeadAttention", DecoderMaskedMultiHeadAttention},
    {"DecoderMaskedSelfAttention", DecoderMaskedSelfAttention},
    {"LinearAttention", LinearAttention},
    {"LongformerAttention", LongformerAttention},
    {"MultiHeadAttention", MultiHeadAttention},
    {"QAttention", QAttention}};

}  // namespace opvet::onnx::detail::rules::runtime
