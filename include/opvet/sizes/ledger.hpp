// The conditions that a graph has needed so far: each once, in plain words, and none that the
// others imply.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "opvet/core/keyed_list.hpp"
#include "opvet/core/sorted_order.hpp"
#include "opvet/sizes/known_bounds.hpp"
#include "opvet/sizes/phrasing.hpp"
#include "opvet/sizes/prover.hpp"

namespace opvet::detail {

class Ledger {
 public:
  struct Entry {
    Entry(Condition needed, uint32_t by, Dim about = {}, Condition in_one_name = {})
        : condition(std::move(needed)),
          text(condition.ToString()),
          names(NamesOf(condition)),
          source(by),
          variable(std::move(about)),
          isolated(std::move(in_one_name)) {}

    Condition condition;
    std::string text;
    HeapVector<Dim> names;
    uint32_t source;  ///< the caller's number for who needed it
    Dim variable;     ///< unknown unless it was solved for one
    Condition isolated;
    bool is_implied = false;
  };

  struct Outcome {
    enum Kind : uint8_t { kNothingNew, kAdded, kContradiction };

    Kind kind = kNothingNew;
    HeapVector<const Entry*> rivals = {};  ///< what it contradicts; valid until the next `Add`
    Dim variable = {};                     ///< that it was solved for
    Interval hull = {};                    ///< of the values that are left to `variable`
  };

  KnownBounds& bounds() { return bounds_; }

  /// The parts of a condition that are new, and are about the names of the inputs. Unless
  /// `keeps_guards`, they leave out an empty input's way to pass, as in `batch == 0 or ...`.
  HeapVector<Condition> Sift(const Condition& condition, bool keeps_guards) {
    HeapVector<Condition> fresh;
    if (!seen_.AddIsNew(condition.ToString())) return fresh;
    const auto as_declared = [this](const Dim& size) { return bounds_.Declared(size); };
    const Condition declared =
        bounds_.has_narrowed() ? MapSizes(condition, as_declared) : condition;
    for (const Condition& whole : OperandsOf(declared, ConditionParts::kAnd)) {
      for (Condition& part :
           OperandsOf(keeps_guards ? whole : WithoutGuards(whole), ConditionParts::kAnd)) {
        bool is_of_inputs = ConditionParts(part).is_open() || part.is_false();
        VisitNames(part,
                   [&](const Dim& name) { is_of_inputs = is_of_inputs && bounds_.Declares(name); });
        if (is_of_inputs) fresh.push_back(std::move(part));
      }
    }
    return fresh;
  }

  /// Takes a part that `Sift` gave. One that contradicts the others is not kept.
  Outcome Add(const Condition& condition, uint32_t source) {
    if (condition.is_false()) return {Outcome::kContradiction};
    if (const std::optional<Isolated> isolated = Isolate(condition)) {
      if (std::optional<Outcome> outcome = AddSolved(condition, *isolated, source))
        return std::move(*outcome);
    }
    if (Outcome clash = FindClash(condition, {}); clash.kind == Outcome::kContradiction)
      return clash;
    Condition plain = is_small() ? Rephrased(condition) : condition;
    if (plain.is_false()) return {Outcome::kContradiction};
    Entry entry(std::move(plain), source);
    if (entry.condition.is_true() || !listed_.AddIsNew(entry.text)) return {};
    entries_.push_back(std::move(entry));
    return {Outcome::kAdded};
  }

  /// In the order that they were needed.
  HeapVector<Entry> Finish() {
    for (size_t i = entries_.size(); i-- > 0 && is_small();) {
      Entry& entry = entries_[i];
      if (std::exchange(entry.is_implied, true)) continue;
      const HeapVector<const Entry*> others = Related(entry.condition, entry.variable);
      const bool stands_alone = others.empty() && entry.variable.is_named();
      entry.is_implied = !stands_alone && IsRefuted(Negation(entry.condition) && AllOf(others));
    }
    HeapVector<Entry> kept;
    for (Entry& entry : entries_) {
      if (!entry.is_implied) kept.push_back(std::move(entry));
    }
    return kept;
  }

 private:
  // Past these, conditions are kept without being compared, so that the time stays linear.
  static constexpr size_t kMaxCompared = 256;  // implied ones included
  static constexpr size_t kMaxOfOneVariable = 8;
  static constexpr size_t kMaxProofNames = 8;
  static constexpr size_t kMaxProofBytes = 512;

  /// The conditions on one variable.
  struct Group {
    std::string name;
    HeapVector<uint32_t> entries;
  };

  bool is_small() const { return entries_.size() <= kMaxCompared; }

  static Condition WithoutGuards(const Condition& condition) {
    const ConditionParts parts(condition);
    if (parts.kind != ConditionParts::kOr) return condition;
    const auto is_guard = [&condition](const Condition& option) {
      const ConditionParts guard(option);
      if (guard.kind != ConditionParts::kZero || !IsPlainName(guard.difference)) return false;
      int mentions = 0;
      VisitNames(condition, [&](const Dim& name) { mentions += name == guard.difference ? 1 : 0; });
      return mentions == 1;
    };
    Condition rest = ConditionParts::Constant(false);
    for (const Condition& option : parts.operands) {
      if (!is_guard(option)) rest = std::move(rest) || option;
    }
    return rest.is_false() ? condition : rest;
  }

  static Condition AllOf(const HeapVector<const Entry*>& entries) {
    Condition all;
    for (const Entry* entry : entries) all = std::move(all) && entry->condition;
    return all;
  }

