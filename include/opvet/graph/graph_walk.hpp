// One walk over one graph. It recurses into subgraphs and functions, never along a chain of nodes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "opvet/graph/findings.hpp"
#include "opvet/graph/functions.hpp"
#include "opvet/graph/node_checker.hpp"
#include "opvet/graph/reconcile.hpp"
#include "opvet/graph/scope.hpp"

namespace opvet::detail {

/// What all the walks of one verification share.
struct Verification {
  Verification(const DialectRules& dialect, const Graph& graph, Findings* wanted)
      : rules(dialect), findings(wanted), functions(graph, &report) {}

  const DialectRules& rules;
  Findings* findings;
  Report report;
  FunctionTable functions;
  size_t call_budget = 0;  ///< how many more nodes of functions may be checked for a new signature
  bool is_too_deep = false;
  ValueSpec unknown;
};

/// Where a graph stands.
struct Placement {
  const class GraphWalk* parent = nullptr;
  std::string_view label = {};                 ///< of the subgraph or function
  Scope* outer = nullptr;                      ///< whose values it may use
  const AttributeMap* caller_attrs = nullptr;  ///< inside a function
  Runs runs = Runs::kAlways;
  int depth = 0;
  bool is_first_walk = true;  ///< false for a function's later signatures
};

class GraphWalk {
 public:
  GraphWalk(Verification* shared, const Graph& graph, const Placement& placement)
      : shared_(*shared), graph_(graph), place_(placement), scope_(graph, placement.outer) {}

  /// Gives the graph's outputs. `arguments` is null, or has one for each input.
  std::vector<ValueSpec> Run(const Arguments* arguments) {
    DefineValues(arguments);
    if (place_.is_first_walk) {
      for (const auto& check : shared_.rules.graph_checks) Blame(check(graph_));
    }
    HashIndex node_names;
    if (shared_.rules.needs_unique_node_names) node_names.Reserve(graph_.nodes().size());
    position_ = 0;
    for (const Node& node : graph_.nodes()) {
      node_ = &node;
      if (shared_.rules.needs_unique_node_names && !node.name.empty()) CheckNodeName(&node_names);
      CheckNode();
      ++position_;
    }
    node_ = nullptr;
    std::vector<ValueSpec> outputs;
    outputs.reserve(graph_.outputs().size());
    for (const NamedValue& output : graph_.outputs()) {
      const ValueSpec* spec = Use(output.name, "output");
      outputs.push_back(spec != nullptr ? *spec : ValueSpec());
      const ScopedValue* own = scope_.FindHere(output.name);
      if (own == nullptr || own->declared != &output.spec)
        Blame(Reconcile(output.name, output.spec, place_.runs, &outputs.back()));
    }
    return outputs;
  }

  /// Checks a function for any arguments, so that one that is never called is checked too.
  void CheckForAnyCall(uint32_t function) { static_cast<void>(Follow(AnySignature(function))); }

  void CopyValues(std::vector<NamedValue>* values) {
    values->reserve(scope_.values().size());
    for (const ScopedValue& value : scope_.values()) {
      if (value.state == ScopedValue::kReady && !value.name.empty())
        values->push_back({std::string(value.name), SpecOf(value)});
    }
  }

 private:
  const ValueSpec& SpecOf(const ScopedValue& value) const {
    return value.spec != nullptr ? *value.spec : shared_.unknown;
  }

  // Errors.

  /// A node's name; its path where that alone would not find it.
  OPVET_COLD std::string Label(size_t position) const {
    const std::string& name = graph_.nodes()[position].name;
    if (name.empty()) return Path() + '#' + std::to_string(position);
    return place_.caller_attrs != nullptr ? Path() + name : name;
  }

  std::string Path() const {
    if (place_.parent == nullptr) return "";
    const GraphWalk& parent = *place_.parent;
    const std::string path = (parent.node_ != nullptr ? parent.Label(parent.position_) + '/' : "") +
                             Shorten(place_.label, kMaxValueBytes) + '/';
    return path.size() < kMaxNameBytes / 2 ? path
                                           : ".../" + Shorten(place_.label, kMaxValueBytes) + '/';
  }

  OPVET_ALWAYS_INLINE void Blame(Report report) {
    if (OPVET_UNLIKELY(!report.empty())) Locate(std::move(report));
  }

