// Operators that run a subgraph.
#pragma once

#include <fmt/format.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "opvet/opsets/onnx/rules/sequences.hpp"

namespace opvet::onnx::detail::rules {

inline Runs RunsIf(bool is_certain) { return is_certain ? Runs::kAlways : Runs::kMaybe; }

/// Checks a subgraph. Returns its outputs if they could be inferred and there are `count` of them.
inline std::optional<SpecList> RunSubgraph(ShapeContext& c, std::string_view name,
                                           const SpecList& inputs, Runs runs, size_t count) {
  std::optional<SpecList> outputs = c.CheckSubgraph(name, inputs, runs);
  if (!outputs || outputs->size() == count) return outputs;
  c.Merge(Mismatch(code::kWrongOutputCount, name, "has {2}, expected {1} for a node with {3}",
                   {outputs->size(), count, Plural(outputs->size(), "output"),
                    Plural(c.output_count(), "output")})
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
         c.Merge(Mismatch(code::kWrongOutputCount, "", "has {2}, expected {1}",
                          {c.output_count(), fmt::format("at least {}, one for each state", states),
                           Plural(c.output_count(), "output")}));
}

inline void If(OpSchema& op, int since) {
  AddRule(op, since, [](ShapeContext& c, int version) {
    HoldsOneElement(c, "cond");
    const Dim cond = c.integer("cond");
    const auto yes = RunSubgraph(c, "then_branch", {}, RunsIf(cond == 1), c.output_count());
    const auto no = RunSubgraph(c, "else_branch", {}, RunsIf(cond == 0), c.output_count());
    for (size_t i = 0; yes && no && i < c.output_count(); ++i) {
      if (!HasTypeOf(c, "else_branch", i, (*no)[i], (*yes)[i], "from `then_branch`")) continue;
      if (version < 11 && ShapesConflict((*no)[i].shape, (*yes)[i].shape)) {
        c.Merge(Mismatch(code::kDimMismatch, "else_branch",
                         "gives {0} as output {2}, expected {1} from `then_branch`",
                         {(*no)[i].shape, (*yes)[i].shape, i})
                    .WithRole("subgraph")
                    .WithHelp("the shapes may differ from opset 11 on"));
      }
      c.output(i) = Common(cond == 0 ? (*no)[i] : (*yes)[i], cond == 1 ? (*yes)[i] : (*no)[i]);
    }
  });
}

inline void Loop(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    HoldsOneElement(c, "M");
    HoldsOneElement(c, "cond");
    const size_t first = c.input_index("v_initial");
    const size_t states = c.input_count() - first;
    if (!HasOutputsForStates(c, states)) return;
    // Bodies declare the iteration number and the condition as scalars or one-element vectors.
    SpecList inputs = {ValueSpec(DType::kInt64),
                       ValueSpec(DType::kBool, Shape::UnknownRank(), Constant::OfIntegers({1}))};
    // A state's shape and value may change in each iteration.
    for (size_t i = first; i < c.input_count(); ++i)
      inputs.emplace_back(c.dtype(i)).kind = c.kind(i);
    const Dim limit = c.integer("M");
    const bool starts =
        (!c.has("M") || IsPositive(limit)) && (!c.has("cond") || c.integer("cond") == 1);
    const auto body = RunSubgraph(c, "body", inputs, RunsIf(starts), c.output_count() + 1);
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
      ValueSpec initial = c.input(first + i);
      if (WithoutOptional(initial.kind) == WithoutOptional(output.kind)) initial.kind = output.kind;
      if (HasTypeOf(c, "body", i + 1, output, initial, "that the state starts as"))
        c.output(i) = Common(output, initial);
    }
  });
}

/// An axis of Scan's input or output `index`, counted from the front. By default it is 0.
inline std::optional<int64_t> ScanAxis(ShapeContext& c, std::string_view attr, size_t index,
                                       int64_t rank) {
  const ShapeView axes = ListOrEmpty(c, attr);
  const int64_t axis = static_cast<int64_t>(index) < axes.rank() ? axes.size(index) : 0;
  return c.Take(NormalizeAxis(AxisView(axis).Labelled(Indexed(attr, index)), rank));
}

/// The size at an axis that several inputs must agree on.
class SharedSize {
 public:
  void Add(ShapeContext& c, size_t index, int64_t axis) {
    const Dim size = c.size(index, axis);
    if (!c.Require(Condition::Equal(size, size_))) {
      c.Merge(SizeMismatch(code::kDimMismatch, c.shape(index), axis, size_, c.shape(origin_)));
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
inline void InferScan(ShapeContext& c, int version) {
  const bool is_batched = version < 9;
  const size_t first = c.input_index("initial_state_and_scan_inputs");
  const int64_t batch_axes = is_batched ? 1 : 0;
  if (!c.Where("num_scan_inputs", AtMost(c.input_count() - first))) return;
  const auto scanned = static_cast<size_t>(IntAttr(c, "num_scan_inputs"));
  const size_t states = c.input_count() - first - scanned;
  if (!HasOutputsForStates(c, states)) return;
  const auto one_for_each = [&c](const Names& attrs, size_t count, std::string_view each) {
    for (const std::string_view attr : attrs) {
      if (c.Declares(attr) && c.has(attr))
        c.LengthIs(c.list(attr), static_cast<int64_t>(count), each);
    }
  };
  one_for_each({"directions", "scan_input_axes", "scan_input_directions"}, scanned,
               "scanned input");
  one_for_each({"scan_output_axes", "scan_output_directions"}, c.output_count() - states,
               "scanned output");

  SharedSize batch;
  SharedSize length;
  if (is_batched && c.RankIs("sequence_lens", 1)) batch.Add(c, 0, 0);
  SpecList inputs;
  for (size_t i = 0; i < states + scanned; ++i) {
    if (!c.RankAtLeast(first + i, batch_axes + (i < states ? 0 : 1))) return;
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

  const auto body =
      RunSubgraph(c, "body", inputs, RunsIf(IsPositive(length.size())), c.output_count());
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
      const auto axis = ScanAxis(c, "scan_output_axes", i - states, given.shape.rank() + 1);
      if (axis) output.shape = WithAxis(given.shape, *axis, length.size());
    }
    if (is_batched) output.shape = WithAxis(output.shape, 0, batch.size());
  }
}

inline void Scan(OpSchema& op, int since) {
  op.attrs().GetAttrChecker<int64_t>("num_scan_inputs").GreaterThan(0);
  NarrowEach<Ints>(op, {"directions", "scan_input_directions", "scan_output_directions"},
                   [](auto& attr) { attr.Between(0, 1); });
  AddRule(op, since, InferScan);
}

inline void SequenceMap(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    const Dim length = c.integer("input_sequence");
    SpecList inputs;
    for (size_t i = 0; i < c.input_count(); ++i) {
      inputs.push_back(c.kind(i) == ValueKind::kTensor ? c.input(i) : TensorOf(c, i));
      if (c.kind(i) != ValueKind::kSequence || c.Require(Condition::Equal(c.integer(i), length)))
        continue;
      c.Merge(Mismatch(code::kWrongLength, c.input_name(i),
                       "has length {}, expected {} from `input_sequence`", {c.integer(i), length}));
    }
    const auto body = RunSubgraph(c, "body", inputs, RunsIf(IsPositive(length)), c.output_count());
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
