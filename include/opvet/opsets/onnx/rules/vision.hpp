// Operators on images and on regions of them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "opvet/opsets/onnx/rules/operands.hpp"

namespace opvet::onnx::detail::rules {

inline void DepthToSpace(OpSchema& op, int /*since*/) {
  IntsAtLeast(op, {"blocksize"}, 1);
  OneOf(op, "mode", {"DCR", "CRD"});
  SetRule(op, [](ShapeContext& c) {
    const int64_t side = IntAttr(c, "blocksize");
    int64_t area = 0;
    if (!CheckedMul(side, side, &area)) {
      c.Merge(Fault(code::kOverflow, "blocksize", "is {}, whose square overflows int64", {side}));
    }
    if (!c.Match(0, "N C H W") || !c.ok()) return;
    c.Bind("depth", Divide(c, 0, 1, area, "blocksize*blocksize"));
    c.SetPattern(0, "N depth H*blocksize W*blocksize");
  });
}

inline void SpaceToDepth(OpSchema& op, int /*since*/) {
  IntsAtLeast(op, {"blocksize"}, 1);
  SetRule(op, [](ShapeContext& c) {
    if (!c.Match(0, "N C H W")) return;
    c.Bind("rows", Divide(c, 0, 2, IntAttr(c, "blocksize"), "blocksize"));
    if (c.ok()) c.Bind("columns", Divide(c, 0, 3, IntAttr(c, "blocksize"), "blocksize"));
    if (c.ok()) c.SetPattern(0, "N C*blocksize*blocksize rows columns");
  });
}

inline void GridSample(OpSchema& op, int since) {
  OneOf(op, "mode",
        since < 20 ? Names{"bilinear", "nearest", "bicubic"} : Names{"linear", "nearest", "cubic"});
  OneOf(op, "padding_mode", {"zeros", "border", "reflection"});
  Flags(op, {"align_corners"});
  SetRule(op, since, [](ShapeContext& c, int version) {
    if (!RankAtLeast(c, 0, 3) || !RankAtLeast(c, 1, 3) || !SameRank(c, 1, 0)) return;
    if (version < 20 && c.shape(0).has_rank() && c.shape(0).rank() != 4) {
      c.Merge(Tolerate(WrongRank("X", c.shape(0), "4 before opset 20")));
    }
    if (c.shape(1).has_rank()) c.Bind("spatial", c.shape(1).rank() - kPlainAxes);
    c.Match(0, "N C ...");
    c.Match(1, "N *out spatial");
    c.SetPattern(0, "N C *out");
  });
}

inline void AffineGrid(OpSchema& op, int /*since*/) {
  Flags(op, {"align_corners"});
  SetRule(op, [](ShapeContext& c) {
    const Shape size = ListOperand(c, 1);
    c.Merge(CheckAtLeast(size, "size", 0));
    if (!c.ok() || !c.Match(0, "N spatial spatial+1") || !c.Where("spatial", Between(2, 3))) return;
    if (!c.Match(1, "spatial+2") || !c.Where("spatial", Between(2, 3))) return;
    const Dim spatial = c.Get("spatial");
    if (!spatial.is_known() ||
        !c.Merge(CheckLength(size, "size", spatial.size() + kPlainAxes, "axis of the image")) ||
        !c.Value("size[0]", EntryOf(size, 0), EqualTo(c.Get("N")))) {
      return;
    }
    Shape& out = c.output(0).shape = {c.Get("N")};
    for (int64_t i = 0; i < spatial.size(); ++i) out.push_back(EntryOf(size, kPlainAxes + i));
    out.push_back(spatial);
  });
}

inline void RoiAlign(OpSchema& op, int /*since*/) {
  OneOf(op, "mode", {"avg", "max"});
  OneOf(op, "coordinate_transformation_mode", {"half_pixel", "output_half_pixel"});
  IntsAtLeast(op, {"output_height", "output_width"}, 1);
  IntsAtLeast(op, {"sampling_ratio"}, 0);
  PositiveReals(op, {"spatial_scale"});
  SetRule(op, [](ShapeContext& c) {
    c.Match(0, "N C H W");
    c.Match(1, "regions 4");
    if (c.Match(2, "regions")) ElementsUpTo(c, 2, c.Get("N"), -1);
    c.SetPattern(0, "regions C output_height output_width");
  });
}

inline void MaxRoiPool(OpSchema& op, int /*since*/) {
  ListsAtLeast(op, {"pooled_shape"}, 1);
  PositiveReals(op, {"spatial_scale"});
  SetRule(op, [](ShapeContext& c) {
    const IntList pooled = ListAttr(c, "pooled_shape");
    c.Merge(CheckLength(pooled, "pooled_shape", 2, "spatial axis"));
    c.Match(0, "N C H W");
    c.Match(1, "regions 5");
    if (c.ok()) c.output(0).shape = {c.Get("regions"), c.Get("C"), pooled[0], pooled[1]};
  });
}

inline void NonMaxSuppression(OpSchema& op, int /*since*/) {
  IntBetween(op, "center_point_box", 0, 1);
  SetRule(op, [](ShapeContext& c) {
    c.Match(0, "batch count 4");
    c.Match(1, "batch classes count");
    OneElement(c, 2);
    if (const std::optional<double> overlap = RealOperand(c, 3)) {
      c.Value("iou_threshold", *overlap, Between(0, 1));
    }
    OneElement(c, 4);
    c.output(0).shape = {Dim(), 3};
  });
}

inline void ImageDecoder(OpSchema& op, int /*since*/) {
  OneOf(op, "pixel_format", {"RGB", "BGR", "Grayscale"});
  SetRule(op, [](ShapeContext& c) {
    RankIs(c, 0, 1);
    c.output(0).shape = {Dim(), Dim(), StringAttr(c, "pixel_format") == "Grayscale" ? 1 : 3};
  });
}

inline constexpr Rule kVisionRules[] = {
    {"AffineGrid", AffineGrid}, {"DepthToSpace", DepthToSpace},
    {"GridSample", GridSample}, {"ImageDecoder", ImageDecoder},
    {"MaxRoiPool", MaxRoiPool}, {"NonMaxSuppression", NonMaxSuppression},
    {"RoiAlign", RoiAlign},     {"SpaceToDepth", SpaceToDepth}};

}  // namespace opvet::onnx::detail::rules
