// Reads one graph and, recursively, the subgraphs in its nodes' arguments.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "opvet/adapters/torch_export/argument_reader.hpp"
#include "opvet/graph/graph.hpp"
#include "opvet/opsets/aten/catalog.hpp"

namespace opvet::detail::pt2 {

using Names = std::unordered_set<std::string_view>;

inline ValueSpec NonTensor(DType dtype = DType::kUnknown) {
  ValueSpec spec(dtype, Shape{});
  spec.kind = ValueKind::kOther;
  return spec;
}

/// Names a literal input that the signature does not. It cannot clash with a PyTorch name.
inline std::string LiteralName(size_t index) { return Format("literal {}", {index}); }

class GraphReader {
 public:
  /// An argument may name one of the stored `constants` directly, if it is an object.
  GraphReader(const Field& field, const Names& constants, Graph* graph, int depth = 0)
      : field_(field), constants_(constants), graph_(*graph), depth_(depth) {}

  /// A literal input has no name in the graph, so each takes the next of `literal_names`.
  void Read(const std::vector<std::string>& literal_names = {}) {
    ReadDeclarations();
    for (const Field& input : field_["inputs"].Items()) ReadInput(input, literal_names);
    for (const Field& node : field_["nodes"].Items()) ReadNode(node);
    const Field outputs = field_["outputs"];
    for (const Field& output : outputs.Items()) ReadOutput(output);
    const Field is_single = field_["is_single_tensor_return"];
    if (!is_single.is_null() && is_single.Boolean() && graph_.outputs().size() != 1) {
      outputs.Refuse(code::kWrongOutputCount, "1, as `is_single_tensor_return` is true");
    }
  }

  /// The literal inputs, as they are written.
  const std::vector<std::string>& literal_inputs() const { return literal_inputs_; }

 private:
  struct Declaration {
    uint32_t kind;
    ValueSpec spec;
    Dim integer = {};
  };

  void ReadDeclarations() {
    for (const auto& [name, meta] : field_["tensor_values"].Members()) {
      declared_[name] = {kTensorItem, ReadTensorMeta(meta.Of("value", name)).spec};
    }
    for (const auto& [name, value] : field_["sym_int_values"].Members()) {
      declared_[name] = {kIntItem, NonTensor(DType::kInt64), ReadSymInt(value.Of("value", name))};
    }
    ReadSymbols(field_["sym_bool_values"], "as_bool", {kBoolItem, NonTensor(DType::kBool)});
    if (const Field floats = field_["sym_float_values"]; !floats.is_absent()) {
      ReadSymbols(floats, "as_float", {kFloatItem, NonTensor(DType::kFloat64)});
    }
    if (const Field objects = field_["custom_obj_values"]; !objects.is_absent()) {
      for (const auto& [name, object] : objects.Members()) {
        object.Of("value", name)["class_fqn"].String();
        declared_[name] = {kObjectItem, NonTensor()};
      }
    }
  }

  void ReadSymbols(const Field& table, std::string_view literal, const Declaration& declaration) {
    for (const auto& [name, symbol] : table.Members()) {
      const auto [tag, value] = symbol.Of("value", name).Choice();
      if (tag == "as_expr") {
        value["expr_str"].Name();
      } else if (tag == literal) {
        ArgumentReader::ReadSingle(symbol.Of("value", name));
      } else {
        value.RejectChoice(Format("`as_expr` or `{}`", {literal}));
      }
      declared_[name] = declaration;
    }
  }

  const Declaration* Find(std::string_view name) const {
    const auto found = declared_.find(name);
    return found == declared_.end() ? nullptr : &found->second;
  }

  /// Unknown unless the value is declared with the same kind that it is used as.
  ValueSpec SpecOf(const RawArg::Item& value) const {
    const Declaration* declaration = Find(value.name);
    return declaration != nullptr && declaration->kind == value.kind ? declaration->spec
                                                                     : ValueSpec();
  }

  void ReadInput(const Field& field, const std::vector<std::string>& literal_names) {
    const RawArg::Item input = ArgumentReader::ReadSingle(field);
    if (!input.name.empty()) return graph_.AddInput(std::string(input.name), SpecOf(input));
    const size_t index = literal_inputs_.size();
    graph_.AddInput(index < literal_names.size() ? literal_names[index] : LiteralName(index),
                    NonTensor());
    literal_inputs_.push_back(input.ToString());
  }

