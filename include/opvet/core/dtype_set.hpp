#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>

#include "opvet/core/config.hpp"
#include "opvet/core/dtype.hpp"
#include "opvet/core/format.hpp"

namespace opvet {

/// A set of dtypes. One dtype converts to the set of it alone.
class DTypeSet {
 public:
  constexpr DTypeSet() = default;
  constexpr DTypeSet(DType dtype) { insert(dtype); }
  OPVET_ALWAYS_INLINE constexpr DTypeSet(std::initializer_list<DType> dtypes) {
    OPVET_UNROLL
    for (const DType dtype : dtypes) insert(dtype);
  }

  // Neither indexes by a variable, so that a constant set need not be in memory.
  OPVET_ALWAYS_INLINE constexpr void insert(DType dtype) {
    OPVET_UNROLL
    for (size_t i = 0; i < kWords; ++i) words_[i] |= i == Word(dtype) ? Bit(dtype) : 0;
  }
  OPVET_ALWAYS_INLINE constexpr bool contains(DType dtype) const {
    const size_t word = Word(dtype);
    const uint64_t bits = OPVET_LIKELY(word == 0) ? words_[0]
                          : word == 1             ? words_[1]
                                                  : (word == 2 ? words_[2] : words_[3]);
    return (bits >> static_cast<size_t>(dtype) % 64 & 1U) != 0;
  }
  constexpr bool empty() const { return (words_[0] | words_[1] | words_[2] | words_[3]) == 0; }

  constexpr size_t size() const {
    size_t count = 0;
    for (uint64_t word : words_) {
      for (; word != 0; word &= word - 1) ++count;
    }
    return count;
  }

  /// Calls `visit(DType)` for each member, in the order of `DType`.
  template <typename Visit>
  constexpr void ForEach(const Visit& visit) const {
    for (size_t i = 0; i < kWords * 64; ++i) {
      if (contains(static_cast<DType>(i))) visit(static_cast<DType>(i));
    }
  }

  /// "{float16, float32}".
  std::string ToString() const;

  /// Union, intersection and difference.
  friend constexpr DTypeSet operator|(DTypeSet a, const DTypeSet& b) {
    for (size_t i = 0; i < kWords; ++i) a.words_[i] |= b.words_[i];
    return a;
  }
  friend constexpr DTypeSet operator&(DTypeSet a, const DTypeSet& b) {
    for (size_t i = 0; i < kWords; ++i) a.words_[i] &= b.words_[i];
    return a;
  }
  friend constexpr DTypeSet operator-(DTypeSet a, const DTypeSet& b) {
    for (size_t i = 0; i < kWords; ++i) a.words_[i] &= ~b.words_[i];
    return a;
  }
  friend constexpr bool operator==(const DTypeSet& a, const DTypeSet& b) {
    return (a - b).empty() && (b - a).empty();
  }
  friend constexpr bool operator!=(const DTypeSet& a, const DTypeSet& b) { return !(a == b); }

 private:
  static constexpr size_t kWords = 4;

  static constexpr size_t Word(DType dtype) { return static_cast<size_t>(dtype) / 64; }
  static constexpr uint64_t Bit(DType dtype) {
    return uint64_t{1} << static_cast<size_t>(dtype) % 64;
  }

  uint64_t words_[kWords] = {};
};

namespace detail {

constexpr DTypeSet MembersOf(DTypeFamily family) {
  DTypeSet members;
  for (size_t i = 1; i < std::size(kDTypes); ++i) {
    if (kDTypes[i].family == family) members.insert(static_cast<DType>(i));
  }
  return members;
}

constexpr DTypeSet HostDTypes() {
  DTypeSet members;
  for (size_t i = 0; i < kHostDTypeCount; ++i) members.insert(HostDType(i));
  return members;
}

}  // namespace detail

/// The families, which grow with `DType`. An op that has a kernel for each dtype should list those.
inline constexpr DTypeSet kSignedIntegerTypes = detail::MembersOf(detail::DTypeFamily::kSigned);
inline constexpr DTypeSet kUnsignedIntegerTypes = detail::MembersOf(detail::DTypeFamily::kUnsigned);
inline constexpr DTypeSet kIntegerTypes = kSignedIntegerTypes | kUnsignedIntegerTypes;
inline constexpr DTypeSet kFloatingTypes = detail::MembersOf(detail::DTypeFamily::kFloating);
inline constexpr DTypeSet kComplexTypes = detail::MembersOf(detail::DTypeFamily::kComplex);
inline constexpr DTypeSet kQuantizedTypes = detail::MembersOf(detail::DTypeFamily::kQuantized);
inline constexpr DTypeSet kIndexTypes = {DType::kInt32, DType::kInt64};
inline constexpr DTypeSet kNumericTypes = kIntegerTypes | kFloatingTypes | kComplexTypes;
inline constexpr DTypeSet kAllTypes = kNumericTypes | kQuantizedTypes | DType::kBool |
                                      detail::MembersOf(detail::DTypeFamily::kOther) |
                                      detail::HostDTypes();

namespace detail {

/// `kUnknown` may turn out to be any member.
OPVET_ALWAYS_INLINE constexpr bool Admits(const DTypeSet& allowed, DType dtype) {
  return allowed.contains(dtype) || dtype == DType::kUnknown;
}

/// What a message expects: "float32", "a floating type or one of int32, int64".
std::string DescribeDTypes(DTypeSet dtypes);

}  // namespace detail
}  // namespace opvet

OPVET_DETAIL_PRINTABLE(DTypeSet);

#ifndef OPVET_COMPILED
#include "opvet/core/dtype_set.ipp"
#endif
