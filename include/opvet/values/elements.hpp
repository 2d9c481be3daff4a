// Checks of each element of a tensor.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

#include "opvet/checkers/bounds.hpp"
#include "opvet/checkers/logic.hpp"
#include "opvet/values/decode.hpp"
#include "opvet/values/floats.hpp"
#include "opvet/values/summarize.hpp"

namespace opvet {
namespace detail {

/// "x[1, 2]" for a position in row-major order; a scalar is just "x".
OPVET_COLD std::string ElementName(std::string_view subject, const Shape& shape, int64_t position);

/// "; 3 of 8 elements fail".
OPVET_COLD std::string FailureShare(int64_t failed, int64_t count);

/// Appends `words` to each message.
OPVET_COLD Report Extended(Report report, std::string_view words);

/// The elements that a check refused.
template <typename T>
struct Failures {
  int64_t count = 0;
  int64_t position = 0;  ///< of the first failure
  T value{};
};

enum class Search : uint8_t { kFirst, kAll };

/// Requires `CheckReadable`.
template <typename T, typename Accept>
Failures<T> FindFailures(const TensorView& tensor, const Accept& accept, Search search) {
  Failures<T> failures;
  for (Decoder<T> batch(tensor); batch.Next();) {
    for (size_t i = 0; i < batch.size(); ++i) {
      if (OPVET_LIKELY(accept(batch[i])) || failures.count++ > 0) continue;
      failures.position = batch.position() + static_cast<int64_t>(i);
      failures.value = batch[i];
      if (search == Search::kFirst) return failures;
    }
  }
  return failures;
}

/// True if `C` accepts an interval: every number between two that it accepts.
template <typename C>
inline constexpr bool kIsInterval = std::is_same_v<C, FiniteChecker>;
template <Relation kRelation, typename Bound>
inline constexpr bool kIsInterval<BoundChecker<kRelation, Bound>> = true;
template <typename Low, typename High>
inline constexpr bool kIsInterval<BetweenChecker<Low, High>> = true;
template <typename Left, typename Right>
inline constexpr bool kIsInterval<AndChecker<Left, Right>> =
    kIsInterval<Left> && kIsInterval<Right>;

/// Requires `CheckReadable` and `StandardFloatMode`.
template <typename C>
OPVET_NOINLINE Report CheckElements(std::string_view subject, const TensorView& tensor,
                                    const C& checker) {
  return VisitElementType(tensor.dtype(), [&](auto zero) {
    using T = decltype(zero);
    const auto passes = [&checker](const T& value) { return Passes(checker, value); };
    if constexpr (kIsInterval<C>) {
      // Fast path: only the min and max need checking, and they are found at memory speed.
      const Statistics found = Summarize(tensor);
      if (found.min && found.finite_count == found.count && passes(*found.min->To<T>()) &&
          passes(*found.max->To<T>())) {
        return Report();
      }
    }
    const Failures<T> failures = FindFailures<T>(tensor, passes, Search::kAll);
    if (failures.count == 0) return Report();
    const std::string element = ElementName(subject, tensor.shape(), failures.position);
    return Extended(Explain(checker, element, failures.value),
                    FailureShare(failures.count, CountOf(tensor)));
  });
}

/// Requires `CheckReadable`.
bool AllFinite(const TensorView& tensor, Path path = FastestPath());

/// An element that a message names.
struct Culprit {
  std::string name;  ///< "x[1, 2]"
  std::string value;
};

/// The first element, in row-major order, for which `is_culprit` holds. Requires that there is one.
template <typename Predicate>
OPVET_COLD Culprit FindCulprit(std::string_view subject, const TensorView& tensor,
                               const Predicate& is_culprit) {
  return VisitAnyElementType(tensor.dtype(), [&](auto zero) {
    const auto accept = [&is_culprit](const auto& element) { return !is_culprit(element); };
    const auto first = FindFailures<decltype(zero)>(tensor, accept, Search::kFirst);
    return Culprit{ElementName(subject, tensor.shape(), first.position), ShowDecoded(first.value)};
  });
}

/// The first element of at least this category. Requires that there is one.
OPVET_COLD Culprit FindNonFinite(std::string_view subject, const TensorView& tensor,
                                 Category least);

/// " (1 nan, 2 infinite)".
OPVET_COLD std::string NonFiniteShare(int64_t nan, int64_t infinite);

/// Reports the first non-finite element. Requires that `found` counts at least one.
OPVET_COLD Report NotFinite(std::string_view subject, const TensorView& tensor,
                            const Statistics& found);

}  // namespace detail

/// Refuses NaNs and infinities. The error's subject is the first, in row-major order.
Report ValidateFinite(std::string_view subject, const TensorView& tensor);

/// Applies a checker to each element, as a `bool`, an `int64_t`, a `uint64_t`, a `double`, or for
/// any narrower floating type a `float`. The error's subject is the first that fails: `ids[2]`.
/// Of a complex tensor, only `Finite()` can be asked.
template <typename C>
Report ValidateElements([[maybe_unused]] std::string_view subject,
                        [[maybe_unused]] const TensorView& tensor,
                        [[maybe_unused]] const C& checker) {
  if constexpr (std::is_same_v<C, detail::FiniteChecker>) {
    return ValidateFinite(subject, tensor);
  } else if constexpr (detail::RequireChecker<C>()) {
    OPVET_RETURN_IF_ERROR(detail::CheckReadable(subject, tensor));
    OPVET_RETURN_IF_ERROR(detail::CheckReal(subject, tensor.dtype(), "a checker"));
    const detail::StandardFloatMode mode;
    return detail::CheckElements(subject, tensor, checker);
  } else {
    return {};
  }
}

}  // namespace opvet

#ifndef OPVET_COMPILED
#include "opvet/values/elements.ipp"
#endif
