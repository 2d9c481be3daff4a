// Shares out the values of one call, with lists flattened, among a schema's inputs or outputs.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "opvet/attrs/attr_pass.hpp"
#include "opvet/ops/port.hpp"

namespace opvet::detail {

OPVET_COLD Report WrongCount(std::string_view code, std::string_view noun, size_t count,
                             Text expected, std::string_view subject = {});

class PortLayout {
 public:
  /// The most values that an attribute may ask for.
  static constexpr int64_t kMaxListLength = 65'536;

  explicit PortLayout(const Ports& ports) : ports_(&ports) {}

  // Each of these returns false if the values do not fit, and adds why to `report`. It adds nothing
  // if that is because an attribute that gives a count is deferred, or has failed.

  /// For `total` values by position.
  OPVET_ALWAYS_INLINE bool Arrange(size_t total, const AttrPass& attrs, Report* report) {
    total_ = total;
    return (OPVET_LIKELY(!ports_->is_irregular) && OPVET_LIKELY(ports_->Admits(total))) ||
           ArrangeGeneral(attrs, report);
  }

  /// For a call that says how many values each port has.
  bool ArrangeAsGiven(const size_t* counts, const AttrPass& attrs, Report* report);

  /// For a call that does not say: every single port, and the shortest lists.
  OPVET_ALWAYS_INLINE bool ArrangeFewest(const AttrPass& attrs, Report* report) {
    if (OPVET_UNLIKELY(ports_->is_irregular)) return Arrange(FewestCount(attrs), attrs, report);
    total_ = ports_->list.size();
    if (ports_->is_variadic()) total_ += ports_->back().min_count() - 1;
    return true;
  }

  /// How many values a port has; empty for a list whose length is open.
  static std::optional<int64_t> CountOf(const Port& port, const AttrPass& attrs);

  const Ports& ports() const { return *ports_; }
  size_t total() const { return total_; }

  /// The position of a port's first value, and how many it has.
  size_t first(size_t port) const { return starts_.empty() ? port : starts_[port]; }
  size_t count(size_t port) const;

  /// Whether a value at this position would have a port.
  bool Declares(size_t index) const {
    return starts_.empty() ? index < ports_->list.size() || ports_->is_variadic()
                           : index < starts_.back();
  }

  // These require `Declares(index)`.

  OPVET_ALWAYS_INLINE size_t PortOf(size_t index) const {
    if (OPVET_UNLIKELY(!starts_.empty())) return SearchPort(index);
    return index < ports_->list.size() ? index : ports_->list.size() - 1;
  }
  OPVET_ALWAYS_INLINE const Port& at(size_t index) const { return ports_->list[PortOf(index)]; }

  /// "x", or "inputs[2]" for one of a list.
  std::string NameAt(size_t index) const;

 private:
  using Counts = RawVector<size_t, 16>;

  bool ArrangeGeneral(const AttrPass& attrs, Report* report);

  /// Sets `*open` to the list that takes the values that are left, if there is one.
  bool CountPorts(const AttrPass& attrs, Counts* counts, size_t* open, Report* report) const;

  static Report CheckCount(const Port& port, const AttrPass& attrs);

  /// Why `later` has no certain place after the list `open`; nothing if a count is deferred.
  OPVET_COLD static Report Ambiguous(const Port& open, const Port& later, const AttrPass& attrs);

  Report CheckLength(const Port& port, size_t length, const AttrPass& attrs) const;

  OPVET_COLD Report WrongTotal(const Counts& counts, size_t open, const AttrPass& attrs) const;

  size_t FewestCount(const AttrPass& attrs) const;
  size_t SearchPort(size_t index) const;
  void SetCounts(const size_t* counts);

  const Ports* ports_;
  size_t total_ = 0;
  RawVector<size_t, 17> starts_;  // of each port, and the end; empty if only the last is a list
};

}  // namespace opvet::detail

#ifndef OPVET_COMPILED
#include "opvet/ops/port_layout.ipp"
#endif
