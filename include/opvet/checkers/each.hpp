// Checkers of a list's elements and length.
#pragma once

#include <cstddef>
#include <iterator>
#include <string_view>
#include <utility>

#include "opvet/checkers/bounds.hpp"
#include "opvet/checkers/checker.hpp"
#include "opvet/checkers/logic.hpp"
#include "opvet/sizes/dim.hpp"

namespace opvet {
namespace detail {

template <typename T>
using SizeOf = decltype(std::size(std::declval<const T&>()));
template <typename T>
using HasRankOf = decltype(std::declval<const T&>().has_rank());

template <typename T>
constexpr bool RequireList() {
  static_assert(kIsRange<T>, "opvet: this checker takes a list, and the value is not one");
  return kIsRange<T>;
}

/// False for a shape of unknown rank, which iterates as empty but may hold anything.
template <typename T>
constexpr bool HasKnownLength([[maybe_unused]] const T& list) {
  if constexpr (kValid<HasRankOf, T>) {
    return list.has_rank();
  } else {
    return true;
  }
}

template <typename T>
constexpr size_t LengthOf(const T& value) {
  if constexpr (kIsString<T>) {
    return std::string_view(value).size();
  } else if constexpr (kValid<SizeOf, T>) {
    return static_cast<size_t>(std::size(value));
  } else if constexpr (RequireList<T>()) {
    return static_cast<size_t>(std::distance(std::begin(value), std::end(value)));
  } else {
    return 0;
  }
}

/// Gathers the errors of a list's elements. Past a few it only counts, so that one long list does
/// not crowd every other fault out of the report.
class ElementErrors {
 public:
  /// `explain()` gives the report of one more failing element.
  template <typename F>
  void Add(const F& explain) {
    if (++failed_ <= kShown) Keep(explain());
  }

  Report Finish();

 private:
  static constexpr size_t kShown = 8;

  OPVET_COLD void Keep(Report&& report);

  Report report_;
  Report last_;
  size_t failed_ = 0;
};

namespace adl_barrier {

template <typename Inner>
struct EachChecker : Builtin<EachChecker<Inner>> {
  static constexpr bool kRunsUserCode = RunsUserCode<Inner>();

  constexpr EachChecker(std::in_place_t /*not a copy*/, Inner checker)
      : inner(std::move(checker)) {}

  template <typename T>
  constexpr Verdict Judge(const T& list) const {
    Verdict verdict = HasKnownLength(list) ? Verdict::kTrue : Verdict::kUnknown;
    if constexpr (RequireList<T>()) {
      for (const auto& element : list) {
        verdict = Both(verdict, detail::Judge(inner, element));
        if (!Passes(verdict)) break;
      }
    }
    return verdict;
  }

  CheckerTree ToTree() const { return CheckerTree(CheckerTree::kEach, {TreeOf(inner)}); }

  template <typename T>
  Report Explain([[maybe_unused]] std::string_view subject, [[maybe_unused]] const T& list) const {
    ElementErrors errors;
    if constexpr (kIsRange<T>) {
      size_t index = 0;
      for (const auto& element : list) {
        if (!Passes(inner, element)) {
          errors.Add([&] { return detail::Explain(inner, Indexed(subject, index), element); });
        }
        ++index;
      }
    }
    return errors.Finish();
  }

  Inner inner;
};

template <typename Inner>
struct SizeChecker : Builtin<SizeChecker<Inner>> {
  static constexpr bool kRunsUserCode = RunsUserCode<Inner>();

  constexpr SizeChecker(std::in_place_t /*not a copy*/, Inner checker)
      : inner(std::move(checker)) {}

  template <typename T>
  constexpr Verdict Judge(const T& list) const {
    return HasKnownLength(list) ? detail::Judge(inner, LengthOf(list)) : Verdict::kUnknown;
  }

  CheckerTree ToTree() const { return CheckerTree(CheckerTree::kSizeIs, {TreeOf(inner)}); }

  template <typename T>
  Report Explain(std::string_view subject, const T& list) const {
    const size_t length = LengthOf(list);
    return Mismatch(
        code::kWrongLength, subject, "{2} has {3}, expected {1}",
        {length, inner.Describe(), Show(list), Count(length, kIsString<T> ? "byte" : "element")});
  }

  Inner inner;
};

struct NonEmptyChecker : Builtin<NonEmptyChecker> {
  static constexpr std::string_view kCode = code::kWrongLength;

  template <typename T>
  constexpr Verdict Judge(const T& list) const {
    return HasKnownLength(list) ? ToVerdict(LengthOf(list) > 0) : Verdict::kUnknown;
  }

  static CheckerTree ToTree() { return CheckerTree(CheckerTree::kNonEmpty); }
};

}  // namespace adl_barrier

}  // namespace detail

/// Every element of a list passes `checker`. An error names the element: `strides[1]`.
template <typename C>
constexpr auto Each(C checker) {
  static_cast<void>(detail::RequireChecker<C>());
  return detail::EachChecker<C>(std::in_place, std::move(checker));
}

/// The length of a list or string equals a number, or passes a checker.
template <typename Size>
constexpr auto SizeIs(Size size) {
  if constexpr (detail::kIsInteger<Size> || std::is_same_v<Size, Dim>) {
    return SizeIs(EqualTo(size));
  } else {
    static_cast<void>(detail::RequireChecker<Size>());
    return detail::SizeChecker<Size>(std::in_place, std::move(size));
  }
}

/// A list or string that is not empty.
constexpr auto NonEmpty() { return detail::NonEmptyChecker(); }

}  // namespace opvet

#ifndef OPVET_COMPILED
#include "opvet/checkers/each.ipp"
#endif
