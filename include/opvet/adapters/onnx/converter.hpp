// Turns ONNX's messages into a `Graph`, and reports the faults that a `Graph` cannot hold.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <type_traits>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "opvet/adapters/onnx/attribute_fields.hpp"
#include "opvet/adapters/onnx/function_nodes.hpp"
#include "opvet/adapters/onnx/newer_fields.hpp"
#include "opvet/adapters/onnx/node_order.hpp"
#include "opvet/adapters/onnx/opsets.hpp"
#include "opvet/adapters/onnx/sparse_tensors.hpp"
#include "opvet/adapters/onnx/tensors.hpp"
#include "opvet/adapters/onnx/type_reader.hpp"
#include "opvet/adapters/onnx/versions.hpp"
#include "opvet/adapters/onnx_attributes.hpp"
#include "opvet/graph/graph.hpp"
#include "opvet/graph/reconcile.hpp"
#include "opvet/opsets/onnx/op_table.hpp"

namespace opvet::onnx::detail {

OPVET_COLD inline Report NestedTooDeep() {
  return Fail(code::kLimitExceeded, "", "subgraphs nest more than {} deep", {kMaxNesting});
}

/// A subgraph may read the values around it, but not return one. Each that it does becomes its own
/// unknown constant, so that the verifier does not blame it again.
inline Report CheckOwnOutputs(Graph* graph) {
  std::unordered_set<std::string_view> foreign;
  for (const NamedValue& output : graph->outputs()) foreign.insert(output.name);
  for (const NamedValue& input : graph->inputs()) foreign.erase(input.name);
  for (const NamedValue& constant : graph->constants()) foreign.erase(constant.name);
  for (const Node& node : graph->nodes()) {
    for (const std::string& output : node.outputs) foreign.erase(output);
  }
  Report report;
  for (const NamedValue& output : graph->outputs()) {
    if (output.name.empty() || foreign.erase(output.name) == 0) continue;
    report.Merge(
        Fail(code::kUndefinedValue, output.name, "is not made in the subgraph that returns it")
            .WithHelp("pass a value from outside through an Identity node"));
    graph->AddConstant(output.name, {});
  }
  return report;
}

/// The graphs that it fills borrow from it and from the messages.
template <typename NodeProto>
class Converter {
 public:
  Converter(int64_t ir_version, const OpRegistry& registry, bool sorts_nodes)
      : ir_version_(ir_version),
        registry_(registry),
        sorts_nodes_(sorts_nodes),
        types_(ir_version > kNewestIrVersion) {}

  Opsets& opsets() { return model_opsets_; }
  Report& report() { return report_; }
  const SideFiles& side_files() const { return side_files_; }

  /// Whether a subgraph was left out, so that the rest cannot be judged.
  bool is_too_deep() const { return is_too_deep_; }

  template <typename ModelProto>
  void AddModel(const ModelProto& model, Graph* graph) {
    if (ir_version_ < 3) report_.Merge(model_opsets_.Import("", 1));  // before there were imports
    Import(model, &model_opsets_);
    AddGraph(model.graph(), graph);
    for (const auto& function : model.functions()) AddFunction(function, graph);
  }

  /// If it was moved, an unnamed node is named for its `position` in the file.
  void AddNode(const NodeProto& proto, Graph* graph, int position = -1) {
    Node& node = graph->AddNode();
    node.name = proto.name();
    if (position >= 0 && node.name.empty()) node.name = '#' + std::to_string(position);
    node.op = OpName(proto.op_type(), Overload(proto, kNodeOverloadField));
    node.inputs = ValueNames::Borrow(proto.input());
    node.outputs = ValueNames::Borrow(proto.output());
    const Place place{place_, &node, graph->nodes().size() - 1};
    place_ = &place;
    Report report;
    const std::string_view domain = CanonicalDomain(proto.domain());
    node.domain = domain;
    node.version = opsets_->VersionOf(domain, &report);
    if (node.op.empty()) report.Merge(Fail(code::kEmptyName, "", "has no `op_type`"));
    if (function_ != nullptr)
      report.Merge(CheckSameOp(registry_, node, model_opsets_.Find(domain).value_or(node.version)));
    if (OPVET_UNLIKELY(!sparse_inputs_.empty()) && IsStandardDomain(domain))
      report.Merge(CheckDenseInputs(node));
    Blame(std::move(report), "");
    for (const AttributeProto& attribute : proto.attribute()) {
      Blame(AddAttribute(attribute, &node), "attribute");
    }
    place_ = place.outer;
  }

