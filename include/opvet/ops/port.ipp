#pragma once

#include "opvet/ops/port.hpp"
#include "opvet/shapes/pattern_syntax.hpp"

namespace opvet::detail {

OPVET_INLINE void TypeVariable::Summarize() {
  allows_tensors = !tensors.empty();
  const bool one_kind = containers.size() == (tensors.empty() ? 1U : 0U);
  sole_kind = ValueKind::kUnknown;
  if (one_kind) sole_kind = containers.empty() ? ValueKind::kTensor : containers[0].kind;
  DTypeSet all = tensors;
  for (const auto& container : containers) all = all | container.dtypes;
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

OPVET_INLINE std::string Ports::NameAt(size_t index) const {
  const Port& port = at(index);
  return port.is_variadic ? port.name + '[' + std::to_string(index + 1 - list.size()) + ']'
                          : port.name;
}

}  // namespace opvet::detail
