// `CheckCalls` with ONNX Runtime's operators.
#pragma once

#include <initializer_list>

#include "opvet/opsets/onnxruntime/runtime_ops.hpp"
#include "support/onnx_calls.hpp"

namespace support {

inline void CheckRuntimeCalls(std::initializer_list<CallRow> rows) {
  const opvet::OpRegistry ops = opvet::onnx::OnnxRuntimeOps();
  CheckCalls(rows, &ops);
}

}  // namespace support
