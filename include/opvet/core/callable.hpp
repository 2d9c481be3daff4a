#pragma once

#include <memory>
#include <type_traits>
#include <utility>

#include "opvet/core/boxed.hpp"
#include "opvet/core/traits.hpp"

namespace opvet::detail {

template <typename Signature>
class Callable;

/// Holds a lambda or any other function. Unlike `std::function`, it calls only what is `const`, so
/// copies and threads can share it, and it adds only two small functions to a program for each.
template <typename R, typename... Args>
class Callable<R(Args...)> {
 public:
  /// Not to be called.
  Callable() = default;

  template <typename F, Requires<!std::is_same_v<F, Callable>> = 0>
  Callable([[maybe_unused]] F function) {
    if constexpr (std::is_invocable_r_v<R, const F&, Args...> && !std::is_member_pointer_v<F>) {
      function_ = ShareErased<F>(std::move(function));
      call_ = [](const void* held, Args... args) -> R {
        return static_cast<R>((*static_cast<const F*>(held))(std::forward<Args>(args)...));
      };
    } else {
      static_assert(kNever<F>,
                    "opvet: this function is `mutable`, or lacks the signature that is asked for");
    }
  }

  R operator()(Args... args) const { return call_(function_.get(), std::forward<Args>(args)...); }

  /// Copies have the same, and no others do.
  const void* identity() const { return function_.get(); }

 private:
  std::shared_ptr<void> function_;
  R (*call_)(const void*, Args...) = nullptr;
};

}  // namespace opvet::detail
