#pragma once

#include <cstddef>
#include <initializer_list>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include "opvet/core/index_iterator.hpp"

namespace opvet {

/// The names of a node's inputs or outputs: its own, or a host's that it reads in place.
class ValueNames {
 public:
  using const_iterator = detail::IndexIterator<ValueNames, const std::string&>;

  ValueNames() = default;
  ValueNames(std::vector<std::string> names) : owned_(std::move(names)) {}
  ValueNames(std::initializer_list<std::string> names) : owned_(names) {}

  /// Borrows a random-access list of `std::string`, which must outlive the result and its copies.
  template <typename List>
  static ValueNames Borrow(const List& list) {
    ValueNames names;
    names.list_ = &list;
    names.list_size_ = static_cast<size_t>(std::size(list));
    names.at_ = [](const void* host, size_t index) {
      return &*(std::begin(*static_cast<const List*>(host)) + static_cast<std::ptrdiff_t>(index));
    };
    return names;
  }

  size_t size() const { return list_size_ + owned_.size(); }
  bool empty() const { return size() == 0; }
  const_iterator begin() const { return {this, 0}; }
  const_iterator end() const { return {this, size()}; }
  const std::string& back() const { return (*this)[size() - 1]; }

  const std::string& operator[](size_t index) const {
    return index < list_size_ ? *at_(list_, index) : owned_[index - list_size_];
  }

  void push_back(std::string name) { owned_.push_back(std::move(name)); }

  friend bool operator==(const ValueNames& a, const ValueNames& b) {
    for (size_t i = 0; i < a.size() && i < b.size(); ++i) {
      if (a[i] != b[i]) return false;
    }
    return a.size() == b.size();
  }
  friend bool operator!=(const ValueNames& a, const ValueNames& b) { return !(a == b); }

 private:
  const void* list_ = nullptr;
  size_t list_size_ = 0;
  const std::string* (*at_)(const void*, size_t) = nullptr;
  std::vector<std::string> owned_;  // these follow the borrowed ones
};

}  // namespace opvet
