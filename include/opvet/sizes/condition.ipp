#pragma once

#include <optional>
#include <string>
#include <utility>

#include "opvet/sizes/bounds.hpp"
#include "opvet/sizes/condition.hpp"
#include "opvet/sizes/spelling.hpp"

namespace opvet {
namespace detail {

/// `p` over the factors that do not change its sign. Rounding its constant down keeps `p >= 0` as
/// it was; `*is_exact` says whether that changed nothing.
inline Polynomial WithoutPositiveFactors(const Polynomial& p, bool* is_exact) {
  Monomial common{ContentOf(p)};
  if (p.constant == 0) {
    for (const ExpressionPtr& factor : CommonFactors(p)) {
      if (factor->bounds.low > 0) common.factors.push_back(factor);
    }
  }
  *is_exact = p.constant % common.coefficient == 0;
  if (common.coefficient == 1 && common.factors.empty()) return p;
  return Add(DivideTerms(p, common), FloorQuotient(p.constant, common.coefficient));
}

/// What has the sign of `p`, without its quotient if that is all it has: `x // 4 >= 2` is `x >= 8`.
inline Polynomial WithoutQuotient(const Polynomial& p) {
  const int64_t d = p.terms.size() == 1 ? ConstantDivisor(SoleAtom(p.terms[0])) : 0;
  if (d == 0 || Magnitude(p.terms[0].coefficient) != 1) return p;
  const int64_t sign = p.terms[0].coefficient;
  const Polynomial plain =
      Add(Add(sign < 0 ? d - 1 : 0, p.constant, d), p.terms[0].factors[0]->operands[0], sign);
  return plain.fault == Polynomial::kNone ? plain : p;
}

/// "a + b <= 512", of the difference `512 - a - b`.
inline std::string SpellComparison(const Dim& difference, const char* relation,
                                   const char* converse) {
  const Spelling spelling(ToPolynomial(difference));
  const std::string added = spelling.Side(1);
  const std::string taken = spelling.Side(-1);
  if (added.empty()) return taken + converse + std::to_string(spelling.constant);
  if (taken.empty()) return added + relation + std::to_string(-spelling.constant);
  if (relation != converse) return taken + converse + Spelling::Plus(added, spelling.constant);
  if (spelling.constant > 0) return Spelling::Plus(added, spelling.constant) + relation + taken;
  return added + relation + Spelling::Plus(taken, -spelling.constant);
}

OPVET_INLINE Condition MapSizes(const Condition& condition, FunctionRef<Dim(const Dim&)> map) {
  using Parts = ConditionParts;
  const Parts parts(condition);
  if (!parts.is_open()) return condition;
  if (parts.kind == Parts::kZero) return Condition::Equal(map(parts.difference), 0);
  if (parts.kind == Parts::kNonZero) return Condition::NotEqual(map(parts.difference), 0);
  if (parts.kind == Parts::kNonNegative) return Condition::AtMost(0, map(parts.difference));
  Condition mapped = Parts::Constant(parts.kind == Parts::kAnd);
  for (const Condition& operand : parts.operands) {
    mapped = parts.kind == Parts::kAnd ? std::move(mapped) && MapSizes(operand, map)
                                       : std::move(mapped) || MapSizes(operand, map);
  }
  return mapped;
}

OPVET_INLINE void VisitNames(const Condition& condition, FunctionRef<void(const Dim&)> visit) {
  const ConditionParts parts(condition);
  VisitNames(parts.difference, visit);
  for (const Condition& operand : parts.operands) VisitNames(operand, visit);
}

OPVET_INLINE Condition Negation(const Condition& condition) {
  using Parts = ConditionParts;
  const Parts parts(condition);
  if (condition.is_true() || condition.is_false()) return Parts::Constant(condition.is_false());
  if (!parts.is_open()) return condition;
  if (parts.kind == Parts::kZero) return Condition::NotEqual(parts.difference, 0);
  if (parts.kind == Parts::kNonZero) return Condition::Equal(parts.difference, 0);
  if (parts.kind == Parts::kNonNegative) return Condition::AtMost(parts.difference, -1);
  Condition negation = Parts::Constant(parts.kind == Parts::kOr);
  for (const Condition& operand : parts.operands) {
    negation = parts.kind == Parts::kOr ? std::move(negation) && Negation(operand)
                                        : std::move(negation) || Negation(operand);
  }
  return negation;
}

}  // namespace detail

OPVET_INLINE Condition Condition::Equal(const Dim& a, const Dim& b) { return Compare(kZero, a, b); }
OPVET_INLINE Condition Condition::NotEqual(const Dim& a, const Dim& b) {
  return Compare(kNonZero, a, b);
}
OPVET_INLINE Condition Condition::AtMost(const Dim& a, const Dim& b) {
  return Compare(kNonNegative, b, a);
}

OPVET_INLINE Condition Condition::MultipleOf(const Dim& a, const Dim& b) {
  if (a == 0 || b == 1) return {};
  if (b == 0) return Equal(a, 0);
  Condition divides = Equal(a % b, 0);
  if (divides.is_true()) return divides;
  return (Equal(b, 0) && Equal(a, 0)) || (NotEqual(b, 0) && std::move(divides));
}

OPVET_INLINE Condition Condition::Compare(Kind kind, const Dim& a, const Dim& b) {
  const auto decide = [kind](detail::Interval difference) {
    if (kind == kNonNegative)
      return difference.low >= 0 ? kTrue : difference.high < 0 ? kFalse : kind;
    if (difference.contains(0) && !difference.is_point()) return kind;
    return difference.contains(0) == (kind == kZero) ? kTrue : kFalse;
  };
  if (a.is_known() && b.is_known()) {
    return decide(detail::Interval(a.size() < b.size() ? -1 : a.size() > b.size() ? 1 : 0));
  }
  if ((!a.is_known() && !a.is_named()) || (!b.is_known() && !b.is_named())) return kUnknown;
  const detail::Interval apart =
      a == b ? detail::Interval(0)
             : SumOf(detail::BoundsOf(a), ProductOf(detail::BoundsOf(b), detail::Interval(-1)));
  if (const Kind quick = decide(apart); quick != kind) return quick;

  const auto [x, y] = detail::ToPolynomials(a, b);
  detail::Polynomial p = Add(x, y, -1);
  if (p.fault != detail::Polynomial::kNone) return kUnknown;
  p.range = BoundsOf(p);
  if (const Kind found = decide(p.range); found != kind) return found;
  bool is_exact = true;
  p = WithoutPositiveFactors(p, &is_exact);
  if (kind != kNonNegative && !is_exact) return kind == kZero ? kFalse : kTrue;
  if (kind == kNonNegative) p = WithoutQuotient(p);
  if (kind != kNonNegative && LeadingTerm(p).coefficient < 0) p = Scale(p, -1);
  Dim difference = ToDim(std::move(p));
  if (!difference.is_known() && !difference.is_named()) return kUnknown;
  const Kind found = decide(detail::BoundsOf(difference));
  return {found, found == kind ? std::move(difference) : Dim()};
}

OPVET_INLINE Condition Condition::Join(Kind kind, Condition a, Condition b) {
  const Kind absorbing = kind == kAnd ? kFalse : kTrue;
  if (a.kind_ == absorbing || b.kind_ == absorbing) return absorbing;
  if (a.kind_ < kUnknown || b.kind_ < kUnknown) return std::move(a.kind_ < kUnknown ? b : a);
  // Of a conjunction, the part that is known is still necessary.
  if (a.kind_ == kUnknown || b.kind_ == kUnknown) {
    return std::move((a.kind_ == kUnknown) == (kind == kAnd) ? b : a);
  }
  Condition joined = kind;
  for (Condition* side : {&a, &b}) {
    if (side == &a && a.kind_ == kind) {
      joined.operands_ = std::move(a.operands_);
      continue;
    }
    const bool is_list = side->kind_ == kind;
    for (size_t i = 0; i < (is_list ? side->operands_.size() : 1); ++i) {
      Condition& operand = is_list ? side->operands_[i] : *side;
      bool is_new = true;
      for (const Condition& earlier : joined.operands_) is_new = is_new && !earlier.IsSame(operand);
      if (is_new) joined.operands_.push_back(std::move(operand));
    }
  }
  if (joined.operands_.size() == 1) return std::move(joined.operands_[0]);
  return joined;
}

OPVET_INLINE bool Condition::IsSame(const Condition& other) const {
  bool is_same = kind_ == other.kind_ && difference_ == other.difference_ &&
                 operands_.size() == other.operands_.size();
  for (size_t i = 0; is_same && i < operands_.size(); ++i)
    is_same = operands_[i].IsSame(other.operands_[i]);
  return is_same;
}

OPVET_INLINE std::optional<bool> Condition::Holds(const detail::SizeValues& values) const {
  const Condition rest =
      detail::MapSizes(*this, [&values](const Dim& size) { return size.Substitute(values); });
  if (!rest.is_false()) return rest.is_true() ? std::optional(true) : std::nullopt;
  for (const detail::SizeValues::Entry& entry : values) {
    bool is_judged = entry.value != 0;
    detail::VisitNames(*this, [&](const Dim& name) {
      is_judged = is_judged || (name.name() == entry.name && detail::BoundsOf(name).contains(0));
    });
    if (!is_judged) return std::nullopt;
  }
  return false;
}

OPVET_INLINE std::string Condition::ToString() const {
  if (kind_ <= kUnknown) return kind_ == kTrue ? "True" : kind_ == kFalse ? "False" : "?";
  if (kind_ == kNonNegative) return detail::SpellComparison(difference_, " >= ", " <= ");
  if (kind_ < kAnd) {
    const char* relation = kind_ == kZero ? " == " : " != ";
    return detail::SpellComparison(difference_, relation, relation);
  }
  std::string text;
  for (const Condition& operand : operands_) {
    if (!text.empty()) text += kind_ == kAnd ? " and " : " or ";
    text += operand.kind_ >= kAnd ? '(' + operand.ToString() + ')' : operand.ToString();
  }
  return text;
}

}  // namespace opvet
