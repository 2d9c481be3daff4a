#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "opvet/sizes/algebra.hpp"
#include "opvet/sizes/dim.hpp"

namespace opvet {
namespace detail {

OPVET_INLINE Polynomial ToPolynomial(const Dim& size) {
  if (size.is_named()) return FromExpression(*ExpressionOf(size));
  if (size.is_known()) return size.size();
  return Polynomial(size.is_invalid() ? Polynomial::kInvalid : Polynomial::kUnknown);
}

OPVET_INLINE Dim ToDim(Polynomial p) {
  if (p.fault != Polynomial::kNone) return p.fault == Polynomial::kInvalid ? Dim::Invalid() : Dim();
  if (p.is_constant()) return p.constant;
  const Interval bounds = p.range = BoundsOf(p);
  const Expression* atom = p.atom();
  if (atom != nullptr && atom->bounds == bounds) return DimOf(*atom);
  if (atom != nullptr && atom->kind == Expression::kName)
    return DimOf(*MakeName(atom->name(), bounds));
  if (bounds.is_point()) return bounds.low;
  if (atom != nullptr) return ToDim(MakeAtom(atom->kind, atom->operands, atom->text, bounds));
  Expression sum{0, Expression::kSum, bounds, NameBits(p), Spelling(p).ToString(), {}, {}};
  if (sum.text.size() > kMaxExpressionBytes) return {};
  sum.operands.push_back(std::move(p));
  return DimOf(*ExpressionPtr(new Expression(std::move(sum))));
}

OPVET_INLINE void VisitNames(const Dim& size, FunctionRef<void(const Dim&)> visit) {
  if (!size.is_named()) return;
  VisitNames(*ExpressionOf(size), [visit](const Expression& name) { visit(DimOf(name)); });
}

OPVET_INLINE Dim ReplaceNames(const Dim& size, FunctionRef<Dim(const Dim&)> replace) {
  if (!size.is_named()) return size;
  if (IsPlainName(size)) return replace(size);
  const auto each = [replace](const Expression& name) {
    return ToPolynomial(replace(DimOf(name)));
  };
  return ToDim(Rewriter{each, [](Polynomial* /*sum*/) {}}.Rewrite(*ExpressionOf(size)));
}

/// `size`, with each name's bounds narrowed by those that it has in `other`. Invalid if no value is
/// within both.
inline Dim ShareBounds(const Dim& size, const Dim& other) {
  const auto narrowed = [&other](const Expression& name) {
    Interval bounds = name.bounds;
    VisitNames(*ExpressionOf(other), [&](const Expression& namesake) {
      if (namesake.bounds != bounds && namesake.text == name.text) {
        bounds = Intersection(bounds, namesake.bounds);
      }
    });
    return bounds;
  };
  bool changes = false;
  VisitNames(*ExpressionOf(size),
             [&](const Expression& name) { changes = changes || narrowed(name) != name.bounds; });
  if (!changes) return size;
  return ReplaceNames(size, [&](const Dim& name) {
    const Interval bounds = narrowed(*ExpressionOf(name));
    return Dim::Bounded(name.name(), bounds.low, bounds.high);
  });
}

OPVET_INLINE std::pair<Polynomial, Polynomial> ToPolynomials(const Dim& a, const Dim& b) {
  if (!a.is_named() || !b.is_named() ||
      (ExpressionOf(a)->name_bits & ExpressionOf(b)->name_bits) == 0) {
    return {ToPolynomial(a), ToPolynomial(b)};
  }
  return {ToPolynomial(ShareBounds(a, b)), ToPolynomial(ShareBounds(b, a))};
}

OPVET_NOINLINE OPVET_INLINE Dim ComputeGeneral(Operation operation, const Dim& a, const Dim& b) {
  const bool divides = operation == Operation::kFloorDivide || operation == Operation::kModulo;
  if (a.is_invalid() || b.is_invalid() || (divides && b == 0)) return Dim::Invalid();
  if (operation == Operation::kMultiply && (a == 0 || b == 0)) return 0;
  const auto [x, y] = ToPolynomials(a, b);
  switch (operation) {
    case Operation::kAdd:
      return ToDim(Add(x, y));
    case Operation::kSubtract:
      return ToDim(Add(x, y, -1));
    case Operation::kMultiply:
      return ToDim(Multiply(x, y));
    case Operation::kFloorDivide:
      return ToDim(Quotient(x, y));
    case Operation::kModulo:
      return ToDim(Remainder(x, y));
    default:
      return ToDim(Extreme(operation == Operation::kMin ? Expression::kMin : Expression::kMax)
                       .Add(x)
                       .Add(y)
                       .Finish());
  }
}

OPVET_INLINE void adl_barrier::SizeValues::Add(std::string_view name, const Dim& value) {
  entries_.Add(Entry{name, value});
}

OPVET_INLINE const Dim* adl_barrier::SizeValues::Find(std::string_view name) const {
  const Entry* entry = entries_.Find(name);
  return entry == nullptr ? nullptr : &entry->value;
}

}  // namespace detail

OPVET_NOINLINE OPVET_INLINE Dim Dim::Bounded(std::string_view name, int64_t low, int64_t high) {
  return low > high ? Invalid() : detail::DimOf(*detail::MakeName(name, {low, high}));
}

OPVET_INLINE Dim Dim::Substitute(const detail::SizeValues& values) const {
  return detail::ReplaceNames(*this, [&values](const Dim& name) {
    const Dim* value = values.Find(name.name());
    return value != nullptr ? *value : name;
  });
}

OPVET_INLINE std::vector<std::string> Dim::names() const {
  detail::KeyedList<std::string_view> seen;
  std::vector<std::string> names;
  detail::VisitNames(*this, [&](const Dim& name) {
    if (seen.AddIsNew(name.name())) names.emplace_back(name.name());
  });
  return names;
}

OPVET_INLINE std::string Dim::ToString() const {
  if (is_known()) return std::to_string(size_);
  if (is_invalid()) return tag_ == kPastInt64 ? ">=2^63" : "invalid";
  if (!is_named()) return "?";
  const size_t limit = detail::IsPlainName(*this) ? detail::kMaxValueBytes : detail::kMaxNameBytes;
  return detail::Escape(detail::Shorten(name(), limit));
}

}  // namespace opvet
