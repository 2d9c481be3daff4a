// Matches any shape against any well-formed pattern. What cannot be decided waits, and is retried
// until nothing more follows; so the order of the calls never changes the verdict.
#pragma once

#include <cstdint>
#include <string_view>

#include "opvet/shapes/term_matcher.hpp"

namespace opvet::detail {

class Matcher : private TermMatcher {
 public:
  /// Adds errors to `report`, and to `dissents` those that `Overrule` may replace.
  Matcher(BindingStore* store, Report* report, Dissents* dissents = nullptr)
      : TermMatcher(store, report, dissents) {}

  using TermMatcher::MentionAll;

  void Match(PooledName label, ShapeView shape, std::string_view pattern);

  /// Takes a shape as the pattern. A named size is one name, unless `is_arithmetic(size)`.
  void MatchShape(std::string_view subject, ShapeView shape, const Shape& pattern,
                  FunctionRef<bool(const Dim&)> is_arithmetic);

  /// Binds a name to a size that no shape holds.
  void Bind(std::string_view name, const Dim& size);

  /// Applies `check` to a name, now or once it is bound.
  void Where(std::string_view name, const SizeCheck& check);

  /// The faults of checks that still wait when no more can come. `store` must have a waitlist.
  OPVET_COLD static Report CheckLeftovers(const BindingStore& store);

  /// The error of a pattern that is stuck with two open groups, if this is one.
  OPVET_COLD static Report CheckGroups(const BindingStore& store, const Waitlist::Waiter& waiter);

 private:
  using Layouts = InlineVector<Layout, 4>;

  /// A layout for each alternative.
  static Layouts Measure(const BindingStore& store, std::string_view pattern);

  /// False if it has to wait.
  bool MatchPattern(std::string_view pattern, ShapeId record);

  /// `MatchPattern` for several alternatives, all of which admit the rank.
  bool MatchAlternatives(const Layouts& layouts, std::string_view pattern, ShapeId record);

  /// A name that each of `count` alternatives binds must have one of the sizes that they give it.
  void Narrow(const Choices& choices, size_t count, ShapeId record);

  /// Mentions the names of a pattern that may never bind them all. Its groups are then lost.
  void GiveUpOn(std::string_view pattern);

  void RetryWaiting();

  OPVET_COLD Report WrongRanks(std::string_view pattern, ShapeId record) const;
};

}  // namespace opvet::detail

#ifndef OPVET_COMPILED
#include "opvet/shapes/matcher.ipp"
#endif
