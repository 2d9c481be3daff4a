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
#include "opvet/core/traits.hpp"

namespace opvet {

/// The size of one axis: known, named ("batch") or unknown. It owns its name.
/// A negative number is held as it is, for a validator to refuse.
class Dim {
 public:
  /// Unknown.
  Dim() = default;

  /// Known. An unsigned size past `INT64_MAX` is marked as such, and a validator refuses it as an
  /// overflow. It prints as ">=2^63", and its `size()` is `INT64_MIN`.
  // A template, so that `Dim(0)` is not a null `const char*` and `Dim(true)` does not compile.
  template <typename T, detail::Requires<detail::kIsInteger<T>> = 0>
  Dim(T size) : size_(static_cast<int64_t>(size)), tag_(kKnown) {
    if (std::is_unsigned_v<T> && size_ < 0) {
      size_ = detail::kLowest<int64_t>;
      tag_ = kOverflow;
    }
  }

  /// Named.
  template <typename T, detail::Requires<detail::kIsString<T>> = 0>
  Dim(const T& name) : tag_(Share(name)) {}

  static Dim Unknown() { return {}; }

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

  /// Whether it is a number, or a name. An unknown size is neither.
  bool is_known() const { return tag_ < kUnknown; }
  bool is_named() const { return tag_ > kUnknown; }

  /// -1 unless `is_known()`.
  int64_t size() const { return size_; }

  /// Empty unless `is_named()`. Valid while any copy of this `Dim` lives.
  std::string_view name() const { return is_named() ? shared()->text : std::string_view(); }

  /// "3", "batch" or "?".
  std::string ToString() const {
    if (is_known()) return tag_ == kOverflow ? ">=2^63" : std::to_string(size_);
    return is_named() ? detail::Escape(detail::Shorten(name(), detail::kMaxValueBytes)) : "?";
  }

  /// Whether the two are written alike. Two unknown sizes are, though they may turn out to differ.
  friend bool operator==(const Dim& a, const Dim& b) {
    if (a.tag_ == b.tag_) return a.size_ == b.size_;
    return a.is_named() && b.is_named() && a.name() == b.name();
  }
  friend bool operator!=(const Dim& a, const Dim& b) { return !(a == b); }

 private:
  // Shared between copies, as inference passes one name along a whole graph.
  struct Name {
    size_t owners;  // atomic, through builtins, as <atomic> is slow to compile
    std::string text;
  };

  // Not the addresses of statics, which may differ between shared libraries.
  static constexpr uintptr_t kKnown = 0;
  static constexpr uintptr_t kOverflow = 1;
  static constexpr uintptr_t kUnknown = 2;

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

namespace detail {
template <>
inline constexpr bool kIsRelocatable<Dim> = true;

/// True if `size` was made of an unsigned number past `INT64_MAX`.
inline bool Overflows(const Dim& size) {
  return size.size() == kLowest<int64_t> && size == Dim(kHighest<uint64_t>);
}
}  // namespace detail

}  // namespace opvet

OPVET_DETAIL_PRINTABLE(Dim);
