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

/// Makes a pattern's names known as names, so that only a mistyped one is an error later.
OPVET_NOINLINE inline void DeclareNames(BindingStore* store, std::string_view pattern) {
  ForEachName(pattern, [store](std::string_view name) { store->Declare(name); });
}

class Matcher {
 public:
  /// `has_news` says that the caller has just bound a name.
  explicit Matcher(BindingStore* store, bool has_news = false)
      : store_(*store), has_news_(has_news) {}

  OPVET_NOINLINE Report Match(std::string_view subject, ShapeView shape, std::string_view pattern) {
    if (!IsWellFormed(shape) || !shape.has_rank()) {
      DeclareNames(&store_, pattern);
      return shape.has_rank() ? ExplainMalformed(subject, shape) : Report();
    }
    const uint32_t record = Record(subject, shape);
    InlineVector<Layout, 4> candidates;
    for (TermReader reader(pattern); !done_;) {
      const Layout layout = Measure(&reader);
      if (layout.open_groups > 1 && !layout.has_lost_group) return TwoOpenGroups(subject, pattern);
      if (layout.open_groups > 0 ? shape.rank() >= layout.rank : shape.rank() == layout.rank) {
        candidates.push_back(layout);
      }
    }
    if (candidates.empty()) {
      report_ = WrongRanks(subject, shape, pattern);
    } else if (const Layout* chosen =
                   candidates.size() == 1 ? candidates.data() : Choose(candidates, record)) {
      MatchTerms(*chosen, record);
    }
    if (!report_.empty() || candidates.size() != 1 || pattern.find('|') != std::string_view::npos) {
      DeclareNames(&store_, pattern);
    }
    return Resolve();
  }

  /// Takes `shape` as a pattern in which each named size is its own name.
  OPVET_NOINLINE Report MatchShape(std::string_view subject, ShapeView shape,
                                   const Shape& pattern) {
    if (!IsWellFormed(shape)) return ExplainMalformed(subject, shape);
    if (!shape.has_rank() || !pattern.has_rank()) return {};
    if (shape.rank() != pattern.rank()) {
      return WrongRank(subject, shape, Format("{} for {}", {pattern.rank(), pattern}));
    }
    const uint32_t record = Record(subject, shape);
    for (int64_t axis = 0; axis < shape.rank(); ++axis) {
      if (pattern[axis].is_named()) {
        MatchName(pattern[axis].name(), record, axis);
      } else if (Conflict(shape[axis], pattern[axis])) {
        report_.Merge(
            WrongRecordedSize(store_, record, axis, pattern[axis], Format(" for {}", {pattern})));
      }
    }
    return Resolve();
  }

  /// Retries what waited for a name, until nothing more follows, and gives all the errors.
  OPVET_NOINLINE Report Resolve() {
    while (std::exchange(has_news_, false) && store_.has_deferred()) {
      auto& waiting = store_.deferred();
      size_t kept = 0;
      for (const Deferred item : waiting) {
        // Its names are all declared by now, so settling keeps no text and the view stays valid.
        if (!Settle(store_.LongText(item.term), item.origin, item.axis)) waiting[kept++] = item;
      }
      waiting.truncate(kept);
    }
    return std::move(report_);
  }

 private:
  /// The ranks that one alternative can match.
  struct Layout {
    TermReader terms;
    int64_t rank = 0;  // the least, if a group is open
    int open_groups = 0;
    bool has_lost_group = false;  // open only since the shape that should have bound it could not
  };

  uint32_t Record(std::string_view subject, const ShapeView& shape) {
    const uint32_t record = store_.next_record();
    SizeCode* sizes = store_.AddRecord(store_.Keep(subject), shape.rank());
    for (int64_t axis = 0; axis < shape.rank(); ++axis) sizes[axis] = store_.Encode(shape[axis]);
    return record;
  }

  Layout Measure(TermReader* reader) {
    Layout layout{*reader};
    Term term = reader->Next();
    for (; term; term = reader->Next()) {
      const Binding* group = term.kind == Term::kGroup ? store_.Find(term.name()) : nullptr;
      if (group != nullptr && group->state == Binding::kGroup) {
        layout.rank += store_.RankOf(group->group());
      } else if (term.kind == Term::kGroup || term.kind == Term::kEllipsis) {
        ++layout.open_groups;
        layout.has_lost_group = layout.has_lost_group || group != nullptr;
      } else if (term.kind != Term::kScalar) {
        ++layout.rank;
      }
    }
    done_ = term.kind == Term::kEnd;
    return layout;
  }

