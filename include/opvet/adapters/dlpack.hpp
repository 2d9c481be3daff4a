// Adapts `DLTensor`, `DLManagedTensor` and, from DLPack 1.0 on, `DLManagedTensorVersioned` to
// opvet. A host that has its own copy of dlpack.h must include that first.
#pragma once

#ifndef DLPACK_DLPACK_H_
#include <dlpack/dlpack.h>
#endif

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "opvet/core/int_list.hpp"
#include "opvet/core/tensor.hpp"

namespace opvet {
namespace detail {

struct DLPackType {
  uint8_t code;
  uint8_t bits;
  DType dtype;
};

// DLPack's codes by number, since a tensor may come from a later version than the header.
// clang-format off
inline constexpr DLPackType kDLPackTypes[] = {
    {2, 32, DType::kFloat32},   {2, 16, DType::kFloat16},   {2, 64, DType::kFloat64},
    {4, 16, DType::kBFloat16},  {6, 8, DType::kBool},
    {0, 64, DType::kInt64},     {0, 32, DType::kInt32},     {0, 16, DType::kInt16},
    {0, 8, DType::kInt8},
    {1, 64, DType::kUInt64},    {1, 32, DType::kUInt32},    {1, 16, DType::kUInt16},
    {1, 8, DType::kUInt8},
    {5, 32, DType::kComplex32}, {5, 64, DType::kComplex64}, {5, 128, DType::kComplex128},
    {7, 8, DType::kFloat8E3M4},        {8, 8, DType::kFloat8E4M3},
    {9, 8, DType::kFloat8E4M3B11FNUZ}, {10, 8, DType::kFloat8E4M3FN},
    {11, 8, DType::kFloat8E4M3FNUZ},   {12, 8, DType::kFloat8E5M2},
    {13, 8, DType::kFloat8E5M2FNUZ},   {14, 8, DType::kFloat8E8M0FNU},
    {15, 6, DType::kFloat6E2M3FN},     {16, 6, DType::kFloat6E3M2FN},
    {17, 4, DType::kFloat4E2M1FN},
};
// clang-format on

/// Indexed by `DLDeviceType`. Pinned host memory (3 and 11) counts as "cpu".
inline constexpr std::string_view kDLPackDevices[] = {
    "unknown", "cpu",    "cuda",    "cpu",  "opencl", "unknown", "unknown",
    "vulkan",  "metal",  "vpi",     "rocm", "cpu",    "ext_dev", "cuda_managed",
    "oneapi",  "webgpu", "hexagon", "maia", "trn"};

/// Two 4-bit floats packed in one element, which opvet treats as a dtype of its own.
constexpr bool IsFloat4Pair(DLDataType type) {
  return type.code == 17 && type.bits == 4 && type.lanes == 2;
}

constexpr bool HasLaneAxis(DLDataType type) { return type.lanes > 1 && !IsFloat4Pair(type); }

constexpr DType FromDLPack(DLDataType type) {
  if (type.lanes == 0) return DType::kOther;
  if (IsFloat4Pair(type)) return DType::kFloat4E2M1FNx2;
  for (const DLPackType& known : kDLPackTypes) {
    if (known.code == type.code && known.bits == type.bits) return known.dtype;
  }
  if (type.code <= kDLUInt && type.bits >= 1 && type.bits <= 7) {
    const DType one_bit = type.code == kDLInt ? DType::kInt1 : DType::kUInt1;
    return static_cast<DType>(static_cast<int>(one_bit) + type.bits - 1);
  }
  return type.code == kDLOpaqueHandle ? DType::kOpaqueHandle : DType::kOther;
}

}  // namespace detail

/// The lanes of a vector dtype become an extra, last axis.
template <>
struct TensorSource<DLTensor> {
  static Shape dims(const DLTensor& tensor) {
    if (tensor.ndim < 0 || (tensor.ndim > 0 && tensor.shape == nullptr)) {
      return detail::UnreadableShape(detail::Format(
          tensor.ndim < 0 ? "has `ndim` {}, expected >= 0" : "has `ndim` {} and a null `shape`",
          {tensor.ndim}));
    }
    Shape shape{ShapeView(IntView(tensor.shape, static_cast<size_t>(tensor.ndim)))};
    if (detail::HasLaneAxis(tensor.dtype)) shape.push_back(tensor.dtype.lanes);
    return shape;
  }

