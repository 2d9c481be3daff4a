#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>

#include "opvet/attrs/attr_value.hpp"
#include "opvet/attrs/convert.hpp"

namespace opvet {

/// Specialise this for a host's attribute container; a map from strings to a `std::variant` needs
/// no specialisation. Members are static. To be read, it has one of
///
///     template <typename Visit> void ForEach(const Host&, Visit&& visit);  // visit(name, value)
///     std::optional<Value> Find(const Host&, const std::string& name, const AttrType& wanted);
///
/// where a value is an `AttrView` of something that outlives the check, or else an `AttrValue`.
/// Only `ForEach` lets undeclared names be found. A container that may be no map at all can refuse
/// to be read with `Report Validate(const Host&)`. To be normalized, it also has
///
///     void Set(Host*, const std::string& name, const AttrValue& value);
///     bool CanSet(const AttrView& value);         // optional; asked before anything is set
///     void Erase(Host*, const std::string& name); // optional; lets an alias be renamed
template <typename Host, typename Enable = void>
struct AttrSource {};

namespace detail {

namespace adl_barrier {
/// The base of a source whose host has `count`, `erase`, and an `operator[]` that inserts.
struct MapSource {};
}  // namespace adl_barrier

struct IgnoreEntry {
  void operator()(std::string_view /*name*/, const AttrView& /*value*/) const {}
  void operator()(std::string_view /*name*/, const AttrValue& /*value*/) const {}
};

template <typename Host>
using ForEachOf =
    decltype(AttrSource<Host>::ForEach(std::declval<const Host&>(), std::declval<IgnoreEntry&>()));
template <typename Host>
using FindOf =
    decltype(AttrSource<Host>::Find(std::declval<const Host&>(), std::string(), AttrType()));
template <typename Host>
using ValidateOf = decltype(AttrSource<Host>::Validate(std::declval<const Host&>()));
template <typename Host>
using SetOf = decltype(AttrSource<Host>::Set(std::declval<Host*>(), std::string(), AttrValue()));
template <typename Host>
using CanSetOf = decltype(AttrSource<Host>::CanSet(AttrView()));
template <typename Host>
using EraseOf = decltype(AttrSource<Host>::Erase(std::declval<Host*>(), std::string()));

/// Also accepts a class derived from a variant. Only its type is used.
template <typename... Ts>
const std::variant<Ts...>& AsVariant(const std::variant<Ts...>& value);

template <typename Map>
using VariantOf =
    std::enable_if_t<kIsString<typename Map::key_type>,
                     Bare<decltype(AsVariant(std::declval<const typename Map::mapped_type&>()))>>;

/// Reads and writes the alternatives of one variant type.
template <typename Variant,
          typename Indices = std::make_index_sequence<std::variant_size_v<Variant>>>
struct Alternatives;

template <typename... Ts, size_t... kIndices>
struct Alternatives<std::variant<Ts...>, std::index_sequence<kIndices...>> {
  using Variant = std::variant<Ts...>;
  static constexpr size_t kNone = sizeof...(Ts);

  // Not std::visit, which may throw. A binary search is also quicker than its table of jumps, and
  // each call of `visit` sees its kind at compile time.
  template <size_t kFirst = 0, size_t kEnd = kNone, typename Visit>
  OPVET_ALWAYS_INLINE static void Read(std::string_view name, const Variant& value, Visit& visit) {
    constexpr size_t kMiddle = (kFirst + kEnd) / 2;
    if constexpr (kFirst == kMiddle) {
      if (const auto* held = std::get_if<kFirst>(&value)) visit(name, View(held));
    } else if (value.index() < kMiddle) {
      Read<kFirst, kMiddle>(name, value, visit);
    } else {
      Read<kMiddle, kEnd>(name, value, visit);
    }
  }

  /// The alternative that holds `value` best: of its own type, else of its kind, else any.
  static size_t Choose(const AttrView& value) {
    constexpr AttrType kTypes[] = {kAttrType<Ts>...};
    constexpr bool kWritable[] = {IsWritable<Ts>()...};
    size_t best = kNone;
    int best_score = 0;
    for (size_t i = 0; i < kNone; ++i) {
      if (!kWritable[i] || !Fits(value, kTypes[i], Conversion::kExact)) continue;
      // A float may round, and a Scalar holds anything, so each loses a tie.
      const bool inferior =
          kTypes[i].kind == AttrKind::kFloat || kTypes[i].kind == AttrKind::kScalar;
      const int score = (kTypes[i] == value.type() ? 8 : 0) +
                        (Fits(value, kTypes[i], Conversion::kStrict) ? 4 : 0) + (inferior ? 1 : 2);
      if (score > best_score) {
        best = i;
        best_score = score;
      }
    }
    return best;
  }

  template <typename Map>
  static void Write(Map* map, const std::string& name, const AttrView& value) {
    const size_t index = Choose(value);
    (WriteIf<kIndices, Ts>(index == kIndices, map, name, value), ...);
  }

 private:
  /// An empty struct, such as `std::monostate`, is the variant's way to say "unset".
  template <typename T>
  OPVET_ALWAYS_INLINE static AttrView View([[maybe_unused]] const T* value) {
    if constexpr (std::is_empty_v<T>) {
      return {};
    } else {
      return AttrView(*value);
    }
  }

  /// An alternative that borrows would dangle.
  template <typename T>
  static constexpr bool IsWritable() {
    if constexpr (kAttrType<T>.is_list) {
      return kValid<PushBackOf, T> && IsWritable<ElementOf<T>>();
    } else {
      return std::is_copy_constructible_v<T> && !std::is_empty_v<T> && !kIsAbsence<T> &&
             !BorrowsText<T>();
    }
  }

  template <size_t kIndex, typename T, typename Map>
  static void WriteIf([[maybe_unused]] bool chosen, [[maybe_unused]] Map* map,
                      [[maybe_unused]] const std::string& name,
                      [[maybe_unused]] const AttrView& value) {
    if constexpr (IsWritable<T>()) {
      if (chosen) static_cast<Variant&>((*map)[name]).template emplace<kIndex>(Convert<T>(value));
    }
  }
};

}  // namespace detail

template <typename Map>
struct AttrSource<Map, std::void_t<detail::VariantOf<Map>>> : detail::MapSource {
 private:
  using Alternatives = detail::Alternatives<detail::VariantOf<Map>>;
  using Entry = decltype(*std::declval<const Map&>().begin());
  static_assert(std::is_reference_v<Entry> ||
                    std::is_reference_v<decltype(std::declval<Entry>().second)>,
                "opvet: this map makes its values on demand, so a view of one would dangle; copy "
                "it into a std::map");

 public:
  template <typename Visit>
  OPVET_ALWAYS_INLINE static void ForEach(const Map& map, Visit&& visit) {
    for (const auto& [name, value] : map) Alternatives::Read(name, value, visit);
  }

  static bool CanSet(const AttrView& value) {
    return Alternatives::Choose(value) != Alternatives::kNone;
  }
  static void Set(Map* map, const std::string& name, const AttrValue& value) {
    Alternatives::Write(map, name, value);
  }
  static void Erase(Map* map, const std::string& name) { map->erase(name); }
};

}  // namespace opvet
