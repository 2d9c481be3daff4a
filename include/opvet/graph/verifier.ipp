#pragma once

#include <utility>

#include "opvet/graph/given_sizes.hpp"
#include "opvet/graph/graph_pass.hpp"
#include "opvet/graph/size_search.hpp"
#include "opvet/graph/verifier.hpp"

namespace opvet {

OPVET_INLINE Report Verifier::Verify(const Graph& graph, Findings* findings) const {
  return detail::GraphPass(rules_, graph).Run({}, findings);
}

OPVET_INLINE Report Verifier::Verify(const Graph& graph, const SizeOptions& sizes,
                                     Findings* findings) const {
  if (sizes.sizes.empty() && sizes.inputs.empty()) return Verify(graph, findings);
  const detail::GivenSizes given(graph, sizes, rules_.has_loose_names);
  if (findings != nullptr) *findings = {};
  if (!given.mistakes().ok()) return given.mistakes();
  // What is wrong at any size comes first, as a declared size is not held to the given ones.
  Findings general;
  Report report = Verify(graph, &general);
  if (!report.Merge(given.misfits()).ok() || given.empty()) {
    if (findings != nullptr) *findings = std::move(general);
    return report;
  }

  const detail::GraphPass pass(rules_, graph);
  Findings found;
  report = pass.Run({given.Inputs(given.values()), &given.values()}, &found);
  if (report.ok()) report.Merge(detail::FindBroken(general.conditions, given));
  if (report.ok() && !given.ranges().empty()) {
    report.Merge(detail::SizeSearch(pass, given).Run(found.conditions));
  }
  if (findings != nullptr) *findings = std::move(found);
  return report;
}

}  // namespace opvet
