// Folds the arithmetic that models do on shapes.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "opvet/opsets/onnx/folding/elements.hpp"
#include "opvet/opsets/onnx/folding/extremes.hpp"
#include "opvet/opsets/onnx/rules/fractions.hpp"

namespace opvet::onnx::detail::rules {

// On integers that may be named or unknown. A comparison that bounds do not decide is unknown.

using Term = const Dim&;

inline Dim FromBool(bool value) { return value ? 1 : 0; }

inline Dim Decide(const Condition& condition) {
  return condition.is_true() || condition.is_false() ? FromBool(condition.is_true()) : Dim();
}

inline Dim IsEqual(Term a, Term b) { return Decide(Condition::Equal(a, b)); }
inline Dim IsAtMost(Term a, Term b) { return Decide(Condition::AtMost(a, b)); }
inline Dim IsLess(Term a, Term b) { return 1 - IsAtMost(b, a); }
inline Dim LogicalNot(Term a) { return IsEqual(a, 0); }

inline Dim Choose(Term condition, Term a, Term b) {
  if (condition.is_known()) return condition == 0 ? b : a;
  return a == b ? a : Dim();
}

/// These two round towards zero, as in C.
inline Dim Quotient(Term a, Term b) {
  const auto sign = [](Term x) { return IsAtMost(0, x) == 1 ? 1 : IsAtMost(x, 0) == 1 ? -1 : 0; };
  const int signs = sign(a) * sign(b);
  return signs > 0 ? FloorDiv(a, b) : Choose(signs < 0 ? 1 : Dim(), CeilDiv(a, b), FloorDiv(a, b));
}

inline Dim Remainder(Term a, Term b) { return b == 1 || b == -1 ? 0 : a - Quotient(a, b) * b; }

/// An elementwise op on each kind of constant. Any may be null; a unary op ignores `b`.
struct Operation {
  Dim (*integers)(Term a, Term b) = nullptr;
  double (*reals)(double a, double b) = nullptr;
  Fraction (*fractions)(const Fraction& a, const Fraction& b) = nullptr;
  bool is_monotonic = false;  ///< in each operand, so that extremes give extremes
};

/// Folds an elementwise op of one input or two, of rank 0 or 1.
inline void FoldFractions(ShapeContext& c,
                          Fraction (*operation)(const Fraction&, const Fraction&)) {
  const size_t last = c.input_count() - 1;
  if (c.output(0).shape.rank() > 1 || !CanFold(c)) return;
  Shape numerators;
  int64_t common = 1;
  for (int64_t i = 0; i < FoldedCount(c.output(0).shape); ++i) {
    const Fraction a = FractionAt(c, 0, i);
    const Fraction b = FractionAt(c, last, i);
    const Fraction result =
        last == 0 || (a.is_exact() && b.is_exact()) ? operation(a, b) : Fraction();
    if (common % result.denominator != 0) {
      if (common > 1 << 16) return;
      for (int64_t j = 0; j < i; ++j) numerators[j] = numerators[j] * result.denominator;
      common *= result.denominator;
    }
    numerators.push_back(Narrowed(result.numerator * (common / result.denominator), DType::kInt64));
  }
  c.output(0).constant = Constant::OfFractions(numerators, common);
}

inline void FoldElementwise(ShapeContext& c, const Operation& operation, size_t arity) {
  const size_t last = arity - 1;
  if (c.input_count() != arity) return;
  if (!IsFolded(c, 0) || !IsFolded(c, last) || !CanFold(c)) {
    if (!HasFractions(c, 0) && !HasFractions(c, last)) {
      if (operation.is_monotonic) CombineExtremes(c, operation.integers);
    } else if (operation.fractions != nullptr) {
      FoldFractions(c, operation.fractions);
    }
    return;
  }
  const Constant& a = c.constant(0);
  const Constant& b = c.constant(last);
  const bool is_real = a.reals() != nullptr;
  if (is_real != (b.reals() != nullptr) ||
      (is_real ? operation.reals == nullptr : operation.integers == nullptr))
    return;
  ValueSpec& output = c.output(0);
  const Layout in_a = Layout::Broadcasted(c.shape(0), output.shape);
  const Layout in_b = Layout::Broadcasted(c.shape(last), output.shape);
  Elements elements(output.dtype);
  for (int64_t i = 0, count = FoldedCount(output.shape); i < count; ++i) {
    if (!is_real) {
      elements.AddInteger(operation.integers(a.integers()[in_a[i]], b.integers()[in_b[i]]));
      continue;
    }
    const double result = operation.reals((*a.reals())[static_cast<size_t>(in_a[i])],
                                          (*b.reals())[static_cast<size_t>(in_b[i])]);
    output.dtype == DType::kBool ? elements.AddInteger(FromBool(result != 0))
                                 : elements.AddReal(result);
  }
  output.constant = elements.Finish();
}

template <const Operation& kOperation, size_t kArity = 2>
void Fold(ShapeContext& c) {
  FoldElementwise(c, kOperation, kArity);
}

inline constexpr Operation kAdd = {[](Term a, Term b) { return a + b; },
                                   [](double a, double b) { return a + b; }, SumOf, true};
inline constexpr Operation kSub = {[](Term a, Term b) { return a - b; },
                                   [](double a, double b) { return a - b; }, DifferenceOf, true};
inline constexpr Operation kMul = {[](Term a, Term b) { return a * b; },
                                   [](double a, double b) { return a * b; }, ProductOf, true};
inline constexpr Operation kDiv = {Quotient, [](double a, double b) { return a / b; }, RatioOf};
inline constexpr Operation kFmod = {Remainder};
inline constexpr Operation kMod = {[](Term a, Term b) { return b == 1 || b == -1 ? 0 : a % b; }};
inline constexpr Operation kMin = {Min, nullptr, nullptr, true};
inline constexpr Operation kMax = {Max, nullptr, nullptr, true};
inline constexpr Operation kEqual = {IsEqual,
                                     [](double a, double b) { return a == b ? 1.0 : 0.0; }};
inline constexpr Operation kLess = {IsLess, [](double a, double b) { return a < b ? 1.0 : 0.0; }};
inline constexpr Operation kGreater = {[](Term a, Term b) { return IsLess(b, a); },
                                       [](double a, double b) { return a > b ? 1.0 : 0.0; }};
inline constexpr Operation kAtMost = {IsAtMost};
inline constexpr Operation kAtLeast = {[](Term a, Term b) { return IsAtMost(b, a); }};
inline constexpr Operation kAnd = {[](Term a, Term b) { return Choose(a, b, 0); }};
inline constexpr Operation kOr = {[](Term a, Term b) { return Choose(a, 1, b); }};
inline constexpr Operation kXor = {[](Term a, Term b) { return LogicalNot(IsEqual(a, b)); }};
inline constexpr Operation kNot = {[](Term a, Term) { return LogicalNot(a); }};
inline constexpr Operation kNeg = {[](Term a, Term) { return 0 - a; },
                                   [](double a, double) { return -a; }, nullptr, true};
inline constexpr Operation kAbs = {[](Term a, Term) { return Max(a, 0 - a); },
                                   [](double a, double) { return std::fabs(a); }};
inline constexpr Operation kFloor = {nullptr, [](double a, double) { return std::floor(a); },
                                     FloorOf};
inline constexpr Operation kCeil = {nullptr, [](double a, double) { return std::ceil(a); },
                                    CeilingOf};
inline constexpr Operation kSqrt = {nullptr, [](double a, double) { return std::sqrt(a); }};
inline constexpr Operation kReciprocal = {nullptr, [](double a, double) { return 1 / a; }};

inline void FoldMod(ShapeContext& c) { IntAttr(c, "fmod") == 1 ? Fold<kFmod>(c) : Fold<kMod>(c); }

inline void FoldWhere(ShapeContext& c) {
  ValueSpec& output = c.output(0);
  if (!IsFolded(c, "condition") || !IsFolded(c, "X") || !IsFolded(c, "Y") || !CanFold(c) ||
      !kFoldedIntegers.contains(output.dtype))
    return;
  const auto element = [&](std::string_view input, int64_t i) {
    return EntryOf(c.constant(input).integers(),
                   Layout::Broadcasted(c.shape(input), output.shape)[i]);
  };
  Elements elements(output.dtype);
  for (int64_t i = 0, count = FoldedCount(output.shape); i < count; ++i) {
    elements.AddInteger(Choose(element("condition", i), element("X", i), element("Y", i)));
  }
  output.constant = elements.Finish();
}

/// A cast of a constant that is not held as numbers.
inline void FoldOpenCast(ShapeContext& c) {
  const Constant& input = c.constant("input");
  ValueSpec& output = c.output(0);
  if (!HasFractions(c, "input"))
    return SetExtremes(c, input.lowest(), input.highest(), input.step());
  if (kFoldedReals.contains(output.dtype)) return void(output.constant = input);
  Elements elements(output.dtype);
  for (const Dim& numerator : input.numerators()) {
    elements.AddInteger(output.dtype == DType::kBool ? Dim()
                                                     : Quotient(numerator, input.denominator()));
  }
  output.constant = elements.Finish();
}

inline void FoldCast(ShapeContext& c) {
  const Constant& input = c.constant("input");
  ValueSpec& output = c.output(0);
  if (output.dtype == c.dtype("input")) return void(output.constant = input);
  if (!IsFolded(c, "input")) return FoldOpenCast(c);
  const bool to_reals = kFoldedReals.contains(output.dtype);
  const ShapeView integers = input.integers();
  if (to_reals &&
      std::any_of(integers.begin(), integers.end(), [](Term x) { return x.is_named(); })) {
    return void(output.constant = Constant::OfFractions(integers, 1));
  }
  Elements elements(output.dtype);
  for (const Dim& integer : integers) {
    if (to_reals && integer.is_known()) {
      elements.AddReal(static_cast<double>(integer.size()));
    } else {
      elements.AddInteger(output.dtype == DType::kBool ? LogicalNot(LogicalNot(integer)) : integer);
    }
  }
  for (size_t i = 0; input.reals() != nullptr && i < input.reals()->size(); ++i) {
    const double real = (*input.reals())[i];
    if (to_reals) {
      elements.AddReal(real);
    } else if (output.dtype == DType::kBool) {
      elements.AddInteger(FromBool(real != 0));
    } else {
      elements.AddInteger(real >= -0x1p63 && real < 0x1p63 ? Dim(static_cast<int64_t>(real))
                                                           : Dim());
    }
  }
  output.constant = elements.Finish();
}

inline void FoldRange(ShapeContext& c) {
  const Dim start = c.integer("start");
  const Dim delta = c.integer("delta");
  if (!CanFold(c)) return SetProgression(c, start, delta);
  if (start == Dim::Unknown() || delta == Dim::Unknown()) return;
  Shape elements;
  for (int64_t i = 0; i < FoldedCount(c.output(0).shape); ++i)
    elements.push_back(Narrowed(start + delta * i, c.output(0).dtype));
  c.output(0).constant = Constant::OfIntegers(elements);
}

/// Before opset 7, a binary op broadcast in another way.
inline constexpr Folder kArithmeticFolders[] = {{"Abs", Fold<kAbs, 1>},
                                                {"Add", Fold<kAdd>, 7},
                                                {"And", Fold<kAnd>, 7},
                                                {"Cast", FoldCast},
                                                {"CastLike", FoldCast},
                                                {"Ceil", Fold<kCeil, 1>},
                                                {"Div", Fold<kDiv>, 7},
                                                {"Equal", Fold<kEqual>, 7},
                                                {"Floor", Fold<kFloor, 1>},
                                                {"Greater", Fold<kGreater>, 7},
                                                {"GreaterOrEqual", Fold<kAtLeast>},
                                                {"Less", Fold<kLess>, 7},
                                                {"LessOrEqual", Fold<kAtMost>},
                                                {"Max", Fold<kMax>},
                                                {"Min", Fold<kMin>},
                                                {"Mod", FoldMod},
                                                {"Mul", Fold<kMul>, 7},
                                                {"Neg", Fold<kNeg, 1>},
                                                {"Not", Fold<kNot, 1>},
                                                {"Or", Fold<kOr>, 7},
                                                {"Range", FoldRange},
                                                {"Reciprocal", Fold<kReciprocal, 1>},
                                                {"Sqrt", Fold<kSqrt, 1>},
                                                {"Sub", Fold<kSub>, 7},
                                                {"Sum", Fold<kAdd>},
                                                {"Where", FoldWhere},
                                                {"Xor", Fold<kXor>, 7}};

}  // namespace opvet::onnx::detail::rules
