// Reads the metadata of a value: its dtype, its sizes, its layout and its device.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "opvet/adapters/torch_export/codes.hpp"
#include "opvet/adapters/torch_export/field.hpp"
#include "opvet/adapters/torch_export/symbols.hpp"
#include "opvet/ops/value_spec.hpp"

namespace opvet::detail::pt2 {

inline bool StartsWith(std::string_view text, std::string_view prefix) {
  return text.substr(0, prefix.size()) == prefix;
}

/// A size, a stride or an offset.
inline SymInt ReadExtent(const Field& field, Symbols* symbols) {
  SymInt extent = symbols->Read(field);
  if (!extent.size.is_known() || extent.size.size() >= 0) return extent;
  field.Choice().second.Refuse(code::kBadMetadata, ">= 0");
  return {};
}

/// The name of a member of an enum that runs from 1; empty if it has none.
template <size_t kCount>
std::string_view ReadEnum(const Field& field, const std::string_view (&names)[kCount],
                          std::string_view noun) {
  const std::optional<int64_t> number = field.Integer();
  if (!number) return {};
  if (*number >= 1 && *number <= int64_t{kCount}) return names[*number - 1];
  if (*number < 1 || !field.state().is_newer) {
    field.Refuse(code::kBadMetadata, Format("{} from 1 to {}", {noun, kCount}));
  }
  return {};
}

inline std::string_view ReadLayout(const Field& field) {
  static constexpr std::string_view kNames[] = {
      "sparse_coo", "sparse_csr", "sparse_csc", "sparse_bsr", "sparse_bsc", "_mkldnn", "strided"};
  return ReadEnum(field, kNames, "a layout");
}

inline std::string_view ReadMemoryFormat(const Field& field) {
  static constexpr std::string_view kNames[] = {"contiguous_format", "channels_last",
                                                "channels_last_3d", "preserve_format"};
  return ReadEnum(field, kNames, "a memory format");
}

inline DType ReadDType(const Field& field) {
  using D = DType;
  constexpr D kFromOne[] = {D::kUInt8,      D::kInt8,    D::kInt16,   D::kInt32,     D::kInt64,
                            D::kFloat16,    D::kFloat32, D::kFloat64, D::kComplex32, D::kComplex64,
                            D::kComplex128, D::kBool,    D::kBFloat16};
  constexpr D kFrom28[] = {D::kUInt16,         D::kFloat8E4M3FN,   D::kFloat8E5M2,
                           D::kFloat8E4M3FNUZ, D::kFloat8E5M2FNUZ, D::kFloat8E8M0FNU,
                           D::kUInt32,         D::kUInt64};
  const std::optional<int64_t> number = field.Integer();
  if (!number) return D::kUnknown;
  if (*number >= 1 && *number <= 13) return kFromOne[*number - 1];
  if (*number >= 28 && *number <= 35) return kFrom28[*number - 28];
  if (field.state().is_newer) return D::kOther;
  field.Refuse(code::kBadMetadata, "a dtype: 1 to 13, or 28 to 35");
  return D::kUnknown;
}

/// The type of a device. A backend may rename `privateuseone`, so any other name is only a warning.
inline std::string_view ReadDeviceType(const Field& device) {
  constexpr std::string_view kTypes =
      "cpu cuda meta mps xpu xla hpu mtia hip ipu lazy maia ve vulkan fpga mkldnn opengl opencl "
      "ideep privateuseone";
  const std::string_view type = device["type"].Name();
  if (const Field index = device["index"]; !index.is_null()) index.Integer();
  if (type.empty() || aten::detail::HasWord(kTypes, type)) return type;
  if (device.state().unknown_devices.insert(type).second) {
    device.state().faults.Merge(
        Warn(code::kBadMetadata, type, "is not built into PyTorch")
            .WithRole("device")
            .WithHelp("the program loads only where a backend of this name is registered"));
  }
  return type;
}

/// Where a tensor's elements are, for the inputs that the program was traced with.
struct Placing {
  bool is_known() const { return sizes.is_static() && strides.is_static() && offset.is_known(); }

  /// How many elements its storage needs, saturating on overflow; 0 if unknown.
  int64_t StorageSize() const {
    if (!is_known()) return 0;
    Dim size = offset + 1;
    for (int64_t axis = 0; axis < strides.rank(); ++axis) {
      if (sizes[axis] == 0) return 0;
      size = size + (sizes[axis] - 1) * strides[axis];
    }
    return size.is_known() ? size.size() : kHighest<int64_t>;
  }

  Shape sizes;
  Shape strides;  ///< one for each axis, or of unknown rank
  Dim offset;
};

struct TensorMeta {
  TensorSpec spec;
  Placing placing;
  std::string_view device;
};

inline TensorMeta ReadTensorMeta(const Field& field, Symbols* symbols) {
  TensorMeta meta{{ReadDType(field["dtype"]), Shape{}}, {}, {}};
  Placing& placing = meta.placing;
  placing.offset = ReadExtent(field["storage_offset"], symbols).hint;
  const size_t errors = field.state().malformed.error_count();
  const Field sizes = field["sizes"];
  for (const Field& size : sizes.Items()) {
    SymInt extent = ReadExtent(size, symbols);
    meta.spec.shape.push_back(std::move(extent.size));
    placing.sizes.push_back(std::move(extent.hint));
  }
  const Field strides = field["strides"];
  for (const Field& stride : strides.Items())
    placing.strides.push_back(ReadExtent(stride, symbols).hint);
  const bool is_strided = ReadLayout(field["layout"]) == "strided";
  const bool ranks_agree = placing.strides.rank() == meta.spec.shape.rank();
  if (is_strided && !ranks_agree && field.state().malformed.error_count() == errors) {
    strides.Refuse(code::kBadMetadata, Format("{}, one for each size", {meta.spec.shape.rank()}));
  }
  // Each use of a value copies its shape, so a shape above the rank limit is dropped.
  if (meta.spec.shape.rank() > kMaxRank) {
    sizes.Refuse(code::kLimitExceeded, Format("at most {}", {kMaxRank}));
    meta.spec.shape = placing.sizes = Shape::UnknownRank();
  }
  if (!is_strided || !ranks_agree || !meta.spec.shape.has_rank()) {
    placing.strides = Shape::UnknownRank();
  }
  field["requires_grad"].Boolean();
  meta.device = ReadDeviceType(field["device"]);
  return meta;
}

}  // namespace opvet::detail::pt2
