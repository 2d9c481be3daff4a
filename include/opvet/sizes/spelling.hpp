// Writes a polynomial as Python would.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "opvet/sizes/polynomial.hpp"
#include "opvet/sizes/syntax.hpp"

namespace opvet::detail {

/// A name as it stands in an expression: in backticks unless it is an identifier.
inline std::string SpellName(std::string_view name) {
  const bool is_keyword = name == "and" || name == "or" || name == "min" || name == "max";
  if (!name.empty() && NameLength(name) == name.size() && !is_keyword) return std::string(name);
  std::string quoted = "`";
  for (const char c : name) quoted.append(c == '`' ? 2 : 1, c);
  return quoted + '`';
}

/// A polynomial as a list of spelt terms.
class Spelling {
 public:
  explicit Spelling(const Polynomial& p) : constant(p.constant) {
    for (const Monomial& term : p.terms) {
      if (TakeRemainder(p, term)) return;
    }
    for (const Monomial& term : p.terms) {
      Summand& summand = summands_.emplace_back(Summand{term.coefficient, "", false});
      for (const ExpressionPtr& factor : term.factors) {
        const bool divides =
            factor->kind == Expression::kFloorDiv || factor->kind == Expression::kMod;
        const bool is_alone = term.factors.size() == 1;
        if (!summand.text.empty()) summand.text += " * ";
        summand.text += divides && !is_alone ? '(' + factor->text + ')' : factor->text;
        summand.divides = divides && is_alone;
      }
    }
  }

  /// `p` as an operand of `//` or `%`.
  static std::string Operand(const Polynomial& p) {
    const Expression* atom = p.atom();
    const bool is_tight =
        atom != nullptr && atom->kind != Expression::kFloorDiv && atom->kind != Expression::kMod;
    const std::string text = Spelling(p).ToString();
    return is_tight || (p.is_constant() && p.constant >= 0) ? text : '(' + text + ')';
  }

  /// What is added comes first, so that a minus sign leads only if it must.
  std::string ToString() const {
    std::string text = Side(1);
    const bool constant_leads = text.empty() && (constant > 0 || summands_.empty());
    if (constant_leads) text = std::to_string(constant);
    for (const Summand& summand : summands_) {
      if (summand.coefficient > 0) continue;
      text += text.empty() ? '-' + summand.ToString(true) : " - " + summand.ToString(false);
    }
    return constant_leads ? text : Plus(std::move(text), constant);
  }

  /// The sum of the terms of this sign, without their signs.
  std::string Side(int sign) const {
    std::string text;
    for (const Summand& summand : summands_) {
      if ((summand.coefficient > 0) != (sign > 0)) continue;
      text.append(text.empty() ? "" : " + ").append(summand.ToString(false));
    }
    return text;
  }

  static std::string Plus(std::string text, int64_t number) {
    if (number != 0)
      text.append(number < 0 ? " - " : " + ").append(std::to_string(Magnitude(number)));
    return text;
  }

  int64_t constant;

 private:
  struct Summand {
    std::string ToString(bool after_minus) const {
      const bool is_scaled = Magnitude(coefficient) != 1;
      const std::string factor = divides && (is_scaled || after_minus) ? '(' + text + ')' : text;
      return is_scaled ? std::to_string(Magnitude(coefficient)) + " * " + factor : factor;
    }

    int64_t coefficient;
    std::string text;
    bool divides;  // so that it needs brackets as a factor
  };

  /// The normal form has `x - d * (x // d)` for `x % d`. If `term` is the quotient of such a
  /// remainder in `p`, this spells all of `p`.
  bool TakeRemainder(const Polynomial& p, const Monomial& term) {
    const int64_t d = ConstantDivisor(SoleAtom(term));
    if (d == 0 || term.coefficient % d != 0 || p.terms.size() < 2) return false;
    const Polynomial& x = term.factors[0]->operands[0];
    const int64_t k = -term.coefficient / d;
    const Polynomial rest = Add(Add(p, FromMonomial(term), -1), x, -k);
    if (rest.fault != Polynomial::kNone ||
        rest.terms.size() + x.terms.size() + 1 != p.terms.size()) {
      return false;
    }
    *this = Spelling(rest);
    summands_.push_back({k, Operand(x) + " % " + std::to_string(d), true});
    return true;
  }

  InlineVector<Summand, 4> summands_;
};

}  // namespace opvet::detail
