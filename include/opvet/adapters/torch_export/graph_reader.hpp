// Reads one graph and, recursively, the subgraphs in its nodes' arguments.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "opvet/adapters/torch_export/call_builder.hpp"
#include "opvet/adapters/torch_export/declarations.hpp"
#include "opvet/adapters/torch_export/declared_call.hpp"
#include "opvet/adapters/torch_export/strides.hpp"
#include "opvet/graph/graph.hpp"

namespace opvet::detail::pt2 {

/// Names a literal input that the signature does not. It cannot clash with a PyTorch name.
inline std::string LiteralName(size_t index) { return Format("literal {}", {index}); }

/// What all the graphs of a program share.
struct ProgramContext {
  /// Inference cannot tell which values share memory, so one write to integers may change any
  /// range.
  void MarkRanges() {
    for (Node* range : ranges) {
      if (writes_indices) range->attrs.Set(ops::kMayChange, true);
    }
  }

  Symbols& symbols;
  Names constants;  ///< an argument may name one of these directly, if it is an object
  const OpRegistry& operators;
  std::unordered_map<std::string_view, Target> targets = {};
  std::vector<Node*> ranges = {};
  bool writes_indices = false;
};

class GraphReader {
 public:
  GraphReader(const Field& field, ProgramContext* context, Graph* graph, int depth = 0,
              bool is_autocast = false)
      : field_(field),
        context_(*context),
        graph_(*graph),
        declared_(field, &context->symbols),
        depth_(depth),
        is_autocast_(is_autocast) {}

  /// A literal input has no name in the graph, so each takes the next of `literal_names`.
  void Read(const std::vector<std::string>& literal_names = {}) {
    for (const Field& input : field_["inputs"].Items()) ReadInput(input, literal_names);
    for (const Field& node : field_["nodes"].Items()) ReadNode(node);
    const Field outputs = field_["outputs"];
    for (const Field& output : outputs.Items()) {
      const RawArg::Item item = ArgumentReader::ReadSingle(output);
      graph_.AddOutput(item.name.empty() ? AddLiteral(item) : std::string(item.name));
    }
    declared_.CheckUnused();
    const Field is_single = field_["is_single_tensor_return"];
    if (!is_single.is_null() && is_single.Boolean() && graph_.outputs().size() != 1) {
      outputs.Refuse(code::kWrongOutputCount, "1, as `is_single_tensor_return` is true");
    }
  }

  /// The literal inputs, as they are written.
  const std::vector<std::string>& literal_inputs() const { return literal_inputs_; }

 private:
  void ReadInput(const Field& field, const std::vector<std::string>& literal_names) {
    const RawArg::Item input = ArgumentReader::ReadSingle(field);
    if (Declarations::Entry* entry = declared_.Find(input.name))
      entry->is_program_input = depth_ == 0;
    if (!input.name.empty()) return graph_.AddInput(input.name, declared_.SpecOf(input));
    const size_t index = literal_inputs_.size();
    graph_.AddInput(index < literal_names.size() ? literal_names[index] : LiteralName(index),
                    NonTensor());
    literal_inputs_.push_back(input.ToString());
  }

  /// A literal that stands where a value could is a constant, named as it is written.
  std::string AddLiteral(const RawArg::Item& item) {
    std::string name = item.ToString();
    if (!literals_.insert(name).second) return name;
    ValueSpec spec = NumberSpec(item.kind);
    if (item.kind == ItemKind::kFloat) {
      spec.constant = Constant::OfReals({item.number.real()});
    } else if (item.is_number() && item.number.To<int64_t>()) {
      spec.constant = Constant::OfIntegers({*item.number.To<int64_t>()});
    }
    graph_.AddConstant(name, std::move(spec));
    return name;
  }

  /// The name of the value that an item is; empty for a literal, and for a stored object.
  std::string_view ValueName(const RawArg::Item& item) {
    const bool is_stored = item.kind == ItemKind::kObject && declared_.Find(item.name) == nullptr &&
                           context_.constants.count(item.name) > 0;
    return is_stored ? "" : item.name;
  }

