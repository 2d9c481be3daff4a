// The two adapters that read JSON.
#include "opvet/adapters/json.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "fuzz.hpp"
#include "operands.hpp"
#include "opvet/adapters/torch_export.hpp"
#include "opvet/compatibility.hpp"
#include "opvet/testing.hpp"

namespace opvet {
namespace {

using fuzz::CheckReport;
using fuzz::Require;

OpAttrChecker Pool() {
  OpAttrChecker pool("pool");
  pool.AddAttrChecker<std::vector<int>>("kernel").GreaterThan(0).Alias("ksize");
  pool.AddAttrChecker<float>("scale").SetDefault(1);
  pool.AddAttrChecker<DType>("dtype").SetDefault(DType::kFloat32);
  pool.AddAttrChecker<uint64_t>("seed").Optional();
  return pool;
}

void CheckAsAttributes(const nlohmann::json& json) {
  static const OpAttrChecker kPool = Pool();
  nlohmann::json attrs = json;
  if (CheckReport(kPool.Normalize(&attrs))) {
    Require(kPool.Validate(attrs).ok(), "normalized attributes are valid");
  } else {
    Require(attrs == json, "a failure leaves attributes as they were");
  }
}

void CheckAsModel(const nlohmann::json& json) {
  const Result<ModelDesc> model = ReadModelDesc(json);
  if (!CheckReport(model.report())) return;
  const std::string text = ToJson(*model);
  const Result<ModelDesc> again = ParseModelDesc(text);
  Require(again.ok() && *again == *model, "a description survives a round trip", text);
  std::vector<std::pair<std::string, TensorSpec>> inputs;
  for (const ModelEntry& input : model->inputs()) {
    if (!input.checks.empty()) return;  // a spec need not pass them: it is on the CPU, for one
    inputs.emplace_back(input.name, input.spec);
  }
  Require(model->ValidateInputs(inputs).ok(), "a description takes its own inputs", text);
}

void Json(std::string_view input) {
  const Result<nlohmann::json> json = detail::ParseJson(input);
  if (!CheckReport(json.report())) return;
  CheckAsAttributes(*json);
  CheckAsModel(*json);
  const Result<TensorSpec> spec = ReadTensorSpec(*json);
  if (CheckReport(spec.report())) fuzz::CheckShape(spec->shape);
}

void Registry(std::string_view input) {
  const Result<OpRegistry> registry = ParseRegistry(input);
  if (!CheckReport(registry.report())) return;
  const std::string text = ToJson(*registry);
  const Result<OpRegistry> again = ParseRegistry(text);
  Require(again.ok() && ToJson(*again) == text, "a registry survives a round trip", text);
  Require(CheckReport(CheckCompatible(*registry, *again)), "a registry is compatible with itself",
          text);
  const OpSchema* previous = nullptr;
  registry->ForEach([&](const std::string& /*domain*/, int64_t /*since*/, const OpSchema& op) {
    if (previous != nullptr) CheckReport(CheckCompatible(*previous, op));
    previous = &op;
  });
  // Generating is a hundred times slower than the rest.
  if (previous == nullptr || input.size() % 16 != 0) return;
  for (const OpCase& c : GenerateCases(*previous, {1, 8})) {
    if (c.code.empty())
      Require(previous->Validate(c.InputsByName(), c.attrs).ok(), "a valid case is valid",
              c.ToString());
  }
}

/// The model and the two configs, with a NUL between them.
void TorchExport(std::string_view input) {
  fuzz::Operands in(input);
  const auto payload_size = [](std::string_view path) {
    return path == "data/weights/weight_0" ? std::optional<uint64_t>(48) : std::nullopt;
  };
  const auto program = torch_export::ParseProgram({in.Text(), in.Text(), in.Text(), payload_size});
  if (!CheckReport(program.report())) return;
  Findings findings;
  if (!CheckReport(torch_export::ValidateProgram(*program, &findings))) return;
  for (const NamedValue& value : findings.values) fuzz::CheckShape(value.spec.shape);
}

}  // namespace
}  // namespace opvet

std::vector<fuzz::Target> fuzz::Targets() {
  return {
      {"json", opvet::Json}, {"registry", opvet::Registry}, {"torch_export", opvet::TorchExport}};
}
