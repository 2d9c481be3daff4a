#pragma once

#include <ATen/core/Tensor.h>

#include <optional>
#include <opvet/adapters/aten.hpp>
#include <opvet/ops.hpp>

namespace example {

/// Throws an `opvet::Error`, which is a `ValueError` in Python, with every fault of the call.
inline void CheckAttention(const at::Tensor& q, const at::Tensor& k, const at::Tensor& v,
                           const std::optional<at::Tensor>& bias, double scale) {
  using opvet::DType;
  static constexpr opvet::Pattern kQuery = "b h sq d";
  static constexpr opvet::Pattern kKey = "b hk sk d";
  static constexpr opvet::Pattern kBias = "sq sk | h sq sk";

  opvet::ArgChecker args("attention");
  args.TypeVar("T", {DType::kFloat16, DType::kBFloat16, DType::kFloat32});
  args.Tensor("q", q, "T", kQuery, opvet::StrideIs(-1, 1));
  args.Tensor("k", k, "T", kKey);
  args.Tensor("v", v, "T", kKey);
  args.OptionalTensor("bias", bias, "T", kBias);
  args.SameDevice();
  args.Where("d", opvet::AtMost(256) && opvet::MultipleOf(8));
  args.Where("hk", opvet::GreaterThan(0));
  args.Where("h", opvet::MultipleOf(args.Get("hk")));
  args.Value("scale", scale, opvet::GreaterThan(0));
  args.Finish().OrThrow();
}

}  // namespace example
