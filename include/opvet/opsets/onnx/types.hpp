// ONNX's types as opvet holds them.
#pragma once

#include <cstdint>
#include <iterator>
#include <string_view>

#include "opvet/core/dtype_set.hpp"
#include "opvet/ops/value_spec.hpp"

namespace opvet::onnx {

/// What a schema declares for an attribute of the type TENSOR or SPARSE_TENSOR.
struct TensorAttr {
  static constexpr std::string_view kAttrName = "tensor";  ///< what messages call it

  ValueSpec spec;  ///< its dtype and shape, and its elements if they are few
};

/// What a schema declares for an attribute of the type TYPE_PROTO.
struct TypeAttr {
  static constexpr std::string_view kAttrName = "type";  ///< what messages call it

  ValueSpec spec;  ///< a value of that type
};

namespace detail {

/// Indexed by `TensorProto.DataType`. The numbers are part of the file format.
inline constexpr DType kDataTypes[] = {
    DType::kUnknown,        DType::kFloat32,    DType::kUInt8,
    DType::kInt8,           DType::kUInt16,     DType::kInt16,
    DType::kInt32,          DType::kInt64,      DType::kString,
    DType::kBool,           DType::kFloat16,    DType::kFloat64,
    DType::kUInt32,         DType::kUInt64,     DType::kComplex64,
    DType::kComplex128,     DType::kBFloat16,   DType::kFloat8E4M3FN,
    DType::kFloat8E4M3FNUZ, DType::kFloat8E5M2, DType::kFloat8E5M2FNUZ,
    DType::kUInt4,          DType::kInt4,       DType::kFloat4E2M1FN,
    DType::kFloat8E8M0FNU,  DType::kUInt2,      DType::kInt2};

/// The dtypes whose elements a `Constant` holds, as integers and as reals.
inline constexpr DTypeSet kFoldedIntegers = {DType::kBool,   DType::kInt8,   DType::kInt16,
                                             DType::kInt32,  DType::kInt64,  DType::kUInt8,
                                             DType::kUInt16, DType::kUInt32, DType::kUInt64};
inline constexpr DTypeSet kFoldedReals = {DType::kFloat32, DType::kFloat64};

/// Makes named sizes unknown, as a name may mean a different size in each tensor of a sequence.
inline void ForgetNames(Shape* shape) {
  for (int64_t axis = 0; axis < shape->rank(); ++axis) {
    if ((*shape)[axis].is_named()) (*shape)[axis] = Dim();
  }
}

}  // namespace detail

/// The dtype of a `TensorProto.DataType`; `kUnknown` for UNDEFINED, `kOther` for any other number.
constexpr DType ToDType(int64_t data_type) {
  return data_type >= 0 && data_type < static_cast<int64_t>(std::size(detail::kDataTypes))
             ? detail::kDataTypes[data_type]
             : DType::kOther;
}

}  // namespace opvet::onnx
