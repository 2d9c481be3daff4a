// Reads the metadata of a value: its dtype, its sizes and their symbols.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "opvet/adapters/torch_export/codes.hpp"
#include "opvet/adapters/torch_export/field.hpp"
#include "opvet/ops/value_spec.hpp"

namespace opvet::detail::pt2 {

inline bool StartsWith(std::string_view text, std::string_view prefix) {
  return text.substr(0, prefix.size()) == prefix;
}

/// Formats a SymPy expression as infix: "Mul(Integer(2), Symbol('s0', integer=True))" is "2*s0".
inline std::string FormatExpression(std::string_view text) {
  std::string out;
  std::vector<std::string_view> separators;  // of the calls that are open
  while (!text.empty()) {
    size_t length = 1;
    if (const bool is_symbol = StartsWith(text, "Symbol('");
        is_symbol || StartsWith(text, "Integer(")) {
      const std::string_view call = text.substr(0, text.find(')'));
      const std::string_view argument = call.substr(8);
      out += is_symbol ? argument.substr(0, argument.find('\'')) : argument;
      length = (std::min)(call.size() + 1, text.size());
    } else if (StartsWith(text, "Add(") || StartsWith(text, "Mul(")) {
      if (!separators.empty() && text[0] == 'A') out += '(';
      separators.emplace_back(text[0] == 'A' ? " + " : "*");
      length = 4;
    } else if (text[0] == ')' && !separators.empty()) {
      if (separators.back() == ", " || (separators.back() == " + " && separators.size() > 1)) {
        out += ')';
      }
      separators.pop_back();
    } else if (StartsWith(text, ", ") && !separators.empty()) {
      out += separators.back();
      length = 2;
    } else {
      if (text[0] == '(') separators.emplace_back(", ");
      out += text[0];
    }
    text.remove_prefix(length);
  }
  return out;
}

/// A known size, or one named after its symbolic expression.
inline Dim ReadSymInt(const Field& field) {
  const auto [tag, value] = field.Choice();
  if (tag == "as_expr") return FormatExpression(value["expr_str"].Name());
  if (tag != "as_int") {
    value.RejectChoice("a kind of size");
    return {};
  }
  const std::optional<int64_t> size = value.Integer();
  return size ? Dim(*size) : Dim();
}

/// A size, a stride or an offset.
inline Dim ReadExtent(const Field& field) {
  Dim extent = ReadSymInt(field);
  if (!extent.is_known() || extent.size() >= 0) return extent;
  field["as_int"].Refuse(code::kBadMetadata, ">= 0");
  return {};
}

/// Checks a member of an enum that runs from 1 to `last`.
inline std::optional<int64_t> ReadEnum(const Field& field, int64_t last, std::string_view noun) {
  const std::optional<int64_t> number = field.Integer();
  if (number && (*number < 1 || (*number > last && !field.state().is_newer))) {
    field.Refuse(code::kBadMetadata, Format("{} from 1 to {}", {noun, last}));
  }
  return number;
}

inline constexpr int64_t kStridedLayout = 7;  // the enum's last member
inline constexpr int64_t kLastMemoryFormat = 4;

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

inline void CheckDevice(const Field& device) {
  device["type"].Name();
  if (const Field index = device["index"]; !index.is_null()) index.Integer();
}

struct TensorMeta {
  /// The bytes of storage that the tensor needs, saturating on overflow; 0 if unknown.
  int64_t StorageBytes() const {
    if (!spec.shape.is_static() || !strides.is_static() || !offset.is_known()) return 0;
    int64_t last = offset.size();
    bool fits = true;
    for (int64_t axis = 0; axis < strides.rank(); ++axis) {
      if (spec.shape[axis] == 0) return 0;
      int64_t span = 0;
      fits = fits && CheckedMul(spec.shape[axis].size() - 1, strides[axis].size(), &span) &&
             CheckedAdd(last, span, &last);
    }
    fits = fits && CheckedAdd(last, 1, &last) && CheckedMul(last, BitWidth(spec.dtype) / 8, &last);
    return fits ? last : kHighest<int64_t>;
  }

  TensorSpec spec;
  Shape strides;  ///< one for each axis, or of unknown rank
  Dim offset;
};

inline TensorMeta ReadTensorMeta(const Field& field) {
  TensorMeta meta{
      {ReadDType(field["dtype"]), Shape{}}, Shape{}, ReadExtent(field["storage_offset"])};
  const size_t errors = field.state().malformed.error_count();
  const Field sizes = field["sizes"];
  for (const Field& size : sizes.Items()) meta.spec.shape.push_back(ReadExtent(size));
  const Field strides = field["strides"];
  for (const Field& stride : strides.Items()) meta.strides.push_back(ReadExtent(stride));
  const bool is_strided = ReadEnum(field["layout"], kStridedLayout, "a layout") == kStridedLayout;
  const bool ranks_agree = meta.strides.rank() == meta.spec.shape.rank();
  if (is_strided && !ranks_agree && field.state().malformed.error_count() == errors) {
    strides.Refuse(code::kBadMetadata, Format("{}, one for each size", {meta.spec.shape.rank()}));
  }
  // Each use of a value copies its shape, so a shape above the rank limit is dropped.
  if (meta.spec.shape.rank() > kMaxRank) {
    sizes.Refuse(code::kLimitExceeded, Format("at most {}", {kMaxRank}));
    meta.spec.shape = Shape::UnknownRank();
  }
  if (!is_strided || !ranks_agree || !meta.spec.shape.has_rank()) {
    meta.strides = Shape::UnknownRank();
  }
  field["requires_grad"].Boolean();
  CheckDevice(field["device"]);
  return meta;
}

}  // namespace opvet::detail::pt2
