#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "opvet/graph/dialect.hpp"
#include "opvet/graph/findings.hpp"
#include "opvet/graph/graph.hpp"
#include "opvet/graph/graph_walk.hpp"

namespace opvet {

/// Checks a graph's structure, its dialect and each node's schema, carrying dtypes, shapes and
/// small constants forward. It takes linear time, and may be used from many threads at once.
class Verifier {
 public:
  /// The dialect's registry must outlive it.
  explicit Verifier(Dialect dialect) : rules_(std::move(dialect.rules_)) {}

  /// Reports every independent fault: the outputs of a node that failed are unknown, and so pass.
  /// `findings`, if given, gets the inferred specs and the nodes that there was no rule for.
  Report Verify(const Graph& graph, Findings* findings = nullptr) const {
    Findings found;
    detail::Verification shared(rules_, graph, findings != nullptr ? &found : nullptr);
    size_t node_count = 0;
    if (findings != nullptr || !graph.functions().empty()) {
      detail::ForEachNode(graph, [&](const Node& /*node*/) { ++node_count; });
    }
    for (const detail::FunctionTable::Entry& entry : shared.functions.entries()) {
      node_count += entry.node_count;
    }
    shared.call_budget = kCallBudget + kCallBudgetPerNode * node_count;

    detail::GraphWalk walk(&shared, graph, {});
    static_cast<void>(walk.Run(nullptr));
    for (uint32_t i = 0; i < shared.functions.entries().size(); ++i) {
      if (!shared.functions.entries()[i].is_checked) walk.CheckForAnyCall(i);
    }
    if (findings != nullptr) {
      found.node_count = node_count;
      walk.CopyValues(&found.values);
      *findings = std::move(found);
    }
    return std::move(shared.report);
  }

 private:
  // How many nodes of functions are checked for particular arguments. Past that, a call with a new
  // signature counts as unchecked.
  static constexpr size_t kCallBudget = 200'000;
  static constexpr size_t kCallBudgetPerNode = 4;

  detail::DialectRules rules_;
};

}  // namespace opvet
