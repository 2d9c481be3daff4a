// Matches any shape against any well-formed pattern. Only a certain contradiction is an error, and
// only a certain fact is bound.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "opvet/shapes/arithmetic.hpp"
#include "opvet/shapes/binding_errors.hpp"
#include "opvet/shapes/binding_store.hpp"
#include "opvet/shapes/common.hpp"
#include "opvet/shapes/pattern_syntax.hpp"

namespace opvet::detail {

/// Declares a pattern's names without binding them, to tell them from misspelt ones later.
OPVET_NOINLINE inline void DeclareNames(BindingStore* store, std::string_view pattern) {
  ForEachName(pattern, [store](std::string_view name) { store->Declare(name); });
}

class Matcher {
 public:
  explicit Matcher(BindingStore* store) : store_(*store) {}

  OPVET_NOINLINE Report Match(PooledName label, ShapeView shape, std::string_view pattern) {
    const auto subject = [&] { return store_.names().TextOf(label); };
    if (!IsWellFormed(shape) || !shape.has_rank()) {
      DeclareNames(&store_, pattern);
      return shape.has_rank() ? ExplainMalformed(subject(), shape) : Report();
    }
    const ShapeId record = store_.Record(label, shape);
    InlineVector<Layout, 4> candidates;
    for (const Layout& layout : Measure(pattern)) {
      if (layout.open_groups > 1 && !layout.has_lost_group)
        return TwoOpenGroups(subject(), pattern);
      if (layout.open_groups > 0 ? shape.rank() >= layout.rank : shape.rank() == layout.rank) {
        candidates.push_back(layout);
      }
    }
    if (candidates.empty()) {
      report_ = WrongRanks(subject(), shape, pattern);
    } else if (const Layout* chosen =
                   candidates.size() == 1 ? candidates.data() : Choose(candidates, record)) {
      MatchTerms(*chosen, record);
    }
    if (!report_.empty() || candidates.size() != 1 || pattern.find('|') != std::string_view::npos) {
      DeclareNames(&store_, pattern);
    }
    return RetryWaiting();
  }

  /// Takes `shape` as a pattern in which each named size is its own name.
  OPVET_NOINLINE Report MatchShape(std::string_view subject, ShapeView shape,
                                   const Shape& pattern) {
    if (!IsWellFormed(shape)) return ExplainMalformed(subject, shape);
    if (!shape.has_rank() || !pattern.has_rank()) return {};
    if (shape.rank() != pattern.rank()) {
      return WrongRank(subject, shape, Format("{} for {}", {pattern.rank(), pattern}));
    }
    const ShapeId record = store_.Record(store_.names().Keep(subject), shape);
    for (int64_t axis = 0; axis < shape.rank(); ++axis) {
      if (pattern[axis].is_named()) {
        MatchName(pattern[axis].name(), record, axis);
      } else if (Conflict(shape[axis], pattern[axis])) {
        report_.Merge(
            WrongRecordedSize(store_, record, axis, pattern[axis], Format(" for {}", {pattern})));
      }
    }
    return RetryWaiting();
  }

  /// Binds a name to a size that no shape holds.
  Report Bind(std::string_view name, const Dim& size) {
    Binding& binding = store_.Declare(name);
    if (binding.is_group()) return NotASize(store_, name);
    if (Conflict(size, binding.size)) {
      return Mismatch(code::kDimMismatch, name, "is {}, expected {}{}",
                      {size, binding.size, DescribeOrigin(store_, binding)});
    }
    if (Refines(size, binding.size)) Set(&binding, size, kNotFound, 0);
    return RetryWaiting();
  }

 private:
  /// The ranks that one alternative can match.
  struct Layout {
    TermReader terms;
    int64_t rank = 0;  // the least, if a group is open
    int open_groups = 0;
    bool has_lost_group = false;  // the shape that should have bound a group was unknown or refused
  };

  /// Whether `a` says more than `b`: a number more than a name, and a name more than nothing.
  static bool Refines(const Dim& a, const Dim& b) {
    return !b.is_known() && (a.is_known() || (a.is_named() && !b.is_named()));
  }

