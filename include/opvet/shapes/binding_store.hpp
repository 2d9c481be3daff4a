// What names are bound to, and by which shape. It owns all that it holds, so that an error can
// quote a tensor that is gone, and allocates nothing for an op of the usual size.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "opvet/core/keyed_list.hpp"
#include "opvet/core/shape.hpp"
#include "opvet/shapes/name_pool.hpp"

namespace opvet::detail {

/// The position of a shape that a `BindingStore` recorded.
using ShapeId = uint32_t;

/// One name in the patterns, which stands for a size or for a group of axes.
struct Binding {
  static constexpr int32_t kSolved = -1;

  OPVET_ALWAYS_INLINE Binding(uint64_t key, PooledName text) : id(key), name(text) {}

  uint64_t key() const { return id; }
  bool is_group() const { return group != kNotFound; }
  bool is_unbound() const { return !is_group() && size == Dim::Unknown(); }

  OPVET_ALWAYS_INLINE void Set(Dim value, ShapeId shape, int64_t shape_axis) {
    size = std::move(value);
    origin = shape;
    axis = static_cast<int32_t>(shape_axis);
  }

  uint64_t id;  ///< unique to the name
  PooledName name;
  Dim size;
  ShapeId group = kNotFound;   ///< the sizes of a `*name`
  ShapeId origin = kNotFound;  ///< the shape that bound it, unless `Bind` did
  int32_t axis = 0;            ///< in that shape, or `kSolved` if arithmetic gave it
};

/// Arithmetic in a pattern that waits for its names to be bound.
struct WaitingTerm {
  PooledName text;
  ShapeId shape;
  int64_t axis;
};

class BindingStore {
 public:
  NamePool& names() { return names_; }
  const NamePool& names() const { return names_; }

  // A pointer or a reference to a binding is valid until the next name is declared.

  OPVET_ALWAYS_INLINE const Binding* Find(std::string_view name) const {
    return bindings_.Find(IdOf(name));
  }

  /// The binding of `name`, which starts unbound.
  Binding& Declare(std::string_view name);
  OPVET_ALWAYS_INLINE Binding& DeclarePacked(uint64_t name) {
    Binding* binding = bindings_.Find(name);
    return binding != nullptr ? *binding : bindings_.Add(name, PooledName{name});
  }

  /// Fast path: binds a packed name to `size >= 0`, or compares its value. Returns false to fall
  /// back to the general path.
  OPVET_ALWAYS_INLINE bool BindPacked(uint64_t name, int64_t size, ShapeId shape, int64_t axis) {
    if (const Binding* bound = bindings_.Find(name))
      return OPVET_LIKELY(bound->size.size() == size);
    bindings_.Add(name, PooledName{name}).Set(size, shape, axis);
    return true;
  }

  /// Puts back a copy of a binding that was taken earlier.
  void Restore(const Binding& earlier) { *bindings_.Find(earlier.id) = earlier; }

  const auto& bindings() const { return bindings_; }

  /// Copies a shape of known rank, which must not be one of this store's.
  OPVET_ALWAYS_INLINE ShapeId Record(std::string_view label, const ShapeView& shape, int64_t rank) {
    const auto first = static_cast<uint32_t>(sizes_.size());
    const PooledName name = names_.Keep(label);
    Dim* sizes = sizes_.extend(static_cast<size_t>(rank));
    OPVET_UNROLL
    for (int64_t axis = 0; axis < rank; ++axis) new (sizes + axis) Dim(shape[axis]);
    shapes_.push_back({name, first, static_cast<uint32_t>(rank)});
    return static_cast<ShapeId>(shapes_.size() - 1);
  }

  std::string LabelOf(ShapeId shape) const { return names_.TextOf(shapes_[shape].label); }

  /// Both are valid until the next shape is recorded.
  ShapeView ShapeOf(ShapeId shape) const {
    return {sizes_.data() + shapes_[shape].first, shapes_[shape].rank};
  }
  Dim& SizeAt(ShapeId shape, int64_t axis) { return sizes_[shapes_[shape].first + axis]; }

  RawVector<WaitingTerm, 8>& waiting() { return waiting_; }

 private:
  struct RecordedShape {
    PooledName label;
    uint32_t first;  // in `sizes_`
    uint32_t rank;
  };

  static constexpr size_t kInlineNames = 48;

  OPVET_ALWAYS_INLINE uint64_t IdOf(std::string_view name) const {
    const uint64_t packed = PackName(name);
    return OPVET_LIKELY(packed != 0) ? packed : IdOfLong(name);
  }

  /// Its hash, with a bit that no packed name has; or the next id that no other name took.
  uint64_t IdOfLong(std::string_view name) const;

  NamePool names_;
  KeyedList<Binding, InlineVector<Binding, kInlineNames>, kInlineNames> bindings_;
  InlineVector<RecordedShape, 32> shapes_;
  RawVector<Dim, 96> sizes_;
  RawVector<WaitingTerm, 8> waiting_;
};

}  // namespace opvet::detail

#ifndef OPVET_COMPILED
#include "opvet/shapes/binding_store.ipp"
#endif
