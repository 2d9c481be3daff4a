// Checkers that relate a list's elements to one another.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "opvet/checkers/checker.hpp"
#include "opvet/checkers/compare.hpp"
#include "opvet/checkers/each.hpp"
#include "opvet/core/sorted_order.hpp"

namespace opvet {
namespace detail {

/// The positions of an element and of an earlier one that it conflicts with. False by default.
struct IndexPair {
  constexpr explicit operator bool() const { return index != kHighest<size_t>; }

  size_t index = kHighest<size_t>;
  size_t earlier = 0;
};

/// False for NaN and for a size that is not known, neither of which repeats anything.
template <typename T>
constexpr bool IsComparable(const T& value) {
  if constexpr (std::is_same_v<T, Dim>) {
    return value.is_known();
  } else {
    return Equals(value, value) == Verdict::kTrue;
  }
}

/// `kTrue` if the length and every element are known, else `kUnknown`.
template <typename Range>
constexpr Verdict Certainty(const Range& list) {
  if constexpr (std::is_same_v<ElementOf<Range>, Dim>) {
    for (const Dim& dim : list) {
      if (!dim.is_known()) return Verdict::kUnknown;
    }
  }
  return HasKnownLength(list) ? Verdict::kTrue : Verdict::kUnknown;
}

template <typename Range>
IndexPair FindRepeatBySorting(const Range& list) {
  using Item = std::pair<ElementOf<Range>, size_t>;
  std::vector<Item> items;
  size_t index = 0;
  for (const auto& element : list) {
    if (IsComparable(element)) items.emplace_back(element, index);
    ++index;
  }
  const HeapVector<size_t> order = SortedOrder(items.size(), [&items](size_t a, size_t b) {
    return Holds<Relation::kLess>(items[a].first, items[b].first) == Verdict::kTrue;
  });
  IndexPair first;
  for (size_t i = 1; i < order.size(); ++i) {
    const Item& earlier = items[order[i - 1]];
    const Item& item = items[order[i]];
    if (Equals(earlier.first, item.first) == Verdict::kTrue && item.second < first.index) {
      first = IndexPair{item.second, earlier.second};
    }
  }
  return first;
}

/// Lists as short as a shape are searched in place, which is `constexpr` and does not allocate.
template <typename Range>
constexpr IndexPair FindRepeat(const Range& list) {
  if (LengthOf(list) > static_cast<size_t>(kMaxRank)) return FindRepeatBySorting(list);
  size_t index = 0;
  for (const auto& element : list) {
    auto other = std::begin(list);
    for (size_t earlier = 0; earlier < index; ++earlier, ++other) {
      if (Equals(element, *other) == Verdict::kTrue) return IndexPair{index, earlier};
    }
    ++index;
  }
  return {};
}

template <typename Range>
std::string ShowElement(const Range& list, size_t index) {
  return Show(*std::next(std::begin(list), static_cast<std::ptrdiff_t>(index)));
}

template <typename Range>
Report ExplainRepeat(std::string_view code, std::string_view subject, const Range& list,
                     const std::string& expected) {
  const IndexPair pair = FindRepeat(list);
  return Mismatch(code, Indexed(subject, pair.index), "is {0}, as is `{2}[{3}]`, expected {1}",
                  {ShowElement(list, pair.index), expected, subject, pair.earlier});
}

namespace adl_barrier {

struct UniqueChecker : Builtin<UniqueChecker> {
  template <typename T>
  constexpr Verdict Judge(const T& list) const {
    if constexpr (RequireList<T>()) {
      return FindRepeat(list) ? Verdict::kFalse : Certainty(list);
    } else {
      return Verdict::kTrue;
    }
  }

  static CheckerTree ToTree() { return CheckerTree(CheckerTree::kUnique); }

  template <typename T>
  Report Explain(std::string_view subject, const T& list) const {
    return ExplainRepeat(code::kNotUnique, subject, list, Describe());
  }
};

struct SortedChecker : Builtin<SortedChecker> {
  template <typename T>
  static constexpr IndexPair FindDescent(const T& list) {
    auto previous = std::begin(list);  // the last element whose value is known
    size_t earlier = 0;
    size_t index = 0;
    for (auto element = previous; element != std::end(list); ++element, ++index) {
      if (!Passes(Holds<Relation::kAtLeast>(*element, *previous))) return IndexPair{index, earlier};
      if (IsComparable(*element)) {
        previous = element;
        earlier = index;
      }
    }
    return {};
  }

  template <typename T>
  constexpr Verdict Judge(const T& list) const {
    if constexpr (RequireList<T>()) {
      return FindDescent(list) ? Verdict::kFalse : Certainty(list);
    } else {
      return Verdict::kTrue;
    }
  }

  static CheckerTree ToTree() { return CheckerTree(CheckerTree::kSorted); }

  template <typename T>
  Report Explain(std::string_view subject, const T& list) const {
    const IndexPair pair = FindDescent(list);
    return Mismatch(code::kNotSorted, Indexed(subject, pair.index),
                    pair.index == 0 ? "is {0}, expected {1}" : "is {0} after {2}, expected {1}",
                    {ShowElement(list, pair.index), Describe(), ShowElement(list, pair.earlier)});
  }
};

struct PermutationChecker : Builtin<PermutationChecker> {
  template <typename T>
  static constexpr auto IndexOf(const T& list) {
    return AtLeast(0) && LessThan(LengthOf(list)) && MultipleOf(1);
  }

  template <typename T>
  constexpr Verdict Judge(const T& list) const {
    const Verdict indices = Each(IndexOf(list)).Judge(list);
    return Passes(indices) ? UniqueChecker().Judge(list) : indices;
  }

  static CheckerTree ToTree() { return CheckerTree(CheckerTree::kPermutation); }

  template <typename T>
  Report Explain(std::string_view subject, const T& list) const {
    const std::string expected = Format("a permutation of 0 to {}", {LengthOf(list) - 1});
    size_t index = 0;
    for (const auto& element : list) {
      if (!IndexOf(list)(element)) {
        return Expected(code::kNotPermutation, Indexed(subject, index), Show(element), expected);
      }
      ++index;
    }
    return ExplainRepeat(code::kNotPermutation, subject, list, expected);
  }
};

}  // namespace adl_barrier

}  // namespace detail

/// No two elements are equal.
constexpr auto Unique() { return detail::UniqueChecker(); }

/// No element is less than one before it, and none is NaN.
constexpr auto Sorted() { return detail::SortedChecker(); }

/// A list of n elements holds each of 0 to n - 1.
constexpr auto IsPermutation() { return detail::PermutationChecker(); }

}  // namespace opvet
