// Reductions, scans along an axis, and losses.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>

#include "opvet/opsets/onnx/rules/operands.hpp"

namespace opvet::onnx::detail::rules {

/// Removes duplicates from `axes` of the first input. A duplicate is harmless, so it only warns.
inline IntList DistinctAxes(ShapeContext& c, const IntList& axes) {
  const int64_t rank = c.shape(0).rank();
  IntList distinct;
  bool in_range = true;
  for (const int64_t given : axes) {
    in_range = in_range && IsAxisOf(given, rank);
    if (!in_range) break;
    const int64_t axis = given < 0 && rank != kUnknownRank ? given + rank : given;
    if (std::find(distinct.begin(), distinct.end(), axis) == distinct.end()) {
      distinct.push_back(axis);
    }
  }
  if (distinct.size() != axes.size()) {
    c.Merge(in_range ? Tolerate(CheckAxes(axes, rank)) : CheckAxes(axes, rank));
  }
  return distinct;
}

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
  SetRule(op, since, [](ShapeContext& c, int version) {
    // Opset 1 sets no range for the axes, and PyTorch exports reductions over an axis of a scalar.
    if (version == 1 && c.shape(0).rank() == 0) return KeepShape(c);
    ReduceOptions options;
    options.keep_dims = IntAttr(c, "keepdims") == 1;
    options.empty_means_all = IntAttr(c, "noop_with_empty_axes") != 1;
    IntList axes = ListAttr(c, "axes");
    if (c.has_input(1)) {
      const Shape listed = ListOperand(c, 1);
      if (!listed.is_static()) {
        c.output(0).shape = ReduceUnknownAxes(c.shape(0), listed.rank(), options.keep_dims);
        return;
      }
      for (const Dim& axis : listed) axes.push_back(axis.size());
    }
    axes = DistinctAxes(c, axes);
    if (c.ok()) c.SetShape(0, ReduceShape(c.shape(0), axes, options));
  });
}

inline void ArgReduce(OpSchema& op, int /*since*/) {
  Flags(op, {"keepdims", "select_last_index"});
  SetRule(op, [](ShapeContext& c) {
    ReduceOptions options;
    options.keep_dims = IntAttr(c, "keepdims") == 1;
    options.needs_elements = true;
    if (const std::optional<int64_t> axis = Axis(c)) {
      c.SetShape(0, ReduceShape(c.shape(0), {*axis}, options));
    }
  });
}

inline void Cumulative(OpSchema& op, int /*since*/) {
  Flags(op, {"exclusive", "reverse"});
  SetRule(op, [](ShapeContext& c) {
    const Dim axis = IntOperand(c, 1);
    if (RankAtLeast(c, 0, 1) && axis.is_known()) Axis(c, axis.size(), c.shape(0).rank());
    KeepShape(c);
  });
}

inline void TopK(OpSchema& op, int since) {
  Flags(op, {"largest", "sorted"});
  IntsAtLeast(op, {"k"}, 1);
  SetRule(op, since, [](ShapeContext& c, int version) {
    Dim k = IntAttr(c, "k");
    if (version >= 10) k = c.Match(1, "1") ? IntOperand(c, 1, 0) : Dim();
    if (k == 0) c.Merge(Tolerate(Expected(code::kOutOfRange, "K", k, ">= 1")));
    const std::optional<int64_t> axis = Axis(c);
    if (!axis) return;
    const Dim size = SizeAt(c, 0, *axis);
    if (k.is_known() && size.is_known() && k.size() > size.size()) {
      c.Merge(Mismatch(code::kOutOfRange, version >= 10 ? "K" : "k",
                       "is {}, expected {} from axis {} of `X` {}",
                       {k, Format("<= {}", {size}), *axis, c.shape(0)}));
    }
    KeepShape(c);
    c.output(0).shape[*axis] = k;
    c.output(1).shape = c.output(0).shape;
  });
}

inline void CheckLabels(ShapeContext& c) {
  const ShapeView labels = c.constant(1).integers();
  const Dim classes = c.Get("C");
  const std::optional<int64_t> ignored = c.attrs().Find<int64_t>("ignore_index");
  for (int64_t i = 0; i < labels.rank() && classes.is_known(); ++i) {
    if (labels.size(i) != ignored &&
        !ElementsBetween(c, 1, 0, classes.size() - 1, i, labels.rank())) {
      return;
    }
  }
}

inline void Loss(OpSchema& op, int /*since*/) {
  OneOf(op, "reduction", {"none", "sum", "mean"});
  SetRule(op, [](ShapeContext& c) {
    if (!c.Match(0, "N C *D")) return;
    c.Match(1, "N *D");
    c.Match(2, "C");
    CheckLabels(c);
    c.SetPattern(0, StringAttr(c, "reduction") == "none" ? "N *D" : "()");
    if (c.has_output(1)) c.SetPattern(1, "N C *D");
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