  void ReadOutput(const Field& field) {
    const RawArg::Item output = ArgumentReader::ReadSingle(field);
    std::string name = output.ToString();
    if (output.name.empty() && literal_outputs_.insert(name).second) {
      graph_.AddConstant(name, NonTensor());
    }
    graph_.AddOutput(name);
  }

  void ReadNode(const Field& field) {
    Node& node = graph_.AddNode("", "", {}, {});
    for (const Field& output : field["outputs"].Items()) {
      for (const RawArg::Item& item : ArgumentReader::Read(output).items) {
        node.outputs.push_back(std::string(item.name));
        if (!item.name.empty()) graph_.Declare(node.outputs.back(), SpecOf(item));
      }
    }
    if (const Field name = field["name"]; !name.is_null()) node.name = name.String();
    if (node.name.empty() && !node.outputs.empty()) node.name = node.outputs[0];
    SetTarget(field["target"].Name(), field.state().release, &node);
    for (const auto& [key, value] : field["metadata"].Members()) {
      node.metadata.Set(key, value.String());
    }
    ReadArguments(field["inputs"], &node);
  }

  void ReadArguments(const Field& inputs, Node* node) {
    const bool has_names = node->kind == kOperatorNode;
    ArgumentList unnamed;
    for (const Field& input : inputs.Items()) {
      const std::string_view name = input["name"].String();
      Argument argument = Resolve(ArgumentReader::Read(input["arg"]), node);
      constexpr int64_t kPositional = 1;
      const Field kind = input["kind"];
      argument.is_positional = !kind.is_null() && kind.Integer() == kPositional;
      if (!has_names) {
        unnamed.list.push_back(std::move(argument));
      } else if (node->attrs.contains(name) && argument.graph != name) {
        inputs.state().faults.Merge(Fail(code::kDuplicateAttribute, name, "is given twice")
                                        .WithRole("attribute")
                                        .WithNode(node->name)
                                        .WithOp(node->op));
      } else {
        node->attrs.Set(name, std::move(argument));
      }
    }
    if (!has_names) node->attrs.Set(ArgumentList::kAttrName, std::move(unnamed));
  }

  /// Adds the values that an argument names to the node's inputs, and its graph as a subgraph.
  Argument Resolve(const RawArg& written, Node* node) const {
    Argument argument;
    argument.is_list = written.is_list;
    if (written.is_nested) argument.kinds = kNestedItem;
    if (written.graph) {
      argument.kinds = kGraphItem;
      argument.graph = (*written.graph)["name"].Name();
      ReadSubgraph((*written.graph)["graph"], &node->AddSubgraph(argument.graph));
    }
    for (const RawArg::Item& item : written.items) {
      Argument::Item& resolved = argument.items.emplace_back();
      const Declaration* declaration = item.name.empty() ? nullptr : Find(item.name);
      const bool is_stored =
          item.kind == kObjectItem && declaration == nullptr && constants_.count(item.name) > 0;
      if (item.name.empty() || is_stored) {
        argument.kinds |= item.kind;
        resolved.integer = IntegerOf(item.literal);
        continue;
      }
      // The declaration decides the kind: PyTorch writes a list of mixed values as one of tensors.
      if (declaration != nullptr) {
        argument.kinds |= declaration->kind;
        resolved.integer = declaration->integer;
      }
      resolved.input = static_cast<uint32_t>(node->inputs.size());
      node->inputs.push_back(std::string(item.name));
    }
    return argument;
  }

  static Dim IntegerOf(const Field::Json* literal) {
    if (literal == nullptr) return {};
    if (literal->is_boolean()) return literal->get<bool>() ? 1 : 0;
    const bool fits = literal->is_number_unsigned() ? InRange<int64_t>(literal->get<uint64_t>())
                                                    : literal->is_number_integer();
    return fits ? Dim(literal->get<int64_t>()) : Dim();
  }

  void ReadSubgraph(const Field& field, Graph* subgraph) const {
    if (depth_ < kMaxNesting) return GraphReader(field, constants_, subgraph, depth_ + 1).Read();
    field.state().malformed.Merge(
        Fail(code::kLimitExceeded, "", "subgraphs nest more than {} deep", {kMaxNesting}));
  }

  Field field_;
  const Names& constants_;
  Graph& graph_;
  int depth_;
  std::unordered_map<std::string_view, Declaration> declared_;
  std::vector<std::string> literal_inputs_;
  std::unordered_set<std::string> literal_outputs_;
};

}  // namespace opvet::detail::pt2
