#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "opvet/core/config.hpp"
#include "opvet/core/int_list.hpp"

namespace opvet::detail {

/// A string's length and up to three overlapping words of it: all of a name of usual length, hashed
/// and compared without a loop or a call.
class NameKey {
 public:
  /// Equal to no string's key.
  NameKey() = default;

  OPVET_ALWAYS_INLINE explicit NameKey(std::string_view text) : size_(text.size()) {
    const char* bytes = text.data();
    if (size_ >= 8) {
      head_ = LoadElement<uint64_t>(bytes, 0);
      middle_ = LoadElement<uint64_t>(bytes + (size_ - 8) / 2, 0);
      tail_ = LoadElement<uint64_t>(bytes + size_ - 8, 0);
    } else if (size_ >= 4) {
      head_ = LoadElement<uint32_t>(bytes, 0);
      tail_ = LoadElement<uint32_t>(bytes + size_ - 4, 0);
    } else if (size_ > 0) {
      head_ = LoadElement<uint8_t>(bytes, 0);
      middle_ = LoadElement<uint8_t>(bytes, size_ / 2);
      tail_ = LoadElement<uint8_t>(bytes, size_ - 1);
    }
  }

  /// Whether equal keys mean equal strings.
  bool is_exact() const { return size_ <= 24; }
  uint64_t hash() const { return head_ + 4 * tail_ + size_; }

  OPVET_ALWAYS_INLINE friend bool operator==(const NameKey& a, const NameKey& b) {
    return a.size_ == b.size_ && a.head_ == b.head_ && a.tail_ == b.tail_ && a.middle_ == b.middle_;
  }

 private:
  uint64_t head_ = 0;
  uint64_t middle_ = 0;
  uint64_t tail_ = 0;
  size_t size_ = ~size_t{0};
};

}  // namespace opvet::detail
