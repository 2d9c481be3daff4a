#pragma once

#include <cstddef>
#include <cstdint>

#include "opvet/core/inline_vector.hpp"

namespace opvet::detail {

/// Memory that stays where it is for as long as the arena lives. The first kilobyte is its own.
class Arena {
 public:
  Arena() noexcept {}  // NOLINT(modernize-use-equals-default): leaves the buffer untouched
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena() = default;

  /// Uninitialised.
  int64_t* Words(size_t count) {
    if (count <= own_.capacity() - own_.size()) return own_.extend(count);
    return blocks_.emplace_back().extend(count);
  }

  char* Bytes(size_t count) { return reinterpret_cast<char*>(Words(count / sizeof(int64_t) + 1)); }

 private:
  RawVector<int64_t, 128> own_;
  HeapVector<RawVector<int64_t, 0>> blocks_;
};

}  // namespace opvet::detail