  std::string InputName(const RawArg::Item& item) {
    const bool is_literal = item.name.empty() && item.kind != ItemKind::kNone;
    return is_literal ? AddLiteral(item) : std::string(ValueName(item));
  }

  void ReadNode(const Field& field) {
    Node& node = graph_.AddNode();
    for (const Field& output : field["outputs"].Items()) {
      for (const RawArg::Item& item : ArgumentReader::Read(output).items) {
        node.outputs.push_back(std::string(item.name));
        if (!item.name.empty()) graph_.Declare(item.name, declared_.SpecOf(item));
      }
    }
    if (const Field name = field["name"]; !name.is_null()) node.name = name.String();
    if (node.name.empty() && !node.outputs.empty()) node.name = node.outputs[0];
    node.version = field.state().release;
    const std::string_view text = field["target"].Name();
    const Target& target = context_.targets.try_emplace(text, text, node.version).first->second;
    node.domain = target.domain;
    node.op = target.op;
    node.kind = target.kind;
    for (const auto& [key, value] : field["metadata"].Members()) {
      node.metadata.Set(key, value.String());
    }
    const std::vector<NamedArg> arguments = ReadArguments(field["inputs"]);
    NoteWrites(target, arguments);
    if (target.known != nullptr && target.op.rfind("arange", 0) == 0)
      context_.ranges.push_back(&node);
    if (target.known != nullptr) return BuildCall(target, arguments, &node);
    if (target.kind != ops::kOperatorNode) return BuildList(arguments, &node);
    if (!context_.operators.Has(node.domain, node.op, node.version))
      return BuildCustomCall(arguments, &node);
    const auto name_of = [this](const RawArg::Item& item) { return InputName(item); };
    BuildDeclaredCall(**context_.operators.Find(node.domain, node.op, node.version), arguments,
                      name_of, &node);
  }

  std::vector<NamedArg> ReadArguments(const Field& inputs) {
    constexpr int64_t kPositional = 1;
    std::vector<NamedArg> arguments;
    for (const Field& input : inputs.Items()) {
      const Field kind = input["kind"];
      arguments.push_back({input["name"].String(), ArgumentReader::Read(input["arg"]),
                           !kind.is_null() && kind.Integer() == kPositional});
      // The declaration decides the kind: PyTorch writes a list of mixed values as one of tensors.
      for (RawArg::Item& item : arguments.back().value.items) {
        const Declarations::Entry* entry = item.name.empty() ? nullptr : declared_.Find(item.name);
        if (entry != nullptr) item.kind = entry->kind;
      }
    }
    return arguments;
  }

  /// An operator without a signature may write to any of its arguments.
  void NoteWrites(const Target& target, const std::vector<NamedArg>& arguments) {
    const auto note = [this](const RawArg& written) {
      for (const RawArg::Item& item : written.items) {
        const Declarations::Entry* entry = declared_.Find(item.name);
        context_.writes_indices |= entry != nullptr && kIndexTypes.contains(entry->dtype);
      }
    };
    for (const NamedArg& argument : arguments) {
      if (target.known == nullptr && target.kind == ops::kOperatorNode) note(argument.value);
      for (const ops::Parameter& parameter : target.parameters) {
        if (parameter.name == argument.name && parameter.is_written()) note(argument.value);
      }
    }
  }

  /// A call of an operator whose signature is known.
  void BuildCall(const Target& target, const std::vector<NamedArg>& arguments, Node* node) {
    const CallBuilder::NameOf name_of = [this](const RawArg::Item& item) {
      return InputName(item);
    };
    Report faults = CallBuilder(target, name_of, node).Build(arguments);
    if (is_autocast_) node->attrs.Set(ops::kAutocast, true);
    if (depth_ == 0 && node->op == "_assert_scalar" && !node->inputs.empty()) {
      graph_.AddGuard(declared_.TruthOf(node->inputs[0]));
    }
    const Declarations::Entry* first =
        node->inputs.empty() ? nullptr : declared_.Find(node->inputs[0]);
    if (first != nullptr && !first->device.empty() && first->device != "cpu") {
      node->attrs.Set(ops::kDevice, first->device);
    }
    if (first != nullptr && target.domain == "aten")
      faults.Merge(CheckStrides(target, *first, *node));
    if (faults.empty() || ops::Catalog::Get().CannotJudge(*node)) return;
    field_.state().faults.Merge(std::move(faults).WithNode(node->name).WithOp(node->op));
  }