  OPVET_COLD void Locate(Report report) {
    if (node_ != nullptr) {
      report.WithNode(Label(position_)).WithOp(node_->op);
    } else if (std::string path = Path(); !path.empty()) {
      path.pop_back();
      report.WithNode(path);
    }
    shared_.report.Merge(std::move(report));
  }

  // Values.

  /// Enters every name first, to tell a value that is defined too late from one that never is.
  void DefineValues(const Arguments* arguments) {
    for (const NamedValue& input : graph_.inputs()) scope_.Add(input.name, kNotFound);
    for (const NamedValue& constant : graph_.constants()) scope_.Add(constant.name, kNotFound);
    uint32_t position = 0;
    for (const Node& node : graph_.nodes()) {
      for (const std::string& name : node.outputs) scope_.Add(name, position);
      ++position;
    }
    for (const std::vector<NamedValue>* list : {&graph_.declarations(), &graph_.outputs()}) {
      for (const NamedValue& declaration : *list) {
        ScopedValue* value = scope_.FindHere(declaration.name);
        if (value != nullptr && value->declared == nullptr && IsDeclared(declaration.spec))
          value->declared = &declaration.spec;
      }
    }
    for (size_t i = 0; i < graph_.inputs().size(); ++i)
      DefineGiven(graph_.inputs()[i], "input", arguments != nullptr ? &(*arguments)[i] : nullptr);
    for (const NamedValue& constant : graph_.constants())
      DefineGiven(constant, "constant", nullptr);
  }

  static bool IsDeclared(const ValueSpec& spec) { return spec.kind != ValueKind::kUnknown; }

  void DefineGiven(const NamedValue& given, std::string_view role,
                   const std::optional<ValueSpec>* argument) {
    if (given.name.empty())
      Blame(Fault(code::kEmptyName, "", "the graph has an unnamed {}", {role}));
    const ValueSpec* spec = &given.spec;
    if (argument != nullptr && argument->has_value()) {
      ValueSpec actual = **argument;
      Blame(Reconcile(given.name, given.spec, place_.runs, &actual));
      spec = scope_.Keep(std::move(actual));
    } else if (!IsWellFormed(spec->shape)) {
      Blame(ExplainMalformed(given.name, spec->shape).WithRole(role));
      spec = nullptr;
    }
    ScopedValue& value = Define(spec, IsDeclared(given.spec));
    if (argument != nullptr && !argument->has_value()) value.state = ScopedValue::kAbsent;
  }

  /// Makes the next value ready.
  ScopedValue& Define(const ValueSpec* spec, bool is_declared) {
    ScopedValue& value = scope_.values()[next_value_++];
    value.spec = spec;
    value.state = ScopedValue::kReady;
    if (value.name.empty()) return value;
    if (value.declared != nullptr) {
      ValueSpec merged = SpecOf(value);
      Blame(Reconcile(value.name, *value.declared, place_.runs, &merged));
      value.spec = scope_.Keep(std::move(merged));
    } else if (shared_.rules.needs_declarations && !is_declared && !value.is_repeat) {
      Blame(Fault(code::kMissingMetadata, value.name,
                  "is not declared, but the dialect `{}` requires that", {shared_.rules.name})
                .WithRole("value"));
    }
    if (OPVET_UNLIKELY(value.is_repeat)) {
      ScopedValue& first = *scope_.FindHere(value.name);
      first.spec = nullptr;  // its users may mean either
      Blame(Fault(code::kDuplicateName, value.name,
                  first.producer == kNotFound ? "is already an input or a constant"
                                              : "is already made by node `{}`",
                  {first.producer == kNotFound ? "" : Label(first.producer)})
                .WithRole("value"));
    } else if (node_ != nullptr && scope_.IsVisibleOutside(value.name)) {
      Blame(Fault(code::kDuplicateName, value.name, "is already a value of an enclosing graph")
                .WithRole("value"));
    }
    return value;
  }

