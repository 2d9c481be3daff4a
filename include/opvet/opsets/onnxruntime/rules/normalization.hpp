// Normalizations, alone or fused with an embedding or a residual sum.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "opvet/opsets/onnxruntime/rules/rule.hpp"

namespace opvet::onnx::detail::rules::runtime {

/// The outputs in `[first, end)` are statistics of input 0 over the axes from `axis` on.
inline void SetStatistics(ShapeContext& c, size_t first, size_t end, int64_t axis) {
  Shape reduced(c.shape(0));
  for (; axis < reduced.rank(); ++axis) reduced[axis] = 1;
  for (size_t i = first; i < end; ++i) c.SetShape(i, reduced);
}

/// Also SimplifiedLayerNormalization, which lacks the bias and the mean.
inline void LayerNormalization(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    const std::optional<int64_t> axis = c.NormalizeAxis("axis", c.shape("X").rank());
    for (size_t i = 1; i < c.input_count(); ++i) c.BroadcastsTo(i, c.shape("X"));
    KeepShape(c);
    if (axis) SetStatistics(c, 1, c.output_count(), *axis);
    for (size_t i = 1; i < c.output_count() && c.ok(); ++i) {
      if (c.has_output(i) && IsSet(c, "stash_type")) SetDTypeFrom(c, "stash_type", i);
    }
  });
}

inline void CheckEpsilon(OpSchema& op) { op.attrs().GetAttrChecker<float>("epsilon").AtLeast(0); }

/// Also SkipSimplifiedLayerNormalization, which lacks `beta`.
inline void SkipLayerNormalization(OpSchema& op, int /*since*/) {
  CheckEpsilon(op);
  AddRule(op, [](ShapeContext& c) {
    if (!c.RankBetween("input", 2, 3) || !c.Match("input", "... length hidden")) return;
    const int64_t rank = c.shape("input").rank();
    if (c.RankBetween("skip", 2, rank == 2 ? 2 : 3) && c.Match("skip", "... length hidden"))
      c.OnlyWarn([&] { c.BroadcastsTo("skip", c.shape("input")); });
    for (size_t i = c.input_index("gamma"); i < c.input_count(); ++i) c.Match(i, "hidden");
    c.output("output").shape = c.output("input_skip_bias_sum").shape = c.shape("input");
    if (rank > 0) SetStatistics(c, 1, 3, rank - 1);
  });
}

/// The tables and the vectors are read by position, as the quantized form renames them.
inline void InferEmbedding(ShapeContext& c, bool has_position_ids) {
  constexpr size_t kWords = 2, kPositions = 3, kGamma = 5, kBeta = 6;
  for (const char* input : {"input_ids", "segment_ids", "mask"}) c.Match(input, "batch length");
  c.Match(kWords, "words hidden");
  c.Match(kPositions, "positions hidden");
  c.Match("segment_embedding", "segments hidden");
  for (const size_t input : {kGamma, kBeta}) c.Match(input, "hidden");
  if (c.has("segment_ids")) c.Needs("segment_embedding", "`segment_ids`");
  if (!c.ok()) return;
  ElementsUpTo(c, "input_ids", c.Get("words") - 1);
  ElementsUpTo(c, "segment_ids", c.Get("segments") - 1);
  if (!has_position_ids) c.Where("length", AtMost(c.Get("positions")));
  c.SetPattern(0, "batch length hidden");
  c.SetPattern(1, "batch");
}

inline void EmbedLayerNormalization(OpSchema& op, int /*since*/) {
  CheckEpsilon(op);
  AddRule(op, [](ShapeContext& c) {
    InferEmbedding(c, c.has("position_ids"));
    if (!c.ok() || !c.Match("position_ids", "#batch length")) return;
    ElementsUpTo(c, "position_ids", c.Get("positions") - 1);
    c.SetPattern("embedding_sum", "batch length hidden");
  });
}

inline void QEmbedLayerNormalization(OpSchema& op, int /*since*/) {
  CheckEpsilon(op);
  AddRule(op, [](ShapeContext& c) {
    InferEmbedding(c, /*has_position_ids=*/false);
    for (size_t i = c.input_index("word_embedding_scale"); i < c.input_count(); ++i)
      c.OneElement(i);
  });
}

inline void InferGroupNorm(ShapeContext& c) {
  const bool channels_last = IsSet(c, "channels_last");
  if (!c.Match("X", channels_last ? "N H W C" : "N C H W")) return;
  c.Divide("X", channels_last ? 3 : 1, IntAttr(c, "groups"), "groups");
  for (const char* input : {"gamma", "beta"}) c.Match(input, "C");
  KeepShape(c);
}

inline void GroupNorm(OpSchema& op, int /*since*/) {
  Counts(op, {"groups"});
  IntBetween(op, "activation", 0, 1);
  AddRule(op, InferGroupNorm);
}

inline void SkipGroupNorm(OpSchema& op, int since) {
  GroupNorm(op, since);
  AddRule(op, [](ShapeContext& c) {
    c.Match("skip", IsSet(c, "channels_last") ? "N H W C | N 1 1 C | N C" : "N C #H #W | N C");
    c.Match("bias", "C");
    c.output("S").shape = c.shape("X");
  });
}

inline constexpr Rule kNormalizationRules[] = {
    {"EmbedLayerNormalization", EmbedLayerNormalization},
    {"GroupNorm", GroupNorm},
    {"QEmbedLayerNormalization", QEmbedLayerNormalization},
    {"SkipGroupNorm", SkipGroupNorm},
    {"SkipLayerNormalization", SkipLayerNormalization},
    {"SkipSimplifiedLayerNormalization", SkipLayerNormalization}};

}  // namespace opvet::onnx::detail::rules::runtime
