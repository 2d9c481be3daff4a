// Operators that run a subgraph.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "opvet/opsets/onnx/rules/sequences.hpp"

namespace opvet::onnx::detail::rules {

inline Runs RunsIf(bool is_certain) { return is_certain ? Runs::kAlways : Runs::kMaybe; }

/// Checks a subgraph. Returns its outputs if they could be inferred and there are `count` of them.
inline std::optional<SpecList> RunSubgraph(ShapeContext& c, std::string_view name,
                                           const SpecList& inputs, Runs runs, size_t count) {
  std::optional<SpecList> outputs = c.CheckSubgraph(name, inputs, runs);
  if (!outputs || outputs->size() == count) return outputs;
  c.Merge(Mismatch(code::kWrongOutputCount, name, "has {2}, expected {1} for a node with {3}",
                   {outputs->size(), count, Count(outputs->size(), "output"),
                    Count(c.output_count(), "output")})
              .WithRole("subgraph"));
  return std::nullopt;
}

/// A subgraph's output `index` must have the type of `expected`, which comes from `origin`.
inline bool HasTypeOf(ShapeContext& c, std::string_view subgraph, size_t index,
                      const ValueSpec& output, const ValueSpec& expected, std::string_view origin) {
  if (!TypesConflict(output, expected)) return true;
  return c.Merge(
      Mismatch(output.kind == expected.kind ? code::kDTypeMismatch : code::kWrongValueKind,
               subgraph, "gives {0} as output {2}, expected the type of {1} {3}",
               {output, expected, index, origin})
          .WithRole("subgraph"));
}

inline bool IsTensorOutput(ShapeContext& c, size_t index, const ValueSpec& output) {
  return output.kind <= ValueKind::kTensor ||
         c.Merge(Mismatch(code::kWrongValueKind, "body", "gives {0} as output {2}, expected {1}",
                          {output.kind, ValueKind::kTensor, index})
                     .WithRole("subgraph"));
}

inline bool HasOutputsForStates(ShapeContext& c, size_t states) {
  return c.output_count() >= states ||
         c.Merge(WrongCount(code::kWrongOutputCount, "output", c.output_count(),
                            Format("at least {}, one for each state", {states})));
}

inline void If(OpSchema& op, int /*since*/) {
  op.SetShapeRule([](ShapeContext& c) {
    HasOneElement(c, 0);
    const Dim cond = SoleInteger(c, 0);
    const std::optional<SpecList> yes =
        RunSubgraph(c, "then_branch", {}, RunsIf(cond == 1), c.output_count());
    const std::optional<SpecList> no =
        RunSubgraph(c, "else_branch", {}, RunsIf(cond == 0), c.output_count());
    for (size_t i = 0; yes && no && i < c.output_count(); ++i) {
      if (!HasTypeOf(c, "else_branch", i, (*no)[i], (*yes)[i], "from `then_branch`")) continue;
      c.output(i) = Common(cond == 0 ? (*no)[i] : (*yes)[i], cond == 1 ? (*yes)[i] : (*no)[i]);
    }
  });
}

/// Only the kind and dtype of a loop state, as its shape and value may change in each iteration.
inline ValueSpec TypeOnly(const ShapeContext& c, size_t index) {
  ValueSpec type(c.dtype(index));
  type.kind = c.kind(index);
  return type;
}

inline void Loop(OpSchema& op, int /*since*/) {
  op.SetShapeRule([](ShapeContext& c) {
    HasOneElement(c, 0);
    HasOneElement(c, 1);
    const size_t states = c.input_count() < 2 ? 0 : c.input_count() - 2;
    if (!HasOutputsForStates(c, states)) return;
    // Bodies declare the iteration number and the condition as scalars or one-element vectors.
    SpecList inputs = {ValueSpec(DType::kInt64),
                       ValueSpec(DType::kBool, Shape::UnknownRank(), Constant::OfIntegers({1}))};
    for (size_t i = 0; i < states; ++i) inputs.push_back(TypeOnly(c, i + 2));
    const Dim limit = SoleInteger(c, 0);
    const bool starts =
        (!c.has_input(0) || limit.size() > 0) && (!c.has_input(1) || SoleInteger(c, 1) == 1);
    const std::optional<SpecList> body =
        RunSubgraph(c, "body", inputs, RunsIf(starts), c.output_count() + 1);
    if (!body) return;
    HasTypeOf(c, "body", 0, (*body)[0], ValueSpec(DType::kBool), "for the condition");
    const bool runs_to_limit = starts && (*body)[0].constant == inputs[1].constant;
    for (size_t i = 0; i < c.output_count(); ++i) {
      const ValueSpec& output = (*body)[i + 1];
      if (i >= states) {
        IsTensorOutput(c, i + 1, output);
        c.output(i) =
            ValueSpec(output.dtype, WithAxis(output.shape, 0, runs_to_limit ? limit : Dim()));
        continue;
      }
      // A state that starts as an optional may come back as its element.
      ValueSpec initial = c.input(i + 2);
      if (WithoutOptional(initial.kind) == WithoutOptional(output.kind)) initial.kind = output.kind;
      if (HasTypeOf(c, "body", i + 1, output, initial, "that the state starts as")) {
        c.output(i) = Common(output, initial);
      }
    }
  });
}

/// One entry of a Scan list attribute, which defaults to all zeros.
inline int64_t EntryOrZero(const ShapeContext& c, std::string_view attr, size_t index) {
  const AttrView list = SharedAttr(c.attrs(), attr);
  return index < list.size() ? list[index].integer() : 0;
}

inline void HasOneForEach(ShapeContext& c, std::string_view attr, size_t count,
                          std::string_view each) {
  const List list(c, attr);
  if (list.is_given()) c.Merge(CheckLength(list.values(), {}, static_cast<int64_t>(count), each));
}

/// An axis of Scan's input or output `index`, counted from the front.
inline std::optional<int64_t> ScanAxis(ShapeContext& c, std::string_view attr, size_t index,
                                       int64_t rank) {
  const int64_t axis = EntryOrZero(c, attr, index);
  return AxisOf(c, IsAxisOf(axis, rank) ? std::string() : Indexed(attr, index), axis, rank);
}

/// The size at an axis that several inputs must agree on.
class SharedSize {
 public:
  void Add(ShapeContext& c, size_t index, int64_t axis) {
    const Dim size = EntryOf(c.shape(index), axis);
    if (Conflict(size, size_)) {
      c.Merge(WrongSizeFrom(code::kDimMismatch, c.input_name(index), c.shape(index), axis, size_,
                            c.input_name(origin_), c.shape(origin_)));
    } else if (!size_.is_known()) {
      size_ = Refine(size_, size);
      origin_ = index;
    }
  }

