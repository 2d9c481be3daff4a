// Reads the elements of any dtype as one of a few C++ types, which hold them exactly.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "opvet/values/cursor.hpp"
#include "opvet/values/element.hpp"

namespace opvet::detail {

/// A floating type of 8 bits.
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

/// The bits of the float32 that has a float16's value. Requires `StandardFloatMode`.
inline uint32_t WidenHalf(uint32_t bits) {
  // Shift the fields to their float32 positions, then multiply to correct the exponent bias.
  const uint32_t size = (bits & 0x7fffU) << 13U;
  const float rebiased = LoadElement<float>(&size, 0) * 0x1p112F;
  const uint32_t special = (bits & 0x7c00U) == 0x7c00U ? kFloatInfinity : 0;
  return (bits & 0x8000U) << 16U | LoadElement<uint32_t>(&rebiased, 0) | special;
}

/// The float32 bits of each of the 256 values of a float8 type.
const uint32_t* Float8Table(DType dtype);

template <typename Raw, typename T, typename Convert>
void DecodeEach(Block block, T* out, const Convert& convert) {
  using Converted = decltype(convert(Raw{}));
  static_assert(sizeof(Converted) == sizeof(T));
  // A loop of a known length into a local array is vectorized even at -O2.
  const auto decode = [&](size_t first, auto length) {
    Converted run[decltype(length)::value];
    for (size_t i = 0; i < length; ++i) run[i] = convert(LoadElement<Raw>(block.data, first + i));
    std::memcpy(out + first, run, sizeof(run));
  };
  constexpr std::integral_constant<size_t, 16> kRun;
  size_t done = 0;
  for (; done + kRun <= block.count; done += kRun) decode(done, kRun);
  for (; done < block.count; ++done) decode(done, std::integral_constant<size_t, 1>());
}

/// How many elements are decoded at once. So many of any dtype that `T` holds fit a cursor's
/// buffer.
template <typename T>
inline constexpr size_t kBatchOf = kBufferBytes / (sizeof(T) > 8 ? sizeof(T) : 8);

/// Decodes at most `kBatchOf<T>` elements. `T` is the type that `VisitAnyElementType` gives for
/// `dtype`, or for a wider dtype of its family.
template <typename T>
void Decode([[maybe_unused]] DType dtype, Block block, T* out) {
  if constexpr (std::is_same_v<T, bool>) {
    DecodeEach<uint8_t>(block, out, [](uint8_t byte) { return byte != 0; });
  } else if (WidthOf(dtype) == sizeof(T)) {
    std::memcpy(out, block.data, block.count * sizeof(T));
  } else if constexpr (kIsComplex<T>) {
    Decode(PartOf(dtype), {block.data, 2 * block.count}, reinterpret_cast<decltype(T::real)*>(out));
  } else if constexpr (std::is_same_v<T, double>) {
    float narrow[kBatchOf<double>];
    Decode(dtype, block, narrow);
    DecodeEach<float>(BlockOf(narrow, block.count), out, [](double value) { return value; });
  } else if constexpr (std::is_same_v<T, float>) {
    if (dtype == DType::kFloat16) {
      DecodeEach<uint16_t>(block, out, [](uint32_t bits) { return WidenHalf(bits); });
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

/// Calls `visit` with a zero of the type that the elements of a readable, real `dtype` are read as.
template <typename Visit>
auto VisitElementType(DType dtype, const Visit& visit) {
  if (dtype == DType::kBool) return visit(false);
  if (dtype == DType::kUInt64) return visit(uint64_t{0});
  if (dtype == DType::kFloat64) return visit(0.0);
  return IsFloating(dtype) ? visit(0.0F) : visit(int64_t{0});
}

/// The same for any readable `dtype`.
template <typename Visit>
auto VisitAnyElementType(DType dtype, const Visit& visit) {
  if (dtype == DType::kComplex128) return visit(Complex<double>{});
  return IsComplex(dtype) ? visit(Complex<float>{}) : VisitElementType(dtype, visit);
}

/// The elements of a readable tensor as `T`s, a batch at a time.
template <typename T>
class Decoder {
 public:
  explicit Decoder(const TensorView& tensor, Walk walk = Walk::kRowMajor)
      : cursor_(tensor, walk), dtype_(tensor.dtype()) {}

  /// Decodes the next batch; false after the last.
  bool Next() {
    if (cursor_.done()) return false;
    const Block block = cursor_.Next(kBatchOf<T>);
    Decode(dtype_, block, values_);
    position_ += static_cast<int64_t>(size_);
    size_ = block.count;
    return true;
  }

  size_t size() const { return size_; }
  const T& operator[](size_t index) const { return values_[index]; }
  Block block() const { return BlockOf(values_, size_); }

  /// How many elements came before this batch.
  int64_t position() const { return position_; }

 private:
  Cursor cursor_;
  DType dtype_;
  int64_t position_ = 0;
  size_t size_ = 0;
  T values_[kBatchOf<T>];
};

}  // namespace opvet::detail

#ifndef OPVET_COMPILED
#include "opvet/values/decode.ipp"
#endif
