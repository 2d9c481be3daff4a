#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "opvet/attrs/attr_table.hpp"
#include "opvet/attrs/convert.hpp"
#include "opvet/core/inline_vector.hpp"

namespace opvet {
namespace detail {

/// A rule that reads a value which it cannot have goes on with a made-up one. From that read on it
/// is cut off: nothing that it says counts.
struct RuleCut {
  enum Cause : uint8_t { kNone, kDeferred, kMistake };

  Cause cause = kNone;
  Report mistakes;
  void (*notify)(void*) = nullptr;  ///< called with `listener` as a rule is cut off
  void* listener = nullptr;
};

}  // namespace detail

/// An op's checked attributes, as its rules see them: each has the value that was given, or else
/// its default. It is valid only during the call of the rule.
///
/// Reading a name that is not declared, or a value as a type that it does not fit, is a
/// `bad-definition`. Reading a deferred value gives its default or an empty one, and all that the
/// rule reports or sets after that is dropped.
class AttrValues {
 public:
  AttrValues(const AttrValues&) = delete;
  AttrValues& operator=(const AttrValues&) = delete;

  /// For a rule that several versions of an op share.
  bool Declares(std::string_view name) const { return table_.FindAttr(name) != detail::kNotFound; }

  /// Whether it is given as a tensor or a placeholder, so that its value is not known yet.
  bool IsDeferred(std::string_view name) const;

  /// Whether the user gave it, rather than leave it to its default.
  bool IsGiven(std::string_view name) const;

  /// Whether it has a value, even one that a tensor holds.
  bool Has(std::string_view name) const;

  /// Unset if the attribute has no value, or failed its checks.
  OPVET_ALWAYS_INLINE const AttrView& View(std::string_view name) const {
    const uint32_t attr = table_.FindAttr(name);
    const bool is_readable = attr != detail::kNotFound && states_[attr] != State::kDeferred;
    return OPVET_LIKELY(is_readable) ? ViewAt(attr) : ViewUnreadable(name);
  }

  /// The value of an attribute that is required or has a default. Reading one that has no value is
  /// a `bad-definition`.
  template <typename T>
  OPVET_ALWAYS_INLINE T Get(std::string_view name) const {
    const AttrView& view = View(name);
    if (OPVET_LIKELY(detail::Fits(view, detail::kAttrType<T>))) return Read<T>(name, view);
    NoteFailedGet(name, view, detail::kAttrType<T>);
    return T{};
  }

  /// The value, if there is one.
  template <typename T>
  std::optional<T> Find(std::string_view name) const {
    const AttrView& view = View(name);
    if (OPVET_LIKELY(detail::Fits(view, detail::kAttrType<T>))) return Read<T>(name, view);
    NoteMisfit(name, view, detail::kAttrType<T>);
    if constexpr (std::is_default_constructible_v<T>) {
      if (IsRequiredAndDeferred(name)) return T();  // a rule may count on having a value
    }
    return std::nullopt;
  }

  /// The value, or else `fallback`, whose type is the one asked for. A literal gives a
  /// `std::string`.
  template <typename T>
  OPVET_ALWAYS_INLINE auto GetOr(std::string_view name, T fallback) const {
    using Value = std::conditional_t<std::is_same_v<T, const char*>, std::string, T>;
    const AttrView& view = View(name);
    if (detail::Fits(view, detail::kAttrType<Value>)) return Read<Value>(name, view);
    if (view.kind() != AttrKind::kUnset) NoteMisfit(name, view, detail::kAttrType<Value>);
    return Value(std::move(fallback));
  }

 protected:
  enum class State : uint8_t {
    kAbsent,
    kPassed,
    kPending,   // given, and its checkers have yet to run
    kDeferred,  // a tensor or a placeholder
    kFailed,
  };

  static constexpr size_t kInline = 64;
  static constexpr AttrView kUnset = {};

  OPVET_ALWAYS_INLINE explicit AttrValues(const detail::AttrTable& table) : table_(table) {
    const size_t count = table.attrs.size();
    given_.extend(count);
    State* states = states_.extend(count);
    if (OPVET_LIKELY(count <= kInline)) {
      std::memset(states, 0, kInline);  // a constant size takes no call
    } else {
      std::memset(states, 0, count);
    }
  }
  ~AttrValues() = default;

  OPVET_ALWAYS_INLINE const AttrView& ViewAt(uint32_t attr) const {
    const State state = states_[attr];
    if (state == State::kPassed || state == State::kDeferred) return given_[attr].value;
    const AttrView& fallback = table_.attrs[attr].default_value;
    return state == State::kAbsent ? fallback : kUnset;
  }

  /// Records a wrong read, and cuts the rule off.
  OPVET_COLD void NoteMistake(Report mistake) const;

  /// A placeholder may yet turn out to be absent.
  bool IsPlaceholder(uint32_t attr) const {
    return states_[attr] == State::kDeferred && given_[attr].value.kind() == AttrKind::kDeferred;
  }

  const detail::AttrTable& table_;
  detail::RawVector<State, kInline> states_;
  detail::RawVector<detail::GivenAttr, kInline> given_;  // uninitialised where nothing was given
  mutable detail::RuleCut cut_;

 private:
  /// An `IntList` keeps the attribute's name, for errors to call it by.
  template <typename T>
  OPVET_ALWAYS_INLINE static T Read([[maybe_unused]] std::string_view name, const AttrView& value) {
    if constexpr (std::is_same_v<T, IntList>) {
      const int64_t* packed = detail::AttrViewAccess::Int64s(value);
      if (OPVET_LIKELY(packed != nullptr)) return IntView(packed, value.size()).Labelled(name);
      return IntView(detail::Convert<IntList>(value)).Labelled(name);
    } else {
      return detail::Convert<T>(value);
    }
  }

  /// `kNotFound` for a name that is not declared, which is a mistake.
  uint32_t Require(std::string_view name) const;

  bool IsRequiredAndDeferred(std::string_view name) const;

  const AttrView& ViewUnreadable(std::string_view name) const;

  void NoteMisfit(std::string_view name, const AttrView& value, const AttrType& type) const;

  void NoteFailedGet(std::string_view name, const AttrView& value, const AttrType& type) const;

  void Cut(detail::RuleCut::Cause cause) const;
};

}  // namespace opvet

#ifndef OPVET_COMPILED
#include "opvet/attrs/attr_values.ipp"
#endif
