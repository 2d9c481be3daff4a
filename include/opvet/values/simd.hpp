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

// nvcc's front end warns of the pragma.
#ifdef __NVCC__
#define OPVET_DETAIL_UNROLL_TWICE
#else
#define OPVET_DETAIL_UNROLL_TWICE _Pragma("GCC unroll 2")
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

using Floats4 = VectorOf<float, 16>::Type;
using Words4 = VectorOf<uint32_t, 16>::Type;

/// The baseline instruction set: SSE2, NEON, or whatever the compiler lowers vectors to.
struct Portable {
  static constexpr size_t kBytes = 16;

  /// Converts four float32s, to as many vectors as they fill.
  template <typename Doubles>
  OPVET_ALWAYS_INLINE static void WidenFloats(const Floats4& floats, Doubles* parts) {
    using Wide = typename VectorOf<double, 2 * sizeof(Doubles)>::Type;
    const Wide wide = __builtin_convertvector(floats, Wide);
    parts[0] = Doubles{wide[0], wide[1]};
    parts[1] = Doubles{wide[2], wide[3]};
  }

  /// Converts eight float16s likewise. Correct only for finite values.
  template <typename Doubles>
  OPVET_ALWAYS_INLINE static void WidenHalves(const char* halves, Doubles* parts) {
    // Shift the fields to their float32 positions, then multiply to correct the exponent bias.
    const auto widen = [](const Words4& upper) OPVET_INLINE_LAMBDA {
      return reinterpret_cast<Floats4>((upper & 0x80000000U) | (upper >> 3U & 0x0fffe000U)) *
             0x1p112F;
    };
    const auto pairs = LoadElement<Words4>(halves, 0);
    WidenFloats(widen(pairs << 16U), parts);
    WidenFloats(widen(pairs), parts + 2);
  }

  template <typename Doubles>
  OPVET_ALWAYS_INLINE static void AddSquare(const Doubles& x, Doubles& sum) {
    sum += x * x;
  }
};

#ifdef OPVET_DETAIL_AVX2
// Assembly, as the builtins differ between compilers and GCC 12 splits the generic conversion.
struct Avx2 {
  static constexpr size_t kBytes = 32;

  template <typename Doubles>
  OPVET_DETAIL_AVX2 static void WidenFloats(const Floats4& floats, Doubles* parts) {
    Doubles wide;
    __asm__("vcvtps2pd {%1, %0|%0, %1}" : "=x"(wide) : OPVET_DETAIL_OPERAND(floats));
    parts[0] = wide;
  }

  template <typename Doubles>
  OPVET_DETAIL_AVX2 static void WidenHalves(const char* halves, Doubles* parts) {
    const auto first = LoadElement<double>(halves, 0);  // as the bits of four float16s
    const auto second = LoadElement<double>(halves, 1);
    Floats4 low, high;
    __asm__("vcvtph2ps {%1, %0|%0, %1}" : "=x"(low) : OPVET_DETAIL_OPERAND(first));
    __asm__("vcvtph2ps {%1, %0|%0, %1}" : "=x"(high) : OPVET_DETAIL_OPERAND(second));
    WidenFloats(low, parts);
    WidenFloats(high, parts + 1);
  }

  // FMA is not in the target, so that the compiler fuses nothing else and changes no verdict.
  template <typename Doubles>
  OPVET_DETAIL_AVX2 static void AddSquare(const Doubles& x, Doubles& sum) {
    Doubles total = sum;
    __asm__("vfmadd231pd {%1, %1, %0|%0, %1, %1}" : "+x"(total) : "x"(x));
    sum = total;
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
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return Path::kAvx2;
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

/// `WidenToDoubles` for the 16 bytes at `data`.
template <typename Format, typename Isa, typename Doubles>
OPVET_ALWAYS_INLINE void Widen16Bytes(const char* data, Doubles* parts) {
  if constexpr (Format::kDType == DType::kFloat32) {
    Isa::WidenFloats(LoadElement<Floats4>(data, 0), parts);
  } else if constexpr (Format::kDType == DType::kFloat16) {
    Isa::WidenHalves(data, parts);
  } else {
    const auto pairs = LoadElement<Words4>(data, 0);
    Isa::WidenFloats(reinterpret_cast<Floats4>(pairs << 16U), parts);
    Isa::WidenFloats(reinterpret_cast<Floats4>(pairs & 0xffff0000U), parts + 32 / Isa::kBytes);
  }
}

/// The finite elements of the vector at `data` as doubles, in an order that depends only on the
/// types. It takes an address because converting each half straight from memory saves a shuffle.
template <typename Format, typename Isa, typename Doubles>
OPVET_ALWAYS_INLINE void WidenToDoubles(const char* data, Doubles* parts) {
  if constexpr (Format::kDType == DType::kFloat64) {
    std::memcpy(parts, data, Isa::kBytes);
  } else {
    Widen16Bytes<Format, Isa>(data, parts);
    if constexpr (Isa::kBytes == 32) {
      Widen16Bytes<Format, Isa>(data + 16, parts + 4 / sizeof(typename Format::Bits));
    }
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
