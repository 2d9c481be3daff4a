// The attributes that convolutions and pools share.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <optional>
#include <string_view>

#include "opvet/opsets/onnx/rules/attr_limits.hpp"

namespace opvet::onnx::detail::rules {

/// The axes before the spatial ones: batch and channels.
inline constexpr int64_t kLeadingAxes = 2;

inline void WindowAttrs(OpSchema& op) {
  OneOf(op, "auto_pad", {"NOTSET", "SAME_UPPER", "SAME_LOWER", "VALID"}, /*tolerated=*/{""});
  ListsAtLeast(op, {"kernel_shape", "strides", "dilations"}, 1);
  ListsAtLeast(op, {"pads"}, 0);
}

inline AutoPad ReadAutoPad(const ShapeContext& c) {
  const std::string_view mode = StringAttrOr(c, "auto_pad", "");
  if (mode == "VALID") return AutoPad::kValid;
  if (mode == "SAME_UPPER") return AutoPad::kSameUpper;
  return mode == "SAME_LOWER" ? AutoPad::kSameLower : AutoPad::kExplicit;
}

inline Report PadsWithAutoPad(const ShapeContext& c) {
  return Excludes("pads", fmt::format(R"(`auto_pad` = "{}")", StringAttr(c, "auto_pad")));
}

/// How many spatial axes the attributes imply, or `kUnknownRank`. `kernel_shape` is tried last, so
/// that another list can break the tie when it disagrees with a shape.
inline int64_t ListedSpatialRank(const ShapeContext& c) {
  for (const std::string_view name : {"strides", "dilations", "pads", "kernel_shape"}) {
    const int64_t length = ListOrEmpty(c, name).rank();
    if (length > 0) return name == "pads" ? (length + 1) / 2 : length;
  }
  return kUnknownRank;
}

/// Empty if it is absent. Some importers take an empty list for that too.
inline IntView WindowList(ShapeContext& c, std::string_view name) {
  const std::optional<IntView> list = c.ints(name);
  if (list && list->empty()) {
    c.Merge(Warn(code::kWrongLength, name, "is empty, which ONNX Runtime refuses")
                .WithHelp("leave it out"));
  }
  return list.value_or(IntView());
}

/// A list attribute that is empty, or has an entry for each of `count` spatial axes.
inline IntView SpatialList(ShapeContext& c, std::string_view name, int64_t count) {
  const IntView list = WindowList(c, name);
  if (!list.empty()) c.LengthIs(list, count, "spatial axis");
  return list;
}

/// Fills a `ConvOptions` or a `PoolOptions` for `count` spatial axes.
template <typename Options>
bool ReadWindow(ShapeContext& c, int64_t count, Options* options) {
  options->auto_pad = ReadAutoPad(c);
  options->strides.Append(SpatialList(c, "strides", count));
  if (c.attrs().Declares("dilations"))
    options->dilations.Append(SpatialList(c, "dilations", count));
  const IntView pads = WindowList(c, "pads");
  if (pads.empty() || !c.LengthIs(pads, 2 * count, "end of a spatial axis")) return c.ok();
  for (int64_t i = 0; i < count; ++i) {
    options->pads_begin.push_back(pads[i]);
    options->pads_end.push_back(pads[count + i]);
  }
  return c.ok();
}

}  // namespace opvet::onnx::detail::rules
