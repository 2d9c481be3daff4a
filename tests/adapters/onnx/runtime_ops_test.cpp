#include "opvet/opsets/onnxruntime/runtime_ops.hpp"

#include <fmt/ranges.h>

#include <filesystem>
#include <fstream>
#include <iterator>
#include <map>
#include <set>

#include "support/onnx_text.hpp"

namespace onnx_runtime_ops_test {

using opvet::onnx::OnnxRuntimeOps;
using opvet::onnx::detail::kRuntimeOpRows;
using opvet::onnx::detail::OpRow;

/// Checks a graph that may use the domain com.microsoft.
opvet::Report Validate(const std::string& graph, opvet::Findings* findings = nullptr) {
  const auto model =
      support::FromText(R"(<ir_version: 8, opset_import: ["": 14, "com.microsoft": 1]>)" + graph);
  return opvet::onnx::ValidateModel(model, OnnxRuntimeOps(), findings);
}

TEST_CASE("every schema of ONNX Runtime's is well defined") {
  const opvet::OpRegistry ops = OnnxRuntimeOps();
  for (const OpRow& row : kRuntimeOpRows) {
    INFO(std::string(row.name));
    const auto schema = ops.Find(DomainOf(row), row.name, row.since);
    REQUIRE(schema.ok() == !row.is_deprecated);
    if (schema.ok()) CHECK(Outcome((*schema)->ValidateDefinition()) == "ok");
  }
}

TEST_CASE("ONNX Runtime's versions of a default-domain op end where ONNX's begin, or at opset 10") {
  const opvet::OpRegistry ops = OnnxRuntimeOps();
  const opvet::OpSchema* standard = *ops.Find("", "LayerNormalization", 17);
  CHECK(*ops.Find("", "LayerNormalization", 16) != standard);
  CHECK(!opvet::onnx::StandardOps().Has("", "LayerNormalization", 16));
  CHECK(ops.Find("", "ImageScaler", 10).report().ToString() ==
        "error[unknown-op]: op `ImageScaler` was retired in version 10\n"
        "  help: it was experimental");
}

TEST_CASE("an op without a rule has its signature checked, and counts as unchecked") {
  opvet::Findings findings;
  CHECK(Outcome(Validate(R"(g (float[4] x) => () {
    y = com.microsoft.Gelu(x)
    z = com.microsoft.Rfft(y)
  })",
                         &findings)) == "ok");
  CHECK(findings.unchecked.size() == 1);
  CHECK(findings.Find("y")->ToString() == "float32 [4]");
  CHECK(findings.Find("z")->ToString() == "float32 [...]");
  CHECK(Validate("g (float[4] x) => () { y = com.microsoft.Irfft(x) }").ToString() ==
        "error[missing-attribute]: node `#0` (Irfft): attribute `signal_ndim` is missing, expected "
        "an integer");
}

TEST_CASE("only the ops that ONNX Runtime leaves open take an undeclared attribute") {
  CHECK(Outcome(Validate(
            "g (float[4] x) => () { y = SimplifiedLayerNormalization <tag = 1> (x, x) }")) == "ok");
  CHECK(
      Validate("g (float[4] x) => () { y = com.microsoft.Gelu <tag = 1> (x) }").ToString() ==
      "error[unknown-attribute]: node `#0` (Gelu): attribute `tag` is not an attribute of this op\n"
      "  help: it takes no attributes");
}

TEST_CASE("ONNX Runtime's rules give conditions on dynamic sizes") {
  opvet::Findings findings;
  CHECK(Outcome(Validate(R"(g (int32[batch, seq] ids, float[99, 8] words, float[512, 8] positions,
                               float[8] gamma) => () {
    y, lengths = com.microsoft.EmbedLayerNormalization(ids, , words, positions, , gamma, gamma)
  })",
                         &findings)) == "ok");
  REQUIRE(findings.conditions.size() == 1);
  CHECK(findings.conditions[0].ToString() == "seq <= 512");
}

std::string OperatorTable() {
  std::map<std::pair<std::string_view, bool>, std::set<std::string>> names;
  for (const OpRow& row : kRuntimeOpRows) {
    const bool lacks_rule = opvet::onnx::detail::rules::runtime::FindRule(row) == nullptr;
    names[{DomainOf(row), lacks_rule}].insert(fmt::format("`{}`", row.name));
  }
  std::string table = "| Domain | Checked | Operators |\n|---|---|---|\n";
  for (const auto& [key, ops] : names) {
    table += fmt::format("| {} | {} | {} |\n",
                         key.first.empty() ? "The default" : fmt::format("`{}`", key.first),
                         key.second ? "Signature only" : "By a rule", fmt::join(ops, ", "));
  }
  return table;
}

TEST_CASE("docs/onnxruntime-operators.md says which operators have a rule") {
  const std::string table = OperatorTable();
  std::ifstream file(std::filesystem::path(__FILE__).parent_path() /
                     "../../../docs/onnxruntime-operators.md");
  const std::string page(std::istreambuf_iterator<char>(file), {});
  CHECK_MESSAGE(page.find(table) != std::string::npos, "the page's table should be:\n", table);
}

}  // namespace onnx_runtime_ops_test
