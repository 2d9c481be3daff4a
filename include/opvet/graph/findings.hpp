#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "opvet/graph/graph.hpp"

namespace opvet {

/// What a node needs of the named sizes of the inputs. All sizes at which the graph runs meet it.
struct SizeCondition : Condition {
  std::string node;  ///< the first that needed it
  std::string op;
};

/// What a verifier learnt besides the faults.
struct Findings {
  /// The spec of a value of the outermost graph, or null. It takes linear time.
  const ValueSpec* Find(std::string_view name) const {
    for (const NamedValue& value : values) {
      if (value.name == name) return &value.spec;
    }
    return nullptr;
  }

  /// The identity of a node that there was no rule for.
  struct Unchecked {
    std::string node;
    std::string domain;
    std::string op;
  };

  size_t node_count = 0;  ///< each once, those in subgraphs and functions too
  std::vector<Unchecked> unchecked;
  std::vector<SizeCondition> conditions;  ///< without those that the others imply
  std::vector<NamedValue> inputs;         ///< as the graph declares them

  /// Of the outermost graph: inputs, constants, then as they are made.
  std::vector<NamedValue> values;
};

}  // namespace opvet

OPVET_DETAIL_PRINTABLE(SizeCondition);
