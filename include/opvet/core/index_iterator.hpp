#pragma once

#include <cstddef>
#include <iterator>
#include <type_traits>
#include <utility>

#include "opvet/core/config.hpp"

namespace opvet::detail {

namespace adl_barrier {

/// Iterates over a view whose `operator[]` makes each element on demand.
template <typename View, typename Element>
class IndexIterator {
 public:
  using iterator_category = std::input_iterator_tag;
  using value_type = std::decay_t<Element>;
  using difference_type = std::ptrdiff_t;
  using pointer = void;
  using reference = Element;

  IndexIterator() = default;
  IndexIterator(const View* view, size_t index) : view_(view), index_(index) {}

  Element operator*() const { return (*view_)[index_]; }
  IndexIterator& operator++() {
    ++index_;
    return *this;
  }
  IndexIterator operator++(int) { return {view_, index_++}; }

  friend bool operator==(IndexIterator a, IndexIterator b) { return a.index_ == b.index_; }
  friend bool operator!=(IndexIterator a, IndexIterator b) { return a.index_ != b.index_; }

 private:
  const View* view_ = nullptr;
  size_t index_ = 0;
};

}  // namespace adl_barrier

}  // namespace opvet::detail
