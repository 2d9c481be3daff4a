// Calls a user's predicate, converting the value only when nothing is lost.
#pragma once

#include <cstdint>
#include <optional>
#include <type_traits>

#include "opvet/checkers/verdict.hpp"
#include "opvet/core/number.hpp"
#include "opvet/core/scalar.hpp"
#include "opvet/core/traits.hpp"
#include "opvet/sizes/dim.hpp"

namespace opvet::detail {

// `noexcept` functions convert to these too.
template <typename R, typename P>
P DeduceParameter(R (*)(P));
template <typename R, typename C, typename P>
P DeduceParameter(R (C::*)(P) const);

template <typename F>
auto DeduceParameter(const F&) -> decltype(detail::DeduceParameter(&F::operator()));

/// Ill-formed for a generic or overloaded callable.
template <typename F>
using ParameterOf = Bare<decltype(detail::DeduceParameter(std::declval<const F&>()))>;

template <typename R, typename C, typename... Parameters>
void DeduceMutable(R (C::*)(Parameters...));

template <typename F>
using MutableCallOf = decltype(detail::DeduceMutable(&F::operator()));

template <typename F>
constexpr bool RequireConstCall() {
  static_assert(!kValid<MutableCallOf, F>,
                "opvet: threads may share a checker, so its function cannot be `mutable`; capture "
                "by reference what it changes");
  return !kValid<MutableCallOf, F>;
}

/// A view has this if it may stand for a `P` that exists, which need not then be copied.
template <typename View, typename P>
using OriginalOf = decltype(std::declval<const View&>().template original<P>());

template <typename To, typename From>
constexpr std::optional<To> ConvertNumber(const From& value) {
  if constexpr (std::is_same_v<From, Scalar>) {
    return value.template To<To>();
  } else {
    return ConvertExactly<To>(value);
  }
}

template <typename T>
inline constexpr bool kIsNumber = std::is_arithmetic_v<T> || std::is_same_v<T, Scalar>;

template <typename T>
constexpr bool IsUnscopedEnum() {
  if constexpr (std::is_enum_v<T>) {
    return std::is_convertible_v<T, int64_t>;
  } else {
    return false;
  }
}

template <typename Enum>
constexpr auto ToUnderlying(Enum value) {
  return static_cast<std::underlying_type_t<Enum>>(value);
}

/// Calls `function` with `value`, which is no number, as the type `P`.
template <typename P, typename F, typename T>
constexpr decltype(auto) CallAs(const F& function, const T& value) {
  if constexpr (std::is_same_v<P, T>) {
    return function(value);
  } else {
    if constexpr (kValid<OriginalOf, T, P>) {
      if (const P* original = value.template original<P>()) return function(*original);
    }
    if constexpr (std::is_convertible_v<const T&, P> || kIsString<T>) {
      const P& converted = static_cast<P>(value);
      return function(converted);
    } else {
      return function(P(std::begin(value), std::end(value)));
    }
  }
}

template <typename P, typename T>
using HoldsElementsOf =
    Requires<std::is_same_v<ElementOf<P>, ElementOf<T>> &&
             std::is_constructible_v<P, const ElementOf<T>*, const ElementOf<T>*>>;

template <typename P, typename T>
inline constexpr bool kCanPassAs = std::is_convertible_v<const T&, P> ||
                                   // NOLINTNEXTLINE(misc-redundant-expression): P may be T
                                   (kIsString<T> && kIsString<P>) || kValid<HoldsElementsOf, P, T>;

template <typename F>
constexpr bool TakesDim() {
  if constexpr (kValid<ParameterOf, F>) {
    return std::is_same_v<ParameterOf<F>, Dim>;
  } else {
    return false;
  }
}

template <typename F, typename T>
constexpr Verdict Invoke(const F& predicate, const T& value) {
  if constexpr (!RequireConstCall<F>()) {
    return Verdict::kTrue;
  } else if constexpr (std::is_same_v<T, Dim> && !TakesDim<F>()) {
    return value.is_known() ? Invoke(predicate, value.size()) : Verdict::kUnknown;
  } else if constexpr (!kValid<ParameterOf, F>) {
    return ToVerdict(static_cast<bool>(predicate(value)));
  } else if constexpr (std::is_arithmetic_v<ParameterOf<F>> && kIsNumber<T>) {
    const auto converted = ConvertNumber<ParameterOf<F>>(value);
    if (converted) return ToVerdict(static_cast<bool>(predicate(*converted)));
    return Scalar(value) == Scalar(value) ? Verdict::kFalse : Verdict::kInvalid;
  } else if constexpr (kCanPassAs<ParameterOf<F>, T>) {
    return ToVerdict(static_cast<bool>(CallAs<ParameterOf<F>>(predicate, value)));
  } else {
    static_assert(kNever<F>,
                  "opvet: the predicate's parameter cannot hold this value; for the elements of a "
                  "list, wrap the checker in opvet::Each");
    return Verdict::kTrue;
  }
}

}  // namespace opvet::detail
