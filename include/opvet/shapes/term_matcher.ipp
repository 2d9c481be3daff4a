#pragma once

#include <optional>
#include <string>
#include <utility>

#include "opvet/shapes/arithmetic.hpp"
#include "opvet/shapes/binding_errors.hpp"
#include "opvet/shapes/common.hpp"
#include "opvet/shapes/term_matcher.hpp"

namespace opvet::detail {

template <typename Rebuttal>
void TermMatcher::NoteDissent(const Binding& binding, ShapeId record, const Rebuttal& rebuttal) {
  if (dissents_ == nullptr || binding.is_settled() || binding.origin == record) return;
  dissents_->push_back({Dissent::kSize, binding.id, report_->error_count(),
                        DescribeShape(store_, record), rebuttal()});
}

OPVET_INLINE int TermMatcher::Try(BindingStore* store, const Layout& layout, ShapeId record,
                                  Choices* choices, Condition* options) {
  const ShapeId first_group = store->next_shape();
  TermMatcher trial(store, nullptr, nullptr);
  trial.MatchTerms(layout, record);
  for (size_t i = trial.undo_.size(); i-- > 0;) {
    Binding& binding = store->At(trial.undo_[i].id);
    if (trial.fault_count_ == 0 && binding.size.is_known()) {
      choices->push_back({binding.id, binding.size.size(), binding.axis});
    }
    binding = trial.undo_[i];
  }
  store->ForgetFrom(first_group);
  if (trial.fault_count_ == 0) *options = std::move(*options) || std::move(trial.needs_);
  return trial.fault_count_;
}

OPVET_INLINE bool TermMatcher::Needs(Condition condition) {
  if (!is_trial()) return Require(std::move(condition), report_);
  if (condition.is_false()) return false;
  needs_ = std::move(needs_) && std::move(condition);
  return true;
}

OPVET_INLINE void TermMatcher::MatchTerms(Layout layout, ShapeId record) {
  const int64_t spare = store_.ShapeOf(record).rank() - layout.rank;
  int64_t axis = 0;
  for (Term term = layout.terms.Next(); term; term = layout.terms.Next()) {
    if (term.kind == Term::kEllipsis) {
      axis += spare;
    } else if (term.kind == Term::kGroup) {
      axis += MatchGroup(term.name(), record, axis, spare);
    } else if (term.kind == Term::kName) {
      MatchName(term.text, record, axis++);
    } else if (term.kind == Term::kAny) {
      ++axis;
    } else if (term.kind != Term::kScalar) {
      MentionAll(term.text);
      if (!MatchExpression(term.text, record, axis) && !is_trial()) Enlist(term.text, record, axis);
      ++axis;
    }
  }
}

OPVET_INLINE void TermMatcher::MatchName(std::string_view name, ShapeId record, int64_t axis,
                                         const char* or_else) {
  Binding& binding = Mention(name, Binding::kAsSize);
  const Dim& size = store_.SizeAt(record, axis);
  if (binding.is_group()) return;
  if (!Admits(binding, size)) {
    if (binding.size.is_known() && size.is_known() && binding.axis != Binding::kSolved) {
      NoteDissent(binding, record, [&] {
        return WrongRecordedSize(store_, binding.origin, binding.axis,
                                 Format("`{}` = {}", {name, size}));
      });
    }
    Refuse([&] { return Contradicts(store_, record, axis, binding, or_else); });
  } else if (Refines(size, binding.size)) {
    Set(&binding, size, record, axis);
  } else if (size.is_known() && !is_trial()) {
    binding.Confirm(record);
  }
}

OPVET_INLINE int64_t TermMatcher::MatchGroup(std::string_view name, ShapeId record, int64_t first,
                                             int64_t spare) {
  Binding& binding = Mention(name, Binding::kAsGroup);
  if (binding.is_unbound()) {
    Set(&binding, Dim::Unknown(), record, first);
    binding.group = store_.Record({}, Shape(store_.ShapeOf(record).Axes(first, first + spare)));
  }
  if (!binding.is_group()) return spare;

  const ShapeView bound = store_.ShapeOf(binding.group);
  const ShapeView sizes = store_.ShapeOf(record).Axes(first, first + bound.rank());
  for (int64_t i = 0; i < bound.rank(); ++i) {
    if (NeedsEqual(sizes[i], bound[i])) continue;
    NoteDissent(binding, record, [&] {
      return WrongRecordedSize(store_, binding.origin, binding.axis + i, sizes[i],
                               Format(" as `*{}` = {}", {name, sizes}));
    });
    Refuse([&] {
      return WrongRecordedSize(
          store_, record, first + i, bound[i],
          " as " + DescribeBinding(store_, binding) + DescribeOrigin(store_, binding));
    });
    return bound.rank();
  }
  if (is_trial()) return bound.rank();

  binding.Confirm(record);
  for (int64_t i = 0; i < bound.rank(); ++i) {
    const Dim& size = store_.SizeAt(record, first + i);
    if (!Refines(size, bound[i])) continue;
    store_.SizeAt(binding.group, i) = size;
    if (size.is_known()) Set(&binding, Dim::Unknown(), record, first);
  }
  return bound.rank();
}

OPVET_INLINE bool TermMatcher::MatchOrOne(std::string_view name, ShapeId record, int64_t axis) {
  const Dim& size = store_.SizeAt(record, axis);
  if (size == 1 || size == Dim::Unknown()) return true;
  if (Conflict(size, 1)) {
    MatchName(name, record, axis, "1 or ");
    return true;
  }
  // Never false, as the size may be 1.
  const Dim& bound = store_.Declare(name).size;
  Needs(Condition::Equal(size, bound) || Condition::Equal(size, 1));
  return bound.is_known();
}

OPVET_INLINE bool TermMatcher::MatchExpression(std::string_view term, ShapeId record,
                                               int64_t axis) {
  if (term[0] == '#') return MatchOrOne(term.substr(1), record, axis);
  const Dim size = store_.SizeAt(record, axis);
  const Arithmetic arithmetic(term, store_);
  const auto mismatch = [&](const std::string& expected) {
    return WrongRecordedSize(store_, record, axis, expected)
        .WithHelp(DescribeNames(store_, term, /*groups=*/false));
  };
  if (arithmetic.failure() != Arithmetic::Failure::kNone) {
    Refuse([&] {
      return ExplainArithmetic(store_, store_.LabelOf(record), term, arithmetic.failure());
    });
    return true;
  }
  const Dim& value = arithmetic.value();
  const Arithmetic::Solution solution = size == Dim::Unknown()
                                            ? Arithmetic::Solution{Arithmetic::Solution::kOpen}
                                            : arithmetic.Solve(size);
  if (solution.kind != Arithmetic::Solution::kOpen) {
    Binding& binding = store_.Declare(Unquoted(solution.name));
    if (solution.kind == Arithmetic::Solution::kNone || !Admits(binding, solution.value)) {
      Refuse([&] {
        return mismatch(Format("`{}` for some size `{}`", {term, Unquoted(solution.name)}));
      });
      return true;
    }
    Needs(solution.condition);
    if (!binding.is_group() && Refines(solution.value, binding.size))
      Set(&binding, solution.value, record, Binding::kSolved);
    return solution.value.is_known() && size.is_known();
  }
  Needs(arithmetic.condition());
  if (!NeedsEqual(value, size) || (value != size && !Needs(Condition::AtMost(0, value)))) {
    Refuse([&] {
      return mismatch(Show(value) == term ? Show(value) : Format("`{}` = {}", {term, value}));
    });
    return true;
  }
  if (arithmetic.is_final() && size.is_known() && !is_trial()) {
    ForEachName(term, [&](std::string_view name) { store_.Declare(name).Confirm(record); });
  }
  return arithmetic.is_final();
}

OPVET_INLINE Binding& TermMatcher::Mention(std::string_view name, Binding::Use use) {
  Binding& binding = store_.Declare(name);
  binding.uses |= use;
  if (OPVET_UNLIKELY(binding.has_clash()) && !is_trial() && !std::exchange(has_clash_, true)) {
    report_->Merge(NotASize(store_, name));
  }
  return binding;
}

OPVET_INLINE void TermMatcher::MentionAll(std::string_view text) {
  TermReader reader(text);
  for (Term term = reader.Next(); term.kind != Term::kEnd; term = reader.Next()) {
    const Binding::Use use = term.kind == Term::kGroup ? Binding::kAsGroup : Binding::kAsSize;
    ForEachName(term.text, [&](std::string_view name) { Mention(name, use); });
  }
}

OPVET_INLINE void TermMatcher::Set(Binding* binding, const Dim& size, ShapeId record,
                                   int64_t axis) {
  if (is_trial()) undo_.push_back(*binding);
  binding->Set(size, record, axis);
  if (OPVET_LIKELY(!store_.has_waitlist())) return;
  if (!is_trial()) store_.waitlist().Wake(binding->id);
  if (size == Dim::Unknown()) return;
  store_.waitlist().ForEachCheck(binding->id, [&](const SizeCheck& check) {
    if (!Needs(check.On(binding->size))) Refuse([&] { return CheckSize(store_, *binding, check); });
  });
}

OPVET_INLINE void TermMatcher::Enlist(std::string_view text, ShapeId record, int64_t axis) {
  Waitlist& waitlist = store_.waitlist();
  waitlist.waiters().push_back({store_.names().KeepUnpacked(text), record, axis});
  ForEachName(text, [&](std::string_view name) { waitlist.Watch(store_.Find(name)->id); });
}

}  // namespace opvet::detail
