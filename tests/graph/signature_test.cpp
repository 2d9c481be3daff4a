#include <string>
#include <utility>
#include <vector>

#include "opvet/graph/signature_check.hpp"
#include "support/outcome.hpp"

namespace opvet::signature_test {

const TensorSpec kMatrix{DType::kFloat32, {4, 3}};
const TensorSpec kScalar{DType::kFloat32, Shape{}};

/// One training step, with every kind of state.
struct Step {
  Step() {
    for (const char* name : {"w", "mean", "cache", "table", "x"}) graph.AddInput(name, kMatrix);
    graph.AddOutput("new_mean", kMatrix);
    graph.AddOutput("new_x", kMatrix);
    graph.AddOutput("loss", kScalar);
    graph.AddOutput("dw", kMatrix);
  }

  std::string Check(SignatureOptions options = {}) const {
    return Outcome(ValidateSignature(graph, signature, stored, options));
  }

  Graph graph;
  ProgramSignature signature{{{InputKind::kParameter, "w", "fc.weight"},
                              {InputKind::kBuffer, "mean", "bn.mean"},
                              {InputKind::kBuffer, "cache", "kv", false},
                              {InputKind::kConstant, "table", "lookup"},
                              {InputKind::kUserInput, "x"}},
                             {{OutputKind::kBufferMutation, "new_mean", "bn.mean"},
                              {OutputKind::kUserInputMutation, "new_x", "x"},
                              {OutputKind::kLoss, "loss"},
                              {OutputKind::kParameterGradient, "dw", "fc.weight"}}};
  std::vector<StoredValue> stored{{StoredAs::kParameter, "fc.weight", kMatrix},
                                  {StoredAs::kBuffer, "bn.mean", kMatrix},
                                  {StoredAs::kConstant, "kv", kMatrix},
                                  {StoredAs::kConstant, "lookup", kMatrix}};
};

TEST_CASE("A signature passes if nothing is certainly wrong") {
  Step step;
  CHECK(step.Check({/*ordered_inputs=*/true}) == "ok");
  step.stored[0].spec = TensorSpec{DType::kUnknown, {"n", 3}};
  step.stored[1].kind = StoredAs::kConstant;  // a persistent buffer may be kept there
  step.stored.push_back({StoredAs::kConstant, "fc.weight", kScalar});
  CHECK(step.Check() == "ok");
  CHECK(Outcome(ValidateSignature({}, {}, {})) == "ok");
}

TEST_CASE("A signature names the graph's inputs and outputs in order") {
  Step step;
  SUBCASE("one left out does not shift the blame to the rest") {
    step.signature.inputs.erase(step.signature.inputs.begin() + 2);
    CHECK(step.Check() ==
          "error[signature-mismatch]: input `cache` is in the graph, but not in the signature");
  }
  SUBCASE("one too many") {
    step.signature.inputs.push_back({InputKind::kUserInput, "x"});
    step.signature.outputs.insert(step.signature.outputs.begin(), {OutputKind::kToken, "token"});
    CHECK(step.Check() ==
          "error[signature-mismatch]: input `x` is in the signature, but not in the graph as many "
          "times\n"
          "error[signature-mismatch]: output `token` is in the signature, but not in the graph");
  }
  SUBCASE("two mutations swapped") {
    std::swap(step.signature.outputs[0], step.signature.outputs[1]);
    CHECK(step.Check() ==
          "error[signature-mismatch]: output `new_x` is at position 0 of the signature, where the "
          "graph has `new_mean`\n"
          "error[signature-mismatch]: output `new_mean` is at position 1 of the signature, where "
          "the graph has `new_x`");
  }
}

TEST_CASE("The order of kinds binds the outputs always, and the inputs on request") {
  Step step;
  step.signature.inputs[2] = {InputKind::kUserInput, "cache"};
  CHECK(step.Check() == "ok");
  CHECK(step.Check({/*ordered_inputs=*/true}) ==
        "error[signature-order]: user input `cache` comes before the constant `table`\n"
        "  help: inputs come as tokens, parameters, buffers, constants, then user inputs");
  step.signature.outputs[0].kind = OutputKind::kUserOutput;
  CHECK(step.Check() ==
        "error[signature-order]: user output `new_mean` comes before the mutation `new_x`\n"
        "  help: outputs come as tokens, mutations, user outputs, then gradients");
}

TEST_CASE("Each fault of state, mutations and gradients gives one error") {
  const std::pair<void (*)(Step&), const char*> cases[] = {
      {[](Step& s) { s.stored[0].kind = StoredAs::kConstant; },
       "error[not-stored]: parameter `fc.weight` is not among the stored weights"},
      {[](Step& s) { s.stored[0].kind = StoredAs::kBuffer; },
       "error[stored-mismatch]: parameter `fc.weight` is stored, but not as a parameter"},
      {[](Step& s) { s.stored[1].name = "other"; },
       "error[not-stored]: buffer `bn.mean` is not among the stored weights"},
      {[](Step& s) { s.stored[2].name = "other"; },
       "error[not-stored]: buffer `kv` is not among the stored constants"},
      {[](Step& s) { s.stored[2].kind = StoredAs::kBuffer; },
       "error[stored-mismatch]: buffer `kv` is not persistent, but is stored with the weights"},
      {[](Step& s) { s.stored[3].kind = StoredAs::kBuffer; },
       "error[not-stored]: constant `lookup` is not among the stored constants"},
      {[](Step& s) { s.stored[3].spec.dtype = DType::kInt8; },
       "error[stored-mismatch]: constant `lookup` is stored as int8 [4, 3], expected float32 [4, "
       "3] from the input `table`"},
      {[](Step& s) { s.signature.inputs[3].target.clear(); },
       "error[bad-target]: constant `table` does not say where it is stored"},
      {[](Step& s) { s.signature.inputs[3].kind = InputKind::kObject; },
       "error[wrong-value-kind]: object `table` is a tensor, expected a value that is no tensor"},
      {[](Step& s) { s.signature.outputs[0].target = "bn.maen"; },
       "error[bad-target]: target `bn.maen` of the mutation `new_mean` is not a buffer of the "
       "program\n"
       "  help: did you mean `bn.mean`?"},
      {[](Step& s) { s.signature.outputs[0].kind = OutputKind::kParameterMutation; },
       "error[bad-target]: target `bn.mean` of the mutation `new_mean` is not a parameter of the "
       "program"},
      {[](Step& s) { s.signature.outputs[1] = {OutputKind::kBufferMutation, "new_x", "bn.mean"}; },
       "error[bad-target]: target `bn.mean` has a second mutation, `new_x`"},
      {[](Step& s) { s.signature.outputs[3].kind = OutputKind::kUserInputGradient; },
       "error[bad-target]: target `fc.weight` of the gradient `dw` is not a user input of the "
       "program"},
      {[](Step& s) { s.graph.Declare("dw", kScalar); },
       "error[signature-mismatch]: gradient `dw` is float32 [], expected float32 [4, 3] from "
       "`fc.weight`"},
      {[](Step& s) { s.signature.outputs[2].kind = OutputKind::kUserOutput; },
       "error[signature-mismatch]: output `dw` is a gradient, but no output is the loss"},
      {[](Step& s) { s.signature.outputs[3].kind = OutputKind::kLoss; },
       "error[signature-mismatch]: output `dw` is a second loss, after `loss`"},
  };
  for (const auto& [spoil, expected] : cases) {
    Step step;
    spoil(step);
    CHECK(step.Check() == expected);
  }
}

}  // namespace opvet::signature_test
