#pragma once

#include <utility>

#include "opvet/attrs/attr_arena.hpp"
#include "opvet/core/boxed.hpp"

namespace opvet::detail {

OPVET_INLINE void AttrArena::Keep(const AttrValue& value) {
  has_kept_ = true;
  if (value.storage_ != nullptr) Own(value.storage_);
}

OPVET_INLINE AttrView* AttrArena::Allocate(size_t count) {
  if (count <= kInline - used_) {
    AttrView* views = reinterpret_cast<AttrView*>(&buffer_) + used_;
    std::uninitialized_default_construct_n(views, count);
    used_ = static_cast<uint8_t>(used_ + count);
    return views;
  }
  const std::shared_ptr<void> block = ShareErased<HeapVector<AttrView>>();
  auto& views = *static_cast<HeapVector<AttrView>*>(block.get());
  views.resize(count);
  Own(block);
  return views.data();
}

OPVET_INLINE void AttrArena::Own(std::shared_ptr<void> object) {
  using Objects = HeapVector<std::shared_ptr<void>>;
  if (owned_ == nullptr) owned_ = ShareErased<Objects>();
  static_cast<Objects*>(owned_.get())->push_back(std::move(object));
}

}  // namespace opvet::detail
