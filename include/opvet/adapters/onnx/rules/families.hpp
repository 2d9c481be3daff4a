// The rules of all operators, by family.
#pragma once

#include <string_view>

#include "opvet/adapters/onnx/rules/activation.hpp"
#include "opvet/adapters/onnx/rules/attention.hpp"
#include "opvet/adapters/onnx/rules/constants.hpp"
#include "opvet/adapters/onnx/rules/control_flow.hpp"
#include "opvet/adapters/onnx/rules/convolution.hpp"
#include "opvet/adapters/onnx/rules/elementwise.hpp"
#include "opvet/adapters/onnx/rules/generator.hpp"
#include "opvet/adapters/onnx/rules/indexing.hpp"
#include "opvet/adapters/onnx/rules/linear_algebra.hpp"
#include "opvet/adapters/onnx/rules/ml_features.hpp"
#include "opvet/adapters/onnx/rules/ml_models.hpp"
#include "opvet/adapters/onnx/rules/normalization.hpp"
#include "opvet/adapters/onnx/rules/pooling.hpp"
#include "opvet/adapters/onnx/rules/quantization.hpp"
#include "opvet/adapters/onnx/rules/recurrent.hpp"
#include "opvet/adapters/onnx/rules/reduction.hpp"
#include "opvet/adapters/onnx/rules/reshaping.hpp"
#include "opvet/adapters/onnx/rules/resizing.hpp"
#include "opvet/adapters/onnx/rules/sequences.hpp"
#include "opvet/adapters/onnx/rules/signal.hpp"
#include "opvet/adapters/onnx/rules/slicing.hpp"
#include "opvet/adapters/onnx/rules/text.hpp"
#include "opvet/adapters/onnx/rules/vision.hpp"

namespace opvet::onnx::detail::rules {

/// Null for an operator of which only the table's part is checked.
inline const Rule* FindRule(std::string_view op) {
  for (const Rule* rule : {FindIn(kActivationRules, op),    FindIn(kAttentionRules, op),
                           FindIn(kConstantRules, op),      FindIn(kControlFlowRules, op),
                           FindIn(kConvolutionRules, op),   FindIn(kElementwiseRules, op),
                           FindIn(kGeneratorRules, op),     FindIn(kIndexingRules, op),
                           FindIn(kLinearAlgebraRules, op), FindIn(kMlFeatureRules, op),
                           FindIn(kMlModelRules, op),       FindIn(kNormalizationRules, op),
                           FindIn(kPoolingRules, op),       FindIn(kQuantizationRules, op),
                           FindIn(kRecurrentRules, op),     FindIn(kReductionRules, op),
                           FindIn(kReshapingRules, op),     FindIn(kResizingRules, op),
                           FindIn(kSequenceRules, op),      FindIn(kSignalRules, op),
                           FindIn(kSlicingRules, op),       FindIn(kTextRules, op),
                           FindIn(kVisionRules, op)}) {
    if (rule != nullptr) return rule;
  }
  return nullptr;
}

}  // namespace opvet::onnx::detail::rules
