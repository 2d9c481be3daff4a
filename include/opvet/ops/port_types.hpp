// The part of a schema that does not depend on shapes: how many values a call has, and their types.
#pragma once

#include <cstddef>
#include <string>

#include "opvet/ops/shape_context.hpp"
#include "opvet/ops/type_binding.hpp"

namespace opvet::detail {

inline Report CheckInputCount(const Ports& ports, size_t count) {
  if (OPVET_LIKELY(ports.Admits(count))) return {};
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

inline bool MayBeAbsent(const Port& port) {
  return port.is_variadic ? port.is_heterogeneous : port.min_count() == 0;
}

/// The type variables of one call.
class PortTypes {
 public:
  explicit PortTypes(const OpSignature& signature) : signature_(signature) {
    bound_.resize(signature.variables.size());
  }

  /// Binds the variables. Requires an allowed number of inputs.
  Report CheckInputs(const Operands& inputs) {
    Report report;
    for (size_t i = 0; i < inputs.size(); ++i) {
      const Port& port = signature_.inputs.at(i);
      TypeBinding alone;
      TypeBinding& bound = port.is_heterogeneous ? alone : bound_[port.variable];
      if (inputs[i].is_present) {
        report.Merge(Unify(signature_.inputs, i, inputs[i].kind, inputs[i].dtype, &bound));
      } else if (!MayBeAbsent(port)) {
        report.Merge(Fault(code::kMissingTensor, signature_.inputs.NameAt(i), "is missing"));
      }
    }
    return report;
  }

  /// A rule may take an output's dtype from an attribute.
  Report CheckOutputs(const SpecList& outputs) const {
    Report report;
    for (size_t i = 0; i < outputs.size(); ++i) {
      TypeBinding alone;
      report.Merge(Unify(signature_.outputs, i, outputs[i].kind, outputs[i].dtype, &alone));
    }
    return report;
  }

  /// False if `CheckInputs` refused this kind of value at the port.
  bool AdmitsKind(const Port& port, ValueKind kind) const {
    return kind == ValueKind::kUnknown ||
           (signature_.variables[port.variable].Allowed(kind) != nullptr &&
            BoundAt(port).AdmitsKind(kind));
  }

  /// Gives an output the kind and the dtype that the inputs imply.
  void Infer(const Port& port, ValueSpec* output) const {
    const TypeVariable& variable = signature_.variables[port.variable];
    const TypeBinding bound = BoundAt(port);
    output->kind = bound.kind == ValueKind::kUnknown ? variable.sole_kind : bound.kind;
    output->dtype = bound.dtype == DType::kUnknown ? variable.sole_dtype : bound.dtype;
  }

 private:
  TypeBinding BoundAt(const Port& port) const {
    return port.is_heterogeneous ? TypeBinding() : bound_[port.variable];
  }

  OPVET_ALWAYS_INLINE Report Unify(const Ports& ports, size_t index, ValueKind kind, DType dtype,
                                   TypeBinding* bound) const {
    const DTypeSet* allowed = signature_.variables[ports.at(index).variable].Allowed(kind);
    if (OPVET_LIKELY(allowed != nullptr && bound->Unify(*allowed, kind, dtype, index)) ||
        kind == ValueKind::kUnknown)
      return {};
    return Explain(ports, index, kind, dtype, *bound);
  }

  OPVET_COLD Report Explain(const Ports& ports, size_t index, ValueKind kind, DType dtype,
                            const TypeBinding& bound) const {
    const TypeVariable& variable = signature_.variables[ports.at(index).variable];
    if (const DTypeSet* allowed = variable.Allowed(kind)) {
      return bound.Explain(ports.NameAt(index), *allowed, kind, dtype, ports.NameAt(bound.origin));
    }
    std::string kinds = variable.tensors.empty() ? "" : "a tensor";
    for (const auto& container : variable.containers) {
      kinds += Format(kinds.empty() ? "{}" : " or {}", {container.kind});
    }
    return Expected(code::kWrongValueKind, ports.NameAt(index), kind, kinds);
  }

  const OpSignature& signature_;
  InlineVector<TypeBinding, 16> bound_;
};

}  // namespace opvet::detail
