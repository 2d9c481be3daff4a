// Normalisations.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "opvet/opsets/aten/rules/dtypes.hpp"

namespace opvet::aten::detail::rules {

/// Parameters have the input's dtype, or float32 beside a 16-bit input.
inline bool CheckParameterTypes(ShapeContext& c, Names parameters) {
  if (IsEmpty(c.shape("input"))) return true;
  if (!DTypeIn(c, "input", kFloatingTypes)) return false;
  for (const std::string_view name : parameters) {
    const bool is_mixed = kReducedFloats.contains(c.dtype("input"));
    if (!Has(c, name) || (is_mixed && c.dtype(name) == DType::kFloat32)) continue;
    if (!SameDType(c, name, "input")) return false;
  }
  return true;
}

/// Nothing is known of a 16-bit dtype that `may_widen` to float32.
inline void SetStatistic(ShapeContext& c, size_t index, const TensorSpec& spec, bool may_widen) {
  const bool is_uncertain = may_widen && kReducedFloats.contains(spec.dtype);
  SetResult(c, index, is_uncertain ? DType::kUnknown : spec.dtype, spec.shape);
}

/// Results 1 and 2 are the mean and the inverse deviation. For a 16-bit input, they may be
/// float32 on another device, or beside a parameter that is.
inline void SetStatistics(ShapeContext& c, const Shape& shape) {
  const DType dtype = DTypeOf(c, "input");
  bool may_widen = !OnCpu(c);
  for (size_t i = 0; i < c.input_count(); ++i)
    may_widen = may_widen || c.dtype(i) == DType::kFloat32;
  for (size_t i = 1; i < 3 && i < c.output_count(); ++i) {
    SetStatistic(c, i, {dtype, shape}, may_widen);
  }
}

inline constexpr std::string_view kChannelParameters[] = {"weight", "bias", "running_mean",
                                                          "running_var"};

/// The checks of batch and instance normalisation, which have parameters for each channel.
inline bool CheckChannelNorm(ShapeContext& c, bool is_training) {
  if (!c.RankAtLeast("input", 2)) return false;
  for (const std::string_view name : kChannelParameters) HasCount(c, name, c.size("input", 1));
  if (!c.Declares("running_mean")) return c.ok();
  if (!c.Declares("use_input_stats") && c.RankIs("running_mean", 1)) c.RankIs("running_var", 1);
  if (!is_training && c.Needs("running_mean", "evaluation")) c.Needs("running_var", "evaluation");
  return c.ok() && c.AllOrNone({"running_mean", "running_var"});
}

inline void BatchNorm(ShapeContext& c) {
  const bool is_training = Flag(c, "training");
  KeepInput(c);
  if (!IsEmpty(c.shape("input")) && CheckChannelNorm(c, is_training)) {
    CheckParameterTypes(c, {"weight", "bias", "running_mean", "running_var"});
  }
  // In evaluation, the CPU saves no statistics, and leaves the `out` tensors for them as they are.
  SetStatistics(c, Shape{is_training ? c.size("input", 1) : OnCpu(c) ? Dim(0) : Dim()});
  for (size_t i = 1; i < 3 && !is_training && c.Declares("save_mean"); ++i)
    c.SetShape(i, Shape::UnknownRank());
  if (c.output_count() < 5) return;
  SetStatistic(c, 3, c.input("running_mean"), /*may_widen=*/true);  // as tracing does
  SetStatistic(c, 4, c.input("running_var"), /*may_widen=*/true);
}

inline void InstanceNorm(ShapeContext& c) {
  for (const std::string_view name : kChannelParameters) c.RankBetween(name, 0, 1);
  if (c.RankAtLeast("input", 2) && !IsEmpty(c.shape("input")) &&
      CheckChannelNorm(c, Flag(c, "use_input_stats"))) {
    // Both running statistics are converted, if the mean's dtype calls for that.
    const bool are_converted = DTypeOf(c, "running_mean") != DTypeOf(c, "input");
    if (CheckParameterTypes(c, {"weight", "bias"}) && !are_converted)
      CheckParameterTypes(c, {"running_var"});
  }
  KeepInput(c);
}

/// `input` ends in `normalized_shape`, which is the shape of `weight` and `bias`. Gives the shape
/// of the statistics.
inline std::optional<Shape> CheckNormalizedShape(ShapeContext& c) {
  const ShapeView input = c.shape("input");
  const SizeList sizes = Sizes(c, "normalized_shape");
  if (!c.Value("normalized_shape", sizes.shape(), NonEmpty())) return std::nullopt;
  if (!c.RankAtLeast("input", sizes.length())) return std::nullopt;
  Shape statistics(Leading(input, sizes.length()));
  HasShape(c, input, Joined(statistics, sizes), sizes);
  for (const std::string_view name : {"weight", "bias"}) {
    if (Has(c, name)) HasShape(c, c.shape(name), sizes);
  }
  while (statistics.rank() < input.rank()) statistics.push_back(1);
  return c.ok() ? std::optional(statistics) : std::nullopt;
}

inline void LayerNorm(ShapeContext& c) {
  const std::optional<Shape> statistics = CheckNormalizedShape(c);
  if (!statistics || !CheckParameterTypes(c, {"weight", "bias"})) return;
  KeepInput(c);
  SetStatistics(c, *statistics);
}

inline void RmsNorm(ShapeContext& c) {
  if (CheckNormalizedShape(c) && DTypeIn(c, "input", kInexactTypes)) KeepInput(c);
}

/// The gradients of the input, and of a weight and a bias of this shape.
inline void SetNormGradients(ShapeContext& c, const Shape& parameter) {
  const DType dtype = DTypeOf(c, c.has("weight") ? "weight" : "input");
  if (!HasOutputMask(c)) return;
  if (IsWanted(c, 0)) SetResult(c, 0, DTypeOf(c, "input"), Shape(c.shape("input")));
  if (IsWanted(c, 1)) SetResult(c, 1, dtype, parameter);
  if (IsWanted(c, 2)) SetResult(c, 2, dtype, parameter);
}

inline void LayerNormBackward(ShapeContext& c) {
  const std::optional<Shape> statistics = CheckNormalizedShape(c);
  if (!statistics || !CheckParameterTypes(c, {"grad_out", "mean", "rstd", "weight"})) return;
  SetNormGradients(c, Sizes(c, "normalized_shape").shape());
}

inline void BatchNormBackward(ShapeContext& c) {
  if (!c.RankAtLeast("input", 2) || !c.SameShape("grad_out", "input")) return;
  SetNormGradients(c, Shape{c.size("input", 1)});
}

/// `groups` divides the channels, for each of which the parameters have an element.
inline bool CheckGroups(ShapeContext& c, std::string_view groups, const Dim& channels) {
  const Dim count = Size(c, groups);
  if (!NotBelow(c, groups, count, 1)) return false;
  if (!c.Require(Condition::MultipleOf(channels, count))) {
    c.Merge(Fail(code::kNotDivisible, groups, "is {}, which does not divide {} channels",
                 {count, channels}));
  }
  for (const std::string_view name : {"weight", "bias"}) {
    if (Has(c, name)) HasShape(c, c.shape(name), {channels}, c.shape("input"));
  }
  return c.ok() && CheckParameterTypes(c, {"weight", "bias"});
}

inline void GroupNorm(ShapeContext& c) {
  if (c.RankAtLeast("input", 2) && CheckGroups(c, "num_groups", c.size("input", 1))) KeepInput(c);
}

inline void NativeGroupNorm(ShapeContext& c) {
  if (!CheckGroups(c, "group", Size(c, "C"))) return;
  if (!HasCount(c, "input", Size(c, "N") * Size(c, "C") * Size(c, "HxW"))) return;
  KeepInput(c);
  SetStatistics(c, Shape{Size(c, "N"), Size(c, "group")});
}

inline void GroupNormBackward(ShapeContext& c) {
  const Dim count = Size(c, "N") * Size(c, "C") * Size(c, "HxW");
  for (const std::string_view name : {"input", "grad_out"}) HasCount(c, name, count);
  for (const std::string_view name : {"mean", "rstd"})
    HasCount(c, name, Size(c, "N") * Size(c, "group"));
  HasCount(c, "weight", Size(c, "C"));
  SameDType(c, "grad_out", "input");
  if (!CheckParameterTypes(c, {"mean", "rstd", "weight"})) return;
  SetNormGradients(c, c.has("weight") ? Shape(c.shape("weight")) : Shape{Size(c, "C")});
}

inline void WeightNorm(ShapeContext& c) {
  if (Int(c, "dim") != -1) Axis(c, "dim", c.shape("v").rank());
  // Only some kernels promote.
  SetResult(c, c.dtype("g") == c.dtype("v") ? DTypeOf(c, "v") : DType::kUnknown,
            Shape(c.shape("v")));
}

inline constexpr RuleRow kNormalizationRules[] = {
    {"batch_norm native_batch_norm _native_batch_norm_legit _native_batch_norm_legit_no_training "
     "_native_batch_norm_legit_functional",
     BatchNorm},
    {"native_batch_norm_backward", BatchNormBackward},
    {"instance_norm", InstanceNorm},
    {"layer_norm native_layer_norm", LayerNorm},
    {"native_layer_norm_backward", LayerNormBackward},
    {"rms_norm", RmsNorm},
    {"group_norm", GroupNorm},
    {"native_group_norm", NativeGroupNorm},
    {"native_group_norm_backward", GroupNormBackward},
    {"_weight_norm", WeightNorm},
};

}  // namespace opvet::aten::detail::rules
