// Floating-point arithmetic that stays right whatever the host's compiler flags and CPU mode are.
// Under -ffast-math a compiler may regroup sums and assume that nothing is NaN or infinite, and the
// program starts with subnormal numbers flushed to zero.
#pragma once

#include <cstdint>

#include "opvet/core/config.hpp"
#include "opvet/core/int_list.hpp"
#include "opvet/core/number.hpp"

namespace opvet::detail {

inline constexpr uint64_t kSignBit = uint64_t{1} << 63U;

/// An optimization barrier: returns `value`, about which the compiler can assume nothing.
template <typename T>
T Opaque(const T& value) {
  const volatile T kept = value;
  return kept;
}

// Not `__builtin_bit_cast`, on which nvcc 13 crashes when given a reference.
inline uint64_t BitsOf(const double& value) { return Opaque(LoadElement<uint64_t>(&value, 0)); }
inline double FromBits(uint64_t bits) {
  const uint64_t hidden = Opaque(bits);
  return LoadElement<double>(&hidden, 0);
}

/// The bits without the sign. They order as magnitudes do, with NaN above infinity.
inline uint64_t SizeBits(const double& value) { return BitsOf(value) & ~kSignBit; }

/// Whether `value` is in [0, highest], which NaN is not.
inline bool IsWithin(const double& value, double highest) {
  return SizeBits(value) == 0 || BitsOf(value) <= BitsOf(highest);
}

/// A scope in which this thread keeps subnormal numbers, rounds to nearest and does not trap. The
/// host's mode and exception flags are restored afterwards. Do the arithmetic in a function that is
/// not inlined, or the compiler may move it across the mode switch.
class StandardFloatMode {
 public:
  StandardFloatMode() : saved_(Get()) { Set(kStandard); }
  StandardFloatMode(const StandardFloatMode&) = delete;
  StandardFloatMode& operator=(const StandardFloatMode&) = delete;
  ~StandardFloatMode() { Set(saved_); }

 private:
#if defined(__x86_64__) || defined(__SSE2__)
  using Mode = uint32_t;
  static constexpr Mode kStandard = 0x1f80;

  static Mode Get() {
    Mode mode = 0;
    __asm__ volatile("stmxcsr %0" : "=m"(mode));
    return mode;
  }
  static void Set(Mode mode) { __asm__ volatile("ldmxcsr %0" : : "m"(mode) : "memory"); }
#elif defined(__aarch64__)
  struct Mode {
    uint64_t control;
    uint64_t status;
  };
  static constexpr Mode kStandard{0, 0};

  static Mode Get() {
    Mode mode{};
    __asm__ volatile("mrs %0, fpcr\n\tmrs %1, fpsr" : "=r"(mode.control), "=r"(mode.status));
    return mode;
  }
  static void Set(Mode mode) {
    __asm__ volatile("msr fpcr, %0\n\tmsr fpsr, %1"
                     :
                     : "r"(mode.control), "r"(mode.status)
                     : "memory");
  }
#else
  using Mode = int;
  static constexpr Mode kStandard = 0;

  static Mode Get() { return kStandard; }
  static void Set(Mode /*mode*/) {}
#endif

  Mode saved_;
};

/// A sum that carries its rounding errors along (Knuth's two-sum), so they do not grow with the
/// number of terms.
class CompensatedSum {
 public:
  void Add(double term) {
    const double total = Opaque(total_ + term);
    const double taken = Opaque(total - total_);
    error_ += Opaque(total_ - Opaque(total - taken)) + Opaque(term - taken);
    total_ = total;
  }

  double value() const { return Opaque(total_ + error_); }

 private:
  double total_ = 0;
  double error_ = 0;
};

}  // namespace opvet::detail
