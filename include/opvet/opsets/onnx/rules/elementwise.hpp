// Elementwise operators.
#pragma once

#include <cstdint>
#include <optional>

#include "opvet/opsets/onnx/quirks/inputs.hpp"
#include "opvet/opsets/onnx/rules/attr_limits.hpp"

namespace opvet::onnx::detail::rules {

inline void Unary(OpSchema& op, int /*since*/) { AddRule(op, KeepShape); }

/// Before opset 7 only the second input broadcasts, if `broadcast` says so. Its axes then line up
/// from the attribute `axis`, or else at the end.
inline void InferOldBinary(ShapeContext& c) {
  KeepShape(c);
  const ShapeView a = c.shape(0);
  const ShapeView b = c.shape(1);
  if (IntAttrOr(c, "broadcast", 0) == 0) return void(c.SameShape(1, 0));
  if (!a.has_rank() || !b.has_rank() || !Conflict(CountOf(b), 1)) return;
  const int64_t given = IntAttrOr(c, "axis", a.rank() - b.rank());
  const int64_t first = given < 0 ? given + a.rank() : given;
  if (!c.RankBetween(1, 0, a.rank()) || !c.Value("axis", first, Between(0, a.rank() - b.rank())))
    return;
  for (int64_t axis = 0; axis < b.rank(); ++axis) {
    if (c.Require(Condition::Equal(b[axis], 1) || Condition::Equal(b[axis], a[first + axis])))
      continue;
    return void(c.Merge(
        SizeMismatch(code::kNotBroadcastable, b, axis, "1 or " + a[first + axis].ToString(), a)));
  }
}

inline void Binary(OpSchema& op, int since) {
  if (since < 7) return AddRule(op, InferOldBinary);
  AddRule(op, [](ShapeContext& c) { SetBroadcastShape(c, c.shape(0), c.shape(1)); });
}

/// No broadcasting before opset 8.
inline void Variadic(OpSchema& op, int since) {
  AddRule(op, since, [](ShapeContext& c, int version) {
    if (version >= 8) {
      c.SetShape(0, BroadcastAll(c.shapes("data_0")));
    } else if (const std::optional<Shape> stacked = c.Take(StackShape(c.shapes("data_0"), 0))) {
      c.output(0).shape = WithoutAxis(*stacked, 0);
    }
  });
}

inline void Div(OpSchema& op, int since) {
  Binary(op, since);
  AddRule(op, [](ShapeContext& c) {
    const ShapeView divisors = c.constant("B").integers();
    for (int64_t i = 0; i < divisors.rank(); ++i) {
      if (divisors.size(i) > 0) continue;
      const Dim count = CountOf(c.output(0).shape);
      if (divisors[i] == 0
              ? count == 0
              : c.Require(Condition::NotEqual(divisors[i], 0) || Condition::Equal(count, 0)))
        continue;
      c.Merge(Mismatch(code::kDivisionByZero, c.shape("B").rank() == 0 ? "B" : Indexed("B", i),
                       "is {}, expected {}", {divisors[i], "non-zero"}));
      return;
    }
  });
}

inline void Mod(OpSchema& op, int since) {
  IntBetween(op, "fmod", 0, 1);
  Div(op, since);
  AddRule(op, [](ShapeContext& c) {
    if (IntAttr(c, "fmod") == 1 || !kFloatingTypes.contains(c.dtype("A"))) return;
    c.Merge(Mismatch(code::kNotEqual, "fmod", "is {}, expected {} for {}", {0, 1, c.dtype("A")}));
  });
}

inline void BitShift(OpSchema& op, int since) {
  OneOf(op, "direction", {"LEFT", "RIGHT"});
  Binary(op, since);
}

inline void IsInf(OpSchema& op, int /*since*/) {
  Flags(op, {"detect_negative", "detect_positive"});
  AddRule(op, KeepShape);
}

inline void Clip(OpSchema& op, int since) {
  AddRule(op, KeepShape);
  if (since < 11) return;
  AddRule(op, [](ShapeContext& c) {
    IsScalar(c, "min");
    IsScalar(c, "max");
  });
}

inline void Where(OpSchema& op, int /*since*/) {
  AddRule(op, [](ShapeContext& c) {
    c.SetShape(0, BroadcastAll({c.shape("condition"), c.shape("X"), c.shape("Y")}));
  });
}

inline constexpr Rule kElementwiseRules[] = {{"Abs", Unary},
                                             {"Acos", Unary},
                                             {"Acosh", Unary},
                                             {"Add", Binary},
                                             {"And", Binary},
                                             {"Asin", Unary},
                                             {"Asinh", Unary},
                                             {"Atan", Unary},
                                             {"Atanh", Unary},
                                             {"BitShift", BitShift},
                                             {"BitwiseAnd", Binary},
                                             {"BitwiseNot", Unary},
                                             {"BitwiseOr", Binary},
                                             {"BitwiseXor", Binary},
                                             {"Ceil", Unary},
                                             {"Clip", Clip},
                                             {"Cos", Unary},
                                             {"Cosh", Unary},
                                             {"Div", Div},
                                             {"Equal", Binary},
                                             {"Erf", Unary},
                                             {"Exp", Unary},
                                             {"Floor", Unary},
                                             {"Greater", Binary},
                                             {"GreaterOrEqual", Binary},
                                             {"HardSwish", Unary},
                                             {"IsInf", IsInf},
                                             {"IsNaN", Unary},
                                             {"Less", Binary},
                                             {"LessOrEqual", Binary},
                                             {"Log", Unary},
                                             {"Max", Variadic},
                                             {"Mean", Variadic},
                                             {"Min", Variadic},
                                             {"Mish", Unary},
                                             {"Mod", Mod},
                                             {"Mul", Binary},
                                             {"Neg", Unary},
                                             {"Not", Unary},
                                             {"Or", Binary},
                                             {"Pow", Binary},
                                             {"Reciprocal", Unary},
                                             {"Relu", Unary},
                                             {"Round", Unary},
                                             {"Sigmoid", Unary},
                                             {"Sign", Unary},
                                             {"Sin", Unary},
                                             {"Sinh", Unary},
                                             {"Softplus", Unary},
                                             {"Softsign", Unary},
                                             {"Sqrt", Unary},
                                             {"Sub", Binary},
                                             {"Sum", Variadic},
                                             {"Tan", Unary},
                                             {"Tanh", Unary},
                                             {"Where", Where},
                                             {"Xor", Binary}};

}  // namespace opvet::onnx::detail::rules
