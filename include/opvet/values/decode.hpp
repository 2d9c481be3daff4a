// Reads the elements of any dtype as one of five C++ types, which hold them exactly.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "opvet/values/cursor.hpp"

namespace opvet::detail {

inline constexpr uint32_t kFloatInfinity = 0x7f800000;
inline constexpr uint32_t kFloatNan = 0x7fc00000;

/// A floating type narrower than float32.
struct Minifloat {
  enum class Specials : uint8_t {
    kIeee,          ///< the top exponent holds the infinities and NaNs
    kTopNan,        ///< no infinity; the largest magnitude is NaN
    kMinusZeroNan,  ///< no infinity; the pattern of -0 is NaN
    kScale,         ///< an exponent alone, with no sign and no zero; the largest is NaN
  };

  uint32_t exponent_bits;
  uint32_t fraction_bits;
  uint32_t bias;
  Specials specials;

  /// The bits of the float32 that has the same value.
  constexpr uint32_t Widen(uint32_t bits) const {
    const uint32_t sign_bit = 1U << (exponent_bits + fraction_bits);
    const uint32_t sign = (bits & sign_bit) != 0 ? 0x80000000U : 0;
    const uint32_t size = bits & (sign_bit - 1);
    const uint32_t one = 1U << fraction_bits;
    if (specials == Specials::kIeee && size >= sign_bit - one) {
      return size == sign_bit - one ? sign | kFloatInfinity : kFloatNan;
    }
    if (specials == Specials::kMinusZeroNan ? bits == sign_bit : size == sign_bit - 1) {
      return kFloatNan;
    }
    if (specials == Specials::kScale) return size == 0 ? 1U << 22U : size << 23U;
    if (size == 0) return sign;
    uint32_t rebias = 127 - bias;
    uint32_t normal = size;
    for (; normal < one; normal <<= 1U) --rebias;
    return sign | ((normal << (23 - fraction_bits)) + (rebias << 23U));
  }
};

inline constexpr Minifloat kHalf{5, 10, 15, Minifloat::Specials::kIeee};

/// The float32 bits of each of the 256 values of a float8 type.
const uint32_t* Float8Table(DType dtype);

template <typename Raw, typename T, typename Convert>
void DecodeEach(Block block, T* out, const Convert& convert) {
  for (size_t i = 0; i < block.count; ++i) {
    const auto value = convert(LoadElement<Raw>(block.data, i));
    static_assert(sizeof(value) == sizeof(T));
    std::memcpy(out + i, &value, sizeof(T));
  }
}

/// `T` is the type that `VisitElementType` gives for `dtype`.
template <typename T>
void Decode([[maybe_unused]] DType dtype, Block block, T* out) {
  if constexpr (std::is_same_v<T, bool>) {
    DecodeEach<uint8_t>(block, out, [](uint8_t byte) { return byte != 0; });
  } else if (WidthOf(dtype) == sizeof(T)) {
    std::memcpy(out, block.data, block.count * sizeof(T));
  } else if constexpr (std::is_same_v<T, float>) {
    if (dtype == DType::kFloat16) {
      DecodeEach<uint16_t>(block, out, [](uint32_t bits) { return kHalf.Widen(bits); });
    } else if (dtype == DType::kBFloat16) {
      DecodeEach<uint16_t>(block, out, [](uint32_t bits) { return bits << 16U; });
    } else {
      const uint32_t* table = Float8Table(dtype);
      DecodeEach<uint8_t>(block, out, [table](uint8_t byte) { return table[byte]; });
    }
  } else if constexpr (std::is_same_v<T, int64_t>) {
    const auto widen = [](int64_t value) { return value; };
    if (dtype == DType::kInt8) DecodeEach<int8_t>(block, out, widen);
    if (dtype == DType::kInt16) DecodeEach<int16_t>(block, out, widen);
    if (dtype == DType::kInt32) DecodeEach<int32_t>(block, out, widen);
    if (dtype == DType::kUInt8) DecodeEach<uint8_t>(block, out, widen);
    if (dtype == DType::kUInt16) DecodeEach<uint16_t>(block, out, widen);
    if (dtype == DType::kUInt32) DecodeEach<uint32_t>(block, out, widen);
  }
}

/// Calls `visit` with a zero of the type that the elements of a readable `dtype` are read as.
template <typename Visit>
auto VisitElementType(DType dtype, const Visit& visit) {
  if (dtype == DType::kBool) return visit(false);
  if (dtype == DType::kUInt64) return visit(uint64_t{0});
  if (dtype == DType::kFloat64) return visit(0.0);
  return IsFloating(dtype) ? visit(0.0F) : visit(int64_t{0});
}

/// The elements of a readable tensor as `T`s, a batch at a time.
template <typename T>
class Decoder {
 public:
  static constexpr size_t kBatch = 1024;

  explicit Decoder(const TensorView& tensor, Walk walk = Walk::kRowMajor)
      : cursor_(tensor, walk), dtype_(tensor.dtype()) {}

  /// Decodes the next batch; false after the last.
  bool Next() {
    if (cursor_.done()) return false;
    const Block block = cursor_.Next(kBatch);
    Decode(dtype_, block, values_);
    position_ += static_cast<int64_t>(size_);
    size_ = block.count;
    return true;
  }

  size_t size() const { return size_; }
  const T& operator[](size_t index) const { return values_[index]; }
  Block block() const { return {reinterpret_cast<const char*>(values_), size_}; }

  /// How many elements came before this batch.
  int64_t position() const { return position_; }

 private:
  Cursor cursor_;
  DType dtype_;
  int64_t position_ = 0;
  size_t size_ = 0;
  T values_[kBatch];
};

}  // namespace opvet::detail

#ifndef OPVET_COMPILED
#include "opvet/values/decode.ipp"
#endif
