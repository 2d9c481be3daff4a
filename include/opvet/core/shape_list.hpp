#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>

#include "opvet/core/index_iterator.hpp"
#include "opvet/core/inline_vector.hpp"
#include "opvet/core/shape.hpp"

namespace opvet {

/// An owning list of shapes, which is read and grown as an `IntList` is.
using ShapeList = detail::InlineVector<Shape, 4>;

/// Borrows several shapes: a braced list, or a contiguous range of anything that is a shape.
class ShapeListView {
 public:
  using const_iterator = detail::IndexIterator<ShapeListView, ShapeView>;

  ShapeListView() = default;
  ShapeListView(std::initializer_list<ShapeView> shapes)
      : ShapeListView(shapes.begin(), shapes.size()) {}

  template <typename Range, detail::Requires<std::is_convertible_v<
                                const detail::ContiguousElementOf<Range>&, ShapeView>> = 0>
  ShapeListView(const Range& shapes) : ShapeListView(std::data(shapes), std::size(shapes)) {}

  template <typename T, detail::Requires<std::is_convertible_v<const T&, ShapeView>> = 0>
  ShapeListView(const T* shapes, size_t size)
      : data_(shapes), size_(size), at_([](const void* data, size_t index) -> ShapeView {
          return static_cast<const T*>(data)[index];
        }) {}

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  const_iterator begin() const { return {this, 0}; }
  const_iterator end() const { return {this, size_}; }
  ShapeView operator[](size_t index) const { return at_(data_, index); }

  /// The same list, whose unlabelled shapes errors will call `label[i]`. The label is borrowed.
  ShapeListView Labelled(std::string_view label) const {
    ShapeListView view = *this;
    view.label_ = label;
    return view;
  }

  /// What errors call the whole list.
  std::string_view label() const { return label_; }

  /// What an error calls one of the shapes: its label, or "shapes[1]".
  std::string label(size_t index) const {
    return std::string((*this)[index].label_or(detail::Indexed(label_, index)));
  }

 private:
  const void* data_ = nullptr;
  size_t size_ = 0;
  std::string_view label_ = "shapes";
  ShapeView (*at_)(const void*, size_t) = nullptr;
};

}  // namespace opvet
