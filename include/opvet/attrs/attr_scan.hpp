#pragma once

#include <cstdint>
#include <string_view>
#include <type_traits>

#include "opvet/attrs/attr_source.hpp"
#include "opvet/attrs/attr_table.hpp"

namespace opvet::detail {

/// The usual case in one pass that runs no checker and keeps its state in registers: every entry is
/// declared, given once and inside its envelope, and none is missing. `keep(slot, value)` gets
/// each.
template <typename Keep>
class AttrScan {
 public:
  AttrScan(const AttrTable& table, Keep keep) : table_(table), keep_(keep) {}

  /// False if the attributes need a closer look.
  template <typename Host>
  OPVET_ALWAYS_INLINE bool Accepts([[maybe_unused]] const Host& host) {
    if constexpr (kValid<ForEachOf, Host>) {
      if constexpr (kValid<ValidateOf, Host>) {
        if (!AttrSource<Host>::Validate(host).empty()) return false;
      }
      if (OPVET_UNLIKELY(!table_.can_scan)) return false;
      AttrSource<Host>::ForEach(host, *this);
      return is_usual_ && (table_.required & ~seen_) == 0;
    } else {
      return false;
    }
  }

  OPVET_ALWAYS_INLINE void operator()(std::string_view name, const AttrView& value) {
    const AttrNames::Slot& slot = table_.names.Find(name);
    if (OPVET_LIKELY(slot.attr < 64 && (seen_ >> slot.attr & 1U) == 0 &&
                     table_.attrs[slot.attr].envelope.Contains(value))) {
      seen_ |= uint64_t{1} << slot.attr;
      keep_(slot, value);
    } else {
      is_usual_ = false;
    }
  }

  /// A value that was made on demand does not outlive this call.
  void operator()(std::string_view /*name*/, const AttrValue& /*value*/) { is_usual_ = false; }

 private:
  const AttrTable& table_;
  Keep keep_;
  uint64_t seen_ = 0;
  bool is_usual_ = true;
};

}  // namespace opvet::detail
