#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "opvet/core/config.hpp"
#include "opvet/core/format.hpp"
#include "opvet/core/inline_vector.hpp"
#include "opvet/core/number.hpp"
#include "opvet/core/traits.hpp"

namespace opvet {

/// The size of one axis: known, named ("batch"), unknown or invalid. It owns its name.
/// A negative number is held as it is, for a validator to refuse.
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

  /// Named.
  template <typename T, detail::Requires<detail::kIsString<T>> = 0>
  Dim(const T& name) : tag_(Share(name)) {}

  static Dim Unknown() { return {}; }

  /// What overflow and division by zero give. It spreads through arithmetic as NaN does, and every
  /// check refuses it as `overflow`.
  static Dim Invalid() {
    Dim dim = detail::kLowest<int64_t>;
    dim.tag_ = kInvalid;
    return dim;
  }

  Dim(const Dim& other) noexcept : size_(other.size_), tag_(other.tag_) {
    if (is_named()) __atomic_fetch_add(&shared()->owners, 1, __ATOMIC_RELAXED);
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
    if (OPVET_UNLIKELY(is_named())) Release(shared());
  }

  /// At most one of these holds, and none for an unknown size.
  bool is_known() const { return tag_ == kKnown; }
  bool is_named() const { return tag_ > kPastInt64; }
  bool is_invalid() const { return tag_ == kInvalid || tag_ == kPastInt64; }

  /// -1 if it is named or unknown, and `INT64_MIN` if it is invalid.
  int64_t size() const { return size_; }

  /// Empty unless `is_named()`. Valid while any copy of this `Dim` lives.
  std::string_view name() const { return is_named() ? shared()->text : std::string_view(); }

  /// "3", "batch", "?" or "invalid".
  std::string ToString() const {
    if (is_known()) return std::to_string(size_);
    if (is_invalid()) return tag_ == kPastInt64 ? ">=2^63" : "invalid";
    return is_named() ? detail::Escape(detail::Shorten(name(), detail::kMaxValueBytes)) : "?";
  }

  /// Whether the two are written alike. Two unknown sizes are, though they may turn out to differ.
  friend bool operator==(const Dim& a, const Dim& b) {
    if (a.tag_ == b.tag_) return a.size_ == b.size_;
    return a.is_named() && b.is_named() && a.name() == b.name();
  }
  friend bool operator!=(const Dim& a, const Dim& b) { return !(a == b); }

  // Arithmetic on numbers is exact, or invalid. Any other operand gives an unknown size, except
  // that adding 0 and multiplying by 1 change nothing, and 0 times a valid size is 0.

  friend Dim operator+(const Dim& a, const Dim& b) {
    if (a.is_known() && b.is_known()) return Checked(detail::CheckedAdd, a.size_, b.size_);
    if (a == 0 || b == 0) return a == 0 ? b : a;
    return Undecided(a, b);
  }

  friend Dim operator-(const Dim& a, const Dim& b) {
    if (a.is_known() && b.is_known()) return Checked(detail::CheckedSub, a.size_, b.size_);
    return b == 0 ? a : Undecided(a, b);
  }

  friend Dim operator*(const Dim& a, const Dim& b) {
    if (a.is_known() && b.is_known()) return Checked(detail::CheckedMul, a.size_, b.size_);
    if (a.is_invalid() || b.is_invalid()) return Invalid();
    if (a == 0 || b == 1) return a;
    return b == 0 || a == 1 ? b : Unknown();
  }

  /// The remainder of `FloorDiv`. As in Python, it has the sign of `b`.
  friend Dim operator%(const Dim& a, const Dim& b) {
    if (b == 0) return Invalid();
    if (!a.is_known() || !b.is_known()) return Undecided(a, b);
    const int64_t rest = b == -1 ? 0 : a.size_ % b.size_;  // INT64_MIN % -1 traps
    return rest != 0 && (rest < 0) != (b.size_ < 0) ? rest + b.size_ : rest;
  }

  friend Dim FloorDiv(const Dim& a, const Dim& b);
  friend Dim Min(const Dim& a, const Dim& b);
  friend Dim Max(const Dim& a, const Dim& b);

 private:
  // Shared between copies, as inference passes one name along a whole graph.
  struct Name {
    size_t owners;  // atomic, through builtins, as <atomic> is slow to compile
    std::string text;
  };

  // Not the addresses of statics, which may differ between shared libraries.
  static constexpr uintptr_t kKnown = 0;
  static constexpr uintptr_t kUnknown = 1;
  static constexpr uintptr_t kInvalid = 2;
  static constexpr uintptr_t kPastInt64 = 3;  // invalid too, but a slice takes it for "the end"

  static Dim Checked(bool (*operation)(int64_t, int64_t, int64_t*), int64_t a, int64_t b) {
    int64_t result = 0;
    return operation(a, b, &result) ? Dim(result) : Invalid();
  }

  /// The result of an operation whose operands are not both numbers.
  static Dim Undecided(const Dim& a, const Dim& b) {
    return a.is_invalid() || b.is_invalid() ? Invalid() : Unknown();
  }

  OPVET_NOINLINE static uintptr_t Share(std::string_view name) {
    return reinterpret_cast<uintptr_t>(new Name{1, std::string(name)});
  }

  OPVET_NOINLINE static void Release(Name* name) {
    if (__atomic_sub_fetch(&name->owners, 1, __ATOMIC_ACQ_REL) == 0) delete name;
  }

  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  Name* shared() const { return reinterpret_cast<Name*>(tag_); }

  int64_t size_ = -1;
  uintptr_t tag_ = kUnknown;  // or a Name*
};

/// `a / b`, rounded down, as Python's `a // b`.
inline Dim FloorDiv(const Dim& a, const Dim& b) {
  if (b == 0) return Dim::Invalid();
  if (b == 1 || b == -1) return a * b;
  if (!a.is_known() || !b.is_known()) return Dim::Undecided(a, b);
  const bool rounded_up = a.size() % b.size() != 0 && (a.size() < 0) != (b.size() < 0);
  return a.size() / b.size() - (rounded_up ? 1 : 0);
}

/// `a / b`, rounded up.
inline Dim CeilDiv(const Dim& a, const Dim& b) {
  const Dim rest = a % b;
  return FloorDiv(a, b) + (rest.is_known() && rest != 0 ? 1 : 0);
}

inline Dim Min(const Dim& a, const Dim& b) {
  if (!a.is_known() || !b.is_known()) return Dim::Undecided(a, b);
  return a.size() < b.size() ? a : b;
}

inline Dim Max(const Dim& a, const Dim& b) {
  if (!a.is_known() || !b.is_known()) return Dim::Undecided(a, b);
  return a.size() < b.size() ? b : a;
}

namespace detail {
template <>
inline constexpr bool kIsRelocatable<Dim> = true;
}  // namespace detail

}  // namespace opvet

OPVET_DETAIL_PRINTABLE(Dim);
