// Turns what a custom checker throws into a diagnostic. Nothing here is in an .ipp file, as the
// compiled library may be built without exceptions.
#pragma once

#include <exception>
#include <new>
#include <string_view>
#include <utility>

#include "opvet/attrs/constraint.hpp"

namespace opvet {
namespace detail {

namespace adl_barrier {

template <typename F>
struct CatchingFunction {
  F function;
};

}  // namespace adl_barrier

#if OPVET_HAS_EXCEPTIONS
/// Requires that an exception is being handled.
OPVET_COLD inline Report ExplainException(std::string_view subject, Text value) {
  try {
    throw;
  } catch (const std::bad_alloc&) {
    throw;  // says nothing of the value
  } catch (const std::exception& error) {
    return Mismatch(code::kCheckFailed, subject, "is {0}: {2}", {value, "", error.what()});
  } catch (...) {
    if (!std::current_exception()) throw;  // not a C++ exception: the thread is being cancelled
    return Mismatch(code::kCheckFailed, subject, "is {0}, for which its custom checker throws",
                    {value, ""});
  }
}

template <typename T, typename F>
Report ApplyCatching(const void* callback, std::string_view subject, const AttrView& value) {
  try {
    return Callback<T, F>::Apply(callback, subject, value);
  } catch (const Error& error) {
    if (!error.report().ok()) return WithDefaultSubject(error.report(), subject);
    return ExplainException(subject, Show(Present<T>(value)));
  } catch (...) {
    return ExplainException(subject, Show(Present<T>(value)));
  }
}
#else
template <typename T, typename F>
Report ApplyCatching(const void* callback, std::string_view subject,
                     const AttrView& value) = delete;
#endif

}  // namespace detail

/// For `AddCustomChecker`: what `function` throws becomes a `check-failed` error that quotes its
/// `what()`. An `opvet::Error` gives its own report, and `std::bad_alloc` passes through.
template <typename F>
#if OPVET_HAS_EXCEPTIONS
detail::CatchingFunction<F> Catching(F function) {
  return {std::move(function)};
}
#else
detail::CatchingFunction<F> Catching(F function) = delete;
#endif

}  // namespace opvet