  Report CheckStrides(const Target& target, const Declarations::Entry& self, const Node& node) {
    if ((node.op == "view" || node.op == "view_as" || node.op == "_unsafe_view") &&
        !node.outputs.empty()) {
      return CheckView(self.name, declared_.PlacingOf(self.name),
                       declared_.PlacingOf(node.outputs[0]).sizes);
    }
    if (target.known->base != "as_strided" || !self.is_program_input) return {};
    const std::optional<IntList> sizes = node.attrs.Find<IntList>("size");
    const std::optional<IntList> strides = node.attrs.Find<IntList>("stride");
    if (!sizes || !strides) return {};
    return CheckWithinStorage(self.name, declared_.PlacingOf(self.name),
                              {*sizes, *strides, node.attrs.GetOr("storage_offset", int64_t{0})});
  }

  /// Without a signature, the values are the inputs in their order, and the literals attributes.
  void BuildCustomCall(const std::vector<NamedArg>& arguments, Node* node) {
    for (const auto& [name, value, is_positional] : arguments) {
      const size_t count = node->inputs.size();
      for (const RawArg::Item& item : value.items) {
        if (!ValueName(item).empty()) node->inputs.push_back(std::string(item.name));
      }
      if (value.graph) {
        ReadSubgraph(*value.graph, is_autocast_, node);
      } else if (node->inputs.size() == count && !value.is_none()) {
        node->attrs.Set(name, ToAttribute(value, 0));
      }
    }
  }

  /// A call of a higher-order operator or a Python function.
  void BuildList(const std::vector<NamedArg>& arguments, Node* node) {
    // Both take the device's type, a dtype, and whether autocast is enabled.
    const auto is_off = [](const RawArg& flag) {
      return flag.is_single() && flag.items[0].ToString() == "False";
    };
    const bool enables = arguments.size() < 3 || !is_off(arguments[2].value);
    if (node->op == "torch.amp.autocast_mode._enter_autocast" && enables) is_autocast_ = true;
    const bool is_autocast = is_autocast_ || (node->op == "wrap_with_autocast" && enables);

    ops::ArgumentList list;
    for (const NamedArg& argument : arguments) {
      const RawArg& value = argument.value;
      list.list.push_back({value.graph ? ReadSubgraph(*value.graph, is_autocast, node) : "",
                           node->inputs.size(), value.items.size(), value.is_list});
      for (const RawArg::Item& item : value.items) {
        // A subgraph may take a tensor or a symbol for a literal, so nothing is known of that.
        const bool is_folded = node->kind != ops::kHigherOrderNode;
        node->inputs.push_back(is_folded ? InputName(item) : std::string(ValueName(item)));
      }
    }
    node->attrs.Set(ops::ArgumentList::kAttrName, std::move(list));
  }

  /// Returns its name.
  std::string ReadSubgraph(const Field& field, bool is_autocast, Node* node) {
    const std::string_view name = field["name"].Name();
    Graph& subgraph = node->AddSubgraph(name);
    if (depth_ < kMaxNesting) {
      GraphReader(field["graph"], &context_, &subgraph, depth_ + 1, is_autocast).Read();
    } else {
      field.state().malformed.Merge(
          Fail(code::kLimitExceeded, "", "subgraphs nest more than {} deep", {kMaxNesting}));
    }
    return std::string(name);
  }

  Field field_;
  ProgramContext& context_;
  Graph& graph_;
  Declarations declared_;
  int depth_;
  bool is_autocast_;
  std::vector<std::string> literal_inputs_;
  std::unordered_set<std::string> literals_;
};

}  // namespace opvet::detail::pt2
