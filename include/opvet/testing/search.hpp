// Looks for a valid draft by repairing faulty ones.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "opvet/core/callable.hpp"
#include "opvet/testing/repair.hpp"

namespace opvet::detail::cases {

/// Makes something true of a draft. False if that cannot be done to this one.
using Edit = Callable<bool(Draft*)>;

/// A rule stops at its first fault, so the number of errors does not show progress. An error that
/// was not seen before may. So this keeps one draft for each, and repairs the one least tried.
class Search {
 public:
  /// Every draft that it makes is kept to `goal`, if there is one, and to `max_bulk`.
  Search(const CaseSpace& space, Mutator* mutator, int64_t max_bulk, const Edit* goal = nullptr)
      : space_(space), mutator_(*mutator), max_bulk_(max_bulk), goal_(goal) {}

  /// The result is valid until the next call.
  const Trial& Start(Draft draft) {
    Trial trial = space_.Try(std::move(draft));
    if (trial.Bulk() > max_bulk_) max_bulk_ = kHighest<int64_t>;  // the goal calls for it
    return Keep(std::move(trial));
  }

  /// Null once `patience` steps in a row have met no new error. Requires a `Start` first.
  const Trial* Run(size_t patience) {
    constexpr size_t kMaxRounds = 8;
    for (size_t step = 0, idle = 0; !valid_ && idle < patience && step < kMaxRounds * patience;
         ++step) {
      const size_t known = misses_.size();
      Step();
      idle = misses_.size() > known ? 0 : idle + 1;
    }
    return valid_ ? &*valid_ : nullptr;
  }

  /// For a goal that is a fault: repairs the others that come with it. Null if it cannot.
  const Trial* RunToOneFault(size_t steps) {
    for (; !valid_; Step()) {
      for (const Miss& miss : misses_) {
        if (miss.trial.has_one_fault()) return &miss.trial;
      }
      if (steps-- == 0) break;
    }
    return nullptr;
  }

  /// The newest error of a draft that had the fewest.
  std::string NearestMiss() const {
    const auto has_fewer = [](const Miss& a, const Miss& b) {
      return a.trial.result.report().error_count() < b.trial.result.report().error_count();
    };
    Diagnostic error = std::min_element(misses_.rbegin(), misses_.rend(), has_fewer)->trial.fault();
    error.op.clear();
    error.help.clear();
    return error.ToString();
  }

 private:
  struct Miss {
    Trial trial;
    std::string constraint;
    size_t tries;
  };

  const Trial& Keep(Trial trial) {
    if (trial.is_valid()) return valid_.emplace(std::move(trial));
    const size_t errors = trial.result.report().error_count();
    std::string constraint = trial.Constraint();
    for (Miss& miss : misses_) {
      if (miss.constraint != constraint) continue;
      if (errors <= miss.trial.result.report().error_count()) miss.trial = std::move(trial);
      return miss.trial;
    }
    misses_.push_back({std::move(trial), std::move(constraint), errors - 1});
    return misses_.back().trial;
  }

  void Step() {
    const auto is_fresher = [](const Miss& a, const Miss& b) { return a.tries < b.tries; };
    Miss& miss = *std::min_element(misses_.rbegin(), misses_.rend(), is_fresher);
    ++miss.tries;
    Draft draft = miss.trial.draft;
    const Diagnostic& any = mutator_.random().Pick(miss.trial.result.report());
    Repair(space_, &mutator_, any.severity == Severity::kError ? any : miss.trial.fault(), &draft)
        .Apply();
    if (goal_ != nullptr && !(*goal_)(&draft)) return;
    if (Trial trial = space_.Try(std::move(draft)); trial.Bulk() <= max_bulk_)
      Keep(std::move(trial));
  }

  const CaseSpace& space_;
  Mutator& mutator_;
  int64_t max_bulk_;
  const Edit* goal_;
  std::vector<Miss> misses_;
  std::optional<Trial> valid_;
};

}  // namespace opvet::detail::cases
