#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>

#include "opvet/shapes/binding_errors.hpp"
#include "opvet/shapes/common.hpp"
#include "opvet/shapes/matcher.hpp"

namespace opvet::detail {

OPVET_NOINLINE OPVET_INLINE void Matcher::Match(PooledName label, ShapeView shape,
                                                std::string_view pattern) {
  if (!shape.has_rank() || !IsWellFormed(shape)) {
    if (shape.has_rank()) report_->Merge(ExplainMalformed(store_.names().TextOf(label), shape));
    GiveUpOn(pattern);
  } else if (const ShapeId record = store_.Record(label, shape); !MatchPattern(pattern, record)) {
    Enlist(pattern, record, Waitlist::Waiter::kWholePattern);
    store_.waitlist().QueueLast();  // what it bound itself may tell more
  }
  RetryWaiting();
}

OPVET_NOINLINE OPVET_INLINE void Matcher::MatchShape(std::string_view subject, ShapeView shape,
                                                     const Shape& pattern,
                                                     FunctionRef<bool(const Dim&)> is_arithmetic) {
  if (!IsWellFormed(shape)) return Refuse([&] { return ExplainMalformed(subject, shape); });
  if (!shape.has_rank() || !pattern.has_rank()) return;
  if (shape.rank() != pattern.rank()) {
    return Refuse(
        [&] { return WrongRank(subject, shape, Format("{} for {}", {pattern.rank(), pattern})); });
  }
  const ShapeId record = store_.Record(store_.names().Keep(subject), shape);
  for (int64_t axis = 0; axis < shape.rank(); ++axis) {
    const std::string_view text = pattern[axis].name();
    if (pattern[axis].is_named() && is_arithmetic(pattern[axis])) {
      ForEachName(text, [this](std::string_view name) { Mention(name, Binding::kAsSize); });
      if (!MatchExpression(text, record, axis)) Enlist(text, record, axis);
    } else if (pattern[axis].is_named()) {
      MatchName(text, record, axis);
    } else if (!NeedsEqual(shape[axis], pattern[axis])) {
      report_->Merge(
          WrongRecordedSize(store_, record, axis, pattern[axis], Format(" for {}", {pattern})));
    }
  }
  RetryWaiting();
}

OPVET_INLINE void Matcher::Bind(std::string_view name, const Dim& size) {
  Binding& binding = Mention(name, Binding::kAsSize);
  if (binding.is_group()) return;
  if (size.is_invalid()) {
    report_->Merge(Expected(code::kOverflow, name, size, "a size that fits int64"));
  } else if (!Admits(binding, size)) {
    report_->Merge(
        Mismatch(code::kDimMismatch, name, "is {}, expected {}{}",
                 {size, DescribeSize(store_, binding), DescribeOrigin(store_, binding)}));
  } else if (Refines(size, binding.size)) {
    Set(&binding, size, kNotFound, 0);
  } else if (size.is_known()) {
    binding.Confirm(kNotFound);
  }
  RetryWaiting();
}

OPVET_INLINE void Matcher::Where(std::string_view name, const SizeCheck& check) {
  const Binding& binding = store_.Declare(name);
  Report found = CheckSize(store_, binding, check);
  const bool waits =
      found.ok() && !binding.size.is_known();  // for a number, which says more than a name
  report_->Merge(std::move(found));
  if (waits) {
    store_.waitlist().AddCheck(binding.id, check);
    store_.waitlist().Wake(binding.id);  // it may rule out an alternative
    RetryWaiting();
  }
}

OPVET_INLINE Report Matcher::CheckLeftovers(const BindingStore& store) {
  const Waitlist& waitlist = store.waitlist();
  Report report;
  for (const Waitlist::Waiter& waiter : waitlist.waiters())
    report.Merge(CheckGroups(store, waiter));
  waitlist.ForEachName([&](uint64_t id) {
    const Binding& binding = store.At(id);
    bool is_checked = false;
    waitlist.ForEachCheck(id, [&](const SizeCheck& /*check*/) { is_checked = true; });
    if (is_checked && (binding.uses & Binding::kAsSize) == 0) {
      report.Merge(NotASize(store, store.names().TextOf(binding.name)));
    }
  });
  return report;
}

OPVET_INLINE Report Matcher::CheckGroups(const BindingStore& store,
                                         const Waitlist::Waiter& waiter) {
  if (waiter.is_settled || waiter.axis != Waitlist::Waiter::kWholePattern) return {};
  const std::string_view pattern = store.names().Unpacked(waiter.text);
  for (const Layout& layout : Measure(store, pattern)) {
    if (!layout.is_stuck() || !layout.Admits(store.ShapeOf(waiter.shape).rank())) continue;
    return Fail(code::kBadPattern, store.LabelOf(waiter.shape),
                "has the pattern {}, in which more than one group of axes is not yet bound",
                {Quote(pattern)});
  }
  return {};
}

OPVET_INLINE Matcher::Layouts Matcher::Measure(const BindingStore& store,
                                               std::string_view pattern) {
  TermReader reader(pattern);
  Layouts layouts = {{reader}};
  for (Term term = reader.Next(); term.kind != Term::kEnd; term = reader.Next()) {
    Layout& layout = layouts.back();
    const Binding* group = term.kind == Term::kGroup ? store.Find(term.name()) : nullptr;
    if (term.kind == Term::kBar) {
      layouts.push_back({reader});
    } else if (group != nullptr && group->is_group()) {
      layout.rank += store.ShapeOf(group->group).rank();
    } else if (term.kind == Term::kGroup || term.kind == Term::kEllipsis) {
      ++layout.open_groups;
      layout.has_lost_group = layout.has_lost_group || (group != nullptr && group->is_lost);
    } else if (term.kind != Term::kScalar) {
      ++layout.rank;
    }
  }
  return layouts;
}

OPVET_INLINE bool Matcher::MatchPattern(std::string_view pattern, ShapeId record) {
  const Layouts all = Measure(store_, pattern);
  const int64_t rank = store_.ShapeOf(record).rank();
  if (OPVET_LIKELY(all.size() == 1 && all[0].open_groups < 2 && all[0].Admits(rank))) {
    MatchTerms(all[0], record);
    return true;
  }
  Layouts layouts;
  for (const Layout& layout : all) {
    if (layout.Admits(rank)) layouts.push_back(layout);
  }
  if (layouts.empty()) {
    report_->Merge(WrongRanks(pattern, record));
    GiveUpOn(pattern);
    return true;
  }
  MentionAll(pattern);
  return MatchAlternatives(layouts, pattern, record);
}

OPVET_INLINE bool Matcher::MatchAlternatives(const Layouts& layouts, std::string_view pattern,
                                             ShapeId record) {
  Choices choices;
  Condition options = ConditionParts::Constant(false);
  size_t fitting = 0;
  const Layout* best = nullptr;  // if none fits, the user most likely meant the nearest
  int fewest_faults = 0;
  for (const Layout& layout : layouts) {
    // With two open groups, it cannot be told where each term lies.
    if (layout.open_groups > 1) options = {};
    const int faults =
        layout.open_groups > 1 ? 0 : Try(&store_, layout, record, &choices, &options);
    if (faults == 0) ++fitting;
    if (best != nullptr && faults >= fewest_faults) continue;
    best = &layout;
    fewest_faults = faults;
  }
  const bool is_decided = fitting < 2 && best->open_groups < 2;
  if (is_decided) MatchTerms(*best, record);
  if (fitting > 1 && Needs(std::move(options))) Narrow(choices, fitting, record);
  const auto is_stuck = [](const Layout& layout) { return layout.is_stuck(); };
  if (std::none_of(layouts.begin(), layouts.end(), is_stuck)) GiveUpOn(pattern);
  return is_decided;
}

OPVET_INLINE void Matcher::Narrow(const Choices& choices, size_t count, ShapeId record) {
  for (const Choice& choice : choices) {
    Waitlist::Candidates candidates{{}, record};
    auto& sizes = candidates.sizes;
    size_t binders = 0;
    for (const Choice& other : choices) {
      if (other.name != choice.name) continue;
      if (binders++ == 0 && &other != &choice) break;  // the name has had its turn
      if (std::find(sizes.begin(), sizes.end(), other.size) == sizes.end()) {
        sizes.push_back(other.size);
      }
    }
    if (binders < count) continue;
    // The trials ruled out any size that was no candidate before.
    const Waitlist::Candidates* earlier = store_.waitlist().FindCandidates(choice.name);
    if (sizes.size() == 1) {
      Set(&store_.At(choice.name), choice.size, record, choice.axis);
    } else if (earlier == nullptr || sizes.size() < earlier->sizes.size()) {
      store_.waitlist().SetCandidates(choice.name, candidates);
      store_.waitlist().Wake(choice.name);
    }
  }
}

OPVET_INLINE void Matcher::GiveUpOn(std::string_view pattern) {
  MentionAll(pattern);
  TermReader reader(pattern);
  for (Term term = reader.Next(); term.kind != Term::kEnd; term = reader.Next()) {
    if (term.kind != Term::kGroup) continue;
    Binding& group = store_.Declare(term.name());
    if (!std::exchange(group.is_lost, true) && store_.has_waitlist()) {
      store_.waitlist().Wake(group.id);
    }
  }
}

OPVET_INLINE void Matcher::RetryWaiting() {
  if (OPVET_LIKELY(!store_.has_waitlist())) return;
  Waitlist& waitlist = store_.waitlist();
  while (const std::optional<uint32_t> position = waitlist.TakeQueued()) {
    const Waitlist::Waiter waiter = waitlist.waiters()[*position];
    const std::string_view kept = store_.names().Unpacked(waiter.text);
    RawVector<char, 128> copy;  // as the pool may grow
    copy.append(kept.data(), kept.size());
    const std::string_view text(copy.data(), copy.size());
    const bool is_settled = waiter.axis == Waitlist::Waiter::kWholePattern
                                ? MatchPattern(text, waiter.shape)
                                : MatchExpression(text, waiter.shape, waiter.axis);
    waitlist.waiters()[*position].is_settled = is_settled;
  }
}

OPVET_INLINE Report Matcher::WrongRanks(std::string_view pattern, ShapeId record) const {
  std::string ranks;
  for (const Layout& layout : Measure(store_, pattern)) {
    const std::string rank = Format(layout.open_groups > 0 ? "at least {}" : "{}", {layout.rank});
    if (ranks != rank) ranks += ranks.empty() ? rank : " or " + rank;
  }
  const ShapeView shape = store_.ShapeOf(record);
  return Mismatch(code::kRankMismatch, store_.LabelOf(record),
                  "{2} has rank {0}, expected {1} for {3}",
                  {shape.rank(), ranks, shape, Quote(pattern)})
      .WithHelp(DescribeNames(store_, pattern, /*groups=*/true));
}

}  // namespace opvet::detail
