// Sequences and optionals. In a sequence's `ValueSpec`, `shape` is what its tensors have in common
// and `constant` holds its length.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "opvet/opsets/onnx/quirks/inputs.hpp"
#include "opvet/opsets/onnx/rules/attr_limits.hpp"

namespace opvet::onnx::detail::rules {

inline ValueSpec SequenceOf(const TensorSpec& element, const Dim& length) {
  const bool is_stated = length.is_known() || length.is_named();
  ValueSpec sequence(element.dtype, element.shape,
                     is_stated ? Constant::OfIntegers({length}) : Constant());
  sequence.kind = ValueKind::kSequence;
  return sequence;
}

inline ValueSpec TensorOf(const ShapeContext& c, PortRef input) {
  return {c.dtype(input), c.shape(input)};
}

/// The spec of a value that may be either `a` or `b`: keeps only what they have in common.
inline ValueSpec Common(const ValueSpec& a, const ValueSpec& b) {
  ValueSpec shared;
  shared.kind = a.kind == ValueKind::kUnknown ? b.kind : a.kind;
  shared.dtype = a.dtype == DType::kUnknown ? b.dtype : a.dtype;
  if (a.shape.rank() == b.shape.rank()) shared.shape = a.shape;
  for (int64_t axis = 0; axis < shared.shape.rank(); ++axis) {
    if (a.shape[axis] != b.shape[axis]) shared.shape[axis] = Dim();
  }
  if (a.constant == b.constant && a.shape == b.shape) shared.constant = a.constant;
  return shared;
}

inline Dim SequenceLengthOf(const ShapeContext& c) { return c.integer("input_sequence"); }

inline bool IsNotEmpty(ShapeContext& c) {
  return c.Require(Condition::AtMost(1, SequenceLengthOf(c))) ||
         c.Merge(Fail(code::kEmptyTensor, "input_sequence", "is an empty sequence"));
}

/// `may_append` allows one past the end.
inline void CheckPosition(ShapeContext& c, bool may_append) {
  const Dim length = SequenceLengthOf(c);
  if (!IsScalar(c, "position") || (!may_append && !IsNotEmpty(c))) return;
  c.EachElement("position", Between(0 - length, length - (may_append ? 0 : 1)));
}

inline void SequenceEmpty(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    c.output(0) = SequenceOf({DType::kFloat32}, 0);
    SetDTypeFrom(c, "dtype");
  });
}

inline void SequenceConstruct(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    ValueSpec element = TensorOf(c, 0);
    for (size_t i = 1; i < c.input_count(); ++i) element = Common(element, TensorOf(c, i));
    c.output(0) = SequenceOf(element, c.input_count());
  });
}

inline void SequenceInsert(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    SameDType(c, "tensor", c.dtype("tensor"), c.dtype("input_sequence"), "input_sequence");
    CheckPosition(c, /*may_append=*/true);
    const ValueSpec added = TensorOf(c, "tensor");
    const Dim length = SequenceLengthOf(c);
    c.output(0) =
        SequenceOf(length == 0 ? added : Common(TensorOf(c, "input_sequence"), added), length + 1);
  });
}

inline void SequenceAt(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    CheckPosition(c, /*may_append=*/false);
    c.output(0) = TensorOf(c, "input_sequence");
  });
}

inline void SequenceErase(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    CheckPosition(c, /*may_append=*/false);
    c.output(0) = SequenceOf(TensorOf(c, "input_sequence"), SequenceLengthOf(c) - 1);
  });
}

inline void SequenceLength(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    c.output(0) = ValueSpec(DType::kInt64, {}, c.constant("input_sequence"));
  });
}

/// How many parts an axis is cut into, and the size that they share.
struct Parts {
  Dim count;
  Dim size;
};

inline Parts PartsOfSize(ShapeContext& c, const Dim& whole) {
  const Dim size = c.integer("split");
  if (!c.Value("split", size, GreaterThan(0))) return {};
  const Dim count = CeilDiv(whole, size);
  if (size == 1 || whole % size == 0) return {count, size};
  return {count, count == 1 ? whole : Dim()};
}

