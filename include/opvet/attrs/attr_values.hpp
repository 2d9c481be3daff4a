#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "opvet/attrs/attr_reader.hpp"
#include "opvet/attrs/attr_table.hpp"
#include "opvet/core/inline_vector.hpp"

namespace opvet {

/// An op's checked attributes, as its rules see them: each has the value that was given, or else
/// its default. It has `Has`, `Find` and `GetOr`, and is valid only during the call of the rule.
class AttrValues : public detail::AttrReader<AttrValues> {
 public:
  AttrValues(const AttrValues&) = delete;
  AttrValues& operator=(const AttrValues&) = delete;

  /// Unset if the attribute has no value, failed its checks, or is not declared.
  OPVET_ALWAYS_INLINE const AttrView& View(std::string_view name) const {
    const uint32_t attr = table_.FindAttr(name);
    return attr == detail::kNotFound ? kUnset : ViewAt(attr);
  }

  /// Whether the user gave it, rather than leave it to its default.
  bool IsGiven(std::string_view name) const {
    const uint32_t attr = table_.FindAttr(name);
    return attr != detail::kNotFound && states_[attr] != State::kAbsent;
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

  const detail::AttrTable& table_;
  detail::RawVector<State, kInline> states_;
  detail::RawVector<detail::GivenAttr, kInline> given_;  // uninitialised where nothing was given
};

}  // namespace opvet
