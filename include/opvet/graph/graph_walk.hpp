// One walk over one graph. It recurses into subgraphs and functions, never along a chain of nodes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "opvet/graph/frame.hpp"
#include "opvet/graph/node_checker.hpp"
#include "opvet/graph/repeats.hpp"

namespace opvet::detail {

class GraphWalk : public Frame {
 public:
  using Frame::Frame;

  /// Gives the graph's outputs. `arguments` is null, or has one for each input.
  Outputs Run(const Arguments* arguments) {
    DefineValues(arguments);
    if (place_.is_first_walk) {
      for (const auto& check : shared_.rules.graph_checks) Blame(check(graph_));
    }
    KeyedList<std::string_view> node_names;
    if (shared_.rules.needs_unique_node_names) node_names.Reserve(graph_.nodes().size());
    position_ = 0;

    for (const Node& node : graph_.nodes()) {
      node_ = &node;
      if (shared_.rules.needs_unique_node_names && !node.name.empty()) CheckNodeName(&node_names);
      CheckNode();
      ++position_;
    }
    node_ = nullptr;
    if (place_.parent == nullptr) {
      for (const Condition& guard : graph_.guards())
        Blame(shared_.sizes.AddGuard(guard, shared_.given.values));
    }
    Outputs outputs;
    outputs.reserve(graph_.outputs().size());
    for (const NamedValue& output : graph_.outputs()) {
      const ValueSpec* spec = Use(output.name, "output");
      outputs.push_back(spec != nullptr ? *spec : ValueSpec());
      const ScopedValue* own = scope_.FindHere(output.name);
      if (own == nullptr || own->declared != &output.spec) {
        CheckDeclaration(output.name, output.spec, &outputs.back());
      }
    }
    return outputs;
  }

  /// Checks a function for any arguments, so that one that is never called is checked too.
  void CheckForAnyCall(uint32_t function) { static_cast<void>(Follow(AnySignature(function))); }

 private:
  void CheckNodeName(KeyedList<std::string_view>* names) {
    if (shared_.rules.ops_with_any_names.Find(std::string_view(node_->op)) != nullptr ||
        names->AddIsNew(node_->name))
      return;
    BlameOnce(Fail(code::kDuplicateName, node_->name, "is already the name of an earlier node"));
  }

  void CheckNode() {
    const Node& node = *node_;
    InputSpecs inputs;
    for (const std::string& name : node.inputs) {
      inputs.push_back(name.empty() ? nullptr : Use(name, "input"));
    }
    if (OPVET_UNLIKELY(shared_.sizes.bounds().has_narrowed())) {
      for (const ValueSpec*& input : inputs) input = Narrowed(input);
    }
    const NodeChecker checker(shared_.rules, node);
    const uint32_t function = shared_.functions.Find(node.domain, node.op);
    Report report;
    const NodeChecker::Verdict verdict =
        checker.FindSchema(function != kNotFound, ReportEditor::IsFull(shared_.report), &report);
    if (place_.is_first_walk) Blame(std::move(report.Merge(checker.Check(verdict.schema))));

    FindSubgraphs(node, &subgraphs_);
    const bool may_repeat =
        verdict.schema != nullptr && subgraphs_.empty() && place_.caller_attrs == nullptr;
    Repeats::Slot* slot = may_repeat ? repeats_.SlotOf(*verdict.schema, node, inputs) : nullptr;
    if (const ValueSpec* output =
            slot != nullptr ? slot->Match(*verdict.schema, node, inputs) : nullptr) {
      Define(output, false);
      return;
    }

    SpecList outputs;
    if (function != kNotFound && !verdict.is_refused) {
      CallFunction(function, inputs, &outputs);
    } else if (verdict.schema != nullptr) {
      if (!ApplySchemaTo(*verdict.schema, inputs, &outputs)) slot = nullptr;
    } else if (!verdict.is_refused && place_.is_first_walk) {
      NoteUnchecked();
    }
    for (Subgraph& subgraph : subgraphs_) {
      if (subgraph.graph != nullptr)
        static_cast<void>(WalkSubgraph(&subgraph, nullptr, Runs::kMaybe));
    }
    for (size_t i = 0; i < node.outputs.size(); ++i) {
      if (i >= outputs.size()) {
        Define(nullptr, false);
      } else {
        // Along a chain most values are alike, and sharing one spec keeps memory small.
        const bool is_like_input =
            !inputs.empty() && inputs[0] != nullptr && *inputs[0] == outputs[i];
        const ValueSpec* output = is_like_input ? inputs[0] : scope_.Keep(std::move(outputs[i]));
        if (slot != nullptr) slot->Fill(*verdict.schema, node, inputs, output);
        Define(output, false);
      }
    }
  }

