// Makes atoms, and simplifies the operations that may need one. A result equals what it was made
// from wherever that is defined.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "opvet/core/function_ref.hpp"
#include "opvet/core/keyed_list.hpp"
#include "opvet/sizes/bounds.hpp"
#include "opvet/sizes/polynomial.hpp"
#include "opvet/sizes/spelling.hpp"

namespace opvet::detail {

inline ExpressionPtr MakeName(std::string_view name, Interval bounds) {
  Expression made;
  made.bounds = bounds;
  made.name_bits = uint64_t{1} << (HashOf(name) * 0x9e3779b97f4a7c15U >> 58U);
  made.text = SpellName(name);
  if (made.text[0] == '`') made.bare_name = name;
  return ExpressionPtr(new Expression(std::move(made)));
}

/// Unknown if the text is too long.
inline Polynomial MakeAtom(Expression::Kind kind, HeapVector<Polynomial> operands, std::string text,
                           Interval bounds) {
  if (bounds.is_point()) return bounds.low;
  if (text.size() > kMaxExpressionBytes) return Polynomial(Polynomial::kUnknown);
  Expression made{0, kind, bounds, 0, std::move(text), {}, std::move(operands)};
  for (const Polynomial& operand : made.operands) made.name_bits |= NameBits(operand);
  return FromExpression(*ExpressionPtr(new Expression(std::move(made))));
}

/// `kind` is `kFloorDiv` or `kMod`.
inline Polynomial MakeDivision(Expression::Kind kind, Polynomial a, Polynomial b, Interval bounds) {
  if (HasFault(a, b)) return WorseFault(a, b);
  std::string text =
      Spelling::Operand(a) + (kind == Expression::kMod ? " % " : " // ") + Spelling::Operand(b);
  HeapVector<Polynomial> operands;
  operands.reserve(2);
  operands.push_back(std::move(a));
  operands.push_back(std::move(b));
  return MakeAtom(kind, std::move(operands), std::move(text), bounds);
}

inline Polynomial QuotientByNumber(const Polynomial& a, int64_t d);

/// `a // d`, where no coefficient of `a` is as large as `d`, and its constant is in `[0, d)`.
inline Polynomial ReducedQuotient(Polynomial a, int64_t d) {
  if (a.terms.empty()) return 0;
  for (const Monomial& term : a.terms) {
    // (x // e + y) // d is (x + e * y) // (e * d), and -(x // e) is (e - 1 - x) // e.
    const int64_t e = ConstantDivisor(SoleAtom(term));
    int64_t product = 0;
    if (e == 0 || Magnitude(term.coefficient) != 1 || !CheckedMul(e, d, &product)) continue;
    const Polynomial y = Add(a, FromMonomial(term), -1);
    const Polynomial x =
        Add(term.coefficient < 0 ? e - 1 : 0, term.factors[0]->operands[0], term.coefficient);
    return QuotientByNumber(Add(x, y, e), product);
  }
  if (a.terms[0].coefficient < 0) return Scale(QuotientByNumber(Add(d - 1, a, -1), d), -1);
  if (const int64_t common = Gcd(ContentOf(a), d); common > 1) {
    return QuotientByNumber(Add(DivideTerms(a, {common}), a.constant / common), d / common);
  }
  a.range = BoundsOf(a);
  const Interval bounds = QuotientOf(a.range, Interval(d));
  return MakeDivision(Expression::kFloorDiv, std::move(a), d, bounds);
}

/// Requires `d > 0`.
inline Polynomial QuotientByNumber(const Polynomial& a, int64_t d) {
  if (d == 1 || a.fault != Polynomial::kNone) return a;
  Polynomial whole = FloorQuotient(a.constant, d);
  if (a.is_constant()) return whole;
  for (const Monomial& term : a.terms) {
    whole = Add(whole, FromMonomial({term.coefficient / d, term.factors}));
  }
  const Polynomial rest = Add(a, whole, -d);
  if (rest.fault != Polynomial::kNone) return Polynomial(Polynomial::kUnknown);
  Polynomial quotient = Add(whole, ReducedQuotient(rest, d));
  quotient.range = Intersection(quotient.range, QuotientOf(a.range, Interval(d)));
  return quotient;
}

/// What all of `a` and all of `b` are multiples of, and is positive wherever `b` is not 0.
inline Monomial CommonDivisor(const Polynomial& a, const Polynomial& b) {
  Monomial common{Gcd(Gcd(ContentOf(a), a.constant), Gcd(ContentOf(b), b.constant))};
  if (a.constant != 0 || b.constant != 0) return common;
  const Factors of_a = CommonFactors(a);
  for (const ExpressionPtr& factor : CommonFactors(b)) {
    common.factors.push_back(factor);
    if (factor->bounds.low < 0 || !Without(of_a, common.factors)) common.factors.pop_back();
  }
  return common;
}

/// Whether `0 <= a < b`.
inline bool IsProperFraction(const Polynomial& a, const Polynomial& b) {
  return a.range.low >= 0 && BoundsOfDifference(a, b).high < 0;
}

inline Polynomial Quotient(const Polynomial& a, const Polynomial& b) {
  if (b.is_constant() && b.constant == 0) return Polynomial(Polynomial::kInvalid);
  if (HasFault(a, b)) return WorseFault(a, b);
  if (a.constant == kMinusInfinity || b.constant == kMinusInfinity)
    return Polynomial(Polynomial::kUnknown);
  if (LeadingTerm(b).coefficient < 0 && b.range.high <= 0)
    return Quotient(Scale(a, -1), Scale(b, -1));
  if (b.is_constant()) return QuotientByNumber(a, b.constant);
  if (std::optional<Polynomial> exact = DivideExactly(a, b)) {
    exact->range = Intersection(exact->range, QuotientOf(a.range, b.range));
    return std::move(*exact);
  }
  if (IsProperFraction(a, b)) return 0;
  if (const Monomial common = CommonDivisor(a, b);
      common.coefficient > 1 || !common.factors.empty()) {
    const auto over = [&common](const Polynomial& p) {
      return Add(DivideTerms(p, common), p.constant / common.coefficient);
    };
    return Quotient(over(a), over(b));
  }
  return MakeDivision(Expression::kFloorDiv, a, b, QuotientOf(a.range, b.range));
}

/// A remainder is an atom only if its quotient divides by more than a number.
inline Polynomial Remainder(const Polynomial& a, const Polynomial& b) {
  const Polynomial quotient = Quotient(a, b);
  const Interval bounds =
      b.range.low < 0 ? Interval() : Interval(0, SaturatingAdd(b.range.high, -1));
  const Expression* atom = quotient.atom();
  if (!b.is_constant() && atom != nullptr && atom->kind == Expression::kFloorDiv &&
      ConstantDivisor(atom) == 0 && !DivideExactly(a, b)) {
    return MakeDivision(Expression::kMod, a, b, bounds);
  }
  Polynomial remainder = Add(a, Multiply(b, quotient), -1);
  remainder.range = Intersection(remainder.range, bounds);
  return remainder;
}

/// Gathers the operands of a minimum or a maximum, without those that cannot be the result.
class Extreme {
 public:
  explicit Extreme(Expression::Kind kind) : kind_(kind) {}

