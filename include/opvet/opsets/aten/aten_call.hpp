// What the shape rule of an ATen operator reads and writes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "opvet/ops/port_values.hpp"
#include "opvet/ops/shape_context.hpp"
#include "opvet/opsets/aten/argument.hpp"
#include "opvet/opsets/aten/op_entry.hpp"

namespace opvet::detail::pt2 {

/// A call that matches its signature. Arguments are accessed by position, since operators that
/// share a rule name them differently; errors use the names.
class AtenCall {
 public:
  AtenCall(ShapeContext* context, const OpEntry& entry) : context_(*context) {
    for (const std::string_view word : SplitWords(entry.parameters)) parameters_.emplace_back(word);
  }

  const std::vector<Parameter>& parameters() const { return parameters_; }

  /// False for None, and for an argument that is left to its default.
  bool Has(size_t index) const {
    const Argument* argument = Find(index);
    return argument != nullptr && (argument->is_list || argument->kinds != kNoneItem);
  }

  /// The shapes of a list of tensors. A number is a scalar.
  std::vector<ShapeView> Tensors(size_t index) const {
    std::vector<ShapeView> shapes;
    if (!Has(index)) return shapes;
    for (const Argument::Item& item : Find(index)->items) {
      shapes.push_back(item.input == kNotFound ? ShapeView()
                                               : context_.shape(item.input).Labelled({}));
    }
    return shapes;
  }

  ShapeView Tensor(size_t index) const {
    return Has(index) ? Tensors(index)[0].Labelled(parameters_[index].name)
                      : ShapeView::UnknownRank();
  }

  /// A list of integers, of which any may be a symbol.
  Shape Sizes(size_t index) const {
    Shape sizes;
    if (!Has(index)) return sizes;
    for (const Argument::Item& item : Find(index)->items) sizes.push_back(item.integer);
    return sizes;
  }

  /// A list of integers, if each is a number. Errors call it by its parameter's name.
  std::optional<IntList> Ints(size_t index) const {
    IntList numbers;
    for (const Dim& size : Sizes(index)) {
      if (!size.is_known()) return std::nullopt;
      numbers.push_back(size.size());
    }
    return IntView(numbers).Labelled(NameOf(index));
  }

  /// An axis, unless it is a symbol.
  std::optional<AxisView> Axis(size_t index, int64_t fallback = 0) const {
    const std::optional<int64_t> axis = Int(index, fallback);
    return axis ? std::optional(AxisView(*axis).Labelled(NameOf(index))) : std::nullopt;
  }

  /// An integer or a bool, unless it is a symbol.
  std::optional<int64_t> Int(size_t index, int64_t fallback = 0) const {
    const std::optional<IntList> numbers = Ints(index);
    if (!numbers) return std::nullopt;
    return numbers->empty() ? fallback : (*numbers)[0];
  }

  bool Merge(Report report) const {
    if (report.empty()) return true;
    NameValues(Values(), &report);
    return context_.Merge(std::move(report));
  }

  /// Sets the shape of the first result, or adds the errors.
  void Emit(Result<Shape> shape) const {
    if (Merge(shape.report())) context_.SetShape(0, std::move(*shape));
  }

  /// The same, for a result that has the dtype of the first argument.
  void EmitView(Result<Shape> shape) const {
    if (Has(0)) context_.output(0).dtype = context_.dtype(Find(0)->items[0].input);
    Emit(std::move(shape));
  }

 private:
  std::string_view NameOf(size_t index) const {
    return index < parameters_.size() ? parameters_[index].name : "";
  }

  const Argument* Find(size_t index) const {
    if (index >= parameters_.size()) return nullptr;
    return context_.attrs().View(parameters_[index].name).original<Argument>();
  }

  /// The graph's values, by the names of the parameters that they are given for.
  KeyedList<PortValue> Values() const {
    KeyedList<PortValue> values;
    for (size_t index = 0; index < parameters_.size(); ++index) {
      const Argument* argument = Find(index);
      for (size_t i = 0; argument != nullptr && i < argument->items.size(); ++i) {
        if (argument->items[i].input == kNotFound) continue;
        const std::string_view name = parameters_[index].name;
        values.Add(PortValue{argument->is_list ? Indexed(name, i) : std::string(name),
                             context_.value_name(argument->items[i].input)});
      }
    }
    return values;
  }

  ShapeContext& context_;
  std::vector<Parameter> parameters_;
};

}  // namespace opvet::detail::pt2