  /// The entries that shared names link to `condition`, the nearest first, as far as
  /// `kMaxProofBytes` goes. None if they are all about `variable`, as those were solved together.
  HeapVector<const Entry*> Related(const Condition& condition, const Dim& variable) const {
    HeapVector<const Entry*> related;
    if (entries_.empty() || !is_small()) return related;
    HeapVector<Dim> names = NamesOf(condition);
    size_t bytes = 0;
    bool is_mixed = false;
    for (size_t i = 0; i < names.size() && names.size() <= kMaxProofNames; ++i) {
      for (const Entry& entry : entries_) {
        if (entry.is_implied || !Has(entry.names, names[i]) || Has(related, &entry)) continue;
        bytes += entry.text.size();
        if (bytes > kMaxProofBytes) continue;
        related.push_back(&entry);
        for (const Dim& name : entry.names) {
          if (!Has(names, name)) names.push_back(name);
        }
        is_mixed = is_mixed || !variable.is_named() || entry.variable != variable;
      }
    }
    if (!is_mixed || names.size() > kMaxProofNames) related.clear();
    return related;
  }

  template <typename T>
  static bool Has(const HeapVector<T>& list, const T& item) {
    for (const T& other : list) {
      if (other == item) return true;
    }
    return false;
  }

  /// A contradiction, with as few of `rivals` as it takes, if there is one.
  static Outcome Contradiction(const Condition& condition, HeapVector<const Entry*> rivals) {
    for (size_t i = rivals.size(); i-- > 0;) {
      HeapVector<const Entry*> fewer;
      for (size_t j = 0; j < rivals.size(); ++j) {
        if (j != i) fewer.push_back(rivals[j]);
      }
      if (IsRefuted(condition && AllOf(fewer))) rivals = std::move(fewer);
    }
    return {Outcome::kContradiction, std::move(rivals)};
  }

  Outcome FindClash(const Condition& condition, const Dim& variable) const {
    HeapVector<const Entry*> related = Related(condition, variable);
    if (related.empty() || !IsRefuted(condition && AllOf(related))) return {};
    return Contradiction(condition, std::move(related));
  }

  /// The conditions of a group on its stand-in.
  Condition AllOf(const Group& group) const {
    Condition all;
    for (const uint32_t entry : group.entries) {
      if (!entries_[entry].is_implied) all = std::move(all) && entries_[entry].isolated;
    }
    return all;
  }

  static int64_t CountOf(const Condition& condition, Interval domain) {
    const std::optional<Solutions> solutions = Solutions::Of(condition, domain);
    return solutions ? solutions->count() : -1;
  }

  /// Empty if it cannot be solved together with the others on its variable.
  std::optional<Outcome> AddSolved(const Condition& condition, const Isolated& isolated,
                                   uint32_t source) {
    const Interval domain = BoundsOf(isolated.name);
    Group* group = groups_.Find(isolated.variable.expression());
    if (group == nullptr)
      group = &groups_.Add(Group{std::string(isolated.variable.expression()), {}});
    const Condition earlier = AllOf(*group);
    const Condition all = earlier && isolated.condition;
    const std::optional<Solutions> solutions = Solutions::Of(all, domain);
    if (!solutions) return std::nullopt;
    if (solutions->count() == CountOf(earlier, domain)) return Outcome();
    if (solutions->count() == 0) {
      HeapVector<const Entry*> rivals;
      for (const uint32_t entry : group->entries) rivals.push_back(&entries_[entry]);
      return Contradiction(condition, std::move(rivals));
    }
    if (group->entries.size() >= kMaxOfOneVariable) return std::nullopt;
    if (Outcome clash = FindClash(condition, isolated.variable);
        clash.kind == Outcome::kContradiction)
      return clash;

    // The condition and the phrase for the whole group both join it, and the shorter words stay.
    const auto join = [&](const Condition& part) {
      Entry added(isolated.Restore(part), source, isolated.variable, part);
      for (const uint32_t entry : group->entries) {
        if (entries_[entry].text == added.text) return;
      }
      group->entries.push_back(static_cast<uint32_t>(entries_.size()));
      entries_.push_back(std::move(added));
    };
    join(isolated.condition);
    const Phrasing phrasing(isolated.name, *solutions, domain);
    const Condition phrase = phrasing.Guess();
    if (phrase.ToString().size() != all.ToString().size() && phrasing.Agree(phrase, all)) {
      for (const Condition& part : OperandsOf(phrase, ConditionParts::kAnd)) join(part);
    }
    if (group->entries.size() > 1) DropImplied(group, domain, solutions->count());
    return Outcome{Outcome::kAdded, {}, isolated.variable, solutions->hull()};
  }

  /// Drops each entry without which the group still has `count` solutions: the longest first, and
  /// of those the earliest.
  void DropImplied(Group* group, Interval domain, int64_t count) {
    HeapVector<size_t> lengths;
    for (const uint32_t entry : group->entries) lengths.push_back(entries_[entry].text.size());
    for (const size_t i :
         SortedOrder(lengths.size(), [&](size_t a, size_t b) { return lengths[a] > lengths[b]; })) {
      Entry& entry = entries_[group->entries[i]];
      entry.is_implied = true;
      entry.is_implied = CountOf(AllOf(*group), domain) == count;
    }
    for (const uint32_t entry : std::exchange(group->entries, {})) {
      if (!entries_[entry].is_implied) group->entries.push_back(entry);
    }
  }

  KnownBounds bounds_;
  KeyedList<std::string> seen_;
  KeyedList<std::string> listed_;
  KeyedList<Group> groups_;
  HeapVector<Entry> entries_;
};

}  // namespace opvet::detail