  /// What is known of a value that is read now; null if it is absent.
  const ValueSpec* Use(const std::string& name, std::string_view role) {
    const ScopedValue* value = scope_.Find(name);
    if (OPVET_LIKELY(value != nullptr && value->state == ScopedValue::kReady))
      return &SpecOf(*value);
    if (value == nullptr) {
      Blame(Fault(code::kUndefinedValue, name,
                  name.empty() ? "the graph has an unnamed output" : "is not defined")
                .WithRole(role)
                .WithHelp(HelpWithUndefined(name)));
      scope_.Add(name, kNotFound).state = ScopedValue::kUndefined;  // so that it is reported once
    } else if (value->state == ScopedValue::kLater) {
      Report report =
          Fault(code::kUseBeforeDefinition, name, "is used before it is defined").WithRole(role);
      if (value == scope_.FindHere(name))
        report.WithHelp(
            Format("node `{}` makes it, and must come first", {Label(value->producer)}));
      Blame(std::move(report));
    }
    return value != nullptr && value->state == ScopedValue::kAbsent ? nullptr : &shared_.unknown;
  }

  OPVET_COLD std::string HelpWithUndefined(std::string_view name) const {
    if (ReportEditor::IsFull(shared_.report)) return "";
    if (place_.parent != nullptr && place_.outer == nullptr &&
        place_.parent->scope_.Find(name) != nullptr) {
      return "the enclosing graph has it, but cannot be seen from here; pass it as an input";
    }
    return scope_.Suggest(name, next_value_);
  }

  // Nodes.

  void CheckNodeName(HashIndex* names) {
    const uint64_t hash = HashOf(node_->name);
    if (names->Find(hash, [this](uint32_t i) { return graph_.nodes()[i].name == node_->name; }) ==
        kNotFound) {
      names->Add(hash, position_);
    } else {
      Blame(Fault(code::kDuplicateName, node_->name, "is already the name of an earlier node"));
    }
  }

  void CheckNode() {
    const Node& node = *node_;
    InlineVector<const ValueSpec*, 16> inputs;
    for (const std::string& name : node.inputs)
      inputs.push_back(name.empty() ? nullptr : Use(name, "input"));
    const NodeChecker checker(shared_.rules, node);
    const uint32_t function = shared_.functions.Find(node.domain, node.op);
    Report report;
    NodeChecker::Verdict verdict;
    if (function == kNotFound)
      verdict = checker.FindSchema(ReportEditor::IsFull(shared_.report), &report);
    if (place_.is_first_walk) Blame(std::move(report.Merge(checker.Check(verdict.schema))));

    SpecList outputs;
    walked_subgraphs_.assign(node.subgraphs.size(), false);
    if (function != kNotFound) {
      CallFunction(function, inputs, &outputs);
    } else if (verdict.schema != nullptr) {
      ApplySchemaTo(*verdict.schema, inputs, &outputs);
    } else if (!verdict.is_refused && place_.is_first_walk) {
      NoteUnchecked();
    }
    for (size_t i = 0; i < node.subgraphs.size(); ++i) {
      if (!walked_subgraphs_[i])
        static_cast<void>(WalkSubgraph(node.subgraphs[i], nullptr, Runs::kMaybe));
    }
    for (size_t i = 0; i < node.outputs.size(); ++i) {
      if (i >= outputs.size()) {
        Define(nullptr, false);
      } else {
        // Along a chain most values are alike, and sharing one spec keeps memory small.
        const bool is_like_input =
            !inputs.empty() && inputs[0] != nullptr && SameValue(*inputs[0], outputs[i]);
        Define(is_like_input ? inputs[0] : scope_.Keep(std::move(outputs[i])), false);
      }
    }
  }

