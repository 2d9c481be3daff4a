// Operators that index or rearrange a tensor. Most became part of ONNX, under other port names.
#pragma once

#include <cstdint>
#include <optional>

#include "opvet/opsets/onnx/rules/indexing.hpp"
#include "opvet/opsets/onnxruntime/rules/rule.hpp"

namespace opvet::onnx::detail::rules::runtime {

inline void ExpandDims(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    const ShapeView x = c.shape("X");
    if (!c.OneElement("axis") || !x.has_rank()) return;
    const std::optional<int64_t> axis = c.NormalizeAxis("axis", x.rank() + 1);
    c.SetShape("Y", axis ? WithAxis(x, *axis, 1) : Shape::OfRank(x.rank() + 1));
  });
}

inline void GridSample(OpSchema& op, int /*since*/) {
  OneOf(op, "mode", {"bilinear", "nearest", "bicubic"});
  OneOf(op, "padding_mode", {"zeros", "border", "reflection"});
  AddRule(op, [](ShapeContext& c) {
    c.Match("X", "N C _ _");
    c.Match("Grid", "N H W 2");
    c.SetPattern("Y", "N C H W");
    c.output("Y").dtype = c.dtype("X");
  });
}

inline void Trilu(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    c.RankAtLeast("X", 2);
    c.OneElement("k");
    KeepShape(c);
  });
}

inline constexpr Rule kTensorRules[] = {{"ExpandDims", ExpandDims},
                                        {"GatherND", GatherNd},
                                        {"GridSample", GridSample},
                                        {"Trilu", Trilu}};

}  // namespace opvet::onnx::detail::rules::runtime
