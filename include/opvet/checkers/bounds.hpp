// Checkers of one number. They compare exactly across types, NaN fails them all, and a `Dim` passes
// unless it certainly fails.
#pragma once

#include <cmath>
#include <cstdint>
#include <string_view>
#include <type_traits>
#include <utility>

#include "opvet/checkers/checker.hpp"
#include "opvet/checkers/compare.hpp"
#include "opvet/checkers/stored.hpp"

namespace opvet {
namespace detail {

namespace adl_barrier {

template <Relation kRelation, typename Bound>
struct BoundChecker : Builtin<BoundChecker<kRelation, Bound>> {
  static constexpr std::string_view kCode =
      kRelation == Relation::kEqual ? code::kNotEqual : code::kOutOfRange;

  constexpr explicit BoundChecker(Bound limit) : bound(std::move(limit)) {}

  template <typename T>
  constexpr Verdict Judge(const T& value) const {
    if constexpr (kRelation == Relation::kEqual) {
      return Equals(value, bound);
    } else {
      return Holds<kRelation>(value, bound);
    }
  }

  CheckerTree ToTree() const {
    return CheckerTree(static_cast<CheckerTree::Kind>(kRelation), {ConstantTree(bound)});
  }

  Bound bound;
};

template <typename Low, typename High>
struct BetweenChecker : Builtin<BetweenChecker<Low, High>> {
  static constexpr std::string_view kCode = code::kOutOfRange;

  constexpr BetweenChecker(Low lowest, High highest)
      : low(std::move(lowest)), high(std::move(highest)) {}

  template <typename T>
  constexpr Verdict Judge(const T& value) const {
    return Both(Holds<Relation::kAtLeast>(value, low), Holds<Relation::kAtMost>(value, high));
  }

  CheckerTree ToTree() const {
    return CheckerTree(CheckerTree::kBetween, {ConstantTree(low), ConstantTree(high)});
  }

  Low low;
  High high;
};

}  // namespace adl_barrier

template <Relation kRelation, typename Bound>
constexpr auto MakeBound(const Bound& bound) {
  return BoundChecker<kRelation, Stored<Bound>>(Store(bound));
}

struct Divides {
  template <typename T, typename Divisor>
  constexpr Verdict operator()(const T& value, Divisor divisor) const {
    if constexpr (std::is_integral_v<T>) {
      return ToVerdict(divisor == 0 ? value == 0 : Magnitude(value) % Magnitude(divisor) == 0);
    } else if constexpr (kIsNumber<T>) {
      const Scalar number(value);
      if (number != number) return Verdict::kInvalid;  // NOLINT(misc-redundant-expression): NaN
      if (number.kind() <= Scalar::Kind::kInteger) return (*this)(number.magnitude(), divisor);
      const std::optional<double> real = number.To<double>();
      if (!real || !IsFinite(*real)) return Verdict::kFalse;
      const double size = *real < 0 ? -*real : *real;
      if (const auto whole = ConvertExactly<uint64_t>(size)) return (*this)(*whole, divisor);
      return ToVerdict(size > 0x1p63 && divisor != 0 &&
                       std::fmod(size, static_cast<double>(divisor)) == 0);
    } else {
      static_assert(kNever<T>,
                    "opvet: MultipleOf takes one number; for a list, wrap it in opvet::Each");
      return Verdict::kTrue;
    }
  }
};

namespace adl_barrier {

template <typename Divisor>
struct MultipleChecker : Builtin<MultipleChecker<Divisor>> {
  static_assert(kIsInteger<Divisor> || std::is_same_v<Divisor, Dim>,
                "opvet: MultipleOf takes an integer or a Dim");
  static constexpr std::string_view kCode = code::kNotMultiple;

  constexpr explicit MultipleChecker(Divisor factor) : divisor(std::move(factor)) {}

  template <typename T>
  constexpr Verdict Judge(const T& value) const {
    return WithSizes(value, divisor, CheckerTree::kMultipleOf, Divides());
  }

  CheckerTree ToTree() const {
    return CheckerTree(CheckerTree::kMultipleOf, {ConstantTree(divisor)});
  }

  Divisor divisor;
};

struct FiniteChecker : Builtin<FiniteChecker> {
  static constexpr std::string_view kCode = code::kNotFinite;

  template <typename T>
  constexpr Verdict Judge([[maybe_unused]] const T& value) const {
    if constexpr (kIsNumber<T>) {
      return ToVerdict(IsFinite(Scalar(value).real()) && IsFinite(Scalar(value).imag()));
    } else {
      static_assert(std::is_same_v<T, Dim>,
                    "opvet: Finite takes one number; for a list, wrap it in opvet::Each");
      return Verdict::kTrue;
    }
  }

  static CheckerTree ToTree() { return CheckerTree(CheckerTree::kFinite); }
};

}  // namespace adl_barrier

}  // namespace detail

/// value > bound
template <typename Bound>
constexpr auto GreaterThan(const Bound& bound) {
  return detail::MakeBound<detail::Relation::kGreater>(bound);
}

/// value >= bound
template <typename Bound>
constexpr auto AtLeast(const Bound& bound) {
  return detail::MakeBound<detail::Relation::kAtLeast>(bound);
}

/// value < bound
template <typename Bound>
constexpr auto LessThan(const Bound& bound) {
  return detail::MakeBound<detail::Relation::kLess>(bound);
}

/// value <= bound
template <typename Bound>
constexpr auto AtMost(const Bound& bound) {
  return detail::MakeBound<detail::Relation::kAtMost>(bound);
}

/// value == expected, for numbers, strings, enums, and lists of these.
template <typename T>
constexpr auto EqualTo(const T& expected) {
  return detail::MakeBound<detail::Relation::kEqual>(expected);
}

/// low <= value <= high
template <typename Low, typename High>
constexpr auto Between(const Low& low, const High& high) {
  return detail::BetweenChecker(detail::Store(low), detail::Store(high));
}

/// A whole multiple of `divisor`. Only 0 is a multiple of 0.
template <typename Divisor>
constexpr auto MultipleOf(Divisor divisor) {
  return detail::MultipleChecker<Divisor>(std::move(divisor));
}

/// Neither NaN nor an infinity.
constexpr auto Finite() { return detail::FiniteChecker(); }

}  // namespace opvet
