#pragma once

#include <cstddef>
#include <utility>

#include "opvet/graph/dialect.hpp"
#include "opvet/graph/findings.hpp"
#include "opvet/graph/graph.hpp"
#include "opvet/graph/size_options.hpp"

namespace opvet {

/// Checks a graph's structure, its dialect and each node's schema, carrying dtypes, shapes and
/// small constants forward. It takes linear time, and may be used from many threads at once.
class Verifier {
 public:
  /// The dialect's registry must outlive it.
  explicit Verifier(Dialect dialect) : rules_(std::move(dialect.rules_)) {}

  /// Reports every independent fault: the outputs of a node that failed are unknown, and so pass.
  /// `findings`, if given, gets the inferred specs, the conditions on named sizes, and the nodes
  /// that there was no rule for.
  Report Verify(const Graph& graph, Findings* findings = nullptr) const;

  /// The same, at given sizes.
  Report Verify(const Graph& graph, const SizeOptions& sizes, Findings* findings = nullptr) const;

 private:
  detail::DialectRules rules_;
};

}  // namespace opvet

#ifndef OPVET_COMPILED
#include "opvet/graph/verifier.ipp"
#endif
