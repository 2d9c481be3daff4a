// The part of a schema that does not depend on shapes: how many values a call has, and their types.
#pragma once

#include <cstddef>
#include <string>

#include "opvet/ops/shape_context.hpp"
#include "opvet/ops/type_binding.hpp"

namespace opvet::detail {

OPVET_COLD inline Report WrongInputCount(const Ports& ports, size_t count) {
  const auto quote = [](const Port& port) { return '`' + port.name + '`'; };
  return WrongCount(code::kWrongInputCount, "input", count, ports.DescribeCount())
      .WithHelp(ports.list.empty() ? "" : "it takes " + Join(ports.list, quote));
}

inline Report CheckOutputNames(const Ports& ports, const ValueNames& names) {
  if (OPVET_UNLIKELY(!ports.Admits(names.size()))) {
    return WrongCount(code::kWrongOutputCount, "output", names.size(), ports.DescribeCount());
  }
  Report report;
  for (size_t i = 0; i < names.size(); ++i) {
    const Port& port = ports.at(i);
    if (OPVET_UNLIKELY(names[i].empty()) && port.min_count() > 0 && !port.is_variadic) {
      report.Merge(Fault(code::kMissingTensor, port.name, "is missing"));
    }
  }
  return report;
}

/// The type variables of one call.
class PortTypes {
 public:
  /// Adds errors to `report`.
  PortTypes(const OpSignature& signature, Report* report)
      : signature_(signature), report_(*report) {
    for (size_t i = 0; i < signature.variables.size(); ++i) bound_.emplace_back();
  }

  /// Checks the input at `index`, and binds its variable. False if it is missing or of the wrong
  /// kind. A wrong dtype stops nothing, so that it is reported together with a wrong shape.
  OPVET_ALWAYS_INLINE bool CheckInput(size_t index, const Port& port, const Operand& input) {
    if (OPVET_UNLIKELY(!input.is_present)) return CheckAbsence(index, port);
    TypeBinding alone;
    TypeBinding& bound = port.is_heterogeneous ? alone : bound_[port.variable];
    return Unify(port, input.kind, input.dtype, index, &bound) ||
           Reject(signature_.inputs, index, input.kind, input.dtype, bound);
  }

  /// Call this once the inputs are checked.
  OPVET_ALWAYS_INLINE void Overrule() {
    if (OPVET_LIKELY(dissents_.empty())) return;
    const auto is_settled = [this](const Dissent& d) { return bound_[d.topic].is_confirmed; };
    detail::Overrule(dissents_, is_settled, &report_);
  }

  /// A rule may take an output's dtype from an attribute, or wrap an input in a container.
  OPVET_ALWAYS_INLINE void CheckOutputs(const SpecList& outputs) {
    for (size_t i = 0; i < outputs.size(); ++i) {
      const Port& port = signature_.outputs.at(i);
      const ValueSpec& output = outputs[i];
      TypeBinding bound = bound_[port.variable];
      if (port.is_heterogeneous || bound.kind != output.kind) bound = {};
      if (Unify(port, output.kind, output.dtype, i, &bound)) continue;
      Reject(signature_.outputs, i, output.kind, output.dtype, bound);
    }
  }

  /// Gives an output the kind and the dtype that the inputs imply.
  void Infer(const Port& port, ValueSpec* output) const {
    const TypeVariable& variable = signature_.variables[port.variable];
    const TypeBinding& bound = bound_[port.variable];
    output->kind = port.is_heterogeneous || bound.kind == ValueKind::kUnknown ? variable.sole_kind
                                                                              : bound.kind;
    output->dtype =
        port.is_heterogeneous || bound.dtype == DType::kUnknown ? variable.sole_dtype : bound.dtype;
  }

 private:
  bool CheckAbsence(size_t index, const Port& port) {
    if (port.is_variadic ? port.is_heterogeneous : port.min_count() == 0) return true;
    report_.Merge(Fault(code::kMissingTensor, signature_.inputs.NameAt(index), "is missing"));
    return false;
  }

  OPVET_ALWAYS_INLINE bool Unify(const Port& port, ValueKind kind, DType dtype, size_t index,
                                 TypeBinding* bound) const {
    const DTypeSet* allowed = signature_.variables[port.variable].Allowed(kind);
    return OPVET_LIKELY(allowed != nullptr && bound->Unify(*allowed, kind, dtype, index)) ||
           kind == ValueKind::kUnknown;
  }

  /// Adds why `Unify` failed. True if only the dtype is wrong.
  OPVET_COLD bool Reject(const Ports& ports, size_t index, ValueKind kind, DType dtype,
                         const TypeBinding& bound) {
    const size_t position = ports.at(index).variable;
    const TypeVariable& variable = signature_.variables[position];
    if (const DTypeSet* allowed = variable.Allowed(kind)) {
      const std::string origin =
          bound.kind == ValueKind::kUnknown ? "" : signature_.inputs.NameAt(bound.origin);
      bound.Reject(position, ports.NameAt(index), *allowed, kind, dtype, origin, &report_,
                   &dissents_);
      return bound.AdmitsKind(kind) || !Admits(*allowed, dtype);
    }
    std::string kinds = variable.tensors.empty() ? "" : "a tensor";
    for (const auto& container : variable.containers) {
      kinds += Format(kinds.empty() ? "{}" : " or {}", {container.kind});
    }
    report_.Merge(Expected(code::kWrongValueKind, ports.NameAt(index), kind, kinds));
    return false;
  }

  const OpSignature& signature_;
  Report& report_;
  InlineVector<TypeBinding, 16> bound_;
  Dissents dissents_;
};

}  // namespace opvet::detail
