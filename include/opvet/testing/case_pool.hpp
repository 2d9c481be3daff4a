// The cases that were found, and the choice among them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "opvet/core/sorted_order.hpp"
#include "opvet/testing/case_space.hpp"
#include "opvet/testing/cases.hpp"

namespace opvet::detail::cases {

class CasePool {
 public:
  explicit CasePool(const CaseSpace& space) : space_(space) {}

  /// Valid drafts to start from. There is one after the first valid `Cover`.
  const std::vector<Draft>& bases() const { return bases_; }

  /// The most that a case may have without a bound that calls for it. The first case shows how
  /// large the op's tensors have to be.
  int64_t max_bulk() const { return (std::max)(kUsualBulk, first_bulk_ * kGrowth); }

  /// Adds a case that covers something. Requires at most one fault.
  void Cover(const Trial& trial, size_t group = 0) {
    if (group >= group_sizes_.size()) group_sizes_.resize(group + 1);
    if (Add(trial, group_sizes_[group])) ++group_sizes_[group];
  }

  /// Adds any other, which covers something only if it breaks a constraint that none did so far.
  void Offer(const Trial& trial) {
    if (trial.Bulk() > max_bulk() || !(trial.is_valid() || trial.has_one_fault())) return;
    Add(trial, !trial.is_valid() && broken_.Find(trial.Constraint()) == nullptr ? 1 : kSpare);
  }

  /// A group that no goal has.
  size_t NewGroup() {
    group_sizes_.push_back(0);
    return group_sizes_.size() - 1;
  }

  /// Those that cover something come first. The rest bring the valid ones to about half.
  void Select(size_t count, OpCases* cases) {
    const HeapVector<size_t> order = SortedOrder(entries_.size(), [this](size_t a, size_t b) {
      return entries_[a].rank < entries_[b].rank;
    });
    size_t faults = 0;
    size_t left_out = 0;
    std::vector<const Entry*> spares[2];
    const auto take = [&](const Entry& entry) {
      if (!entry.made.code.empty()) ++faults;
      cases->push_back(entry.made);
    };
    for (const size_t i : order) {
      const Entry& entry = entries_[i];
      const bool is_valid = entry.made.code.empty();
      if (entry.rank == kSpare) {
        spares[is_valid ? 1 : 0].push_back(&entry);
      } else if (cases->size() < count && (is_valid || faults + (count + 3) / 4 < count)) {
        take(entry);
      } else {
        ++left_out;
      }
    }
    // An op may have so few valid calls that some repeat.
    for (const size_t i : order) {
      const Entry& entry = entries_[i];
      if (entry.made.code.empty() && entry.rank != kSpare) spares[1].push_back(&entry);
    }
    for (size_t next[2] = {}; cases->size() < count;) {
      const size_t side =
          faults < count / 2 && faults < cases->size() - faults && next[0] < spares[0].size() ? 0
                                                                                              : 1;
      take(*spares[side][next[side]++ % spares[side].size()]);
    }
    if (left_out == 0) return;
    cases->report.Merge(
        Warn(code::kCheckSkipped, "count",
             Format("is {}, which leaves out {}", {count, Count(left_out, "boundary case")})));
  }

 private:
  static constexpr int64_t kGrowth = 8;
  static constexpr size_t kSpare = kHighest<size_t>;

  struct Entry {
    OpCase made;
    size_t rank;  // within its group
  };

  /// False if it is there already.
  bool Add(const Trial& trial, size_t rank) {
    std::string key = KeyOf(trial.draft);
    if (const uint32_t found = keys_.PositionOf(key); found != kNotFound) {
      if (entries_[found].rank == kSpare) entries_[found].rank = rank;
      return false;
    }
    keys_.Add(std::move(key));
    entries_.push_back({space_.ToCase(trial), rank});
    if (!trial.is_valid()) broken_.AddIsNew(trial.Constraint());
    if (bases_.empty()) first_bulk_ = (std::min)(trial.Bulk(), kHighest<int64_t> / kGrowth);
    if (trial.is_valid() && (bases_.empty() || IsPlain(trial))) bases_.push_back(trial.draft);
    return true;
  }

  /// An empty or a large tensor, or a rare dtype, would hide what a change to the call does.
  bool IsPlain(const Trial& trial) const {
    for (size_t port = 0; port < space_.ports().size(); ++port) {
      const DraftValues& values = trial.draft.ports[port];
      const DraftValues& first = bases_[0].ports[port];
      const bool may_be_common =
          !(space_.variables()[space_.ports()[port].variable].AllDTypes() & kCommonDTypes).empty();
      for (const DraftValue& value : values) {
        const DType dtype = value.spec().dtype;
        const bool is_rare = may_be_common && !kCommonDTypes.contains(dtype) && !first.empty() &&
                             dtype != first[0].spec().dtype;
        if (ElementCountOf(value.spec().shape) == 0 || values.size() > kMaxRank || is_rare)
          return false;
      }
    }
    return trial.result->size() <= kMaxRank &&
           trial.Bulk() <= (std::max)(kUsualBulk / 64, first_bulk_ * kGrowth);
  }

  const CaseSpace& space_;
  std::vector<Entry> entries_;
  KeyedList<std::string> keys_;    // of those
  KeyedList<std::string> broken_;  // the constraints that they break
  std::vector<size_t> group_sizes_;
  std::vector<Draft> bases_;
  int64_t first_bulk_ = 0;
};

}  // namespace opvet::detail::cases
