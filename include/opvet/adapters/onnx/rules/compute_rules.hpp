// The rules of the operators that compute, by family.
#pragma once

#include <string_view>

#include "opvet/adapters/onnx/rules/activation.hpp"
#include "opvet/adapters/onnx/rules/attention.hpp"
#include "opvet/adapters/onnx/rules/convolution.hpp"
#include "opvet/adapters/onnx/rules/generator.hpp"
#include "opvet/adapters/onnx/rules/indexing.hpp"
#include "opvet/adapters/onnx/rules/linear_algebra.hpp"
#include "opvet/adapters/onnx/rules/normalization.hpp"
#include "opvet/adapters/onnx/rules/pooling.hpp"
#include "opvet/adapters/onnx/rules/quantization.hpp"
#include "opvet/adapters/onnx/rules/recurrent.hpp"
#include "opvet/adapters/onnx/rules/reduction.hpp"
#include "opvet/adapters/onnx/rules/resizing.hpp"
#include "opvet/adapters/onnx/rules/signal.hpp"
#include "opvet/adapters/onnx/rules/text.hpp"
#include "opvet/adapters/onnx/rules/vision.hpp"

namespace opvet::onnx::detail {

/// Null if `op` is in none of these families.
inline const Rule* FindComputeRule(std::string_view op) {
  for (const Rule* rule :
       {FindIn(compute::kActivationRules, op), FindIn(compute::kAttentionRules, op),
        FindIn(compute::kConvolutionRules, op), FindIn(compute::kGeneratorRules, op),
        FindIn(compute::kIndexingRules, op), FindIn(compute::kLinearAlgebraRules, op),
        FindIn(compute::kNormalizationRules, op), FindIn(compute::kPoolingRules, op),
        FindIn(compute::kQuantizationRules, op), FindIn(compute::kRecurrentRules, op),
        FindIn(compute::kReductionRules, op), FindIn(compute::kResizingRules, op),
        FindIn(compute::kSignalRules, op), FindIn(compute::kTextRules, op),
        FindIn(compute::kVisionRules, op)}) {
    if (rule != nullptr) return rule;
  }
  return nullptr;
}

}  // namespace opvet::onnx::detail
