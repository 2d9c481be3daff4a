#pragma once

#include <new>
#include <type_traits>
#include <utility>

#include "opvet/core/config.hpp"

namespace opvet::detail {

/// What private members need of `std::optional`, each type of which takes as long to compile as
/// several hundred lines.
template <typename T>
class Maybe {
 public:
  Maybe() noexcept {}  // NOLINT(modernize-use-equals-default): the union would delete it

  template <typename... Args>
  explicit Maybe(std::in_place_t /*tag*/, Args&&... args)
      : value_(std::forward<Args>(args)...), has_value_(true) {}

  Maybe(const Maybe& other) {
    if (other) emplace(*other);
  }
  Maybe(Maybe&& other) noexcept(std::is_nothrow_move_constructible_v<T>) {
    if (other) emplace(std::move(*other));
  }

  Maybe& operator=(const Maybe& other) { return *this = Maybe(other); }
  Maybe& operator=(Maybe&& other) noexcept(std::is_nothrow_move_constructible_v<T>) {
    if (this == &other) return *this;
    reset();
    if (other) emplace(std::move(*other));
    return *this;
  }

  OPVET_ALWAYS_INLINE ~Maybe() {
    if (has_value_) value_.~T();
  }

  explicit operator bool() const { return has_value_; }
  T& operator*() { return value_; }
  const T& operator*() const { return value_; }
  T* operator->() { return &value_; }
  const T* operator->() const { return &value_; }

  template <typename... Args>
  T& emplace(Args&&... args) {
    reset();
    new (static_cast<void*>(&value_)) T(std::forward<Args>(args)...);
    has_value_ = true;
    return value_;
  }

  void reset() {
    if (has_value_) value_.~T();
    has_value_ = false;
  }

 private:
  union {
    std::remove_const_t<T> value_;
  };
  bool has_value_ = false;
};

}  // namespace opvet::detail
