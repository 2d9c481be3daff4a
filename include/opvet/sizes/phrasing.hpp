// Says a set of solutions as a person would: `n <= 512`, `h % 8 == 0`, `n % 2 == 0 or n == 1`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "opvet/sizes/solutions.hpp"
#include "opvet/sizes/variable.hpp"

namespace opvet::detail {

/// Guesses a condition on `name` that has these solutions within `domain`.
class Phrasing {
 public:
  Phrasing(const Dim& name, const Solutions& solutions, Interval domain)
      : name_(name), solutions_(solutions), domain_(domain) {}

  /// Whether a guess has just the solutions of `original`, the condition that was solved.
  bool Agree(const Condition& guess, const Condition& original) const {
    const auto count_of = [this](const Condition& condition) {
      const std::optional<Solutions> found = Solutions::Of(condition, domain_);
      return found ? found->count() : -1;
    };
    return count_of(guess) == solutions_.count() &&
           count_of(guess && original) == solutions_.count();
  }

  /// Right only if the solutions follow a simple pattern.
  Condition Guess() const {
    const int64_t period = solutions_.period();
    if (solutions_.count() == 0) return ConditionParts::Constant(false);
    const Interval hull = solutions_.hull();
    if (solutions_.count() <= kMostListed) {
      const bool is_range = solutions_.count() > 1 && hull.high - hull.low < solutions_.count();
      if (is_range) return Within(hull, "1");
      return OrAnyOf(ConditionParts::Constant(false), [](int64_t) { return true; });
    }
    // The long runs make the pattern, and the values that are left are exceptions.
    int64_t shortest = period;
    for (const Interval& run : solutions_.runs()) {
      if (run.high - run.low >= kMostListed * period) shortest = kMostListed * period;
    }
    std::string residues(static_cast<size_t>(period), '0');
    Interval body(kInfinity, kMinusInfinity);
    for (const Interval& run : solutions_.runs()) {
      if (run.high - run.low < shortest) continue;
      residues[static_cast<size_t>(FloorRemainder(run.low, period))] = '1';
      body = Hull(body, run);
    }
    if (body.empty()) return Within(hull, "1");
    residues.resize((residues + residues).find(residues, 1));  // to its shortest period
    const auto is_regular = [&](int64_t value) {
      return body.contains(value) && Has(residues, value);
    };
    return OrAnyOf(Within(body, residues) && HasResidue(residues),
                   [&](int64_t value) { return !is_regular(value); });
  }

 private:
  static constexpr int64_t kMostListed = 4;

  static bool Has(const std::string& residues, int64_t value) {
    return residues[static_cast<size_t>(
               FloorRemainder(value, static_cast<int64_t>(residues.size())))] == '1';
  }

  /// The ends of `body`, where the domain has a value of these residues beyond them.
  Condition Within(Interval body, const std::string& residues) const {
    const auto continues = [&](int64_t value, int64_t step) {
      if (Magnitude(value) > Magnitude(Solutions::kHorizon - solutions_.period())) return false;
      do value += step;
      while (!Has(residues, value));
      return domain_.contains(value);
    };
    return (continues(body.low, -1) ? Condition::AtMost(body.low, name_) : Condition()) &&
           (continues(body.high, 1) ? Condition::AtMost(name_, body.high) : Condition());
  }

  /// True if there are too many to list.
  Condition HasResidue(const std::string& residues) const {
    const Dim rest = name_ % residues.size();
    const size_t first = residues.find('1');
    const size_t last = residues.rfind('1');
    if (first == last) return Condition::Equal(rest, first);
    if (residues.find('0', first) > last)
      return Condition::AtMost(first, rest) && Condition::AtMost(rest, last);
    Condition any = ConditionParts::Constant(false);
    for (size_t residue = first; residue <= last; residue = residues.find('1', residue + 1)) {
      any = std::move(any) || Condition::Equal(rest, residue);
      if (ConditionParts(any).operands.size() > size_t{kMostListed}) return {};
    }
    return any;
  }

  /// `condition`, or else one of the first few solutions that `is_listed` picks, in order.
  template <typename IsListed>
  Condition OrAnyOf(Condition condition, const IsListed& is_listed) const {
    int64_t previous = kMinusInfinity;
    for (int64_t i = 0; i < kMostListed; ++i) {
      int64_t next = kInfinity;
      for (const Interval& run : solutions_.runs()) {
        const int64_t value = run.low > previous ? run.low
                                                 : previous + solutions_.period() -
                                                       (previous - run.low) % solutions_.period();
        if (value <= run.high && is_listed(value)) next = Lesser(next, value);
      }
      if (next == kInfinity) break;
      condition = std::move(condition) || Condition::Equal(name_, previous = next);
    }
    return condition;
  }

  const Dim& name_;
  const Solutions& solutions_;
  Interval domain_;
};

/// A disjunction with each option that is about one name in its shortest form.
inline Condition Rephrased(const Condition& condition) {
  Condition any = ConditionParts::Constant(false);
  for (const Condition& option : OperandsOf(condition, ConditionParts::kOr)) {
    const HeapVector<Dim> names = NamesOf(option);
    Condition plainest = option;
    if (const auto solutions =
            names.size() == 1 ? Solutions::Of(option, BoundsOf(names[0])) : std::nullopt) {
      const Phrasing phrasing(names[0], *solutions, BoundsOf(names[0]));
      const Condition guess = phrasing.Guess();
      if (guess.ToString().size() < option.ToString().size() && phrasing.Agree(guess, option))
        plainest = guess;
    }
    any = std::move(any) || std::move(plainest);
  }
  return any;
}

}  // namespace opvet::detail
