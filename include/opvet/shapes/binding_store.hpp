// What names are bound to, and by whom. It owns all that it holds, so that an error can quote a
// tensor that is gone, yet for usual ops it lives on the stack and allocates nothing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include "opvet/core/hash_index.hpp"
#include "opvet/core/inline_vector.hpp"
#include "opvet/core/maybe.hpp"
#include "opvet/core/shape.hpp"
#include "opvet/core/short_name.hpp"

namespace opvet::detail {

/// A name that the store keeps: packed, or the place of a longer one in the store's text.
using Label = uint64_t;

/// A size as the store keeps it: itself if known, -1 if unknown, and below that a kept name.
using SizeCode = int64_t;

struct Binding {
  enum State : uint16_t { kUnknown, kNamed, kKnown, kGroup };
  static constexpr int16_t kSolved = -1;

  OPVET_ALWAYS_INLINE void Set(Label label, int64_t number, uint32_t record, int64_t record_axis) {
    name = label;
    value = number;
    origin = record;
    axis = static_cast<int16_t>(record_axis);
    state = kKnown;
  }

  /// The record of a group's sizes.
  uint32_t group() const { return static_cast<uint32_t>(~value); }

  Label name;
  int64_t value;    ///< the number, or else negative: a `SizeCode` if named, `~group()` of a group
  uint32_t origin;  ///< the record of the shape that bound it, or `kNotFound`
  int16_t axis;     ///< in that shape, or `kSolved`
  State state;
};

/// Arithmetic that waits for its names.
struct Deferred {
  Label term;
  uint32_t origin;
  int64_t axis;
};

/// Open addressing in place. Nothing is cleared: one word says which slots are in use.
class BindingSlots {
 public:
  BindingSlots() noexcept {}  // NOLINT(modernize-use-equals-default): leaves the slots untouched
  BindingSlots(const BindingSlots& other) noexcept { *this = other; }
  BindingSlots& operator=(const BindingSlots& other) noexcept {
    if (this == &other) return *this;
    used_ = other.used_;
    for (size_t i = 0; i < kSlots; ++i) {
      if (IsUsed(i)) slots_[i] = other.slots_[i];
    }
    return *this;
  }

  static constexpr size_t Home(uint64_t hash) { return (hash * 0x9e3779b97f4a7c15U) >> 58U; }
  bool IsUsed(size_t slot) const { return (used_ >> slot & 1U) != 0; }
  const Binding& operator[](size_t slot) const { return slots_[slot]; }

  /// The caller fills it. Field by field is quicker than a copy, which would read back narrow
  /// stores as wide ones.
  OPVET_ALWAYS_INLINE Binding& Take(size_t slot) {
    used_ |= uint64_t{1} << slot;
    return slots_[slot];
  }

  /// The slot that `matches` accepts, else a free one; `kNotFound` if the neighbourhood is full.
  template <typename Matches>
  OPVET_ALWAYS_INLINE size_t Probe(uint64_t hash, const Matches& matches) const {
    size_t slot = Home(hash);
    for (size_t step = 0; step < kMaxSteps; ++step, slot = (slot + 1) % kSlots) {
      if (!IsUsed(slot) || matches(slots_[slot])) return slot;
    }
    return kNotFound;
  }

  static constexpr size_t kSlots = 64;

 private:
  static constexpr size_t kMaxSteps = 16;

  uint64_t used_ = 0;
  Binding slots_[kSlots];
};

class BindingStore {
 public:
  BindingStore() noexcept {}  // NOLINT(modernize-use-equals-default): leaves the buffers untouched
  BindingStore(const BindingStore&) = default;
  BindingStore(BindingStore&&) = default;
  BindingStore& operator=(const BindingStore&) = default;
  BindingStore& operator=(BindingStore&&) = default;
  OPVET_ALWAYS_INLINE ~BindingStore() = default;

  // Names.

  OPVET_ALWAYS_INLINE Label Keep(std::string_view name) {
    const uint64_t word = PackName(name);
    return OPVET_LIKELY(word != 0) ? word : KeepLong(name);
  }