  /// `spec`, simplified by the conditions so far. It may be null.
  const ValueSpec* Narrowed(const ValueSpec* spec) {
    const auto narrow = [this](const Dim& size) { return shared_.sizes.bounds().Narrowed(size); };
    const auto changes = [&](const Dim& size) {
      const Dim narrowed = narrow(size);
      return !narrowed.is_named() || ExpressionOf(narrowed) != ExpressionOf(size);
    };
    return spec != nullptr && AnyNamedSize(*spec, changes)
               ? scope_.Keep(MapNamedSizes(*spec, narrow))
               : spec;
  }

  void NoteUnchecked() {
    if (shared_.findings != nullptr) {
      shared_.findings->unchecked.push_back({Label(position_), node_->domain, node_->op});
    }
  }

  /// The node's attributes, with each reference replaced by the caller's value.
  const AttributeMap& ResolveAttrs(AttributeMap* storage) const {
    if (place_.caller_attrs == nullptr) return node_->attrs;
    for (const auto& [name, value] : node_->attrs) {
      const AttrRef* reference = value.original<AttrRef>();
      storage->Set(
          name, AttrValue::Borrow(reference != nullptr ? place_.caller_attrs->View(reference->name)
                                                       : static_cast<const AttrView&>(value)));
    }
    return *storage;
  }

  /// Whether it was checked in full, and without a diagnostic.
  bool ApplySchemaTo(const OpSchema& schema, const InputSpecs& inputs, SpecList* outputs) {
    Operands operands;
    for (const ValueSpec* input : inputs) {
      operands.push_back(input != nullptr ? Operand(*input) : Operand());
    }
    const SubgraphCheck check_subgraph{
        this, [](void* walk, std::string_view name, const SpecList& arguments, Runs runs) {
          return static_cast<GraphWalk*>(walk)->CheckSubgraph(name, arguments, runs);
        }};
    NodeCall call{node_->inputs, node_->outputs, check_subgraph, place_.runs};
    AttributeMap storage;
    const AttributeMap& attrs = ResolveAttrs(&storage);
    Report report = schema.Apply({operands, nullptr, &call}, attrs, outputs);
    if (!call.is_complete && place_.is_first_walk) NoteUnchecked();
    const bool is_clean = call.is_complete && report.empty();
    if (OPVET_UNLIKELY(!ReportEditor::IsBlank(report)))
      Review(std::move(report), schema, inputs, attrs, call, outputs);
    return is_clean;
  }

  /// Records the node's conditions and its diagnostics.
  OPVET_NOINLINE void Review(Report report, const OpSchema& schema, const InputSpecs& inputs,
                             const AttributeMap& attrs, NodeCall call, SpecList* outputs) {
    const auto retry = [&](SizeMap map) {
      HeapVector<ValueSpec> specs;
      specs.reserve(inputs.size());
      Operands operands;
      for (const ValueSpec* input : inputs) {
        operands.push_back(
            input != nullptr ? Operand(specs.emplace_back(MapNamedSizes(*input, map))) : Operand());
      }
      SpecList unused;
      return schema.Apply({operands, nullptr, &call}, attrs, &unused);
    };
    const auto label = [this] { return Label(position_); };
    report = shared_.sizes.Review(
        std::move(report), {inputs, node_->op, label, retry, subgraphs_.empty(), place_.runs});
    if (!report.ok()) outputs->clear();
    // A rule's own conditions may simplify what it gave.
    for (ValueSpec& output : *outputs) {
      if (const ValueSpec* narrowed = Narrowed(&output); narrowed != &output) output = *narrowed;
    }
    Blame(std::move(report));
  }

  // Subgraphs and functions.

  bool CanDescend() {
    if (place_.depth < kMaxNesting && !shared_.is_too_deep) return true;
    if (!std::exchange(shared_.is_too_deep, true)) {
      Blame(Fail(code::kLimitExceeded, "", "subgraphs and functions nest more than {} deep",
                 {kMaxNesting}));
    }
    return false;
  }

