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
  explicit PortTypes(const OpSignature& signature) : signature_(signature) {
    for (size_t i = 0; i < signature.variables.size(); ++i) bound_.emplace_back();
  }

  /// Checks the input at `index`, and binds its variable.
  OPVET_ALWAYS_INLINE Report CheckInput(size_t index, const Port& port, const Operand& input) {
    if (OPVET_UNLIKELY(!input.is_present)) return CheckAbsence(index, port);
    TypeBinding alone;
    return Unify(signature_.inputs, index, port, input,
                 port.is_heterogeneous ? &alone : &bound_[port.variable]);
  }

  /// A rule may take an output's dtype from an attribute.
  OPVET_ALWAYS_INLINE Report CheckOutputs(const SpecList& outputs) const {
    Report report;
    for (size_t i = 0; i < outputs.size(); ++i) {
      TypeBinding alone;
      report.Merge(Unify(signature_.outputs, i, signature_.outputs.at(i), outputs[i], &alone));
    }
    return report;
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
  Report CheckAbsence(size_t index, const Port& port) const {
    if (port.is_variadic ? port.is_heterogeneous : port.min_count() == 0) return {};
    return Fault(code::kMissingTensor, signature_.inputs.NameAt(index), "is missing");
  }

  template <typename Value>
  OPVET_ALWAYS_INLINE Report Unify(const Ports& ports, size_t index, const Port& port,
                                   const Value& value, TypeBinding* bound) const {
    const DTypeSet* allowed = signature_.variables[port.variable].Allowed(value.kind);
    if (OPVET_LIKELY(allowed != nullptr &&
                     bound->Unify(*allowed, value.kind, value.dtype, index)) ||
        value.kind == ValueKind::kUnknown)
      return {};
    return Explain(ports, index, value.kind, value.dtype, *bound);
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