  /// The one alternative that holds; the first if none does. Null if several hold, as it is then
  /// not certain what to bind.
  OPVET_NOINLINE const Layout* Choose(const InlineVector<Layout, 4>& candidates,
                                      uint32_t record) const {
    const Layout* chosen = nullptr;
    for (const Layout& layout : candidates) {
      const BindingStore::Snapshot before = store_.Save();
      Matcher trial(&store_);
      trial.is_trial_ = true;
      trial.MatchTerms(layout, record);
      store_.Restore(before);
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

  void MatchTerms(Layout layout, uint32_t record) {
    const int64_t spare = store_.RankOf(record) - layout.rank;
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
        if (!Settle(term.text, record, axis) && !is_trial_) {
          const Label text = store_.KeepLong(term.text);
          store_.deferred().push_back({text, record, axis});
        }
        ++axis;
      }
    }
  }

  void MatchName(std::string_view name, uint32_t record, int64_t axis,
                 const char* alternative = "") {
    Binding& binding = store_.Declare(name);
    const SizeCode size = store_.SizesOf(record)[axis];
    const Binding::State state =
        size >= 0 ? Binding::kKnown : (size == -1 ? Binding::kUnknown : Binding::kNamed);
    if (binding.state == Binding::kGroup) {
      Fail([&] { return NotASize(store_, name); });
    } else if (state > binding.state) {
      binding = {binding.name, size, record, static_cast<int16_t>(axis), state};
      has_news_ = has_news_ || state == Binding::kKnown;
    } else if (state == Binding::kKnown && size != binding.value) {
      Fail([&] { return Contradicts(store_, record, axis, binding, alternative); });
    }
  }

  /// Gives the number of axes that the group took.
  int64_t MatchGroup(std::string_view name, uint32_t record, int64_t first, int64_t spare) {
    Binding& binding = store_.Declare(name);
    if (binding.state == Binding::kUnknown) {
      binding = {binding.name, ~int64_t{store_.next_record()}, record, 0, Binding::kGroup};
      SizeCode* sizes = store_.AddRecord(binding.name, spare);
      for (int64_t i = 0; i < spare; ++i) sizes[i] = store_.SizesOf(record)[first + i];
      return spare;
    }
    if (binding.state != Binding::kGroup) {
      Fail([&] { return NotASize(store_, name); });
      return spare;
    }
    const uint32_t group = binding.group();
    const int64_t rank = store_.RankOf(group);
    SizeCode* bound = store_.SizesOf(group);
    const SizeCode* sizes = store_.SizesOf(record) + first;
    for (int64_t i = 0; i < rank; ++i) {
      if (sizes[i] < 0 || bound[i] < 0 || sizes[i] == bound[i]) continue;
      Fail([&] {
        return WrongRecordedSize(
            store_, record, first + i, bound[i],
            " as " + DescribeBinding(store_, binding) + DescribeOrigin(store_, binding));
      });
      return rank;
    }
    for (int64_t i = 0; i < rank && !is_trial_; ++i) {
      if (bound[i] >= 0 || (sizes[i] < 0 && bound[i] != -1)) continue;
      bound[i] = sizes[i];
      if (sizes[i] >= 0) binding.origin = record;
    }
    return rank;
  }

  /// Checks arithmetic or a `#name`, or solves it. False if it has to wait for a name.
  bool Settle(std::string_view term, uint32_t record, int64_t axis) {
    const SizeCode size = store_.SizesOf(record)[axis];
    if (term[0] == '#') {
      if (size >= 0 && size != 1) MatchName(term.substr(1), record, axis, "1 or ");
      return true;
    }
    const Arithmetic arithmetic(term, store_);
    const auto mismatch = [&](const std::string& expected) {
      return WrongRecordedSize(store_, record, axis, expected)
          .WithHelp(DescribeNames(store_, term, Binding::kKnown));
    };
    if (arithmetic.trouble() != Arithmetic::Trouble::kNone) {
      Fail([&] {
        return ExplainTrouble(store_, store_.TextOf(store_.LabelOf(record)), term,
                              arithmetic.trouble());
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
      if (binding.state == Binding::kGroup) {
        Fail([&] { return NotASize(store_, solution.name); });
      } else if (solution.kind == Arithmetic::Solution::kNone) {
        Fail([&] { return mismatch(Format("`{}` for some size `{}`", {term, solution.name})); });
      } else {
        binding = {binding.name, solution.value, record, Binding::kSolved, Binding::kKnown};
        has_news_ = true;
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
    TermReader reader(pattern);
    do {
      const Layout layout = Measure(&reader);
      const std::string rank = Format(layout.open_groups > 0 ? "at least {}" : "{}", {layout.rank});
      if (ranks != rank) ranks += ranks.empty() ? rank : " or " + rank;
    } while (!done_);
    return Mismatch(code::kRankMismatch, subject, "{2} has rank {0}, expected {1} for {3}",
                    {shape.rank(), ranks, shape, Quote(pattern)})
        .WithHelp(DescribeNames(store_, pattern, Binding::kGroup));
  }

  BindingStore& store_;
  Report report_;
  bool has_news_;      // a name became known since the waiting terms were last tried
  bool done_ = false;  // `Measure` read the last alternative
  bool is_trial_ = false;
  bool has_failed_ = false;
};

}  // namespace opvet::detail
