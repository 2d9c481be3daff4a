// The values of PyTorch's symbolic expressions, and its functions of them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "opvet/opsets/aten/op_entry.hpp"
#include "opvet/shapes.hpp"

namespace opvet::detail::pt2 {

/// A number or a truth value; by default, neither is known. A float is held as a fraction, so that
/// `trunc(0.5 * h)` is `h // 2`.
struct Symbolic {
  Symbolic() = default;
  Symbolic(Dim top, Dim bottom = 1) : numerator(std::move(top)), denominator(std::move(bottom)) {}
  Symbolic(Condition condition) : truth(std::move(condition)) {}

  /// Unknown unless it is an integer. PyTorch's integers do not overflow, so that is unknown too.
  Dim integer() const { return denominator == 1 && !numerator.is_invalid() ? numerator : Dim(); }

  Dim numerator;
  Dim denominator = 1;  ///< positive
  Condition truth = Condition::Equal(Dim(), 0);
  std::string_view text;  ///< of a string
};

inline bool IsNonNegative(const Dim& size) { return Condition::AtMost(0, size).is_true(); }

inline Symbolic operator+(const Symbolic& a, const Symbolic& b) {
  return {a.numerator * b.denominator + b.numerator * a.denominator, a.denominator * b.denominator};
}
inline Symbolic operator*(const Symbolic& a, const Symbolic& b) {
  return {a.numerator * b.numerator, a.denominator * b.denominator};
}
inline Symbolic operator-(const Symbolic& a, const Symbolic& b) {
  return a + Symbolic(Dim(-1)) * b;
}
inline Symbolic operator/(const Symbolic& a, const Symbolic& b) {
  return IsNonNegative(b.numerator - 1) ? a * Symbolic(b.denominator, b.numerator) : Symbolic();
}

/// A float, if it is a multiple of 2^-10. Products with any other are rounded.
inline Symbolic FromReal(const Scalar& real) {
  for (int64_t denominator = 1; denominator <= 1024; denominator *= 2) {
    const Scalar scaled(real.real() * static_cast<double>(denominator));
    if (scaled.To<int32_t>()) return {*scaled.To<int32_t>(), denominator};
  }
  return {};
}

inline Dim Power(const Dim& base, const Dim& exponent) {
  if (exponent.size() < 0 || exponent.size() > 64) return {};
  Dim power = 1;
  for (int64_t i = 0; i < exponent.size(); ++i) power = power * base;
  return power;
}

/// `relation` is one of Python's six.
inline Condition Compare(const Symbolic& left, std::string_view relation, const Symbolic& right) {
  const Dim a = Symbolic(left.numerator * right.denominator).integer();
  const Dim b = Symbolic(right.numerator * left.denominator).integer();
  if (relation == "==") return Condition::Equal(a, b);
  if (relation == "!=") return Condition::NotEqual(a, b);
  const int64_t gap = relation.size() == 1 ? 1 : 0;
  return relation[0] == '<' ? Condition::AtMost(a + gap, b) : Condition::AtMost(b + gap, a);
}

/// Applies a function of SymPy's, or of Python's. One that opvet lacks gives an unknown value.
inline Symbolic Apply(std::string_view function, const std::vector<Symbolic>& arguments) {
  using Arg = const Symbolic&;
  struct Row {
    std::string_view names;
    size_t arity;  // 0 for one that folds any number
    Symbolic (*apply)(Arg a, Arg b);
  };
  static constexpr Row kRows[] = {
      {"Integer Float Identity ToFloat float torch.sym_float", 1, [](Arg a, Arg) { return a; }},
      {"Add", 0, [](Arg a, Arg b) { return a + b; }},
      {"Mul", 0, [](Arg a, Arg b) { return a * b; }},
      {"Rational IntTrueDiv FloatTrueDiv", 2, [](Arg a, Arg b) { return a / b; }},
      {"Max max torch.sym_max", 0,
       [](Arg a, Arg b) { return Symbolic(Max(a.integer(), b.integer())); }},
      {"Min min torch.sym_min", 0,
       [](Arg a, Arg b) { return Symbolic(Min(a.integer(), b.integer())); }},
      {"Abs abs", 1, [](Arg a, Arg) { return Symbolic(Max(a.integer(), 0 - a.integer())); }},
      {"FloorDiv CleanDiv", 2,
       [](Arg a, Arg b) { return Symbolic(FloorDiv(a.integer(), b.integer())); }},
      {"CeilDiv", 2, [](Arg a, Arg b) { return Symbolic(CeilDiv(a.integer(), b.integer())); }},
      {"Mod PythonMod", 2, [](Arg a, Arg b) { return Symbolic(a.integer() % b.integer()); }},
      {"Pow PowByNatural", 2,
       [](Arg a, Arg b) { return Symbolic(Power(a.integer(), b.integer())); }},
      {"LShift", 2, [](Arg a, Arg b) { return Symbolic(a.integer() * Power(2, b.integer())); }},
      {"RShift", 2,
       [](Arg a, Arg b) { return Symbolic(FloorDiv(a.integer(), Power(2, b.integer()))); }},
      {"floor FloorToInt math.floor", 1,
       [](Arg a, Arg) { return Symbolic(FloorDiv(a.numerator, a.denominator)); }},
      {"ceiling CeilToInt math.ceil", 1,
       [](Arg a, Arg) { return Symbolic(CeilDiv(a.numerator, a.denominator)); }},
      {"TruncToInt math.trunc", 1,
       [](Arg a, Arg) {
         return Symbolic(FloorDiv(Max(a.numerator, 0), a.denominator) +
                         CeilDiv(Min(a.numerator, 0), a.denominator));
       }},
      {"Equality Eq", 2, [](Arg a, Arg b) { return Symbolic(Compare(a, "==", b)); }},
      {"Unequality Ne", 2, [](Arg a, Arg b) { return Symbolic(Compare(a, "!=", b)); }},
      {"LessThan Le", 2, [](Arg a, Arg b) { return Symbolic(Compare(a, "<=", b)); }},
      {"StrictLessThan Lt", 2, [](Arg a, Arg b) { return Symbolic(Compare(a, "<", b)); }},
      {"GreaterThan Ge", 2, [](Arg a, Arg b) { return Symbolic(Compare(a, ">=", b)); }},
      {"StrictGreaterThan Gt", 2, [](Arg a, Arg b) { return Symbolic(Compare(a, ">", b)); }},
      {"And", 0, [](Arg a, Arg b) { return Symbolic(a.truth && b.truth); }},
      {"Or", 0, [](Arg a, Arg b) { return Symbolic(a.truth || b.truth); }},
      {"Not", 1, [](Arg a, Arg) { return Symbolic(Negation(a.truth)); }},
  };
  if (function == "ModularIndexing" && arguments.size() == 3) {
    return FloorDiv(arguments[0].integer(), arguments[1].integer()) % arguments[2].integer();
  }
  if (function == "Where" && arguments.size() == 3) {
    const Condition& test = arguments[0].truth;
    return test.is_true() ? arguments[1] : test.is_false() ? arguments[2] : Symbolic();
  }
  for (const Row& row : kRows) {
    if (arguments.empty() || !aten::detail::HasWord(row.names, function)) continue;
    if (row.arity != 0) {
      return arguments.size() == row.arity ? row.apply(arguments[0], arguments.back()) : Symbolic();
    }
    Symbolic result = arguments[0];
    for (size_t i = 1; i < arguments.size(); ++i) result = row.apply(result, arguments[i]);
    return result;
  }
  return {};
}

}  // namespace opvet::detail::pt2