 private:
  using AttributeProto = std::decay_t<decltype(std::declval<const NodeProto&>().attribute(0))>;
  using GraphProto = std::decay_t<decltype(std::declval<const AttributeProto&>().g())>;
  using TensorProto = std::decay_t<decltype(std::declval<const AttributeProto&>().t())>;

  /// The node being converted, and those whose subgraphs hold it.
  struct Place {
    const Place* outer;
    const Node* node;
    size_t position;
  };

  struct SharedTensor {
    const SharedTensor& key() const { return *this; }
    bool operator==(const SharedTensor& other) const { return AreAlike(*proto, *other.proto); }
    friend uint64_t HashOf(const SharedTensor& tensor) {
      return opvet::detail::HashOf(tensor.proto->raw_data()) + HashOfType(*tensor.proto);
    }

    const TensorProto* proto;
    AttrValue value;
  };

  bool is_newer() const { return ir_version_ > kNewestIrVersion; }

  static std::string OpName(const std::string& name, std::string_view overload) {
    return overload.empty() ? name : name + ':' + std::string(overload);
  }

  OPVET_ALWAYS_INLINE void Blame(Report report, std::string_view role) {
    if (OPVET_UNLIKELY(!report.empty())) Locate(std::move(report), role);
  }

  OPVET_COLD void Locate(Report report, std::string_view role) {
    if (place_ != nullptr) report.WithNode(Label(*place_)).WithOp(place_->node->op);
    report_.Merge(std::move(report.WithRole(role)));
  }

  /// A node's name, or else its path, as the verifier gives them.
  std::string Label(const Place& place) const {
    const std::string& name = place.node->name;
    if (!name.empty() && function_ == nullptr) return name;
    std::string path = function_ != nullptr ? function_->name + '/' : "";
    if (place.outer != nullptr) {
      path = Label(*place.outer) + '/';
      if (!place.outer->node->subgraphs.empty()) {
        path += place.outer->node->subgraphs.back().name + '/';
      }
    }
    return Shorten(path, kMaxNameBytes / 2) +
           (name.empty() ? '#' + std::to_string(place.position) : name);
  }

  template <typename Proto>
  void Import(const Proto& importer, Opsets* opsets) {
    for (const auto& opset : importer.opset_import()) {
      report_.Merge(opsets->Import(opset.domain(), opset.version()));
    }
  }

  Report CheckDenseInputs(const Node& node) const {
    for (const std::string& input : node.inputs) {
      if (function_ != nullptr || sparse_inputs_.Find(std::string_view(input)) == nullptr) continue;
      return Warn(code::kWrongValueKind, input, "is a sparse tensor, which no standard op takes")
          .WithRole("value");
    }
    return {};
  }

  // Graphs.

  template <typename Nodes>
  void AddNodes(const Nodes& nodes, Graph* graph) {
    if (!sorts_nodes_) {
      for (const NodeProto& node : nodes) AddNode(node, graph);
      return;
    }
    for (const int position : SortedNodes(nodes)) {
      const bool has_moved = static_cast<size_t>(position) != graph->nodes().size();
      AddNode(nodes[position], graph, has_moved ? position : -1);
    }
  }

  template <typename ValueInfoProto>
  ValueSpec SpecOf(const ValueInfoProto& value, std::string_view role) {
    ValueSpec spec;
    Blame(types_.Read(value.name(), value.type(), &spec), role);
    return spec;
  }

  void AddGraph(const GraphProto& proto, Graph* graph) {
    AddInputsAndConstants(proto, graph);
    AddNodes(proto.node(), graph);
    for (const auto& value : proto.value_info()) {
      graph->Declare(value.name(), SpecOf(value, "value"));
    }
    for (const auto& output : proto.output()) {
      graph->AddOutput(output.name(), SpecOf(output, "output"));
    }
    if (depth_ > 0) Blame(CheckOwnOutputs(graph), "output");
  }

