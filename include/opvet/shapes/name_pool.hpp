// Keeps copies of names, so that an error can quote one whose string is gone.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "opvet/core/inline_vector.hpp"
#include "opvet/core/packed_name.hpp"

namespace opvet::detail {

/// A name in a `NamePool`: packed, or else a range of the pool's text.
struct PooledName {
  uint64_t packed = 0;
  uint32_t offset = 0;
  uint32_t size = 0;
};

class NamePool {
 public:
  OPVET_ALWAYS_INLINE PooledName Keep(std::string_view name) {
    if (const uint64_t packed = PackName(name); OPVET_LIKELY(packed != 0)) return {packed};
    return KeepUnpacked(name);
  }

  OPVET_ALWAYS_INLINE PooledName KeepUnpacked(std::string_view name) {
    const auto offset = static_cast<uint32_t>(text_.size());
    std::char_traits<char>::copy(text_.extend(name.size()), name.data(), name.size());
    return {0, offset, static_cast<uint32_t>(name.size())};
  }

  OPVET_ALWAYS_INLINE bool Equals(PooledName kept, std::string_view name) const {
    const uint64_t packed = PackName(name);
    return kept.packed == packed && (OPVET_LIKELY(packed != 0) || Unpacked(kept) == name);
  }

  std::string TextOf(PooledName name) const {
    return name.packed != 0 ? UnpackName(name.packed) : std::string(Unpacked(name));
  }

  /// Requires a name that is not packed. Valid until the next one is kept.
  std::string_view Unpacked(PooledName name) const {
    return {text_.data() + name.offset, name.size};
  }

 private:
  RawVector<char, 512> text_;
};

}  // namespace opvet::detail
