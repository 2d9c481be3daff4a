#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "opvet/core/config.hpp"
#include "opvet/core/inline_vector.hpp"
#include "opvet/core/int_list.hpp"
#include "opvet/core/limits.hpp"
#include "opvet/core/result.hpp"
#include "opvet/sizes/dim.hpp"

namespace opvet {

class Shape;

namespace detail {
class HeldSizes;
}

/// Borrows a shape: a `Shape`, a braced list, or a host's contiguous 32- or 64-bit sizes.
class ShapeView {
 public:
  using const_iterator = detail::IndexIterator<ShapeView, Dim>;

  /// A scalar.
  ShapeView() = default;
  inline ShapeView(const Shape& shape);
  ShapeView(std::initializer_list<Dim> dims) : ShapeView(dims.begin(), dims.size()) {}
  ShapeView(const std::vector<Dim>& dims) : ShapeView(dims.data(), dims.size()) {}
  ShapeView(const Dim* dims, size_t rank)
      : data_(dims), rank_(static_cast<int64_t>(rank)), storage_(detail::Storage::kDim) {}

  /// A size equal to `dynamic` is unknown. Any other negative size is an error to a validator.
  ShapeView(IntView sizes, std::optional<int64_t> dynamic = std::nullopt)
      : data_(sizes.data_),
        rank_(static_cast<int64_t>(sizes.size_)),
        dynamic_(dynamic.value_or(0)),
        label_(sizes.label_),
        storage_(sizes.storage_),
        has_dynamic_(dynamic.has_value()) {}

  template <typename Range, detail::Requires<detail::kIsIntegerRange<Range>> = 0>
  ShapeView(const Range& sizes) : ShapeView(IntView(sizes)) {}

  /// A shape of which nothing is known. It has no axes to iterate over.
  static ShapeView UnknownRank() {
    ShapeView view;
    view.rank_ = kUnknownRank;
    return view;
  }

  /// `rank()` is `kUnknownRank` unless it has one.
  bool has_rank() const { return rank_ != kUnknownRank; }
  int64_t rank() const { return rank_; }
  const_iterator begin() const { return {this, 0}; }
  const_iterator end() const { return {this, has_rank() ? static_cast<size_t>(rank_) : 0}; }

  /// Requires `0 <= axis < rank()`.
  template <typename Index>
  OPVET_ALWAYS_INLINE Dim operator[](Index axis) const {
    if (storage_ == detail::Storage::kDim) return static_cast<const Dim*>(data_)[axis];
    const int64_t size = detail::LoadInteger(data_, storage_, static_cast<size_t>(axis));
    if (has_dynamic_ && size == dynamic_) return {};
    return OPVET_UNLIKELY(Overflows(size)) ? Dim(static_cast<uint64_t>(size)) : Dim(size);
  }

  /// `(*this)[axis].size()`, without making a `Dim`.
  template <typename Index>
  OPVET_ALWAYS_INLINE int64_t size(Index axis) const {
    if (storage_ == detail::Storage::kDim) return static_cast<const Dim*>(data_)[axis].size();
    const int64_t size = detail::LoadInteger(data_, storage_, static_cast<size_t>(axis));
    if (has_dynamic_ && size == dynamic_) return -1;
    return OPVET_UNLIKELY(Overflows(size)) ? detail::kLowest<int64_t> : size;
  }

  /// The axes from `first` up to `last`. Requires `0 <= first <= last <= rank()`.
  ShapeView Axes(int64_t first, int64_t last) const {
    const bool narrow = storage_ == detail::Storage::kInt32 || storage_ == detail::Storage::kUInt32;
    const size_t width = storage_ == detail::Storage::kDim ? sizeof(Dim) : 8U >> (narrow ? 1U : 0U);
    ShapeView view = *this;
    view.data_ = static_cast<const char*>(data_) + static_cast<size_t>(first) * width;
    view.rank_ = last - first;
    return view;
  }

  /// The same shape, which errors will call `label`. The label is borrowed.
  ShapeView Labelled(std::string_view label) const {
    ShapeView view = *this;
    view.label_ = label;
    return view;
  }

  /// What errors call it.
  std::string_view label_or(std::string_view fallback) const {
    return label_.empty() ? fallback : label_;
  }

  /// "[batch, 3, ?]", or "[...]" for an unknown rank.
  std::string ToString() const {
    if (!has_rank()) return "[...]";
    return '[' + detail::Join(*this, detail::Show<Dim>, static_cast<size_t>(kMaxRank)) + ']';
  }

 private:
  friend class detail::HeldSizes;

  bool Overflows(int64_t loaded) const {
    return loaded < 0 && storage_ == detail::Storage::kUInt64;
  }

  const void* data_ = nullptr;
  int64_t rank_ = 0;
  int64_t dynamic_ = 0;
  std::string_view label_;
  detail::Storage storage_ = detail::Storage::kInt64;
  bool has_dynamic_ = false;
};

/// An owning shape, with no allocation up to rank 8. `Shape{}` is a scalar.
class Shape {
 public:
  using value_type = Dim;
  using const_iterator = const Dim*;

