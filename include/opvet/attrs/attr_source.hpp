#pragma once

#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "opvet/attrs/attr_value.hpp"
#include "opvet/attrs/convert.hpp"
#include "opvet/attrs/variant.hpp"

namespace opvet {

/// Specialise this for a host's attribute container; a map from strings to variants or to strings
/// needs no specialisation. Members are static. To be read, it has one of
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

template <typename Map>
using AsVariantMap =
    std::enable_if_t<kIsString<typename Map::key_type> && IsVariant<typename Map::mapped_type>()>;

template <typename Map>
using AsTextMap = std::enable_if_t<kIsString<typename Map::key_type> &&
                                   std::is_same_v<typename Map::mapped_type, std::string>>;

template <typename Map>
constexpr void RequireStoredValues() {
  using Entry = decltype(*std::declval<const Map&>().begin());
  static_assert(
      std::is_reference_v<Entry> || std::is_reference_v<decltype(std::declval<Entry>().second)>,
      "opvet: this map makes its values on demand, so a view of one would dangle; copy "
      "it into a std::map");
}

namespace adl_barrier {

template <typename Map, typename Variant = VariantTemplateOf<typename Map::mapped_type>>
struct VariantMapWriter : MapSource {
  static bool CanSet(const AttrView& value) { return VariantWriter<Variant>::CanWrite(value); }
  static void Set(Map* map, const std::string& name, const AttrValue& value) {
    VariantWriter<Variant>::Write(map, name, value);
  }
  static void Erase(Map* map, const std::string& name) { map->erase(name); }
};

/// A variant whose alternatives are not known is read-only.
template <typename Map>
struct VariantMapWriter<Map, void> {};

}  // namespace adl_barrier
}  // namespace detail

template <typename Map>
struct AttrSource<Map, detail::AsVariantMap<Map>> : detail::VariantMapWriter<Map> {
  template <typename Visit>
  OPVET_ALWAYS_INLINE static void ForEach(const Map& map, Visit&& visit) {
    detail::RequireStoredValues<Map>();
    for (const auto& [name, value] : map) detail::ReadVariant(name, value, visit);
  }
};

template <typename Map>
struct AttrSource<Map, detail::AsTextMap<Map>> : detail::MapSource {
  template <typename Visit>
  static void ForEach(const Map& map, Visit&& visit) {
    detail::RequireStoredValues<Map>();
    for (const auto& [name, text] : map) visit(name, AttrView(text));
  }

  static bool CanSet(const AttrView& value) {
    return value.kind() == AttrKind::kString && !value.is_list();
  }
  static void Set(Map* map, const std::string& name, const AttrValue& value) {
    if (CanSet(value)) (*map)[name] = value.string();
  }
  static void Erase(Map* map, const std::string& name) { map->erase(name); }
};

}  // namespace opvet
