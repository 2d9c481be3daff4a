// Holds an ONNX model to the operators, the leniency and the limits of ONNX Runtime.
#pragma once

#include "opvet/adapters/onnx.hpp"
#include "opvet/opsets/onnxruntime/runtime_ops.hpp"

namespace opvet::onnx {

/// For `ModelOptions::runtime`.
inline Runtime OnnxRuntime() {
  static const OpRegistry kOperators = OnnxRuntimeOps();
  Runtime runtime;
  runtime.name = "ONNX Runtime 1.26";
  runtime.operators = &kOperators;
  runtime.has_pure_rules = true;
  runtime.sorts_nodes = true;
  runtime.ir_version = detail::kNewestRuntimeIrVersion;
  runtime.opsets = {{"", detail::kNewestRuntimeOpset},
                    {"ai.onnx.ml", detail::kNewestRuntimeMlOpset},
                    {"com.microsoft", 1},
                    {"com.microsoft.nchwc", 1}};
  return runtime;
}

}  // namespace opvet::onnx
