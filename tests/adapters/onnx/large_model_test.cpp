// Models so large that quadratic work on them would look like a hang.
#include <cstddef>
#include <cstdint>
#include <string>

#include "support/onnx_text.hpp"

namespace onnx_large_model_test {

using opvet::onnx::ValidateModel;
using support::ModelOf;

TEST_CASE("each repeat of an input's name is counted") {
  constexpr size_t kRepeats = 100'000;
  // Inputs are indexed by name only if there is an initializer.
  onnx::ModelProto model = ModelOf("g (float x) => () <float w = {1.0}> { y = Add(x, w) }");
  for (size_t i = 0; i < kRepeats; ++i)
    *model.mutable_graph()->add_input() = model.graph().input(0);
  const opvet::Report report = ValidateModel(model);
  REQUIRE(report.error_count() == kRepeats);
  CHECK(report[0].ToString() ==
        "error[duplicate-name]: value `x` is already an input or a constant");
}

TEST_CASE("calls that differ only at the end of a long attribute each get their own result") {
  constexpr int kCalls = 4'000;
  constexpr int kLength = 40;
  onnx::ModelProto model = ModelOf(R"(g () => () { y = local.F <list = [0]> () }
      <domain: "local", opset_import: ["": 17]>
      F <list> () => (b) { b = Constant <value_ints: ints = @list> () })");
  onnx::NodeProto call = model.graph().node(0);
  auto& list = *call.mutable_attribute(0)->mutable_ints();
  list.Resize(kLength, 0);
  model.mutable_graph()->clear_node();
  for (int i = 0; i < kCalls; ++i) {
    list[kLength - 1] = i;
    call.set_output(0, "y" + std::to_string(i));
    *model.mutable_graph()->add_node() = call;
  }

  opvet::Findings findings;
  REQUIRE(ValidateModel(model, &findings).ToString() == "");
  int64_t right = 0;
  for (const opvet::NamedValue& value : findings.values) {
    const opvet::ShapeView elements = value.spec.constant.integers();
    if (elements.rank() == kLength && elements[kLength - 1] == right) ++right;
  }
  CHECK(right == kCalls);
}

}  // namespace onnx_large_model_test
