// Type classification shared by every layer.
#pragma once

#include <iterator>
#include <string_view>
#include <type_traits>
#include <utility>

namespace opvet::detail {

template <typename T>
using Bare = std::remove_cv_t<std::remove_reference_t<T>>;

template <bool kCondition>
using Requires = std::enable_if_t<kCondition, int>;

/// Lets a `static_assert` fire only in the branch that is instantiated.
template <typename...>
inline constexpr bool kNever = false;

template <typename Void, template <typename...> typename Expression, typename... Args>
inline constexpr bool kDetected = false;
template <template <typename...> typename Expression, typename... Args>
inline constexpr bool kDetected<std::void_t<Expression<Args...>>, Expression, Args...> = true;

/// Whether `Expression<Args...>` is well-formed.
template <template <typename...> typename Expression, typename... Args>
inline constexpr bool kValid = kDetected<void, Expression, Args...>;

template <typename T>
inline constexpr bool kIsInteger = std::is_integral_v<T> && !std::is_same_v<T, bool>;

template <typename T>
inline constexpr bool kIsString =
    std::is_convertible_v<const T&, std::string_view> && !std::is_null_pointer_v<T>;

namespace adl_barrier {
struct StoredCString;
}

/// True for a null `const char*`, which no `std::string_view` may be made of, and for a copy of
/// one.
template <typename T>
constexpr bool IsNullString([[maybe_unused]] const T& value) {
  if constexpr (kIsString<T> && std::is_pointer_v<T>) {
    return value == nullptr;
  } else if constexpr (std::is_same_v<T, adl_barrier::StoredCString>) {
    return value.is_null;
  } else {
    return false;
  }
}

template <typename Range>
using AsBoolRange = Requires<std::is_same_v<typename Range::value_type, bool>>;

/// libc++'s `std::vector<bool>` gives a proxy for an element even where it is const.
template <typename Range>
using ElementOf = std::conditional_t<kValid<AsBoolRange, Bare<Range>>, bool,
                                     Bare<decltype(*std::begin(std::declval<const Range&>()))>>;

/// A string is one value, not a range of characters.
template <typename T>
inline constexpr bool kIsRange = kValid<ElementOf, T> && !kIsString<T>;

template <typename Range>
using IteratorOf = decltype(std::begin(std::declval<const Range&>()));

template <typename Iterator>
using AsForwardIterator =
    Requires<std::is_lvalue_reference_v<decltype(*std::declval<Iterator&>())> &&
             std::is_base_of_v<std::forward_iterator_tag,
                               typename std::iterator_traits<Iterator>::iterator_category>>;

/// False for a range, such as a transforming view, whose elements may die as its iterator advances.
template <typename Range>
inline constexpr bool kHoldsElements = kValid<AsForwardIterator, IteratorOf<Range>>;

template <typename Range>
using ContiguousElementOf = Bare<decltype((void)std::size(std::declval<const Range&>()),
                                          *std::data(std::declval<const Range&>()))>;

template <typename Range, typename Element = ContiguousElementOf<Range>>
using WideIntegerRange =
    Requires<kIsInteger<Element> && (sizeof(Element) == 4 || sizeof(Element) == 8)>;
template <typename Range>
using AsIntegerRange = WideIntegerRange<Range>;

/// A contiguous range of 32- or 64-bit integers.
template <typename T>
inline constexpr bool kIsIntegerRange = kValid<AsIntegerRange, T>;

template <typename T>
using ToStringOf = decltype(std::declval<const T&>().ToString());

}  // namespace opvet::detail
