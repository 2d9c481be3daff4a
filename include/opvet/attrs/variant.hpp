// Reads and writes a host's variant: std::variant, boost::variant, or any with a free `visit`.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>

#include "opvet/attrs/convert.hpp"

namespace opvet::detail {

/// An empty struct, such as `std::monostate` or `boost::blank`, is a variant's way to say "unset".
template <typename T>
OPVET_ALWAYS_INLINE AttrView ViewAlternative([[maybe_unused]] const T& value) {
  if constexpr (std::is_empty_v<T>) {
    return {};
  } else {
    return AttrView(value);
  }
}

template <typename Sink>
struct AlternativeVisitor {
  using result_type = void;  // for boost::variant

  template <typename T>
  void operator()(const T& value) const {
    sink(name, ViewAlternative(value));
  }

  std::string_view name;
  Sink& sink;
};

struct IgnoreAlternative {
  using result_type = void;

  template <typename T>
  void operator()(const T& /*value*/) const {}
};

// These also accept a class that is derived from a variant. Only their types are used.
template <typename... Ts>
std::variant<Ts...>* AsStdVariant(const std::variant<Ts...>& value);
template <template <typename...> typename Variant, typename... Ts>
Variant<Ts...>* AsTemplate(const Variant<Ts...>& value);

template <typename T>
using StdVariantOf = std::remove_pointer_t<decltype(detail::AsStdVariant(std::declval<T&>()))>;
template <typename T>
using TemplateOf = std::remove_pointer_t<decltype(detail::AsTemplate(std::declval<T&>()))>;
template <typename T>
using ApplyVisitorOf =
    decltype(std::declval<const T&>().apply_visitor(std::declval<IgnoreAlternative&>()));
template <typename T>
using FreeVisitOf = decltype(visit(IgnoreAlternative(), std::declval<const T&>()));
template <typename T>
using ValuelessOf = decltype(std::declval<const T&>().valueless_by_exception());

template <typename T>
constexpr bool IsVariant() {
  // A free `visit` is tried last, as many are unconstrained and fail to compile on other types.
  if constexpr (kValid<StdVariantOf, T> || kValid<ApplyVisitorOf, T>) {
    return true;
  } else if constexpr (kIsString<T>) {
    return false;
  } else {
    return kValid<FreeVisitOf, T>;
  }
}

// Not std::visit, which may throw. A binary search is also quicker than its table of jumps, and
// each call of `sink` sees its kind at compile time.
template <size_t kFirst, size_t kEnd, typename Variant, typename Sink>
OPVET_ALWAYS_INLINE void ReadStdVariant(std::string_view name, const Variant& value, Sink& sink) {
  constexpr size_t kMiddle = (kFirst + kEnd) / 2;
  if constexpr (kFirst == kMiddle) {
    if (const auto* held = std::get_if<kFirst>(&value)) sink(name, ViewAlternative(*held));
  } else if (value.index() < kMiddle) {
    ReadStdVariant<kFirst, kMiddle>(name, value, sink);
  } else {
    ReadStdVariant<kMiddle, kEnd>(name, value, sink);
  }
}

/// Calls `sink(name, view)` with the alternative that `value` holds, if it holds one.
template <typename T, typename Sink>
OPVET_ALWAYS_INLINE void ReadVariant(std::string_view name, const T& value, Sink& sink) {
  if constexpr (kValid<StdVariantOf, T>) {
    using Variant = StdVariantOf<T>;
    ReadStdVariant<0, std::variant_size_v<Variant>, Variant>(name, value, sink);
  } else if constexpr (kValid<ApplyVisitorOf, T>) {
    AlternativeVisitor<Sink> visitor{name, sink};
    value.apply_visitor(visitor);
  } else {
    if constexpr (kValid<ValuelessOf, T>) {
      if (value.valueless_by_exception()) return;
    }
    visit(AlternativeVisitor<Sink>{name, sink}, value);
  }
}

/// `Variant<Ts...>*` for a type that is or derives from such a variant; `void*` if its alternatives
/// are not known.
template <typename T>
constexpr auto FindVariantTemplate() {
  if constexpr (kValid<StdVariantOf, T>) {
    return static_cast<StdVariantOf<T>*>(nullptr);
  } else if constexpr (kValid<TemplateOf, T>) {
    return static_cast<TemplateOf<T>*>(nullptr);
  } else {
    return static_cast<void*>(nullptr);
  }
}

template <typename T>
using VariantTemplateOf = std::remove_pointer_t<decltype(FindVariantTemplate<T>())>;

/// An alternative that borrows would dangle.
template <typename T>
constexpr bool IsWritable() {
  if constexpr (kAttrType<T>.is_list) {
    return kIsFillable<T> && IsWritable<ElementOf<T>>();
  } else {
    return std::is_copy_constructible_v<T> && !std::is_empty_v<T> && !kIsAbsence<T> &&
           !BorrowsText<T>();
  }
}

/// The index of the type that holds `value` best: its own type, else one of its kind, else any.
/// `count` if there is none. A null type is skipped.
size_t ChooseAlternative(const AttrView& value, const AttrType* const* types, size_t count);

template <typename Variant, typename Index, typename T>
using EmplaceOf =
    decltype(std::declval<Variant&>().template emplace<Index::value>(std::declval<T>()));

/// Sets the entries of a map of variants.
template <typename Variant>
class VariantWriter;

template <template <typename...> typename Variant, typename... Ts>
class VariantWriter<Variant<Ts...>> {
 public:
  static bool CanWrite(const AttrView& value) { return Choose(value) != sizeof...(Ts); }

  /// Does nothing unless `CanWrite(value)`.
  template <typename Map>
  static void Write(Map* map, const std::string& name, const AttrView& value) {
    WriteAt(Choose(value), map, name, value, std::index_sequence_for<Ts...>());
  }

 private:
  static size_t Choose(const AttrView& value) {
    static constexpr const AttrType* kTypes[] = {(IsWritable<Ts>() ? &kAttrType<Ts> : nullptr)...};
    return ChooseAlternative(value, kTypes, sizeof...(Ts));
  }

  template <typename Map, size_t... kIndices>
  static void WriteAt(size_t index, Map* map, const std::string& name, const AttrView& value,
                      std::index_sequence<kIndices...> /*indices*/) {
    (WriteIf<kIndices, Ts>(index == kIndices, map, name, value), ...);
  }

  template <size_t kIndex, typename T, typename Map>
  static void WriteIf([[maybe_unused]] bool chosen, [[maybe_unused]] Map* map,
                      [[maybe_unused]] const std::string& name,
                      [[maybe_unused]] const AttrView& value) {
    if constexpr (IsWritable<T>()) {
      if (!chosen) return;
      Variant<Ts...>& entry = (*map)[name];
      if constexpr (kValid<EmplaceOf, Variant<Ts...>, std::integral_constant<size_t, kIndex>, T>) {
        entry.template emplace<kIndex>(Convert<T>(value));
      } else {
        entry = Variant<Ts...>(Convert<T>(value));
      }
    }
  }
};

}  // namespace opvet::detail

#ifndef OPVET_COMPILED
#include "opvet/attrs/variant.ipp"
#endif
