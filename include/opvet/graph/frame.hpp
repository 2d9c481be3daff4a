// One graph while it is verified: its placement, and what is known of its values so far.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "opvet/graph/dialect.hpp"
#include "opvet/graph/findings.hpp"
#include "opvet/graph/functions.hpp"
#include "opvet/graph/reconcile.hpp"
#include "opvet/graph/scope.hpp"
#include "opvet/graph/size_tracker.hpp"

namespace opvet::detail {

/// The sizes that one verification takes the inputs to have.
struct InputSizes {
  HeapVector<ValueSpec> inputs;        ///< empty for the graph's own
  const SizeValues* values = nullptr;  ///< that the caller gave to names
  bool judges_empty = false;
};

/// What all the walks of one verification share.
struct Verification {
  Verification(const DialectRules& dialect, const Graph& graph, const InputSizes& input_sizes,
               Findings* wanted)
      : rules(dialect),
        given(input_sizes),
        findings(wanted),
        functions(graph, &report),
        sizes(input_sizes.judges_empty) {}

  const DialectRules& rules;
  const InputSizes& given;
  Findings* findings;
  Report report;
  FunctionTable functions;
  SizeTracker sizes;
  size_t call_budget = 0;  ///< what is left for checking functions with new signatures
  bool is_too_deep = false;
  ValueSpec unknown;
};

class Frame;

/// A graph's place among those that enclose it or call it.
struct Placement {
  const Frame* parent = nullptr;
  std::string_view label = {};                 ///< of the subgraph or function
  Scope* outer = nullptr;                      ///< whose values it may use
  const AttributeMap* caller_attrs = nullptr;  ///< inside a function
  Runs runs = Runs::kAlways;
  int depth = 0;
  bool is_first_walk = true;  ///< false for a function's later signatures
};

class Frame {
 public:
  Frame(Verification* shared, const Graph& graph, const Placement& placement)
      : shared_(*shared), graph_(graph), place_(placement), scope_(graph, placement.outer) {}

  void CopyValues(std::vector<NamedValue>* values) {
    values->reserve(scope_.values().size());
    for (const ScopedValue& value : scope_.values()) {
      if (value.state == ScopedValue::kReady && !value.name.empty()) {
        values->push_back({std::string(value.name), SpecOf(value)});
        if (value.declared != nullptr)
          FillUnknownSizes(Labels(*value.declared), &values->back().spec.shape);
      }
    }
  }

 protected:
  const ValueSpec& SpecOf(const ScopedValue& value) const {
    return value.spec != nullptr ? *value.spec : shared_.unknown;
  }

  /// The declared names that are shown where nothing was inferred. An input's name is a claim,
  /// which is believed only if some node had no rule to tell better.
  Shape Labels(const ValueSpec& declared) const {
    return MapNamedSizes(ShapeView(declared.shape), [this](const Dim& size) {
      const Dim given =
          shared_.given.values != nullptr ? size.Substitute(*shared_.given.values) : size;
      const bool is_claim = given != size || shared_.sizes.bounds().Declares(size);
      return is_claim && shared_.findings->unchecked.empty() ? Dim() : given;
    });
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
    const Frame& parent = *place_.parent;
    const std::string path = (parent.node_ != nullptr ? parent.Label(parent.position_) + '/' : "") +
                             Shorten(place_.label, kMaxValueBytes) + '/';
    return path.size() < kMaxNameBytes / 2 ? path
                                           : ".../" + Shorten(place_.label, kMaxValueBytes) + '/';
  }

  OPVET_ALWAYS_INLINE void Blame(Report report) {
    if (OPVET_UNLIKELY(!report.empty())) Locate(std::move(report));
  }

  /// For a fault that does not depend on a function's arguments, and so is found on every walk.
  void BlameOnce(Report report) {
    if (place_.is_first_walk) Blame(std::move(report));
  }

  OPVET_COLD void Locate(Report report) {
    ReportEditor::ForEach(report, [](Diagnostic& d) {
      const bool is_value = d.role == "value" || d.role == "constant" ||
                            d.code == code::kUndefinedValue || d.code == code::kUseBeforeDefinition;
      if (is_value) d.value = d.subject;
    });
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
    for (const NamedValue& declaration : graph_.declarations()) Attach(declaration);
    for (const NamedValue& output : graph_.outputs()) Attach(output);
    for (size_t i = 0; i < graph_.inputs().size(); ++i) {
      const NamedValue& input = graph_.inputs()[i];
      if (place_.parent == nullptr) {
        const ValueSpec& spec = shared_.given.inputs.empty() ? input.spec : shared_.given.inputs[i];
        Blame(shared_.sizes.Declare(spec));
        DefineGiven(input.name, spec, "input", nullptr);
      } else {
        DefineGiven(input.name, *Trusted(input.spec), "input",
                    arguments != nullptr ? &(*arguments)[i] : nullptr);
      }
    }
    for (const NamedValue& constant : graph_.constants()) {
      DefineGiven(constant.name, constant.spec, "constant", nullptr);
    }
  }

  void Attach(const NamedValue& declaration) {
    ScopedValue* value = scope_.FindHere(declaration.name);
    if (value != nullptr && value->declared == nullptr && IsDeclared(declaration.spec)) {
      value->declared = &declaration.spec;
    }
  }

