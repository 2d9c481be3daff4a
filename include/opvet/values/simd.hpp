// The instruction sets that a kernel is compiled for, and the choice between them at run time.
// Kernels are written once, in the vector extensions of GCC and Clang. Vectors travel by reference,
// since their calling convention depends on the instruction set.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#include "opvet/core/config.hpp"
#include "opvet/core/dtype.hpp"
#include "opvet/core/int_list.hpp"

// Not on Windows, where GCC does not align the stack for 32-byte vectors (its bug 54412).
#if defined(__x86_64__) && !defined(_WIN32)
#define OPVET_DETAIL_AVX2 __attribute__((target("avx2,f16c")))
// Given the choice of a register or memory, Clang spills the register.
#ifdef __clang__
#define OPVET_DETAIL_OPERAND "x"
#else
#define OPVET_DETAIL_OPERAND "xm"
#endif
#endif

namespace opvet::detail {

template <typename T, size_t kBytes>
struct VectorOf {
  // NOLINTNEXTLINE(modernize-use-using): nvcc drops this attribute from an alias
  typedef T Type __attribute__((vector_size(kBytes)));
};

template <typename T, typename Isa>
using Vector = typename VectorOf<T, Isa::kBytes>::Type;

inline constexpr size_t kWidestVector = 32;

/// The layout of an IEEE 754 type: a sign, then a magnitude that orders as an integer does.
template <DType kType, typename Integer, Integer kInfinityPattern>
struct FloatFormat {
  using Bits = Integer;
  static constexpr DType kDType = kType;
  static constexpr Bits kInfinity = kInfinityPattern;
  static constexpr auto kMagnitude = static_cast<Bits>(~uint64_t{0} >> (65 - 8 * sizeof(Bits)));
};

using Float16Format = FloatFormat<DType::kFloat16, int16_t, 0x7c00>;
using BFloat16Format = FloatFormat<DType::kBFloat16, int16_t, 0x7f80>;
using Float32Format = FloatFormat<DType::kFloat32, int32_t, 0x7f800000>;
using Float64Format = FloatFormat<DType::kFloat64, int64_t, 0x7ff0000000000000>;

/// Calls `visit` with the format of `dtype`. Requires `HasFloatFormat(dtype)`.
template <typename Visit>
auto VisitFloatFormat(DType dtype, const Visit& visit) {
  if (dtype == DType::kFloat16) return visit(Float16Format());
  if (dtype == DType::kBFloat16) return visit(BFloat16Format());
  return dtype == DType::kFloat32 ? visit(Float32Format()) : visit(Float64Format());
}

constexpr bool HasFloatFormat(DType dtype) {
  return dtype >= DType::kFloat16 && dtype <= DType::kFloat64;
}

/// The baseline instruction set: SSE2, NEON, or whatever the compiler lowers vectors to.
struct Portable {
  static constexpr size_t kBytes = 16;

  /// Converts float16 to float32. Correct only for finite values.
  template <typename Floats>
  OPVET_ALWAYS_INLINE static void WidenHalves(const char* halves, Floats& low, Floats& high) {
    const auto odd = LoadElement<typename VectorOf<uint32_t, sizeof(Floats)>::Type>(halves, 0);
    const auto even = odd << 16U;
    // Shift the fields to their float32 positions, then multiply to correct the exponent bias.
    low = reinterpret_cast<Floats>((even & 0x80000000U) | (even >> 3U & 0x0fffe000U)) * 0x1p112F;
    high = reinterpret_cast<Floats>((odd & 0x80000000U) | (odd >> 3U & 0x0fffe000U)) * 0x1p112F;
  }

  template <typename Doubles>
  OPVET_ALWAYS_INLINE static void WidenFloats(const char* floats, Doubles& low, Doubles& high) {
    using Floats = typename VectorOf<float, sizeof(Doubles)>::Type;
    using Wide = typename VectorOf<double, 2 * sizeof(Doubles)>::Type;
    const Wide wide = __builtin_convertvector(LoadElement<Floats>(floats, 0), Wide);
    low = Doubles{wide[0], wide[1]};
    high = Doubles{wide[2], wide[3]};
  }
};

#ifdef OPVET_DETAIL_AVX2
// Assembly, as the builtins differ between compilers and GCC 12 splits the generic conversion.
struct Avx2 {
  static constexpr size_t kBytes = 32;

  template <typename Floats>
  OPVET_DETAIL_AVX2 static void WidenHalves(const char* halves, Floats& low, Floats& high) {
    Floats first, second;
    __asm__("vcvtph2ps {%1, %0|%0, %1}" : "=x"(first) : OPVET_DETAIL_OPERAND(Half(halves)));
    __asm__("vcvtph2ps {%1, %0|%0, %1}" : "=x"(second) : OPVET_DETAIL_OPERAND(Half(halves + 16)));
    low = first;
    high = second;
  }

