#pragma once

#include "opvet/ops/shape_context.hpp"

namespace opvet {
namespace detail {

OPVET_INLINE Report WrongCount(std::string_view code, std::string_view noun, size_t count,
                               Text expected, std::string_view subject) {
  return Mismatch(code, subject, "has {2}, expected {1}", {count, expected, Count(count, noun)});
}

}  // namespace detail

OPVET_INLINE bool ShapeContext::Match(size_t index, const Pattern& pattern) {
  if (!ReadInput(index)) return CallChecks::Match("", ShapeView::UnknownRank(), pattern);
  const detail::Port& port = signature_.inputs.at(index);
  const std::string indexed = port.is_variadic ? input_name(index) : std::string();
  return CallChecks::Match(port.is_variadic ? indexed : port.name, call_.inputs[index].shape,
                           pattern);
}

OPVET_INLINE bool ShapeContext::SetPattern(size_t index, const Pattern& pattern) {
  if (!WriteOutput(index)) return true;
  Result<Shape> shape = dims_.Evaluate(signature_.outputs.NameAt(index), pattern);
  if (shape.ok()) {
    detail::ForEachName(pattern.text(), [&](std::string_view name) {
      if (store().FindMentioned(name) == nullptr && !IsInOutput(name))
        shape.Merge(CheckIsSize(name));
    });
  }
  return SetShape(index, std::move(shape));
}

OPVET_INLINE void ShapeContext::MentionOutputs() {
  for (const detail::Port& port : signature_.outputs.list) {
    if (port.pattern) CallChecks::Match("", ShapeView::UnknownRank(), port.pattern->pattern);
  }
}

OPVET_INLINE bool ShapeContext::IsInOutput(std::string_view name) const {
  bool is_found = false;
  for (const detail::Port& port : signature_.outputs.list) {
    if (!port.pattern) continue;
    detail::ForEachName(port.pattern->text,
                        [&](std::string_view other) { is_found |= other == name; });
  }
  return is_found;
}

OPVET_NOINLINE OPVET_INLINE bool ShapeContext::CheckDeclared(const detail::Ports& ports,
                                                             size_t index) const {
  if (index < ports.list.size() || ports.is_variadic()) return false;
  const char* noun = &ports == &signature_.inputs ? "input" : "output";
  Report mistake =
      detail::Fault(detail::code::kBadDefinition, "", "a rule uses {} {}, but the op has {}",
                    {noun, index, detail::Count(ports.list.size(), noun)});
  attrs_.NoteMistake(std::move(mistake).WithHelp("the first has the index 0"));
  return false;
}

OPVET_INLINE bool ShapeContext::SetOutputCount(size_t count) {
  if (count == output_count()) return true;
  if (call_.output_names != nullptr || !signature_.outputs.Admits(count)) {
    return Merge(
        detail::WrongCount(detail::code::kWrongOutputCount, "output", output_count(), count));
  }
  outputs_.resize(count, last_output_ ? *last_output_ : ValueSpec());
  return true;
}

OPVET_INLINE std::optional<SpecList> ShapeContext::CheckSubgraph(std::string_view name,
                                                                 const SpecList& inputs,
                                                                 Runs runs) const {
  if (call_.check_subgraph == nullptr || attrs_.cut().cause != detail::RuleCut::kNone)
    return std::nullopt;
  return call_.check_subgraph->run(call_.check_subgraph->walk, name, inputs, runs);
}

OPVET_INLINE ValueSpec ShapeContext::input(size_t index) const {
  ValueSpec spec(dtype(index), Shape(shape(index)), constant(index));
  spec.kind = kind(index);
  return spec;
}

OPVET_INLINE std::string ShapeContext::value_name(size_t index) const {
  return ReadInput(index) ? call_.input_names.at(call_.input_names.list, index) : "";
}

OPVET_INLINE std::string ShapeContext::input_name(size_t index) const {
  return index < signature_.inputs.list.size() || signature_.inputs.is_variadic()
             ? signature_.inputs.NameAt(index)
             : "";
}

}  // namespace opvet
