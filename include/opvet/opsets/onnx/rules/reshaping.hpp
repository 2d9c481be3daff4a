// Operators that give a tensor's elements another shape.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "opvet/opsets/onnx/quirks/inputs.hpp"
#include "opvet/opsets/onnx/rules/attr_limits.hpp"

namespace opvet::onnx::detail::rules {

inline void Reshape(OpSchema& op, int /*since*/) {
  Flags(op, {"allowzero"});
  AddRule(op, [](ShapeContext& c) {
    if (!c.has("shape") || !IsList(c, "shape")) return;
    const ShapeView target = c.list("shape");
    ReshapeOptions options;
    options.zero_copies = IntAttrOr(c, "allowzero", 0) != 1;
    options.nonzero_names = true;  // a model valid only for empty tensors is broken
    const auto has = [&target](const Dim& size) {
      return std::find(target.begin(), target.end(), size) != target.end();
    };
    if (!options.zero_copies && has(0) && has(-1)) {
      c.Merge(Fail(code::kMutuallyExclusive, "shape", "{} has both 0 and -1, but `allowzero` is 1",
                   {target}));
    } else {
      c.SetShape("reshaped", ReshapeShape(c.shape("data"), target, options));
    }
  });
}

inline void Flatten(OpSchema& op, int since) {
  if (since < 11) IntsAtLeast(op, {"axis"}, 0);
  AddRule(op, [](ShapeContext& c) {
    c.SetShape(0, FlattenToMatrixShape(c.shape("input"), IntAttr(c, "axis")));
  });
}

inline void Squeeze(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    if (!IsList(c, "axes")) return;
    const ShapeView data = c.shape("data");
    const int64_t count = c.list("axes").rank();
    if (count == 0) {
      // Given an empty list, ONNX removes no axis, and ONNX Runtime each of size 1.
      const Result<Shape> squeezed = SqueezeShape(data);
      if (!c.has("axes") || (squeezed.ok() && squeezed->rank() == data.rank()))
        c.SetShape(0, squeezed);
    } else if (const std::optional<IntView> axes = c.ints("axes")) {
      const IntList distinct = DistinctAxes(c, *axes, data.rank());
      if (c.ok()) c.SetShape(0, SqueezeShape(data, distinct));
    } else if (count > 0 && data.has_rank() && c.RankAtLeast("data", count)) {
      c.SetShape(0, Shape::OfRank(data.rank() - count));
    }
  });
}

inline void Unsqueeze(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    if (!IsListOrScalar(c, "axes")) return;
    const ShapeView data = c.shape("data");
    if (const std::optional<IntView> axes = c.ints("axes")) {
      c.SetShape(0, UnsqueezeShape(data, *axes));
    } else if (c.list("axes").has_rank() && data.has_rank()) {
      c.SetShape(0, Shape::OfRank(data.rank() + c.list("axes").rank()));
    }
  });
}

inline void Transpose(OpSchema& op, int /*since*/) {
  op.attrs().GetAttrChecker<Ints>("perm").Must(IsPermutation());
  AddRule(op, [](ShapeContext& c) {
    const std::optional<IntView> perm = c.ints("perm");
    c.SetShape(0, perm ? TransposeShape(c.shape("data"), *perm) : TransposeShape(c.shape("data")));
  });
}

inline void Expand(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    if (!IsListOrScalar(c, "shape")) return;
    const ShapeView sizes = c.list("shape");
    if (!c.Merge(Validate("shape", sizes, Each(AtLeast(0))).WithHelp("1, not -1, keeps a size")))
      return;
    SetBroadcastShape(c, c.shape("input"), sizes);
  });
}

inline void Tile(OpSchema& op, int since) {
  AddRule(op, since, [](ShapeContext& c, int version) {
    c.SetShape(0, Shape::OfRank(c.shape("input").rank()));
    if (version < 6 || !IsList(c, "repeats")) return;
    c.SetShape(0, TileShape(c.shape("input"), c.list("repeats"), {/*same_rank=*/true}));
  });
}

inline constexpr Rule kReshapingRules[] = {
    {"Expand", Expand}, {"Flatten", Flatten},     {"Reshape", Reshape},    {"Squeeze", Squeeze},
    {"Tile", Tile},     {"Transpose", Transpose}, {"Unsqueeze", Unsqueeze}};

}  // namespace opvet::onnx::detail::rules
