#pragma once

#include <cstdint>

namespace opvet {

/// How the spatial axes are padded. Any but `kExplicit` leaves the listed pads unused.
enum class AutoPad : uint8_t {
  kExplicit,   ///< by `pads_begin` and `pads_end`
  kValid,      ///< not at all
  kSameUpper,  ///< output is ceil(size / stride); an odd pad's extra element goes at the end
  kSameLower,  ///< likewise, with the extra element at the beginning
};

}  // namespace opvet
