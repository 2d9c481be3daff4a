#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "opvet/core/config.hpp"
#include "opvet/core/format.hpp"
#include "opvet/core/function_ref.hpp"
#include "opvet/core/inline_vector.hpp"
#include "opvet/core/keyed_list.hpp"
#include "opvet/core/number.hpp"
#include "opvet/core/traits.hpp"
#include "opvet/sizes/expression.hpp"
#include "opvet/sizes/syntax.hpp"

namespace opvet {

class Dim;

namespace detail {

namespace adl_barrier {
class SizeValues;
}

/// Requires a named size.
inline const Expression* ExpressionOf(const Dim& size);
inline Dim DimOf(const Expression& expression);

/// Arithmetic whose operands are not both numbers.
Dim ComputeGeneral(Operation operation, const Dim& a, const Dim& b);

}  // namespace detail

/// The size of one axis: known, named ("batch", "past + seq"), unknown or invalid. It owns its
/// name. A negative number is held as it is, for a validator to refuse.
class Dim {
 public:
  /// Unknown.
  Dim() = default;

  /// Known. An unsigned size past `INT64_MAX` is invalid, and prints as ">=2^63".
  // A template, so that `Dim(0)` is not a null `const char*` and `Dim(true)` does not compile.
  template <typename T, detail::Requires<detail::kIsInteger<T>> = 0>
  Dim(T size) : size_(static_cast<int64_t>(size)), tag_(kKnown) {
    if (std::is_unsigned_v<T> && size_ < 0) {
      size_ = detail::kLowest<int64_t>;
      tag_ = kPastInt64;
    }
  }

  /// Named, and at least 0. The text is never parsed.
  template <typename T, detail::Requires<detail::kIsString<T>> = 0>
  Dim(const T& name) : Dim(Bounded(name, 0)) {}

  /// Named, and in `[low, high]`; invalid if that is empty. Wherever two bounds of one name meet,
  /// both hold.
  static Dim Bounded(std::string_view name, int64_t low, int64_t high = detail::kInfinity);

  static Dim Unknown() { return {}; }

  /// What overflow and division by zero give. It spreads through arithmetic as NaN does, and every
  /// check refuses it as `overflow`.
  static Dim Invalid() {
    Dim dim = detail::kLowest<int64_t>;
    dim.tag_ = kInvalid;
    return dim;
  }

  Dim(const Dim& other) noexcept : size_(other.size_), tag_(other.tag_) {
    if (is_named()) detail::ExpressionPtr::Retain(shared());
  }
  Dim(Dim&& other) noexcept : size_(other.size_), tag_(other.tag_) {
    if (is_named()) other.tag_ = kUnknown;
  }
  Dim& operator=(Dim other) noexcept {
    std::swap(size_, other.size_);
    std::swap(tag_, other.tag_);
    return *this;
  }
  OPVET_ALWAYS_INLINE ~Dim() {
    if (OPVET_UNLIKELY(is_named())) detail::ExpressionPtr::Release(shared());
  }

  /// At most one of these holds, and none for an unknown size.
  bool is_known() const { return tag_ == kKnown; }
  bool is_named() const { return tag_ > kPastInt64; }
  bool is_invalid() const { return tag_ == kInvalid || tag_ == kPastInt64; }

  /// -1 if it is named or unknown, and `INT64_MIN` if it is invalid.
  int64_t size() const { return size_; }

  /// A name as it was given, or an expression's text. Empty unless `is_named()`. Valid while any
  /// copy of this `Dim` lives.
  std::string_view name() const { return is_named() ? shared()->name() : std::string_view(); }

  /// `name()` in Python's syntax, in which a name that is no identifier stands in backticks.
  std::string_view expression() const { return is_named() ? shared()->text : std::string_view(); }

  /// The names that it depends on, each once.
  std::vector<std::string> names() const;

  /// "3", "batch", "?" or "invalid". Safe to print on a terminal.
  std::string ToString() const;

  /// With values for some names, from a braced list or any map: `{{"past", 3}, {"seq", 5}}`.
  Dim Substitute(const detail::SizeValues& values) const;

  /// Whether the two are written alike. Two unknown sizes are, though they may turn out to differ.
  friend bool operator==(const Dim& a, const Dim& b) {
    if (a.tag_ == b.tag_) return a.size_ == b.size_;
    return a.is_named() && b.is_named() && a.shared()->text == b.shared()->text;
  }
  friend bool operator!=(const Dim& a, const Dim& b) { return !(a == b); }

  // Arithmetic on numbers is exact, or invalid, and on named sizes gives an expression. An unknown
  // operand gives an unknown size, except that 0 times it is 0.

  friend Dim operator+(const Dim& a, const Dim& b) {
    if (a.is_known() && b.is_known()) return Checked(detail::CheckedAdd, a.size_, b.size_);
    if (a == 0 || b == 0) return a == 0 ? b : a;
    return detail::ComputeGeneral(detail::Operation::kAdd, a, b);
  }

  friend Dim operator-(const Dim& a, const Dim& b) {
    if (a.is_known() && b.is_known()) return Checked(detail::CheckedSub, a.size_, b.size_);
    return b == 0 ? a : detail::ComputeGeneral(detail::Operation::kSubtract, a, b);
  }

