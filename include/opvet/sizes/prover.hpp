// Proves that no sizes meet a condition. It may fail to, but is never wrong.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include "opvet/sizes/solutions.hpp"
#include "opvet/sizes/variable.hpp"

namespace opvet::detail {

class Prover {
 public:
  /// Requires that each name has the same bounds throughout.
  bool Refutes(const Condition& condition) {
    if (!ConditionParts(condition).is_open() || --steps_left_ < 0) return condition.is_false();
    const HeapVector<Condition> parts = OperandsOf(condition, ConditionParts::kAnd);
    if (const std::optional<Condition> next = Narrow(condition, parts)) return Refutes(*next);
    for (const Condition& part : parts) {
      if (const std::optional<Condition> next = Eliminate(condition, part)) return Refutes(*next);
    }
    return RefutesEachCase(parts);
  }

 private:
  /// Solves for each variable. Gives false if one has no solution, and otherwise the condition with
  /// a name narrowed to its solutions, if any can be.
  static std::optional<Condition> Narrow(const Condition& whole,
                                         const HeapVector<Condition>& parts) {
    HeapVector<Isolated> groups;
    for (const Condition& part : parts) {
      std::optional<Isolated> isolated = Isolate(part);
      if (!isolated) continue;
      Isolated* group = groups.begin();
      while (group != groups.end() && group->variable != isolated->variable) ++group;
      if (group == groups.end()) {
        groups.push_back(std::move(*isolated));
      } else {
        group->condition = std::move(group->condition) && std::move(isolated->condition);
      }
    }
    for (const auto& [variable, name, condition] : groups) {
      const std::optional<Solutions> solutions = Solutions::Of(condition, BoundsOf(name));
      if (!solutions) continue;
      if (solutions->count() == 0) return ConditionParts::Constant(false);
      const Interval hull = solutions->hull();
      const int64_t stride = solutions->stride();
      if (name != variable || IsInfinite(hull.low) || (hull == BoundsOf(name) && stride == 1))
        continue;
      if (stride == 0) return Substituted(whole, name, hull.low);
      const int64_t last = IsInfinite(hull.high) ? kInfinity : (hull.high - hull.low) / stride;
      return Substituted(whole, name, Dim::Bounded(name.name(), 0, last) * stride + hull.low);
    }
    return std::nullopt;
  }

  /// The condition without a name that `part` equates with an expression in the others.
  static std::optional<Condition> Eliminate(const Condition& whole, const Condition& part) {
    const ConditionParts parts(part);
    if (parts.kind != ConditionParts::kZero) return std::nullopt;
    const Polynomial difference = ToPolynomial(parts.difference);
    for (const Monomial& term : difference.terms) {
      const Expression* atom = SoleAtom(term);
      if (atom == nullptr || atom->kind != Expression::kName || Magnitude(term.coefficient) != 1)
        continue;
      const Polynomial rest = Add(difference, FromMonomial(term), -1);
      if ((NameBits(rest) & atom->name_bits) != 0) continue;
      const Dim value = ToDim(Scale(rest, -term.coefficient));
      Condition next = Substituted(whole, DimOf(*atom), value);
      if (!IsInfinite(atom->bounds.low)) next = next && Condition::AtMost(atom->bounds.low, value);
      if (!IsInfinite(atom->bounds.high))
        next = next && Condition::AtMost(value, atom->bounds.high);
      return next;
    }
    return std::nullopt;
  }

  /// Splits the first disjunction.
  bool RefutesEachCase(const HeapVector<Condition>& parts) {
    const Condition* disjunction = nullptr;
    Condition rest;
    for (const Condition& part : parts) {
      if (disjunction == nullptr && ConditionParts(part).kind == ConditionParts::kOr) {
        disjunction = &part;
      } else {
        rest = std::move(rest) && part;
      }
    }
    if (disjunction == nullptr) return false;
    for (const Condition& option : ConditionParts(*disjunction).operands) {
      if (!Refutes(option && rest)) return false;
    }
    return true;
  }

  int steps_left_ = 48;
};

inline bool IsRefuted(const Condition& condition) { return Prover().Refutes(condition); }

}  // namespace opvet::detail
