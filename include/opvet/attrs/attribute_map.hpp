#pragma once

#include <cstddef>
#include <functional>
#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "opvet/attrs/attr_reader.hpp"
#include "opvet/attrs/attr_source.hpp"
#include "opvet/attrs/attr_value.hpp"

namespace opvet {

/// Attributes by name, for a host that has no map of its own. It has `Has`, `Find` and `GetOr`.
class AttributeMap : public detail::AttrReader<AttributeMap> {
 public:
  struct Entry {
    Entry(std::string_view entry_name, AttrValue entry_value)
        : name(entry_name), value(std::move(entry_value)) {}

    std::string_view name;
    AttrValue value;
  };

  AttributeMap() = default;
  AttributeMap(std::initializer_list<Entry> entries) {
    for (const Entry& entry : entries) Set(entry.name, entry.value);
  }

  /// Adds or replaces.
  void Set(std::string_view name, AttrValue value) {
    // Hosts often list their attributes by name, and then the hint saves the search.
    entries_.insert_or_assign(entries_.end(), std::string(name), std::move(value));
  }

  void Erase(std::string_view name) {
    if (const auto found = entries_.find(name); found != entries_.end()) entries_.erase(found);
  }

  /// Unlike `Has`, true for an unset value too.
  bool contains(std::string_view name) const { return entries_.find(name) != entries_.end(); }

  /// Unset if there is no such attribute.
  AttrView View(std::string_view name) const {
    const auto found = entries_.find(name);
    return found == entries_.end() ? AttrView() : static_cast<const AttrView&>(found->second);
  }

  /// Pairs of name and `AttrValue`, by name.
  auto begin() const { return entries_.begin(); }
  auto end() const { return entries_.end(); }
  size_t size() const { return entries_.size(); }
  bool empty() const { return entries_.empty(); }

  /// `{groups: 2, strides: [1, 1]}`.
  std::string ToString() const {
    // Not generic: nvcc 13 garbles a braced list in such a lambda.
    const auto show = [](const std::pair<const std::string, AttrValue>& entry) {
      return detail::Format("{}: {}", {entry.first, entry.second});
    };
    return '{' + detail::Escape(detail::Join(entries_, show, size())) + '}';
  }

 private:
  std::map<std::string, AttrValue, std::less<>> entries_;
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