inline Parts ListedParts(ShapeContext& c, int64_t axis) {
  const ShapeView sizes = c.list("split");
  if (!IsList(c, "split") || sizes.rank() <= 0 ||
      !c.Take(SplitShapes(c.shape("input"), axis, sizes)))
    return {};
  const auto is_like_first = [&sizes](const Dim& size) { return size == sizes[0]; };
  return {sizes.rank(), std::all_of(sizes.begin(), sizes.end(), is_like_first) ? sizes[0] : Dim()};
}

inline void SplitToSequence(OpSchema& op, int /*since*/) {
  Flags(op, {"keepdims"});
  AddRule(op, [](ShapeContext& c) {
    ValueSpec element = TensorOf(c, "input");
    const std::optional<int64_t> axis =
        c.Take(NormalizeAxis(IntAttr(c, "axis"), element.shape.rank()));
    if (!axis) return;
    Parts parts{c.size("input", *axis), 1};
    if (c.has("split"))
      parts = c.shape("split").rank() == 0 ? PartsOfSize(c, parts.count) : ListedParts(c, *axis);
    if (element.shape.has_rank()) element.shape[*axis] = parts.size;
    // With a scalar `split` the specification ignores `keepdims`, but ONNX Runtime does not.
    if (IntAttr(c, "keepdims") == 0 && c.shape("split").rank() < 1) {
      element.shape = c.has("split") ? Shape::UnknownRank() : WithoutAxis(element.shape, *axis);
    }
    c.output(0) = SequenceOf(element, parts.count);
  });
}

inline void ConcatFromSequence(OpSchema& op, int /*since*/) {
  IntBetween(op, "new_axis", 0, 1);
  AddRule(op, [](ShapeContext& c) {
    Shape& out = (c.output(0) = TensorOf(c, "input_sequence")).shape;
    IsNotEmpty(c);
    if (!out.has_rank()) return;
    const std::optional<int64_t> axis =
        c.NormalizeAxis("axis", out.rank() + IntAttr(c, "new_axis"));
    if (!axis) return;
    if (IntAttr(c, "new_axis") == 1) out = WithAxis(out, *axis, 1);
    out[*axis] = out[*axis] * SequenceLengthOf(c);
  });
}

inline ValueKind WithoutOptional(ValueKind kind) {
  if (kind == ValueKind::kOptional) return ValueKind::kTensor;
  return kind == ValueKind::kOptionalSequence ? ValueKind::kSequence : kind;
}

inline void OptionalOp(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    const auto* type = c.has("input") ? nullptr : c.attrs().View("type").original<TypeAttr>();
    if (type == nullptr && !c.has("input")) {
      c.Merge(Fail(code::kMissingAttribute, "type", "is missing").WithHelp("give it, or an input"));
      return;
    }
    ValueSpec& output = c.output(0) = type != nullptr ? type->spec : c.input("input");
    output.constant = {};
    if (output.kind == ValueKind::kTensor) output.kind = ValueKind::kOptional;
    if (output.kind == ValueKind::kSequence) output.kind = ValueKind::kOptionalSequence;
  });
}

inline void OptionalHasElement(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) { c.SetPattern(0, "()"); });
}

inline void OptionalGetElement(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    (c.output(0) = c.input("input")).kind = WithoutOptional(c.kind("input"));
  });
}

inline constexpr Rule kSequenceRules[] = {{"ConcatFromSequence", ConcatFromSequence},
                                          {"Optional", OptionalOp},
                                          {"OptionalGetElement", OptionalGetElement},
                                          {"OptionalHasElement", OptionalHasElement},
                                          {"SequenceAt", SequenceAt},
                                          {"SequenceConstruct", SequenceConstruct},
                                          {"SequenceEmpty", SequenceEmpty},
                                          {"SequenceErase", SequenceErase},
                                          {"SequenceInsert", SequenceInsert},
                                          {"SequenceLength", SequenceLength},
                                          {"SplitToSequence", SplitToSequence}};

}  // namespace opvet::onnx::detail::rules
