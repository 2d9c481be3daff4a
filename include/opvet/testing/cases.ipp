#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "opvet/testing/case_pool.hpp"
#include "opvet/testing/cases.hpp"
#include "opvet/testing/edges.hpp"
#include "opvet/testing/goals.hpp"
#include "opvet/testing/search.hpp"

namespace opvet {
namespace detail::cases {

class CaseGenerator {
 public:
  CaseGenerator(const OpSchema& schema, const CaseOptions& options)
      : count_(options.count),
        random_(options.seed),
        space_(schema),
        mutator_(space_, &random_),
        pool_(space_) {}

  OpCases Run() {
    OpCases cases;
    cases.report = FindFirst();
    if (!cases.report.ok()) return cases;
    Diversify();
    Pursue(GoalList(space_, &mutator_).Make());
    Explore();
    Pursue(GoalList(space_, &mutator_).MakeLearnt());
    if (space_.has_lambdas()) EdgeFinder(space_, &mutator_, &pool_).Run();
    pool_.Select(count_, &cases);
    for (const Port& port : space_.ports()) {
      for (const TensorCheck& check : port.checks) {
        if (!NeedsStorage(check.tree())) continue;
        cases.report.Merge(
            Warn(code::kCheckSkipped, port.name,
                 Format("has no case that is not {}, as a spec has no memory", {check.Describe()}))
                .WithRole("input"));
      }
    }
    return cases;
  }

 private:
  Report FindFirst() {
    for (const AttrDecl& attr : space_.attrs()) {
      if (!attr.required || !HoldsObjects(attr)) continue;
      return Fail(code::kNoValidCase, attr.name, "is {}, which cannot be generated", {attr.type})
          .WithRole("attribute");
    }
    constexpr int kRounds = 128;
    constexpr int kModestRounds = 16;
    constexpr size_t kPatience = 96;
    std::string nearest;
    for (int round = 0; round < kRounds; ++round) {
      // Later rounds try the large sizes that a rule may need without saying so.
      if (round >= kModestRounds) mutator_.Learn(static_cast<double>(8 << round % 10));
      Search search(space_, &mutator_, round < kModestRounds ? kUsualBulk : kUsualBulk << 12);
      for (int i = 0; i < 4; ++i) search.Start(mutator_.Fresh());
      if (const Trial* valid = search.Run(kPatience)) {
        pool_.Cover(*valid);
        return {};
      }
      if (nearest.empty()) nearest = search.NearestMiss();
    }
    return Fail(code::kNoValidCase, "", "no valid case was found")
        .WithHelp("one that came close gave " + nearest);
  }

  /// The first case has sizes that are all alike, which would hide a kernel that mixes them up.
  void Diversify() {
    constexpr int kSteps = 24;
    constexpr size_t kPatience = 8;
    for (int step = 0; step < kSteps; ++step) {
      Draft draft = pool_.bases().back();
      mutator_.MutateAnyShape(&draft);
      Search search(space_, &mutator_, pool_.max_bulk());
      search.Start(std::move(draft));
      const Trial* valid = search.Run(kPatience);
      if (valid != nullptr &&
          valid->draft.DistinctSizes().size() >= pool_.bases().back().DistinctSizes().size())
        pool_.Offer(*valid);
    }
  }

  void Pursue(const std::vector<Goal>& goals) {
    for (const Goal& goal : goals) goal.wants_valid ? Reach(goal) : Break(goal);
  }

  /// A valid case that meets the goal; or else one that meeting it broke.
  void Reach(const Goal& goal) {
    constexpr size_t kBases = 3;
    constexpr size_t kPatience = 10;
    std::optional<Trial> fault;
    for (Draft& draft : Apply(goal, kBases)) {
      Search search(space_, &mutator_, pool_.max_bulk(), &goal.apply);
      const Trial& first = search.Start(std::move(draft));
      if (!fault && first.has_one_fault()) fault = first;
      if (const Trial* valid = search.Run(kPatience)) return pool_.Cover(*valid, goal.group);
    }
    if (fault) pool_.Cover(*fault, goal.group);
  }

  void Break(const Goal& goal) {
    constexpr size_t kBases = 6;
    std::optional<Draft> crowded;
    for (Draft& draft : Apply(goal, kBases)) {
      const Trial trial = space_.Try(std::move(draft));
      if (trial.has_one_fault()) return pool_.Cover(trial, goal.group);
      if (!trial.is_valid()) crowded = trial.draft;
    }
    if (!crowded || !goal.may_repeat) return;
    constexpr size_t kSteps = 64;
    Search search(space_, &mutator_, pool_.max_bulk(), &goal.apply);
    search.Start(*std::move(crowded));
    if (const Trial* fault = search.RunToOneFault(kSteps)) pool_.Cover(*fault, goal.group);
  }

  /// Up to `count` valid drafts that the goal applies to, with it applied.
  std::vector<Draft> Apply(const Goal& goal, size_t count) {
    constexpr size_t kMaxTried = 64;
    const std::vector<Draft>& valid = pool_.bases();
    // A prime stride reaches the drafts of other goals, which differ most.
    const size_t start = random_.Below(valid.size());
    std::vector<Draft> drafts;
    for (size_t i = 0; i < (std::min)(valid.size(), kMaxTried) && drafts.size() < count; ++i) {
      Draft draft = valid[(start + i * 7919) % valid.size()];
      if (goal.apply(&draft)) drafts.push_back(std::move(draft));
    }
    return drafts;
  }

  /// Varies valid cases, which finds the faults that only lambdas report.
  void Explore() {
    constexpr size_t kFewestSteps = 400;
    constexpr size_t kPatience = 2;
    for (size_t i = 0; i < (std::max)(2 * count_, kFewestSteps); ++i) {
      Draft draft = random_.Pick(pool_.bases());
      mutator_.Mutate(&draft);
      Search search(space_, &mutator_, pool_.max_bulk());
      const Trial& first = search.Start(std::move(draft));
      if (!first.is_valid()) pool_.Offer(first);
      if (const Trial* valid = search.Run(kPatience)) pool_.Offer(*valid);
    }
  }

  size_t count_;
  Random random_;
  CaseSpace space_;
  Mutator mutator_;
  CasePool pool_;
};

}  // namespace detail::cases

OPVET_INLINE std::vector<std::pair<std::string, std::vector<ValueSpec>>> OpCase::InputsByName()
    const {
  std::vector<std::pair<std::string, std::vector<ValueSpec>>> named;
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (!inputs[i]) continue;
    if (named.empty() || named.back().first != ports[i]) named.emplace_back().first = ports[i];
    named.back().second.push_back(*inputs[i]);
  }
  return named;
}

OPVET_INLINE std::string OpCase::ToString() const {
  std::string text;
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (!inputs[i]) continue;
    const Constant& constant = inputs[i]->constant;
    text += detail::Escape(ports[i]) + ": " + inputs[i]->TensorSpec::ToString();
    if (constant.is_known()) {
      text += " = " + (constant.reals() != nullptr ? detail::Show(*constant.reals())
                                                   : constant.integers().ToString());
    }
    text += ", ";
  }
  return text + attrs.ToString() + (code.empty() ? "" : ": " + code);
}

OPVET_INLINE OpCases GenerateCases(const OpSchema& schema, const CaseOptions& options) {
  OpCases cases;
  cases.report = schema.ValidateDefinition();
  if (cases.report.ok()) cases = detail::cases::CaseGenerator(schema, options).Run();
  cases.report.WithOp(schema.name());
  return cases;
}

}  // namespace opvet
