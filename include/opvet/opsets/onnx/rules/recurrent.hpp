// RNN, GRU and LSTM.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "opvet/opsets/onnx/rules/operands.hpp"

namespace opvet::onnx::detail::rules {

/// ONNX Runtime ignores the case of these names, so a wrong case only warns.
inline Report CheckActivation(size_t index, std::string_view name) {
  static constexpr auto kActivation =
      InEnum({"Relu", "Tanh", "Sigmoid", "Affine", "LeakyRelu", "ThresholdedRelu", "ScaledTanh",
              "HardSigmoid", "Elu", "Softsign", "Softplus"});
  if (kActivation(name)) return {};
  Report report = Validate(Indexed("activations", index), name, kActivation);
  for (const std::string_view choice : kActivation.choices) {
    bool same = choice.size() == name.size();
    for (size_t i = 0; same && i < name.size(); ++i) same = (choice[i] | ' ') == (name[i] | ' ');
    if (same) return Tolerate(std::move(report));
  }
  return report;
}

/// A cell has `gates` gates, and `functions` activations for each direction.
inline void InferRnn(ShapeContext& c, int64_t gates, int64_t functions) {
  const int64_t directions = StringAttr(c, "direction") == "bidirectional" ? 2 : 1;
  const AttrView activations = c.attrs().View("activations");
  const auto listed = static_cast<int64_t>(activations.size());
  // RNN's default lists two activations, whatever the direction.
  if (listed != 0 && listed != functions * directions && (functions != 1 || listed != 2)) {
    c.Merge(Mismatch(code::kWrongLength, "activations",
                     "has {2}, expected {1}, {3} for each direction",
                     {listed, functions * directions, Count(listed, "element"), functions}));
  }
  for (size_t i = 0; i < activations.size() && c.ok(); ++i) {
    c.Merge(CheckActivation(i, activations[i].string()));
  }

  const bool batch_first = IntAttr(c, "layout") == 1;
  const Pattern state =
      batch_first ? "batch directions hidden_size" : "directions batch hidden_size";
  c.Bind("gates", gates);
  c.Bind("directions", directions);
  c.Match(0, batch_first ? "batch steps input_size" : "steps batch input_size");
  // A wrong `direction` or `hidden_size` conflicts with every weight, so stop at the first.
  if (!c.Match(1, "directions gates*hidden_size input_size")) return;
  c.Match(2, "directions gates*hidden_size hidden_size");
  c.Match(3, "directions 2*gates*hidden_size");
  if (c.Match(4, "batch")) ElementsUpTo(c, 4, c.Get("steps"));
  c.Match(5, state);
  if (c.has_input(6)) c.Match(6, state);
  if (c.has_input(7)) c.Match(7, "directions 3*hidden_size");
  c.SetPattern(
      0, batch_first ? "batch steps directions hidden_size" : "steps directions batch hidden_size");
  c.SetPattern(1, state);
  if (c.has_output(2)) c.SetPattern(2, state);
}

/// Clipping to 0 is defined, but ONNX Runtime refuses it in a GRU or an LSTM.
inline Report CheckClip(float threshold) {
  if (threshold == 0) return Tolerate(Validate("", threshold, GreaterThan(0)));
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
  SetRule(op, [](ShapeContext& c) { InferRnn(c, /*gates=*/1, /*functions=*/1); });
}

inline void Gru(OpSchema& op, int since) {
  if (since == 1) {
    RecurrentAttrs(op, {"foward"});  // misspelt in the specification's default
  } else {
    RecurrentAttrs(op);
  }
  SetRule(op, [](ShapeContext& c) { InferRnn(c, /*gates=*/3, /*functions=*/2); });
}

inline void Lstm(OpSchema& op, int /*since*/) {
  RecurrentAttrs(op);
  SetRule(op, [](ShapeContext& c) { InferRnn(c, /*gates=*/4, /*functions=*/3); });
}

inline constexpr Rule kRecurrentRules[] = {{"GRU", Gru}, {"LSTM", Lstm}, {"RNN", Rnn}};

}  // namespace opvet::onnx::detail::rules
