#pragma once

#include <cstdint>
#include <string_view>

#include "opvet/attrs/attr_source.hpp"
#include "opvet/attrs/attr_table.hpp"

namespace opvet::detail {

/// Fast path: one pass that runs no checker and keeps its state in registers. It requires that
/// every entry is declared and given once, and that none is missing. `keep(slot, value,
/// is_accepted)` gets each entry, and whether its attribute's `AcceptSet` holds it.
template <typename Keep>
class AttrScan {
 public:
  AttrScan(const AttrTable& table, Keep keep) : table_(table), keep_(keep) {}

  /// Returns false to fall back to the general path.
  template <typename Host>
  OPVET_ALWAYS_INLINE bool Run([[maybe_unused]] const Host& host) {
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
    if (OPVET_UNLIKELY(slot.attr >= 64 || (seen_ >> slot.attr & 1U) != 0)) {
      is_usual_ = false;
    } else if (OPVET_LIKELY(table_.attrs[slot.attr].accepted.Contains(value))) {
      seen_ |= uint64_t{1} << slot.attr;
      keep_(slot, value, true);
    } else if (value.kind() != AttrKind::kUnset) {
      seen_ |= uint64_t{1} << slot.attr;
      pending_ |= uint64_t{1} << slot.attr;
      keep_(slot, value, false);
    }
  }

  /// A value that was made on demand does not outlive this call.
  void operator()(std::string_view /*name*/, const AttrValue& /*value*/) { is_usual_ = false; }

  /// A bit for each attribute whose checkers still have to run.
  uint64_t pending() const { return pending_; }

 private:
  const AttrTable& table_;
  Keep keep_;
  uint64_t seen_ = 0;
  uint64_t pending_ = 0;
  bool is_usual_ = true;
};

}  // namespace opvet::detail
