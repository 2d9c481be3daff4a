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
  ShapePass(const OpSignature& signature, const Call& call, const AttrPass& attrs,
            SpecList* outputs)
      : ShapeContext(signature, call, attrs, outputs) {
    for (const uint32_t attr : attrs.table().integers) {
      const AttrView& value = attrs.ViewAt(attr);
      const bool fits = Fits(value, kAttrType<int64_t>);
      Bind(attrs.table().attrs[attr].name, fits ? Dim(Convert<int64_t>(value)) : Dim());
    }
  }

  /// False if an input is missing or of the wrong kind, so that no rule can read it.
  bool MatchInputs(const PortTypes& types) {
    bool are_readable = true;
    for (size_t i = 0; i < (std::max)(input_count(), signature_.inputs.list.size()); ++i) {
      const Port& port = signature_.inputs.at(i);
      if (has_input(i) && !types.AdmitsKind(port, call_.inputs[i].kind)) {
        are_readable = false;
      } else if (port.pattern) {
        Match(i, port.pattern->pattern);  // of an absent input, this declares the names
      } else if (has_input(i) && OPVET_UNLIKELY(!IsWellFormed(call_.inputs[i].shape))) {
        Merge(ExplainMalformed(input_name(i), call_.inputs[i].shape));
      }
      if (i < input_count() && !has_input(i) && !MayBeAbsent(port)) are_readable = false;
    }
    return are_readable;
  }

  /// Makes the outputs as their type variables and patterns give them.
  void StartOutputs(const PortTypes& types) {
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
  void CheckOutputShapes() {
    for (size_t i = 0; i < output_count(); ++i) {
      if (OPVET_LIKELY(IsWellFormed(outputs_[i].shape))) continue;
      Merge(ExplainMalformed(signature_.outputs.NameAt(i), outputs_[i].shape));
    }
  }

  /// In a subgraph that may never run, faults of shapes are only warnings.
  Report TakeReport() {
    if (call_.runs == Runs::kMaybe && std::all_of(report_.begin(), report_.end(), IsOfShapes)) {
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
  report->Merge(CheckInputCount(signature.inputs, call.inputs.size()));
  if (names != nullptr) report->Merge(CheckOutputNames(signature.outputs, *names));
  if (OPVET_UNLIKELY(!report->ok() && !signature.inputs.Admits(call.inputs.size()))) return;
  // A wrong dtype does not stop the rules, so that it is reported together with a wrong shape.
  const bool is_well_formed = report->ok() && !attrs.HasDeferred();

  PortTypes types(signature);
  report->Merge(types.CheckInputs(call.inputs));

  ShapePass shapes(signature, call, attrs, outputs);
  const bool can_run_rules = shapes.MatchInputs(types) && is_well_formed;
  if (shapes.ok() &&
      (is_well_formed || names == nullptr || signature.outputs.Admits(names->size()))) {
    shapes.StartOutputs(types);
  }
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