  std::string TextOf(Label label) const {
    return IsLong(label) ? std::string(LongText(label)) : UnpackName(label);
  }

  OPVET_ALWAYS_INLINE bool Is(Label label, std::string_view name) const {
    const uint64_t word = PackName(name);
    return OPVET_LIKELY(word != 0) ? label == word : IsLong(label) && LongText(label) == name;
  }

  /// Always in the text, which `LongText` views until the next name is kept.
  OPVET_NOINLINE Label KeepLong(std::string_view name) {
    auto& text = extras().text;
    const size_t start = text.size();
    const size_t size = name.size();
    std::memcpy(text.extend(sizeof(size)), &size, sizeof(size));
    text.append(name.data(), name.size());
    return kLongBit | start;
  }

  std::string_view LongText(Label label) const {
    const char* start = extras_->text.data() + (label & ~kLongBit);
    return {start + sizeof(size_t), LoadElement<size_t>(start, 0)};
  }

  // Bindings. A reference is valid until the next one is added.

  OPVET_ALWAYS_INLINE const Binding* Find(std::string_view name) const {
    const uint64_t word = PackName(name);
    const size_t home = BindingSlots::Home(word);
    return OPVET_LIKELY(slots_.IsUsed(home) && slots_[home].name == word) ? &slots_[home]
                                                                          : Search(name);
  }

  /// The binding of `name`, which starts unknown.
  OPVET_NOINLINE Binding& Declare(std::string_view name) {
    if (const Binding* found = Find(name)) return const_cast<Binding&>(*found);
    const Binding binding{Keep(name), -1, kNotFound, 0, Binding::kUnknown};
    const size_t slot = slots_.Probe(Hash(name), [](const Binding& /*other*/) { return false; });
    if (slot != kNotFound) return slots_.Take(slot) = binding;
    extras().index.Add(Hash(name), extras().overflow.size());
    return extras_->overflow.emplace_back(binding);
  }

  /// The size that a short name in its own slot is bound to; else negative. It makes no call.
  OPVET_ALWAYS_INLINE int64_t PlainSize(uint64_t word) const {
    return OPVET_LIKELY(IsAtHome(word)) ? slots_[BindingSlots::Home(word)].value : -1;
  }

  /// The whole work for a short name and a `value >= 0`. False if it is bound to anything else.
  /// Nothing deferred is affected, as that waits only for names that are declared and not known.
  OPVET_ALWAYS_INLINE bool BindOrAgree(uint64_t word, int64_t value, uint32_t origin,
                                       int64_t axis) {
    const size_t home = BindingSlots::Home(word);
    if (!slots_.IsUsed(home)) {
      slots_.Take(home).Set(word, value, origin, axis);
      return true;
    }
    const Binding& bound = slots_[home];
    if (OPVET_UNLIKELY(bound.name != word)) return BindAwayFromHome(word, value, origin, axis);
    return OPVET_LIKELY(bound.value == value);
  }

  OPVET_ALWAYS_INLINE bool IsAtHome(uint64_t word) const {
    const size_t home = BindingSlots::Home(word);
    return OPVET_LIKELY(slots_.IsUsed(home)) && OPVET_LIKELY(slots_[home].name == word);
  }

  template <typename Visit>
  void ForEachBinding(const Visit& visit) const {
    for (size_t i = 0; i < BindingSlots::kSlots; ++i) {
      if (slots_.IsUsed(i)) visit(slots_[i]);
    }
    for (size_t i = 0; extras_ && i < extras_->overflow.size(); ++i) visit(extras_->overflow[i]);
  }

  Dim SizeOf(const Binding& binding) const {
    if (binding.state == Binding::kKnown) return binding.value;
    return binding.state == Binding::kNamed ? Decode(binding.value) : Dim();
  }

  // Records of shapes: a label, a rank, and the sizes.

  uint32_t next_record() const { return static_cast<uint32_t>(records_.size()); }

