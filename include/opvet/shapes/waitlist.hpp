// The checks that cannot be decided yet. Each is retried only when a name that it mentions changes,
// so the time is linear in their number.
#pragma once

#include <cstdint>
#include <optional>

#include "opvet/core/keyed_list.hpp"
#include "opvet/shapes/name_pool.hpp"
#include "opvet/shapes/size_check.hpp"

namespace opvet::detail {

/// The position of a shape that a `BindingStore` recorded.
using ShapeId = uint32_t;

class Waitlist {
 public:
  /// One term of arithmetic; or a whole pattern, of which several readings still fit its shape.
  struct Waiter {
    static constexpr int64_t kWholePattern = -1;

    PooledName text;
    ShapeId shape;
    int64_t axis;
    bool is_settled = false;
    bool is_queued = false;
  };

  /// The sizes that a pattern's alternatives leave to an unbound name.
  struct Candidates {
    InlineVector<int64_t, 4> sizes;  ///< empty if any size will do
    ShapeId origin = kNotFound;
  };

  // Out of line, as most calls never make one.
  OPVET_COLD Waitlist() noexcept;
  OPVET_COLD Waitlist(const Waitlist& other);
  OPVET_COLD Waitlist(Waitlist&& other) noexcept;
  Waitlist& operator=(const Waitlist&) = delete;
  OPVET_COLD ~Waitlist();

  // A name is the `id` of its binding.

  RawVector<Waiter, 8>& waiters() { return waiters_; }
  const RawVector<Waiter, 8>& waiters() const { return waiters_; }

  /// Makes the last waiter wait for this name too.
  void Watch(uint64_t name);

  /// Queues the waiters of a name that has changed.
  void Wake(uint64_t name);

  void QueueLast() { Queue(static_cast<uint32_t>(waiters_.size() - 1)); }

  /// The position of a waiter that is due to be retried.
  std::optional<uint32_t> TakeQueued();

  void AddCheck(uint64_t name, const SizeCheck& check);

  /// Calls `visit(check)` for each check of the name, in the order that they came.
  template <typename Visit>
  void ForEachCheck(uint64_t name, const Visit& visit) const {
    const Name* found = names_.Find(name);
    if (found == nullptr) return;
    for (const uint32_t check : found->checks) visit(checks_[check]);
  }

  /// Calls `visit(name)` for each name that anything waited for.
  template <typename Visit>
  void ForEachName(const Visit& visit) const {
    for (const Name& name : names_) visit(name.id);
  }

  /// Null if any size will do.
  const Candidates* FindCandidates(uint64_t name) const;

  void SetCandidates(uint64_t name, const Candidates& candidates) {
    NameOf(name).candidates = candidates;
  }

 private:
  struct Name {
    explicit Name(uint64_t name) : id(name) {}

    uint64_t key() const { return id; }

    uint64_t id;
    InlineVector<uint32_t, 8> waiters;
    InlineVector<uint32_t, 4> checks;
    Candidates candidates;
  };

  Name& NameOf(uint64_t name);

  void Queue(uint32_t position);

  KeyedList<Name, InlineVector<Name, 12>> names_;
  RawVector<Waiter, 8> waiters_;
  RawVector<uint32_t, 8> queue_;
  InlineVector<SizeCheck, 8> checks_;
};

}  // namespace opvet::detail

#ifndef OPVET_COMPILED
#include "opvet/shapes/waitlist.ipp"
#endif
