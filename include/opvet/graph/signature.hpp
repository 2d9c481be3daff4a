// What each input and output of a program's graph stands for, and the state stored beside it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "opvet/ops/value_spec.hpp"

namespace opvet {

/// What an input of a program's graph stands for.
enum class InputKind : uint8_t {
  kUserInput,
  kParameter,
  kBuffer,
  kConstant,  ///< a tensor
  kObject,    ///< a constant of the host's own type
  kToken,     ///< orders side effects
};

/// What an output stands for. A mutation is the new value of its target.
enum class OutputKind : uint8_t {
  kUserOutput,
  kLoss,
  kToken,
  kParameterMutation,
  kBufferMutation,
  kUserInputMutation,
  kParameterGradient,
  kUserInputGradient,
};

/// An entry for each of a graph's inputs and outputs, in the graph's order.
struct ProgramSignature {
  struct Input {
    InputKind kind = InputKind::kUserInput;
    std::string name;           ///< of the graph's value
    std::string target = {};    ///< the name that it is stored under, if it is state
    bool is_persistent = true;  ///< false for a buffer that is no part of the weights
  };

  struct Output {
    OutputKind kind = OutputKind::kUserOutput;
    std::string name;
    /// What a mutation or gradient is of: an input's `target`, or a user input's `name`.
    std::string target = {};
  };

  std::vector<Input> inputs;
  std::vector<Output> outputs;
};

/// Parameters and buffers are the weights. Constants are kept apart, and may reuse their names.
enum class StoredAs : uint8_t { kParameter, kBuffer, kConstant };

/// One item of a program's state.
struct StoredValue {
  StoredAs kind = StoredAs::kParameter;
  std::string name;
  ValueSpec spec = {};
};

/// What `ValidateSignature` demands beyond the usual.
struct SignatureOptions {
  /// The inputs come as tokens, parameters, buffers, constants and objects, then user inputs.
  bool ordered_inputs = false;
};

}  // namespace opvet
