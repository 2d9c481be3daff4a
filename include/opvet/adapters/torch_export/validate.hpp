#pragma once

#include <algorithm>
#include <string_view>
#include <unordered_set>
#include <utility>
#include <vector>

#include "opvet/adapters/torch_export/program.hpp"
#include "opvet/adapters/torch_export/traced_sizes.hpp"
#include "opvet/graph/signature_check.hpp"
#include "opvet/graph/verifier.hpp"

namespace opvet::detail::pt2 {

/// The graph's constants are literal arguments, which are no values of the program.
inline void DropLiterals(const Graph& graph, std::vector<NamedValue>* values) {
  std::unordered_set<std::string_view> literals;
  for (const NamedValue& constant : graph.constants()) literals.insert(constant.name);
  const auto is_literal = [&](const NamedValue& value) { return literals.count(value.name) > 0; };
  values->erase(std::remove_if(values->begin(), values->end(), is_literal), values->end());
}

}  // namespace opvet::detail::pt2

namespace opvet::torch_export {

/// Reports every fault of a program's graph, signature and stored state, at the given `sizes`.
/// `dialect` is one of this namespace's, or extends one.
inline Report ValidateProgram(const Program& program, const Dialect& dialect,
                              const SizeOptions& sizes, Findings* findings = nullptr) {
  const Verifier verifier(dialect);
  const bool has_sizes = !sizes.sizes.empty() || !sizes.inputs.empty();
  Findings own;
  if (findings == nullptr && !program.traced_sizes.empty()) findings = &own;
  Report graph = verifier.Verify(program.graph, findings);
  if (graph.empty() && !program.traced_sizes.empty()) {
    graph = detail::pt2::CheckAtTracedSizes(program, *findings);
  }
  if (graph.ok() && has_sizes) graph = verifier.Verify(program.graph, sizes, findings);
  if (findings != nullptr) detail::pt2::DropLiterals(program.graph, &findings->values);
  return Report(program.faults)
      .Merge(std::move(graph))
      .Merge(ValidateSignature(program.graph, program.signature, program.stored));
}

/// The same for any sizes, or under the dialect that the program claims, or both.
inline Report ValidateProgram(const Program& program, const Dialect& dialect,
                              Findings* findings = nullptr) {
  return ValidateProgram(program, dialect, SizeOptions(), findings);
}
inline Report ValidateProgram(const Program& program, const SizeOptions& sizes,
                              Findings* findings = nullptr) {
  return ValidateProgram(program, program.dialect, sizes, findings);
}
inline Report ValidateProgram(const Program& program, Findings* findings = nullptr) {
  return ValidateProgram(program, program.dialect, findings);
}

}  // namespace opvet::torch_export
