#pragma once

#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>

#include "opvet/attrs/attr_codec.hpp"
#include "opvet/attrs/attr_pass.hpp"
#include "opvet/attrs/attr_source.hpp"
#include "opvet/attrs/attribute_map.hpp"

namespace opvet::detail {

template <typename Host>
bool HostCanHold([[maybe_unused]] const AttrView& value) {
  if constexpr (kValid<CanSetOf, Host>) {
    return AttrSource<Host>::CanSet(value);
  } else {
    return true;
  }
}

/// `value`, or else a form of it that the host can hold.
template <typename Host>
AttrValue ForHost([[maybe_unused]] const AttrTable& table, const AttrDecl& decl,
                  const AttrValue& value, [[maybe_unused]] bool prefers_names = false) {
  if (decl.spell != nullptr) return decl.spell(decl, value);
  if constexpr (kValid<CanSetOf, Host>) {
    return EncodeAttr(table, decl, value, HostCanHold<Host>, prefers_names);
  } else {
    return value;
  }
}

/// Changes to a host's attributes, gathered first so that it gets all of them or none.
template <typename Host>
class AttrWriter {
 public:
  static_assert(kValid<SetOf, Host>,
                "opvet: this map is read-only; call Validate, or give its opvet::AttrSource a Set");

  /// A default, a converted value or a renamed alias, as `pass` calls for.
  void Normalize(const AttrPass& pass, uint32_t attr, bool fill_default) {
    const AttrDecl& decl = pass.table().attrs[attr];
    const std::string* spelling = pass.Spelling(attr);
    if (spelling == nullptr) {
      if (fill_default && decl.has_default()) {
        Set(decl.name, ForHost<Host>(pass.table(), decl, decl.default_value));
      }
      return;
    }
    if (pass.IsDeferredAt(attr) || decl.convert == nullptr) return;
    const GivenAttr& given = pass.GivenAt(attr);
    const bool renames = kValid<EraseOf, Host> && *spelling != decl.name;
    if (!renames && !given.was_decoded && given.value.type() == decl.type) return;
    const AttrValue value = decl.convert(given.value);
    // The host's own spelling stays if its map cannot hold the value. A plain dtype attribute has
    // no such spelling, and gets the dtype's standard name.
    const bool is_host_spelling =
        given.was_decoded && (given.was_single || !decl.enums.empty() || pass.table().allows_text);
    if (!renames && is_host_spelling && !HostCanHold<Host>(value)) return;
    if (renames) erased_.Add(*spelling);
    Set(renames ? decl.name : *spelling, ForHost<Host>(pass.table(), decl, value, given.was_text));
  }

  /// `name` must outlive this object.
  void Set(const std::string& name, const AttrValue& value) {
    if (!HostCanHold<Host>(value)) {
      report_.Merge(
          Fail(code::kBadDefinition, name, "is {}, which the host's map cannot hold", {value}));
    }
    writes_.push_back({&name, value});
  }

  /// What the host cannot hold. `Commit` requires that there is nothing.
  Report TakeErrors() { return std::move(report_).WithRole("attribute"); }

  void Commit(Host* host) const {
    if (writes_.empty()) return;
    if constexpr (std::is_same_v<Host, AttributeMap>) {
      AttributeMap changed;
      for (const auto& [name, value] : *host) {
        if (erased_.Find(name) == nullptr) changed.Set(name, value);
      }
      WriteTo(&changed);
      *host = std::move(changed);
    } else {
      if constexpr (std::is_base_of_v<MapSource, AttrSource<Host>>) {
        SwapInto(host);
      } else {
        WriteTo(host);
      }
      if constexpr (kValid<EraseOf, Host>) {
        for (const std::string& name : erased_) AttrSource<Host>::Erase(host, name);
      }
    }
  }

 private:
  struct Write {
    const std::string* name;
    AttrValue value;
  };

  /// Erases the keys that were inserted, if an exception passes through.
  struct Rollback {
    ~Rollback() {
      for (const std::string* name : inserted) host->erase(*name);
    }

    Host* host;
    HeapVector<const std::string*> inserted;
  };

  void WriteTo(Host* host) const {
    for (const Write& write : writes_) AttrSource<Host>::Set(host, *write.name, write.value);
  }

  /// Allocates all the values, then all the keys, and only then changes an entry.
  void SwapInto(Host* host) const {
    Host staged;
    WriteTo(&staged);
    Rollback rollback{host, {}};
    for (const Write& write : writes_) {
      if (host->count(*write.name) > 0) continue;
      rollback.inserted.push_back(write.name);
      static_cast<void>((*host)[*write.name]);
    }
    for (const Write& write : writes_) std::swap((*host)[*write.name], staged[*write.name]);
    rollback.inserted.clear();
  }

  HeapVector<Write> writes_;
  KeyedList<std::string> erased_;
  Report report_;
};

}  // namespace opvet::detail
