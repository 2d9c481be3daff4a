// Bounds of a polynomial whose terms depend on each other, as those of `n - min(n, 512)` do.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "opvet/sizes/polynomial.hpp"

namespace opvet::detail {

class BoundsFinder {
 public:
  Interval Find(const Polynomial& p) {
    if (p.terms.size() < 2 || --steps_left_ < 0) return p.range;
    if (const Monomial* term = FindEntangled(p)) {
      const Polynomial rest = Add(p, FromMonomial(*term), -1);
      const Expression& atom = *term->factors[0];
      return Intersection(p.range, atom.kind == Expression::kFloorDiv
                                       ? ByRemainder(rest, term->coefficient, atom)
                                       : ByCases(rest, term->coefficient, atom));
    }
    const Monomial common{1, CommonFactors(p)};
    if (common.factors.empty()) return p.range;
    const Interval product = ProductOf(RangeOf(common), Find(DivideTerms(p, common)));
    return Intersection(p.range, SumOf(product, Interval(p.constant)));
  }

 private:
  /// The outermost minimum, maximum or quotient by a number that shares a name with another term.
  static const Monomial* FindEntangled(const Polynomial& p) {
    uint64_t seen = 0;
    uint64_t shared = 0;
    for (const Monomial& term : p.terms) {
      shared |= seen & NameBits(term);
      seen |= NameBits(term);
    }
    const Monomial* found = nullptr;
    for (const Monomial& term : p.terms) {
      const Expression* atom = SoleAtom(term);
      if (atom == nullptr || (atom->name_bits & shared) == 0) continue;
      if (atom->kind < Expression::kMin && ConstantDivisor(atom) == 0) continue;
      if (found == nullptr || atom->text.size() > found->factors[0]->text.size()) found = &term;
    }
    return found;
  }

  /// `d * (rest + k * (x // d))` is `d * rest + k * x`, less `k` times a remainder.
  Interval ByRemainder(const Polynomial& rest, int64_t k, const Expression& quotient) {
    const int64_t d = quotient.operands[1].constant;
    const Interval scaled = SumOf(Find(Add(Scale(rest, d), quotient.operands[0], k)),
                                  ProductOf(Interval(-k), Interval(0, d - 1)));
    const int64_t low = SaturatingAdd(scaled.low, d - 1);  // so that it rounds up
    return QuotientOf(Interval(low, scaled.high), Interval(d));
  }

  /// A minimum is one of its operands, and no greater than any.
  Interval ByCases(const Polynomial& rest, int64_t k, const Expression& extreme) {
    const auto pick = (extreme.kind == Expression::kMin) == (k > 0) ? Lesser : Greater;
    Interval bounds = Find(Add(rest, extreme.operands[0], k));
    for (size_t i = 1; i < extreme.operands.size(); ++i) {
      const Interval next = Find(Add(rest, extreme.operands[i], k));
      bounds = {pick(bounds.low, next.low), pick(bounds.high, next.high)};
    }
    return bounds;
  }

  int steps_left_ = 32;  // as cases multiply
};

inline Interval BoundsOf(const Polynomial& p) { return BoundsFinder().Find(p); }

/// Of `a - b`.
inline Interval BoundsOfDifference(const Polynomial& a, const Polynomial& b) {
  if ((NameBits(a) & NameBits(b)) != 0) return BoundsOf(Add(a, b, -1));
  return SumOf(a.range, ProductOf(b.range, Interval(-1)));
}

}  // namespace opvet::detail
