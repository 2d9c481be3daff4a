#include <string>

#include "opvet/opsets/onnx/standard_ops.hpp"
#include "opvet/testing.hpp"
#include "support/outcome.hpp"
#include "support/runtime_calls.hpp"

namespace generated_cases_test {

// `./dev bench cases` does this for every operator.
TEST_CASE("a rule's valid cases are found, however narrow") {
  const opvet::OpRegistry ops = opvet::onnx::StandardOps();
  for (const char* name : {"Conv", "Einsum", "Gather", "GRU", "Reshape", "Resize", "TopK"}) {
    const opvet::OpSchema& op = **ops.Find(name);
    const opvet::OpCases cases = opvet::GenerateCases(op, {1, 100});
    REQUIRE_MESSAGE(cases.size() == 100, Outcome(cases.report));
    for (const opvet::OpCase& c : cases) {
      const opvet::Report report = op.Validate(c.inputs, c.attrs).report();
      if (report.error_count() != (c.code.empty() ? 0U : 1U)) FAIL(c.ToString(), Outcome(report));
    }
  }
  CHECK(opvet::GenerateCases(**ops.Find("Reshape"))[0].inputs[1]->constant.is_known());
  CHECK(Outcome(opvet::GenerateCases(**ops.Find("Loop")).report) ==
        "error[no-valid-case]: Loop: attribute `body` is a `graph`, which cannot be generated");
}

TEST_CASE("where ONNX Runtime's verdict or result is another") {
  const opvet::TensorSpec x{opvet::DType::kFloat32, {1, 1, 8}};
  CHECK(Outcome(
            opvet::onnx::StandardOps().Find("Conv").OrThrow()->Validate({x, x}, {{"pads", {}}})) ==
        "[float32 [1, 1, 1]]\nwarning[wrong-length]: Conv: attribute `pads` is empty, which ONNX "
        "Runtime refuses\n  help: leave it out");
  support::CheckRuntimeCalls({
      {R"(LpPool-22 [1,4,11] <kernel_shape=[3],dilations=[5],auto_pad="SAME_UPPER">)",
       "float32 [1, 4, ?]"},
      {"DFT-20 [4,2]", "float32 [...]"},
      {"com.microsoft.SkipLayerNormalization-1 [2,4] [2,4] [4] <epsilon=-1.0>",
       "error[out-of-range]: `epsilon` is -1, expected >= 0"},
  });
}

}  // namespace generated_cases_test
