// The rules of all operators, by family.
#pragma once

#include <string_view>

#include "opvet/opsets/onnx/rules/activation.hpp"
#include "opvet/opsets/onnx/rules/attention.hpp"
#include "opvet/opsets/onnx/rules/constants.hpp"
#include "opvet/opsets/onnx/rules/control_flow.hpp"
#include "opvet/opsets/onnx/rules/convolution.hpp"
#include "opvet/opsets/onnx/rules/elementwise.hpp"
#include "opvet/opsets/onnx/rules/generator.hpp"
#include "opvet/opsets/onnx/rules/indexing.hpp"
#include "opvet/opsets/onnx/rules/linear_algebra.hpp"
#include "opvet/opsets/onnx/rules/ml_features.hpp"
#include "opvet/opsets/onnx/rules/ml_models.hpp"
#include "opvet/opsets/onnx/rules/normalization.hpp"
#include "opvet/opsets/onnx/rules/pooling.hpp"
#include "opvet/opsets/onnx/rules/quantization.hpp"
#include "opvet/opsets/onnx/rules/recurrent.hpp"
#include "opvet/opsets/onnx/rules/reduction.hpp"
#include "opvet/opsets/onnx/rules/reshaping.hpp"
#include "opvet/opsets/onnx/rules/resizing.hpp"
#include "opvet/opsets/onnx/rules/sequences.hpp"
#include "opvet/opsets/onnx/rules/signal.hpp"
#include "opvet/opsets/onnx/rules/slicing.hpp"
#include "opvet/opsets/onnx/rules/text.hpp"
#include "opvet/opsets/onnx/rules/vision.hpp"

namespace opvet::onnx::detail::rules {

/// Null if the operator has no rule, and is checked only against the table.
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
