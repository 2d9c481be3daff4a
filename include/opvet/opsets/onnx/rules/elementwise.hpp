// Elementwise operators, and constant folding of the arithmetic that models do on shapes.
#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <string>

#include "opvet/opsets/onnx/rules/structure_operands.hpp"

namespace opvet::onnx::detail::rules {

// Arithmetic on integers that may be named or unknown. A name is a size, so is never negative.

inline bool AreKnown(const Dim& a, const Dim& b) { return a.is_known() && b.is_known(); }
inline bool AreSame(const Dim& a, const Dim& b) { return a == b && a != Dim(); }
inline Dim FromBool(bool value) { return value ? 1 : 0; }
inline Dim LogicalNot(const Dim& a) { return a.is_known() ? FromBool(a == 0) : Dim(); }

inline Dim Difference(const Dim& a, const Dim& b) {
  if (b == 0 || AreSame(a, b)) return b == 0 ? a : 0;
  int64_t difference = 0;
  return AreKnown(a, b) && CheckedSub(a.size(), b.size(), &difference) ? difference : Dim();
}

inline Dim Quotient(const Dim& a, const Dim& b) {
  if (b == 1 || b == -1) return b == 1 ? a : Difference(0, a);
  return AreKnown(a, b) && b != 0 ? a.size() / b.size() : Dim();
}

/// With the sign of `a`, as in C.
inline Dim Remainder(const Dim& a, const Dim& b) {
  if (b == 1 || b == -1) return 0;
  return AreKnown(a, b) && b != 0 ? a.size() % b.size() : Dim();
}

/// With the sign of `b`, as in Python.
inline Dim Modulus(const Dim& a, const Dim& b) {
  const Dim rest = Remainder(a, b);
  return rest.is_known() && rest != 0 && (rest.size() < 0) != (b.size() < 0)
             ? rest.size() + b.size()
             : rest;
}

inline Dim IsLess(const Dim& a, const Dim& b) {
  if (AreKnown(a, b)) return FromBool(a.size() < b.size());
  if (AreSame(a, b) || (a.is_named() && b.is_known() && b.size() <= 0)) return 0;
  return b.is_named() && a.is_known() && a.size() < 0 ? 1 : Dim();
}

inline Dim IsEqual(const Dim& a, const Dim& b) {
  if (AreSame(a, b)) return 1;
  return IsLess(a, b) == 1 || IsLess(b, a) == 1 ? 0 : Dim();
}

inline Dim Choose(const Dim& condition, const Dim& a, const Dim& b) {
  if (condition.is_known()) return condition == 0 ? b : a;
  return a == b ? a : Dim();
}

using Term = const Dim&;

inline constexpr Folder kNoFolder = {};
inline constexpr Folder kAdd = {[](Term a, Term b) { return AddSizes(a, b).value_or(Dim()); },
                                [](double a, double b) { return a + b; }};
inline constexpr Folder kSub = {Difference, [](double a, double b) { return a - b; }};
inline constexpr Folder kMul = {[](Term a, Term b) { return MultiplySizes(a, b).value_or(Dim()); },
                                [](double a, double b) { return a * b; }};
inline constexpr Folder kDiv = {Quotient, [](double a, double b) { return a / b; }};
inline constexpr Folder kMin = {[](Term a, Term b) { return Choose(IsLess(a, b), a, b); }};
inline constexpr Folder kMax = {[](Term a, Term b) { return Choose(IsLess(a, b), b, a); }};
inline constexpr Folder kEqual = {IsEqual, [](double a, double b) { return a == b ? 1.0 : 0.0; }};
inline constexpr Folder kLess = {IsLess, [](double a, double b) { return a < b ? 1.0 : 0.0; }};
inline constexpr Folder kGreater = {[](Term a, Term b) { return IsLess(b, a); },
                                    [](double a, double b) { return a > b ? 1.0 : 0.0; }};
inline constexpr Folder kAtMost = {[](Term a, Term b) { return LogicalNot(IsLess(b, a)); }};
inline constexpr Folder kAtLeast = {[](Term a, Term b) { return LogicalNot(IsLess(a, b)); }};
inline constexpr Folder kAnd = {[](Term a, Term b) { return Choose(a, b, 0); }};
inline constexpr Folder kOr = {[](Term a, Term b) { return Choose(a, 1, b); }};
inline constexpr Folder kXor = {[](Term a, Term b) { return LogicalNot(IsEqual(a, b)); }};
inline constexpr Folder kNot = {[](Term a, Term) { return LogicalNot(a); }};
inline constexpr Folder kNeg = {[](Term a, Term) { return Difference(0, a); },
                                [](double a, double) { return -a; }};
inline constexpr Folder kAbs = {
    [](Term a, Term) { return Choose(IsLess(a, 0), Difference(0, a), a); },
    [](double a, double) { return std::fabs(a); }};
inline constexpr Folder kFloor = {nullptr, [](double a, double) { return std::floor(a); }};
inline constexpr Folder kCeil = {nullptr, [](double a, double) { return std::ceil(a); }};
inline constexpr Folder kSqrt = {nullptr, [](double a, double) { return std::sqrt(a); }};
inline constexpr Folder kReciprocal = {nullptr, [](double a, double) { return 1 / a; }};

inline void DeclareUnary(OpSchema& op, const Folder& folder) {
  op.SetShapeRule([&folder](ShapeContext& c) {
    KeepShape(c);
    FoldElementwise(c, folder);
  });
}

/// Before opset 7 only the second input broadcasts, starting at the attribute `axis`.
inline void DeclareBinary(OpSchema& op, int since, const Folder& folder) {
  op.SetShapeRule([since, &folder](ShapeContext& c) {
    if (since < 7) return KeepShape(c);
    SetBroadcastShape(c, c.shape(0), c.shape(1));
    FoldElementwise(c, folder);
  });
}

/// No broadcasting before opset 8.
inline void DeclareVariadic(OpSchema& op, int since, const Folder& folder) {
  op.SetShapeRule([since, &folder](ShapeContext& c) {
    if (since >= 8) {
      c.SetShape(0, BroadcastAll(c.shapes()));
    } else if (Result<Shape> stacked = StackShape(c.shapes(), 0); stacked.ok()) {
      c.output(0).shape = WithoutAxis(*stacked, 0);
    } else {
      c.Merge(std::move(stacked).report());
    }
    if (c.input_count() == 2) FoldElementwise(c, folder);
  });
}

template <const Folder& kFolder = kNoFolder>
void Unary(OpSchema& op, int /*since*/) {
  DeclareUnary(op, kFolder);
}

template <const Folder& kFolder = kNoFolder>
void Binary(OpSchema& op, int since) {
  DeclareBinary(op, since, kFolder);
}

template <const Folder& kFolder = kNoFolder>
void Variadic(OpSchema& op, int since) {
  DeclareVariadic(op, since, kFolder);
}

inline void CheckDivisor(ShapeContext& c) {
  const ShapeView divisors = c.constant(1).integers();
  for (int64_t i = 0; i < divisors.rank(); ++i) {
    if (divisors.size(i) != 0 || Product(c.output(0).shape) == Dim(0)) continue;
    c.Merge(Expected(code::kDivisionByZero, c.shape(1).rank() == 0 ? "B" : Indexed("B", i), 0,
                     "non-zero"));
    return;
  }
}

inline void Div(OpSchema& op, int since) {
  DeclareBinary(op, since, kDiv);
  op.AddShapeRule(CheckDivisor);
}

inline void Mod(OpSchema& op, int since) {
  IntBetween(op, "fmod", 0, 1);
  DeclareBinary(op, since, kNoFolder);
  op.AddShapeRule(CheckDivisor).AddShapeRule([](ShapeContext& c) {
    const bool is_fmod = IntAttr(c, "fmod") == 1;
    if (!is_fmod && kFloatingTypes.contains(c.dtype(0))) {
      c.Merge(Mismatch(code::kNotEqual, "fmod", "is {}, expected {} for {}", {0, 1, c.dtype(0)}));
    }
    FoldElementwise(c, {is_fmod ? Remainder : Modulus});
  });
}

inline void BitShift(OpSchema& op, int since) {
  op.attrs().GetAttrChecker<std::string>("direction").InEnum({"LEFT", "RIGHT"});
  DeclareBinary(op, since, kNoFolder);
}

inline void IsInf(OpSchema& op, int /*since*/) {
  Flags(op, {"detect_negative", "detect_positive"});
  op.SetShapeRule(KeepShape);
}

inline void Clip(OpSchema& op, int /*since*/) {
  op.SetShapeRule([](ShapeContext& c) {
    for (size_t i = 1; i < c.input_count(); ++i) IsScalar(c, i);
    KeepShape(c);
  });
}

inline void Where(OpSchema& op, int /*since*/) {
  op.SetShapeRule([](ShapeContext& c) {
    c.SetShape(0, BroadcastAll({c.shape(0), c.shape(1), c.shape(2)}));
    if (!IsFolded(c, 0) || !IsFolded(c, 1) || !IsFolded(c, 2) || !CanFold(c)) return;
    ValueSpec& output = c.output(0);
    const auto broadcast = [&](size_t index) {
      ValueSpec expanded(c.dtype(index), output.shape);
      Rearrange(c.constant(index), Layout::Broadcasted(c.shape(index), output.shape), &expanded);
      return expanded.constant;
    };
    const Constant operands[] = {broadcast(0), broadcast(1), broadcast(2)};
    Shape chosen;
    for (int64_t i = 0; i < operands[0].integers().rank(); ++i) {
      chosen.push_back(Choose(operands[0].integers()[i], EntryOf(operands[1].integers(), i),
                              EntryOf(operands[2].integers(), i)));
    }
    if (kFoldedIntegers.contains(output.dtype) && operands[0].is_known()) {
      output.constant = Constant::OfIntegers(chosen);
    }
  });
}

inline constexpr Rule kElementwiseRules[] = {{"Abs", Unary<kAbs>},
                                             {"Acos", Unary<>},
                                             {"Acosh", Unary<>},
                                             {"Add", Binary<kAdd>},
                                             {"And", Binary<kAnd>},
                                             {"Asin", Unary<>},
                                             {"Asinh", Unary<>},
                                             {"Atan", Unary<>},
                                             {"Atanh", Unary<>},
                                             {"BitShift", BitShift},
                                             {"BitwiseAnd", Binary<>},
                                             {"BitwiseNot", Unary<>},
                                             {"BitwiseOr", Binary<>},
                                             {"BitwiseXor", Binary<>},
                                             {"Ceil", Unary<kCeil>},
                                             {"Clip", Clip},
                                             {"Cos", Unary<>},
                                             {"Cosh", Unary<>},
                                             {"Div", Div},
                                             {"Equal", Binary<kEqual>},
                                             {"Erf", Unary<>},
                                             {"Exp", Unary<>},
                                             {"Floor", Unary<kFloor>},
                                             {"Greater", Binary<kGreater>},
                                             {"GreaterOrEqual", Binary<kAtLeast>},
                                             {"HardSwish", Unary<>},
                                             {"IsInf", IsInf},
                                             {"IsNaN", Unary<>},
                                             {"Less", Binary<kLess>},
                                             {"LessOrEqual", Binary<kAtMost>},
                                             {"Log", Unary<>},
                                             {"Max", Variadic<kMax>},
                                             {"Mean", Variadic<>},
                                             {"Min", Variadic<kMin>},
                                             {"Mish", Unary<>},
                                             {"Mod", Mod},
                                             {"Mul", Binary<kMul>},
                                             {"Neg", Unary<kNeg>},
                                             {"Not", Unary<kNot>},
                                             {"Or", Binary<kOr>},
                                             {"Pow", Binary<>},
                                             {"Reciprocal", Unary<kReciprocal>},
                                             {"Relu", Unary<>},
                                             {"Round", Unary<>},
                                             {"Sigmoid", Unary<>},
                                             {"Sign", Unary<>},
                                             {"Sin", Unary<>},
                                             {"Sinh", Unary<>},
                                             {"Softplus", Unary<>},
                                             {"Softsign", Unary<>},
                                             {"Sqrt", Unary<kSqrt>},
                                             {"Sub", Binary<kSub>},
                                             {"Sum", Variadic<kAdd>},
                                             {"Tan", Unary<>},
                                             {"Tanh", Unary<>},
                                             {"Where", Where},
                                             {"Xor", Binary<kXor>}};

}  // namespace opvet::onnx::detail::rules
