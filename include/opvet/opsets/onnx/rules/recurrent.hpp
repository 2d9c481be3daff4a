// RNN, GRU and LSTM.
#pragma once

#include <cstddef>
#include <cstdint>

#include "opvet/opsets/onnx/quirks/inputs.hpp"
#include "opvet/opsets/onnx/rules/attr_limits.hpp"

namespace opvet::onnx::detail::rules {

inline int64_t DirectionCount(const ShapeContext& c) {
  return StringAttr(c, "direction") == "bidirectional" ? 2 : 1;
}

/// A cell has `functions` activations for each direction.
inline void CheckActivations(ShapeContext& c, int64_t functions) {
  const int64_t directions = DirectionCount(c);
  const AttrView activations = c.attrs().View("activations");
  const auto listed = static_cast<int64_t>(activations.size());
  // RNN's default lists two activations, whatever the direction.
  if (listed != 0 && listed != functions * directions && (functions != 1 || listed != 2)) {
    c.Merge(Mismatch(code::kWrongLength, "activations",
                     "has {2}, expected {1}, {3} for each direction",
                     {listed, functions * directions, Plural(listed, "element"), functions}));
  }
  for (size_t i = 0; i < activations.size() && c.ok(); ++i)
    c.Merge(CheckActivation(Indexed("activations", i), activations[i].string()));
}

inline void InferRnn(ShapeContext& c, int64_t gates, int64_t functions) {
  CheckActivations(c, functions);
  const bool batch_first = IntAttrOr(c, "layout", 0) == 1;
  const Pattern state =
      batch_first ? "batch directions hidden_size" : "directions batch hidden_size";
  c.Bind("gates", gates);
  c.Bind("directions", DirectionCount(c));
  c.Match("X", batch_first ? "batch steps input_size" : "steps batch input_size");
  // A wrong `direction` or `hidden_size` conflicts with every weight, so stop at the first.
  if (!c.Match("W", "directions gates*hidden_size input_size")) return;
  c.Match("R", "directions gates*hidden_size hidden_size");
  c.Match("B", "directions 2*gates*hidden_size");
  if (c.Match("sequence_lens", "batch")) ElementsUpTo(c, "sequence_lens", c.Get("steps"));
  c.Match("initial_h", state);
  if (c.Declares("initial_c")) {
    c.Match("initial_c", state);
    c.Match("P", "directions 3*hidden_size");
    c.SetPattern("Y_c", state);
  }
  c.SetPattern("Y", batch_first ? "batch steps directions hidden_size"
                                : "steps directions batch hidden_size");
  c.SetPattern("Y_h", state);
}

/// Clipping to 0 is defined, but ONNX Runtime refuses it in a GRU or an LSTM.
inline Report CheckClip(float threshold) {
  if (threshold == 0) return Validate("", threshold, GreaterThan(0)).AsWarnings();
  return Validate("", threshold, AtLeast(0));
}

inline void RecurrentAttrs(OpSchema& op, const Names& misspelt = {}) {
  OneOf(op, "direction", {"forward", "reverse", "bidirectional"}, misspelt);
  IntsAtLeast(op, {"hidden_size"}, 1);
  IntBetween(op, "layout", 0, 1);
  Flags(op, {"input_forget"});
  op.attrs().GetAttrChecker<float>("clip").AddCustomChecker(CheckClip, ">= 0");
}

inline void Rnn(OpSchema& op, int /*since*/) {
  RecurrentAttrs(op);
  AddRule(op, [](ShapeContext& c) { InferRnn(c, /*gates=*/1, /*functions=*/1); });
}

inline void Gru(OpSchema& op, int since) {
  RecurrentAttrs(op, since == 1 ? Names{"foward"} : Names{});  // the specification's default
  AddRule(op, [](ShapeContext& c) { InferRnn(c, /*gates=*/3, /*functions=*/2); });
}

inline void Lstm(OpSchema& op, int /*since*/) {
  RecurrentAttrs(op);
  AddRule(op, [](ShapeContext& c) { InferRnn(c, /*gates=*/4, /*functions=*/3); });
}

inline constexpr Rule kRecurrentRules[] = {{"GRU", Gru}, {"LSTM", Lstm}, {"RNN", Rnn}};

}  // namespace opvet::onnx::detail::rules
