#pragma once

#include <algorithm>

#include "opvet/shapes/binding_store.hpp"

namespace opvet::detail {

OPVET_NOINLINE OPVET_INLINE const Binding* BindingStore::FindCollided(uint64_t id) const {
  return collided_.Find(id);
}

OPVET_INLINE Binding& BindingStore::Declare(std::string_view name) {
  has_only_numbers_ = false;
  const uint64_t id = IdOf(name);
  const Binding* binding = FindId(id);
  return binding != nullptr ? const_cast<Binding&>(*binding)
                            : Add(id, names_.Keep(name), uint8_t{0});
}

OPVET_INLINE bool BindingStore::RulesOut(const Binding& binding, const Dim& size) const {
  if (!size.is_known()) return false;
  if (binding.size.is_known()) return binding.size.size() != size.size();
  const Waitlist::Candidates* candidates = CandidatesOf(binding);
  return candidates != nullptr &&
         std::count(candidates->sizes.begin(), candidates->sizes.end(), size.size()) == 0;
}

OPVET_INLINE ShapeId BindingStore::Record(PooledName label, const ShapeView& shape) {
  const auto first = static_cast<uint32_t>(dims_.size());
  for (Dim size : shape) dims_.push_back(std::move(size));
  shapes_.push_back({label, first, static_cast<uint16_t>(shape.rank()), false});
  return next_shape() - 1;
}

OPVET_NOINLINE OPVET_INLINE void BindingStore::ForgetFrom(ShapeId first) {
  for (; next_shape() > first; shapes_.pop_back()) {
    const RecordedShape& last = shapes_.back();
    last.is_numeric ? numbers_.truncate(last.first) : dims_.resize(last.first);
  }
}

OPVET_INLINE ShapeView BindingStore::ShapeOf(ShapeId shape) const {
  const RecordedShape& at = shapes_[shape];
  return at.is_numeric ? ShapeView(IntView(numbers_.data() + at.first, at.rank))
                       : ShapeView(dims_.data() + at.first, at.rank);
}

OPVET_NOINLINE OPVET_INLINE uint64_t BindingStore::IdOfLong(std::string_view name) const {
  for (uint64_t hash = HashOf(name);; ++hash) {
    const uint64_t id = hash | uint64_t{1} << 63U;
    const Binding* binding = FindId(id);
    if (binding == nullptr || names_.Equals(binding->name, name)) return id;
  }
}

}  // namespace opvet::detail
