// Verifies a whole graph for one choice of its inputs' sizes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "opvet/graph/graph_walk.hpp"

namespace opvet::detail {

class GraphPass {
 public:
  GraphPass(const DialectRules& rules, const Graph& graph) : rules_(rules), graph_(graph) {}

  /// `findings` may be null.
  Report Run(const InputSizes& sizes, Findings* findings) const {
    Report report = Walk(sizes, findings);
    if (OPVET_LIKELY(report.ok()) || !rules_.has_loose_names) return report;
    InputSizes loose = sizes;
    loose.judges_empty = true;
    return Loosen(&loose.inputs) ? Excuse(report, Walk(loose, nullptr)) : report;
  }

 private:
  // How much of `CostOf` may go into checking functions for particular arguments: this much, and a
  // multiple of the graph's own. Past that, a call with a new signature counts as unchecked.
  static constexpr size_t kCallBudget = 1'000'000;
  static constexpr size_t kCallBudgetFactor = 4;

  Report Walk(const InputSizes& sizes, Findings* findings) const {
    Findings found;
    Verification shared(rules_, graph_, sizes, findings != nullptr ? &found : nullptr);
    size_t node_count = 0;
    size_t cost = 0;
    if (const bool has_functions = !graph_.functions().empty();
        findings != nullptr || has_functions) {
      ForEachNode(graph_, [&](const Node& node) {
        ++node_count;
        if (has_functions) cost += CostOf(node);
      });
    }
    for (const FunctionTable::Entry& entry : shared.functions.entries()) {
      node_count += entry.node_count;
      cost += entry.cost;
    }
    shared.call_budget = kCallBudget + kCallBudgetFactor * cost;

    GraphWalk walk(&shared, graph_, {});
    static_cast<void>(walk.Run(nullptr));
    for (uint32_t i = 0; i < shared.functions.entries().size(); ++i) {
      if (!shared.functions.entries()[i].is_checked) walk.CheckForAnyCall(i);
    }
    if (findings != nullptr) {
      found.node_count = node_count;
      found.inputs.assign(graph_.inputs().begin(), graph_.inputs().end());
      found.conditions = shared.sizes.Finish();
      walk.CopyValues(&found.values);
      *findings = std::move(found);
    }
    return std::move(shared.report);
  }

  /// Lets each named size of the inputs be 0, and differ from others of its name. False if there is
  /// none.
  bool Loosen(HeapVector<ValueSpec>* inputs) const {
    if (inputs->empty()) {
      for (const NamedValue& input : graph_.inputs()) inputs->push_back(input.spec);
    }
    KeyedList<std::string> names;
    for (size_t i = 0; i < inputs->size(); ++i) {
      Shape& shape = (*inputs)[i].shape;
      for (int64_t axis = 0; axis < shape.rank(); ++axis) {
        if (!IsPlainName(shape[axis])) continue;
        const Interval bounds = BoundsOf(shape[axis]);
        std::string name(shape[axis].name());
        if (!names.AddIsNew(name)) name = Format("{}.shape[{}]", {graph_.inputs()[i].name, axis});
        shape[axis] = Dim::Bounded(name, bounds.low == 1 ? 0 : bounds.low, bounds.high);
      }
    }
    return !names.empty();
  }

  /// Makes a warning of each error that the graph does not have with looser names, and adds those
  /// that such an error hid.
  OPVET_COLD static Report Excuse(const Report& strict, const Report& loose) {
    if (ReportEditor::IsFull(loose)) return strict;
    const auto has_error_at = [](const Report& report, const Diagnostic& place) {
      for (const Diagnostic& d : report) {
        const bool is_there =
            d.node == place.node && (!d.node.empty() || d.subject == place.subject);
        if (is_there && d.severity == Severity::kError) return true;
      }
      return false;
    };
    Report report;
    for (Diagnostic d : strict) {
      if (d.severity == Severity::kError && !has_error_at(loose, d)) {
        d.severity = Severity::kWarning;
        d.code = code::kNoValidSize;
        d.help += d.help.empty() ? "" : "; ";
        d.help += "only a size of 0, or two values for one name, could pass";
      }
      report.Add(std::move(d));
    }
    if (report.error_count() == strict.error_count() - OmittedErrors(strict)) return strict;
    for (const Diagnostic& d : loose) {
      if (d.severity == Severity::kError && !has_error_at(strict, d)) report.Add(d);
    }
    return report;
  }

  static size_t OmittedErrors(const Report& report) {
    return report.error_count() > kMaxDiagnostics ? report.error_count() - kMaxDiagnostics : 0;
  }

  const DialectRules& rules_;
  const Graph& graph_;
};

}  // namespace opvet::detail
