#pragma once

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "opvet/attrs/attr_source.hpp"
#include "opvet/attrs/attr_value.hpp"
#include "opvet/attrs/convert.hpp"
#include "opvet/core/inline_vector.hpp"
#include "opvet/core/keyed_list.hpp"

namespace opvet {

/// Attributes by name, for a host that has no map of its own.
class AttributeMap {
 public:
  /// A name and its value, as in `{"groups", 2}`.
  struct Entry {
    Entry(std::string_view entry_name, AttrValue entry_value)
        : name(entry_name), value(std::move(entry_value)) {}

    std::string name;
    AttrValue value;
  };

  AttributeMap() = default;

  /// Of two entries with one name, the later stays.
  AttributeMap(std::initializer_list<Entry> entries);

  /// Adds or replaces.
  void Set(std::string_view name, AttrValue value);

  /// Removes the attribute, if there is one. It takes linear time.
  void Erase(std::string_view name);

  /// Unlike `Has`, true for an unset value too.
  bool contains(std::string_view name) const { return entries_.Find(name) != nullptr; }

  /// Unset if there is no such attribute.
  AttrView View(std::string_view name) const {
    const Entry* entry = entries_.Find(name);
    return entry == nullptr ? AttrView() : static_cast<const AttrView&>(entry->value);
  }

  /// Whether the attribute has a value.
  bool Has(std::string_view name) const { return View(name).kind() != AttrKind::kUnset; }

  /// The value, if there is one and it converts to `T` without loss.
  template <typename T>
  std::optional<T> Find(std::string_view name) const& {
    return As<T>(View(name));
  }
  template <typename T>
  std::optional<T> Find(std::string_view name) const&& {
    detail::RequireOwning<T>();
    return Find<T>(name);
  }

  /// `Find`, or else `fallback`, whose type is the one asked for. A literal gives a `std::string`.
  template <typename T>
  OPVET_ALWAYS_INLINE auto GetOr(std::string_view name, T fallback) const& {
    using Value = std::conditional_t<std::is_same_v<T, const char*>, std::string, T>;
    const AttrView view = View(name);
    if (detail::Fits(view, detail::kAttrType<Value>)) return Value(detail::Convert<Value>(view));
    return Value(std::move(fallback));
  }
  template <typename T>
  auto GetOr(std::string_view name, T fallback) const&& {
    detail::RequireOwning<decltype(GetOr(name, fallback))>();
    return GetOr(name, std::move(fallback));
  }

  /// The entries in the order that they were added. Valid until one is added or erased.
  const Entry* begin() const { return entries_.begin(); }
  const Entry* end() const { return entries_.end(); }
  size_t size() const { return entries_.size(); }
  bool empty() const { return entries_.empty(); }

  /// `{groups: 2, strides: [1, 1]}`, by name.
  std::string ToString() const;

 private:
  static constexpr size_t kUsualSize = 4;

  detail::KeyedList<Entry> entries_;
};

template <>
struct AttrSource<AttributeMap> {
  template <typename Visit>
  static void ForEach(const AttributeMap& map, Visit&& visit) {
    for (const auto& [name, value] : map) visit(name, static_cast<const AttrView&>(value));
  }
  static void Set(AttributeMap* map, const std::string& name, const AttrValue& value) {
    map->Set(name, value);
  }
  static void Erase(AttributeMap* map, const std::string& name) { map->Erase(name); }
};

}  // namespace opvet

OPVET_DETAIL_PRINTABLE(AttributeMap);

#ifndef OPVET_COMPILED
#include "opvet/attrs/attribute_map.ipp"
#endif
