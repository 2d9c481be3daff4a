// One application of a schema to the inputs of a call.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "opvet/attrs/attr_pass.hpp"
#include "opvet/ops/shape_context.hpp"
#include "opvet/shapes/dtypes.hpp"

namespace opvet::detail {

using ShapeRule = std::function<void(ShapeContext&)>;

class SchemaPass : public ShapeContext {
 public:
  SchemaPass(const OpSignature& signature, const Call& call, const AttrPass& attrs,
             SpecList* outputs)
      : ShapeContext(signature, call, attrs, outputs), attr_pass_(attrs) {}

  /// Adds to `faults`, which holds those of the attributes. False if the outputs are not to be
  /// used.
  bool Run(const std::vector<ShapeRule>& rules, Report* faults) {
    bool can_run_rules = faults->ok() && !attr_pass_.HasDeferred();
    const bool has_its_inputs = signature_.inputs.Admits(input_count());
    if (OPVET_UNLIKELY(!has_its_inputs)) faults->Merge(WrongInputCount());
    const bool has_its_outputs = call_.output_names == nullptr || CheckOutputNames(faults);
    if (OPVET_UNLIKELY(!has_its_inputs)) return false;
    can_run_rules = can_run_rules && faults->ok();
    bound_.resize(signature_.variables.size());
    BindAttributes();
    for (size_t i = 0; i < input_count(); ++i)
      can_run_rules = CheckInput(i, faults) && can_run_rules;
    for (size_t i = input_count(); i < signature_.inputs.list.size(); ++i) DeclareNames(i);
    if (ok() && has_its_outputs) StartOutputs();
    for (const ShapeRule& rule : rules) {
      if (can_run_rules && ok()) rule(*this);
    }
    if (ok() && faults->ok() && !rules.empty()) CheckOutputs(faults);
    if (OPVET_LIKELY(report_.empty())) return faults->ok();
    const bool usable = ok() && faults->ok();
    if (call_.runs == Runs::kMaybe && IsAllShapes(report_)) ReportEditor::Demote(report_);
    faults->Merge(std::move(report_));
    return usable;
  }

  /// Says which subjects are inputs, outputs and attributes.
  OPVET_COLD void FillRoles(Report* report) const {
    ReportEditor::ForEach(*report, [this](Diagnostic& d) {
      const std::string_view name = std::string_view(d.subject).substr(0, d.subject.find('['));
      if (!d.role.empty()) return;
      if (attr_pass_.table().FindName(name) != kNotFound) d.role = "attribute";
      for (const Ports* ports : {&signature_.inputs, &signature_.outputs}) {
        for (const Port& port : ports->list) {
          if (port.name == name) d.role = ports == &signature_.inputs ? "input" : "output";
        }
      }
    });
  }

 private:
  /// What the inputs so far made of a type variable.
  struct Bound {
    size_t origin = 0;
    DType dtype = DType::kUnknown;
    ValueKind kind = ValueKind::kUnknown;
  };

  /// A wrong type or count is wrong whether or not the node runs.
  OPVET_COLD static bool IsAllShapes(const Report& report) {
    for (const Diagnostic& d : report) {
      for (const std::string_view certain :
           {code::kDTypeMismatch, code::kDTypeNotAllowed, code::kWrongValueKind,
            code::kWrongInputCount, code::kWrongOutputCount, code::kBadDefinition,
            code::kBadPattern}) {
        if (d.code == certain) return false;
      }
    }
    return true;
  }

  OPVET_COLD Report WrongInputCount() const {
    const Ports& ports = signature_.inputs;
    const auto quote = [](const Port& port) { return '`' + port.name + '`'; };
    return WrongCount(code::kWrongInputCount, "input", input_count(), ports.DescribeCount())
        .WithHelp(ports.list.empty() ? "" : "it takes " + Join(ports.list, quote));
  }

  /// False if there are too few or too many.
  bool CheckOutputNames(Report* faults) const {
    const Ports& ports = signature_.outputs;
    const std::vector<std::string>& names = *call_.output_names;
    if (OPVET_UNLIKELY(!ports.Admits(names.size()))) {
      faults->Merge(
          WrongCount(code::kWrongOutputCount, "output", names.size(), ports.DescribeCount()));
      return false;
    }
    for (size_t i = 0; i < names.size(); ++i) {
      if (OPVET_UNLIKELY(names[i].empty()) && ports.at(i).min_count > 0 &&
          !ports.at(i).is_variadic) {
        faults->Merge(Fault(code::kMissingTensor, ports.at(i).name, "is missing"));
      }
    }
    return true;
  }

  void BindAttributes() {
    for (const uint32_t attr : attr_pass_.table().integers) {
      const std::optional<int64_t> value = As<int64_t>(attr_pass_.ViewAt(attr));
      Bind(attr_pass_.table().attrs[attr].name, value ? Dim(*value) : Dim());
    }
  }

