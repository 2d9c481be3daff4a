#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "opvet/core/config.hpp"
#include "opvet/core/int_list.hpp"

namespace opvet::detail {

/// A string's length and its first and last words, which overlap if it is short: all of a name of
/// usual length, hashed and compared without a loop or a call.
class NameEnds {
 public:
  /// Those of no string.
  NameEnds() = default;

  OPVET_ALWAYS_INLINE explicit NameEnds(std::string_view text) : size_(text.size()) {
    const char* bytes = text.data();
    if (size_ >= 8) {
      head_ = LoadElement<uint64_t>(bytes, 0);
      tail_ = LoadElement<uint64_t>(bytes + size_ - 8, 0);
    } else if (OPVET_LIKELY(size_ >= 4)) {
      head_ = LoadElement<uint32_t>(bytes, 0);
      tail_ = LoadElement<uint32_t>(bytes + size_ - 4, 0);
    } else if (size_ > 0) {
      head_ = size_ > 1 ? LoadElement<uint16_t>(bytes, 0) : 0;
      tail_ = LoadElement<uint8_t>(bytes, size_ - 1);
    }
  }

  uint64_t hash() const { return head_ + 4 * tail_ + size_; }

  OPVET_ALWAYS_INLINE friend bool operator==(const NameEnds& a, const NameEnds& b) {
    return OPVET_LIKELY(a.size_ == b.size_) && OPVET_LIKELY(a.head_ == b.head_) &&
           OPVET_LIKELY(a.tail_ == b.tail_);
  }

 private:
  uint64_t head_ = 0;
  uint64_t tail_ = 0;
  size_t size_ = ~size_t{0};
};

/// A name of up to three words, kept to be recognised.
class NameKey {
 public:
  /// Matches no string, as does the key of a longer name.
  NameKey() = default;

  explicit NameKey(std::string_view text) {
    if (text.size() > 24) return;
    ends_ = NameEnds(text);
    if (text.size() > 16) middle_ = LoadElement<uint64_t>(text.data(), 1);
  }

  /// `ends` are those of `text`.
  OPVET_ALWAYS_INLINE bool Matches(std::string_view text, const NameEnds& ends) const {
    return ends_ == ends && (text.size() <= 16 || middle_ == LoadElement<uint64_t>(text.data(), 1));
  }

 private:
  NameEnds ends_;
  uint64_t middle_ = 0;
};

}  // namespace opvet::detail
