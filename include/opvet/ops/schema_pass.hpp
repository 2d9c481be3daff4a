// One application of a schema to the inputs of a call.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string_view>
#include <utility>

#include "opvet/attrs/attr_pass.hpp"
#include "opvet/ops/port_types.hpp"
#include "opvet/ops/shape_context.hpp"

namespace opvet::detail {

/// Matches the patterns, runs the rules and works out the outputs.
class ShapePass : public ShapeContext {
 public:
  OPVET_ALWAYS_INLINE ShapePass(const OpSignature& signature, const Call& call,
                                const AttrPass& attrs, SpecList* outputs)
      : ShapeContext(signature, call, attrs, outputs) {
    for (const auto [attr, packed_name] : attrs.table().integers) {
      const AttrView& value = attrs.ViewAt(attr);
      const Dim size = Fits(value, kAttrType<int64_t>) ? Dim(Convert<int64_t>(value)) : Dim();
      if (!BindPacked(packed_name, size.size())) Bind(attrs.table().attrs[attr].name, size);
    }
  }

  /// Of an absent input, this only declares the pattern's names.
  OPVET_ALWAYS_INLINE void MatchInput(size_t index, const Port& port, const ShapeView& shape) {
    if (port.pattern) {
      Match(index, port.pattern->pattern);
    } else if (OPVET_UNLIKELY(!IsWellFormed(shape))) {
      Merge(ExplainMalformed(input_name(index), shape));
    }
  }

  /// Makes the outputs as their type variables and patterns give them.
  OPVET_ALWAYS_INLINE void StartOutputs(const PortTypes& types) {
    const Ports& ports = signature_.outputs;
    const size_t single = ports.list.size() - (ports.is_variadic() ? 1 : 0);
    size_t count = single + (ports.is_variadic() ? ports.back().min_count() : 0);
    if (call_.output_names != nullptr) count = call_.output_names->size();
    for (size_t i = 0; i < count && i < single; ++i) {
      types.Infer(ports.list[i], &outputs_.emplace_back());
      if (ports.list[i].pattern && has_output(i)) Evaluate(ports.list[i], &outputs_.back());
    }
    if (!ports.is_variadic()) return;
    types.Infer(ports.back(), &last_output_.emplace());
    if (ports.back().pattern) Evaluate(ports.back(), &*last_output_);
    outputs_.resize(count, *last_output_);
  }

  /// A rule may take a size from a constant, which can be negative.
  OPVET_ALWAYS_INLINE void CheckOutputShapes() {
    for (size_t i = 0; i < output_count(); ++i) {
      if (OPVET_LIKELY(IsWellFormed(outputs_[i].shape))) continue;
      Merge(ExplainMalformed(signature_.outputs.NameAt(i), outputs_[i].shape));
    }
  }

  /// In a subgraph that may never run, faults of shapes are only warnings.
  Report TakeReport() {
    if (OPVET_UNLIKELY(call_.runs == Runs::kMaybe) &&
        std::all_of(report_.begin(), report_.end(), IsOfShapes)) {
      ReportEditor::Demote(report_);
    }
    return std::move(report_);
  }

 private:
  /// A wrong type or count is wrong whether or not the node runs.
  static bool IsOfShapes(const Diagnostic& diagnostic) {
    for (const std::string_view other :
         {code::kDTypeMismatch, code::kDTypeNotAllowed, code::kWrongValueKind,
          code::kWrongInputCount, code::kWrongOutputCount, code::kBadDefinition,
          code::kBadPattern}) {
      if (diagnostic.code == other) return false;
    }
    return true;
  }

  void Evaluate(const Port& port, ValueSpec* output) {
    Result<Shape> shape = dims_.Evaluate(port.name, port.pattern->pattern);
    if (shape.ok()) output->shape = std::move(*shape);
    Merge(std::move(shape).report());
  }
};

/// Adds to `report`, which holds the faults of the attributes. `outputs` stays empty if they could
/// not be worked out.
inline void CheckCall(const OpSignature& signature, const HeapVector<ShapeRule>& rules,
                      const Call& call, const AttrPass& attrs, SpecList* outputs, Report* report) {
  const ValueNames* names = call.output_names;
  const bool has_its_inputs = signature.inputs.Admits(call.inputs.size());
  if (OPVET_UNLIKELY(!has_its_inputs))
    report->Merge(WrongInputCount(signature.inputs, call.inputs.size()));
  if (names != nullptr) report->Merge(CheckOutputNames(signature.outputs, *names));
  if (OPVET_UNLIKELY(!has_its_inputs)) return;
  bool can_run_rules = report->ok() && !attrs.HasDeferred();

  PortTypes types(signature);
  ShapePass shapes(signature, call, attrs, outputs);
  for (size_t i = 0; i < call.inputs.size(); ++i) {
    const Port& port = signature.inputs.at(i);
    Report fault = types.CheckInput(i, port, call.inputs[i]);
    // A wrong dtype stops nothing, so that it is reported together with a wrong shape.
    const std::string_view cause = OPVET_LIKELY(fault.empty()) ? std::string_view() : fault[0].code;
    if (cause == code::kMissingTensor || cause == code::kWrongValueKind) can_run_rules = false;
    if (cause != code::kWrongValueKind) shapes.MatchInput(i, port, call.inputs[i].shape);
    report->Merge(std::move(fault));
  }
  for (size_t i = call.inputs.size(); i < signature.inputs.list.size(); ++i) {
    if (const auto& pattern = signature.inputs.list[i].pattern) shapes.Match(i, pattern->pattern);
  }
  if (shapes.ok() && (names == nullptr || signature.outputs.Admits(names->size())))
    shapes.StartOutputs(types);
  for (const ShapeRule& rule : rules) {
    if (can_run_rules && shapes.ok()) rule(shapes);
  }
  if (shapes.ok() && report->ok() && !rules.empty()) {
    report->Merge(types.CheckOutputs(*outputs));
    shapes.CheckOutputShapes();
  }
  if (OPVET_UNLIKELY(!shapes.ok() || !report->ok())) outputs->clear();
  report->Merge(shapes.TakeReport());
}

/// Says which subjects are inputs, outputs and attributes.
OPVET_COLD inline void FillRoles(const OpSignature& signature, const AttrTable& attrs,
                                 Report* report) {
  ReportEditor::ForEach(*report, [&](Diagnostic& d) {
    const std::string_view name = std::string_view(d.subject).substr(0, d.subject.find('['));
    if (!d.role.empty()) return;
    if (attrs.FindName(name) != kNotFound) d.role = "attribute";
    if (signature.inputs.list.Find(name) != nullptr) d.role = "input";
    if (signature.outputs.list.Find(name) != nullptr) d.role = "output";
  });
}

}  // namespace opvet::detail