  void NoteUnchecked() {
    if (shared_.findings != nullptr)
      shared_.findings->unchecked.push_back({Label(position_), node_->domain, node_->op});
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

  void ApplySchemaTo(const OpSchema& schema, const InlineVector<const ValueSpec*, 16>& inputs,
                     SpecList* outputs) {
    Operands operands;
    for (const ValueSpec* input : inputs)
      operands.push_back(input != nullptr ? Operand(*input) : Operand());
    const SubgraphCheck check_subgraph = [this](std::string_view name, const SpecList& arguments,
                                                Runs runs) {
      return CheckSubgraph(name, arguments, runs);
    };
    AttributeMap storage;
    Blame(ApplySchema(schema, {operands, &node_->outputs, &check_subgraph, place_.runs},
                      ResolveAttrs(&storage), outputs));
  }

  // Subgraphs and functions.

  bool CanDescend() {
    if (place_.depth < kMaxNesting) return true;
    if (!std::exchange(shared_.is_too_deep, true)) {
      Blame(Fault(code::kLimitExceeded, "", "subgraphs and functions nest more than {} deep",
                  {kMaxNesting}));
    }
    return false;
  }

  std::optional<SpecList> CheckSubgraph(std::string_view name, const SpecList& inputs, Runs runs) {
    for (size_t i = 0; i < node_->subgraphs.size(); ++i) {
      const Node::Subgraph& subgraph = node_->subgraphs[i];
      if (subgraph.name != name || walked_subgraphs_[i]) continue;
      if (const size_t count = subgraph.graph->inputs().size(); count != inputs.size()) {
        Blame(Mismatch(code::kWrongInputCount, name, "has {2}, expected {1}",
                       {count, inputs.size(), Count(count, "input")})
                  .WithRole("subgraph"));
        return std::nullopt;
      }
      walked_subgraphs_[i] = true;
      const Arguments arguments(inputs.begin(), inputs.end());
      return WalkSubgraph(subgraph, &arguments, runs);
    }
    return std::nullopt;
  }

  std::optional<SpecList> WalkSubgraph(const Node::Subgraph& subgraph, const Arguments* arguments,
                                       Runs runs) {
    if (!CanDescend()) return std::nullopt;
    const Placement placement{this,
                              subgraph.name,
                              shared_.rules.has_closed_scopes ? nullptr : &scope_,
                              place_.caller_attrs,
                              runs == Runs::kMaybe ? runs : place_.runs,
                              place_.depth + 1,
                              place_.is_first_walk};
    SpecList outputs;
    for (ValueSpec& output : GraphWalk(&shared_, *subgraph.graph, placement).Run(arguments))
      outputs.push_back(std::move(output));
    return outputs;
  }

  CallSignature AnySignature(uint32_t index) const {
    const Function& function = *shared_.functions.entries()[index].function;
    CallSignature signature{
        index, Arguments(function.body.inputs().size(), ValueSpec()), {}, Runs::kMaybe};
    for (const auto& entry : function.attrs)
      signature.attrs.Set(entry.first, AttrValue::Borrow(AttrView::Deferred()));
    return signature;
  }

  void CallFunction(uint32_t index, const InlineVector<const ValueSpec*, 16>& inputs,
                    SpecList* outputs) {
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
    CallSignature signature{index, Arguments(body.inputs().size()), entry.function->attrs,
                            place_.runs};
    for (size_t i = 0; i < inputs.size(); ++i) {
      if (inputs[i] != nullptr) signature.arguments[i] = *inputs[i];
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
    if (entry.node_count >= shared_.call_budget && shared_.functions.Recall(signature) == nullptr) {
      signature = AnySignature(index);
      if (place_.is_first_walk) NoteUnchecked();
    }
    if (const std::vector<ValueSpec>* results = Follow(std::move(signature)))
      outputs->append(results->data(), node_->outputs.size());
  }

  /// The outputs of a function, checked once for each signature; null if they cannot be had.
  const std::vector<ValueSpec>* Follow(CallSignature signature) {
    FunctionTable::Entry& entry = shared_.functions.entries()[signature.function];
    if (entry.is_broken) return nullptr;
    if (const std::vector<ValueSpec>* outputs = shared_.functions.Recall(signature)) return outputs;
    if (!CanDescend()) return nullptr;
    shared_.call_budget -= (std::min)(shared_.call_budget, entry.node_count + 1);
    const Placement placement{this,
                              entry.function->name,
                              nullptr,
                              &signature.attrs,
                              signature.runs,
                              place_.depth + 1,
                              !std::exchange(entry.is_checked, true)};
    const size_t errors = shared_.report.error_count();
    std::vector<ValueSpec> outputs =
        GraphWalk(&shared_, entry.function->body, placement).Run(&signature.arguments);
    // A fault of the body itself would be found again for each signature.
    if (placement.is_first_walk && shared_.report.error_count() > errors) entry.is_broken = true;
    return &shared_.functions.Remember(std::move(signature), std::move(outputs));
  }

  Verification& shared_;
  const Graph& graph_;
  Placement place_;
  mutable Scope scope_;
  size_t next_value_ = 0;
  const Node* node_ = nullptr;  // the one being checked
  size_t position_ = 0;
  std::vector<bool> walked_subgraphs_;
};

}  // namespace opvet::detail
