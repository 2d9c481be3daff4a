// One application of a schema to the inputs of a call.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "opvet/attrs/attr_pass.hpp"
#include "opvet/ops/port_types.hpp"
#include "opvet/ops/port_values.hpp"
#include "opvet/ops/shape_context.hpp"

namespace opvet::detail {

/// Matches the patterns, runs the rules and works out the outputs.
class ShapePass : public ShapeContext {
 public:
  OPVET_ALWAYS_INLINE ShapePass(const OpSignature& signature, const Call& call,
                                const AttrPass& attrs, SpecList* outputs)
      : ShapeContext(signature, call, attrs, outputs), cut_(attrs.cut()) {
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

  /// For an input that is left out or refused, whose names others may still use.
  void SkipInput(const Port& port) {
    if (port.pattern) CallChecks::Match("", ShapeView::UnknownRank(), port.pattern->pattern);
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

  /// Runs each while all has passed. False if one was cut off by a deferred attribute.
  OPVET_ALWAYS_INLINE bool RunRules(const HeapVector<ShapeRule>& rules) {
    cut_.listener = this;
    cut_.notify = [](void* pass) { static_cast<ShapePass*>(pass)->TakeSnapshot(); };
    bool is_complete = true;
    for (const ShapeRule& rule : rules) {
      if (!ok()) break;
      rule(*this);
      if (OPVET_LIKELY(!snapshot_)) continue;
      // A later rule may rely on what this one would have refused.
      const bool may_go_on = ok();
      Rewind();
      is_complete = false;
      if (!may_go_on) break;
    }
    return is_complete;
  }

  /// What the rules gave the outputs must agree with their patterns, and completes them.
  OPVET_ALWAYS_INLINE void FinishOutputs() {
    bool has_pattern = false;
    for (size_t i = 0; i < output_count(); ++i) {
      // A rule may take a size from a constant, which can be negative.
      if (OPVET_UNLIKELY(!IsWellFormed(outputs_[i].shape))) {
        Merge(ExplainMalformed(signature_.outputs.NameAt(i), outputs_[i].shape));
      } else if (HasPattern(i)) {
        has_pattern = true;
        MatchOutput(i);
      }
    }
    for (size_t i = 0; has_pattern && ok() && i < output_count(); ++i) {
      if (HasPattern(i)) Complete(i);
    }
  }

  /// For when no more checks can come.
  OPVET_ALWAYS_INLINE void CheckWaiting() {
    if (OPVET_LIKELY(!store().has_waitlist())) return;
    MentionOutputs();
    Merge(CheckLeftovers());
  }

  /// In a subgraph that may never run, faults of shapes are only warnings.
  Report TakeReport() {
    if (OPVET_LIKELY(report_.empty())) return {};
    const auto is_settled = [this](const Dissent& d) { return store().At(d.topic).is_settled(); };
    Overrule(dissents_, is_settled, &report_);
    if (call_.runs == Runs::kMaybe && std::all_of(report_.begin(), report_.end(), IsOfShapes)) {
      ReportEditor::Demote(report_);
    }
    return std::move(report_);
  }

 private:
  /// All that a rule can change, as it was when the rule was cut off.
  struct Snapshot {
    DimBindings dims;
    Report report;
    Dissents dissents;
    SpecList outputs;
  };

  OPVET_COLD void TakeSnapshot() {
    snapshot_.emplace(Snapshot{dims_, report_, dissents_, outputs_});
  }

  OPVET_COLD void Rewind() {
    dims_ = std::move(snapshot_->dims);
    report_ = std::move(snapshot_->report).Merge(std::exchange(cut_.mistakes, {}));
    dissents_ = std::move(snapshot_->dissents);
    outputs_ = std::move(snapshot_->outputs);
    snapshot_.reset();
    cut_.cause = RuleCut::kNone;
  }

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

  bool HasPattern(size_t output) const {
    return signature_.outputs.at(output).pattern && has_output(output);
  }

  void MatchOutput(size_t index) {
    const std::string name = signature_.outputs.NameAt(index);
    const size_t dissent_count = dissents_.size();
    if (CallChecks::Match(name, outputs_[index].shape,
                          signature_.outputs.at(index).pattern->pattern))
      return;
    while (dissents_.size() > dissent_count) dissents_.pop_back();  // an output outvotes nothing
    ReportEditor::ForEach(report_, [&name](Diagnostic& d) {
      if (d.subject != name || (d.code != code::kRankMismatch && d.code != code::kDimMismatch))
        return;
      d.code = code::kBadDefinition;
      d.help = "the shape rule contradicts the output's pattern";
    });
  }

  void Complete(size_t index) {
    ValueSpec declared;
    Evaluate(signature_.outputs.at(index), &declared);
    Shape& shape = outputs_[index].shape;
    if (!shape.has_rank()) shape = declared.shape;
    for (int64_t axis = 0; axis < declared.shape.rank(); ++axis) {
      shape[axis] = Refine(shape[axis], declared.shape[axis]);
    }
  }

  RuleCut& cut_;
  Maybe<Snapshot> snapshot_;
};

/// Adds to `report`, which holds the faults of the attributes. `outputs` stays empty if they could
/// not be worked out. False if a deferred attribute kept a rule from checking the call.
inline bool CheckCall(const OpSignature& signature, const HeapVector<ShapeRule>& rules,
                      const Call& call, const AttrPass& attrs, SpecList* outputs, Report* report) {
  const ValueNames* names = call.output_names;
  const bool has_its_inputs = signature.inputs.Admits(call.inputs.size());
  if (OPVET_UNLIKELY(!has_its_inputs)) {
    report->Merge(WrongInputCount(signature.inputs, call.inputs.size()));
  }
  if (names != nullptr) report->Merge(CheckOutputNames(signature.outputs, *names));
  if (OPVET_UNLIKELY(!has_its_inputs)) return true;
  bool can_run_rules = report->ok() && !rules.empty();

  PortTypes types(signature, report);
  ShapePass shapes(signature, call, attrs, outputs);
  for (size_t i = 0; i < call.inputs.size(); ++i) {
    const Port& port = signature.inputs.at(i);
    if (OPVET_LIKELY(types.CheckInput(i, port, call.inputs[i]))) {
      shapes.MatchInput(i, port, call.inputs[i].shape);
    } else {
      shapes.SkipInput(port);
      can_run_rules = false;
    }
  }
  for (size_t i = call.inputs.size(); i < signature.inputs.list.size(); ++i) {
    shapes.SkipInput(signature.inputs.list[i]);
  }
  types.Overrule();
  if (shapes.ok() && (names == nullptr || signature.outputs.Admits(names->size()))) {
    shapes.StartOutputs(types);
  }
  const bool is_complete = !can_run_rules || (!attrs.LacksRequired() && shapes.RunRules(rules));
  if (can_run_rules && shapes.ok() && report->ok()) {
    types.CheckOutputs(*outputs);
    shapes.FinishOutputs();
  }
  shapes.CheckWaiting();
  if (OPVET_UNLIKELY(!shapes.ok() || !report->ok())) outputs->clear();
  report->Merge(shapes.TakeReport());
  return is_complete && !attrs.IsIncomplete();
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

/// Adds what the user calls the values of a call.
OPVET_COLD inline void NameValues(const OpSignature& signature, const Call& call, Report* report) {
  KeyedList<PortValue> values;
  const auto add = [&values](const Ports& ports, size_t index, std::string value) {
    if (value.empty() || (index >= ports.list.size() && !ports.is_variadic())) return;
    values.Add(PortValue{ports.NameAt(index), std::move(value)});
  };
  for (size_t i = 0; i < call.inputs.size(); ++i) {
    add(signature.inputs, i, call.input_names.at(call.input_names.list, i));
  }
  for (size_t i = 0; call.output_names != nullptr && i < call.output_names->size(); ++i) {
    add(signature.outputs, i, (*call.output_names)[i]);
  }
  NameValues(values, report);
}

}  // namespace opvet::detail
