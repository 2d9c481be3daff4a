// Normalizations.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "opvet/opsets/onnx/rules/operands.hpp"

namespace opvet::onnx::detail::rules {

inline void BatchNormalization(OpSchema& op, int since) {
  Flags(op, {"spatial"});
  IntBetween(op, "training_mode", 0, 1);
  SetRule(op, since, [](ShapeContext& c, int version) {
    const ShapeView x = c.shape(0);
    if (!RankAtLeast(c, 0, 1)) return;
    if (version >= 14) c.SetOutputCount(IntAttr(c, "training_mode") != 0 ? 3 : 1);
    const bool is_spatial = version != 7 || IntAttr(c, "spatial") != 0 || x.rank() == 1;
    if (x.rank() == 1) {
      c.Bind("C", 1);  // a vector is a batch of one channel
    } else {
      c.Match(0, is_spatial ? "N C ..." : "N *features");
    }
    const Pattern statistics = is_spatial ? "C" : "*features";
    for (size_t i = 1; i < c.input_count(); ++i) c.Match(i, statistics);
    KeepShape(c);
    for (size_t i = 1; i < c.output_count(); ++i) c.SetPattern(i, statistics);
  });
}

inline void InstanceNormalization(OpSchema& op, int /*since*/) {
  SetRule(op, [](ShapeContext& c) {
    if (RankAtLeast(c, 0, 3)) c.Match(0, "N C ...");
    c.Match(1, "C");
    c.Match(2, "C");
    KeepShape(c);
  });
}

inline void GroupNormalization(OpSchema& op, int since) {
  IntsAtLeast(op, {"num_groups"}, 1);
  Precision(op, "stash_type");
  SetRule(op, since, [](ShapeContext& c, int version) {
    if (!c.Match(0, "N C ...")) return;
    Divide(c, 0, 1, IntAttr(c, "num_groups"), "num_groups");
    c.Match(1, version < 21 ? "num_groups" : "C");
    c.Match(2, version < 21 ? "num_groups" : "C");
    KeepShape(c);
  });
}

/// Also serves RMSNormalization, which has no bias and no statistics outputs.
inline void LayerNormalization(OpSchema& op, int /*since*/) {
  Precision(op, "stash_type");
  SetRule(op, [](ShapeContext& c) {
    const std::optional<int64_t> first = Axis(c);
    BroadcastsTo(c, 1, c.shape(0));
    BroadcastsTo(c, 2, c.shape(0));
    KeepShape(c);
    for (size_t i = 1; i < c.output_count(); ++i) {
      if (!c.has_output(i) || !SetDTypeFrom(c, "stash_type", i) || !first) continue;
      Shape& statistic = c.output(i).shape = Shape(c.shape(0));
      for (int64_t axis = *first; axis < statistic.rank(); ++axis) statistic[axis] = 1;
    }
  });
}

inline void LpNormalization(OpSchema& op, int /*since*/) {
  IntBetween(op, "p", 1, 2);
  SetRule(op, [](ShapeContext& c) {
    Axis(c);
    KeepShape(c);
  });
}

inline void MeanVarianceNormalization(OpSchema& op, int /*since*/) {
  SetRule(op, [](ShapeContext& c) {
    c.Merge(CheckAxes(ListAttr(c, "axes"), c.shape(0).rank()));
    KeepShape(c);
  });
}

inline void Lrn(OpSchema& op, int /*since*/) {
  IntsAtLeast(op, {"size"}, 1);
  SetRule(op, [](ShapeContext& c) {
    RankAtLeast(c, 0, 3);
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
    {"RMSNormalization", LayerNormalization}};

}  // namespace opvet::onnx::detail::rules
