// Reads a call's numeric arguments, which may be literals or values that the program computes.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "opvet/ops/shape_context.hpp"
#include "opvet/opsets/aten/conventions.hpp"

namespace opvet::aten::detail::rules {

/// Whether this overload has the argument, and it is not None.
inline bool Has(const ShapeContext& c, std::string_view name) {
  return c.Declares(name) && c.has(name);
}

inline bool IsAutocast(const ShapeContext& c) { return c.attrs().Get<bool>(kAutocast); }
inline bool OnCpu(const ShapeContext& c) {
  return c.attrs().Get<std::string_view>(kDevice) == "cpu";
}

/// The positions of the inputs that are the items of a computed argument.
inline IntList SymbolsOf(const ShapeContext& c, std::string_view name) {
  const AttrView uses = c.attrs().View(kSymbolUses);
  const size_t first = c.input_index(kSymbols);
  IntList positions;
  for (size_t i = 0; i < uses.size(); ++i) {
    if (uses[i].string() == name) positions.push_back(static_cast<int64_t>(first + i));
  }
  return positions;
}

/// A list of sizes, which errors call by its argument's name.
class SizeList {
 public:
  SizeList(Shape sizes, std::string_view name) : sizes_(std::move(sizes)), name_(name) {}

  operator ShapeView() const { return ShapeView(sizes_).Labelled(name_); }
  const Shape& shape() const { return sizes_; }
  std::string_view name() const { return name_; }
  int64_t length() const { return sizes_.rank(); }
  const Dim& operator[](int64_t index) const { return sizes_[index]; }

 private:
  Shape sizes_;
  std::string_view name_;
};

/// A `SymInt[]`; empty for None.
inline SizeList Sizes(const ShapeContext& c, std::string_view name) {
  if (!c.attrs().IsDeferred(name)) return {c.list(name), name};
  Shape sizes;
  for (const int64_t position : SymbolsOf(c, name)) sizes.push_back(c.integer(position));
  // A tensor that stands in for the list has no items. Reading it ends the rule.
  return {sizes.rank() > 0 ? sizes : Shape(c.list(name)), name};
}

/// A `SymInt`, or a number that is an integer; `fallback` for None.
inline Dim Size(const ShapeContext& c, std::string_view name, const Dim& fallback = {}) {
  if (!c.attrs().Has(name)) return fallback;
  if (c.attrs().IsDeferred(name)) {
    const IntList positions = SymbolsOf(c, name);
    return positions.size() == 1 ? c.integer(positions[0]) : Dim();
  }
  const std::optional<int64_t> integer = c.attrs().Get<Scalar>(name).To<int64_t>();
  return integer ? Dim(*integer) : Dim();
}

/// A float, or a number that is real; empty if it is None or not known.
inline std::optional<double> Real(const ShapeContext& c, std::string_view name) {
  if (!c.attrs().Has(name)) return std::nullopt;
  if (!c.attrs().IsDeferred(name)) {
    const Scalar number = c.attrs().Get<Scalar>(name);
    return number.imag() == 0 ? std::optional(number.real()) : std::nullopt;
  }
  const IntList positions = SymbolsOf(c, name);
  if (positions.size() != 1) return std::nullopt;
  const Dim integer = c.integer(positions[0]);
  return integer.is_known() ? static_cast<double>(integer.size()) : c.real(positions[0]);
}

// A rule cannot do without the values of the rest. Reading one that is not known leaves the node
// unchecked.

inline int64_t Int(const ShapeContext& c, std::string_view name) {
  const Dim value = Size(c, name);
  return value.is_known() ? value.size() : c.attrs().Get<int64_t>(name);
}

/// Empty for None. One integer is a list of one.
inline IntList Ints(const ShapeContext& c, std::string_view name) {
  const SizeList sizes = Sizes(c, name);
  if (!sizes.shape().is_static()) return c.ints(name).value_or(IntView());
  IntList values;
  for (const Dim& size : sizes.shape()) values.push_back(size.size());
  return IntView(values).Labelled(name);
}

/// False if this overload lacks it.
inline bool Flag(const ShapeContext& c, std::string_view name) {
  return Has(c, name) && c.attrs().Get<bool>(name);
}

/// Empty for None.
inline std::string_view String(const ShapeContext& c, std::string_view name) {
  return c.attrs().GetOr(name, std::string_view());
}

/// Whether a backward operator is asked for its result `index`.
inline bool IsWanted(const ShapeContext& c, size_t index) {
  const AttrView mask = c.attrs().View("output_mask");
  return index < mask.size() && As<bool>(mask[index]).value_or(false);
}

inline int64_t Length(IntView list) { return static_cast<int64_t>(list.size()); }

inline bool Lists(const IntList& list, int64_t value) {
  return std::find(list.begin(), list.end(), value) != list.end();
}

/// The positions of the inputs in a list, as a half-open range.
struct InputRange {
  size_t size() const { return last - first; }

  size_t first;
  size_t last;
};

inline InputRange InputsOf(const ShapeContext& c, std::string_view list) {
  const size_t first = c.input_index(list);
  return {first, first + c.shapes(list).size()};
}

}  // namespace opvet::aten::detail::rules
