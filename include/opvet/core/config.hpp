// What the headers ask of the compiler. No macro changes a layout or what a function does.
#pragma once

// Marks the definitions in an .ipp file. Each header includes its own, unless OPVET_COMPILED says
// that <opvet/implementation.hpp> is compiled once for the whole program.
#ifdef OPVET_COMPILED
#define OPVET_INLINE
#else
#define OPVET_INLINE inline
#endif

#if defined(__GNUC__)
#define OPVET_COLD __attribute__((cold))
#define OPVET_NOINLINE __attribute__((noinline))
#define OPVET_ALWAYS_INLINE __attribute__((always_inline)) inline
#define OPVET_INLINE_LAMBDA __attribute__((always_inline))
#else
#define OPVET_COLD
#define OPVET_NOINLINE
#define OPVET_ALWAYS_INLINE inline
#define OPVET_INLINE_LAMBDA
#endif

// `__builtin_expect` alone means 90%, so GCC takes what follows a few dozen checks to be cold.
#if !defined(__NVCC__) && \
    ((defined(__GNUC__) && __GNUC__ >= 9) || (defined(__clang__) && __clang_major__ >= 11))
#define OPVET_DETAIL_EXPECT(condition, value) \
  __builtin_expect_with_probability(condition, value, 0.99)
#elif defined(__GNUC__)
#define OPVET_DETAIL_EXPECT(condition, value) __builtin_expect(condition, value)
#else
#define OPVET_DETAIL_EXPECT(condition, value) (condition)
#endif
#define OPVET_LIKELY(condition) OPVET_DETAIL_EXPECT(static_cast<bool>(condition), true)
#define OPVET_UNLIKELY(condition) OPVET_DETAIL_EXPECT(static_cast<bool>(condition), false)

// nvcc's front end warns of the pragma.
#if defined(__GNUC__) && !defined(__NVCC__)
#define OPVET_UNROLL _Pragma("GCC unroll 8")
#define OPVET_UNROLL_TEXT _Pragma("GCC unroll 32")
#else
#define OPVET_UNROLL
#define OPVET_UNROLL_TEXT
#endif

// nvcc also warns of a discarded reference to such a class, as `Merge` and `=` return.
#if defined(__NVCC__)
#define OPVET_NODISCARD
#else
#define OPVET_NODISCARD [[nodiscard]]
#endif

// An exception is caught across shared libraries only if its type is visible.
#if defined(__GNUC__) && !defined(_WIN32)
#define OPVET_VISIBLE __attribute__((visibility("default")))
#else
#define OPVET_VISIBLE
#endif

// Selects between a function and `= delete`, never between two bodies: the linker would pick one
// of those at random in a program that mixes both kinds of unit.
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
#define OPVET_HAS_EXCEPTIONS 1
#else
#define OPVET_HAS_EXCEPTIONS 0
#endif

namespace opvet::detail {

// Holds the types that reach users' code, and no function. Argument-dependent lookup ignores the
// directive, so a user's own `Join(list)` or `Passes(checker, 3)` never meets one of ours.
namespace adl_barrier {}
using namespace adl_barrier;  // NOLINT(google-build-using-namespace)

}  // namespace opvet::detail