  /// A layout for each alternative.
  InlineVector<Layout, 4> Measure(std::string_view pattern) const {
    TermReader reader(pattern);
    InlineVector<Layout, 4> layouts = {{reader}};
    for (Term term = reader.Next(); term.kind != Term::kEnd; term = reader.Next()) {
      Layout& layout = layouts.back();
      const Binding* group = term.kind == Term::kGroup ? store_.Find(term.name()) : nullptr;
      if (term.kind == Term::kBar) {
        layouts.push_back({reader});
      } else if (group != nullptr && group->is_group()) {
        layout.rank += store_.ShapeOf(group->group).rank();
      } else if (term.kind == Term::kGroup || term.kind == Term::kEllipsis) {
        ++layout.open_groups;
        layout.has_lost_group = layout.has_lost_group || group != nullptr;
      } else if (term.kind != Term::kScalar) {
        ++layout.rank;
      }
    }
    return layouts;
  }

  /// Retries what waited for a name, until nothing more follows, and gives all the errors.
  Report RetryWaiting() {
    while (std::exchange(has_new_bindings_, false)) {
      size_t kept = 0;
      for (const WaitingTerm term : store_.waiting()) {
        // Its names are all declared, so the pool does not grow and the view stays valid.
        if (MatchExpression(store_.names().Unpacked(term.text), term.shape, term.axis)) continue;
        store_.waiting()[kept++] = term;
      }
      store_.waiting().truncate(kept);
    }
    return std::move(report_);
  }

  void Set(Binding* binding, const Dim& size, ShapeId record, int64_t axis) {
    if (is_trial_) undo_.push_back(*binding);
    binding->Set(size, record, axis);
    has_new_bindings_ = has_new_bindings_ || size.is_known();
  }

  /// The one alternative that holds; the first if none does. Null if several hold, as it is then
  /// not certain what to bind.
  OPVET_NOINLINE const Layout* Choose(const InlineVector<Layout, 4>& candidates,
                                      ShapeId record) const {
    const Layout* chosen = nullptr;
    for (const Layout& layout : candidates) {
      Matcher trial(&store_);
      trial.is_trial_ = true;
      trial.MatchTerms(layout, record);
      for (size_t i = trial.undo_.size(); i-- > 0;) store_.Restore(trial.undo_[i]);
      if (trial.has_failed_) continue;
      if (chosen != nullptr) return nullptr;
      chosen = &layout;
    }
    return chosen != nullptr ? chosen : candidates.data();
  }

  /// A trial only needs to know that it failed, and so formats nothing.
  template <typename Explain>
  void Fail(const Explain& explain) {
    has_failed_ = true;
    if (!is_trial_) report_.Merge(explain());
  }

  void MatchTerms(Layout layout, ShapeId record) {
    const int64_t spare = store_.ShapeOf(record).rank() - layout.rank;
    int64_t axis = 0;
    for (Term term = layout.terms.Next(); term; term = layout.terms.Next()) {
      if (layout.open_groups > 1) {
        DeclareNames(&store_, term.text);  // where each term lies cannot be told
      } else if (term.kind == Term::kEllipsis) {
        axis += spare;
      } else if (term.kind == Term::kGroup) {
        axis += MatchGroup(term.name(), record, axis, spare);
      } else if (term.kind == Term::kName) {
        MatchName(term.text, record, axis++);
      } else if (term.kind == Term::kAny) {
        ++axis;
      } else if (term.kind != Term::kScalar) {
        DeclareNames(&store_, term.text);
        if (!MatchExpression(term.text, record, axis) && !is_trial_) {
          store_.waiting().push_back({store_.names().KeepUnpacked(term.text), record, axis});
        }
        ++axis;
      }
    }
  }

  void MatchName(std::string_view name, ShapeId record, int64_t axis,
                 const char* alternative = "") {
    Binding& binding = store_.Declare(name);
    const Dim& size = store_.SizeAt(record, axis);
    if (binding.is_group()) {
      Fail([&] { return NotASize(store_, name); });
    } else if (Conflict(size, binding.size)) {
      Fail([&] { return Contradicts(store_, record, axis, binding, alternative); });
    } else if (Refines(size, binding.size)) {
      Set(&binding, size, record, axis);
    }
  }