  const Dim& size() const { return size_; }

 private:
  Dim size_;
  size_t origin_ = 0;
};

/// In opset 8 the first input is `sequence_lens`, and every other has a batch axis in front.
inline void InferScan(ShapeContext& c, bool is_batched) {
  const size_t first = is_batched ? 1 : 0;
  const int64_t batch_axes = is_batched ? 1 : 0;
  if (!c.Value("num_scan_inputs", IntAttr(c, "num_scan_inputs"), AtMost(c.input_count() - first))) {
    return;
  }
  const auto scanned = static_cast<size_t>(IntAttr(c, "num_scan_inputs"));
  const size_t states = c.input_count() - first - scanned;
  if (!HasOutputsForStates(c, states)) return;
  for (const std::string_view attr : {"directions", "scan_input_axes", "scan_input_directions"}) {
    HasOneForEach(c, attr, scanned, "scanned input");
  }
  for (const std::string_view attr : {"scan_output_axes", "scan_output_directions"}) {
    HasOneForEach(c, attr, c.output_count() - states, "scanned output");
  }

  SharedSize batch;
  SharedSize length;
  if (is_batched && RankIs(c, 0, 1)) batch.Add(c, 0, 0);
  SpecList inputs;
  for (size_t i = 0; i < states + scanned; ++i) {
    if (!RankAtLeast(c, first + i, batch_axes + (i < states ? 0 : 1))) return;
    Shape& shape = inputs.emplace_back(TensorOf(c, first + i)).shape;
    if (is_batched) {
      batch.Add(c, first + i, 0);
      shape = WithoutAxis(shape, 0);
    }
    if (i < states) continue;
    const std::optional<int64_t> axis = ScanAxis(c, "scan_input_axes", i - states, shape.rank());
    if (!axis) return;
    length.Add(c, first + i, batch_axes + *axis);
    shape = WithoutAxis(shape, *axis);
  }
  if (!c.ok()) return;

  const std::optional<SpecList> body =
      RunSubgraph(c, "body", inputs, RunsIf(length.size().size() > 0), c.output_count());
  for (size_t i = 0; body && i < c.output_count(); ++i) {
    const ValueSpec& given = (*body)[i];
    ValueSpec& output = c.output(i) = i < states ? inputs[i] : ValueSpec(given.dtype);
    if (i < states) {
      if (HasTypeOf(c, "body", i, given, output, "that the state starts as") &&
          ShapesConflict(given.shape, output.shape)) {
        c.Merge(Mismatch(code::kDimMismatch, "body",
                         "gives {0} as output {2}, expected {1} that the state starts as",
                         {given.shape, output.shape, i})
                    .WithRole("subgraph"));
      }
    } else if (IsTensorOutput(c, i, given) && given.shape.has_rank()) {
      if (const std::optional<int64_t> axis =
              ScanAxis(c, "scan_output_axes", i - states, given.shape.rank() + 1)) {
        output.shape = WithAxis(given.shape, *axis, length.size());
      }
    }
    if (is_batched) output.shape = WithAxis(output.shape, 0, batch.size());
  }
}

inline void Scan(OpSchema& op, int since) {
  OpAttrChecker& attrs = op.attrs();
  attrs.GetAttrChecker<int64_t>("num_scan_inputs").GreaterThan(0);
  attrs.GetAttrChecker<Ints>(since < 9 ? "directions" : "scan_input_directions").Between(0, 1);
  if (since >= 9) attrs.GetAttrChecker<Ints>("scan_output_directions").Between(0, 1);
  op.SetShapeRule([since](ShapeContext& c) { InferScan(c, since < 9); });
}

inline void SequenceMap(OpSchema& op, int /*since*/) {
  op.SetShapeRule([](ShapeContext& c) {
    const Dim length = SoleInteger(c, 0);
    SpecList inputs;
    for (size_t i = 0; i < c.input_count(); ++i) {
      inputs.push_back(c.kind(i) == ValueKind::kTensor ? c.input(i) : TensorOf(c, i));
      if (c.kind(i) != ValueKind::kSequence || !Conflict(SoleInteger(c, i), length)) continue;
      c.Merge(Mismatch(code::kWrongLength, c.input_name(i),
                       "has length {}, expected {} from `input_sequence`",
                       {SoleInteger(c, i), length}));
    }
    const std::optional<SpecList> body =
        RunSubgraph(c, "body", inputs, RunsIf(length.size() > 0), c.output_count());
    for (size_t i = 0; body && i < c.output_count(); ++i) {
      if (!IsTensorOutput(c, i, (*body)[i])) continue;
      c.output(i) = SequenceOf((*body)[i], length);
      ForgetNames(&c.output(i).shape);
    }
  });
}

inline constexpr Rule kControlFlowRules[] = {
    {"If", If}, {"Loop", Loop}, {"Scan", Scan}, {"SequenceMap", SequenceMap}};

}  // namespace opvet::onnx::detail::rules
