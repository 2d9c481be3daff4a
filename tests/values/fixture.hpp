// Small tensors that own their elements.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <limits>
#include <type_traits>
#include <vector>

#include "opvet/values.hpp"
#include "support/outcome.hpp"

namespace fixture {

inline constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
inline constexpr float kInf = std::numeric_limits<float>::infinity();

/// A host's tensor, with just the members that reading values needs.
struct Tensor {
  opvet::DType dtype;
  std::vector<int64_t> dims;
  std::vector<char> bytes;

  Tensor Shaped(std::initializer_list<int64_t> shape) const { return {dtype, shape, bytes}; }
};

template <typename T>
Tensor Of(opvet::DType dtype, std::initializer_list<T> values) {
  return {
      dtype,
      {static_cast<int64_t>(values.size())},
      {reinterpret_cast<const char*>(values.begin()), reinterpret_cast<const char*>(values.end())}};
}

inline Tensor Floats(std::initializer_list<float> values) {
  return Of(opvet::DType::kFloat32, values);
}
inline Tensor Doubles(std::initializer_list<double> values) {
  return Of(opvet::DType::kFloat64, values);
}
inline Tensor Longs(std::initializer_list<int64_t> values) {
  return Of(opvet::DType::kInt64, values);
}

/// Each real part is followed by its imaginary part.
inline Tensor Complexes(std::initializer_list<float> parts) {
  return Of(opvet::DType::kComplex64, parts).Shaped({static_cast<int64_t>(parts.size() / 2)});
}

}  // namespace fixture

template <>
struct opvet::TensorSource<fixture::Tensor> {
  static const std::vector<int64_t>& dims(const fixture::Tensor& t) { return t.dims; }
  static DType dtype(const fixture::Tensor& t) { return t.dtype; }
  static const void* data(const fixture::Tensor& t) { return t.bytes.data(); }
  static size_t byte_length(const fixture::Tensor& t) { return t.bytes.size(); }
};

using fixture::Complexes, fixture::Doubles, fixture::Floats, fixture::kInf, fixture::kNan,
    fixture::Longs, fixture::Of;
