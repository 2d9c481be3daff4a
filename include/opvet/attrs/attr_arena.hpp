#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "opvet/attrs/attr_value.hpp"
#include "opvet/core/inline_vector.hpp"

namespace opvet::detail {

/// Owns what the views of one check point to, where the host does not: the values that it made on
/// demand, and the elements of decoded lists.
class AttrArena {
 public:
  AttrArena() noexcept {}  // NOLINT(modernize-use-equals-default): leaves the buffer untouched
  AttrArena(const AttrArena&) = delete;
  AttrArena& operator=(const AttrArena&) = delete;

  /// Shares ownership of what `value` holds.
  void Keep(const AttrValue& value);

  bool has_kept() const { return has_kept_; }

  /// `count` unset views, which never move. The first 64 of a check need no allocation.
  AttrView* Allocate(size_t count);

 private:
  static constexpr size_t kInline = 64;

  void Own(std::shared_ptr<void> object);

  uint8_t used_ = 0;
  bool has_kept_ = false;
  std::shared_ptr<void> owned_;  // a list of objects; null in most checks, which then pay least
  RawStorage<AttrView, kInline> buffer_;
};

}  // namespace opvet::detail

#ifndef OPVET_COMPILED
#include "opvet/attrs/attr_arena.ipp"
#endif
