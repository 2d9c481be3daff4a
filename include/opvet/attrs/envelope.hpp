// The fast path of an attribute check: the common checkers, held as plain data.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <type_traits>
#include <utility>

#include "opvet/attrs/attr_view.hpp"
#include "opvet/attrs/name_key.hpp"
#include "opvet/checkers.hpp"
#include "opvet/core/inline_vector.hpp"

namespace opvet::detail {

template <typename T>
struct Interval {
  T low = kLowest<T>;
  T high = kHighest<T>;

  bool contains(T value) const { return value >= low && value <= high && !IsNan(value); }

  /// Leaves only what has `relation` to `bound`, which must not be an extreme of `T` if strict.
  void Narrow(Relation relation, T bound) {
    if (relation >= Relation::kEqual) {
      low = (std::max)(low, relation == Relation::kGreater ? Next(bound, 1) : bound);
    }
    if (relation <= Relation::kEqual) {
      high = (std::min)(high, relation == Relation::kLess ? Next(bound, -1) : bound);
    }
  }

 private:
  static T Next(T value, T direction) {
    if constexpr (std::is_integral_v<T>) {
      return value + direction;
    } else {
      // Past the subnormals, which a host may have told the processor to read as 0.
      return value == 0 ? direction * (std::numeric_limits<T>::min)()
                        : std::nextafter(value, direction * kHighest<T>);
    }
  }
};

/// Values that certainly pass an attribute's checks. One outside it may pass too: it goes to the
/// checkers themselves, which alone decide that a value fails.
class Envelope {
 public:
  explicit Envelope(const AttrType& type) : integers_{type.lowest, type.highest}, type_(type.kind) {
    const auto admit = [&](AttrKind kind) { forms_ |= Form(kind, type.is_list); };
    if (IsIntegerKind(type.kind)) {
      admit(AttrKind::kInt32);
      admit(AttrKind::kInt64);
    } else if (type.kind < AttrKind::kScalar) {
      admit(type.kind);
      if (type.kind == AttrKind::kDouble) admit(AttrKind::kFloat);
    }
  }

  OPVET_ALWAYS_INLINE bool Contains(const AttrView& value) const {
    if (OPVET_UNLIKELY((forms_ & Form(value.kind_, value.is_list_)) == 0)) return false;
    if (value.is_list_) {
      if (!value.is_packed_ || !lengths_.contains(static_cast<int64_t>(value.size_))) return false;
      if (value.kind_ == AttrKind::kInt64) return ContainsAll<int64_t>(integers_, value);
      if (value.kind_ == AttrKind::kInt32) return ContainsAll<int32_t>(integers_, value);
      return value.kind_ == AttrKind::kFloat ? ContainsAll<float>(reals_, value)
                                             : ContainsAll<double>(reals_, value);
    }
    if (IsIntegerKind(value.kind_)) return integers_.contains(value.integer_);
    if (IsRealKind(value.kind_)) return reals_.contains(value.real_);
    if (value.kind_ != AttrKind::kString || choices_.empty()) return true;
    const NameEnds ends(value.string());
    for (const NameKey& choice : choices_) {
      if (choice.Matches(value.string(), ends)) return true;
    }
    return false;
  }

  /// Sends every value to the checkers.
  void Close() { forms_ = 0; }

  /// Shrinks to what also passes `checker`.
  template <typename C>
  void Narrow(const C& checker) {
    if (!Lower(checker, Part::kValue)) Close();
  }

 private:
  /// What a checker is applied to. The elements of a list count as its value.
  enum class Part : uint8_t { kValue, kLength };

  static constexpr uint32_t Form(AttrKind kind, bool is_list) {
    return uint32_t{1} << (static_cast<uint32_t>(kind) + (is_list ? 16U : 0U));
  }

