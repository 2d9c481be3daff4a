// The fast path of an attribute's check, derived from its checkers' trees.
#pragma once

#include <cstddef>
#include <cstdint>

#include "opvet/attrs/attr_view.hpp"
#include "opvet/attrs/name_key.hpp"
#include "opvet/checkers/tree.hpp"

namespace opvet::detail {

template <typename T>
struct ClosedRange {
  T low = kLowest<T>;
  T high = kHighest<T>;

  OPVET_ALWAYS_INLINE bool contains(T value) const {
    return OPVET_LIKELY(value >= low) && OPVET_LIKELY(value <= high) && OPVET_LIKELY(!IsNan(value));
  }
};

/// Values that certainly pass an attribute's checks, as a union of boxes. A value outside it may
/// pass too: only the checkers themselves decide that one fails.
class AcceptSet {
 public:
  /// The values of `type` that need no conversion.
  OPVET_COLD explicit AcceptSet(const AttrType& type);

  OPVET_ALWAYS_INLINE bool Contains(const AttrView& value) const {
    if (OPVET_UNLIKELY((forms_ & Form(value.kind_, value.is_list_)) == 0)) return false;
    if (value.kind_ != AttrKind::kString) {
      return OPVET_LIKELY(HasNumbers(first_, value)) || (boxes_.size() > 1 && AnyHasNumbers(value));
    }
    if (value.is_list_) return false;
    const NameKey text(value.string());
    for (const NameKey& choice : choices_) {
      if (text.Matches(choice)) return true;
    }
    return !first_.has_text && HasLength(first_, value);
  }

  void clear() { forms_ = 0; }

  /// Keeps what also passes `checker`.
  OPVET_COLD void Narrow(const CheckerTree& checker);

 private:
  /// A bool or a dtype counts as an integer, and a list's elements must all be in the one box.
  struct Box {
    ClosedRange<int64_t> integers;
    ClosedRange<int64_t> lengths;
    ClosedRange<double> reals;
    NameKey text;
    bool has_text = false;
  };
  using Boxes = HeapVector<Box>;

  /// What a checker is applied to.
  enum class Part : uint8_t { kValue, kLength };

  static constexpr uint32_t Form(AttrKind kind, bool is_list) {
    return uint32_t{1} << (static_cast<uint32_t>(kind) + (is_list ? 16U : 0U));
  }

  OPVET_ALWAYS_INLINE static bool HasLength(const Box& box, const AttrView& value) {
    return box.lengths.contains(static_cast<int64_t>(value.size_));
  }

  OPVET_ALWAYS_INLINE static bool HasNumbers(const Box& box, const AttrView& value) {
    if (!value.is_list_) {
      return IsRealKind(value.kind_) ? box.reals.contains(value.real_)
                                     : box.integers.contains(value.integer_);
    }
    if (!value.is_packed_ || !HasLength(box, value)) return false;
    if (value.kind_ == AttrKind::kInt64) return HasAll<int64_t>(box.integers, value);
    if (value.kind_ == AttrKind::kInt32) return HasAll<int32_t>(box.integers, value);
    return value.kind_ == AttrKind::kFloat ? HasAll<float>(box.reals, value)
                                           : HasAll<double>(box.reals, value);
  }

  OPVET_ALWAYS_INLINE bool AnyHasNumbers(const AttrView& value) const {
    for (const Box& box : boxes_) {
      if (HasNumbers(box, value)) return true;
    }
    return false;
  }

  template <typename Element, typename T>
  OPVET_ALWAYS_INLINE static bool HasAll(const ClosedRange<T>& interval, const AttrView& list) {
    for (size_t i = 0; i < list.size_; ++i) {
      if (!interval.contains(LoadElement<Element>(list.object_, i))) return false;
    }
    return true;
  }

  /// The parts of `boxes` that pass `checker`; none where boxes cannot describe those.
  OPVET_COLD Boxes Intersect(const Boxes& boxes, const CheckerTree& checker, Part part) const;

  OPVET_COLD Boxes Clip(const Boxes& boxes, CheckerTree::Kind relation, const CheckerTree& bound,
                        Part part) const;

  /// False if nothing is left of the box.
  OPVET_COLD bool Clip(Box* box, CheckerTree::Kind relation, const CheckerTree& bound,
                       Part part) const;

  uint32_t forms_ = 0;
  AttrKind kind_;
  Box first_;                    // a copy of `boxes_[0]`, which most values need alone
  HeapVector<NameKey> choices_;  // the texts of `boxes_`
  Boxes boxes_;
};

}  // namespace opvet::detail

#ifndef OPVET_COMPILED
#include "opvet/attrs/accept_set.ipp"
#endif
