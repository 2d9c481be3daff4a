#pragma once

#include <cstddef>
#include <iterator>
#include <utility>

#include "opvet/core/config.hpp"
#include "opvet/core/inline_vector.hpp"

namespace opvet::detail {

namespace adl_barrier {

/// A list whose elements never move. Unlike a deque it allocates nothing while empty, and a few
/// large blocks rather than one for every element or two.
template <typename T>
class StableList {
 public:
  class const_iterator {
   public:
    using iterator_category = std::forward_iterator_tag;
    using value_type = T;
    using difference_type = std::ptrdiff_t;
    using pointer = const T*;
    using reference = const T&;

    explicit const_iterator(const HeapVector<T>* block = nullptr) : block_(block) {}

    const T& operator*() const { return (*block_)[index_]; }
    const T* operator->() const { return &**this; }
    const_iterator& operator++() {
      if (++index_ == block_->size()) *this = const_iterator(block_ + 1);
      return *this;
    }
    const_iterator operator++(int) {
      const const_iterator before = *this;
      ++*this;
      return before;
    }

    friend bool operator==(const_iterator a, const_iterator b) {
      return a.block_ == b.block_ && a.index_ == b.index_;
    }
    friend bool operator!=(const_iterator a, const_iterator b) { return !(a == b); }

   private:
    const HeapVector<T>* block_;
    size_t index_ = 0;
  };

  size_t size() const { return blocks_.empty() ? 0 : size_; }
  bool empty() const { return blocks_.empty(); }
  const_iterator begin() const { return const_iterator(blocks_.data()); }
  const_iterator end() const { return const_iterator(blocks_.data() + blocks_.size()); }
  const T& front() const { return blocks_.front().front(); }
  const T& back() const { return blocks_.back().back(); }

  /// Takes logarithmic time.
  const T& operator[](size_t index) const {
    const HeapVector<T>* block = blocks_.data();
    for (; index >= block->size(); ++block) index -= block->size();
    return (*block)[index];
  }

  /// Calls `edit(T&)` for each element.
  template <typename F>
  void Edit(const F& edit) {
    for (HeapVector<T>& block : blocks_) {
      for (T& element : block) edit(element);
    }
  }

  template <typename... Args>
  T& emplace_back(Args&&... args) {
    const size_t count = size() + 1;
    if (!empty() && blocks_.back().size() < blocks_.back().capacity()) {
      blocks_.back().emplace_back(std::forward<Args>(args)...);
    } else {
      HeapVector<T> block;
      block.reserve(count < 16 ? count : count / 2 + 8);
      block.emplace_back(std::forward<Args>(args)...);
      blocks_.push_back(std::move(block));
    }
    size_ = count;
    return blocks_.back().back();
  }

 private:
  HeapVector<HeapVector<T>> blocks_;  // none is empty
  size_t size_ = 0;                   // stale in a moved-from list
};

}  // namespace adl_barrier

}  // namespace opvet::detail
