#pragma once

#include <cstddef>
#include <cstdint>

namespace opvet {

/// What `rank()` gives when the rank is not known.
inline constexpr int64_t kUnknownRank = -1;

/// A higher rank is `limit-exceeded`.
inline constexpr int64_t kMaxRank = 64;  // so a set of axes fits one word

namespace detail {

// Past these the answer is `limit-exceeded` too.
inline constexpr int kMaxNesting = 64;
inline constexpr size_t kMaxPatternBytes = 4096;

inline constexpr size_t kMaxDiagnostics = 100;
inline constexpr size_t kInlineRank = 8;

}  // namespace detail
}  // namespace opvet
