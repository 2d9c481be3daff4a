// Makes an `OpSchema` from an operator of the table. Tensors are its ports, and the other
// arguments its attributes.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "opvet/ops/op_schema.hpp"
#include "opvet/opsets/aten/conventions.hpp"
#include "opvet/opsets/aten/op_entry.hpp"
#include "opvet/shapes/dtypes.hpp"

namespace opvet::aten::detail {

/// opvet's own tag; PyTorch has no such tag.
inline constexpr std::string_view kAssertionTag = "assertion";

/// Whether a list of tensors needs its `LengthAttr`, as another list or an optional tensor follows.
inline bool IsCounted(const std::vector<Parameter>& parameters, const Parameter& list) {
  return std::any_of(&list + 1, parameters.data() + parameters.size(), [](const Parameter& later) {
    return later.type == 'T' && (later.is_list() || later.may_be_none());
  });
}

/// Reads a number as Python writes it. Unlike `strtod`, this does not depend on the locale.
inline Scalar ParseNumber(std::string_view text) {
  const size_t mark = text.find('e');
  int exponent = 0;
  if (mark != std::string_view::npos) {
    std::from_chars(text.data() + mark + 1, text.data() + text.size(), exponent);
  }
  std::string digits(text.substr(0, mark));
  const size_t point = digits.find('.');
  if (point != std::string::npos) {
    digits.erase(point, 1);
    exponent -= static_cast<int>(digits.size() - point);
  }
  const int64_t integer = std::strtoll(digits.c_str(), nullptr, 10);
  if (point == std::string::npos && mark == std::string_view::npos) return integer;
  double scale = 1;
  for (; exponent < 0; ++exponent) scale *= 10;
  return static_cast<double>(integer) / scale;
}

template <typename T>
T ParseDefault(std::string_view text) {
  if constexpr (std::is_same_v<T, std::string>) {
    return std::string(text);
  } else if constexpr (std::is_same_v<T, DType>) {
    return *ParseDType(text);
  } else if constexpr (std::is_same_v<T, Scalar>) {
    return ParseNumber(text);
  } else {
    return static_cast<T>(ParseNumber(text).real());
  }
}

template <typename T>
void DeclareAttr(const Parameter& parameter, OpSchema* op) {
  const std::string_view text = parameter.default_text;
  const auto declare = [&](auto& attr) -> auto& {
    if (parameter.is_numeric()) attr.SupportTensor();
    if (text.empty() && (parameter.has_default || parameter.may_be_none())) attr.Optional();
    return attr;
  };
  if (!parameter.is_list()) {
    auto& attr = declare(op->AddAttr<T>(parameter.name));
    if (!text.empty()) attr.SetDefault(ParseDefault<T>(text));
    return;
  }
  auto& attr = declare(op->AddAttr<std::vector<T>>(parameter.name));
  if (parameter.single_count() > 0) attr.AllowSingle(parameter.single_count());
  if (text.empty()) return;
  std::vector<T> items;
  for (const std::string_view item : Split(text.substr(1, text.size() - 2), ',')) {
    items.push_back(ParseDefault<T>(item));
  }
  attr.SetDefault(items);
}

inline void DeclareAttr(const Parameter& parameter, OpSchema* op) {
  switch (parameter.type) {
    case 'i':
      return DeclareAttr<int64_t>(parameter, op);
    case 'f':
      return DeclareAttr<double>(parameter, op);
    case 'b':
      return DeclareAttr<bool>(parameter, op);
    case 'n':
      return DeclareAttr<Scalar>(parameter, op);
    case 'd':
      return DeclareAttr<DType>(parameter, op);
    case 'x':
      op->AddAttr<Object>(parameter.name).Optional();
      return;
    default:  // a string, or the name of a layout, a memory format or a device
      return DeclareAttr<std::string>(parameter, op);
  }
}

/// Declares the type variable "Any", of tensors and all else.
inline OpSchema SchemaWithAnyType(std::string_view name) {
  OpSchema op(name);
  op.AddTypeVar("Any", kAllTypes).AddTypeVar("Any", kAllTypes, ValueKind::kOther);
  return op;
}

inline void DeclareResults(std::string_view results, OpSchema* op) {
  if (results == "L" || results == "*") {
    op->AddOutput("return", results == "L" ? "Tensor" : "Any").Variadic(0).Heterogeneous();
    return;
  }
  for (size_t i = 0; i < results.size(); ++i) {
    const std::string name = results.size() == 1 ? "return" : fmt::format("return{}", i);
    // A backward operator gives None for a gradient that was not asked for.
    op->AddOutput(name, results[i] == 'T' ? "Tensor" : "Number").Heterogeneous().Optional();
  }
  op->AddShapeRule([count = results.size()](ShapeContext& c) { c.SetOutputCount(count); });
}

/// The operator's signature and tags, without a rule.
inline OpSchema SchemaOf(const Operator& source) {
  const OpEntry& entry = *source.entry;
  OpSchema op = SchemaWithAnyType(source.name);
  op.AddTypeVar("Tensor", kAllTypes).AddTypeVar("Number", kAllTypes, ValueKind::kOther);
  if (entry.Has('c')) op.AddTag("core");
  if (entry.Has('v')) op.AddTag("view_copy");
  if (entry.Has('m')) op.AsMutating();
  // The default decompositions keep these. They have no results, so a runtime may skip them.
  if (source.name.rfind("_assert_", 0) == 0 || source.name.rfind("sym_constrain_range", 0) == 0) {
    op.AddTag(kAssertionTag);
  }

  const std::vector<Parameter> parameters = source.parameters();
  const bool is_backward = Contains(source.name, "backward");
  const bool has_list = Contains(entry.parameters, ":T[") || Contains(entry.parameters, ":T?[");
  for (const Parameter& parameter : parameters) {
    if (parameter.type != 'T') {
      DeclareAttr(parameter, &op);
      continue;
    }
    const bool takes_numbers = entry.Has('n') && !parameter.is_written();
    auto port = op.AddInput(parameter.name, takes_numbers ? "Any" : "Tensor").Heterogeneous();
    if (!parameter.is_list()) {
      // None is an undefined tensor, which backward operators treat as absent.
      if (parameter.may_be_none() || (is_backward && !has_list)) port.Optional();
    } else if (IsCounted(parameters, parameter)) {
      port.CountFrom(LengthAttr(parameter.name));
      op.AddAttr<int64_t>(LengthAttr(parameter.name)).SetDefault(0);
    } else {
      port.Variadic(0);
    }
  }
  op.AddInput(kSymbols, "Any").CountFrom(kSymbolCount).Heterogeneous();
  op.AddAttr<int64_t>(kSymbolCount).SetDefault(0);
  op.AddAttr<std::vector<std::string>>(kSymbolUses).Optional();
  op.AddAttr<bool>(kAutocast).SetDefault(false);
  op.AddAttr<std::string>(kDevice).SetDefault("cpu");
  if (source.name.rfind("arange", 0) == 0) op.AddAttr<bool>(kMayChange).SetDefault(false);
  DeclareResults(entry.results, &op);
  return op;
}

}  // namespace opvet::aten::detail
