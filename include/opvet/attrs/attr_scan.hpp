// Fast path of an op's attributes: one pass that runs no checker, and keeps its state in registers.
#pragma once

#include <cstdint>
#include <new>
#include <string_view>

#include "opvet/attrs/attr_source.hpp"
#include "opvet/attrs/attr_table.hpp"

namespace opvet::detail {

class AttrScan {
 public:
  /// The masks have a bit for each attribute.
  struct Outcome {
    bool is_complete = false;  ///< if not, fall back to the general path
    uint64_t seen = 0;
    uint64_t pending = 0;  ///< outside their `AcceptSet`s, so that their checkers still have to run
  };

  /// Completes if every entry is declared and given once, and none is missing. Constructs
  /// `given[attr]` for each pending attribute, or with `keeps_all` for each that it saw.
  template <typename Host>
  static Outcome Run(const AttrTable& table, [[maybe_unused]] const Host& host, GivenAttr* given,
                     bool keeps_all) {
    AttrScan scan(table, given, keeps_all);
    if constexpr (kValid<ValidateOf, Host>) {
      if (!AttrSource<Host>::Validate(host).empty()) return {};
    }
    if constexpr (kValid<ForEachOf, Host>) {
      if (OPVET_UNLIKELY(!table.can_scan)) return {};
      AttrSource<Host>::ForEach(host, scan);
      return {scan.is_usual_ && (table.required & ~scan.seen_) == 0, scan.seen_, scan.pending_};
    } else {
      return {};
    }
  }

  OPVET_ALWAYS_INLINE void operator()(std::string_view name, const AttrView& value) {
    const AttrNames::Slot& slot = table_.names.Find(name);
    if (OPVET_UNLIKELY(slot.attr >= 64 || (seen_ >> slot.attr & 1U) != 0)) {
      is_usual_ = false;
      return;
    }
    const bool is_accepted = table_.attrs[slot.attr].accepted.Contains(value);
    if (OPVET_UNLIKELY(!is_accepted)) {
      if (value.kind() == AttrKind::kUnset) return;
      pending_ |= uint64_t{1} << slot.attr;
    }
    seen_ |= uint64_t{1} << slot.attr;
    if (keeps_all_ || !is_accepted) new (given_ + slot.attr) GivenAttr{value, slot.name};
  }

  /// A value that was made on demand does not outlive this call.
  void operator()(std::string_view /*name*/, const AttrValue& /*value*/) { is_usual_ = false; }

 private:
  AttrScan(const AttrTable& table, GivenAttr* given, bool keeps_all)
      : table_(table), given_(given), keeps_all_(keeps_all) {}

  const AttrTable& table_;
  GivenAttr* given_;
  uint64_t seen_ = 0;
  uint64_t pending_ = 0;
  bool keeps_all_;
  bool is_usual_ = true;
};

}  // namespace opvet::detail