  /// Gives the room for the sizes, which the caller fills.
  OPVET_ALWAYS_INLINE SizeCode* AddRecord(Label label, int64_t rank) {
    int64_t* record = records_.extend(static_cast<size_t>(rank) + 2);
    record[0] = static_cast<int64_t>(label);
    record[1] = rank;
    return record + 2;
  }

  Label LabelOf(uint32_t record) const { return static_cast<Label>(records_[record]); }
  int64_t RankOf(uint32_t record) const { return records_[record + 1]; }
  SizeCode* SizesOf(uint32_t record) { return records_.data() + record + 2; }

  Shape ShapeOf(uint32_t record) const {
    Shape shape;
    for (int64_t axis = 0; axis < RankOf(record); ++axis) {
      shape.push_back(Decode(records_[record + 2 + axis]));
    }
    return shape;
  }

  /// Requires that `dim` is not negative.
  SizeCode Encode(Dim dim) {
    if (!dim.is_named()) return dim.size();
    extras().names.push_back(std::move(dim));
    return -1 - static_cast<SizeCode>(extras_->names.size());
  }

  Dim Decode(SizeCode size) const {
    if (size >= -1) return size == -1 ? Dim() : Dim(size);
    return extras_->names[-2 - size];
  }

  /// The bindings alone, so that it costs the same however many shapes were recorded.
  struct Snapshot {
    BindingSlots slots;
    HeapVector<Binding> overflow;
    HashIndex index;
  };

  Snapshot Save() const {
    return extras_ ? Snapshot{slots_, extras_->overflow, extras_->index} : Snapshot{slots_, {}, {}};
  }

  void Restore(const Snapshot& snapshot) {
    slots_ = snapshot.slots;
    extras().overflow = snapshot.overflow;
    extras().index = snapshot.index;
  }

  bool has_deferred() const { return OPVET_UNLIKELY(extras_) && !extras_->deferred.empty(); }
  RawVector<Deferred, 8>& deferred() { return extras().deferred; }

 private:
  static constexpr Label kLongBit = Label{1} << 63U;

  /// What a plain pattern over numbers never needs, and so never constructs.
  struct Extras {
    Extras() noexcept {}  // NOLINT(modernize-use-equals-default): leaves the buffers untouched
    Extras(const Extras&) = default;
    Extras(Extras&&) = default;
    Extras& operator=(const Extras&) = default;
    Extras& operator=(Extras&&) = default;
    OPVET_NOINLINE ~Extras() = default;

    RawVector<char, 512> text;
    InlineVector<Dim, 8> names;
    RawVector<Deferred, 8> deferred;
    HeapVector<Binding> overflow;
    HashIndex index;  // of `overflow`
  };

  static bool IsLong(Label label) { return (label & kLongBit) != 0; }

  static uint64_t Hash(std::string_view name) {
    const uint64_t word = PackName(name);
    return word != 0 ? word : HashOf(name);
  }

  Extras& extras() { return extras_ ? *extras_ : extras_.emplace(); }

  OPVET_NOINLINE bool BindAwayFromHome(uint64_t word, int64_t value, uint32_t origin,
                                       int64_t axis) {
    const size_t slot =
        slots_.Probe(word, [word](const Binding& other) { return other.name == word; });
    if (slot == kNotFound) return false;
    if (!slots_.IsUsed(slot)) slots_.Take(slot).Set(word, value, origin, axis);
    return slots_[slot].value == value;
  }

  OPVET_NOINLINE const Binding* Search(std::string_view name) const {
    const size_t slot =
        slots_.Probe(Hash(name), [&](const Binding& other) { return Is(other.name, name); });
    if (slot != kNotFound) return slots_.IsUsed(slot) ? &slots_[slot] : nullptr;
    if (!extras_) return nullptr;
    const uint32_t found = extras_->index.Find(
        Hash(name), [&](uint32_t i) { return Is(extras_->overflow[i].name, name); });
    return found == kNotFound ? nullptr : &extras_->overflow[found];
  }

  BindingSlots slots_;
  RawVector<int64_t, 128> records_;
  Maybe<Extras> extras_;
};

}  // namespace opvet::detail
