// A tensor as a framework might have it: 32-bit sizes, with -1 for one that is not known.
#pragma once

#include <cstdint>
#include <vector>

#include "opvet/core.hpp"

namespace support {

struct HostTensor {
  opvet::DType dtype = opvet::DType::kFloat32;
  std::vector<int32_t> sizes = {};
  std::vector<int64_t> strides = {};
  opvet::Device device = {};
};

}  // namespace support

template <>
struct opvet::TensorSource<support::HostTensor> {
  static constexpr int kDynamic = -1;

  static const auto& dims(const support::HostTensor& tensor) { return tensor.sizes; }
  static DType dtype(const support::HostTensor& tensor) { return tensor.dtype; }
  static const auto& strides(const support::HostTensor& tensor) { return tensor.strides; }
  static Device device(const support::HostTensor& tensor) { return tensor.device; }
};
