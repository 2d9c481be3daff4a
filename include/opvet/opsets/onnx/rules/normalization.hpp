// Normalizations.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "opvet/opsets/onnx/rules/attr_limits.hpp"

namespace opvet::onnx::detail::rules {

/// The statistics have other names in each version, and so are read by position.
inline void BatchNormalization(OpSchema& op, int since) {
  Flags(op, {"spatial"});
  IntBetween(op, "training_mode", 0, 1);
  AddRule(op, since, [](ShapeContext& c, int version) {
    if (!c.RankAtLeast("X", 1)) return;
    if (version >= 14) c.SetOutputCount(IntAttr(c, "training_mode") != 0 ? 3 : 1);
    const bool is_vector = c.shape("X").rank() == 1;  // a batch of one channel
    const bool is_spatial = version != 7 || IntAttr(c, "spatial") != 0 || is_vector;
    is_vector ? c.Bind("C", 1) : c.Match("X", is_spatial ? "N C ..." : "N *features");
    const Pattern statistics = is_spatial ? "C" : "*features";
    for (size_t i = 1; i < c.input_count(); ++i) c.Match(i, statistics);
    KeepShape(c);
    for (size_t i = 1; i < c.output_count(); ++i) c.SetPattern(i, statistics);
  });
}

inline void InstanceNormalization(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    if (c.RankAtLeast("input", 3)) c.Match("input", "N C ...");
    c.Match("scale", "C");
    c.Match("B", "C");
    KeepShape(c);
  });
}

inline void GroupNormalization(OpSchema& op, int since) {
  IntsAtLeast(op, {"num_groups"}, 1);
  Precision(op, "stash_type");
  AddRule(op, since, [](ShapeContext& c, int version) {
    if (!c.Match("X", "N C ...")) return;
    c.Divide("X", 1, IntAttr(c, "num_groups"), "num_groups");
    for (const char* input : {"scale", "bias"}) c.Match(input, version < 21 ? "num_groups" : "C");
    KeepShape(c);
  });
}

inline void LayerNormalization(OpSchema& op, int /*since*/) {
  Precision(op, "stash_type");
  AddRule(op, [](ShapeContext& c) {
    const ShapeView x = c.shape("X");
    const std::optional<int64_t> first = c.NormalizeAxis("axis", x.rank());
    c.BroadcastsTo("Scale", x);
    c.BroadcastsTo("B", x);
    KeepShape(c);
    for (const char* output : {"Mean", "InvStdDev"}) {
      if (!c.has(output) || !SetDTypeFrom(c, "stash_type", output) || !first) continue;
      Shape& statistic = c.output(output).shape = x;
      for (int64_t axis = *first; axis < x.rank(); ++axis) statistic[axis] = 1;
    }
  });
}

inline void RmsNormalization(OpSchema& op, int /*since*/) {
  Precision(op, "stash_type");
  AddRule(op, [](ShapeContext& c) {
    c.NormalizeAxis("axis", c.shape("X").rank());
    c.BroadcastsTo("scale", c.shape("X"));
    KeepShape(c);
  });
}

inline void LpNormalization(OpSchema& op, int /*since*/) {
  IntBetween(op, "p", 1, 2);
  AddRule(op, [](ShapeContext& c) {
    c.NormalizeAxis("axis", c.shape("input").rank());
    KeepShape(c);
  });
}

inline void MeanVarianceNormalization(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    c.Take(NormalizeAxes(c.ints("axes").value_or(IntView()), c.shape("X").rank()));
    KeepShape(c);
  });
}

inline void Lrn(OpSchema& op, int /*since*/) {
  IntsAtLeast(op, {"size"}, 1);
  AddRule(op, [](ShapeContext& c) {
    c.RankAtLeast("X", 3);
    KeepShape(c);
  });
}

inline constexpr Rule kNormalizationRules[] = {
    {"BatchNormalization", BatchNormalization},
    {"GroupNormalization", GroupNormalization},
    {"InstanceNormalization", InstanceNormalization},
    {"LRN", Lrn},
    {"LayerNormalization", LayerNormalization},
    {"LpNormalization", LpNormalization},
    {"MeanVarianceNormalization", MeanVarianceNormalization},
    {"RMSNormalization", RmsNormalization}};

}  // namespace opvet::onnx::detail::rules