  std::optional<SpecList> CheckSubgraph(std::string_view name, const SpecList& inputs, Runs runs) {
    for (Subgraph& subgraph : subgraphs_) {
      if (subgraph.name != name || subgraph.graph == nullptr) continue;
      if (const size_t count = subgraph.graph->inputs().size(); count != inputs.size()) {
        Blame(WrongCount(code::kWrongInputCount, "input", count, inputs.size(), name)
                  .WithRole("subgraph"));
        return std::nullopt;
      }

      Arguments arguments;
      for (const ValueSpec& input : inputs) arguments.emplace_back().emplace(input);
      return WalkSubgraph(&subgraph, &arguments, runs);
    }
    return std::nullopt;
  }

  std::optional<SpecList> WalkSubgraph(Subgraph* subgraph, const Arguments* arguments, Runs runs) {
    const Graph& graph = *std::exchange(subgraph->graph, nullptr);
    if (!CanDescend()) return std::nullopt;
    const Placement placement{this,
                              subgraph->name,
                              shared_.rules.has_closed_scopes ? nullptr : &scope_,
                              place_.caller_attrs,
                              runs == Runs::kMaybe ? runs : place_.runs,
                              place_.depth + 1,
                              place_.is_first_walk};
    SpecList outputs;
    for (ValueSpec& output : GraphWalk(&shared_, graph, placement).Run(arguments)) {
      outputs.push_back(std::move(output));
    }
    return outputs;
  }

  CallSignature AnySignature(uint32_t index) const {
    const Function& function = *shared_.functions.entries()[index].function;
    CallSignature signature{index, {}, {}, Runs::kMaybe};
    signature.arguments.resize(function.body.inputs().size(), Maybe<ValueSpec>(std::in_place));
    for (const auto& entry : function.attrs) {
      signature.attrs.Set(entry.name, AttrValue::Borrow(AttrView::Deferred()));
    }
    return signature;
  }

  void CallFunction(uint32_t index, const InputSpecs& inputs, SpecList* outputs) {
    const FunctionTable::Entry& entry = shared_.functions.entries()[index];
    const Graph& body = entry.function->body;
    if (inputs.size() > body.inputs().size()) {
      return Blame(WrongCount(code::kWrongInputCount, "input", inputs.size(),
                              Format("at most {}", {body.inputs().size()})));
    }
    if (node_->outputs.size() > body.outputs().size()) {
      return Blame(WrongCount(code::kWrongOutputCount, "output", node_->outputs.size(),
                              Format("at most {}", {body.outputs().size()})));
    }
    CallSignature signature{index, {}, entry.function->attrs, place_.runs};
    signature.arguments.resize(body.inputs().size());
    for (size_t i = 0; i < inputs.size(); ++i) {
      if (inputs[i] != nullptr) signature.arguments[i].emplace(*inputs[i]);
    }
    AttributeMap storage;
    for (const auto& [name, value] : ResolveAttrs(&storage)) {
      if (!entry.function->attrs.contains(name)) {
        Blame(Warn(code::kUnknownAttribute, name,
                   "is not an attribute of this function, and has no effect")
                  .WithRole("attribute"));
      } else if (value.kind() != AttrKind::kUnset) {
        signature.attrs.Set(name, value);
      }
    }
    // Calls that each double the signatures of the next would take exponential time.
    if (entry.cost >= shared_.call_budget && shared_.functions.Recall(signature) == nullptr) {
      signature = AnySignature(index);
      if (place_.is_first_walk) NoteUnchecked();
    }
    if (const Outputs* results = Follow(std::move(signature))) {
      for (size_t i = 0; i < node_->outputs.size(); ++i) outputs->push_back((*results)[i]);
    }
  }

  /// The outputs of a function, checked once for each signature; null if they cannot be had.
  const Outputs* Follow(CallSignature signature) {
    FunctionTable::Entry& entry = shared_.functions.entries()[signature.function];
    if (entry.is_recursive) return nullptr;
    if (const Outputs* outputs = shared_.functions.Recall(signature)) return outputs;
    if (!CanDescend()) return nullptr;
    shared_.call_budget -= (std::min)(shared_.call_budget, entry.cost);
    const Placement placement{this,
                              entry.function->name,
                              nullptr,
                              &signature.attrs,
                              signature.runs,
                              place_.depth + 1,
                              !std::exchange(entry.is_checked, true)};

    Outputs outputs =
        GraphWalk(&shared_, entry.function->body, placement).Run(&signature.arguments);
    return &shared_.functions.Remember(std::move(signature), std::move(outputs));
  }

  Repeats repeats_{shared_.rules.has_pure_rules ? graph_.nodes().size() : 0};
  Subgraphs subgraphs_;  // of the current node; null once walked
};

}  // namespace opvet::detail
