#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "opvet/core/config.hpp"

namespace opvet::detail {

/// A name of up to eight ASCII bytes as one word, which is a constant for a literal. 0 for any
/// other name.
OPVET_ALWAYS_INLINE constexpr uint64_t PackName(std::string_view name) {
  if (name.size() > 8) return 0;
  uint64_t word = 0;
  OPVET_UNROLL
  for (size_t i = 0; i < name.size(); ++i) {
    const auto byte = static_cast<uint8_t>(name[i]);
    if (byte == 0 || byte > 127) return 0;
    word |= uint64_t{byte} << (8 * i);
  }
  return word;
}

inline std::string UnpackName(uint64_t word) {
  std::string name;
  for (; word != 0; word >>= 8U) name += static_cast<char>(word & 0xffU);
  return name;
}

}  // namespace opvet::detail
