// The rules of ONNX Runtime's operators, by family.
#pragma once

#include <string_view>

#include "opvet/opsets/onnx/op_row.hpp"
#include "opvet/opsets/onnxruntime/rules/activation.hpp"
#include "opvet/opsets/onnxruntime/rules/attention.hpp"
#include "opvet/opsets/onnxruntime/rules/block_quantization.hpp"
#include "opvet/opsets/onnxruntime/rules/default_domain.hpp"
#include "opvet/opsets/onnxruntime/rules/experts.hpp"
#include "opvet/opsets/onnxruntime/rules/grouped_attention.hpp"
#include "opvet/opsets/onnxruntime/rules/linear_algebra.hpp"
#include "opvet/opsets/onnxruntime/rules/nchwc.hpp"
#include "opvet/opsets/onnxruntime/rules/normalization.hpp"
#include "opvet/opsets/onnxruntime/rules/packed_attention.hpp"
#include "opvet/opsets/onnxruntime/rules/quantization.hpp"
#include "opvet/opsets/onnxruntime/rules/quantized_products.hpp"
#include "opvet/opsets/onnxruntime/rules/tensors.hpp"
#include "opvet/opsets/onnxruntime/rules/windows.hpp"

namespace opvet::onnx::detail::rules::runtime {

/// Null if the operator has only its signature.
inline const Rule* FindRule(const OpRow& row) {
  const std::string_view op = row.name;
  if (row.domain == OpRow::kDefault) return FindIn(kDefaultDomainRules, op);
  if (row.domain == OpRow::kNchwc) return FindIn(kNchwcRules, op);
  if (row.domain != OpRow::kMicrosoft) return nullptr;
  for (const Rule* rule : {FindIn(kActivationRules, op), FindIn(kAttentionRules, op),
                           FindIn(kBlockQuantizationRules, op), FindIn(kExpertRules, op),
                           FindIn(kGroupedAttentionRules, op), FindIn(kLinearAlgebraRules, op),
                           FindIn(kNormalizationRules, op), FindIn(kPackedAttentionRules, op),
                           FindIn(kQuantizationRules, op), FindIn(kQuantizedProductRules, op),
                           FindIn(kTensorRules, op), FindIn(kWindowRules, op)}) {
    if (rule != nullptr) return rule;
  }
  return nullptr;
}

}  // namespace opvet::onnx::detail::rules::runtime
