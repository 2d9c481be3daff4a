#pragma once

#include <type_traits>
#include <utility>

#include "opvet/core/traits.hpp"

namespace opvet::detail {

template <typename Signature>
class FunctionRef;

/// Borrows a lambda, so that the function that takes it need not be a template.
template <typename R, typename... Args>
class FunctionRef<R(Args...)> {
 public:
  template <typename F, Requires<!std::is_same_v<F, FunctionRef>> = 0>
  FunctionRef(const F& function)
      : function_(static_cast<const void*>(&function)),
        call_([](const void* held, Args... args) -> R {
          return (*static_cast<const F*>(held))(std::forward<Args>(args)...);
        }) {}

  R operator()(Args... args) const { return call_(function_, std::forward<Args>(args)...); }

 private:
  const void* function_;
  R (*call_)(const void*, Args...);
};

}  // namespace opvet::detail
