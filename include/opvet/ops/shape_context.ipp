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
  if (!has_input(index)) return Merge(dims_.Match("", ShapeView::UnknownRank(), pattern));
  const detail::Port& port = signature_.inputs.at(index);
  const std::string indexed = port.is_variadic ? input_name(index) : std::string();
  return Merge(
      dims_.Match(port.is_variadic ? indexed : port.name, call_.inputs[index].shape, pattern));
}

OPVET_INLINE bool ShapeContext::SetPattern(size_t index, const Pattern& pattern) {
  return index >= output_count() ||
         SetShape(index, dims_.Evaluate(signature_.outputs.NameAt(index), pattern));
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
  if (call_.check_subgraph == nullptr) return std::nullopt;
  return call_.check_subgraph->run(call_.check_subgraph->walk, name, inputs, runs);
}

OPVET_INLINE ValueSpec ShapeContext::input(size_t index) const {
  ValueSpec spec(dtype(index), Shape(shape(index)), constant(index));
  spec.kind = kind(index);
  return spec;
}

OPVET_INLINE std::string ShapeContext::input_name(size_t index) const {
  return index < signature_.inputs.list.size() || signature_.inputs.is_variadic()
             ? signature_.inputs.NameAt(index)
             : "";
}

}  // namespace opvet
