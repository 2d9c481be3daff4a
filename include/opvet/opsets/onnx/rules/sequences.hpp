// Sequences and optionals. In a sequence's `ValueSpec`, `shape` is what its tensors have in common
// and `constant` holds its length.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include "opvet/graph/reconcile.hpp"
#include "opvet/opsets/onnx/rules/structure_operands.hpp"

namespace opvet::onnx::detail::rules {

inline ValueSpec SequenceOf(const TensorSpec& element, const Dim& length) {
  ValueSpec sequence(element.dtype, element.shape,
                     length == Dim() ? Constant() : Constant::OfIntegers({length}));
  sequence.kind = ValueKind::kSequence;
  return sequence;
}

inline ValueSpec TensorOf(const ShapeContext& c, size_t index) {
  return {c.dtype(index), Shape(c.shape(index))};
}

/// Checks input `index` as a position in the first input. `may_append` allows one past the end.
inline void CheckPosition(ShapeContext& c, size_t index, bool may_append) {
  const Dim length = SoleInteger(c, 0);
  if (!IsScalar(c, index) || !length.is_known()) return;
  if (length == 0 && !may_append) {
    c.Merge(Fault(code::kEmptyTensor, c.input_name(0), "is an empty sequence"));
  } else {
    ElementsBetween(c, index, -length.size(), length.size() - (may_append ? 0 : 1));
  }
}

inline void SequenceEmpty(OpSchema& op, int /*since*/) {
  op.SetShapeRule([](ShapeContext& c) {
    c.output(0) = SequenceOf({DType::kFloat32}, 0);
    SetDTypeFrom(c, "dtype");
  });
}

inline void SequenceConstruct(OpSchema& op, int /*since*/) {
  op.SetShapeRule([](ShapeContext& c) {
    ValueSpec element = TensorOf(c, 0);
    for (size_t i = 1; i < c.input_count(); ++i) element = Common(element, TensorOf(c, i));
    c.output(0) = SequenceOf(element, c.input_count());
  });
}

inline void SequenceInsert(OpSchema& op, int /*since*/) {
  op.SetShapeRule([](ShapeContext& c) {
    if (TypesConflict(TensorOf(c, 0), TensorOf(c, 1))) {
      c.Merge(DTypeMismatch("tensor", c.dtype(1), c.dtype(0), "input_sequence"));
    }
    CheckPosition(c, 2, /*may_append=*/true);
    const Dim length = SoleInteger(c, 0);
    c.output(0) = SequenceOf(length == 0 ? TensorOf(c, 1) : Common(TensorOf(c, 0), TensorOf(c, 1)),
                             AddSizes(length, 1).value_or(Dim()));
  });
}

inline void SequenceAt(OpSchema& op, int /*since*/) {
  op.SetShapeRule([](ShapeContext& c) {
    CheckPosition(c, 1, /*may_append=*/false);
    c.output(0) = TensorOf(c, 0);
  });
}

inline void SequenceErase(OpSchema& op, int /*since*/) {
  op.SetShapeRule([](ShapeContext& c) {
    CheckPosition(c, 1, /*may_append=*/false);
    c.output(0) = SequenceOf(TensorOf(c, 0), AddSizes(SoleInteger(c, 0), -1).value_or(Dim()));
  });
}

inline void SequenceLength(OpSchema& op, int /*since*/) {
  op.SetShapeRule(
      [](ShapeContext& c) { c.output(0) = ValueSpec(DType::kInt64, {}, c.constant(0)); });
}

/// How many parts an axis is cut into, and the size that they share.
struct Parts {
  Dim count;
  Dim size;
};

inline Parts PartsOfSize(ShapeContext& c, const Dim& whole) {
  const Dim size = SoleInteger(c, 1);
  if (!c.Value("split", size, GreaterThan(0))) return {};
  if (size == 1) return {whole, 1};
  if (!size.is_known() || !whole.is_known()) return {};
  if (whole.size() % size.size() == 0) return {whole.size() / size.size(), size};
  return {whole.size() / size.size() + 1, whole.size() < size.size() ? whole : Dim()};
}

inline Parts ListedParts(ShapeContext& c, int64_t axis) {
  const List sizes(c, 1);
  if (!RankIs(c, 1, 1) || sizes.length() <= 0) return {};
  if (!c.Merge(SplitShapes(c.shape(0), axis, sizes.values()).report())) return {};
  Parts parts{sizes.length(), sizes.values()[0]};
  for (const Dim& size : sizes.values()) {
    if (size != parts.size) parts.size = Dim();
  }
  return parts;
}

inline void SplitToSequence(OpSchema& op, int /*since*/) {
  Flags(op, {"keepdims"});
  op.SetShapeRule([](ShapeContext& c) {
    ValueSpec element = TensorOf(c, 0);
    const std::optional<int64_t> axis = AxisOf(c, "axis", IntAttr(c, "axis"), element.shape.rank());
    if (!axis) return;
    Parts parts{EntryOf(element.shape, *axis), 1};
    if (c.has_input(1)) {
      parts = c.shape(1).rank() == 0 ? PartsOfSize(c, parts.count) : ListedParts(c, *axis);
    }
    if (element.shape.has_rank()) element.shape[*axis] = parts.size;
    if (IntAttr(c, "keepdims") == 0 && !c.has_input(1)) {
      element.shape = WithoutAxis(element.shape, *axis);
    }
    // With a scalar `split` the specification ignores `keepdims`, but ONNX Runtime does not.
    if (IntAttr(c, "keepdims") == 0 && c.has_input(1) && c.shape(1).rank() < 1) {
      element.shape = Shape::UnknownRank();
    }
    c.output(0) = SequenceOf(element, parts.count);
  });
}

inline void ConcatFromSequence(OpSchema& op, int /*since*/) {
  IntBetween(op, "new_axis", 0, 1);
  op.SetShapeRule([](ShapeContext& c) {
    ValueSpec& output = c.output(0) = TensorOf(c, 0);
    const Dim length = SoleInteger(c, 0);
    if (length == 0) c.Merge(Fault(code::kEmptyTensor, "input_sequence", "is an empty sequence"));
    if (!output.shape.has_rank()) return;
    const int64_t new_axes = IntAttr(c, "new_axis");
    const std::optional<int64_t> axis =
        AxisOf(c, "axis", IntAttr(c, "axis"), output.shape.rank() + new_axes);
    if (!axis) return;
    if (new_axes == 1) output.shape = WithAxis(output.shape, *axis, 1);
    output.shape[*axis] = MultiplySizes(output.shape[*axis], length).value_or(Dim());
  });
}

inline ValueKind WithoutOptional(ValueKind kind) {
  if (kind == ValueKind::kOptional) return ValueKind::kTensor;
  return kind == ValueKind::kOptionalSequence ? ValueKind::kSequence : kind;
}

inline void OptionalOp(OpSchema& op, int /*since*/) {
  op.SetShapeRule([](ShapeContext& c) {
    const auto* type = c.attrs().View("type").original<TypeAttr>();
    if (type == nullptr && !c.has_input(0)) {
      c.Merge(
          Fault(code::kMissingAttribute, "type", "is missing").WithHelp("give it, or an input"));
      return;
    }
    ValueSpec& output = c.output(0) = c.has_input(0) ? c.input(0) : type->spec;
    output.constant = {};
    if (output.kind == ValueKind::kTensor) output.kind = ValueKind::kOptional;
    if (output.kind == ValueKind::kSequence) output.kind = ValueKind::kOptionalSequence;
  });
}

inline void OptionalHasElement(OpSchema& op, int /*since*/) {
  op.SetShapeRule([](ShapeContext& c) { c.output(0).shape = Shape(); });
}

inline void OptionalGetElement(OpSchema& op, int /*since*/) {
  op.SetShapeRule([](ShapeContext& c) {
    c.output(0) = c.input(0);
    c.output(0).kind = WithoutOptional(c.kind(0));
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