  /// Gives the number of axes that the group took.
  int64_t MatchGroup(std::string_view name, ShapeId record, int64_t first, int64_t spare) {
    Binding& binding = store_.Declare(name);
    if (binding.is_unbound()) {
      Set(&binding, Dim::Unknown(), record, 0);
      binding.group = store_.Record({}, Shape(store_.ShapeOf(record).Axes(first, first + spare)));
      return spare;
    }
    if (!binding.is_group()) {
      Fail([&] { return NotASize(store_, name); });
      return spare;
    }
    const ShapeView bound = store_.ShapeOf(binding.group);
    for (int64_t i = 0; i < bound.rank(); ++i) {
      if (!Conflict(store_.SizeAt(record, first + i), bound[i])) continue;
      Fail([&] {
        return WrongRecordedSize(
            store_, record, first + i, bound[i],
            " as " + DescribeBinding(store_, binding) + DescribeOrigin(store_, binding));
      });
      return bound.rank();
    }
    for (int64_t i = 0; i < bound.rank() && !is_trial_; ++i) {
      const Dim& size = store_.SizeAt(record, first + i);
      if (!Refines(size, bound[i])) continue;
      store_.SizeAt(binding.group, i) = size;
      if (size.is_known()) binding.origin = record;
    }
    return bound.rank();
  }

  /// Checks arithmetic or a `#name`, or solves it. False if it has to wait for a name.
  bool MatchExpression(std::string_view term, ShapeId record, int64_t axis) {
    const int64_t size = store_.SizeAt(record, axis).size();  // negative unless it is known
    if (term[0] == '#') {
      if (size >= 0 && size != 1) MatchName(term.substr(1), record, axis, "1 or ");
      return true;
    }
    const Arithmetic arithmetic(term, store_);
    const auto mismatch = [&](const std::string& expected) {
      return WrongRecordedSize(store_, record, axis, expected)
          .WithHelp(DescribeNames(store_, term, /*groups=*/false));
    };
    if (arithmetic.failure() != Arithmetic::Failure::kNone) {
      Fail([&] {
        return ExplainArithmetic(store_, store_.LabelOf(record), term, arithmetic.failure());
      });
    } else if (const std::optional<int64_t> value = arithmetic.value()) {
      if (*value == size ? size >= 0 : size < 0 && *value >= 0) return true;
      Fail([&] {
        return mismatch(Show(*value) == term ? Show(*value) : Format("`{}` = {}", {term, *value}));
      });
    } else {
      const Arithmetic::Solution solution =
          size < 0 ? Arithmetic::Solution{Arithmetic::Solution::kOpen} : arithmetic.Solve(size);
      if (solution.kind == Arithmetic::Solution::kOpen) return false;
      Binding& binding = store_.Declare(solution.name);
      if (binding.is_group()) {
        Fail([&] { return NotASize(store_, solution.name); });
      } else if (solution.kind == Arithmetic::Solution::kNone) {
        Fail([&] { return mismatch(Format("`{}` for some size `{}`", {term, solution.name})); });
      } else {
        Set(&binding, solution.value, record, Binding::kSolved);
      }
    }
    return true;
  }

  OPVET_COLD static Report TwoOpenGroups(std::string_view subject, std::string_view pattern) {
    return Fault(code::kBadPattern, subject,
                 "has the pattern {}, in which more than one group of axes is not yet bound",
                 {Quote(pattern)});
  }

  OPVET_COLD Report WrongRanks(std::string_view subject, ShapeView shape,
                               std::string_view pattern) {
    std::string ranks;
    for (const Layout& layout : Measure(pattern)) {
      const std::string rank = Format(layout.open_groups > 0 ? "at least {}" : "{}", {layout.rank});
      if (ranks != rank) ranks += ranks.empty() ? rank : " or " + rank;
    }
    return Mismatch(code::kRankMismatch, subject, "{2} has rank {0}, expected {1} for {3}",
                    {shape.rank(), ranks, shape, Quote(pattern)})
        .WithHelp(DescribeNames(store_, pattern, /*groups=*/true));
  }

  BindingStore& store_;
  Report report_;
  InlineVector<Binding, 8> undo_;  // as they were before a trial changed them
  bool has_new_bindings_ = false;  // since the waiting terms were last tried
  bool is_trial_ = false;
  bool has_failed_ = false;
};

}  // namespace opvet::detail
