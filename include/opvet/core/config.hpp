// Compiler hints. None of them changes a layout or what a function does.
#pragma once

#if defined(__GNUC__)
#define OPVET_COLD __attribute__((cold, noinline))
#define OPVET_NOINLINE __attribute__((noinline))
#define OPVET_ALWAYS_INLINE __attribute__((always_inline)) inline
#define OPVET_INLINE_LAMBDA __attribute__((always_inline))
#define OPVET_LIKELY(condition) __builtin_expect(static_cast<bool>(condition), true)
#define OPVET_UNLIKELY(condition) __builtin_expect(static_cast<bool>(condition), false)
#else
#define OPVET_COLD
#define OPVET_NOINLINE
#define OPVET_ALWAYS_INLINE inline
#define OPVET_INLINE_LAMBDA
#define OPVET_LIKELY(condition) (condition)
#define OPVET_UNLIKELY(condition) (condition)
#endif

// nvcc's front end warns of the pragma.
#if defined(__GNUC__) && !defined(__NVCC__)
#define OPVET_UNROLL _Pragma("GCC unroll 8")
#else
#define OPVET_UNROLL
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