  template <typename Element, typename T>
  OPVET_ALWAYS_INLINE static bool ContainsAll(const Interval<T>& interval, const AttrView& list) {
    for (size_t i = 0; i < list.size_; ++i) {
      if (!interval.contains(LoadElement<Element>(list.object_, i))) return false;
    }
    return true;
  }

  bool LowerBound(Relation relation, const Scalar& bound, Part part) {
    if (part == Part::kLength || IsIntegerKind(type_)) {
      const std::optional<int64_t> integer = bound.To<int64_t>();
      if (!integer || *integer == kLowest<int64_t> || *integer == kHighest<int64_t>) return false;
      (part == Part::kLength ? lengths_ : integers_).Narrow(relation, *integer);
      return true;
    }
    const std::optional<double> real = bound.To<double>();
    if (!IsRealKind(type_) || !real || !IsFinite(*real) || !InRange<float>(*real)) return false;
    const bool rounds = type_ == AttrKind::kFloat && bound.kind() == Scalar::Kind::kReal;
    reals_.Narrow(relation, rounds ? static_cast<double>(static_cast<float>(*real)) : *real);
    return true;
  }

  template <typename Bound>
  bool LowerAnyBound([[maybe_unused]] Relation relation, [[maybe_unused]] const Bound& bound,
                     [[maybe_unused]] Part part) {
    if constexpr (std::is_arithmetic_v<Bound>) {
      return LowerBound(relation, bound, part);
    } else {
      return false;
    }
  }

  // Each `Lower` is false if data cannot say what the checker does.

  static bool Lower(const Checker& /*any other*/, Part /*part*/) { return false; }

  bool Lower(const FiniteChecker& /*checker*/, Part /*part*/) const { return IsRealKind(type_); }

  bool Lower(const NonEmptyChecker& /*checker*/, Part /*part*/) {
    return type_ != AttrKind::kString && LowerBound(Relation::kGreater, 0, Part::kLength);
  }

  template <Relation kRelation, typename Bound>
  bool Lower(const BoundChecker<kRelation, Bound>& checker, Part part) {
    return LowerAnyBound(kRelation, checker.bound, part);
  }

  template <typename Low, typename High>
  bool Lower(const BetweenChecker<Low, High>& checker, Part part) {
    return LowerAnyBound(Relation::kAtLeast, checker.low, part) &&
           LowerAnyBound(Relation::kAtMost, checker.high, part);
  }

  template <typename Left, typename Right>
  bool Lower(const AndChecker<Left, Right>& checker, Part part) {
    return Lower(checker.left, part) && Lower(checker.right, part);
  }

  template <typename Inner>
  bool Lower(const EachChecker<Inner>& checker, Part part) {
    return Lower(checker.inner, part);
  }

  template <typename Inner>
  bool Lower(const SizeChecker<Inner>& checker, Part /*part*/) {
    return type_ != AttrKind::kString && Lower(checker.inner, Part::kLength);
  }

  template <typename Choices>
  bool Lower([[maybe_unused]] const EnumChecker<Choices>& checker, [[maybe_unused]] Part part) {
    if constexpr (kIsString<ElementOf<Choices>>) {
      if (!choices_.empty()) return false;
      for (const std::string_view choice : checker.choices) choices_.emplace_back(choice);
      return !choices_.empty();
    } else if constexpr (kIsInteger<ElementOf<Choices>>) {
      // The run of consecutive choices that the first one starts: all of {0, 1, 2}.
      if (checker.choices.empty() || IsRealKind(type_)) return false;
      const auto first = checker.choices[0];
      auto last = first;
      while (last < kHighest<decltype(last)> && checker(last + 1)) ++last;
      return LowerBound(Relation::kAtLeast, first, part) &&
             LowerBound(Relation::kAtMost, last, part);
    } else {
      return false;
    }
  }

  uint32_t forms_ = 0;
  Interval<int64_t> integers_;
  Interval<int64_t> lengths_;
  Interval<double> reals_;
  HeapVector<NameKey> choices_;
  AttrKind type_;
};

}  // namespace opvet::detail
