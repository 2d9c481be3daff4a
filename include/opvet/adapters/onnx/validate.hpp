#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <unordered_set>
#include <utility>
#include <vector>

#include "opvet/adapters/onnx/converter.hpp"
#include "opvet/graph/functions.hpp"
#include "opvet/graph/verifier.hpp"
#include "opvet/opsets/onnx/standard_ops.hpp"

namespace opvet::onnx {
namespace detail {

inline const OpRegistry& SharedStandardOps() {
  static const OpRegistry kRegistry = StandardOps();
  return kRegistry;
}

/// True for the experimental ops of early ONNX releases, which old models use but no opset defines.
/// Requires a non-empty `op`.
inline bool IsExperimental(std::string_view op) {
  constexpr std::string_view kOps[] = {"ATen",
                                       "Affine",
                                       "ConstantFill",
                                       "Crop",
                                       "DynamicSlice",
                                       "GRUUnit",
                                       "GivenTensorFill",
                                       "ImageScaler",
                                       "ParametricSoftplus",
                                       "Scale",
                                       "ScaledTanh"};
  OPVET_UNROLL_TEXT
  for (const std::string_view known : kOps) {
    if (known.size() == op.size() && known[0] == op[0] && known == op) return true;
  }
  return false;
}

/// Adds a hint to each unknown-attribute error whose attribute exists in a later opset.
OPVET_COLD inline void HelpWithNewerAttributes(Report* report) {
  ReportEditor::ForEach(*report, [](Diagnostic& d) {
    if (d.code != code::kUnknownAttribute || d.severity != Severity::kError) return;
    for (const OpRow& row : kOpRows) {
      if (row.name != d.op || !HasAttribute(row, d.subject)) continue;
      d.help = Format("it was added in opset {}", {int{row.since}});
      return;
    }
  });
}

inline Report Verify(const Graph& graph, const OpRegistry& registry, const SizeOptions& sizes,
                     Findings* findings) {
  const bool are_standard = &registry == &SharedStandardOps();  // and so hold no rule of a user's
  Dialect dialect("onnx", &registry);
  dialect.LooseSizeNames();
  if (are_standard) dialect.PureRules();
  dialect.LeaveUnchecked([&registry](const Node& node) {
    if (node.op.empty()) return true;  // already reported
    if (!node.domain.empty()) return node.domain == kMlDomain && node.version > kNewestMlOpset;
    return node.version > kNewestOpset ||
           (IsExperimental(node.op) && !registry.Find("", node.op, node.version).ok());
  });
  Report report = Verifier(std::move(dialect)).Verify(graph, sizes, findings);
  if (!report.ok()) HelpWithNewerAttributes(&report);
  return report;
}

/// Adds a graph input for each outer value that the graph's only node, or its subgraphs, use.
inline void AddFreeValues(const std::vector<ValueSpec>& inputs, Graph* graph) {
  const Node& node = graph->nodes()[0];
  std::unordered_set<std::string_view> known = {""};
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (known.insert(node.inputs[i]).second) graph->AddInput(node.inputs[i], inputs[i]);
  }
  std::vector<std::string_view> used;
  ForEachNode(*graph, [&](const Node& inner) {
    used.insert(used.end(), inner.inputs.begin(), inner.inputs.end());
    known.insert(inner.outputs.begin(), inner.outputs.end());
  });
  for (const std::string_view name : used) {
    if (known.insert(name).second) graph->AddInput(std::string(name));
  }
}

inline Result<SpecList> VerifyNode(const Graph& graph, const OpRegistry& registry, Report report) {
  const Node& node = graph.nodes()[0];
  Findings findings;
  const Report found = Verify(graph, registry, {}, &findings);
  // One node declares no size dynamic; its conditions travel in the report, as a schema's do.
  for (const Diagnostic& diagnostic : found) {
    if (diagnostic.code != code::kFixedSize) report.Add(diagnostic);
  }
  if (!report.ok()) return report;
  for (const Condition& condition : findings.conditions)
    static_cast<void>(Require(condition, &report));
  SpecList outputs;
  size_t next = graph.inputs().size();
  for (const std::string& name : node.outputs) {
    outputs.push_back(name.empty() ? ValueSpec() : std::move(findings.values[next++].spec));
  }
  return {std::move(outputs), std::move(report)};
}

}  // namespace detail

/// Reports every fault of a `ModelProto`, by the schemas of `registry`: `StandardOps()`, with any
/// ops added or narrowed. A node of another domain, or of an opset newer than this library, is
/// listed in `findings` as unchecked. No file is opened.
template <typename ModelProto>
Report ValidateModel(const ModelProto& model, const OpRegistry& registry, const SizeOptions& sizes,
                     Findings* findings = nullptr) {
  using opvet::code::kMalformedModel;
  if (findings != nullptr) *findings = {};
  if (!model.has_graph()) {
    return Fail(kMalformedModel, "",
                model.ByteSizeLong() == 0 ? "the model is empty" : "the model has no graph");
  }
  const bool has_ir_version = model.ir_version() > 0;
  detail::Converter<std::decay_t<decltype(model.graph().node(0))>> converter(
      has_ir_version ? model.ir_version() : detail::kNewestIrVersion);
  Report& report = converter.report();
  if (!has_ir_version) report.Merge(Fail(kMalformedModel, "", "the model has no `ir_version`"));
  Graph graph;
  converter.AddModel(model, &graph);
  if (!converter.is_too_deep()) report.Merge(detail::Verify(graph, registry, sizes, findings));
  return std::move(report);
}

/// The same, by the standard operators, or for any sizes, or both.
template <typename ModelProto>
Report ValidateModel(const ModelProto& model, const SizeOptions& sizes,
                     Findings* findings = nullptr) {
  return ValidateModel(model, detail::SharedStandardOps(), sizes, findings);
}
template <typename ModelProto>
Report ValidateModel(const ModelProto& model, const OpRegistry& registry,
                     Findings* findings = nullptr) {
  return ValidateModel(model, registry, SizeOptions(), findings);
}
template <typename ModelProto>
Report ValidateModel(const ModelProto& model, Findings* findings = nullptr) {
  return ValidateModel(model, SizeOptions(), findings);
}

/// Checks one `NodeProto`, at version `opset` of its domain, and infers its outputs. `inputs` has a
/// spec for each input of the node; the spec of an omitted optional input is ignored. The outputs
/// are unknown if `registry` has no rule for the node.
template <typename NodeProto>
Result<SpecList> ValidateNode(const NodeProto& node, int64_t opset,
                              const std::vector<ValueSpec>& inputs, const OpRegistry& registry) {
  if (inputs.size() != static_cast<size_t>(node.input_size())) {
    return Mismatch(opvet::code::kBadArgument, "inputs",
                    "has {2}, expected {1}, one for each input of the node",
                    {inputs.size(), node.input_size(), detail::Count(inputs.size(), "element")});
  }
  detail::Converter<NodeProto> converter(detail::kNewestIrVersion);
  converter.opsets().AllowAnyDomain();
  converter.report().Merge(converter.opsets().Import(node.domain(), opset));
  Graph graph;
  converter.AddNode(node, &graph);
  if (converter.is_too_deep()) return std::move(converter.report());
  detail::AddFreeValues(inputs, &graph);
  return detail::VerifyNode(graph, registry, std::move(converter.report()));
}

/// The same, by the standard operators.
template <typename NodeProto>
Result<SpecList> ValidateNode(const NodeProto& node, int64_t opset,
                              const std::vector<ValueSpec>& inputs) {
  return ValidateNode(node, opset, inputs, detail::SharedStandardOps());
}

}  // namespace opvet::onnx