  /// An initializer that is also an input of the model is only a default, since IR version 4.
  /// Before that, and in a subgraph, it is a constant that had to be listed.
  void AddInputsAndConstants(const GraphProto& proto, Graph* graph) {
    const bool is_main = depth_ == 0;
    const bool has_defaults = is_main && ir_version_ >= 4;
    const auto& inputs = proto.input();

    KeyedList<std::string_view> input_names;
    if (proto.initializer_size() + proto.sparse_initializer_size() > 0) {
      input_names.Reserve(static_cast<size_t>(inputs.size()));
      for (const auto& input : inputs) input_names.Add(input.name());
    }
    std::unordered_map<uint32_t, ValueSpec> initialized;  // by the position of the input
    const auto add = [&](const std::string& name, ValueSpec&& spec) {
      const uint32_t input = input_names.PositionOf(std::string_view(name));
      const bool is_input = input != kNotFound && initialized.try_emplace(input, spec).second;
      if (!is_input || !has_defaults) graph->AddConstant(name, std::move(spec));
    };
    for (const auto& tensor : proto.initializer()) {
      ValueSpec spec;
      Blame(ReadTensor(tensor.name(), tensor, is_newer(), &side_files_, &spec), "initializer");
      add(tensor.name(), std::move(spec));
    }
    for (const auto& tensor : proto.sparse_initializer()) {
      ValueSpec spec;
      Blame(ReadSparseTensor(tensor.values().name(), tensor, is_newer(), &side_files_, &spec),
            "initializer");
      add(tensor.values().name(), std::move(spec));
    }
    for (int i = 0; i < inputs.size(); ++i) {
      const std::string& name = inputs[i].name();
      ValueSpec spec = SpecOf(inputs[i], "input");
      if (const auto found = initialized.find(static_cast<uint32_t>(i));
          found != initialized.end()) {
        Blame(Reconcile(name, spec, spec, {}, &found->second), "");
        if (!has_defaults) continue;
      } else if (is_main && !is_newer() && !HasType(inputs[i].type())) {
        Blame(Fail(code::kMalformedModel, name, "has no type"), "input");
      } else if (is_main && inputs[i].type().has_sparse_tensor_type()) {
        sparse_inputs_.Add(name);
      }
      graph->AddInput(name, std::move(spec));
    }
  }

  template <typename TypeProto>
  static bool HasType(const TypeProto& type) {
    return type.has_tensor_type() ? type.tensor_type().elem_type() != 0
                                  : type.value_case() != TypeProto::VALUE_NOT_SET;
  }

  template <typename FunctionProto>
  void AddFunction(const FunctionProto& proto, Graph* graph) {
    Function& function =
        graph->AddFunction(std::string(CanonicalDomain(proto.domain())),
                           OpName(proto.name(), Overload(proto, kFunctionOverloadField)));
    if (proto.name().empty()) {
      Blame(Fail(code::kEmptyName, "", "the model has an unnamed function"), "");
    }
    if (IsStandardDomain(function.domain)) {
      Blame(Warn(code::kMalformedModel, function.name,
                 "is in a domain of ONNX's own, where runtimes look for no function")
                .WithHelp("give it a domain of its own"),
            "function");
    }
    const auto declare = [&](const std::string& name, AttrValue value) {
      if (function.attrs.contains(name)) {
        Blame(Fail(code::kDuplicateAttribute, name, "is declared twice by the function `{}`",
                   {function.name}),
              "attribute");
      }
      function.attrs.Set(name, std::move(value));
    };
    for (const std::string& name : proto.attribute()) declare(name, std::nullopt);
    for (const AttributeProto* attribute : Defaults(proto, &parsed_defaults_)) {
      declare(attribute->name(), ValueOf(*attribute));
    }
    Opsets opsets(&model_opsets_);
    Import(proto, &opsets);
    opsets_ = &opsets;
    function_ = &function;
    for (const std::string& input : proto.input()) function.body.AddInput(input);
    AddNodes(proto.node(), &function.body);
    for (const std::string& output : proto.output()) function.body.AddOutput(output);
    function_ = nullptr;
    opsets_ = &model_opsets_;
  }

  // Attributes.

