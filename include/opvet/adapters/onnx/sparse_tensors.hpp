// Reads a SparseTensorProto. Ops see it as its dense equivalent.
#pragma once

#include <cstdint>
#include <string_view>
#include <utility>

#include "opvet/adapters/onnx/tensors.hpp"

namespace opvet::onnx::detail {

/// `indices` has, for each value, either a flat index or a row of coordinates. The specification
/// has them ascend and be int64, but ONNX Runtime reads any order, and writes narrower ones.
inline Report CheckSparseIndices(std::string_view name, const Shape& dense, const ValueSpec& values,
                                 const ValueSpec& indices) {
  if (values.shape.rank() != 1) {
    return Fail(code::kBadTensorData, name, "has the values {}, expected rank 1", {values});
  }
  const Shape flat{values.shape[0]};
  const Shape rows{values.shape[0], dense.rank()};
  const bool is_readable = kSignedIntegerTypes.contains(indices.dtype) &&
                           (indices.shape == flat || indices.shape == rows);
  Report report;
  if (!is_readable || indices.dtype != DType::kInt64) {
    report = Fail(code::kBadTensorData, name, "has the indices {}, expected int64 {} or {}",
                  {indices, flat, rows});
    if (!is_readable) return report;
  }
  const Shape sizes = indices.shape == flat ? Shape{*Product(dense)} : dense;
  const ShapeView known = indices.constant.integers();
  int64_t previous = -1;
  int64_t position = 0;
  for (int64_t i = 0; i < known.rank(); ++i) {
    const int64_t size = sizes[i % sizes.rank()].size();
    if (known.size(i) < 0 || known.size(i) >= size) {
      return Fail(code::kBadTensorData, name, "{} has the index {}, expected in [0, {}]",
                  {dense, known[i], size - 1});
    }
    position = SaturatingAdd(SaturatingMul(position, size), known.size(i));
    if ((i + 1) % sizes.rank() != 0) continue;
    if (position <= previous && report.ok())
      report = Fail(code::kNotSorted, name, "has indices that do not ascend");
    previous = std::exchange(position, 0);
  }
  return report.AsWarnings();
}

template <typename SparseTensorProto>
Report ReadSparseTensor(std::string_view name, const SparseTensorProto& tensor, bool is_newer,
                        SideFiles* side_files, ValueSpec* spec) {
  ValueSpec values;
  ValueSpec indices;
  OPVET_RETURN_IF_ERROR(CheckDims(name, tensor.dims()));
  OPVET_RETURN_IF_ERROR(ReadTensor(name, tensor.values(), is_newer, side_files, &values));
  *spec = ValueSpec(values.dtype, Shape(tensor.dims()));
  if (!tensor.has_indices() && values.shape == Shape{0}) return {};
  OPVET_RETURN_IF_ERROR(ReadTensor(name, tensor.indices(), is_newer, side_files, &indices));
  return CheckSparseIndices(name, spec->shape, values, indices);
}

}  // namespace opvet::onnx::detail
