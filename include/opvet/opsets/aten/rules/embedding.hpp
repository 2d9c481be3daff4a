// Lookups in a table, and the losses that pick one class of each row.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "opvet/opsets/aten/rules/indexing.hpp"

namespace opvet::aten::detail::rules {

inline void Embedding(ShapeContext& c) {
  const ShapeView weight = c.shape("weight");
  DTypeIn(c, "indices", kIndexTypes);
  if (!c.RankIs("weight", 2) || !CanIndex(c, weight, 0, c.shape("indices"))) return;
  if (IndexesAxis(c, "indices", weight, 0))
    SetLikeInput(c, Joined(c.shape("indices"), {weight[1]}));
}

inline void EmbeddingBackward(ShapeContext& c) {
  const Dim rows = Size(c, "num_weights");
  const Dim features = c.size("grad_output", -1);
  DTypeIn(c, "indices", kIndexTypes);
  if (!c.RankAtLeast("grad_output", 1) || !NotBelow(c, "num_weights", rows, 0)) return;
  HasCount(c, "grad_output", CountOf(c.shape("indices")) * features);
  SetLikeInput(c, Shape{rows, features});
}

/// The results after the first serve the backward pass, and their sizes depend on the kernel.
inline void EmbeddingBag(ShapeContext& c) {
  DTypeIn(c, "weight", kFloatingTypes);
  const DType index_type = Promoted(c, {"indices", "offsets"});
  c.Merge(ValidateDType("indices", index_type, kIndexTypes));
  c.Value("mode", Int(c, "mode"), Between(0, 2));
  c.RankIs("weight", 2);
  c.RankBetween("indices", 1, 2);
  if (!c.RankIs("offsets", 1) || !c.ok()) return;
  if (c.has("per_sample_weights")) {
    c.Require(Int(c, "mode") == 0, "per_sample_weights", "needs `mode` 0, which sums");
    SameDType(c, "per_sample_weights", "weight");
    HasCount(c, "per_sample_weights", CountOf(c.shape("indices")));
  }
  const int64_t extra = Flag(c, "include_last_offset") ? 1 : 0;
  if (!AxisAtLeast(c, c.shape("offsets"), 0, extra)) return;
  SetLikeInput(c, Shape{c.size("offsets", 0) - extra, c.size("weight", 1)});
  for (size_t i = 1; i < 4; ++i) SetResult(c, i, index_type, Shape::UnknownRank());
}

inline void OneHot(ShapeContext& c) {
  const Dim classes = Size(c, "num_classes");
  DTypeIn(c, "self", DType::kInt64);
  // With -1, the largest element decides.
  const bool is_inferred = classes == -1 && !IsEmpty(c.shape("self"));
  if (!is_inferred && !NotBelow(c, "num_classes", classes, 1)) return;
  SetResult(c, DType::kInt64, Joined(c.shape("self"), {is_inferred ? Dim() : classes}));
}

/// A loss of this shape, if `reduction` is 0; else their mean or their sum.
inline void SetLoss(ShapeContext& c, DType dtype, Result<Shape> each) {
  SetResult(c, dtype, std::move(each));
  if (Int(c, "reduction") != 0) c.SetShape(0, Shape{});
}

inline void ElementwiseLoss(ShapeContext& c) {
  SetLoss(c, Promoted(c, {"self", "target"}), BroadcastOf(c, {"self", "target"}));
}

/// `self` is [C] or [N, C, ...], and `target` has a class for each of its rows.
inline void NllLoss(ShapeContext& c) {
  const ShapeView self = c.shape("self");
  if (!c.RankAtLeast("self", 1) || !HasKernel(c, "self", kFloatingTypes)) return;
  const int64_t axis = self.rank() == 1 ? 0 : 1;
  const Shape rows = Spliced(self, axis, {});
  DTypeIn(c, "target", {DType::kInt64, DType::kUInt8});
  if (HasCount(c, "weight", self[axis])) SameDType(c, "weight", "self");
  if (axis == 0) {
    c.OneElement("target");
  } else {
    HasShape(c, c.shape("target"), rows, self);
  }
  SetLoss(c, DTypeOf(c, "self"), rows);
  if (c.output_count() == 2) SetResult(c, 1, DTypeOf(c, "self"), Shape{});
}

/// `target` may also hold the probability of each class.
inline void NllLoss1d(ShapeContext& c) {
  if (c.RankBetween("self", 1, 2)) NllLoss(c);
}

inline void NllLoss2d(ShapeContext& c) {
  if (c.RankIs("self", 4)) NllLoss(c);
}

inline void CrossEntropy(ShapeContext& c) {
  const ShapeView self = c.shape("self");
  if (!kFloatingTypes.contains(c.dtype("target"))) return NllLoss(c);
  if (!c.RankAtLeast("self", 1) || !c.SameShape("target", "self")) return;
  if (!HasCount(c, "weight", self[self.rank() == 1 ? 0 : 1]) || !c.RankIs("weight", 1)) return;
  SetLoss(c, Promoted(c, {"self", "target", "weight"}),
          Spliced(self, self.rank() == 1 ? 0 : 1, {}));
}

inline constexpr RuleRow kEmbeddingRules[] = {
    {"embedding", Embedding},
    {"embedding_dense_backward", EmbeddingBackward},
    {"embedding_bag _embedding_bag _embedding_bag_forward_only", EmbeddingBag},
    {"one_hot", OneHot},
    {"mse_loss smooth_l1_loss", ElementwiseLoss},
    {"nll_loss_nd", NllLoss},
    {"nll_loss nll_loss_forward", NllLoss1d},
    {"nll_loss2d nll_loss2d_forward", NllLoss2d},
    {"cross_entropy_loss", CrossEntropy},
};

}  // namespace opvet::aten::detail::rules