  Report AddAttribute(const AttributeProto& attribute, Node* node) {
    const std::string& name = attribute.name();
    if (name.empty()) return Fail(code::kEmptyName, "", "has an unnamed attribute");
    if (node->attrs.contains(name)) return Fail(code::kDuplicateAttribute, name, "is given twice");
    const bool is_reference = !attribute.ref_attr_name().empty();
    Report report = is_reference ? CheckReference(attribute) : CheckFields(attribute, ir_version_);
    if (!report.ok()) {
      node->attrs.Set(name, AttrValue::Borrow(AttrView::Deferred()));
    } else if (is_reference) {
      node->attrs.Set(name, AttrRef{attribute.ref_attr_name()});
      report = CheckReferenceType(registry_, *node, name, attribute.type());
    } else if (!attribute.has_g() && attribute.graphs().empty()) {
      node->attrs.Set(name, ValueOf(attribute));
    } else if (depth_ < kMaxNesting) {
      ++depth_;
      AddSubgraphs(attribute, node);
      --depth_;
    } else if (!std::exchange(is_too_deep_, true)) {
      report_.Merge(NestedTooDeep());
    }
    return report;
  }

  void AddSubgraphs(const AttributeProto& attribute, Node* node) {
    if (attribute.has_g()) return AddGraph(attribute.g(), &node->AddSubgraph(attribute.name()));
    std::vector<Graph> graphs;
    for (const GraphProto& proto : attribute.graphs()) AddGraph(proto, &graphs.emplace_back());
    node->attrs.Set(attribute.name(), std::move(graphs));
  }

  Report CheckReference(const AttributeProto& attribute) const {
    if (function_ != nullptr) return {};
    return Fail(code::kMalformedModel, attribute.name(),
                "refers to the attribute `{}` of a function, but is not in one",
                {attribute.ref_attr_name()});
  }

  /// Exporters write the same few small constants over and over, and each is read once.
  AttrValue ValueOf(const std::string& name, const TensorProto& proto) {
    const bool is_shared = IsSmallAndRaw(proto);
    if (const SharedTensor* found = is_shared ? tensors_.Find(SharedTensor{&proto, {}}) : nullptr) {
      return AttrValue::Borrow(found->value);
    }
    TensorAttr tensor;
    Report report = ReadTensor(name, proto, is_newer(), &side_files_, &tensor.spec);
    if (!is_shared || !report.ok()) {
      Blame(std::move(report), "attribute");
      return tensor;
    }
    return AttrValue::Borrow(tensors_.Add(SharedTensor{&proto, std::move(tensor)}).value);
  }

  AttrValue ValueOf(const AttributeProto& attribute) {
    if (attribute.has_t()) return ValueOf(attribute.name(), attribute.t());
    if (attribute.has_sparse_tensor()) {
      TensorAttr tensor;
      Blame(ReadSparseTensor(attribute.name(), attribute.sparse_tensor(), is_newer(), &side_files_,
                             &tensor.spec),
            "attribute");
      return tensor;
    }
    for (const TensorProto& element : attribute.tensors()) {
      ValueSpec unused;
      Blame(ReadTensor(attribute.name(), element, is_newer(), &side_files_, &unused), "attribute");
    }
    if (attribute.has_tp()) {
      TypeAttr type;
      Blame(types_.Read(attribute.name(), attribute.tp(), &type.spec), "attribute");
      return type;
    }
    // A graph that is a function's default has no node whose values it could see.
    return AttrValue::Borrow(attribute.has_g() ? AttrView::Deferred()
                                               : OnnxAttribute::View(attribute));
  }

  int64_t ir_version_;
  const OpRegistry& registry_;
  bool sorts_nodes_;
  TypeReader types_;
  Opsets model_opsets_;
  Opsets* opsets_ = &model_opsets_;
  const Function* function_ = nullptr;  // the one being converted
  const Place* place_ = nullptr;
  int depth_ = 0;
  bool is_too_deep_ = false;
  std::deque<AttributeProto> parsed_defaults_;
  KeyedList<SharedTensor> tensors_;
  KeyedList<std::string_view> sparse_inputs_;
  SideFiles side_files_;
  Report report_;
};

}  // namespace opvet::onnx::detail
