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
#include "opvet/adapters/onnx/options.hpp"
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

inline const OpRegistry& OperatorsOf(const Runtime& runtime) {
  return runtime.operators != nullptr ? *runtime.operators : SharedStandardOps();
}

inline Report Verify(const Graph& graph, const ModelOptions& options, Findings* findings) {
  const Runtime& runtime = options.runtime;
  const OpRegistry& registry = OperatorsOf(runtime);
  const auto may_come_later = [&](const Node& node) {
    return runtime.may_be_later && !IsStandardDomain(node.domain) &&
           !registry.Has(node.domain, node.op, node.version);
  };
  Dialect dialect("onnx", &registry);
  dialect.LooseSizeNames().AllowRepeatedNodeNames(
      "Constant");  // which runtimes turn into initializers
  if (runtime.operators == nullptr || runtime.has_pure_rules) dialect.PureRules();
  dialect.LeaveUnchecked([&](const Node& node) {
    if (node.op.empty()) return true;  // already reported
    if (!IsKnownOpset(node.domain, node.version)) return true;
    if (!node.domain.empty()) return may_come_later(node);
    return IsExperimental(node.op) && !registry.Has("", node.op, node.version) &&
           !registry.Has("", node.op, 1);
  });
  if (runtime.may_be_later) {
    dialect.AddCheck([&](const Node& node) {
      if (!may_come_later(node) || !registry.HasDomain(node.domain)) return Report();
      return registry.Find(node.domain, node.op, node.version).report().AsWarnings();
    });
  }
  Report report = Verifier(std::move(dialect)).Verify(graph, options.sizes, findings);
  if (!report.ok()) HelpWithNewerAttributes(&report);
  return report;
}

/// The faults of what a model says of itself.
template <typename ModelProto>
Report CheckHeader(const ModelProto& model, const Runtime& runtime) {
  Report report = CheckVersions(model, runtime);
  if (model.ir_version() < 1)
    report.Merge(Fail(code::kMalformedModel, "", "the model has no `ir_version`"));
  // With a node, it is that node's domain which is missing.
  if (model.ir_version() >= 3 && model.opset_import().empty() && model.graph().node().empty()) {
    report.Merge(Fail(code::kMissingOpset, "", "the model has no `opset_import`"));
  }
  KeyedList<std::string_view> keys;
  for (const auto& entry : model.metadata_props()) {
    if (!keys.AddIsNew(entry.key()))
      report.Merge(Warn(code::kDuplicateName, entry.key(), "is given twice").WithRole("metadata"));
  }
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
  ModelOptions options;
  options.runtime.operators = &registry;
  const Report found = Verify(graph, options, &findings);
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

/// Reports every fault of a `ModelProto`. A node of a domain that the runtime lacks, or of an opset
/// newer than this library, is listed in `findings` as unchecked. No file is opened.
template <typename ModelProto>
Report ValidateModel(const ModelProto& model, const ModelOptions& options,
                     Findings* findings = nullptr) {
  if (findings != nullptr) *findings = {};
  if (!model.has_graph()) {
    return Fail(opvet::code::kMalformedModel, "",
                model.ByteSizeLong() == 0 ? "the model is empty" : "the model has no graph");
  }
  detail::Converter<std::decay_t<decltype(model.graph().node(0))>> converter(
      model.ir_version() > 0 ? model.ir_version() : detail::kNewestIrVersion,
      detail::OperatorsOf(options.runtime), options.runtime.sorts_nodes);
  Report& report = converter.report() = detail::CheckHeader(model, options.runtime);
  Graph graph;
  converter.AddModel(model, &graph);
  if (!converter.is_too_deep()) report.Merge(detail::Verify(graph, options, findings));
  for (const auto& [location, bytes] : converter.side_files().sizes()) {
    if (options.check_side_file) report.Merge(options.check_side_file(location, bytes));
  }
  return std::move(report);
}

/// The same by the specification, for any sizes or for given ones.
template <typename ModelProto>
Report ValidateModel(const ModelProto& model, Findings* findings = nullptr) {
  return ValidateModel(model, ModelOptions(), findings);
}
template <typename ModelProto>
Report ValidateModel(const ModelProto& model, const SizeOptions& sizes,
                     Findings* findings = nullptr) {
  return ValidateModel(model, ModelOptions{{}, sizes, {}}, findings);
}

/// The same by the schemas of `registry`: `StandardOps()`, with any ops added or narrowed.
template <typename ModelProto>
Report ValidateModel(const ModelProto& model, const OpRegistry& registry,
                     Findings* findings = nullptr) {
  ModelOptions options;
  options.runtime.operators = &registry;
  return ValidateModel(model, options, findings);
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
  detail::Converter<NodeProto> converter(detail::kNewestIrVersion, registry, /*sorts_nodes=*/false);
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
