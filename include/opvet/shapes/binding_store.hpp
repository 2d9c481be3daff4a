// What names are bound to, and by which shape. It owns all that it holds, so that an error can
// quote a tensor that is gone, and allocates nothing for an op of the usual size.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "opvet/core/keyed_list.hpp"
#include "opvet/core/maybe.hpp"
#include "opvet/core/shape.hpp"
#include "opvet/shapes/name_pool.hpp"
#include "opvet/shapes/slot_array.hpp"
#include "opvet/shapes/waitlist.hpp"

namespace opvet::detail {

/// One name in the patterns, which stands for a size or for a group of axes.
struct Binding {
  static constexpr int16_t kSolved = -1;

  enum Use : uint8_t { kAsSize = 1, kAsGroup = 2 };

  OPVET_ALWAYS_INLINE Binding(uint64_t key, PooledName text, uint8_t used)
      : id(key), name(text), uses(used) {}
  OPVET_ALWAYS_INLINE Binding(uint64_t packed, int64_t value, ShapeId shape, int64_t shape_axis)
      : id(packed),
        name{packed},
        size(value),
        origin(shape),
        axis(static_cast<int16_t>(shape_axis)) {}

  uint64_t key() const { return id; }
  bool is_group() const { return group != kNotFound; }
  bool is_unbound() const { return !is_group() && size == Dim::Unknown(); }
  bool has_clash() const { return uses == (kAsSize | kAsGroup); }

  /// Whether it rests on more than the word of one shape.
  bool is_settled() const { return is_confirmed || origin == kNotFound; }

  /// Notes that a shape agrees with it.
  OPVET_ALWAYS_INLINE void Confirm(ShapeId shape) {
    if (shape != origin) is_confirmed = true;
  }

  void Set(Dim value, ShapeId shape, int64_t shape_axis) {
    size = std::move(value);
    origin = shape;
    axis = static_cast<int16_t>(shape_axis);
  }

  uint64_t id;  ///< unique to the name
  PooledName name;
  Dim size;
  ShapeId group = kNotFound;   ///< the sizes of a `*name`
  ShapeId origin = kNotFound;  ///< the shape that bound it, unless `Bind` did
  int16_t axis = 0;            ///< in that shape, or `kSolved` if arithmetic gave it
  uint8_t uses = kAsSize;      ///< none if only a `Where` has named it so far
  bool is_confirmed = false;
  bool is_lost = false;  ///< a group whose shape was absent, unknown, ambiguous or refused
};

class BindingStore {
 public:
  BindingStore() noexcept {}  // NOLINT(modernize-use-equals-default): leaves the buffers untouched
  BindingStore(const BindingStore&) = default;
  BindingStore(BindingStore&&) = default;
  BindingStore& operator=(const BindingStore&) = default;
  BindingStore& operator=(BindingStore&&) = default;
  ~BindingStore() {
    if (OPVET_LIKELY(has_only_numbers_)) slots_.Abandon();
  }

  NamePool& names() { return names_; }
  const NamePool& names() const { return names_; }

  // A pointer or a reference to a binding is valid until the next name is declared.

  const Binding* Find(std::string_view name) const { return FindId(IdOf(name)); }

  /// Null unless a pattern or a `Bind` has mentioned the name.
  const Binding* FindMentioned(std::string_view name) const {
    const Binding* binding = Find(name);
    return binding != nullptr && binding->uses != 0 ? binding : nullptr;
  }

  /// Requires the id of a binding.
  const Binding& At(uint64_t id) const { return *FindId(id); }
  Binding& At(uint64_t id) {
    has_only_numbers_ = false;
    return const_cast<Binding&>(*FindId(id));
  }

  /// Whether the name certainly has another size.
  bool RulesOut(const Binding& binding, const Dim& size) const;

  /// The binding of `name`, which starts unbound.
  Binding& Declare(std::string_view name);

  // Fast paths for a packed name. For a literal, they fold to a few loads and stores.

  /// The number that the name is bound to; otherwise negative.
  OPVET_ALWAYS_INLINE int64_t SizeOfPacked(uint64_t name) const {
    const Binding* binding = FindId(name);
    return OPVET_LIKELY(binding != nullptr) ? binding->size.size() : -1;
  }

  /// Mentions the name as a size. Returns false to fall back to the general path.
  OPVET_ALWAYS_INLINE bool MentionPacked(uint64_t name) {
    if (const Binding* known = FindId(name)) return OPVET_LIKELY(known->uses == Binding::kAsSize);
    Add(name, PooledName{name}, Binding::kAsSize);
    return true;
  }

