#pragma once

#include <cstddef>

#include "opvet/core/dtype_names.hpp"

namespace opvet::detail {

struct DTypeAlias {
  std::string_view name;
  DType dtype;
};

// Widths follow C, PyTorch and ONNX, not Python: "float" and "int" have 32 bits.
inline constexpr DTypeAlias kDTypeAliases[] = {
    {"half", DType::kFloat16},
    {"fp16", DType::kFloat16},
    {"f16", DType::kFloat16},
    {"bf16", DType::kBFloat16},
    {"float", DType::kFloat32},
    {"single", DType::kFloat32},
    {"fp32", DType::kFloat32},
    {"f32", DType::kFloat32},
    {"double", DType::kFloat64},
    {"fp64", DType::kFloat64},
    {"f64", DType::kFloat64},
    {"short", DType::kInt16},
    {"int", DType::kInt32},
    {"long", DType::kInt64},
    {"boolean", DType::kBool},
    {"chalf", DType::kComplex32},
    {"cfloat", DType::kComplex64},
    {"cdouble", DType::kComplex128},
    {"str", DType::kString},
    {"float8e8m0", DType::kFloat8E8M0FNU},
    {"float4e2m1", DType::kFloat4E2M1FN},
};

/// Equal but for case and underscores, so that ONNX's "FLOAT8E5M2" is "float8_e5m2".
constexpr bool SameSpelling(std::string_view a, std::string_view b) {
  for (size_t i = 0, j = 0;; ++i, ++j) {
    if (i > 0 && i < a.size() && a[i] == '_') ++i;
    if (j < b.size() && b[j] == '_') ++j;
    if (i == a.size() || j == b.size()) return i == a.size() && j == b.size();
    if (ToLower(a[i]) != b[j]) return false;
  }
}

/// "float16" from " torch.float16" or "tensor(float16)".
constexpr std::string_view BareDTypeName(std::string_view name) {
  constexpr std::string_view kSpace = " \t\r\n";
  while (!name.empty() && kSpace.find(name.front()) != std::string_view::npos) {
    name.remove_prefix(1);
  }
  while (!name.empty() && kSpace.find(name.back()) != std::string_view::npos) name.remove_suffix(1);
  for (const std::string_view prefix :
       {"torch.", "numpy.", "np.", "jnp.", "tf.", "paddle.", "mindspore.", "tensor("}) {
    if (name.size() <= prefix.size() || !SameSpelling(name.substr(0, prefix.size()), prefix)) {
      continue;
    }
    if (prefix.back() == '(') {
      if (name.back() != ')') break;
      name.remove_suffix(1);
    }
    name.remove_prefix(prefix.size());
    break;
  }
  return name;
}

OPVET_INLINE DType FindDType(std::string_view name) {
  name = BareDTypeName(name);
  for (size_t i = 1; i < std::size(kDTypes); ++i) {
    if (SameSpelling(name, kDTypes[i].name)) return static_cast<DType>(i);
  }
  for (const DTypeAlias& alias : kDTypeAliases) {
    if (SameSpelling(name, alias.name)) return alias.dtype;
  }
  return DType::kUnknown;
}

OPVET_INLINE Report UnknownDType(std::string_view subject, std::string_view name) {
  Suggestion suggestion(BareDTypeName(name));
  for (size_t i = 1; i < std::size(kDTypes); ++i) suggestion.Consider(kDTypes[i].name);
  for (const DTypeAlias& alias : kDTypeAliases) suggestion.Consider(alias.name);
  return Expected(code::kUnknownDType, subject, Quote(name), "the name of a dtype")
      .WithHelp(suggestion.Help());
}

}  // namespace opvet::detail