  template <typename Doubles>
  OPVET_DETAIL_AVX2 static void WidenFloats(const char* floats, Doubles& low, Doubles& high) {
    Doubles first, second;
    __asm__("vcvtps2pd {%1, %0|%0, %1}" : "=x"(first) : OPVET_DETAIL_OPERAND(Half(floats)));
    __asm__("vcvtps2pd {%1, %0|%0, %1}" : "=x"(second) : OPVET_DETAIL_OPERAND(Half(floats + 16)));
    low = first;
    high = second;
  }

  OPVET_ALWAYS_INLINE static VectorOf<float, 16>::Type Half(const char* data) {
    return LoadElement<VectorOf<float, 16>::Type>(data, 0);
  }
};

template <typename Kernel, typename... Args>
OPVET_DETAIL_AVX2 __attribute__((flatten)) auto RunAvx2(Args... args) {
  return Kernel::template Run<Avx2>(args...);
}
#endif

enum class Path : uint8_t { kPortable, kAvx2 };

inline Path FastestPath() {
#ifdef OPVET_DETAIL_AVX2
#if !defined(__clang__) || __clang_major__ >= 19  // older Clang cannot test F16C; AVX2 is newer
  if (!__builtin_cpu_supports("f16c")) return Path::kPortable;
#endif
  if (__builtin_cpu_supports("avx2")) return Path::kAvx2;
#endif
  return Path::kPortable;
}

/// Calls `Kernel::Run<Isa>(args...)`. Requires a path that the CPU has.
template <typename Kernel, typename... Args>
auto RunKernel([[maybe_unused]] Path path, Args... args) {
#ifdef OPVET_DETAIL_AVX2
  if (path == Path::kAvx2) return RunAvx2<Kernel>(args...);
#endif
  return Kernel::template Run<Portable>(args...);
}

/// An unaligned load that also prefetches for a later iteration, since the hardware prefetcher
/// stops at page boundaries.
template <typename V>
OPVET_ALWAYS_INLINE void LoadVector(const char* data, V& out) {
  constexpr uintptr_t kAhead = 2048;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the address may lie past the tensor
  __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<uintptr_t>(data) + kAhead));
  std::memcpy(&out, data, sizeof(V));
}

template <typename V>
OPVET_ALWAYS_INLINE const char* BytesOf(const V& vector) {
  return reinterpret_cast<const char*>(&vector);
}

/// The finite elements of the vector at `data` as doubles, in an order that depends only on the
/// types. It takes an address because converting straight from memory saves a shuffle.
template <typename Format, typename Isa, typename Doubles>
OPVET_ALWAYS_INLINE void WidenToDoubles(const char* data, Doubles* parts) {
  if constexpr (Format::kDType == DType::kFloat64) {
    std::memcpy(parts, data, Isa::kBytes);
  } else if constexpr (Format::kDType == DType::kFloat32) {
    Isa::WidenFloats(data, parts[0], parts[1]);
  } else {
    using Floats = Vector<float, Isa>;
    Floats low;
    Floats high;
    if constexpr (Format::kDType == DType::kFloat16) {
      Isa::WidenHalves(data, low, high);
    } else {
      Vector<uint32_t, Isa> pairs;
      std::memcpy(&pairs, data, Isa::kBytes);
      low = reinterpret_cast<Floats>(pairs << 16U);
      high = reinterpret_cast<Floats>(pairs & 0xffff0000U);
    }
    Isa::WidenFloats(BytesOf(low), parts[0], parts[1]);
    Isa::WidenFloats(BytesOf(high), parts[2], parts[3]);
  }
}

/// Indices of the vectors of doubles that one vector of `Format` widens to. A fold expression over
/// them is unrolled at any optimisation level, unlike a loop.
template <typename Format>
using PartsOf = std::make_index_sequence<sizeof(double) / sizeof(typename Format::Bits)>;

/// Folds the lanes of a vector with `combine`.
template <typename T, typename V, typename Combine>
OPVET_ALWAYS_INLINE T FoldLanes(const V& vector, const Combine& combine) {
  T lanes[sizeof(V) / sizeof(T)];
  std::memcpy(lanes, &vector, sizeof(V));
  __asm__("" : "+m"(lanes));  // or GCC keeps `vector` in memory all through the caller's loop
  T result = lanes[0];
  for (size_t i = 1; i < std::size(lanes); ++i) result = static_cast<T>(combine(result, lanes[i]));
  return result;
}

}  // namespace opvet::detail
