// Values of a whole attribute, which may be a list, on both sides of each of its checks.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "opvet/attrs/boundaries.hpp"

namespace opvet::detail {

/// Of the checks of a list. Most are one step away from a list that `accepted` passes.
class ListBoundaries {
 public:
  ListBoundaries(const AttrType& type, const Trees& accepted, const Trees& all)
      : type_(type), accepted_(accepted) {
    for (const CheckerTree* tree : all) Split(*tree);
    const Boundaries elements(type, element_checks_);
    for (const AttrValue& element : elements.values()) {
      if (IsGood(element)) good_.push_back(element);
    }
    if (good_.empty()) good_ = elements.values();
    if (good_.empty()) return;

    for (const CheckerTree* constant : constants_) AddAround(PlainValue(type, *constant));
    std::vector<int64_t> lengths = {type.length >= 0 ? type.length : 2};
    const Boundaries checked_lengths(kLengthType, length_checks_);
    for (const AttrValue& length : checked_lengths.values()) lengths.push_back(length.integer());
    lengths.push_back(lengths[0] + 1);
    for (const int64_t length : lengths) {
      if (length <= kMaxTriedLength) Add(BestOfLength(static_cast<size_t>(length)));
    }
    if (base_.empty()) base_ = BestOfLength(1);

    const PlainValues base = base_;
    for (const AttrValue& element : elements.values()) AddWith(base, element);
    for (const AttrValue& element : elements.NonFinite()) {
      if (JudgeTrees(element_checks_, element) != Verdict::kTrue) AddWith(base, element);
    }
    Add(PlainValues(base.rbegin(), base.rend()));
    Add(PlainValues(base.size(), base[0]));
    if (IsIntegerKind(type.kind)) AddWith(base, static_cast<int64_t>(base.size()));
  }

  const PlainValues& values() const { return values_; }

 private:
  void Split(const CheckerTree& tree) {
    if (tree.kind == CheckerTree::kEach) return element_checks_.push_back(&tree.operands[0]);
    if (tree.kind == CheckerTree::kSizeIs) return length_checks_.push_back(&tree.operands[0]);
    if (tree.kind == CheckerTree::kList) return constants_.push_back(&tree);
    for (const CheckerTree& operand : tree.operands) Split(operand);
  }

  bool IsGood(const AttrView& element) const {
    return std::all_of(accepted_.begin(), accepted_.end(), [&](const CheckerTree* tree) {
      return tree->kind != CheckerTree::kEach || Passes(JudgeTree(tree->operands[0], element));
    });
  }

  bool IsAccepted(const PlainValues& list) const {
    const AttrValue value = PlainList(type_.kind, list);
    return Fits(value, type_) && Passes(JudgeTrees(accepted_, value));
  }

  void Add(const PlainValues& list) {
    values_.push_back(PlainList(type_.kind, list));
    if (base_.size() < 2 && list.size() > base_.size() && IsAccepted(list)) base_ = list;
  }

  /// Puts `element` last, or first, or everywhere: where the list is then accepted, if anywhere.
  void AddWith(const PlainValues& base, const AttrValue& element) {
    if (!Fits(element, type_.element())) return;
    PlainValues last = base;
    PlainValues first = base;
    last.back() = first.front() = element;
    for (const PlainValues& list : {last, first, PlainValues(base.size(), element)}) {
      if (IsAccepted(list)) return Add(list);
    }
    Add(element.kind() != AttrKind::kString &&
                Compare(element.number(), base[0].number()) == Order::kLess
            ? first
            : last);
  }

  /// A constant list, and those that differ from it by a step in one element.
  void AddAround(const AttrValue& constant) {
    if (!IsSet(constant)) return;
    const PlainValues list = ElementsOf(type_, constant);
    Add(list);
    if (!IsNumberKind(type_.kind)) return;
    PlainValues inside = list;
    for (const int64_t step : {1, -1}) {
      if (const PlainValues moved = Moved(list, 0, list.size(), step); IsAccepted(moved))
        inside = moved;
    }
    if (IsAccepted(list)) inside = list;
    Add(inside);
    for (size_t i = 0; i < list.size() && list.size() <= kMaxRank; ++i) {
      for (const int64_t step : {0, 1, -1}) {
        PlainValues near_miss = inside;
        near_miss[i] = Moved(list, i, i + 1, step)[i];
        Add(near_miss);
      }
    }
  }

  PlainValues Moved(PlainValues list, size_t first, size_t last, int64_t step) const {
    for (size_t i = first; i < last; ++i) {
      if (AttrValue moved = Step(list[i], step); IsSet(moved)) list[i] = std::move(moved);
    }
    return list;
  }

  /// Unset if the type does not hold it.
  AttrValue Step(const AttrView& element, int64_t step) const {
    const Scalar from = element.number();
    const Scalar to = from.kind() <= Scalar::Kind::kInteger
                          ? Plus(from, step)
                          : from.real() + static_cast<double>(step);
    return PlainElement(type_, AttrView(to));
  }

  /// An accepted list, with distinct elements if that is easily had; or else one of good elements.
  PlainValues BestOfLength(size_t length) const {
    PlainValues cycle;
    for (size_t i = 0; i < length; ++i) cycle.push_back(good_[i % good_.size()]);
    constexpr size_t kMaxStarts = 8;
    const size_t starts = (std::min)(good_.size(), kMaxStarts);
    for (size_t start = 0; start < starts && IsNumberKind(type_.kind); ++start) {
      for (const int64_t step : {1, -1}) {
        PlainValues run = Run(good_[start], step, length);
        if (step < 0) std::reverse(run.begin(), run.end());
        if (run.size() == length && IsAccepted(run)) return run;
      }
    }
    if (IsAccepted(cycle)) return cycle;
    for (size_t start = 0; start < starts; ++start) {
      if (PlainValues same(length, good_[start]); IsAccepted(same)) return same;
    }
    const PlainValues run = IsNumberKind(type_.kind) ? Run(good_[0], 1, length) : PlainValues();
    return run.size() == length ? run : cycle;
  }

  /// Up to `length` good numbers, from `first` on.
  PlainValues Run(const AttrValue& first, int64_t step, size_t length) const {
    constexpr size_t kMaxGap = 64;
    PlainValues run;
    AttrValue next = first;
    for (size_t gap = 0; run.size() < length && gap < kMaxGap && IsSet(next); ++gap) {
      if (IsGood(next)) {
        run.push_back(next);
        gap = 0;
      }
      next = Step(next, step);
    }
    return run;
  }

  AttrType type_;
  const Trees& accepted_;
  Trees element_checks_;
  Trees length_checks_;
  Trees constants_;
  PlainValues good_;  // elements that `accepted_` passes
  PlainValues base_;  // a list that it passes
  PlainValues values_;
};

/// Plain values on both sides of each bound in `accepted` and `others`. Some may repeat.
inline PlainValues BoundaryValues(const AttrType& type, const Trees& accepted,
                                  const Trees& others = {}) {
  Trees all = others;
  all.insert(all.end(), accepted.begin(), accepted.end());
  if (type.is_list) return ListBoundaries(type, accepted, all).values();
  const Boundaries boundaries(type, all);
  PlainValues values = boundaries.values();
  for (AttrValue& value : boundaries.NonFinite()) {
    if (JudgeTrees(all, value) != Verdict::kTrue) values.push_back(std::move(value));
  }
  return values;
}

}  // namespace opvet::detail
