#pragma once

#include <algorithm>
#include <utility>

#include "opvet/core/indexed_name.hpp"
#include "opvet/ops/call_reader.hpp"
#include "opvet/ops/host_elements.hpp"

namespace opvet::detail {

OPVET_INLINE bool CallReader::Declares(std::string_view name) const {
  return attrs_.Declares(name) || inputs_.ports().list.Find(name) != nullptr ||
         output_layout_.ports().list.Find(name) != nullptr;
}

OPVET_INLINE bool CallReader::has(std::string_view name) const {
  if (attrs_.Declares(name)) return attrs_.Has(name);
  return output_layout_.ports().list.Find(name) != nullptr ? has_output(name) : has_input(name);
}

OPVET_INLINE size_t CallReader::input_index(std::string_view name) const {
  return FirstOf(inputs_, name);
}

OPVET_INLINE size_t CallReader::output_index(std::string_view name) const {
  return FirstOf(output_layout_, name);
}

OPVET_INLINE Dim CallReader::size(PortRef port, int64_t axis) const {
  const ShapeView sizes = shape(port);
  if (axis < 0) axis += sizes.rank();
  return axis >= 0 && axis < sizes.rank() ? sizes[axis] : Dim();
}

OPVET_INLINE ShapeListView CallReader::shapes(std::string_view name) const {
  const size_t port = FindPort(inputs_, name);
  return port == kNotFound ? ShapeListView() : ShapesOf(port);
}

OPVET_INLINE ShapeListView CallReader::shapes() const {
  const size_t count = inputs_.ports().list.size();
  return count == 0 ? ShapeListView() : ShapesOf(count - 1);
}

OPVET_INLINE ValueSpec CallReader::input(PortRef port) const {
  ValueSpec spec(dtype(port), shape(port), constant(port));
  spec.kind = kind(port);
  return spec;
}

OPVET_INLINE std::string CallReader::input_name(size_t index) const {
  return inputs_.Declares(index) ? inputs_.NameAt(index) : "";
}

OPVET_INLINE std::string CallReader::value_name(PortRef port) const {
  const size_t index = Locate(inputs_, port);
  return index < input_count() ? call_.NameOf(index) : "";
}

OPVET_INLINE std::optional<IntView> CallReader::IntsOfInput(size_t index) const {
  if (index >= input_count()) return std::nullopt;
  const Operand& input = call_.inputs[index];
  if (input.shape.rank() == 1 && input.shape.size(0) == 0)
    return IntView().Labelled(LabelAt(index));
  if (input.constant == nullptr) {
    if (!inputs_.at(index).reads_elements) return std::nullopt;
    const std::optional<IntView> elements = HostElements(input).Integers(&arena_);
    return elements ? elements->Labelled(LabelAt(index)) : elements;
  }
  const ShapeView elements = input.constant->integers();
  if (!elements.has_rank()) return std::nullopt;
  int64_t* numbers = arena_.Words(static_cast<size_t>(elements.rank()));
  for (int64_t i = 0; i < elements.rank(); ++i) {
    if (!elements[i].is_known()) return std::nullopt;
    numbers[i] = elements.size(i);
  }
  return IntView(numbers, static_cast<size_t>(elements.rank())).Labelled(LabelAt(index));
}

OPVET_INLINE ShapeView CallReader::list(PortRef source) const {
  if (const AttrView* value = FindAttr(source)) {
    return IntsOfAttr(source.name, *value).value_or(IntView().Labelled(source.name));
  }
  const size_t index = Locate(inputs_, source);
  if (!has_input(index)) return ShapeView().Labelled(source.name);
  ShapeView elements = ElementsAt(index);
  const ShapeView& sizes = call_.inputs[index].shape;
  const int64_t length = sizes.rank() == 1 ? sizes.size(0) : sizes.rank() == 0 ? 1 : -1;
  if (!elements.has_rank() && length >= 0 && length <= Constant::kMaxElements) {
    static constexpr int32_t kZeros[Constant::kMaxElements] = {};
    elements = ShapeView(IntView(kZeros, static_cast<size_t>(length)), /*dynamic=*/0);
  }
  return elements.Labelled(LabelAt(index));
}

OPVET_INLINE Dim CallReader::integer(PortRef source) const {
  if (FindAttr(source) != nullptr) {
    const std::optional<int64_t> value = attrs_.Find<int64_t>(source.name);
    return value ? Dim(*value) : Dim();
  }
  const size_t index = Locate(inputs_, source);
  const ShapeView elements = index < input_count() ? ElementsAt(index) : ShapeView();
  return elements.rank() == 1 ? elements[0] : Dim();
}

OPVET_INLINE std::optional<double> CallReader::real(PortRef source) const {
  if (FindAttr(source) != nullptr) return attrs_.Find<double>(source.name);
  const size_t index = Locate(inputs_, source);
  if (index >= input_count()) return std::nullopt;
  if (const std::vector<double>* reals = constant(index).reals()) {
    return reals->size() == 1 ? std::optional(reals->front()) : std::nullopt;
  }
  if (!inputs_.at(index).reads_elements) return std::nullopt;
  return HostElements(call_.inputs[index]).SoleReal();
}

OPVET_INLINE ShapeView CallReader::KnownElements(const PortRef& source) const {
  if (FindAttr(source) != nullptr) return list(source);
  const size_t index = Locate(inputs_, source);
  return has_input(index) ? ElementsAt(index) : ShapeView::UnknownRank();
}

OPVET_INLINE std::string_view CallReader::NameOf(const PortRef& source) const {
  if (source.is_named) return source.name;
  return source.index < input_count() ? LabelAt(source.index) : std::string_view();
}

OPVET_NOINLINE OPVET_INLINE const AttrView& CallReader::ReadDeferred(std::string_view name) const {
  return attrs_.View(name);
}

OPVET_INLINE size_t CallReader::FindPort(const PortLayout& layout, std::string_view name) const {
  const uint32_t port = layout.ports().list.PositionOf(name);
  if (OPVET_LIKELY(port != kNotFound)) return port;
  Suggestion suggestion = attrs_.table().Suggest(name);
  for (const Port& known : layout.ports().list) suggestion.Consider(known.name);
  attrs_.NoteMistake(Fail(code::kBadDefinition, name, "is used by a rule, but is not an {}",
                          {layout.ports().noun()})
                         .WithHelp(suggestion.best() == name ? "" : suggestion.Help()));
  return kNotFound;
}

OPVET_INLINE size_t CallReader::FirstOf(const PortLayout& layout, std::string_view name) const {
  const size_t port = FindPort(layout, name);
  if (port == kNotFound) return layout.total();
  const bool is_empty = layout.ports().list[port].is_variadic && layout.count(port) == 0;
  return is_empty ? layout.total() : layout.first(port);
}

OPVET_INLINE size_t CallReader::Mislocate(const PortLayout& layout, std::string_view name) const {
  if (FindPort(layout, name) == kNotFound) return layout.total();
  attrs_.NoteMistake(Fail(code::kBadDefinition, name, "is a list, but a rule uses it as one value")
                         .WithHelp(Format("count from `{}_index`", {layout.ports().noun()})));
  return layout.total();
}

OPVET_NOINLINE OPVET_INLINE void CallReader::CheckDeclared(const PortLayout& layout,
                                                           size_t index) const {
  const Ports& ports = layout.ports();
  const size_t count = ports.list.size();
  if (index < count || ports.is_irregular || ports.is_variadic()) return;
  attrs_.NoteMistake(Fail(code::kBadDefinition, "", "a rule uses {} {}, but the op has {}",
                          {ports.noun(), index, Count(count, ports.noun())})
                         .WithHelp("the first has the index 0"));
}

OPVET_NOINLINE OPVET_INLINE std::string_view CallReader::LabelInList(size_t index) const {
  const size_t port = inputs_.PortOf(index);
  const IndexedName element(inputs_.ports().list[port].name, index - inputs_.first(port));
  const std::string_view name = element;
  char* copy = arena_.Bytes(name.size());
  return {copy, name.copy(copy, name.size())};
}

OPVET_INLINE ShapeListView CallReader::ShapesOf(size_t port) const {
  const size_t count = inputs_.count(port);
  if (count == 0) return ShapeListView().Labelled(inputs_.ports().list[port].name);
  return ShapeListView(&call_.inputs[inputs_.first(port)], count)
      .Labelled(inputs_.ports().list[port].name);
}

OPVET_INLINE std::optional<IntView> CallReader::IntsOfAttr(std::string_view name,
                                                           const AttrView& value) const {
  if (const int64_t* packed = AttrViewAccess::Int64s(value)) {
    return IntView(packed, value.size()).Labelled(name);
  }
  if (value.kind() == AttrKind::kUnset) {
    // A rule may count on a required list, even if it is deferred.
    const bool is_cut = attrs_.cut().cause != RuleCut::kNone;
    return is_cut && attrs_.Find<IntList>(name) ? std::optional(IntView()) : std::nullopt;
  }
  const size_t count = value.is_list() ? value.size() : 1;
  int64_t* numbers = arena_.Words(count);
  for (size_t i = 0; i < count; ++i) {
    const std::optional<int64_t> number = As<int64_t>(value.is_list() ? value[i] : value);
    if (!number) {
      static_cast<void>(attrs_.Find<IntList>(name));  // which reports the mistake
      return std::nullopt;
    }
    numbers[i] = *number;
  }
  return IntView(numbers, count).Labelled(name);
}

OPVET_INLINE ShapeView CallReader::ElementsAt(size_t index) const {
  if (const Constant* known = call_.inputs[index].constant) return known->integers();
  const std::optional<IntView> elements = IntsOfInput(index);
  return elements ? ShapeView(*elements) : ShapeView::UnknownRank();
}

}  // namespace opvet::detail
