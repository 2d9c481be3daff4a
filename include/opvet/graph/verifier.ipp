#pragma once

#include <cstdint>

#include "opvet/graph/graph_walk.hpp"
#include "opvet/graph/verifier.hpp"

namespace opvet {

OPVET_INLINE Report Verifier::Verify(const Graph& graph, Findings* findings) const {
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

}  // namespace opvet
