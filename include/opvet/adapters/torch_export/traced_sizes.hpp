// Two expressions that differ may be equal for all the sizes that a program allows. They certainly
// must be for the sizes that it was traced with.
#pragma once

#include <string_view>
#include <unordered_map>

#include "opvet/adapters/torch_export/codes.hpp"
#include "opvet/adapters/torch_export/program.hpp"
#include "opvet/graph/codes.hpp"
#include "opvet/graph/findings.hpp"
#include "opvet/graph/size_tracker.hpp"

namespace opvet::detail::pt2 {

/// Reports only the first fault, as the values after a stale one are stale too.
inline Report CheckAtTracedSizes(const torch_export::Program& program, const Findings& findings) {
  const SizeValues traced(program.traced_sizes);
  for (const SizeCondition& condition : findings.conditions) {
    if (condition.Holds(traced) != false) continue;
    return Fail(code::kFailsAsTraced, "", "needs `{}`, but the program was traced with {}",
                {condition, DescribeValues(traced)})
        .WithNode(condition.node)
        .WithOp(condition.op)
        .AsWarnings();
  }

  const auto as_traced = [&traced](const Shape& shape) {
    return MapNamedSizes(ShapeView(shape),
                         [&traced](const Dim& size) { return size.Substitute(traced); });
  };
  std::unordered_map<std::string_view, const ValueSpec*> declarations;
  for (const NamedValue& value : program.graph.declarations())
    declarations.emplace(value.name, &value.spec);
  for (const auto& [name, inferred] : findings.values) {
    const auto found = declarations.find(name);
    if (found == declarations.end() || found->second->shape == inferred.shape) continue;
    if (!ShapesConflict(as_traced(found->second->shape), as_traced(inferred.shape))) continue;
    return Mismatch(code::kDeclarationMismatch, name, "is declared as {}, but is {}",
                    {*found->second, inferred})
        .WithRole("value")
        .WithHelp("they differ for the sizes that the program was traced with, " +
                  DescribeValues(traced));
  }
  return {};
}

}  // namespace opvet::detail::pt2
