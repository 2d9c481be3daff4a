#pragma once

#include <cstddef>
#include <utility>

#include "opvet/ops/arg_checker.hpp"
#include "opvet/ops/port.hpp"
#include "opvet/ops/port_values.hpp"

namespace opvet {

OPVET_INLINE bool ArgChecker::AllOrNone(std::initializer_list<std::string_view> names) {
  const Argument* given = nullptr;
  for (const std::string_view name : names) {
    const Argument* argument = FindArgument(name);
    if (argument == nullptr) return false;
    if (given == nullptr && argument->is_given()) given = argument;
  }
  bool passed = true;
  for (const std::string_view name : names) {
    if (given != nullptr && !FindArgument(name)->is_given()) {
      passed = Merge(detail::MissingBeside(name, pool().TextOf(given->name)));
    }
  }
  return passed;
}

OPVET_INLINE bool ArgChecker::SameDevice(std::initializer_list<std::string_view> names) {
  const Argument* first = nullptr;
  bool passed = true;
  const auto compare = [&](const Argument* begin, const Argument* end) {
    for (const Argument* argument = begin; argument != end; ++argument) {
      if (!argument->is_present) continue;
      if (first == nullptr) first = argument;
      if (argument->device == first->device) continue;
      passed = Merge(detail::WrongDevice(pool().TextOf(argument->name), argument->device,
                                         first->device, pool().TextOf(first->name)));
    }
  };
  if (names.size() == 0) compare(arguments_.begin(), arguments_.end());
  for (const std::string_view name : names) {
    const Argument* argument = FindArgument(name);
    if (argument == nullptr) return false;
    compare(argument, argument + 1 + argument->length);
  }
  return passed;
}

OPVET_NOINLINE OPVET_INLINE Report ArgChecker::FinishGeneral() const {
  Report report = Report(report_).Merge(CheckLeftovers());
  if (report.empty()) return report;
  const auto is_settled = [this](const detail::Dissent& dissent) {
    return dissent.kind == detail::Dissent::kType ? variables_[dissent.topic].bound.is_confirmed
                                                  : store().At(dissent.topic).is_settled();
  };
  detail::Overrule(dissents_, is_settled, &report);
  detail::KeyedList<detail::PortValue> values;
  for (const Alias& alias : aliases_) {
    if (alias.value.size == 0) continue;
    values.Add(detail::PortValue{pool().TextOf(alias.name), pool().TextOf(alias.value)});
  }
  detail::NameValues(values, &report);
  return std::move(report).WithOp(pool().TextOf(op_)).WithRole("argument");
}

OPVET_NOINLINE OPVET_INLINE void ArgChecker::CheckTypeVar(std::string_view name,
                                                          bool allows_nothing) {
  const char* mistake = allows_nothing ? "allows no dtype" : nullptr;
  for (const Variable& variable : variables_) {
    if (pool().Equals(variable.name, name)) mistake = "is declared twice";
  }
  if (mistake == nullptr) return;
  Merge(Fail(code::kBadDefinition, name, mistake).WithRole("type variable"));
}

OPVET_INLINE bool ArgChecker::UnifyGeneral(std::string_view wanted, DType dtype) {
  const auto name_of = [this](size_t argument) { return pool().TextOf(arguments_[argument].name); };
  for (size_t i = 0; i < variables_.size(); ++i) {
    Variable& variable = variables_[i];
    if (!pool().Equals(variable.name, wanted)) continue;
    return Unify(&variable, dtype) ||
           variable.bound.Reject(i, name_of(arguments_.size() - 1), variable.allowed,
                                 ValueKind::kTensor, dtype, name_of(variable.bound.origin),
                                 &report_, &dissents_);
  }
  return Merge(Fail(code::kBadDefinition, name_of(arguments_.size() - 1),
                    "has the type variable `{}`, which is not declared", {wanted}));
}

OPVET_INLINE const ArgChecker::Argument* ArgChecker::FindArgument(std::string_view name) {
  for (const Argument& argument : arguments_) {
    if (pool().Equals(argument.name, name)) return &argument;
  }
  Merge(Fail(code::kBadDefinition, name, "is not a tensor that was checked so far"));
  return nullptr;
}

OPVET_INLINE int64_t ArgChecker::SizeGeneral(std::string_view name, int64_t lowest,
                                             int64_t highest) {
  if (!Merge(CheckIsSize(name))) return 0;
  const Dim size = Get(name);
  if (size.is_known()) {
    return Where(name, AtMost(highest)) && Where(name, AtLeast(lowest)) ? size.size() : 0;
  }
  // After an error, an unknown size is a consequence of that error.
  if (ok()) {
    Merge(detail::Expected(code::kDynamicSize, name, size, "a known size").WithRole("size"));
  }
  return 0;
}

}  // namespace opvet