  Shape() noexcept {}  // NOLINT(modernize-use-equals-default): leaves the buffer untouched
  Shape(std::initializer_list<Dim> dims) : dims_(dims) {}

  Shape(ShapeView view) : has_rank_(view.has_rank()) { Append(view); }

  template <typename Range, detail::Requires<detail::kIsIntegerRange<Range>> = 0>
  Shape(const Range& sizes) : Shape(ShapeView(sizes)) {}

  /// A shape of which nothing is known. It has no axes to iterate over.
  static Shape UnknownRank() {
    Shape shape;
    shape.has_rank_ = false;
    return shape;
  }

  /// `rank` unknown sizes; of unknown rank if that is negative. It allocates what it is asked to,
  /// so check first a rank that comes from a file.
  static Shape OfRank(int64_t rank) {
    Shape shape;
    shape.has_rank_ = rank >= 0;
    if (rank > 0) shape.dims_.resize(static_cast<size_t>(rank));
    return shape;
  }

  bool has_rank() const { return has_rank_; }
  /// `kUnknownRank` unless `has_rank()`.
  int64_t rank() const { return has_rank_ ? static_cast<int64_t>(dims_.size()) : kUnknownRank; }

  /// Whether the rank and every size are known.
  bool is_static() const {
    for (const Dim& dim : dims_) {
      if (!dim.is_known()) return false;
    }
    return has_rank_;
  }

  const Dim* begin() const { return dims_.begin(); }
  const Dim* end() const { return dims_.end(); }

  /// Require `0 <= axis < rank()`.
  template <typename Index>
  const Dim& operator[](Index axis) const {
    return dims_[axis];
  }
  template <typename Index>
  Dim& operator[](Index axis) {
    return dims_[axis];
  }

  /// Adds an axis. An unknown rank stays unknown.
  OPVET_ALWAYS_INLINE void push_back(Dim dim) {
    if (has_rank_) new (dims_.extend(1)) Dim(std::move(dim));
  }

  /// Adds the axes of a shape other than this one. If either rank is unknown, so is the result's.
  void Append(ShapeView view) {
    has_rank_ = has_rank_ && view.has_rank();
    if (!has_rank_) return dims_.clear();
    Dim* out = dims_.extend(static_cast<size_t>(view.rank()));
    for (int64_t axis = 0; axis < view.rank(); ++axis) new (out + axis) Dim(view[axis]);
  }

  /// The sizes as a host holds them, with `dynamic` for those that are not known. An unknown rank,
  /// a size that does not fit `T`, and an unknown size without a marker are errors.
  template <typename T>
  Result<std::vector<T>> ToDims(std::optional<T> dynamic = std::nullopt) const {
    if (!has_rank_) {
      return Fail(code::kDynamicSize, "shape", "has an unknown rank");
    }
    std::vector<T> sizes;
    sizes.reserve(dims_.size());
    for (const Dim& dim : dims_) {
      const bool fits = dim.size() >= 0 && detail::InRange<T>(dim.size());
      if (dim.is_known() ? !fits : dim.is_invalid() || !dynamic) {
        return Unfit(sizes.size(), detail::Saturate(detail::kHighest<T>));
      }
      sizes.push_back(dim.is_known() ? static_cast<T>(dim.size()) : *dynamic);
    }
    return sizes;
  }

  std::string ToString() const { return ShapeView(*this).ToString(); }

  /// Whether the two are written alike.
  friend bool operator==(const Shape& a, const Shape& b) {
    return a.has_rank_ == b.has_rank_ && a.dims_ == b.dims_;
  }
  friend bool operator!=(const Shape& a, const Shape& b) { return !(a == b); }

 private:
  OPVET_COLD Report Unfit(size_t axis, int64_t highest) const {
    const Dim& dim = dims_[axis];
    std::string_view code = code::kOverflow;
    if (dim.is_known() && dim.size() < 0) code = code::kNegativeSize;
    if (!dim.is_known() && !dim.is_invalid()) code = code::kDynamicSize;
    return Mismatch(code, "shape", "{2} has {0} at axis {3}, expected {1}",
                    {dim, detail::Format("a size in [0, {}]", {highest}), *this, axis});
  }

  detail::RawVector<Dim, detail::kInlineRank> dims_;
  bool has_rank_ = true;
};

inline ShapeView::ShapeView(const Shape& shape)
    : data_(shape.begin()), rank_(shape.rank()), storage_(detail::Storage::kDim) {}

namespace detail {

inline constexpr int64_t kUnreadableSize = kLowest<int64_t> + 2;

/// What an adapter gives for a tensor whose shape cannot be read. Every validator refuses its
/// negative size, with `fault` as the message.
OPVET_COLD inline Shape UnreadableShape(std::string_view fault) { return {kUnreadableSize, fault}; }

inline bool IsUnreadableShape(const ShapeView& shape) {
  return shape.rank() == 2 && shape.size(0) == kUnreadableSize && shape[1].is_named();
}

}  // namespace detail
}  // namespace opvet

OPVET_DETAIL_PRINTABLE(ShapeView);
OPVET_DETAIL_PRINTABLE(Shape);
