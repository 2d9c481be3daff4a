#pragma once

#include <cstdint>

namespace opvet {

/// How the spatial axes are padded. Any but `kExplicit` leaves the listed pads unused.
enum class AutoPad : uint8_t {
  kExplicit,   ///< by `pads`, or by `pads_begin` and `pads_end`
  kValid,      ///< not at all
  kSameUpper,  ///< output is ceil(size / stride); an odd pad's extra element goes at the end
  kSameLower,  ///< likewise, with the extra element at the beginning
};

/// How one list of pads gives both ends of each spatial axis.
enum class PadOrder : uint8_t {
  kSymmetric,       ///< [h, w]: the same at both ends, as in PyTorch
  kBeginsThenEnds,  ///< [top, left, bottom, right], as in ONNX
  kPairs,           ///< [top, bottom, left, right], as in Paddle
};

}  // namespace opvet