  friend Dim operator*(const Dim& a, const Dim& b) {
    if (a.is_known() && b.is_known()) return Checked(detail::CheckedMul, a.size_, b.size_);
    if (a == 1 || b == 1) return a == 1 ? b : a;
    return detail::ComputeGeneral(detail::Operation::kMultiply, a, b);
  }

  /// The remainder of `FloorDiv`. As in Python, it has the sign of `b`.
  friend Dim operator%(const Dim& a, const Dim& b) {
    if (!a.is_known() || !b.is_known() || b == 0) {
      return detail::ComputeGeneral(detail::Operation::kModulo, a, b);
    }
    const int64_t rest = b == -1 ? 0 : a.size_ % b.size_;  // INT64_MIN % -1 traps
    return rest != 0 && (rest < 0) != (b.size_ < 0) ? rest + b.size_ : rest;
  }

 private:
  friend const detail::Expression* detail::ExpressionOf(const Dim& size);
  friend Dim detail::DimOf(const detail::Expression& expression);

  // Not the addresses of statics, which may differ between shared libraries.
  static constexpr uintptr_t kKnown = 0;
  static constexpr uintptr_t kUnknown = 1;
  static constexpr uintptr_t kInvalid = 2;
  static constexpr uintptr_t kPastInt64 = 3;  // invalid too, but a slice takes it for "the end"

  static Dim Checked(bool (*operation)(int64_t, int64_t, int64_t*), int64_t a, int64_t b) {
    int64_t result = 0;
    return operation(a, b, &result) ? Dim(result) : Invalid();
  }

  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  const detail::Expression* shared() const { return reinterpret_cast<detail::Expression*>(tag_); }

  int64_t size_ = -1;
  uintptr_t tag_ = kUnknown;  // or an Expression*, which copies share
};

/// `a / b`, rounded down, as Python's `a // b`.
inline Dim FloorDiv(const Dim& a, const Dim& b) {
  if (b == 1 || b == -1) return a * b;
  if (!a.is_known() || !b.is_known() || b == 0) {
    return detail::ComputeGeneral(detail::Operation::kFloorDivide, a, b);
  }
  const bool rounded_up = a.size() % b.size() != 0 && (a.size() < 0) != (b.size() < 0);
  return a.size() / b.size() - (rounded_up ? 1 : 0);
}

/// `a / b`, rounded up.
inline Dim CeilDiv(const Dim& a, const Dim& b) {
  if (a.is_known() && b.is_known()) return FloorDiv(a, b) + (a % b == 0 ? 0 : 1);
  return b == 1 ? a : 0 - FloorDiv(0 - a, b);
}

inline Dim Min(const Dim& a, const Dim& b) {
  if (a.is_known() && b.is_known()) return a.size() < b.size() ? a : b;
  return detail::ComputeGeneral(detail::Operation::kMin, a, b);
}

inline Dim Max(const Dim& a, const Dim& b) {
  if (a.is_known() && b.is_known()) return a.size() < b.size() ? b : a;
  return detail::ComputeGeneral(detail::Operation::kMax, a, b);
}

namespace detail {

template <>
inline constexpr bool kIsRelocatable<Dim> = true;

inline const Expression* ExpressionOf(const Dim& size) { return size.shared(); }

inline Dim DimOf(const Expression& expression) {
  ExpressionPtr::Retain(&expression);
  Dim size;
  size.tag_ = reinterpret_cast<uintptr_t>(&expression);
  return size;
}

inline bool IsPlainName(const Dim& size) {
  return size.is_named() && ExpressionOf(size)->kind == Expression::kName;
}

inline Interval BoundsOf(const Dim& size) {
  if (size.is_named()) return ExpressionOf(size)->bounds;
  return size.is_known() ? Interval(size.size()) : Interval();
}

Polynomial ToPolynomial(const Dim& size);
Dim ToDim(Polynomial p);

/// The operands of one operation, in which a name has one pair of bounds.
std::pair<Polynomial, Polynomial> ToPolynomials(const Dim& a, const Dim& b);

/// Visits each occurrence of a name.
void VisitNames(const Dim& size, FunctionRef<void(const Dim&)> visit);

/// `size`, simplified again with `replace(name)` for each name.
Dim ReplaceNames(const Dim& size, FunctionRef<Dim(const Dim&)> replace);

namespace adl_barrier {

/// Sizes by name, copied from a braced list or from any range of pairs.
class SizeValues {
 public:
  struct Entry {
    Entry(std::string_view key, Dim size) : name(key), value(std::move(size)) {}

    std::string name;
    Dim value;
  };

  SizeValues() = default;
  SizeValues(std::initializer_list<Entry> values) {
    for (const Entry& entry : values) Add(entry.name, entry.value);
  }
  template <typename Map, typename = decltype(std::begin(std::declval<const Map&>())->second)>
  SizeValues(const Map& values) {
    for (const auto& [name, value] : values) Add(name, value);
  }

  void Add(std::string_view name, const Dim& value);

  /// Null if the name has no value.
  const Dim* Find(std::string_view name) const;

  const Entry* begin() const { return entries_.begin(); }
  const Entry* end() const { return entries_.end(); }

 private:
  KeyedList<Entry> entries_;
};

}  // namespace adl_barrier
}  // namespace detail
}  // namespace opvet

OPVET_DETAIL_PRINTABLE(Dim);

#ifndef OPVET_COMPILED
#include "opvet/sizes/dim.ipp"
#endif
