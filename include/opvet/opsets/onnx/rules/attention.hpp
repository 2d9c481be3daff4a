// Attention and related operators. Exporters write a head count of 0 to mean absent.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "opvet/opsets/onnx/rules/operands.hpp"

namespace opvet::onnx::detail::rules {

/// Binds `name` to the size of one head of an input [batch, sequence, heads * size].
inline void BindHeadSize(ShapeContext& c, size_t input, std::string_view heads,
                         std::string_view name) {
  c.Bind(name, Divide(c, input, 2, IntAttr(c, heads), heads));
}

inline bool HasHeadCount(ShapeContext& c, std::string_view attr) {
  return Needs(c, IntAttr(c, attr) > 0, attr, "an input of rank 3", code::kMissingAttribute);
}

/// Binds the sizes of Q, K and V, whose heads are packed into the last axis if `rank` is 3.
inline bool MatchQueryKeyValue(ShapeContext& c, int64_t rank) {
  if (IntAttr(c, "q_num_heads") > 0) c.Bind("q_heads", IntAttr(c, "q_num_heads"));
  if (IntAttr(c, "kv_num_heads") > 0) c.Bind("kv_heads", IntAttr(c, "kv_num_heads"));
  if (rank != 3) {
    c.Match(0, "batch q_heads q_length head");
    c.Match(1, "batch kv_heads length head");
    c.Match(2, "batch kv_heads length v_head");
  } else if (HasHeadCount(c, "q_num_heads") && HasHeadCount(c, "kv_num_heads")) {
    if (!RankIs(c, 1, 3) || !RankIs(c, 2, 3)) return false;
    BindHeadSize(c, 0, "q_num_heads", "head");
    BindHeadSize(c, 2, "kv_num_heads", "v_head");
    c.Match(0, "batch q_length _");
    c.Match(1, "batch length kv_heads*head");
    c.Match(2, "batch length _");
  }
  return c.ok() && c.Where("q_heads", MultipleOf(c.Get("kv_heads")));
}

inline void CheckAttentionMask(ShapeContext& c, int version) {
  Shape scores{c.Get("batch"), c.Get("q_heads"), c.Get("q_length"), c.Get("total")};
  const ShapeView mask = c.shape(3);
  // From version 24 a short mask is padded.
  if (version >= 24 && mask.rank() > 0 && mask.size(mask.rank() - 1) < scores[3].size()) {
    scores[3] = Dim();
  }
  BroadcastsTo(c, 3, ShapeView(scores).Labelled("qk_matmul_output"));
}

inline void Attention(OpSchema& op, int since) {
  Flags(op, {"is_causal"});
  IntsAtLeast(op, {"q_num_heads", "kv_num_heads"}, 0);
  IntBetween(op, "qk_matmul_output_mode", 0, 3);
  Precision(op, "softmax_precision");
  SetRule(op, since, [](ShapeContext& c, int version) {
    Needs(c, c.has_input(4) || !c.has_input(5), "past_key", "`past_value`");
    Needs(c, c.has_input(5) || !c.has_input(4), "past_value", "`past_key`");
    if (c.has_input(4)) {
      Needs(c, c.has_output(1) || !c.has_output(2), "present_key", "`present_value`");
      Needs(c, c.has_output(2) || !c.has_output(1), "present_value", "`present_key`");
    }
    if (c.has_input(4) && c.has_input(6)) c.Merge(Excludes("nonpad_kv_seqlen", "`past_key`"));
    for (size_t i = 0; i < 3; ++i) RankBetween(c, i, 3, 4);
    if (!c.ok() || !SameRank(c, 1, 0) || !SameRank(c, 2, 0) || !SameRank(c, 2, 1)) return;
    const int64_t rank = (std::max)({c.shape(0).rank(), c.shape(1).rank(), c.shape(2).rank()});
    if (!MatchQueryKeyValue(c, rank)) return;
    c.Match(4, "batch kv_heads past head");
    c.Match(5, "batch kv_heads past v_head");
    if (c.has_input(6) && c.Match(6, "batch")) ElementsUpTo(c, 6, c.Get("length"));
    if (!c.ok()) return;
    c.Bind("total", AddSizes(c.has_input(4) ? c.Get("past") : 0, c.Get("length")).value_or(Dim()));
    CheckAttentionMask(c, version);
    if (rank != kUnknownRank) {
      c.SetPattern(0,
                   rank == 3 ? "batch q_length q_heads*v_head" : "batch q_heads q_length v_head");
    }
    c.SetPattern(1, "batch kv_heads total head");
    c.SetPattern(2, "batch kv_heads total v_head");
    c.SetPattern(3, "batch q_heads q_length total");
  });
}

inline void LinearAttention(OpSchema& op, int /*since*/) {
  IntsAtLeast(op, {"q_num_heads", "kv_num_heads", "chunk_size"}, 1);
  OneOf(op, "update_rule", {"linear", "gated", "delta", "gated_delta"});
  SetRule(op, [](ShapeContext& c) {
    const std::string_view rule = StringAttr(c, "update_rule");
    Needs(c, c.has_input(4) || rule == "linear" || rule == "delta", "decay", "a gated update");
    Needs(c, c.has_input(5) || rule == "linear" || rule == "gated", "beta", "a delta update");
    c.Where("q_num_heads", MultipleOf(c.Get("kv_num_heads")));
    for (size_t i = 0; i < 3; ++i) c.Match(i, "batch length _");
    if (!c.ok()) return;
    BindHeadSize(c, 0, "q_num_heads", "head");
    BindHeadSize(c, 2, "kv_num_heads", "v_head");
    c.Match(1, "_ _ kv_num_heads*head");
    c.Match(3, "batch kv_num_heads head v_head");
    c.Match(4, "batch length kv_num_heads*head | batch length kv_num_heads");
    c.Match(5, "batch length #kv_num_heads");
    c.SetPattern(0, "batch length q_num_heads*v_head");
    c.SetPattern(1, "batch kv_num_heads head v_head");
  });
}

inline void RotaryEmbedding(OpSchema& op, int /*since*/) {
  Flags(op, {"interleaved"});
  IntsAtLeast(op, {"num_heads", "rotary_embedding_dim"}, 0);
  SetRule(op, [](ShapeContext& c) {
    if (!c.Match(0, "batch length hidden | batch heads length head")) return;
    if (c.shape(0).rank() == 3 && HasHeadCount(c, "num_heads")) {
      BindHeadSize(c, 0, "num_heads", "head");
    }
    const int64_t part = IntAttr(c, "rotary_embedding_dim");
    const Dim head = c.Get("head");
    c.Where(part > 0 ? "rotary_embedding_dim" : "head", MultipleOf(Dim(2)));
    c.Where("rotary_embedding_dim", AtMost(head));
    if (!c.ok()) return;
    const Dim rotated = part > 0 ? part : head;
    if (rotated.is_known()) c.Bind("pairs", rotated.size() / 2);
    if (c.Match(1, c.has_input(3) ? "positions pairs" : "batch length pairs")) SameShape(c, 2, 1);
    if (c.has_input(3) && c.Match(3, "batch length")) ElementsUpTo(c, 3, c.Get("positions"), -1);
    KeepShape(c);
  });
}

inline void TensorScatter(OpSchema& op, int /*since*/) {
  OneOf(op, "mode", {"linear", "circular"});
  SetRule(op, [](ShapeContext& c) {
    KeepShape(c);
    const std::optional<int64_t> axis = RankAtLeast(c, 0, 2) ? Axis(c) : std::nullopt;
    if (!axis || !c.Require(*axis != 0, "axis", "names the batch axis, expected a later one")) {
      return;
    }
    Shape update(c.shape(0));
    update[*axis] = Dim();
    if (!ShapeIs(c, 1, update, 0) || !ShapeIs(c, 2, {update[0]}, 0)) return;
    const Dim room = SizeAt(c, 0, *axis);
    const Dim length = SizeAt(c, 1, *axis);
    if (!room.is_known() || !length.is_known()) return;
    if (length.size() > room.size()) {
      c.Merge(WrongSizeFrom(code::kDimMismatch, "update", c.shape(1), *axis,
                            Format("at most {}", {room}), "past_cache", c.shape(0)));
    } else {
      ElementsUpTo(c, 2, StringAttr(c, "mode") == "linear" ? room.size() - length.size() : Dim());
    }
  });
}

inline constexpr Rule kAttentionRules[] = {{"Attention", Attention},
                                           {"LinearAttention", LinearAttention},
                                           {"RotaryEmbedding", RotaryEmbedding},
                                           {"TensorScatter", TensorScatter}};

}  // namespace opvet::onnx::detail::rules
