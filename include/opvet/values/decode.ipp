#pragma once

#include "opvet/values/decode.hpp"

namespace opvet::detail {

/// In the order of `DType`.
inline constexpr Minifloat kFloat8Formats[] = {
    {4, 3, 7, Minifloat::Specials::kTopNan},         // e4m3fn
    {4, 3, 8, Minifloat::Specials::kMinusZeroNan},   // e4m3fnuz
    {5, 2, 15, Minifloat::Specials::kIeee},          // e5m2
    {5, 2, 16, Minifloat::Specials::kMinusZeroNan},  // e5m2fnuz
    {8, 0, 127, Minifloat::Specials::kScale},        // e8m0fnu
    {3, 4, 3, Minifloat::Specials::kIeee},           // e3m4
    {4, 3, 7, Minifloat::Specials::kIeee},           // e4m3
    {4, 3, 11, Minifloat::Specials::kMinusZeroNan},  // e4m3b11fnuz
};

OPVET_INLINE const uint32_t* Float8Table(DType dtype) {
  struct Tables {
    Tables() {
      for (size_t i = 0; i < std::size(kFloat8Formats); ++i) {
        for (uint32_t byte = 0; byte < 256; ++byte) bits[i][byte] = kFloat8Formats[i].Widen(byte);
      }
    }
    uint32_t bits[std::size(kFloat8Formats)][256];
  };
  static const Tables kTables;
  return kTables.bits[static_cast<size_t>(dtype) - static_cast<size_t>(DType::kFloat8E4M3FN)];
}

}  // namespace opvet::detail
