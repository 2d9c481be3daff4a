// The attributes that convolutions and pools share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "opvet/opsets/onnx/rules/operands.hpp"

namespace opvet::onnx::detail::rules {

inline void WindowAttrs(OpSchema& op) {
  OneOf(op, "auto_pad", {"NOTSET", "SAME_UPPER", "SAME_LOWER", "VALID"}, /*tolerated=*/{""});
  ListsAtLeast(op, {"kernel_shape", "strides", "dilations"}, 1);
  ListsAtLeast(op, {"pads"}, 0);
}

inline AutoPad ReadAutoPad(const ShapeContext& c) {
  const std::string_view mode = StringAttr(c, "auto_pad");
  if (mode == "VALID") return AutoPad::kValid;
  if (mode == "SAME_UPPER") return AutoPad::kSameUpper;
  return mode == "SAME_LOWER" ? AutoPad::kSameLower : AutoPad::kExplicit;
}

OPVET_COLD inline Report PadsWithAutoPad(const ShapeContext& c) {
  return Excludes("pads", Format("`auto_pad` = {}", {Quote(StringAttr(c, "auto_pad"))}));
}

/// How many spatial axes the attributes imply, or `kUnknownRank`. `kernel_shape` is tried last, so
/// that another list can break the tie when it disagrees with a shape.
inline int64_t ListedSpatialRank(const ShapeContext& c) {
  for (const std::string_view name : {"strides", "dilations", "pads", "kernel_shape"}) {
    const auto length = static_cast<int64_t>(SharedAttr(c.attrs(), name).size());
    if (length > 0) return name == "pads" ? (length + 1) / 2 : length;
  }
  return kUnknownRank;
}

/// A list attribute that is empty, or has an entry for each of `count` spatial axes.
inline IntList SpatialList(ShapeContext& c, std::string_view name, int64_t count) {
  IntList list = ListAttr(c, name);
  if (!list.empty()) c.Merge(CheckLength(list, name, count, "spatial axis"));
  return list;
}

/// Fills a `ConvOptions` or a `PoolOptions` for `count` spatial axes.
template <typename Options>
bool ReadWindow(ShapeContext& c, int64_t count, Options* options) {
  options->auto_pad = ReadAutoPad(c);
  options->strides = SpatialList(c, "strides", count);
  options->dilations = SpatialList(c, "dilations", count);
  const IntList pads = ListAttr(c, "pads");
  if (!pads.empty() && c.Merge(CheckLength(pads, "pads", 2 * count, "end of a spatial axis"))) {
    options->pads_begin = IntView(pads.data(), pads.size() / 2);
    options->pads_end = IntView(pads.data() + count, pads.size() / 2);
  }
  return c.ok();
}

/// Makes every size unknown except the batch and the channels.
inline void ForgetSpatialSizes(Shape* shape) {
  for (int64_t axis = kPlainAxes; axis < shape->rank(); ++axis) (*shape)[axis] = Dim();
}

}  // namespace opvet::onnx::detail::rules