  Extreme& Add(Polynomial operand) {
    if (operand.fault > fault_) fault_ = operand.fault;
    if (fault_ != Polynomial::kNone) return *this;
    if (const Expression* nested = FindNested(operand)) {
      for (const Polynomial& inner : nested->operands) {
        Add(detail::Add(operand.constant, inner, operand.terms[0].coefficient));
      }
      return *this;
    }
    operand.range = BoundsOf(operand);
    HeapVector<Polynomial> kept;
    for (const Polynomial& other : operands_) {
      const Interval lead = kind_ == Expression::kMax ? BoundsOfDifference(operand, other)
                                                      : BoundsOfDifference(other, operand);
      if (lead.high <= 0) return *this;
      if (lead.low < 0) kept.push_back(other);
    }
    kept.push_back(std::move(operand));
    for (size_t i = kept.size() - 1; i > 0 && Precedes(kept[i], kept[i - 1]); --i) {
      std::swap(kept[i], kept[i - 1]);
    }
    operands_ = std::move(kept);
    return *this;
  }

  /// Requires an operand.
  Polynomial Finish() {
    if (fault_ != Polynomial::kNone) return Polynomial(fault_);
    if (operands_.size() == 1) return operands_[0];
    const auto pick = kind_ == Expression::kMin ? Lesser : Greater;
    Interval bounds = operands_[0].range;
    std::string text;
    for (const Polynomial& operand : operands_) {
      bounds = {pick(bounds.low, operand.range.low), pick(bounds.high, operand.range.high)};
      text += !text.empty() ? ", " : kind_ == Expression::kMin ? "min(" : "max(";
      text += Spelling(operand).ToString();
    }
    return MakeAtom(kind_, std::move(operands_), text + ')', bounds);
  }

