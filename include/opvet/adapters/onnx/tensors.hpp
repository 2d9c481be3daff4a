// Reads a TensorProto: checks its data against its dims, and keeps the elements of a small one.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "opvet/adapters/onnx/codes.hpp"
#include "opvet/adapters/onnx/side_files.hpp"
#include "opvet/opsets/onnx/types.hpp"
#include "opvet/rules/common.hpp"
#include "opvet/shapes/size.hpp"

namespace opvet::onnx::detail {

/// The fields of a TensorProto that hold data.
enum DataField : uint8_t {
  kRawData,
  kFloatData,
  kDoubleData,
  kInt32Data,
  kInt64Data,
  kUInt64Data,
  kStringData
};
inline constexpr std::string_view kDataFieldNames[] = {"raw_data",   "float_data", "double_data",
                                                       "int32_data", "int64_data", "uint64_data",
                                                       "string_data"};

/// The field that holds elements of `dtype` when `raw_data` is not used.
constexpr DataField FieldOf(DType dtype) {
  if (dtype == DType::kFloat32 || dtype == DType::kComplex64) return kFloatData;
  if (dtype == DType::kFloat64 || dtype == DType::kComplex128) return kDoubleData;
  if (dtype == DType::kUInt32 || dtype == DType::kUInt64) return kUInt64Data;
  if (dtype == DType::kInt64) return kInt64Data;
  return dtype == DType::kString ? kStringData : kInt32Data;
}

/// How many entries each `DataField` has.
using DataSizes = int64_t[std::size(kDataFieldNames)];

/// Requires a known dtype, and dims that passed `CheckDims`.
inline Report CheckData(std::string_view name, const TensorSpec& tensor, const DataSizes& sizes) {
  const Dim count = *Product(tensor.shape);
  OPVET_ASSIGN_OR_RETURN(const Dim bytes, CountBytes(name, tensor));
  const bool is_raw = sizes[kRawData] > 0 && tensor.dtype != DType::kString;
  const DataField field = is_raw ? kRawData : FieldOf(tensor.dtype);
  for (size_t other = 0; other < std::size(sizes); ++other) {
    if (other == field || sizes[other] == 0) continue;
    return Mismatch(code::kBadTensorData, name, "{2} has data in `{0}`, expected it only in `{1}`",
                    {kDataFieldNames[other], kDataFieldNames[field], tensor});
  }
  // Elements narrower than a byte are packed, a byte to an entry.
  const bool is_packed = field == kInt32Data && BitWidth(tensor.dtype) < 8;
  const int64_t expected = is_raw || is_packed
                               ? bytes.size()
                               : count.size() * (kComplexTypes.contains(tensor.dtype) ? 2 : 1);
  if (sizes[field] == expected) return {};
  return Mismatch(code::kBadTensorData, name, "{2} has {3} in `{4}`, expected {1}",
                  {sizes[field], expected, tensor, Count(sizes[field], is_raw ? "byte" : "value"),
                   kDataFieldNames[field]});
}

/// Element `index` of raw data, which is little-endian.
inline uint64_t RawBits(std::string_view raw, size_t width, size_t index) {
  uint64_t bits = 0;
  for (size_t i = width; i-- > 0;) {
    bits = bits << 8U | static_cast<unsigned char>(raw[index * width + i]);
  }
  return bits;
}

inline Dim RawInteger(std::string_view raw, DType dtype, size_t index) {
  const auto width = static_cast<size_t>(BitWidth(dtype));
  const uint64_t bits = RawBits(raw, width / 8, index);
  if (dtype == DType::kBool) return bits != 0 ? 1 : 0;
  if (kUnsignedIntegerTypes.contains(dtype)) return InRange<int64_t>(bits) ? Dim(bits) : Dim();
  const uint64_t sign = uint64_t{1} << (width - 1);
  return static_cast<int64_t>((bits ^ sign) - sign);
}

inline double RawReal(std::string_view raw, DType dtype, size_t index) {
  const uint64_t bits = RawBits(raw, static_cast<size_t>(BitWidth(dtype)) / 8, index);
  const auto narrow = static_cast<uint32_t>(bits);
  return dtype == DType::kFloat64 ? LoadElement<double>(&bits, 0)
                                  : double{LoadElement<float>(&narrow, 0)};
}

/// The extremes of a long int32 or int64 tensor, if it is evenly spaced as position ids are.
/// Requires data that passed `CheckData`, and two elements.
template <typename TensorProto>
Constant ReadExtremes(const TensorProto& tensor, DType dtype, int64_t count) {
  const auto at = [&](int64_t i) -> int64_t {
    if (!tensor.raw_data().empty())
      return RawInteger(tensor.raw_data(), dtype, static_cast<size_t>(i)).size();
    return dtype == DType::kInt64 ? tensor.int64_data(static_cast<int>(i))
                                  : tensor.int32_data(static_cast<int>(i));
  };
  const Dim step = Dim(at(1)) - at(0);
  for (int64_t i = 2; i < count; ++i) {
    if (Dim(at(i)) - at(i - 1) != step) return {};
  }
  if (!step.is_known() || step == 0) return {};
  return Constant::OfExtremes(Min(at(0), at(count - 1)), Max(at(0), at(count - 1)), step.size());
}

/// Requires data that passed `CheckData`.
template <typename TensorProto>
Constant ReadElements(const TensorProto& tensor, DType dtype, int64_t count) {
  // Shape rules need long constants only for indices and sizes. Other long tensors are weights.
  const int64_t limit = dtype == DType::kInt32 ? 2 * kMaxRank : 16;
  if (count > (dtype == DType::kInt64 ? Constant::kMaxElements : limit)) {
    const bool may_index = dtype == DType::kInt64 || dtype == DType::kInt32;
    return may_index ? ReadExtremes(tensor, dtype, count) : Constant();
  }
  const std::string_view raw = tensor.raw_data();
  if (kFoldedReals.contains(dtype)) {
    std::vector<double> reals(tensor.float_data().begin(), tensor.float_data().end());
    reals.insert(reals.end(), tensor.double_data().begin(), tensor.double_data().end());
    reals.reserve(static_cast<size_t>(count));
    while (static_cast<int64_t>(reals.size()) < count) {
      reals.push_back(RawReal(raw, dtype, reals.size()));
    }
    return Constant::OfReals(std::move(reals));
  }
  if (!kFoldedIntegers.contains(dtype)) return {};
  Shape integers;
  for (const int64_t value : tensor.int64_data()) integers.push_back(value);
  for (const int32_t value : tensor.int32_data()) {
    integers.push_back(dtype == DType::kBool && value != 0 ? 1 : value);
  }
  for (const uint64_t value : tensor.uint64_data()) {
    integers.push_back(InRange<int64_t>(value) ? Dim(value) : Dim());
  }
  while (integers.rank() < count) {
    integers.push_back(RawInteger(raw, dtype, static_cast<size_t>(integers.rank())));
  }
  return Constant::OfIntegers(integers);
}

OPVET_COLD inline Report UnknownDataType(std::string_view name, int64_t number) {
  return Mismatch(code::kUnknownDType, name, "has the data type {}, expected {}",
                  {number, Format("in [1, {}]", {std::size(kDataTypes) - 1})});
}

/// Checks the dims of a tensor that holds data, so none may be dynamic.
inline Report CheckDims(std::string_view name, ShapeView dims) {
  if (OPVET_LIKELY(IsWellFormed(dims) && !ProductOverflows(dims))) return {};
  const int64_t axis = FindMalformedSize(dims);
  if (axis >= 0) return WrongSize(code::kNegativeSize, name, dims, axis, ">= 0");
  return ElementCount(dims.Labelled(name)).report();
}

/// Fills in as much of `spec` as can be trusted. `is_newer` says that the file may have data types
/// that this library does not know.
template <typename TensorProto>
Report ReadTensor(std::string_view name, const TensorProto& tensor, bool is_newer,
                  SideFiles* side_files, ValueSpec* spec) {
  spec->kind = ValueKind::kTensor;
  spec->dtype = ToDType(tensor.data_type());
  if (spec->dtype == DType::kOther && (!is_newer || tensor.data_type() < 0)) {
    spec->dtype = DType::kUnknown;
  }
  OPVET_RETURN_IF_ERROR(CheckDims(name, tensor.dims()));
  spec->shape = Shape(tensor.dims());
  if (spec->dtype == DType::kUnknown) return UnknownDataType(name, tensor.data_type());
  if (spec->dtype == DType::kOther) return {};  // how its data is laid out is not known
  const DataSizes sizes = {static_cast<int64_t>(tensor.raw_data().size()),
                           tensor.float_data_size(),
                           tensor.double_data_size(),
                           tensor.int32_data_size(),
                           tensor.int64_data_size(),
                           tensor.uint64_data_size(),
                           tensor.string_data_size()};
  if (tensor.data_location() == TensorProto::EXTERNAL) {
    for (size_t field = 0; field < std::size(sizes); ++field) {
      if (sizes[field] == 0) continue;
      return Fail(code::kBadTensorData, name, "is stored in a side file, but has data in `{}`",
                  {kDataFieldNames[field]});
    }
    return side_files->Add(name, *spec, tensor.external_data());
  }
  if (tensor.has_segment()) return {};
  OPVET_RETURN_IF_ERROR(CheckData(name, *spec, sizes));
  spec->constant = ReadElements(tensor, spec->dtype, Product(spec->shape)->size());
  return {};
}

/// Whether a tensor is a few raw bytes and nothing else, so that `AreAlike` can compare it.
template <typename TensorProto>
bool IsSmallAndRaw(const TensorProto& tensor) {
  return !tensor.raw_data().empty() && tensor.raw_data().size() <= 64 &&
         !tensor.has_data_location() && !tensor.has_segment() && tensor.float_data().empty() &&
         tensor.double_data().empty() && tensor.int32_data().empty() &&
         tensor.int64_data().empty() && tensor.uint64_data().empty() &&
         tensor.string_data().empty();
}

template <typename TensorProto>
uint64_t HashOfType(const TensorProto& tensor) {
  auto hash = static_cast<uint64_t>(tensor.data_type());
  for (const int64_t size : tensor.dims()) {
    hash = hash * 0x100000001b3U + static_cast<uint64_t>(size);
  }
  return hash;
}

template <typename TensorProto>
bool AreAlike(const TensorProto& a, const TensorProto& b) {
  return a.data_type() == b.data_type() && a.raw_data() == b.raw_data() &&
         std::equal(a.dims().begin(), a.dims().end(), b.dims().begin(), b.dims().end());
}

}  // namespace opvet::onnx::detail
