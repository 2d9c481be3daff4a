// Matches a recorded shape against one alternative of a pattern. Only a certain contradiction is an
// error, and only a certain fact is bound.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "opvet/core/dissent.hpp"
#include "opvet/shapes/binding_store.hpp"
#include "opvet/shapes/pattern_syntax.hpp"

namespace opvet::detail {

/// The ranks that one alternative can match.
struct Layout {
  bool Admits(int64_t actual) const { return open_groups > 0 ? actual >= rank : actual == rank; }

  /// Whether it waits for a group that no other pattern has.
  bool is_stuck() const { return open_groups > 1 && !has_lost_group; }

  TermReader terms;
  int64_t rank = 0;  ///< the least, if a group is open
  int open_groups = 0;
  bool has_lost_group = false;
};

class TermMatcher {
 public:
  /// Adds errors to `report`. `dissents` may be null.
  TermMatcher(BindingStore* store, Report* report, Dissents* dissents)
      : store_(*store), report_(report), dissents_(dissents) {}

  /// A number that an alternative gives to a name.
  struct Choice {
    uint64_t name;
    int64_t size;
    int64_t axis;
  };
  using Choices = InlineVector<Choice, 16>;

  /// How many faults the alternative has. If none, it adds to `choices`, and makes its condition
  /// one more of the `options`. It binds nothing.
  static int Try(BindingStore* store, const Layout& layout, ShapeId record, Choices* choices,
                 Condition* options);

  /// Requires at most one open group.
  void MatchTerms(Layout layout, ShapeId record);

  void MatchName(std::string_view name, ShapeId record, int64_t axis, const char* or_else = "");

  /// Checks arithmetic or a `#name`, or solves it. False if it has to wait for a name.
  bool MatchExpression(std::string_view term, ShapeId record, int64_t axis);

  /// The binding of a name that is used as a size or as a group. It cannot be both.
  Binding& Mention(std::string_view name, Binding::Use use);

  /// Mentions the names in a pattern, or in a term of one.
  void MentionAll(std::string_view text);

  /// Binds a name, and wakes what waited for it.
  void Set(Binding* binding, const Dim& size, ShapeId record, int64_t axis);

  /// Makes a term, or a pattern, wait for its names.
  void Enlist(std::string_view text, ShapeId record, int64_t axis);

 protected:
  /// Whether `a` says more than `b`: a number more than a name, and a name more than nothing.
  static bool Refines(const Dim& a, const Dim& b) {
    return !b.is_known() && (a.is_known() || (a.is_named() && !b.is_named()));
  }

  /// `Require`. A trial only gathers its conditions.
  bool Needs(Condition condition);

  bool NeedsEqual(const Dim& a, const Dim& b) {
    return OPVET_LIKELY(a.is_known() && b.is_known()) ? a.size() == b.size()
                                                      : Needs(Condition::Equal(a, b));
  }

  /// Whether the name may have this size.
  bool Admits(const Binding& binding, const Dim& size) {
    return !store_.RulesOut(binding, size) && NeedsEqual(binding.size, size);
  }

  /// A trial only counts its faults, and so formats nothing.
  template <typename Explain>
  void Refuse(const Explain& explain) {
    ++fault_count_;
    if (!is_trial()) report_->Merge(explain());
  }

  BindingStore& store_;
  Report* report_;

 private:
  bool is_trial() const { return report_ == nullptr; }

  /// `MatchExpression` for a `#name`.
  bool MatchOrOne(std::string_view name, ShapeId record, int64_t axis);

  /// Gives the number of axes that the group took.
  int64_t MatchGroup(std::string_view name, ShapeId record, int64_t first, int64_t spare);

  /// Notes that the next error sets `record` against the shape that bound `binding`, which
  /// `rebuttal()` blames.
  template <typename Rebuttal>
  void NoteDissent(const Binding& binding, ShapeId record, const Rebuttal& rebuttal);

  Dissents* dissents_;
  InlineVector<Binding, 8> undo_;  // as they were before a trial changed them
  Condition needs_;                // of a trial
  int fault_count_ = 0;
  bool has_clash_ = false;
};

}  // namespace opvet::detail

#ifndef OPVET_COMPILED
#include "opvet/shapes/term_matcher.ipp"
#endif
