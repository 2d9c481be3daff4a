#pragma once

#include <cstddef>
#include <utility>

#include "opvet/shapes/waitlist.hpp"

namespace opvet::detail {

OPVET_INLINE Waitlist::Waitlist() noexcept = default;

OPVET_INLINE Waitlist::Waitlist(const Waitlist& other) = default;

OPVET_INLINE Waitlist::Waitlist(Waitlist&& other) noexcept = default;

OPVET_INLINE Waitlist::~Waitlist() = default;

OPVET_INLINE void Waitlist::Watch(uint64_t name) {
  const auto last = static_cast<uint32_t>(waiters_.size() - 1);
  auto& waiters = NameOf(name).waiters;
  if (waiters.empty() || waiters.back() != last) waiters.push_back(last);
}

OPVET_INLINE void Waitlist::Wake(uint64_t name) {
  const Name* found = names_.Find(name);
  if (found == nullptr) return;
  // Backwards, so that the earliest is taken first.
  for (size_t i = found->waiters.size(); i-- > 0;) Queue(found->waiters[i]);
}

OPVET_INLINE void Waitlist::Queue(uint32_t position) {
  Waiter& waiter = waiters_[position];
  if (waiter.is_settled || waiter.is_queued) return;
  queue_.push_back(position);
  waiter.is_queued = true;
}

OPVET_INLINE std::optional<uint32_t> Waitlist::TakeQueued() {
  while (!queue_.empty()) {
    const uint32_t position = queue_.back();
    queue_.pop_back();
    waiters_[position].is_queued = false;
    if (!waiters_[position].is_settled) return position;
  }
  return std::nullopt;
}

OPVET_INLINE void Waitlist::AddCheck(uint64_t name, const SizeCheck& check) {
  checks_.push_back(check);
  NameOf(name).checks.push_back(static_cast<uint32_t>(checks_.size() - 1));
}

OPVET_INLINE const Waitlist::Candidates* Waitlist::FindCandidates(uint64_t name) const {
  const Name* found = names_.Find(name);
  return found != nullptr && !found->candidates.sizes.empty() ? &found->candidates : nullptr;
}

OPVET_INLINE Waitlist::Name& Waitlist::NameOf(uint64_t name) {
  Name* found = names_.Find(name);
  return found != nullptr ? *found : names_.Add(name);
}

}  // namespace opvet::detail
