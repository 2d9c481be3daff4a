// The part of a schema that does not depend on shapes: which values a call has, and their types.
#pragma once

#include <cstddef>
#include <string>

#include "opvet/ops/call.hpp"
#include "opvet/ops/port_layout.hpp"
#include "opvet/ops/type_binding.hpp"

namespace opvet::detail {

inline Report CheckOutputNames(const PortLayout& outputs, const ValueNames& names) {
  Report report;
  for (size_t i = 0; i < names.size(); ++i) {
    const Port& port = outputs.at(i);
    if (OPVET_UNLIKELY(names[i].empty()) && port.min_count() > 0 && !port.is_variadic) {
      report.Merge(Fail(code::kMissingTensor, port.name, "is missing"));
    }
  }
  return report;
}

/// The type variables of one call.
class PortTypes {
 public:
  /// Adds errors to `report`.
  PortTypes(const OpSignature& signature, const PortLayout& inputs, Report* report)
      : signature_(signature), inputs_(inputs), report_(*report) {
    for (size_t i = 0; i < signature.variables.size(); ++i) bound_.emplace_back();
  }

  /// A dtype attribute binds the variable of its name.
  OPVET_ALWAYS_INLINE void BindAttrs(const AttrPass& attrs) {
    for (const uint32_t attr : attrs.table().dtypes) {
      BindAttr(attrs.table().attrs[attr].name,
               As<DType>(attrs.ViewAt(attr)).value_or(DType::kUnknown));
    }
  }

  /// Checks the input at `index`, and binds its variable. False if it is missing or of the wrong
  /// kind. A wrong dtype stops nothing, so that it is reported together with a wrong shape.
  OPVET_ALWAYS_INLINE bool CheckInput(size_t index, const Port& port, const Operand& input) {
    if (OPVET_UNLIKELY(!input.is_present)) return CheckAbsence(index, port);
    TypeBinding alone;
    TypeBinding& bound = port.is_heterogeneous ? alone : bound_[port.variable];
    return Unify(port, input.kind, input.dtype, index, &bound) ||
           Reject(inputs_, index, input.kind, input.dtype, bound);
  }

  /// Call this once the inputs are checked.
  OPVET_ALWAYS_INLINE void Overrule() {
    if (OPVET_LIKELY(dissents_.empty())) return;
    const auto is_settled = [this](const Dissent& d) { return bound_[d.topic].is_confirmed; };
    detail::Overrule(dissents_, is_settled, &report_);
  }

  /// A rule may take an output's dtype from an attribute, or wrap an input in a container.
  OPVET_ALWAYS_INLINE void CheckOutputs(const PortLayout& layout, const SpecList& outputs) {
    for (size_t i = 0; i < outputs.size(); ++i) {
      const Port& port = layout.at(i);
      const ValueSpec& output = outputs[i];
      TypeBinding bound = bound_[port.variable];
      if (port.is_heterogeneous || bound.kind != output.kind) bound = {};
      if (Unify(port, output.kind, output.dtype, i, &bound)) continue;
      Reject(layout, i, output.kind, output.dtype, bound);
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
  void BindAttr(std::string_view name, DType dtype) {
    const uint32_t position = signature_.variables.PositionOf(name);
    if (position == kNotFound || dtype == DType::kUnknown) return;
    const TypeVariable& variable = signature_.variables[position];
    const DTypeSet allowed = variable.AllDTypes();
    if (Admits(allowed, dtype)) {
      bound_[position] = {kNotFound, dtype, variable.sole_kind, /*is_confirmed=*/true};
    } else {
      report_.Merge(Expected(code::kDTypeNotAllowed, name, dtype, DescribeDTypes(allowed)));
    }
  }

  bool CheckAbsence(size_t index, const Port& port) {
    const bool is_alone = inputs_.count(inputs_.PortOf(index)) == 1;
    if ((port.is_optional && is_alone) || (port.is_variadic && port.is_heterogeneous)) return true;
    report_.Merge(Fail(code::kMissingTensor, inputs_.NameAt(index), "is missing"));
    return false;
  }

  OPVET_ALWAYS_INLINE bool Unify(const Port& port, ValueKind kind, DType dtype, size_t index,
                                 TypeBinding* bound) const {
    const DTypeSet* allowed = signature_.variables[port.variable].Allowed(kind);
    return OPVET_LIKELY(allowed != nullptr && bound->Unify(*allowed, kind, dtype, index)) ||
           kind == ValueKind::kUnknown;
  }

  /// Adds why `Unify` failed. True if only the dtype is wrong.
  OPVET_COLD bool Reject(const PortLayout& ports, size_t index, ValueKind kind, DType dtype,
                         const TypeBinding& bound) {
    const size_t position = ports.at(index).variable;
    const TypeVariable& variable = signature_.variables[position];
    if (const DTypeSet* allowed = variable.Allowed(kind)) {
      const bool is_from_input = bound.kind != ValueKind::kUnknown && bound.origin != kNotFound;
      const std::string origin = is_from_input ? inputs_.NameAt(bound.origin) : variable.name;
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
  const PortLayout& inputs_;
  Report& report_;
  InlineVector<TypeBinding, 16> bound_;
  Dissents dissents_;
};

}  // namespace opvet::detail
