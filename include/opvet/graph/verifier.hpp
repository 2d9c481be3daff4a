#pragma once

#include <cstddef>
#include <utility>

#include "opvet/graph/dialect.hpp"
#include "opvet/graph/findings.hpp"
#include "opvet/graph/graph.hpp"

namespace opvet {

/// Checks a graph's structure, its dialect and each node's schema, carrying dtypes, shapes and
/// small constants forward. It takes linear time, and may be used from many threads at once.
class Verifier {
 public:
  /// The dialect's registry must outlive it.
  explicit Verifier(Dialect dialect) : rules_(std::move(dialect.rules_)) {}

  /// Reports every independent fault: the outputs of a node that failed are unknown, and so pass.
  /// `findings`, if given, gets the inferred specs and the nodes that there was no rule for.
  Report Verify(const Graph& graph, Findings* findings = nullptr) const;

 private:
  // How many nodes of functions are checked for particular arguments. Past that, a call with a new
  // signature counts as unchecked.
  static constexpr size_t kCallBudget = 200'000;
  static constexpr size_t kCallBudgetPerNode = 4;

  detail::DialectRules rules_;
};

}  // namespace opvet

#ifndef OPVET_COMPILED
#include "opvet/graph/verifier.ipp"
#endif