 private:
  /// The atom of an operand that is itself an extreme of this kind: `max(a, b) + 1`, `1 - min(a,
  /// b)`.
  const Expression* FindNested(const Polynomial& operand) const {
    const Expression* atom = operand.terms.size() == 1 ? SoleAtom(operand.terms[0]) : nullptr;
    if (atom == nullptr || atom->kind < Expression::kMin) return nullptr;
    return (atom->kind == kind_) == (operand.terms[0].coefficient > 0) ? atom : nullptr;
  }

  /// Any total order in which a number comes last.
  static bool Precedes(const Polynomial& a, const Polynomial& b) {
    for (size_t i = 0; i < a.terms.size() && i < b.terms.size(); ++i) {
      const Monomial& x = a.terms[i];
      const Monomial& y = b.terms[i];
      if (const int order = CompareFactors(x.factors, y.factors); order != 0) return order < 0;
      if (x.coefficient != y.coefficient) return x.coefficient > y.coefficient;
    }
    return a.terms.size() > b.terms.size();
  }

  Expression::Kind kind_;
  HeapVector<Polynomial> operands_;
  Polynomial::Fault fault_ = Polynomial::kNone;
};

/// Builds a polynomial anew, and so simplifies it again.
struct Rewriter {
  Polynomial Rewrite(const Polynomial& p) const {
    Polynomial sum = p.constant;
    for (const Monomial& term : p.terms) sum = Add(sum, Rewrite(term.factors), term.coefficient);
    narrow(&sum);
    return sum;
  }

  /// A factor of 0 makes the product 0, even if those before it overflow together.
  Polynomial Rewrite(const Factors& factors) const {
    Polynomial product = Rewrite(*factors[0]);
    bool has_faulty_factor = product.fault != Polynomial::kNone;
    for (size_t i = 1; i < factors.size(); ++i) {
      const Polynomial factor = Rewrite(*factors[i]);
      has_faulty_factor = has_faulty_factor || factor.fault != Polynomial::kNone;
      const bool is_zero = !has_faulty_factor && factor.is_constant() && factor.constant == 0;
      product = is_zero ? Polynomial(0) : Multiply(product, factor);
    }
    return product;
  }

  Polynomial Rewrite(const Expression& expression) const {
    const HeapVector<Polynomial>& operands = expression.operands;
    switch (expression.kind) {
      case Expression::kName:
        return replace(expression);
      case Expression::kSum:
        return Rewrite(operands[0]);
      case Expression::kFloorDiv:
        return Quotient(Rewrite(operands[0]), Rewrite(operands[1]));
      case Expression::kMod:
        return Remainder(Rewrite(operands[0]), Rewrite(operands[1]));
      default:
        Extreme extreme(expression.kind);
        for (const Polynomial& operand : operands) extreme.Add(Rewrite(operand));
        return extreme.Finish();
    }
  }

  FunctionRef<Polynomial(const Expression& name)> replace;
  FunctionRef<void(Polynomial* sum)> narrow;  ///< may tighten its range
};

}  // namespace opvet::detail
