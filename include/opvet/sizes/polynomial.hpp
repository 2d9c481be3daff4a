// Sums, products and exact quotients of polynomials.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include "opvet/core/function_ref.hpp"
#include "opvet/sizes/expression.hpp"

namespace opvet::detail {

/// The order of atoms: names come first.
inline int CompareAtoms(const Expression& a, const Expression& b) {
  if (&a == &b) return 0;
  return a.kind != b.kind ? a.kind - b.kind : a.text.compare(b.text);
}

/// The graded lexicographic order, which multiplication preserves.
inline int CompareFactors(const Factors& a, const Factors& b) {
  if (a.size() != b.size()) return a.size() > b.size() ? -1 : 1;
  for (size_t i = 0; i < a.size(); ++i) {
    if (const int order = CompareAtoms(*a[i], *b[i]); order != 0) return order;
  }
  return 0;
}

inline Interval RangeOf(const Monomial& term) {
  if (term.coefficient == 1 && term.factors.size() == 1) return term.factors[0]->bounds;
  Interval range(term.coefficient);
  for (const ExpressionPtr& factor : term.factors) range = ProductOf(range, factor->bounds);
  return range;
}

/// Narrows `p->range` to what its terms give, each taken alone.
inline void NarrowByTerms(Polynomial* p) {
  Interval range(p->constant);
  for (const Monomial& term : p->terms) range = SumOf(range, RangeOf(term));
  p->range = p->terms.empty() ? range : Intersection(p->range, range);
}

inline Polynomial FromMonomial(Monomial term) {
  if (term.factors.empty() || term.coefficient == 0) return term.coefficient;
  Polynomial p;
  p.range = RangeOf(term);
  p.terms.push_back(std::move(term));
  return p;
}

inline Polynomial FromExpression(const Expression& expression) {
  if (expression.kind == Expression::kSum) return expression.operands[0];
  Monomial term;
  term.factors.emplace_back(&expression);
  return FromMonomial(std::move(term));
}

inline bool HasFault(const Polynomial& a, const Polynomial& b) {
  return a.fault != Polynomial::kNone || b.fault != Polynomial::kNone;
}

inline Polynomial WorseFault(const Polynomial& a, const Polynomial& b) {
  return Polynomial(a.fault > b.fault ? a.fault : b.fault);
}

/// `*sum += a * b`. False on overflow, and for `INT64_MIN`, which could not be negated.
inline bool AddProduct(int64_t a, int64_t b, int64_t* sum) {
  int64_t product = 0;
  return CheckedMul(a, b, &product) && CheckedAdd(*sum, product, sum) && *sum != kMinusInfinity;
}

/// `a + scale * b`. Only numbers certainly overflow, so for any others that gives unknown.
inline Polynomial Add(const Polynomial& a, const Polynomial& b, int64_t scale = 1) {
  if (HasFault(a, b)) return WorseFault(a, b);
  Polynomial sum = a.constant;
  bool fits = AddProduct(b.constant, scale, &sum.constant);
  if (!fits && a.is_constant() && b.is_constant()) return Polynomial(Polynomial::kInvalid);
  sum.terms.reserve(a.terms.size() + b.terms.size());
  const Monomial* x = a.terms.begin();
  for (const Monomial& y : b.terms) {
    int order = 1;
    for (; x != a.terms.end() && (order = CompareFactors(x->factors, y.factors)) < 0; ++x) {
      sum.terms.push_back(*x);
    }
    int64_t coefficient = order == 0 ? (x++)->coefficient : 0;
    fits = fits && AddProduct(y.coefficient, scale, &coefficient);
    if (coefficient != 0) sum.terms.push_back({coefficient, y.factors});
  }
  for (; x != a.terms.end(); ++x) sum.terms.push_back(*x);
  if (!fits || sum.terms.size() > kMaxExpressionTerms) return Polynomial(Polynomial::kUnknown);
  sum.range = SumOf(a.range, scale == 1 ? b.range : ProductOf(b.range, Interval(scale)));
  NarrowByTerms(&sum);
  return sum;
}

inline Polynomial Scale(const Polynomial& p, int64_t scale) { return Add(0, p, scale); }

/// `p` times atoms.
inline Polynomial Multiply(const Polynomial& p, const Factors& factors) {
  Polynomial product = p;
  if (p.constant != 0) product.terms.push_back({std::exchange(product.constant, 0)});
  for (Monomial& term : product.terms) {
    for (const ExpressionPtr& factor : factors) {
      Factors& own = term.factors;
      own.push_back(factor);
      for (size_t i = own.size() - 1; i > 0 && CompareAtoms(*own[i], *own[i - 1]) < 0; --i) {
        std::swap(own[i], own[i - 1]);
      }
    }
  }
  product.range = {};
  return product;
}

inline Polynomial Multiply(const Polynomial& a, const Polynomial& b) {
  if (HasFault(a, b)) return WorseFault(a, b);
  Polynomial product = Scale(a, b.constant);
  for (const Monomial& term : b.terms) {
    product = Add(product, Multiply(a, term.factors), term.coefficient);
  }
  product.range = Intersection(product.range, ProductOf(a.range, b.range));
  return product;
}

/// `a` without the atoms of `b`, if it has them all.
inline std::optional<Factors> Without(const Factors& a, const Factors& b) {
  Factors rest;
  size_t found = 0;
  for (const ExpressionPtr& factor : a) {
    if (found < b.size() && CompareAtoms(*factor, *b[found]) == 0) {
      ++found;
    } else {
      rest.push_back(factor);
    }
  }
  return found == b.size() ? std::optional(std::move(rest)) : std::nullopt;
}

inline Monomial LeadingTerm(const Polynomial& p) {
  return p.terms.empty() ? Monomial{p.constant} : p.terms[0];
}

/// Long division; empty if it leaves a remainder. Requires that `b` is not 0.
inline std::optional<Polynomial> DivideExactly(Polynomial a, const Polynomial& b) {
  const Monomial divisor = LeadingTerm(b);
  Polynomial quotient;
  while (!HasFault(a, quotient)) {
    const Monomial lead = LeadingTerm(a);
    if (lead.coefficient == 0) return quotient;
    std::optional<Factors> factors = Without(lead.factors, divisor.factors);
    if (!factors || lead.coefficient == kMinusInfinity) break;
    if (lead.coefficient % divisor.coefficient != 0) break;
    const Polynomial step =
        FromMonomial({lead.coefficient / divisor.coefficient, std::move(*factors)});
    quotient = Add(quotient, step);
    a = Add(a, Multiply(b, step), -1);
  }
  return std::nullopt;
}

/// The greatest common divisor of the coefficients, without the constant.
inline int64_t ContentOf(const Polynomial& p) {
  int64_t content = 0;
  for (const Monomial& term : p.terms) content = Gcd(content, term.coefficient);
  return content;
}

/// The atoms that every term has, the constant aside. Requires a term.
inline Factors CommonFactors(const Polynomial& p) {
  Factors common;
  for (const ExpressionPtr& factor : p.terms[0].factors) {
    common.push_back(factor);
    bool is_shared = true;
    for (const Monomial& term : p.terms) is_shared = is_shared && Without(term.factors, common);
    if (!is_shared) common.pop_back();
  }
  return common;
}

/// The terms of `p` over a `divisor` of them all, without the constant.
inline Polynomial DivideTerms(const Polynomial& p, const Monomial& divisor) {
  Polynomial quotient;
  for (const Monomial& term : p.terms) {
    Monomial part{term.coefficient / divisor.coefficient, *Without(term.factors, divisor.factors)};
    if (part.factors.empty()) {
      quotient.constant = part.coefficient;
    } else {
      quotient.terms.push_back(std::move(part));
    }
  }
  quotient.range = {};
  NarrowByTerms(&quotient);
  return quotient;
}

/// Null unless the term has one factor.
inline const Expression* SoleAtom(const Monomial& term) {
  return term.factors.size() == 1 ? &*term.factors[0] : nullptr;
}

/// The divisor, if `atom` is a quotient by a number; otherwise 0. `atom` may be null.
inline int64_t ConstantDivisor(const Expression* atom) {
  const bool is_quotient = atom != nullptr && atom->kind == Expression::kFloorDiv;
  return is_quotient && atom->operands[1].is_constant() ? atom->operands[1].constant : 0;
}

inline uint64_t NameBits(const Monomial& term) {
  uint64_t bits = 0;
  for (const ExpressionPtr& factor : term.factors) bits |= factor->name_bits;
  return bits;
}

inline uint64_t NameBits(const Polynomial& p) {
  uint64_t bits = 0;
  for (const Monomial& term : p.terms) bits |= NameBits(term);
  return bits;
}

/// Visits each occurrence of a name.
inline void VisitNames(const Expression& expression, FunctionRef<void(const Expression&)> visit) {
  if (expression.kind == Expression::kName) return visit(expression);
  for (const Polynomial& operand : expression.operands) {
    for (const Monomial& term : operand.terms) {
      for (const ExpressionPtr& factor : term.factors) VisitNames(*factor, visit);
    }
  }
}

}  // namespace opvet::detail
