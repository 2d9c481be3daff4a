#pragma once

#include <string_view>

#include "opvet/core/dissent.hpp"
#include "opvet/core/fail.hpp"
#include "opvet/core/keyed_list.hpp"

namespace opvet::detail {

OPVET_INLINE HeapVector<size_t> LargestFaction(const HeapVector<std::string>& votes) {
  struct Faction {
    std::string_view name;
    HeapVector<size_t> members;
  };
  KeyedList<Faction> factions;
  for (size_t i = 0; i < votes.size(); ++i) {
    Faction* faction = factions.Find(std::string_view(votes[i]));
    (faction != nullptr ? *faction : factions.Add(Faction{votes[i], {}})).members.push_back(i);
  }
  HeapVector<size_t> largest;
  for (const Faction& faction : factions) {
    if (faction.members.size() > 1 && faction.members.size() > largest.size()) {
      largest = faction.members;
    }
  }
  return largest;
}

OPVET_INLINE Report CiteWitnesses(const Report& error, const HeapVector<std::string>& witnesses) {
  constexpr size_t kMaxCited = 6;
  const size_t listed = (witnesses.size() < kMaxCited ? witnesses.size() : kMaxCited) - 1;
  Diagnostic diagnostic = error[0];
  for (size_t i = 0; i < listed; ++i)
    diagnostic.message += (i == 0 ? " from " : ", ") + witnesses[i];
  const size_t rest = witnesses.size() - listed;
  diagnostic.message += listed == 0 ? " from " : " and ";
  diagnostic.message += rest == 1 ? witnesses.back() : Format("{} more", {rest});
  return std::move(Report().Add(std::move(diagnostic)));
}

/// The dissents against one binding.
struct Dispute {
  std::pair<uint64_t, uint64_t> key() const { return dissents[0]->key(); }

  /// The first dissent of the largest faction, with all its witnesses; null if there is none.
  const Dissent* Decide(HeapVector<std::string>* witnesses) const {
    HeapVector<const Dissent*> voters;
    HeapVector<std::string> votes;
    KeyedList<std::string_view> heard;  // a tensor with the pattern "k k" still has one vote
    for (const Dissent* dissent : dissents) {
      if (heard.Find(std::string_view(dissent->witness)) != nullptr) continue;
      heard.Add(dissent->witness);
      voters.push_back(dissent);
      votes.push_back(dissent->rebuttal[0].message);
    }
    const HeapVector<size_t> faction = LargestFaction(votes);
    for (const size_t member : faction) witnesses->push_back(voters[member]->witness);
    return faction.empty() ? nullptr : voters[faction[0]];
  }

  HeapVector<const Dissent*> dissents;
};

OPVET_INLINE void Overrule(const HeapVector<const Dissent*>& dissents, Report* report) {
  KeyedList<Dispute> disputes;
  for (const Dissent* dissent : dissents) {
    if (Dispute* dispute = disputes.Find(dissent->key())) {
      dispute->dissents.push_back(dissent);
    } else {
      disputes.Add(Dispute{{dissent}});
    }
  }

  HeapVector<Report> kept;  // each diagnostic of the report, or what replaces it
  for (const Diagnostic& diagnostic : *report) kept.emplace_back().Add(diagnostic);
  size_t error_count = report->error_count();
  for (const Dispute& dispute : disputes) {
    HeapVector<std::string> witnesses;
    const Dissent* first = dispute.Decide(&witnesses);
    if (first == nullptr) continue;
    for (const Dissent* dissent : dispute.dissents) {
      if (dissent->rebuttal[0].message != first->rebuttal[0].message) continue;
      if (dissent != first) --error_count;
      if (dissent->error >= kept.size()) continue;
      kept[dissent->error] =
          dissent == first ? CiteWitnesses(first->rebuttal, witnesses) : Report();
    }
  }

  Report recounted;
  for (Report& diagnostic : kept) recounted.Merge(std::move(diagnostic));
  ReportEditor::SetCounts(recounted, error_count, report->warning_count());
  *report = std::move(recounted);
}

}  // namespace opvet::detail
