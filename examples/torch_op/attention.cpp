// Grouped-query attention as a custom op. Its CPU kernel and its meta kernel share one check.
#include <torch/library.h>

#include "check.hpp"

namespace example {
namespace {

at::Tensor Attention(const at::Tensor& q, const at::Tensor& k, const at::Tensor& v,
                     const std::optional<at::Tensor>& bias, double scale) {
  CheckAttention(q, k, v, bias, scale);
  const int64_t group = q.size(1) / k.size(1);
  at::Tensor scores = q.matmul(k.repeat_interleave(group, 1).mT()).mul(scale);
  if (bias) scores.add_(*bias);
  return scores.softmax(-1).matmul(v.repeat_interleave(group, 1));
}

at::Tensor AttentionMeta(const at::Tensor& q, const at::Tensor& k, const at::Tensor& v,
                         const std::optional<at::Tensor>& bias, double scale) {
  CheckAttention(q, k, v, bias, scale);
  return q.new_empty_symint(q.sym_sizes());
}

}  // namespace

TORCH_LIBRARY(example, library) {
  library.def(
      "attention(Tensor q, Tensor k, Tensor v, Tensor? bias=None, float scale=1) -> Tensor");
  library.impl("attention", c10::DispatchKey::CPU, Attention);
  library.impl("attention", c10::DispatchKey::Meta, AttentionMeta);
}

}  // namespace example
