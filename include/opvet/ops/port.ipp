#pragma once

#include "opvet/ops/port.hpp"
#include "opvet/shapes/pattern_syntax.hpp"

namespace opvet::detail {

OPVET_INLINE HeapVector<TypeVariable::Container> TypeVariable::Kinds() const {
  HeapVector<Container> kinds;
  if (allows_tensors) kinds.push_back({ValueKind::kTensor, tensors});
  for (const Container& container : containers) kinds.push_back(container);
  return kinds;
}

OPVET_INLINE DTypeSet TypeVariable::AllDTypes() const {
  DTypeSet all = tensors;
  for (const Container& container : containers) all = all | container.dtypes;
  return all;
}

OPVET_INLINE void TypeVariable::Summarize() {
  allows_tensors = !tensors.empty();
  const bool one_kind = containers.size() == (tensors.empty() ? 1U : 0U);
  sole_kind = ValueKind::kUnknown;
  if (one_kind) sole_kind = containers.empty() ? ValueKind::kTensor : containers[0].kind;
  const DTypeSet all = AllDTypes();

  sole_dtype = DType::kUnknown;
  if (all.size() == 1) all.ForEach([this](DType dtype) { sole_dtype = dtype; });
}

OPVET_INLINE std::string TypeVariable::Describe() const {
  std::string words = tensors.empty() ? "" : DescribeDTypes(tensors);
  for (const auto& [kind, dtypes] : containers) {
    words += Format(kind == ValueKind::kOther ? "{0}{1}" : "{0}{1} of {2}",
                    {words.empty() ? "" : "; ", kind, DescribeDTypes(dtypes)});
  }
  return words;
}

OPVET_INLINE bool NeedsStorage(const CheckerTree& check) {
  if (check.kind < CheckerTree::kAnd || check.kind > CheckerTree::kNot) {
    return check.kind != CheckerTree::kElementCountIs;
  }
  return NeedsStorage(check.operands.front()) ||
         (check.operands.size() > 1 && NeedsStorage(check.operands[1]));
}

OPVET_INLINE bool Ports::HasPlaces() const {
  bool is_open = false;
  for (const Port& port : list) {
    if (is_open && (port.is_optional || port.is_open_list())) return false;
    is_open = is_open || port.is_open_list();
  }
  return true;
}

OPVET_INLINE std::string Ports::DescribeCount() const {
  const size_t single = list.size() - (is_variadic() ? 1 : 0);
  std::string range = Format(min_count() == single ? "{}" : "{} to {}", {min_count(), single});
  if (!is_variadic()) return range;
  const bool has_gap = back().is_optional && back().group_size > 1;
  return has_gap ? Format("{}, or at least {}", {range, full_count()})
                 : Format("at least {}", {min_count()});
}

OPVET_INLINE Report FindUnboundNames(const OpSignature& signature, const AttrNames& attrs) {
  KeyedList<std::string_view> inputs;
  for (const Port& port : signature.inputs.list) {
    if (!port.pattern) continue;
    ForEachName(port.pattern->text, [&](std::string_view name) { inputs.Add(name); });
  }
  Report report;
  for (const Port& port : signature.outputs.list) {
    if (!port.pattern) continue;
    ForEachName(port.pattern->text, [&](std::string_view name) {
      if (inputs.Find(name) != nullptr || attrs.Find(name).attr != kNotFound) return;
      report.Merge(Warn(code::kBadDefinition, port.name,
                        Format("has the size `{}`, which no input or attribute binds", {name}))
                       .WithHelp("write `_` for a size that is not known"));
    });
  }
  return report;
}

OPVET_INLINE Report WrongDevice(std::string_view subject, Device device, Device expected,
                                std::string_view origin) {
  return Mismatch(code::kWrongDevice, subject, "is on {}, expected {} from `{}`",
                  {device, expected, origin});
}

OPVET_INLINE Report AfterOpenList(const Port& port, const Port& list) {
  return Fail(code::kBadDefinition, port.name, "follows the list `{}`, so its place cannot be told",
              {list.name});
}

OPVET_INLINE Report CheckReferences(const OpSignature& signature, const AttrTable& attrs) {
  Report report;
  for (const Ports* ports : {&signature.inputs, &signature.outputs}) {
    for (const Port& port : ports->list) {
      if (port.count_attr.empty()) continue;
      const uint32_t attr = attrs.FindAttr(port.count_attr);
      if (attr != kNotFound && IsIntegerKind(attrs.attrs[attr].type.kind) &&
          !attrs.attrs[attr].type.is_list)
        continue;
      report.Merge(Fail(code::kBadDefinition, port.name,
                        "is counted by `{}`, which is no integer attribute", {port.count_attr})
                       .WithHelp(attr == kNotFound ? attrs.Suggest(port.count_attr).Help() : ""));
    }
  }
  const Port* open = nullptr;
  for (const Port& port : signature.outputs.list) {
    if (open != nullptr && (port.is_open_list() || port.is_optional))
      report.Merge(AfterOpenList(port, *open).WithHelp("use `CountFrom`"));
    if (port.is_open_list()) open = &port;
  }
  for (const DeviceGroup& group : signature.device_groups) {
    for (const std::string& name : group.names) {
      if (signature.inputs.list.Find(name) != nullptr) continue;
      report.Merge(Fail(code::kBadDefinition, name, "is named by `SameDevice`, but is no input"));
    }
  }
  return report;
}

}  // namespace opvet::detail
