// Operators that give a tensor's elements another shape.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>

#include "opvet/opsets/onnx/rules/structure_operands.hpp"

namespace opvet::onnx::detail::rules {

inline void Reshape(OpSchema& op, int since) {
  Flags(op, {"allowzero"});
  op.SetShapeRule([since](ShapeContext& c) {
    const List target = since < 5 ? List(c, "shape") : List(c, 1);
    if (!target.is_given() || (since >= 5 && !RankIs(c, 1, 1))) return;
    ReshapeOptions options;
    options.zero_copies = IntAttr(c, "allowzero") != 1;
    if (!options.zero_copies && target.contains(0) && target.contains(-1)) {
      c.Merge(Fault(code::kMutuallyExclusive, "shape", "{} has both 0 and -1, but `allowzero` is 1",
                    {target.values()}));
      return;
    }
    options.nonzero_names = true;  // a model valid only for empty tensors is broken
    c.SetShape(0, ReshapeShape(c.shape(0), target.values(), options));
    KeepElements(c);
  });
}

inline void Flatten(OpSchema& op, int since) {
  if (since < 11) op.attrs().GetAttrChecker<int64_t>("axis").AtLeast(0);
  op.SetShapeRule([](ShapeContext& c) {
    c.SetShape(0, FlattenToMatrixShape(c.shape(0), IntAttr(c, "axis")));
    KeepElements(c);
  });
}

/// Runtimes ignore a repeated axis, so it only warns.
inline void SqueezeAxes(ShapeContext& c, IntView axes) {
  const ShapeView data = c.shape(0);
  Result<Shape> squeezed = SqueezeShape(data, axes);
  const auto is_axis = [&data](int64_t axis) { return IsAxisOf(axis, data.rank()); };
  if (!squeezed.ok() && squeezed.report()[0].code == code::kRepeatedAxis &&
      std::all_of(axes.begin(), axes.end(), is_axis)) {
    c.Merge(Tolerate(std::move(squeezed).report()));
    IntList distinct;
    for (const int64_t given : axes) {
      const int64_t axis = given < 0 && data.has_rank() ? given + data.rank() : given;
      if (std::find(distinct.begin(), distinct.end(), axis) == distinct.end()) {
        distinct.push_back(axis);
      }
    }
    squeezed = SqueezeShape(data, distinct);
  }
  c.SetShape(0, std::move(squeezed));
}

inline void Squeeze(OpSchema& op, int since) {
  op.SetShapeRule([since](ShapeContext& c) {
    const ShapeView data = c.shape(0);
    List axes = since < 13 ? List(c, "axes") : List(c, 1);
    if (since >= 13 && !RankIs(c, 1, 1)) return;
    if (axes.length() == 0) {
      // Given an empty list, ONNX removes no axis, and ONNX Runtime each of size 1.
      Result<Shape> squeezed = SqueezeShape(data);
      if (!axes.is_given() || (squeezed.ok() && squeezed->rank() == data.rank())) {
        c.SetShape(0, std::move(squeezed));
      }
    } else if (axes.is_known()) {
      SqueezeAxes(c, axes.numbers());
    } else if (axes.length() > 0 && data.has_rank() && RankAtLeast(c, 0, axes.length())) {
      c.output(0).shape = Shape::OfRank(data.rank() - axes.length());
    }
    KeepElements(c);
  });
}

inline void Unsqueeze(OpSchema& op, int since) {
  op.SetShapeRule([since](ShapeContext& c) {
    const ShapeView data = c.shape(0);
    List axes = since < 13 ? List(c, "axes") : List(c, 1);
    if (since >= 13 && !IsListOrScalar(c, 1)) return;
    if (axes.is_known()) {
      c.SetShape(0, UnsqueezeShape(data, axes.numbers()));
    } else if (axes.length() >= 0 && data.has_rank()) {
      c.output(0).shape = Shape::OfRank(data.rank() + axes.length());
    }
    KeepElements(c);
  });
}

inline void Transpose(OpSchema& op, int /*since*/) {
  op.attrs().GetAttrChecker<Ints>("perm").Must(IsPermutation());
  op.SetShapeRule([](ShapeContext& c) {
    const ShapeView data = c.shape(0);
    List perm(c, "perm");
    c.SetShape(0, perm.is_given() ? TransposeShape(data, perm.numbers()) : TransposeShape(data));
    if (!IsFolded(c, 0) || !CanFold(c)) return;
    const Layout source(data);
    Layout layout(c.output(0).shape);
    for (int64_t axis = 0; axis < data.rank(); ++axis) {
      layout.strides[axis] =
          source.strides[perm.is_given() ? perm[axis].size() : data.rank() - 1 - axis];
    }
    Rearrange(c.constant(0), layout, &c.output(0));
  });
}

inline void Expand(OpSchema& op, int /*since*/) {
  op.SetShapeRule([](ShapeContext& c) {
    const List sizes(c, 1);
    if (!IsListOrScalar(c, 1)) return;
    if (!c.Merge(CheckAtLeast(sizes.values(), {}, 0).WithHelp("1, not -1, keeps a size"))) return;
    SetBroadcastShape(c, c.shape(0), sizes.values());
    if (IsFolded(c, 0) && CanFold(c)) {
      Rearrange(c.constant(0), Layout::Broadcasted(c.shape(0), c.output(0).shape), &c.output(0));
    }
  });
}

inline void Tile(OpSchema& op, int since) {
  op.SetShapeRule([since](ShapeContext& c) {
    const ShapeView input = c.shape(0);
    c.output(0).shape = Shape::OfRank(input.rank());
    if (since < 6 || !RankIs(c, 1, 1)) return;
    List repeats(c, 1);
    c.SetShape(0, TileShape(input, repeats.values(), {/*same_rank=*/true}));
    if (!IsFolded(c, 0) || !CanFold(c) || FoldedCount(c.output(0).shape) == 0) return;
    // Fold as a broadcast: each axis becomes [1, size], which broadcasts to [repeats, size].
    Shape spaced;
    Shape tiled;
    for (int64_t axis = 0; axis < input.rank(); ++axis) {
      spaced.Append({1, input[axis]});
      tiled.Append({repeats[axis], input[axis]});
    }
    Rearrange(c.constant(0), Layout::Broadcasted(spaced, tiled), &c.output(0));
  });
}

inline constexpr Rule kReshapingRules[] = {
    {"Expand", Expand}, {"Flatten", Flatten},     {"Reshape", Reshape},    {"Squeeze", Squeeze},
    {"Tile", Tile},     {"Transpose", Transpose}, {"Unsqueeze", Unsqueeze}};

}  // namespace opvet::onnx::detail::rules
