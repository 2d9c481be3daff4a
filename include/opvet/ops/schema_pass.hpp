// One application of a schema to the inputs of a call.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "opvet/attrs/attr_pass.hpp"
#include "opvet/core/callable.hpp"
#include "opvet/ops/shape_context.hpp"
#include "opvet/shapes/dtypes.hpp"

namespace opvet::detail {

using ShapeRule = Callable<void(ShapeContext&)>;

class SchemaPass : public ShapeContext {
 public:
  SchemaPass(const OpSignature& signature, const Call& call, const AttrPass& attrs,
             SpecList* outputs)
      : ShapeContext(signature, call, attrs, outputs), attr_pass_(attrs) {}

  /// Adds to `faults`, which holds those of the attributes. False if the outputs are not to be
  /// used.
  OPVET_ALWAYS_INLINE bool Run(const HeapVector<ShapeRule>& rules, Report* faults) {
    bool can_run_rules = faults->ok() && !attr_pass_.HasDeferred();
    const bool has_its_inputs = signature_.inputs.Admits(input_count());
    if (OPVET_UNLIKELY(!has_its_inputs)) faults->Merge(WrongInputCount());
    const bool has_its_outputs = call_.output_names == nullptr || CheckOutputNames(faults);
    if (OPVET_UNLIKELY(!has_its_inputs)) return false;
    can_run_rules = can_run_rules && faults->ok();
    bound_.resize(signature_.variables.size());
    BindAttributes();
    can_run_rules = CheckInputs(faults) && can_run_rules;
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
    const ValueNames& names = *call_.output_names;
    if (OPVET_UNLIKELY(!ports.Admits(names.size()))) {
      faults->Merge(
          WrongCount(code::kWrongOutputCount, "output", names.size(), ports.DescribeCount()));
      return false;
    }
    for (size_t i = 0; i < names.size(); ++i) {
      if (OPVET_UNLIKELY(names[i].empty()) && ports.at(i).min_count() > 0 &&
          !ports.at(i).is_variadic) {
        faults->Merge(Fault(code::kMissingTensor, ports.at(i).name, "is missing"));
      }
    }
    return true;
  }

  OPVET_ALWAYS_INLINE void BindAttributes() {
    for (const auto [attr, packed_name] : attr_pass_.table().integers) {
      const AttrView& value = attr_pass_.ViewAt(attr);
      const bool is_size = IsIntegerKind(value.kind()) && !value.is_list() && value.integer() >= 0;
      if (OPVET_UNLIKELY(!is_size || !BindPlain(packed_name, value.integer()))) BindAttribute(attr);
    }
  }

  OPVET_NOINLINE void BindAttribute(uint32_t attr) {
    const std::optional<int64_t> value = As<int64_t>(attr_pass_.ViewAt(attr));
    Bind(attr_pass_.table().attrs[attr].name, value ? Dim(*value) : Dim());
  }

  /// False if a rule could not make sense of them.
  OPVET_ALWAYS_INLINE bool CheckInputs(Report* faults) {
    bool usable = true;
    size_t index = 0;
    const size_t count = input_count();
    for (const Port& port : signature_.inputs.list) {
      if (index >= count) {
        DeclareNames(index, port);
      } else if (OPVET_UNLIKELY(!AdmitsPlainly(index, port))) {
        usable = CheckInput(index, faults) && usable;
      }
      ++index;
    }
    for (; index < count; ++index) usable = CheckInput(index, faults) && usable;
    return usable;
  }

  /// The usual case: a tensor of any shape, whose dtype is allowed or the one that is bound.
  OPVET_ALWAYS_INLINE bool AdmitsPlainly(size_t index, const Port& port) {
    const Operand& input = call_.inputs[index];
    if (!input.is_present || input.kind != ValueKind::kTensor) return false;
    if (port.pattern || port.is_heterogeneous) return false;
    Bound& bound = bound_[port.variable];
    if (bound.kind == ValueKind::kUnknown) {
      if (!signature_.variables[port.variable].tensors.contains(input.dtype)) return false;
      bound = {index, input.dtype, input.kind};
    }
    return bound.kind == input.kind && bound.dtype == input.dtype && IsWellFormed(input.shape);
  }

  /// The names of an input that is absent may still be used by a rule.
  void DeclareNames(size_t index, const Port& port) {
    if (port.pattern) Match(index, port.pattern->pattern);
  }