  /// Binds the name to `size >= 0`, or compares its value. Returns false to fall back to the
  /// general path, as it does for any name that something waits for.
  OPVET_ALWAYS_INLINE bool BindPacked(uint64_t name, int64_t size, ShapeId shape, int64_t axis) {
    if (const Binding* bound = FindId(name)) {
      if (OPVET_UNLIKELY(bound->size.size() != size)) return false;
      const_cast<Binding*>(bound)->Confirm(shape);
    } else {
      Add(name, size, shape, axis);
    }
    return true;
  }

  template <typename Visit>
  void ForEachBinding(const Visit& visit) const {
    slots_.ForEachSlot([&](size_t slot) { visit(slots_[slot]); });
    for (const Binding& binding : collided_) visit(binding);
  }

  ShapeId next_shape() const { return static_cast<ShapeId>(shapes_.size()); }

  /// Copies a shape of known rank that is not this store's.
  ShapeId Record(PooledName label, const ShapeView& shape);

  /// Fast path of `Record`. The caller fills in the sizes.
  OPVET_ALWAYS_INLINE int64_t* RecordNumbers(PooledName label, int64_t rank) {
    const auto first = static_cast<uint32_t>(numbers_.size());
    new (shapes_.extend(1)) RecordedShape{label, first, static_cast<uint16_t>(rank), true};
    return numbers_.extend(static_cast<size_t>(rank));
  }

  /// Drops the shapes from `first` on, whose ids are then given out again.
  void ForgetFrom(ShapeId first);

  std::string LabelOf(ShapeId shape) const { return names_.TextOf(shapes_[shape].label); }

  /// Valid until the next shape is recorded.
  ShapeView ShapeOf(ShapeId shape) const;

  /// Requires a shape that `Record` made.
  Dim& SizeAt(ShapeId shape, int64_t axis) { return dims_[shapes_[shape].first + axis]; }

  /// False until something has to wait.
  bool has_waitlist() const { return static_cast<bool>(waitlist_); }
  Waitlist& waitlist() { return waitlist_ ? *waitlist_ : waitlist_.emplace(); }
  const Waitlist& waitlist() const { return *waitlist_; }

  /// Null unless the name is unbound, and alternatives have left it only some sizes.
  const Waitlist::Candidates* CandidatesOf(const Binding& binding) const {
    return waitlist_ && !binding.size.is_known() ? waitlist_->FindCandidates(binding.id) : nullptr;
  }

 private:
  struct RecordedShape {
    PooledName label;
    uint32_t first;
    uint16_t rank;
    bool is_numeric;  // whether its sizes are in `numbers_` or in `dims_`
  };

  OPVET_ALWAYS_INLINE uint64_t IdOf(std::string_view name) const {
    const uint64_t packed = PackName(name);
    return OPVET_LIKELY(packed != 0) ? packed : IdOfLong(name);
  }

  /// Its hash, with a bit that no packed name has; or the next id that no other name took.
  uint64_t IdOfLong(std::string_view name) const;

  static constexpr size_t SlotOf(uint64_t id) { return (id * 0x9e3779b97f4a7c15U) >> 58U; }

  OPVET_ALWAYS_INLINE const Binding* FindId(uint64_t id) const {
    const size_t slot = SlotOf(id);
    if (!slots_.contains(slot)) return nullptr;
    return OPVET_LIKELY(slots_[slot].id == id) ? &slots_[slot] : FindCollided(id);
  }

  template <typename... Args>
  OPVET_ALWAYS_INLINE Binding& Add(uint64_t id, Args... args) {
    return OPVET_LIKELY(!slots_.contains(SlotOf(id))) ? slots_.Emplace(SlotOf(id), id, args...)
                                                      : AddCollided(id, args...);
  }

  const Binding* FindCollided(uint64_t id) const;

  template <typename... Args>
  OPVET_NOINLINE Binding& AddCollided(Args... args) {
    return collided_.Add(args...);
  }

  // A binding is in the slot of its id, unless another took that first.
  SlotArray<Binding> slots_;
  KeyedList<Binding, InlineVector<Binding, 16>> collided_;
  NamePool names_;
  RawVector<RecordedShape, 32> shapes_;
  RawVector<int64_t, 96> numbers_;
  InlineVector<Dim, 96> dims_;
  Maybe<Waitlist> waitlist_;
  bool has_only_numbers_ = true;  // so that no binding owns the name of a `Dim`
};

}  // namespace opvet::detail

#ifndef OPVET_COMPILED
#include "opvet/shapes/binding_store.ipp"
#endif
