// The operators that move elements or work on each alone, control flow, sequences, and ai.onnx.ml.
#pragma once

#include <string_view>

#include "opvet/adapters/onnx/rules/constants.hpp"
#include "opvet/adapters/onnx/rules/control_flow.hpp"
#include "opvet/adapters/onnx/rules/elementwise.hpp"
#include "opvet/adapters/onnx/rules/ml_features.hpp"
#include "opvet/adapters/onnx/rules/ml_models.hpp"
#include "opvet/adapters/onnx/rules/reshaping.hpp"
#include "opvet/adapters/onnx/rules/sequences.hpp"
#include "opvet/adapters/onnx/rules/slicing.hpp"

namespace opvet::onnx::detail {

inline const Rule* FindStructureRule(std::string_view op) {
  for (const Rule* rule :
       {FindIn(structure::kConstantRules, op), FindIn(structure::kControlFlowRules, op),
        FindIn(structure::kElementwiseRules, op), FindIn(structure::kMlFeatureRules, op),
        FindIn(structure::kMlModelRules, op), FindIn(structure::kReshapingRules, op),
        FindIn(structure::kSequenceRules, op), FindIn(structure::kSlicingRules, op)}) {
    if (rule != nullptr) return rule;
  }
  return nullptr;
}

}  // namespace opvet::onnx::detail
