// Reductions, scans along an axis, and losses.
#pragma once

#include <cstdint>
#include <optional>

#include "opvet/opsets/onnx/quirks/inputs.hpp"
#include "opvet/opsets/onnx/rules/attr_limits.hpp"

namespace opvet::onnx::detail::rules {

/// The shape of `x` after reducing `count` axes whose indices are unknown.
inline Shape ReduceUnknownAxes(ShapeView x, int64_t count, bool keep_dims) {
  if (!x.has_rank() || (!keep_dims && count == kUnknownRank)) return Shape::UnknownRank();
  if (!keep_dims) return Shape::OfRank(x.rank() - count);
  Shape out;
  for (const Dim size : x) out.push_back(size == 1 ? size : Dim());
  return out;
}

inline void Reduce(OpSchema& op, int since) {
  Flags(op, {"keepdims", "noop_with_empty_axes"});
  AddRule(op, since, [](ShapeContext& c, int version) {
    const ShapeView data = c.shape("data");
    // Opset 1 sets no range for the axes, and PyTorch exports reductions over an axis of a scalar.
    if (version == 1 && data.rank() == 0) return KeepShape(c);
    ReduceOptions options;
    options.keep_dims = IntAttr(c, "keepdims") == 1;
    options.empty_means_all = IntAttrOr(c, "noop_with_empty_axes", 0) != 1;
    const int64_t count = AxisList(c, "axes").rank();
    const std::optional<IntView> axes = c.ok() ? IntsOrEmpty(c, "axes") : std::nullopt;
    if (!axes) return void(c.SetShape(0, ReduceUnknownAxes(data, count, options.keep_dims)));
    const IntList distinct = DistinctAxes(c, *axes, data.rank());
    if (c.ok()) c.SetShape(0, ReduceShape(data, distinct, options));
  });
}

inline void ArgReduce(OpSchema& op, int /*since*/) {
  Flags(op, {"keepdims", "select_last_index"});
  AddRule(op, [](ShapeContext& c) {
    ReduceOptions options;
    options.keep_dims = IntAttr(c, "keepdims") == 1;
    options.needs_elements = true;
    const ShapeView data = c.shape("data");
    if (const auto axis = c.NormalizeAxis("axis", data.rank()))
      c.SetShape(0, ReduceShape(data, {*axis}, options));
  });
}

inline void Cumulative(OpSchema& op, int /*since*/) {
  Flags(op, {"exclusive", "reverse"});
  AddRule(op, [](ShapeContext& c) {
    c.OneElement("axis");
    if (c.RankAtLeast("x", 1) && c.ok()) c.NormalizeAxis("axis", c.shape("x").rank());
    KeepShape(c);
  });
}

inline void TopK(OpSchema& op, int since) {
  Flags(op, {"largest", "sorted"});
  IntsAtLeast(op, {"k"}, 1);
  AddRule(op, since, [](ShapeContext& c, int version) {
    const char* name = version < 10 ? "k" : "K";
    const Dim k = version < 10 ? c.integer("k") : c.Match("K", "1") ? IntInput(c, "K", 0) : Dim();
    c.OnlyWarn([&] { c.Value(name, k, AtLeast(1)); });
    const std::optional<int64_t> axis = c.NormalizeAxis("axis", c.shape("X").rank());
    if (!axis) return;
    if (const Dim size = c.size("X", *axis); !c.Require(Condition::AtMost(k, size))) {
      c.Merge(Mismatch(code::kOutOfRange, name, "is {}, expected {} from axis {} of `X` {}",
                       {k, AtMost(size).Describe(), *axis, c.shape("X")}));
    }
    KeepShape(c);
    c.output("Values").shape[*axis] = k;
    c.output("Indices").shape = c.output("Values").shape;
  });
}

/// The two losses call their inputs differently: the scores, the labels and the weights.
inline void Loss(OpSchema& op, int /*since*/) {
  OneOf(op, "reduction", {"none", "sum", "mean"});
  AddRule(op, [](ShapeContext& c) {
    if (!c.Match(0, "N C *D")) return;
    c.Match(1, "N *D");
    c.Match(2, "C");
    const ShapeView labels = c.constant(1).integers();
    const auto is_class = Between(0, c.Get("C") - 1);
    for (int64_t i = 0; i < labels.rank() && c.Get("C") != Dim::Unknown(); ++i) {
      if (c.has("ignore_index") && !Conflict(labels[i], c.integer("ignore_index"))) continue;
      if (!c.Value(Indexed(c.input_name(1), i), labels[i], is_class)) break;
    }
    c.SetPattern(0, StringAttr(c, "reduction") == "none" ? "N *D" : "()");
    if (c.Declares("log_prob")) c.SetPattern("log_prob", "N C *D");
  });
}

inline constexpr Rule kReductionRules[] = {{"ArgMax", ArgReduce},
                                           {"ArgMin", ArgReduce},
                                           {"CumProd", Cumulative},
                                           {"CumSum", Cumulative},
                                           {"NegativeLogLikelihoodLoss", Loss},
                                           {"ReduceL1", Reduce},
                                           {"ReduceL2", Reduce},
                                           {"ReduceLogSum", Reduce},
                                           {"ReduceLogSumExp", Reduce},
                                           {"ReduceMax", Reduce},
                                           {"ReduceMean", Reduce},
                                           {"ReduceMin", Reduce},
                                           {"ReduceProd", Reduce},
                                           {"ReduceSum", Reduce},
                                           {"ReduceSumSquare", Reduce},
                                           {"SoftmaxCrossEntropyLoss", Loss},
                                           {"TopK", TopK}};

}  // namespace opvet::onnx::detail::rules
