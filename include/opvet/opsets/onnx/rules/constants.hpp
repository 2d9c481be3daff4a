// Operators that make a tensor from attributes, scalars or a shape, and those that change a dtype.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "opvet/opsets/onnx/quirks/inputs.hpp"
#include "opvet/opsets/onnx/rules/attr_limits.hpp"
#include "opvet/opsets/onnx/rules/fractions.hpp"

namespace opvet::onnx::detail::rules {

/// The tensor equivalent of a number or string attribute, or of a list of them.
inline ValueSpec SpecOfAttr(const ShapeContext& c, std::string_view name, DType dtype) {
  const AttrView& value = c.attrs().View(name);
  ValueSpec spec(dtype, value.is_list() ? Shape{value.size()} : Shape());
  if (dtype == DType::kInt64) spec.constant = Constant::OfIntegers(c.list(name));
  if (dtype == DType::kFloat32) {
    spec.constant =
        Constant::OfReals(value.is_list() ? c.attrs().GetOr(name, std::vector<double>())
                                          : std::vector<double>{c.attrs().GetOr(name, 0.0)});
  }
  return spec;
}

inline void ExactlyOneOf(OpSchema& op, const Names& names) {
  op.attrs().AddRule(names, [names](const AttrValues& attrs) {
    std::string_view first;
    for (const std::string_view name : names) {
      if (!attrs.IsGiven(name)) continue;
      if (!first.empty())
        return Fail(code::kMutuallyExclusive, name, "cannot be given together with `{}`", {first});
      first = name;
    }
    if (!first.empty()) return Report();
    std::string choices;
    for (const std::string_view name : names) choices += fmt::format(", `{}`", name);
    return Fail(code::kMissingAttribute, names[0], "is missing")
        .WithHelp("give one of " + choices.substr(2));
  });
}

inline void ConstantOp(OpSchema& op, int since) {
  if (since == 11) ExactlyOneOf(op, {"value", "sparse_value"});
  if (since >= 12) {
    ExactlyOneOf(op, {"value", "sparse_value", "value_int", "value_ints", "value_float",
                      "value_floats", "value_string", "value_strings"});
  }
  AddRule(op, since, [](ShapeContext& c, int version) {
    for (const char* name : {"value", "sparse_value"}) {
      if (const ValueSpec* tensor = TensorAttrOrNull(c, name)) return void(c.output(0) = *tensor);
    }
    constexpr std::pair<std::string_view, DType> kPlain[] = {
        {"value_int", DType::kInt64},     {"value_ints", DType::kInt64},
        {"value_float", DType::kFloat32}, {"value_floats", DType::kFloat32},
        {"value_string", DType::kString}, {"value_strings", DType::kString}};
    for (const auto& [name, dtype] : kPlain) {
      if (version >= 12 && c.has(name)) c.output(0) = SpecOfAttr(c, name, dtype);
    }
  });
}

inline void ConstantOfShape(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    const ValueSpec* value = TensorAttrOrNull(c, "value");
    if (value != nullptr && Conflict(CountOf(value->shape), 1)) {
      c.Merge(Mismatch(code::kWrongLength, "value", "{2} has {0} elements, expected {1}",
                       {CountOf(value->shape), 1, value->shape}));
    } else if (value != nullptr && value->shape.has_rank() && value->shape.rank() != 1) {
      c.Merge(RankMismatch(ShapeView(value->shape).Labelled("value"), 1));
    }
    if (!c.RankIs("input", 1) || !c.EachElement("input", AtLeast(0))) return;
    c.output(0) = ValueSpec(value != nullptr ? value->dtype : DType::kFloat32, c.list("input"));
  });
}

inline void Identity(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    if (c.kind("input") != ValueKind::kUnknown) c.output(0) = c.input("input");
  });
}

