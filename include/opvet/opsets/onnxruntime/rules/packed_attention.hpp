// Attention over a batch without its padding, and the operators that remove and restore that.
#pragma once

#include "opvet/opsets/onnxruntime/rules/attention.hpp"

namespace opvet::onnx::detail::rules::runtime {

/// Where the tokens were in the padded batch.
inline void MatchTokenOffsets(ShapeContext& c) {
  c.Match("token_offset", "batch length");
  c.Match("cumulative_sequence_length", "batch+1");
  c.Match("attention_bias", "#batch #num_heads length length");
}

inline void PackedAttention(OpSchema& op, int /*since*/) {
  AttentionAttrs(op);
  AddRule(op, [](ShapeContext& c) {
    if (!c.Match("input", "tokens input_size") || !MatchProjection(c)) return;
    MatchTokenOffsets(c);
    c.SetPattern("output", "tokens v_hidden");
  });
}

inline void PackedMultiHeadAttention(OpSchema& op, int /*since*/) {
  AttentionAttrs(op);
  AddRule(op, [](ShapeContext& c) {
    if (!c.AllOrNone({"key", "value"})) return;
    if (!c.Match("query", c.has("key") ? "tokens num_heads*head" : "tokens num_heads 3 head"))
      return;
    if (!c.has("key")) c.Bind("v_head", c.Get("head"));
    c.Match("key", "tokens num_heads*head");
    c.Match("value", "tokens num_heads*v_head");
    c.Match("bias", "num_heads*(2*head+v_head)");
    MatchTokenOffsets(c);
    c.SetPattern("output", "tokens num_heads*v_head");
  });
}

inline void RemovePadding(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    if (!c.Match("input", "batch length hidden")) return;
    ShouldMatch(c, "sequence_token_count", "batch");
    c.SetShape("output", Shape{Dim(), c.Get("hidden")});
    c.SetPattern("token_offset", "batch length");
    c.SetPattern("cumulated_seq_len", "batch+1");
    c.SetPattern("max_seq_len", "1");
  });
}

inline void RestorePadding(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    c.Match("input", "tokens hidden");
    c.Match("token_offset", "batch length");
    c.SetPattern("output", "batch length hidden");
  });
}

inline constexpr Rule kPackedAttentionRules[] = {
    {"PackedAttention", PackedAttention},
    {"PackedMultiHeadAttention", PackedMultiHeadAttention},
    {"RemovePadding", RemovePadding},
    {"RestorePadding", RestorePadding}};

}  // namespace opvet::onnx::detail::rules::runtime
