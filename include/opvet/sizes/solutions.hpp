// Solves a condition in one name exactly. Sums, extremes and quotients by numbers are piecewise
// linear along each residue class of some period, so a few evaluations cover a whole class.
#pragma once

#include <cstdint>
#include <optional>

#include "opvet/sizes/condition.hpp"
#include "opvet/sizes/polynomial.hpp"

namespace opvet::detail {

/// Evaluates a condition at one value of its name, and finds how many periods on its answer lasts.
class LinearTrace {
 public:
  LinearTrace(int64_t at, int64_t period) : name_{at, period} {}

  bool Holds(const Condition& condition) {
    const ConditionParts parts(condition);
    if (!parts.is_open()) return !condition.is_false();
    if (parts.operands.empty()) {
      const Line difference = Evaluate(*ExpressionOf(parts.difference));
      if (parts.kind == ConditionParts::kNonNegative) return IsNonNegative(difference);
      const bool is_zero = IsNonNegative(difference) && IsNonNegative(Plus({}, difference, -1));
      return is_zero == (parts.kind == ConditionParts::kZero);
    }
    const bool decisive = parts.kind == ConditionParts::kOr;
    for (const Condition& operand : parts.operands) {
      if (Holds(operand) == decisive) return decisive;
    }
    return !decisive;
  }

  /// False after overflow or division by zero.
  bool ok() const { return ok_; }
  int64_t steps() const { return steps_; }

 private:
  struct Line {
    int64_t value = 0;
    int64_t slope = 0;  // for each period
  };

  Line Plus(Line a, Line b, int64_t scale) {
    ok_ = ok_ && AddProduct(b.value, scale, &a.value) && AddProduct(b.slope, scale, &a.slope);
    return ok_ ? a : Line();
  }

  Line Times(Line a, Line b) {
    if (a.slope != 0 && b.slope != 0) steps_ = 0;
    return a.slope == 0 ? Plus({}, b, a.value) : Plus({}, a, b.value);
  }

  Line Over(Line a, Line b) {
    ok_ = ok_ && b.value != 0;
    if (!ok_) return {};
    if (b.slope != 0 || a.slope % b.value != 0) steps_ = 0;
    return {FloorDiv(a.value, b.value).size(), a.slope / b.value};
  }

  bool IsNonNegative(Line line) {
    if (line.value >= 0 && line.slope < 0) steps_ = Lesser(steps_, line.value / -line.slope);
    if (line.value < 0 && line.slope > 0) steps_ = Lesser(steps_, (-line.value - 1) / line.slope);
    return line.value >= 0;
  }

  Line Evaluate(const Polynomial& p) {
    Line sum = Plus({}, {p.constant}, 1);
    for (const Monomial& term : p.terms) {
      Line product{1};
      for (const ExpressionPtr& factor : term.factors) product = Times(product, Evaluate(*factor));
      sum = Plus(sum, product, term.coefficient);
    }
    return sum;
  }

  Line Evaluate(const Expression& expression) {
    if (expression.kind == Expression::kName) return name_;
    Line a = Evaluate(expression.operands[0]);
    for (size_t i = 1; i < expression.operands.size(); ++i) {
      const Line b = Evaluate(expression.operands[i]);
      if (expression.kind == Expression::kFloorDiv) return Over(a, b);
      if (expression.kind == Expression::kMod) return Plus(a, Times(Over(a, b), b), -1);
      if (IsNonNegative(Plus(a, b, -1)) == (expression.kind == Expression::kMin)) a = b;
    }
    return a;
  }

  Line name_;
  int64_t steps_ = kInfinity;
  bool ok_ = true;
};

/// The values of a name that meet a condition.
class Solutions {
 public:
  /// No size is taken to be further from 0, so that the solutions can be counted.
  static constexpr int64_t kHorizon = int64_t{1} << 60U;

  /// Requires a condition with at most one name. Empty if it takes too long.
  static std::optional<Solutions> Of(const Condition& condition, Interval domain) {
    domain = Intersection(domain, {-kHorizon, kHorizon});
    Solutions solutions(PeriodOf(condition));
    if (solutions.period_ > kMaxPeriod) {
      if (domain.high - domain.low > kMaxPeriod) return std::nullopt;
      solutions.period_ = 1;
    }
    const int64_t period = solutions.period_;
    int64_t budget = 8 * period + kMaxPeriod;
    for (int64_t first = domain.low; first < domain.low + period; ++first) {
      for (int64_t at = first; at <= domain.high;) {
        LinearTrace trace(at, period);
        const bool holds = trace.Holds(condition);
        if (!trace.ok() || --budget < 0) return std::nullopt;
        const int64_t last = at + Lesser(trace.steps(), (domain.high - at) / period) * period;
        if (holds) solutions.Add({at, last});
        at = last + period;
      }
    }
    return solutions;
  }

  /// Each run is every `period()`th value of an interval.
  const HeapVector<Interval>& runs() const { return runs_; }
  int64_t period() const { return period_; }
  int64_t count() const { return count_; }

  /// Infinite where they reach the horizon. Requires a solution, as does `stride`.
  Interval hull() const {
    Interval hull = runs_[0];
    for (const Interval& run : runs_) hull = Hull(hull, run);
    return {hull.low < period_ - kHorizon ? kMinusInfinity : hull.low,
            hull.high > kHorizon - period_ ? kInfinity : hull.high};
  }

  /// The greatest number that divides all their differences; 0 for one solution.
  int64_t stride() const {
    int64_t stride = 0;
    for (const Interval& run : runs_) {
      stride = Gcd(Gcd(stride, run.low - runs_[0].low), run.is_point() ? 0 : period_);
    }
    return stride;
  }

 private:
  static constexpr int64_t kMaxPeriod = 1024;

  explicit Solutions(int64_t period) : period_(period) {}

  void Add(Interval run) {
    count_ += (run.high - run.low) / period_ + 1;
    if (!runs_.empty() && runs_.back().high + period_ == run.low) {
      runs_.back().high = run.high;
    } else {
      runs_.push_back(run);
    }
  }

  /// Any result past `kMaxPeriod` is just that.
  static int64_t CommonPeriod(int64_t a, int64_t b) {
    return Lesser(a / Gcd(a, b) * b, kMaxPeriod + 1);
  }

  static int64_t PeriodOf(const Expression& expression) {
    int64_t period = 1;
    for (const Polynomial& operand : expression.operands) {
      for (const Monomial& term : operand.terms) {
        int unbounded = 0;  // a product of two such factors is nowhere linear
        for (const ExpressionPtr& factor : term.factors) {
          unbounded += IsInfinite(factor->bounds.low) || IsInfinite(factor->bounds.high) ? 1 : 0;
          period = CommonPeriod(period, unbounded < 2 ? PeriodOf(*factor) : kMaxPeriod + 1);
        }
      }
    }
    if (expression.kind != Expression::kFloorDiv && expression.kind != Expression::kMod)
      return period;
    const int64_t divisor = ConstantDivisor(&expression);
    return divisor == 0 ? kMaxPeriod + 1 : Lesser(SaturatingMul(period, divisor), kMaxPeriod + 1);
  }

  static int64_t PeriodOf(const Condition& condition) {
    const ConditionParts parts(condition);
    int64_t period = parts.difference.is_named() ? PeriodOf(*ExpressionOf(parts.difference)) : 1;
    for (const Condition& operand : parts.operands)
      period = CommonPeriod(period, PeriodOf(operand));
    return period;
  }

  HeapVector<Interval> runs_;
  int64_t period_;
  int64_t count_ = 0;
};

}  // namespace opvet::detail
