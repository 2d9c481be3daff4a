// Lists of axes, sizes and strides.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>

#include "opvet/core/config.hpp"
#include "opvet/core/format.hpp"
#include "opvet/core/index_iterator.hpp"
#include "opvet/core/inline_vector.hpp"
#include "opvet/core/limits.hpp"
#include "opvet/core/number.hpp"

namespace opvet {

class IntList;

namespace detail {

/// How the elements behind a view are stored.
enum class Storage : uint8_t { kInt64, kInt32, kUInt64, kUInt32, kDim };

template <typename T>
constexpr Storage StorageOf() {
  if (sizeof(T) == 8) return std::is_signed_v<T> ? Storage::kInt64 : Storage::kUInt64;
  return std::is_signed_v<T> ? Storage::kInt32 : Storage::kUInt32;
}

/// By `memcpy`, since `long` and `long long` have one layout but may not alias.
template <typename T>
T LoadElement(const void* data, size_t index) {
  T value;
  std::memcpy(&value, static_cast<const char*>(data) + index * sizeof(T), sizeof(T));
  return value;
}

OPVET_ALWAYS_INLINE int64_t LoadInteger(const void* data, Storage storage, size_t index) {
  if (OPVET_LIKELY(storage == Storage::kInt64) || storage == Storage::kUInt64) {
    return LoadElement<int64_t>(data, index);
  }
  const auto narrow = LoadElement<int32_t>(data, index);
  return storage == Storage::kInt32 ? int64_t{narrow} : int64_t{static_cast<uint32_t>(narrow)};
}

}  // namespace detail

/// Borrows a braced list or any contiguous range of 32- or 64-bit integers.
class IntView {
 public:
  using const_iterator = detail::IndexIterator<IntView, int64_t>;

  IntView() = default;
  IntView(std::initializer_list<int64_t> values) : IntView(values.begin(), values.size()) {}

  template <typename T, detail::Requires<std::is_same_v<T, bool>> = 0>
  IntView(std::initializer_list<T>) = delete;

  template <typename Range, detail::Requires<detail::kIsIntegerRange<Range>> = 0>
  IntView(const Range& values)
      : IntView(std::data(values), static_cast<size_t>(std::size(values))) {}

  inline IntView(const IntList& list);

  template <typename T, detail::Requires<detail::kIsIntegerRange<T[1]>> = 0>
  IntView(const T* data, size_t size)
      : data_(data), size_(size), storage_(detail::StorageOf<T>()) {}

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  const_iterator begin() const { return {this, 0}; }
  const_iterator end() const { return {this, size_}; }

  /// An unsigned value past `INT64_MAX` reads as `INT64_MAX`, never as a negative axis.
  template <typename Index>
  OPVET_ALWAYS_INLINE int64_t operator[](Index index) const {
    const int64_t value = detail::LoadInteger(data_, storage_, static_cast<size_t>(index));
    return storage_ == detail::Storage::kUInt64 && value < 0 ? detail::kHighest<int64_t> : value;
  }

  /// The same list, which errors will call `label`. The label is borrowed.
  IntView Labelled(std::string_view label) const {
    IntView view = *this;
    view.label_ = label;
    return view;
  }

  /// What errors call it.
  std::string_view label_or(std::string_view fallback) const {
    return label_.empty() ? fallback : label_;
  }

  std::string ToString() const { return '[' + detail::Join(*this) + ']'; }

 private:
  friend class ShapeView;

  const void* data_ = nullptr;
  size_t size_ = 0;
  std::string_view label_;
  detail::Storage storage_ = detail::Storage::kInt64;
};

/// An owning list of `int64_t`, with no allocation up to eight. It is read as a vector is, and has
/// `push_back`, `emplace_back`, `pop_back`, `resize`, `reserve` and `clear`. Made from a
/// labelled view, it keeps a copy of a label of up to 31 bytes.
class IntList : public detail::InlineVector<int64_t, detail::kInlineRank> {
 public:
  IntList() noexcept {}  // NOLINT(modernize-use-equals-default): leaves the buffer untouched
  IntList(std::initializer_list<int64_t> values) : InlineVector(values) {}

  OPVET_ALWAYS_INLINE IntList(IntView values) { *this = values; }

  template <typename Range, detail::Requires<detail::kIsIntegerRange<Range>> = 0>
  IntList(const Range& values) : IntList(IntView(values)) {}

  template <typename View, detail::Requires<std::is_same_v<View, IntView>> = 0>  // no braced list
  OPVET_ALWAYS_INLINE IntList& operator=(const View& values) {
    clear();
    Append(values);
    const std::string_view label = values.label_or({});
    label_.size =
        static_cast<unsigned char>(label.size() <= sizeof(label_.text) ? label.size() : 0);
    for (size_t i = 0; i < label_.size; ++i) label_.text[i] = label[i];
    return *this;
  }

  /// `values` must not view this list.
  OPVET_ALWAYS_INLINE void Append(const IntView& values) {
    int64_t* out = extend(values.size());
    for (size_t i = 0; i < values.size(); ++i) out[i] = values[i];
  }

  std::string ToString() const { return IntView(*this).ToString(); }

  friend bool operator==(const IntList& a, const IntList& b) {
    return static_cast<const InlineVector&>(a) == static_cast<const InlineVector&>(b);
  }
  friend bool operator!=(const IntList& a, const IntList& b) { return !(a == b); }

 private:
  friend class IntView;

  struct Label {
    Label() noexcept {}  // NOLINT(modernize-use-equals-default): leaves the text untouched

    unsigned char size = 0;
    char text[31];
  };

  Label label_;
};

inline IntView::IntView(const IntList& list)
    : data_(list.data()), size_(list.size()), label_(list.label_.text, list.label_.size) {}

}  // namespace opvet

OPVET_DETAIL_PRINTABLE(IntView);
OPVET_DETAIL_PRINTABLE(IntList);