  static bool IsDeclared(const ValueSpec& spec) { return spec.kind != ValueKind::kUnknown; }

  /// As much of a declaration as inference may rely on.
  const ValueSpec* Trusted(const ValueSpec& declared) {
    const bool is_loose = shared_.rules.has_loose_names;
    if ((!is_loose && shared_.given.values == nullptr) || !HasNamedSize(declared)) return &declared;
    return scope_.Keep(MapNamedSizes(declared, [&](const Dim& size) {
      return is_loose ? Dim() : size.Substitute(*shared_.given.values);
    }));
  }

  void DefineGiven(const std::string& name, const ValueSpec& given, std::string_view role,
                   const Maybe<ValueSpec>* argument) {
    if (name.empty()) BlameOnce(Fail(code::kEmptyName, "", "the graph has an unnamed {}", {role}));
    const ValueSpec* spec = &given;
    if (argument != nullptr && *argument) {
      ValueSpec actual = **argument;
      Blame(Reconcile(name, given, given, TrustAt(place_.runs), &actual));
      spec = scope_.Keep(std::move(actual));
    } else if (!IsWellFormed(spec->shape)) {
      Blame(ExplainMalformed(name, spec->shape).WithRole(role));
      spec = nullptr;
    }
    ScopedValue& value = Define(spec, IsDeclared(given));
    if (argument != nullptr && !*argument) value.state = ScopedValue::kAbsent;
  }

  /// Exporters annotate a subgraph from one trace of it, and runtimes ignore those shapes; so only
  /// in the outermost graph is a wrong one an error, unless the dialect traces all graphs alike.
  void CheckDeclaration(std::string_view name, const ValueSpec& declared, ValueSpec* inferred) {
    const bool is_held = place_.depth == 0 || shared_.rules.has_traced_shapes;
    const Trust trust = TrustAt(is_held ? place_.runs : Runs::kMaybe);
    Blame(Reconcile(name, declared, *Trusted(declared), trust, inferred));
  }

  Trust TrustAt(Runs runs) const {
    const bool is_traced = shared_.rules.has_loose_names || shared_.rules.has_traced_shapes;
    return {runs == Runs::kAlways, is_traced, is_traced && shared_.given.values != nullptr};
  }

  /// Makes the next value ready.
  ScopedValue& Define(const ValueSpec* spec, bool is_declared) {
    ScopedValue& value = scope_.values()[next_value_++];
    value.spec = spec;
    value.state = ScopedValue::kReady;
    if (value.name.empty()) return value;
    if (value.declared != nullptr) {
      // Most declarations say just what was inferred, and then add nothing.
      const TensorSpec& inferred = SpecOf(value);
      if (inferred != *value.declared || SpecOf(value).kind != value.declared->kind) {
        ValueSpec merged = SpecOf(value);
        CheckDeclaration(value.name, *value.declared, &merged);
        value.spec = scope_.Keep(std::move(merged));
      }
    } else if (shared_.rules.needs_declarations && !is_declared && !value.is_repeat) {
      BlameOnce(Fail(code::kMissingMetadata, value.name,
                     "is not declared, but the dialect `{}` requires that", {shared_.rules.name})
                    .WithRole("value"));
    }
    if (OPVET_UNLIKELY(value.is_repeat)) {
      ScopedValue& first = *scope_.FindHere(value.name);
      first.spec = nullptr;  // its users may mean either
      BlameOnce(Fail(code::kDuplicateName, value.name,
                     first.producer == kNotFound ? "is already an input or a constant"
                                                 : "is already made by node `{}`",
                     {first.producer == kNotFound ? "" : Label(first.producer)})
                    .WithRole("value"));
    } else if (node_ != nullptr && scope_.IsVisibleOutside(value.name)) {
      BlameOnce(Fail(code::kDuplicateName, value.name, "is already a value of an enclosing graph")
                    .WithRole("value"));
    }
    return value;
  }

  /// What is known of a value that is read now; null if it is absent.
  const ValueSpec* Use(const std::string& name, std::string_view role) {
    const ScopedValue* value = scope_.FindBefore(name, next_value_);
    if (OPVET_LIKELY(value != nullptr && value->state == ScopedValue::kReady)) {
      return &SpecOf(*value);
    }
    if (value == nullptr) {
      BlameOnce(Fail(code::kUndefinedValue, name,
                     name.empty() ? "the graph has an unnamed output" : "is not defined")
                    .WithRole(role)
                    .WithHelp(HelpWithUndefined(name)));
      scope_.Add(name, kNotFound).state = ScopedValue::kUndefined;  // so that it is reported once
    } else if (value->state == ScopedValue::kLater) {
      Report report =
          Fail(code::kUseBeforeDefinition, name, "is used before it is defined").WithRole(role);
      if (value == scope_.FindHere(name)) {
        report.WithHelp(Format(value->producer == position_
                                   ? "it is this node's own output"
                                   : "node `{}` makes it, and must come first",
                               {Label(value->producer)}));
      }
      BlameOnce(std::move(report));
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

  Verification& shared_;
  const Graph& graph_;
  Placement place_;
  mutable Scope scope_;
  size_t next_value_ = 0;
  const Node* node_ = nullptr;  // the one being checked
  size_t position_ = 0;
};

}  // namespace opvet::detail
