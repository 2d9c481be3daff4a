// Two ways to own an object on the heap, each far quicker to compile than its standard kin.
#pragma once

#include <memory>
#include <utility>

#include "opvet/core/config.hpp"

namespace opvet::detail {

/// A value whose address survives a move of its owner. A copy is deep. One that was moved from may
/// only be assigned to or destroyed.
template <typename T>
class Boxed {
 public:
  Boxed() : value_(new T()) {}
  Boxed(const Boxed& other) : value_(new T(*other.value_)) {}
  Boxed(Boxed&& other) noexcept : value_(std::exchange(other.value_, nullptr)) {}
  Boxed& operator=(Boxed other) noexcept {
    other.value_ = std::exchange(value_, other.value_);
    return *this;
  }
  ~Boxed() { delete value_; }

  T& operator*() const { return *value_; }
  T* operator->() const { return value_; }

 private:
  T* value_;
};

std::shared_ptr<void> Adopt(void* object, void (*destroy)(void*));

/// `std::make_shared`, with one type of control block for every `T` rather than a class each.
template <typename T, typename... Args>
std::shared_ptr<void> ShareErased(Args&&... args) {
  return Adopt(static_cast<void*>(new T(std::forward<Args>(args)...)),
               [](void* object) { delete static_cast<T*>(object); });
}

}  // namespace opvet::detail

#ifndef OPVET_COMPILED
#include "opvet/core/boxed.ipp"
#endif
