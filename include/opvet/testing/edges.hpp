// Finds the bounds that only lambdas know, by moving one number of a valid case until it fails.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "opvet/core/function_ref.hpp"
#include "opvet/testing/case_pool.hpp"
#include "opvet/testing/mutator.hpp"

namespace opvet::detail::cases {

class EdgeFinder {
 public:
  EdgeFinder(const CaseSpace& space, Mutator* mutator, CasePool* pool)
      : space_(space), mutator_(*mutator), pool_(*pool) {}

  void Run() {
    for (size_t attr = 0; attr < space_.attrs().size(); ++attr) MoveAttr(attr);
    for (size_t port = 0; port < space_.ports().size(); ++port) MoveElement(port);
    // A bound on one size may be out of reach while the others are large.
    for (const int64_t most_elements : {kHighest<int64_t>, int64_t{1024}}) MoveSizes(most_elements);
  }

 private:
  /// Puts a number in a draft.
  using Knob = FunctionRef<void(Draft*, double)>;
  enum Grain : uint8_t { kInteger, kFloat, kDouble };

  static constexpr double kFar = 1 << 20;

  /// The valid draft with the greatest `score`, if that is above 0.
  template <typename Score>
  std::optional<Draft> Best(const Score& score) const {
    const Draft* best = nullptr;
    size_t highest = 0;
    for (const Draft& draft : pool_.bases()) {
      if (const size_t points = score(draft); points > highest) {
        highest = points;
        best = &draft;
      }
    }
    return best != nullptr ? std::optional(*best) : std::nullopt;
  }

  void MoveAttr(size_t attr) {
    const AttrDecl& decl = space_.attrs()[attr];
    if (!IsNumberKind(decl.type.kind) || decl.type.kind == AttrKind::kBool || space_.IsCount(attr))
      return;
    const std::optional<Draft> base = Best([&](const Draft& draft) {
      const AttrValue& value = draft.attrs[attr];
      return IsSet(value) && (!value.is_list() || value.size() > 0)
                 ? draft.DistinctSizes().size() + 1
                 : 0;
    });
    if (!base) return;
    const AttrValue& value = base->attrs[attr];
    const size_t last = value.is_list() ? value.size() - 1 : 0;
    const Grain grain = decl.type.kind == AttrKind::kFloat    ? kFloat
                        : decl.type.kind == AttrKind::kDouble ? kDouble
                                                              : kInteger;
    Move(*base, (value.is_list() ? value[last].number() : value.number()).real(), grain,
         [&](Draft* draft, double number) {
           mutator_.SetAttrElement(
               draft, attr, last,
               grain == kInteger ? AttrView(static_cast<int64_t>(number)) : AttrView(number));
         });
  }

  void MoveElement(size_t port) {
    const std::optional<Draft> base = Best([&](const Draft& draft) {
      const DraftValues& values = draft.ports[port];
      return !values.empty() && !values[0].elements().empty() ? draft.DistinctSizes().size() + 1
                                                              : 0;
    });
    if (!base) return;
    const std::vector<double>& elements = base->ports[port][0].elements();
    Move(*base, elements.back(), kInteger, [&](Draft* draft, double number) {
      draft->ports[port][0].SetElement(elements.size() - 1, number);
    });
  }

  /// With many distinct sizes, each stands for one name.
  void MoveSizes(int64_t most_elements) {
    const std::optional<Draft> base = Best([most_elements](const Draft& draft) {
      const IntList sizes = draft.DistinctSizes();
      return ElementCountOf(sizes) <= most_elements ? sizes.size() : 0;
    });
    if (!base) return;
    for (const int64_t size : base->DistinctSizes()) {
      Move(*base, static_cast<double>(size), kInteger, [&](Draft* draft, double number) {
        draft->ReplaceSize(size, static_cast<int64_t>(number));
      });
    }
  }

  void Move(const Draft& base, double start, Grain grain, Knob knob) {
    if (!(std::abs(start) < kFar)) return;
    const size_t group = pool_.NewGroup();
    const auto try_at = [&](double number) {
      Draft draft = base;
      knob(&draft, number);
      return space_.Try(std::move(draft));
    };
    const auto cover = [&](double number) {
      const Trial trial = try_at(number);
      if (trial.Bulk() <= pool_.max_bulk() && (trial.is_valid() || trial.has_one_fault()))
        pool_.Cover(trial, group);
    };
    for (const double sign : {1.0, -1.0}) {
      const Trial distant = try_at(sign * kFar);
      if (distant.is_valid()) continue;
      // A nearer fault, as of a multiple, may hide this bound; but the error quotes it.
      for (const double quoted : NumbersIn(distant.fault().expected)) {
        if ((quoted - start) * sign <= 0 || std::abs(quoted) >= kFar) continue;
        cover(quoted);
        if (grain == kInteger) cover(quoted + sign);
      }
      const auto [inside, outside] =
          Bisect(grain == kInteger ? std::trunc(start) : start, sign, grain,
                 [&](double number) { return try_at(number).is_valid(); });
      cover(inside);
      cover(outside);
    }
  }

  /// Two neighbours, valid and not, from `inside` towards `sign * kFar`, which is not valid.
  static std::pair<double, double> Bisect(double inside, double sign, Grain grain,
                                          FunctionRef<bool(double)> is_valid) {
    const auto round = [grain](double number) {
      return grain == kInteger ? std::trunc(number)
             : grain == kFloat ? double{static_cast<float>(number)}
                               : number;
    };
    double outside = sign * kFar;
    for (double step = 1; std::abs(inside + sign * step) < kFar; step *= 2) {
      const double next = round(inside + sign * step);
      if (!is_valid(next)) {
        outside = next;
        break;
      }
      inside = next;
    }
    constexpr int kMaxSteps = 64;
    for (int step = 0; step < kMaxSteps; ++step) {
      // Halving would never quite reach 0.
      const double middle = inside * outside < 0 ? 0 : round((inside + outside) / 2);
      if (middle == inside || middle == outside) break;
      (is_valid(middle) ? inside : outside) = middle;
    }
    return {inside, outside};
  }

  const CaseSpace& space_;
  Mutator& mutator_;
  CasePool& pool_;
};

}  // namespace opvet::detail::cases