  /// False if a rule could not make sense of this input.
  OPVET_NOINLINE bool CheckInput(size_t index, Report* faults) {
    const Port& port = signature_.inputs.at(index);
    const Operand& input = call_.inputs[index];
    if (!input.is_present) {
      DeclareNames(index, port);
      const bool may_be_absent = port.is_variadic ? port.is_heterogeneous : port.min_count() == 0;
      if (!may_be_absent) {
        faults->Merge(Fault(code::kMissingTensor, input_name(index), "is missing"));
      }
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
      for (const auto& container : variable.containers) {
        kinds += Format(kinds.empty() ? "{}" : " or {}", {container.kind});
      }
      return Expected(code::kWrongValueKind, name, kind, kinds);
    }
    if (!Admits(*allowed, dtype)) return DTypeNotAllowed(name, dtype, *allowed);
    if (bound.kind == kind) {
      return DTypeMismatch(name, dtype, bound.dtype, input_name(bound.origin));
    }
    return Mismatch(code::kWrongValueKind, name, "is {}, expected {} from `{}`",
                    {kind, bound.kind, input_name(bound.origin)});
  }

  OPVET_ALWAYS_INLINE void StartOutput(const Port& port, ValueSpec* spec) {
    const TypeVariable& variable = signature_.variables[port.variable];
    const Bound bound = port.is_heterogeneous ? Bound() : bound_[port.variable];
    spec->kind = bound.kind == ValueKind::kUnknown ? variable.sole_kind : bound.kind;
    spec->dtype = bound.dtype == DType::kUnknown ? variable.sole_dtype : bound.dtype;
    if (port.pattern) EvaluatePattern(port, spec);
  }

  OPVET_NOINLINE void EvaluatePattern(const Port& port, ValueSpec* spec) {
    if (!port.is_variadic && !has_output(output_count() - 1)) return;  // the node leaves it out
    Result<Shape> shape = dims_.Evaluate(port.name, port.pattern->pattern);
    if (shape.ok()) spec->shape = std::move(*shape);
    Merge(std::move(shape).report());
  }

  OPVET_ALWAYS_INLINE void StartOutputs() {
    const Ports& ports = signature_.outputs;
    if (OPVET_UNLIKELY(ports.is_variadic())) return StartVariadicOutputs();
    const Port* end = call_.output_names == nullptr
                          ? ports.list.data() + ports.list.size()
                          : ports.list.data() + call_.output_names->size();
    for (const Port* port = ports.list.data(); port != end; ++port) {
      StartOutput(*port, &outputs_.emplace_back());
    }
  }

  OPVET_NOINLINE void StartVariadicOutputs() {
    const Ports& ports = signature_.outputs;
    const size_t single = ports.list.size() - 1;
    size_t count = single + ports.list.back().min_count();
    if (call_.output_names != nullptr) count = call_.output_names->size();
    for (size_t i = 0; i < count && i < single; ++i) {
      StartOutput(ports.list[i], &outputs_.emplace_back());
    }
    StartOutput(ports.list.back(), &last_output_.emplace());
    outputs_.resize(count, *last_output_);
  }

  /// A rule may take a dtype from an attribute, or a size from a constant.
  OPVET_ALWAYS_INLINE void CheckOutputs(Report* faults) {
    for (size_t i = 0; i < output_count(); ++i) {
      const ValueSpec& spec = outputs_[i];
      const TypeVariable& variable = signature_.variables[signature_.outputs.at(i).variable];
      const bool is_plain =
          spec.kind == ValueKind::kTensor && variable.tensors.contains(spec.dtype);
      if (OPVET_UNLIKELY(!is_plain || !IsWellFormed(spec.shape))) CheckOutput(i, variable, faults);
    }
  }

  OPVET_NOINLINE void CheckOutput(size_t index, const TypeVariable& variable, Report* faults) {
    const ValueSpec& spec = outputs_[index];
    if (Bound alone; !Unify(variable, spec.kind, spec.dtype, 0, &alone)) {
      faults->Merge(
          ExplainType(signature_.outputs.NameAt(index), variable, spec.kind, spec.dtype, alone));
    }
    if (!IsWellFormed(spec.shape)) {
      Merge(ExplainMalformed(signature_.outputs.NameAt(index), spec.shape));
    }
  }

  const AttrPass& attr_pass_;
  InlineVector<Bound, 16> bound_;
};

}  // namespace opvet::detail
