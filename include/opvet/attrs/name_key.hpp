#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "opvet/core/int_list.hpp"
#include "opvet/core/keyed_list.hpp"

namespace opvet::detail {

/// A string of up to 24 bytes as its length and three overlapping words, which are hashed and
/// compared without a loop. The key of a longer string is only good for its hash.
class NameKey {
 public:
  /// Matches no key.
  NameKey() = default;

  OPVET_ALWAYS_INLINE explicit NameKey(std::string_view text) : size_(text.size()) {
    const char* bytes = text.data();
    if (size_ >= 8) {
      head_ = LoadElement<uint64_t>(bytes, 0);
      tail_ = LoadElement<uint64_t>(bytes + size_ - 8, 0);
      if (OPVET_UNLIKELY(size_ > 16))
        middle_ = size_ <= 24 ? LoadElement<uint64_t>(bytes, 1) : HashOfLong(text);
    } else if (OPVET_LIKELY(size_ >= 4)) {
      head_ = LoadElement<uint32_t>(bytes, 0);
      tail_ = LoadElement<uint32_t>(bytes + size_ - 4, 0);
    } else if (size_ > 0) {
      head_ = size_ > 1 ? LoadElement<uint16_t>(bytes, 0) : 0;
      tail_ = LoadElement<uint8_t>(bytes, size_ - 1);
    }
  }

  uint64_t hash() const { return head_ + 4 * tail_ + middle_ + size_; }

  /// A key to keep, and to compare others with.
  static NameKey Exact(std::string_view text) {
    return text.size() <= 24 ? NameKey(text) : NameKey();
  }

  OPVET_ALWAYS_INLINE bool Matches(const NameKey& exact) const {
    return OPVET_LIKELY(size_ == exact.size_) && OPVET_LIKELY(head_ == exact.head_) &&
           OPVET_LIKELY(tail_ == exact.tail_) &&
           (OPVET_LIKELY(size_ <= 16) || middle_ == exact.middle_);
  }

 private:
  OPVET_NOINLINE static uint64_t HashOfLong(std::string_view text) { return HashOf(text); }

  uint64_t head_ = 0;
  uint64_t tail_ = 0;
  uint64_t middle_ = 0;
  size_t size_ = ~size_t{0};
};

}  // namespace opvet::detail
