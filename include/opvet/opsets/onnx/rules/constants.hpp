// Operators that make a tensor from attributes, scalars or a shape, and those that change a dtype.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "opvet/opsets/onnx/rules/elementwise.hpp"

namespace opvet::onnx::detail::rules {

/// The tensor equivalent of a number or string attribute, or of a list of them.
inline ValueSpec SpecOfAttr(const AttrView& value, DType dtype) {
  ValueSpec spec(dtype, value.is_list() ? Shape{value.size()} : Shape());
  if (dtype == DType::kString || FoldedCount(spec.shape) < 0) return spec;
  Elements elements(dtype);
  for (size_t i = 0; i < (value.is_list() ? value.size() : 1); ++i) {
    const AttrView element = value.is_list() ? value[i] : value;
    if (dtype == DType::kInt64) {
      elements.AddInteger(element.integer());
    } else {
      elements.AddReal(element.number().To<double>().value_or(NAN));
    }
  }
  spec.constant = elements.Finish();
  return spec;
}

inline void ConstantOp(OpSchema& op, int since) {
  if (since == 11) ExactlyOneOf(op, {"value", "sparse_value"});
  if (since >= 12) {
    ExactlyOneOf(op, {"value", "sparse_value", "value_int", "value_ints", "value_float",
                      "value_floats", "value_string", "value_strings"});
  }
  op.SetShapeRule([](ShapeContext& c) {
    for (const std::string_view name : {"value", "sparse_value"}) {
      const ValueSpec* tensor = TensorIn(c.attrs(), name);
      if (tensor == nullptr) continue;
      c.output(0) = *tensor;
      return;
    }
    constexpr std::pair<std::string_view, DType> kPlain[] = {
        {"value_int", DType::kInt64},     {"value_ints", DType::kInt64},
        {"value_float", DType::kFloat32}, {"value_floats", DType::kFloat32},
        {"value_string", DType::kString}, {"value_strings", DType::kString}};
    for (const auto& [name, dtype] : kPlain) {
      if (HasAttr(c, name)) c.output(0) = SpecOfAttr(c.attrs().View(name), dtype);
    }
  });
}

inline void ConstantOfShape(OpSchema& op, int /*since*/) {
  op.SetShapeRule([](ShapeContext& c) {
    const ValueSpec* value = TensorIn(c.attrs(), "value");
    if (value != nullptr && Conflict(Product(value->shape).value_or(0), 1)) {
      c.Merge(Mismatch(code::kWrongLength, "value", "{2} has {0} elements, expected {1}",
                       {Product(value->shape).value_or(Dim()), 1, value->shape}));
    }
    const List sizes(c, 0);
    if (!RankIs(c, 0, 1) || !c.Merge(CheckAtLeast(sizes.values(), {}, 0))) return;
    ValueSpec& output = c.output(0);
    output = ValueSpec(value != nullptr ? value->dtype : DType::kFloat32, Shape(sizes.values()));
    if (value != nullptr && value->constant.is_known() && CanFold(c)) {
      Rearrange(value->constant, Layout::Broadcasted({}, output.shape), &output);
    }
  });
}

inline void Identity(OpSchema& op, int /*since*/) {
  op.SetShapeRule([](ShapeContext& c) {
    if (c.kind(0) != ValueKind::kUnknown) c.output(0) = c.input(0);
  });
}

inline void ShapeOp(OpSchema& op, int /*since*/) {
  op.SetShapeRule([](ShapeContext& c) {
    const ShapeView data = c.shape(0);
    c.output(0).shape = Shape::OfRank(1);
    if (!data.has_rank()) return;
    const auto place = [&](std::string_view name, int64_t fallback) {
      const int64_t axis = IntAttr(c, name, fallback);
      return std::clamp(axis < 0 ? axis + data.rank() : axis, int64_t{0}, data.rank());
    };
    const int64_t start = place("start", 0);
    const ShapeView sizes = data.Axes(start, (std::max)(start, place("end", data.rank())));
    c.output(0) = ValueSpec(DType::kInt64, {sizes.rank()}, Constant::OfIntegers(sizes));
  });
}

inline void Size(OpSchema& op, int /*since*/) {
  op.SetShapeRule([](ShapeContext& c) {
    c.output(0) =
        ValueSpec(DType::kInt64, {}, Constant::OfIntegers({Product(c.shape(0)).value_or(Dim())}));
  });
}

/// Sets the shape and the elements of an output whose dtype is set.
inline void CastElements(ShapeContext& c) {
  KeepShape(c);
  if (!IsFolded(c, 0)) return;
  ValueSpec& output = c.output(0);
  if (output.dtype == c.dtype(0)) return KeepElements(c);
  const bool to_reals = kFoldedReals.contains(output.dtype);
  Elements elements(output.dtype);
  for (const Dim& integer : c.constant(0).integers()) {
    if (to_reals && integer.is_known()) {
      elements.AddReal(static_cast<double>(integer.size()));
    } else {
      elements.AddInteger(output.dtype == DType::kBool ? LogicalNot(LogicalNot(integer)) : integer);
    }
  }
  for (size_t i = 0; c.constant(0).reals() != nullptr && i < c.constant(0).reals()->size(); ++i) {
    const double real = (*c.constant(0).reals())[i];
    if (to_reals) {
      elements.AddReal(real);
    } else if (output.dtype == DType::kBool) {
      elements.AddInteger(FromBool(real != 0));
    } else {
      elements.AddInteger(InRange<int64_t>(real) ? Dim(static_cast<int64_t>(real)) : Dim());
    }
  }
  output.constant = elements.Finish();
}

/// Call after adding the rule that sets the output's dtype.
inline void DeclareRounding(OpSchema& op) {
  Flags(op, {"saturate"});
  if (!Declares(op, "round_mode")) return;
  op.AddShapeRule([](ShapeContext& c) {
    static constexpr auto kMode = InEnum({"up", "down", "nearest"});
    CheckIfUsed(c, "round_mode", kMode, c.output(0).dtype == DType::kFloat8E8M0FNU);
  });
}

inline void Cast(OpSchema& op, int /*since*/) {
  op.SetShapeRule([](ShapeContext& c) {
    if (SetDTypeFrom(c, "to")) CastElements(c);
  });
  DeclareRounding(op);
}

inline void CastLike(OpSchema& op, int /*since*/) {
  op.SetShapeRule(CastElements);
  DeclareRounding(op);
}

inline void BitCast(OpSchema& op, int /*since*/) {
  op.SetShapeRule([](ShapeContext& c) {
    KeepShape(c);
    const int bits = BitWidth(c.dtype(0));
    if (!SetDTypeFrom(c, "to") || bits == 0 || BitWidth(c.output(0).dtype) == bits) return;
    c.Merge(Expected(code::kDTypeMismatch, "to", c.output(0).dtype,
                     Format("a dtype of {} bits, as `input` is {}", {bits, c.dtype(0)})));
  });
}

/// Requires `delta != 0`.
inline Dim IntegerRangeLength(const Dim& start, const Dim& limit, const Dim& delta) {
  if (start == 0 && delta == 1 && limit.is_named()) return limit;
  const Dim distance = Difference(limit, start);
  if (!AreKnown(distance, delta)) return {};
  if (distance == 0 || (distance.size() < 0) != (delta.size() < 0)) return 0;
  return Saturate((Magnitude(distance.size()) - 1) / Magnitude(delta.size()) + 1);
}

/// Unknown if the length depends on whether a runtime computes in float or in double.
inline Dim RealRangeLength(double start, double limit, double delta) {
  const double distance = limit - start;
  if (!InRange<float>(distance) || !InRange<int32_t>(distance / delta)) return {};
  const double length = std::ceil(distance / delta);
  const double rounded = double{static_cast<float>(distance)} / delta;
  if (std::ceil(rounded) != length || double{std::ceil(static_cast<float>(rounded))} != length) {
    return {};
  }
  return (std::max)(static_cast<int64_t>(length), int64_t{0});
}

inline void Range(OpSchema& op, int /*since*/) {
  Precision(op, "stash_type");
  op.SetShapeRule([](ShapeContext& c) {
    std::optional<double> reals[3];
    for (size_t i = 0; i < 3; ++i) {
      const std::vector<double>* known = c.constant(i).reals();
      if (IsScalar(c, i) && known != nullptr && known->size() == 1) reals[i] = known->front();
    }
    const Dim start = SoleInteger(c, 0);
    const Dim delta = SoleInteger(c, 2);
    if (delta == 0 || reals[2] == 0.0) {
      c.Merge(Expected(code::kDivisionByZero, "delta", 0, "non-zero"));
    }
    if (!c.ok()) return;
    ValueSpec& output = c.output(0);
    output.shape = {reals[0] && reals[1] && reals[2]
                        ? RealRangeLength(*reals[0], *reals[1], *reals[2])
                        : IntegerRangeLength(start, SoleInteger(c, 1), delta)};
    if (!AreKnown(start, delta) || !CanFold(c)) return;
    Shape elements;
    for (int64_t i = 0; i < output.shape[0].size(); ++i) {
      elements.push_back(start.size() + i * delta.size());
    }
    output.constant = Constant::OfIntegers(elements);
  });
}

inline constexpr Rule kConstantRules[] = {{"BitCast", BitCast},
                                          {"Cast", Cast},
                                          {"CastLike", CastLike},
                                          {"Constant", ConstantOp},
                                          {"ConstantOfShape", ConstantOfShape},
                                          {"Identity", Identity},
                                          {"Range", Range},
                                          {"Shape", ShapeOp},
                                          {"Size", Size}};

}  // namespace opvet::onnx::detail::rules
