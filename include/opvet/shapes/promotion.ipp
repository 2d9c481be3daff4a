#pragma once

#include <algorithm>

#include "opvet/shapes/promotion.hpp"

namespace opvet {
namespace detail {

inline constexpr DTypeSet kWideUnsignedTypes = {DType::kUInt16, DType::kUInt32, DType::kUInt64};

inline constexpr DTypeSet kNumpyTypes =
    kWideUnsignedTypes | DTypeSet{DType::kBool,      DType::kUInt8,     DType::kInt8,
                                  DType::kInt16,     DType::kInt32,     DType::kInt64,
                                  DType::kFloat16,   DType::kFloat32,   DType::kFloat64,
                                  DType::kComplex64, DType::kComplex128};

inline constexpr DTypeSet kTorchTypes = kNumpyTypes | DTypeSet{DType::kBFloat16, DType::kComplex32};

/// The first dtype of a family with at least `bits`, or `kUnknown`. Within each family, `DType`
/// starts with the common types in order of width.
constexpr DType Widen(DTypeFamily family, int bits) {
  for (size_t i = 0; i < std::size(kDTypes); ++i) {
    if (kDTypes[i].family == family && kDTypes[i].bits >= bits) return static_cast<DType>(i);
  }
  return DType::kUnknown;
}

/// Requires two different dtypes of the framework, with the family of `a` not after that of `b`.
/// `kUnknown` if they do not promote.
constexpr DType PromoteOrdered(DType a, DType b, Promotion rules) {
  const DTypeInfo& low = InfoOf(a);
  const DTypeInfo& high = InfoOf(b);
  const bool torch = rules == Promotion::kTorch;
  const bool wide_unsigned = kWideUnsignedTypes.contains(a) || kWideUnsignedTypes.contains(b);
  if (torch && wide_unsigned && high.family != DTypeFamily::kFloating) return DType::kUnknown;
  if (a == DType::kBool) return b;
  if (low.family == high.family) {
    if (low.bits == high.bits) return DType::kFloat32;  // float16 with bfloat16
    return low.bits > high.bits ? a : b;
  }
  if (high.family == DTypeFamily::kUnsigned) {
    const int bits = (std::max)(low.bits, 2 * high.bits);
    return bits > 64 ? DType::kFloat64 : Widen(DTypeFamily::kSigned, bits);
  }
  // `b` is floating or complex. Each of its parts must have this many bits to hold `a`.
  int part_bits = a == DType::kBFloat16 ? 32 : low.bits;
  if (low.family != DTypeFamily::kFloating) {
    if (torch) return b;
    part_bits = (std::min)(2 * low.bits, 64);
  }
  const int parts = high.family == DTypeFamily::kComplex ? 2 : 1;
  return Widen(high.family, (std::max)(parts * part_bits, high.bits));
}

}  // namespace detail

OPVET_INLINE Result<DType> PromoteTypes(DType a, DType b, Promotion rules) {
  if (a == DType::kUnknown || b == DType::kUnknown) return DType::kUnknown;
  if (a == b) return a;
  const bool torch = rules == Promotion::kTorch;
  const DTypeSet& known = torch ? detail::kTorchTypes : detail::kNumpyTypes;
  if (known.contains(a) && known.contains(b)) {
    const bool ordered = detail::InfoOf(a).family <= detail::InfoOf(b).family;
    const DType promoted = detail::PromoteOrdered(ordered ? a : b, ordered ? b : a, rules);
    if (promoted != DType::kUnknown) return promoted;
  }
  return Fail(code::kNoCommonDType, "b", "has dtype {}, which {} does not promote with {} of `a`",
              {b, torch ? "PyTorch" : "NumPy", a})
      .WithHelp("cast one of them");
}

}  // namespace opvet
