// Operators on images and on regions of them.
#pragma once

#include <cstdint>

#include "opvet/opsets/onnx/rules/attr_limits.hpp"

namespace opvet::onnx::detail::rules {

inline void DepthToSpace(OpSchema& op, int /*since*/) {
  IntsAtLeast(op, {"blocksize"}, 1);
  OneOf(op, "mode", {"DCR", "CRD"});
  AddRule(op, [](ShapeContext& c) {
    const Dim side = c.integer("blocksize");
    const Dim area = side * side;
    if (area.is_invalid())
      c.Merge(Fail(code::kOverflow, "blocksize", "is {}, whose square overflows int64", {side}));
    if (!c.Match("input", "N C H W") || !c.ok()) return;
    c.Bind("depth", c.Divide("input", 1, area.size(), "blocksize*blocksize"));
    c.SetPattern(0, "N depth H*blocksize W*blocksize");
  });
}

inline void SpaceToDepth(OpSchema& op, int /*since*/) {
  IntsAtLeast(op, {"blocksize"}, 1);
  AddRule(op, [](ShapeContext& c) {
    if (!c.Match("input", "N C H W")) return;
    c.Bind("rows", c.Divide("input", 2, IntAttr(c, "blocksize"), "blocksize"));
    if (c.ok()) c.Bind("columns", c.Divide("input", 3, IntAttr(c, "blocksize"), "blocksize"));
    if (c.ok()) c.SetPattern(0, "N C*blocksize*blocksize rows columns");
  });
}

inline void GridSample(OpSchema& op, int since) {
  OneOf(op, "mode",
        since < 20 ? Names{"bilinear", "nearest", "bicubic"} : Names{"linear", "nearest", "cubic"});
  OneOf(op, "padding_mode", {"zeros", "border", "reflection"});
  Flags(op, {"align_corners"});
  AddRule(op, since, [](ShapeContext& c, int version) {
    if (!c.RankAtLeast("X", 3) || !c.RankAtLeast("grid", 3) || !c.SameRank("grid", "X")) return;
    if (const ShapeView x = c.shape("X"); version < 20 && x.has_rank() && x.rank() != 4) {
      c.Merge(RankMismatch(x, "4 before opset 20").AsWarnings());
    }
    if (c.shape("grid").has_rank()) c.Bind("spatial", c.shape("grid").rank() - 2);
    c.Match("X", "N C ...");
    c.Match("grid", "N *out spatial");
    c.SetPattern("Y", "N C *out");
  });
}

inline void AffineGrid(OpSchema& op, int /*since*/) {
  Flags(op, {"align_corners"});
  AddRule(op, [](ShapeContext& c) {
    const ShapeView size = AxisList(c, "size");
    if (!c.Value("size", size, Each(AtLeast(0))) || !c.ok()) return;
    c.Where("spatial", Between(2, 3));
    if (!c.Match("theta", "N spatial spatial+1") || !c.Match("size", "spatial+2")) return;
    const int64_t spatial = c.Get("spatial").size();
    if (spatial < 0 || !c.LengthIs(size, spatial + 2, "axis of the image") ||
        !c.Value("size[0]", EntryOf(size, 0), EqualTo(c.Get("N"))))
      return;
    Shape& out = c.output("grid").shape = {c.Get("N")};
    for (int64_t i = 0; i < spatial; ++i) out.push_back(EntryOf(size, 2 + i));
    out.push_back(spatial);
  });
}

inline void RoiAlign(OpSchema& op, int /*since*/) {
  OneOf(op, "mode", {"avg", "max"});
  OneOf(op, "coordinate_transformation_mode", {"half_pixel", "output_half_pixel"});
  IntsAtLeast(op, {"output_height", "output_width"}, 1);
  IntsAtLeast(op, {"sampling_ratio"}, 0);
  op.attrs().GetAttrChecker<float>("spatial_scale").GreaterThan(0);
  AddRule(op, [](ShapeContext& c) {
    c.Match("X", "N C H W");
    c.Match("rois", "regions 4");
    if (c.Match("batch_indices", "regions")) ElementsUpTo(c, "batch_indices", c.Get("N") - 1);
    c.SetPattern("Y", "regions C output_height output_width");
  });
}

inline void MaxRoiPool(OpSchema& op, int /*since*/) {
  ListsAtLeast(op, {"pooled_shape"}, 1);
  op.attrs().GetAttrChecker<float>("spatial_scale").GreaterThan(0);
  AddRule(op, [](ShapeContext& c) {
    c.LengthIs(c.list("pooled_shape"), 2, "spatial axis");
    c.Match("X", "N C H W");
    c.Match("rois", "regions 5");
    if (c.ok()) c.SetPattern("Y", "regions C *pooled_shape");
  });
}

inline void NonMaxSuppression(OpSchema& op, int /*since*/) {
  IntBetween(op, "center_point_box", 0, 1);
  AddRule(op, [](ShapeContext& c) {
    c.Match("boxes", "batch count 4");
    c.Match("scores", "batch classes count");
    c.OneElement("max_output_boxes_per_class");
    if (const auto overlap = RealInput(c, "iou_threshold"))
      c.Value("iou_threshold", *overlap, Between(0, 1));
    c.OneElement("score_threshold");
    c.SetPattern("selected_indices", "_ 3");
  });
}

inline void ImageDecoder(OpSchema& op, int /*since*/) {
  OneOf(op, "pixel_format", {"RGB", "BGR", "Grayscale"});
  AddRule(op, [](ShapeContext& c) {
    c.RankIs("encoded_stream", 1);
    c.SetPattern("image", StringAttr(c, "pixel_format") == "Grayscale" ? "_ _ 1" : "_ _ 3");
  });
}

inline constexpr Rule kVisionRules[] = {
    {"AffineGrid", AffineGrid}, {"DepthToSpace", DepthToSpace},
    {"GridSample", GridSample}, {"ImageDecoder", ImageDecoder},
    {"MaxRoiPool", MaxRoiPool}, {"NonMaxSuppression", NonMaxSuppression},
    {"RoiAlign", RoiAlign},     {"SpaceToDepth", SpaceToDepth}};

}  // namespace opvet::onnx::detail::rules
