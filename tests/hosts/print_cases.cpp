// Prints generated cases as lines of JSON, for run_cases.py: print_cases onnx|aten COUNT
#include <iostream>
#include <optional>
#include <string>
#include <vector>

#include "opvet/adapters/json.hpp"
#include "opvet/graph.hpp"
#include "opvet/opsets/aten/catalog.hpp"
#include "opvet/opsets/onnxruntime/runtime_ops.hpp"
#include "opvet/testing.hpp"

namespace {

using Json = nlohmann::ordered_json;

/// False for a container or a number, which the runners do not make.
bool WriteSpec(const opvet::ValueSpec& spec, Json* json) {
  *json = {{"dtype", ToString(spec.dtype)}, {"shape", nullptr}};
  if (spec.shape.has_rank()) (*json)["shape"] = Json::array();
  for (const opvet::Dim& size : spec.shape)
    (*json)["shape"].push_back(size.is_known() ? Json(size.size()) : Json());
  if (const std::vector<double>* reals = spec.constant.reals()) (*json)["elements"] = *reals;
  if (const std::optional<opvet::IntList> ints = spec.constant.ToInts()) {
    (*json)["elements"] = std::vector<int64_t>(ints->begin(), ints->end());
  }
  return spec.kind == opvet::ValueKind::kTensor;
}

/// Whether a graph would count the call's node as unchecked, so that "valid" claims little.
bool IsUnchecked(const opvet::OpRegistry& ops, const std::string& op, const opvet::OpCase& c) {
  opvet::Graph graph;
  opvet::Node& node = graph.AddNode("node", op, {}, {});
  node.attrs = c.attrs;
  for (const auto& input : c.inputs) {
    node.inputs.push_back(input ? fmt::format("in{}", node.inputs.size()) : "");
    if (input) graph.AddInput(node.inputs[node.inputs.size() - 1], *input);
  }
  for (size_t i = 0; i < c.outputs.size(); ++i) node.outputs.push_back(fmt::format("out{}", i));
  opvet::Findings findings;
  static_cast<void>(opvet::Verifier(opvet::Dialect("case", &ops)).Verify(graph, &findings));
  return !findings.unchecked.empty();
}

void PrintCases(const std::string& domain, int64_t since, const opvet::OpSchema& schema,
                size_t count) {
  opvet::OpRegistry alone;
  alone.Add(schema).OrThrow();
  for (const opvet::OpCase& c : opvet::GenerateCases(schema, {1, count})) {
    if (c.code.empty() && IsUnchecked(alone, schema.name(), c)) continue;
    const opvet::Report report = schema.Validate(c.inputs, c.attrs).report();
    Json json = {{"domain", domain},
                 {"op", schema.name()},
                 {"since", since},
                 {"text", c.ToString()},
                 {"code", c.code},
                 {"subject", c.subject},
                 {"report", report.ToString()},
                 {"ports", c.ports}};
    json["inputs"] = json["outputs"] = Json::array();
    json["attrs"] = Json::object();
    bool has_only_tensors = true;
    for (const auto& input : c.inputs) {
      Json& entry = json["inputs"].emplace_back();
      if (input) has_only_tensors &= WriteSpec(*input, &entry);
    }
    for (const opvet::ValueSpec& output : c.outputs) {
      Json& entry = json["outputs"].emplace_back();
      if (!WriteSpec(output, &entry)) entry = nullptr;
    }
    for (const auto& [name, value] : c.attrs) {
      const bool is_real =
          value.kind() == opvet::AttrKind::kFloat || value.kind() == opvet::AttrKind::kDouble;
      const char* kind = is_real                                    ? "real"
                         : value.kind() == opvet::AttrKind::kString ? "string"
                         : value.kind() == opvet::AttrKind::kDType  ? "dtype"
                                                                    : "number";
      json["attrs"][name] = {{"kind", kind}, {"value", opvet::detail::WriteValue(value, nullptr)}};
    }
    json["required_outputs"] = 0;
    for (const opvet::PortInfo& port : schema.outputs()) {
      if (!port.optional) json["required_outputs"] = json["required_outputs"].get<int>() + 1;
    }
    if (has_only_tensors) std::cout << json.dump() << '\n';
  }
}

/// The newest version that ONNX Runtime has of each operator, its own included.
void PrintOnnx(size_t count) {
  const opvet::OpRegistry ops = opvet::onnx::OnnxRuntimeOps();
  ops.ForEach([&](const std::string& domain, int64_t since, const opvet::OpSchema& schema) {
    const auto newest =
        ops.Find(domain, schema.name(),
                 domain.empty() ? opvet::onnx::detail::kNewestRuntimeOpset : opvet::kLatestVersion);
    const bool is_loadable = domain.empty() || domain == "ai.onnx.ml" || domain == "com.microsoft";
    if (is_loadable && newest.ok() && *newest == &schema) PrintCases(domain, since, schema, count);
  });
}

/// Each operator that has a rule, as it is called on the CPU with numbers for its sizes.
void PrintAten(size_t count) {
  namespace aten = opvet::aten::detail;
  const aten::Catalog& catalog = aten::Catalog::Get();
  catalog.registry().ForEach([&](const std::string& domain, int64_t since, opvet::OpSchema schema) {
    if (domain != "aten" || aten::RuleOf(*catalog.Find(domain, schema.name())) == nullptr) return;
    schema.attrs().GetAttrChecker<int64_t>(aten::kSymbolCount).AtMost(0);
    schema.attrs().GetAttrChecker<bool>(aten::kAutocast).InEnum({false});
    schema.attrs().GetAttrChecker<std::string>(aten::kDevice).InEnum({"cpu"});
    PrintCases(domain, since, schema, count);
  });
}

}  // namespace

int main(int argc, char** argv) {
  const std::string set = argc > 1 ? argv[1] : "";
  if (argc != 3 || (set != "onnx" && set != "aten")) return 2;
  (set == "onnx" ? PrintOnnx : PrintAten)(std::stoul(argv[2]));
}
