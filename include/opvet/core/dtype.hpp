#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string_view>

#include "opvet/core/format.hpp"

namespace opvet {

/// The element types of ONNX, PyTorch and DLPack. `kUnknown` is one that is not known yet, and
/// passes every check. `kOther` is one that opvet has no name for.
enum class DType : uint8_t {
  kUnknown,
  kBool,
  kInt8,
  kInt16,
  kInt32,
  kInt64,
  kUInt8,
  kUInt16,
  kUInt32,
  kUInt64,
  kFloat16,
  kBFloat16,
  kFloat32,
  kFloat64,
  kComplex32,
  kComplex64,
  kComplex128,
  kString,
  kFloat8E4M3FN,
  kFloat8E4M3FNUZ,
  kFloat8E5M2,
  kFloat8E5M2FNUZ,
  kFloat8E8M0FNU,
  kFloat8E3M4,
  kFloat8E4M3,
  kFloat8E4M3B11FNUZ,
  kFloat6E2M3FN,
  kFloat6E3M2FN,
  kFloat4E2M1FN,
  kFloat4E2M1FNx2,
  kInt1,
  kInt2,
  kInt3,
  kInt4,
  kInt5,
  kInt6,
  kInt7,
  kUInt1,
  kUInt2,
  kUInt3,
  kUInt4,
  kUInt5,
  kUInt6,
  kUInt7,
  kQInt8,
  kQUInt8,
  kQInt32,
  kQUInt4x2,
  kQUInt2x4,
  kBits1x8,
  kBits2x4,
  kBits4x2,
  kBits8,
  kBits16,
  kOpaqueHandle,
  kOther,
};

namespace detail {

// The host's dtypes take the highest values, so that `DType` can grow.
inline constexpr size_t kHostDTypeCount = 64;
inline constexpr size_t kFirstHostDType = 256 - kHostDTypeCount;

enum class DTypeFamily : uint8_t {
  kOther,
  kBoolean,
  kSigned,
  kUnsigned,
  kFloating,
  kComplex,
  kQuantized
};

struct DTypeInfo {
  std::string_view name;
  int bits;  ///< 0 if the width is not fixed
  DTypeFamily family;
};

/// In the order of `DType`.
inline constexpr DTypeInfo kDTypes[] = {
    {"unknown", 0, DTypeFamily::kOther},
    {"bool", 8, DTypeFamily::kBoolean},
    {"int8", 8, DTypeFamily::kSigned},
    {"int16", 16, DTypeFamily::kSigned},
    {"int32", 32, DTypeFamily::kSigned},
    {"int64", 64, DTypeFamily::kSigned},
    {"uint8", 8, DTypeFamily::kUnsigned},
    {"uint16", 16, DTypeFamily::kUnsigned},
    {"uint32", 32, DTypeFamily::kUnsigned},
    {"uint64", 64, DTypeFamily::kUnsigned},
    {"float16", 16, DTypeFamily::kFloating},
    {"bfloat16", 16, DTypeFamily::kFloating},
    {"float32", 32, DTypeFamily::kFloating},
    {"float64", 64, DTypeFamily::kFloating},
    {"complex32", 32, DTypeFamily::kComplex},
    {"complex64", 64, DTypeFamily::kComplex},
    {"complex128", 128, DTypeFamily::kComplex},
    {"string", 0, DTypeFamily::kOther},
    {"float8_e4m3fn", 8, DTypeFamily::kFloating},
    {"float8_e4m3fnuz", 8, DTypeFamily::kFloating},
    {"float8_e5m2", 8, DTypeFamily::kFloating},
    {"float8_e5m2fnuz", 8, DTypeFamily::kFloating},
    {"float8_e8m0fnu", 8, DTypeFamily::kFloating},
    {"float8_e3m4", 8, DTypeFamily::kFloating},
    {"float8_e4m3", 8, DTypeFamily::kFloating},
    {"float8_e4m3b11fnuz", 8, DTypeFamily::kFloating},
    {"float6_e2m3fn", 6, DTypeFamily::kFloating},
    {"float6_e3m2fn", 6, DTypeFamily::kFloating},
    {"float4_e2m1fn", 4, DTypeFamily::kFloating},
    {"float4_e2m1fn_x2", 8, DTypeFamily::kFloating},
    {"int1", 1, DTypeFamily::kSigned},
    {"int2", 2, DTypeFamily::kSigned},
    {"int3", 3, DTypeFamily::kSigned},
    {"int4", 4, DTypeFamily::kSigned},
    {"int5", 5, DTypeFamily::kSigned},
    {"int6", 6, DTypeFamily::kSigned},
    {"int7", 7, DTypeFamily::kSigned},
    {"uint1", 1, DTypeFamily::kUnsigned},
    {"uint2", 2, DTypeFamily::kUnsigned},
    {"uint3", 3, DTypeFamily::kUnsigned},
    {"uint4", 4, DTypeFamily::kUnsigned},
    {"uint5", 5, DTypeFamily::kUnsigned},
    {"uint6", 6, DTypeFamily::kUnsigned},
    {"uint7", 7, DTypeFamily::kUnsigned},
    {"qint8", 8, DTypeFamily::kQuantized},
    {"quint8", 8, DTypeFamily::kQuantized},
    {"qint32", 32, DTypeFamily::kQuantized},
    {"quint4x2", 8, DTypeFamily::kQuantized},
    {"quint2x4", 8, DTypeFamily::kQuantized},
    {"bits1x8", 8, DTypeFamily::kOther},
    {"bits2x4", 8, DTypeFamily::kOther},
    {"bits4x2", 8, DTypeFamily::kOther},
    {"bits8", 8, DTypeFamily::kOther},
    {"bits16", 16, DTypeFamily::kOther},
    {"handle", 0, DTypeFamily::kOther},
    {"other", 0, DTypeFamily::kOther},
};
static_assert(std::size(kDTypes) == static_cast<size_t>(DType::kOther) + 1);

// clang-format off
inline constexpr char kHostDTypeNames[kHostDTypeCount][7] = {
    "host0",  "host1",  "host2",  "host3",  "host4",  "host5",  "host6",  "host7",
    "host8",  "host9",  "host10", "host11", "host12", "host13", "host14", "host15",
    "host16", "host17", "host18", "host19", "host20", "host21", "host22", "host23",
    "host24", "host25", "host26", "host27", "host28", "host29", "host30", "host31",
    "host32", "host33", "host34", "host35", "host36", "host37", "host38", "host39",
    "host40", "host41", "host42", "host43", "host44", "host45", "host46", "host47",
    "host48", "host49", "host50", "host51", "host52", "host53", "host54", "host55",
    "host56", "host57", "host58", "host59", "host60", "host61", "host62", "host63",
};
// clang-format on

/// A host's dtype counts as `kOther`, and any other value that is no enumerator as `kUnknown`.
constexpr const DTypeInfo& InfoOf(DType dtype) {
  const auto index = static_cast<size_t>(dtype);
  if (index >= kFirstHostDType) return kDTypes[static_cast<size_t>(DType::kOther)];
  return kDTypes[index < std::size(kDTypes) ? index : 0];
}

}  // namespace detail

/// One of the host's own dtypes, such as a ggml block; `kOther` unless `0 <= number < 64`.
constexpr DType HostDType(detail::Integer number) {
  const auto index = static_cast<uint64_t>(static_cast<int64_t>(number));
  return index < detail::kHostDTypeCount ? static_cast<DType>(detail::kFirstHostDType + index)
                                         : DType::kOther;
}

/// The name in NumPy's style: "float32". That of `HostDType(3)` is "host3".
constexpr std::string_view ToString(DType dtype) {
  const auto index = static_cast<size_t>(dtype);
  if (index < detail::kFirstHostDType) return detail::InfoOf(dtype).name;
  return detail::kHostDTypeNames[index - detail::kFirstHostDType];
}

/// The bits of one element, or 0 if that is not fixed or not known. A packed type such as
/// `kQUInt4x2` has 8.
constexpr int BitWidth(DType dtype) { return detail::InfoOf(dtype).bits; }

}  // namespace opvet

OPVET_DETAIL_PRINTABLE(DType);
