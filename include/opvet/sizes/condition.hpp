#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "opvet/core/config.hpp"
#include "opvet/core/format.hpp"
#include "opvet/core/inline_vector.hpp"
#include "opvet/sizes/dim.hpp"

namespace opvet {
namespace detail {
struct ConditionParts;
}

/// A statement about sizes, which is true, is false, or depends on their values. One about an
/// unknown size can be neither proved nor refuted.
class Condition {
 public:
  /// True.
  Condition() = default;

  static Condition Equal(const Dim& a, const Dim& b);
  static Condition NotEqual(const Dim& a, const Dim& b);
  static Condition AtMost(const Dim& a, const Dim& b);

  /// `a` is a whole multiple of `b`. Only 0 is a multiple of 0.
  static Condition MultipleOf(const Dim& a, const Dim& b);

  friend Condition operator&&(Condition a, Condition b) {
    return Join(kAnd, std::move(a), std::move(b));
  }
  friend Condition operator||(Condition a, Condition b) {
    return Join(kOr, std::move(a), std::move(b));
  }

  /// Whether that is certain, by the bounds of the names.
  bool is_true() const { return kind_ == kTrue; }
  bool is_false() const { return kind_ == kFalse; }

  /// Empty if it depends on a name that has no value. It is never false of an empty input that it
  /// was not made for: a 0 for a name that it lacks, or whose bounds exclude that.
  std::optional<bool> Holds(const detail::SizeValues& values) const;

  /// In Python's syntax: "h % 8 == 0", "a == b or a == 1".
  std::string ToString() const;

 private:
  friend struct detail::ConditionParts;

  enum Kind : uint8_t { kTrue, kFalse, kUnknown, kZero, kNonZero, kNonNegative, kAnd, kOr };

  Condition(Kind kind, Dim difference = {}) : kind_(kind), difference_(std::move(difference)) {}

  /// Compares `a - b` with 0.
  static Condition Compare(Kind kind, const Dim& a, const Dim& b);
  static Condition Join(Kind kind, Condition a, Condition b);
  bool IsSame(const Condition& other) const;

  Kind kind_ = kTrue;
  Dim difference_;  // of a comparison
  detail::HeapVector<Condition> operands_;
};

namespace detail {

/// A condition as a tree.
struct ConditionParts {
  static constexpr Condition::Kind kZero = Condition::kZero;
  static constexpr Condition::Kind kNonZero = Condition::kNonZero;
  static constexpr Condition::Kind kNonNegative = Condition::kNonNegative;
  static constexpr Condition::Kind kAnd = Condition::kAnd;
  static constexpr Condition::Kind kOr = Condition::kOr;

  explicit ConditionParts(const Condition& whole)
      : kind(whole.kind_), difference(whole.difference_), operands(whole.operands_) {}

  static Condition Constant(bool is_true) { return is_true ? Condition::kTrue : Condition::kFalse; }
  static Condition Unknown() { return Condition::kUnknown; }

  /// Whether it depends on named sizes.
  bool is_open() const { return kind > Condition::kUnknown; }

  Condition::Kind kind;
  const Dim& difference;  ///< what a comparison compares with 0
  const HeapVector<Condition>& operands;
};

/// The condition with each comparison's difference replaced by `map(difference)`.
Condition MapSizes(const Condition& condition, FunctionRef<Dim(const Dim&)> map);

/// Visits each occurrence of a name.
void VisitNames(const Condition& condition, FunctionRef<void(const Dim&)> visit);

/// The opposite of what the condition says as it is written.
Condition Negation(const Condition& condition);

}  // namespace detail
}  // namespace opvet

OPVET_DETAIL_PRINTABLE(Condition);

#ifndef OPVET_COMPILED
#include "opvet/sizes/condition.ipp"
#endif