  /// The names of an input that is absent may still be used by a rule.
  void DeclareNames(size_t index) {
    if (const Port& port = signature_.inputs.at(index); port.pattern)
      Match(index, port.pattern->pattern);
  }

  /// False if a rule could not make sense of this input.
  bool CheckInput(size_t index, Report* faults) {
    const Port& port = signature_.inputs.at(index);
    const Operand& input = call_.inputs[index];
    if (!input.is_present) {
      DeclareNames(index);
      const bool may_be_absent = port.is_variadic ? port.is_heterogeneous : port.min_count == 0;
      if (!may_be_absent)
        faults->Merge(Fault(code::kMissingTensor, input_name(index), "is missing"));
      return may_be_absent;
    }
    Bound alone;
    Bound& bound = port.is_heterogeneous ? alone : bound_[port.variable];
    if (!Unify(signature_.variables[port.variable], input.kind, input.dtype, index, &bound)) {
      Report report = ExplainType(input_name(index), signature_.variables[port.variable],
                                  input.kind, input.dtype, bound);
      const bool is_other_kind = report[0].code == code::kWrongValueKind;
      faults->Merge(std::move(report));
      if (is_other_kind) return false;
    }
    if (port.pattern) return Match(index, port.pattern->pattern);
    return OPVET_LIKELY(IsWellFormed(input.shape)) ||
           Merge(ExplainMalformed(input_name(index), input.shape));
  }

  static bool Unify(const TypeVariable& variable, ValueKind kind, DType dtype, size_t index,
                    Bound* bound) {
    if (kind == ValueKind::kUnknown) return true;
    const DTypeSet* allowed = variable.Allowed(kind);
    if (allowed == nullptr || !Admits(*allowed, dtype)) return false;
    if (bound->kind == ValueKind::kUnknown) *bound = {index, dtype, kind};
    if (bound->kind != kind) return false;
    if (bound->dtype == DType::kUnknown) *bound = {index, dtype, kind};
    return dtype == bound->dtype || dtype == DType::kUnknown;
  }

  OPVET_COLD Report ExplainType(std::string_view name, const TypeVariable& variable, ValueKind kind,
                                DType dtype, const Bound& bound) const {
    const DTypeSet* allowed = variable.Allowed(kind);
    if (allowed == nullptr) {
      std::string kinds = variable.tensors.empty() ? "" : "a tensor";
      for (const auto& container : variable.containers)
        kinds += Format(kinds.empty() ? "{}" : " or {}", {container.first});
      return Expected(code::kWrongValueKind, name, kind, kinds);
    }
    if (!Admits(*allowed, dtype)) return DTypeNotAllowed(name, dtype, *allowed);
    if (bound.kind == kind)
      return DTypeMismatch(name, dtype, bound.dtype, input_name(bound.origin));
    return Mismatch(code::kWrongValueKind, name, "is {}, expected {} from `{}`",
                    {kind, bound.kind, input_name(bound.origin)});
  }

  void StartOutput(const Port& port, ValueSpec* spec) {
    const TypeVariable& variable = signature_.variables[port.variable];
    const Bound bound = port.is_heterogeneous ? Bound() : bound_[port.variable];
    spec->kind = bound.kind == ValueKind::kUnknown ? variable.sole_kind : bound.kind;
    spec->dtype = bound.dtype == DType::kUnknown ? variable.sole_dtype : bound.dtype;
    if (!port.pattern) return;
    Result<Shape> shape = dims_.Evaluate(port.name, port.pattern->pattern);
    if (shape.ok()) spec->shape = std::move(*shape);
    Merge(std::move(shape).report());
  }

  void StartOutputs() {
    const Ports& ports = signature_.outputs;
    const size_t single = ports.list.size() - (ports.is_variadic() ? 1 : 0);
    size_t count = ports.is_variadic() ? single + ports.list.back().min_count : single;
    if (call_.output_names != nullptr) count = call_.output_names->size();
    for (size_t i = 0; i < count && i < single; ++i)
      StartOutput(ports.list[i], &outputs_.emplace_back());
    if (!ports.is_variadic()) return;
    StartOutput(ports.list.back(), &last_output_);
    outputs_.resize(count, last_output_);
  }

  /// A rule may take a dtype from an attribute, or a size from a constant.
  void CheckOutputs(Report* faults) {
    for (size_t i = 0; i < output_count(); ++i) {
      const ValueSpec& spec = outputs_[i];
      const TypeVariable& variable = signature_.variables[signature_.outputs.at(i).variable];
      if (Bound alone; OPVET_UNLIKELY(!Unify(variable, spec.kind, spec.dtype, 0, &alone))) {
        faults->Merge(
            ExplainType(signature_.outputs.NameAt(i), variable, spec.kind, spec.dtype, alone));
      }
      if (OPVET_UNLIKELY(!IsWellFormed(spec.shape)))
        Merge(ExplainMalformed(signature_.outputs.NameAt(i), spec.shape));
    }
  }

  const AttrPass& attr_pass_;
  InlineVector<Bound, 16> bound_;
};

}  // namespace opvet::detail
