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

// NumPy's own names, with their widths on a 64-bit system.
inline constexpr DTypeAlias kNumpyAliases[] = {
    {"int_", DType::kInt64},     {"float_", DType::kFloat64},   {"complex_", DType::kComplex128},
    {"byte", DType::kInt8},      {"ubyte", DType::kUInt8},      {"ushort", DType::kUInt16},
    {"intc", DType::kInt32},     {"uintc", DType::kUInt32},     {"intp", DType::kInt64},
    {"uintp", DType::kUInt64},   {"uint", DType::kUInt64},      {"ulong", DType::kUInt64},
    {"longlong", DType::kInt64}, {"ulonglong", DType::kUInt64}, {"csingle", DType::kComplex64},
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

struct DTypeName {
  std::string_view prefix;
  std::string_view bare;
};

/// Splits " torch.float16" or "tensor(float16)" into a prefix and "float16".
constexpr DTypeName SplitDTypeName(std::string_view name) {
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
    return {prefix, name.substr(prefix.size())};
  }
  return {"", name};
}

/// Without NumPy's prefix only the exact name counts, as PyTorch's "Byte" is unsigned.
constexpr DType FindNumpyDType(DTypeName name) {
  const bool is_numpy = name.prefix == "np." || name.prefix == "numpy." || name.prefix == "jnp.";
  if (is_numpy && SameSpelling(name.bare, "cfloat")) return DType::kComplex128;
  for (const DTypeAlias& alias : kNumpyAliases) {
    if (is_numpy ? SameSpelling(name.bare, alias.name)
                 : name.bare == alias.name && name.prefix != "torch.") {
      return alias.dtype;
    }
  }
  return DType::kUnknown;
}

OPVET_INLINE DType FindDType(std::string_view name) {
  const DTypeName parts = SplitDTypeName(name);
  if (const DType dtype = FindNumpyDType(parts); dtype != DType::kUnknown) return dtype;
  for (size_t i = 1; i < std::size(kDTypes); ++i) {
    if (SameSpelling(parts.bare, kDTypes[i].name)) return static_cast<DType>(i);
  }
  for (const DTypeAlias& alias : kDTypeAliases) {
    if (SameSpelling(parts.bare, alias.name)) return alias.dtype;
  }
  for (size_t i = 0; i < kHostDTypeCount; ++i) {
    if (SameSpelling(parts.bare, kHostDTypeNames[i])) return HostDType(i);
  }
  return DType::kUnknown;
}

OPVET_INLINE Report UnknownDType(std::string_view subject, std::string_view name) {
  Suggestion suggestion(SplitDTypeName(name).bare);
  for (size_t i = 1; i < std::size(kDTypes); ++i) suggestion.Consider(kDTypes[i].name);
  for (const DTypeAlias& alias : kDTypeAliases) suggestion.Consider(alias.name);
  return Expected(code::kUnknownDType, subject, Quote(name), "the name of a dtype")
      .WithHelp(suggestion.Help());
}

}  // namespace opvet::detail
