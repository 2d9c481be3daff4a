// Compares a value with a bound, across number types, `Scalar`, `Dim` and strings.
#pragma once

#include <string>
#include <string_view>
#include <type_traits>

#include "opvet/checkers/conditions.hpp"
#include "opvet/checkers/invoke.hpp"
#include "opvet/checkers/verdict.hpp"
#include "opvet/core/number.hpp"
#include "opvet/core/scalar.hpp"
#include "opvet/sizes/dim.hpp"

namespace opvet::detail {

template <typename T>
inline constexpr bool kIsSize = std::is_same_v<T, Dim> || kIsInteger<T>;

/// Calls `judge` with the numbers in place of any `Dim`. For a named one, bounds decide the
/// relation `kind` if they can.
template <typename A, typename B, typename F>
constexpr Verdict WithSizes(const A& a, const B& b, [[maybe_unused]] CheckerTree::Kind kind,
                            const F& judge) {
  if constexpr (std::is_same_v<A, Dim>) {
    if (OPVET_LIKELY(a.is_known())) return WithSizes(a.size(), b, kind, judge);
    if constexpr (kIsSize<B>) {
      if (a.is_named() && (std::is_same_v<B, Dim> || !Dim(b).is_invalid()))
        return JudgeSizes(kind, a, b);
    }
    return a.is_invalid() ? Verdict::kInvalid : Verdict::kUnknown;
  } else if constexpr (std::is_same_v<B, Dim>) {
    if (OPVET_LIKELY(b.is_known())) return judge(a, b.size());
    if constexpr (kIsSize<A>) {
      if (b.is_named() && !Dim(a).is_invalid()) return JudgeSizes(kind, a, b);
    }
    return b.is_invalid() ? Verdict::kInvalid : Verdict::kUnknown;
  } else {
    return judge(a, b);
  }
}

template <typename T, typename Bound>
constexpr Order Compare([[maybe_unused]] const T& value, [[maybe_unused]] const Bound& bound) {
  if constexpr (std::is_floating_point_v<T> && std::is_floating_point_v<Bound>) {
    // 0.1f is meant to meet AtMost(0.1), but 0.0f is not meant to meet AtLeast(1e-50).
    return RoundsTo<T>(bound) ? CompareExactly(value, static_cast<T>(bound))
                              : CompareExactly(value, bound);
  } else if constexpr (std::is_arithmetic_v<T> && std::is_arithmetic_v<Bound>) {
    return CompareExactly(value, bound);
  } else if constexpr (kIsNumber<T> && kIsNumber<Bound>) {
    return CompareScalars(Scalar(value), Scalar(bound));
  } else if constexpr (kIsString<T> && kIsString<Bound>) {
    if (IsNullString(bound)) return Order::kUnordered;
    return CompareAlike(std::string_view(value).compare(bound), 0);
  } else if constexpr (std::is_enum_v<T> && std::is_same_v<T, Bound>) {
    return CompareAlike(value, bound);
  } else if constexpr (kIsNumber<T> && IsUnscopedEnum<Bound>()) {
    return Compare(value, ToUnderlying(bound));
  } else {
    static_assert(!kIsRange<T>,
                  "opvet: this checker takes one value; for a list, wrap it in opvet::Each");
    static_assert(kIsRange<T>, "opvet: the value and the checker's bound are of different kinds");
    return Order::kEqual;
  }
}

enum class Relation : uint8_t { kLess, kAtMost, kEqual, kAtLeast, kGreater };

template <Relation kRelation>
struct Relate {
  template <typename T, typename Bound>
  constexpr Verdict operator()(const T& value, const Bound& bound) const {
    const Order order = Compare(value, bound);
    if (order == Order::kUnordered) return Verdict::kInvalid;
    if (order == Order::kLess) return ToVerdict(kRelation < Relation::kEqual);
    if (order == Order::kGreater) return ToVerdict(kRelation > Relation::kEqual);
    return ToVerdict(kRelation != Relation::kLess && kRelation != Relation::kGreater);
  }
};

template <Relation kRelation, typename T, typename Bound>
constexpr Verdict Holds(const T& value, const Bound& bound) {
  return WithSizes(value, bound, static_cast<CheckerTree::Kind>(kRelation), Relate<kRelation>());
}

/// Equality, which lists have too, element by element.
template <typename A, typename B>
constexpr Verdict Equals(const A& a, const B& b) {
  if constexpr (kIsRange<A> && kIsRange<B>) {
    Verdict verdict = Verdict::kTrue;
    auto other = std::begin(b);
    for (const auto& element : a) {
      if (other == std::end(b)) return Verdict::kFalse;
      verdict = Both(verdict, Equals(element, *other));
      ++other;
    }
    return other == std::end(b) ? verdict : Verdict::kFalse;
  } else {
    return Holds<Relation::kEqual>(a, b);
  }
}

}  // namespace opvet::detail