  static DType dtype(const DLTensor& tensor) { return detail::FromDLPack(tensor.dtype); }

  static IntList strides(const DLTensor& tensor) {
    if (tensor.strides == nullptr || tensor.shape == nullptr || tensor.ndim <= 0) return {};
    IntList list(IntView(tensor.strides, static_cast<size_t>(tensor.ndim)));
    if (!detail::HasLaneAxis(tensor.dtype)) return list;
    for (int64_t& stride : list) {
      if (!detail::CheckedMul(stride, tensor.dtype.lanes, &stride)) stride = INT64_MAX;
    }
    list.push_back(1);
    return list;
  }

  static Device device(const DLTensor& tensor) {
    // Read as an integer: a newer device type may be outside the range of an older header's enum.
    uint32_t type = 0;
    std::memcpy(&type, &tensor.device.device_type, sizeof(type));
    const std::string_view name =
        detail::kDLPackDevices[type < std::size(detail::kDLPackDevices) ? type : 0];
    return {name, name == "cpu" ? -1 : tensor.device.device_id};
  }

  static const void* data(const DLTensor& tensor) {
    if (tensor.data == nullptr) return nullptr;
    return static_cast<const char*>(tensor.data) + tensor.byte_offset;
  }
};

/// Forwards to the `DLTensor` that it holds.
template <>
struct TensorSource<DLManagedTensor> {
  using Managed = DLManagedTensor;
  using Plain = TensorSource<DLTensor>;

  static Shape dims(const Managed& managed) { return Plain::dims(managed.dl_tensor); }
  static DType dtype(const Managed& managed) { return Plain::dtype(managed.dl_tensor); }
  static IntList strides(const Managed& managed) { return Plain::strides(managed.dl_tensor); }
  static Device device(const Managed& managed) { return Plain::device(managed.dl_tensor); }
  static const void* data(const Managed& managed) { return Plain::data(managed.dl_tensor); }
};

#ifdef DLPACK_MAJOR_VERSION
/// Under another major version the layout is not known, so only the version is read, and the tensor
/// is refused.
template <>
struct TensorSource<DLManagedTensorVersioned> {
  using Managed = DLManagedTensorVersioned;
  using Plain = TensorSource<DLTensor>;

  static Shape dims(const Managed& managed) {
    if (IsReadable(managed)) return Plain::dims(managed.dl_tensor);
    return detail::UnreadableShape(detail::Format("has DLPack's major version {}, expected {}",
                                                  {managed.version.major, DLPACK_MAJOR_VERSION}));
  }
  static DType dtype(const Managed& managed) {
    return IsReadable(managed) ? Plain::dtype(managed.dl_tensor) : DType::kUnknown;
  }
  static IntList strides(const Managed& managed) {
    return IsReadable(managed) ? Plain::strides(managed.dl_tensor) : IntList();
  }
  static Device device(const Managed& managed) {
    return IsReadable(managed) ? Plain::device(managed.dl_tensor) : Device{"unknown"};
  }
  static const void* data(const Managed& managed) {
    return IsReadable(managed) ? Plain::data(managed.dl_tensor) : nullptr;
  }
  static bool is_padded(const Managed& managed) {
    constexpr uint64_t kPadded = 4;  // DLPACK_FLAG_BITMASK_IS_SUBBYTE_TYPE_PADDED, which 1.0 lacks
    return IsReadable(managed) && (managed.flags & kPadded) != 0;
  }

 private:
  static bool IsReadable(const Managed& managed) {
    return managed.version.major == DLPACK_MAJOR_VERSION;
  }
};
#endif

}  // namespace opvet