inline void ShapeOp(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    const ShapeView data = c.shape("data");
    c.output(0).shape = Shape::OfRank(1);
    if (!data.has_rank()) return;
    const auto place = [&](std::string_view name, int64_t fallback) {
      const int64_t axis = IntAttrOr(c, name, fallback);
      return std::clamp(axis < 0 ? axis + data.rank() : axis, int64_t{0}, data.rank());
    };
    const int64_t start = place("start", 0);
    const ShapeView sizes = data.Axes(start, (std::max)(start, place("end", data.rank())));
    c.output(0) = ValueSpec(DType::kInt64, {sizes.rank()}, Constant::OfIntegers(sizes));
  });
}

inline void Size(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    c.output(0) = ValueSpec(DType::kInt64, {}, Constant::OfIntegers({CountOf(c.shape("data"))}));
  });
}

/// Also serves CastLike, whose second input gives the dtype.
inline void Cast(OpSchema& op, int since) {
  if (since < 6) return AddRule(op, KeepShape);  // `to` was a string
  Flags(op, {"saturate"});
  AddRule(op, [](ShapeContext& c) {
    if (c.Declares("to") && !SetDTypeFrom(c, "to")) return;
    KeepShape(c);
    static constexpr auto kMode = InEnum({"up", "down", "nearest"});
    CheckIfUsed(c, "round_mode", kMode, c.output(0).dtype == DType::kFloat8E8M0FNU);
  });
}

inline void BitCast(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    KeepShape(c);
    const int bits = BitWidth(c.dtype("input"));
    if (!SetDTypeFrom(c, "to") || bits == 0 || BitWidth(c.output(0).dtype) == bits) return;
    c.Merge(Mismatch(code::kDTypeMismatch, "to", "is {}, expected {}",
                     {c.output(0).dtype, fmt::format("a dtype of {} bits, as `input` is {}", bits,
                                                     c.dtype("input"))}));
  });
}

/// Unknown if the length depends on whether a runtime computes in float or in double.
inline Dim RealRangeLength(double start, double limit, double delta) {
  const double distance = limit - start;
  if (!(std::fabs(distance) <= double{FLT_MAX} && std::fabs(distance / delta) <= INT32_MAX))
    return {};
  const double length = std::ceil(distance / delta);
  const double rounded = double{static_cast<float>(distance)} / delta;
  if (std::ceil(rounded) != length || double{std::ceil(static_cast<float>(rounded))} != length)
    return {};
  return (std::max)(static_cast<int64_t>(length), int64_t{0});
}

inline Dim FractionRangeLength(const ShapeContext& c) {
  const Fraction start = FractionAt(c, "start");
  const Fraction limit = FractionAt(c, "limit");
  if (!start.is_exact() || !limit.is_exact()) return {};
  return CeilingOf(RatioOf(DifferenceOf(limit, start), FractionAt(c, "delta")), {}).numerator;
}

inline void Range(OpSchema& op, int /*since*/) {
  Precision(op, "stash_type");
  AddRule(op, [](ShapeContext& c) {
    for (const char* input : {"start", "limit", "delta"}) IsScalar(c, input);
    if (!c.Require(Condition::NotEqual(c.integer("delta"), 0)) || c.real("delta") == 0.0) {
      c.Merge(Mismatch(code::kDivisionByZero, "delta", "is {}, expected {}", {0, "non-zero"}));
    }
    if (!c.ok()) return;
    const std::optional<double> start = c.real("start");
    const std::optional<double> limit = c.real("limit");
    const std::optional<double> delta = c.real("delta");
    Dim length = CeilDiv(c.integer("limit") - c.integer("start"), c.integer("delta"));
    if (start && limit && delta) length = RealRangeLength(*start, *limit, *delta);
    if (HasFractions(c, "start") || HasFractions(c, "limit")) length = FractionRangeLength(c);
    c.output(0).shape = {length.is_invalid() ? Dim() : Max(length, 0)};
  });
}

inline constexpr Rule kConstantRules[] = {{"BitCast", BitCast},
                                          {"Cast", Cast},
                                          {"CastLike", Cast},
                                          {"Constant", ConstantOp},
                                          {"ConstantOfShape", ConstantOfShape},
                                          {"Identity", Identity},
                                          {"Range", Range},
                                          {"Shape", ShapeOp},
                                          {"Size", Size}};

}  // namespace opvet::onnx::detail::rules
