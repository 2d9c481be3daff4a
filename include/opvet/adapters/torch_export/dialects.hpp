#pragma once

#include "opvet/graph/dialect.hpp"
#include "opvet/opsets/aten/catalog.hpp"

namespace opvet::torch_export {

/// The output of `torch.export.export`: any operator, higher-order operator or listed function.
inline Dialect TrainingDialect() {
  namespace pt2 = detail::pt2;
  const pt2::Catalog& catalog = pt2::Catalog::Get();
  const auto has_no_rule = [&catalog](const Node& node) {
    return catalog.IsTooNew(node) ||
           (node.kind == pt2::kHigherOrderNode && pt2::FindHigherOrderRule(node.op) == nullptr &&
            catalog.Find(node) != nullptr);
  };
  Dialect dialect("training", &catalog.registry());
  dialect.AllowNodeKinds({pt2::kOperatorNode, pt2::kHigherOrderNode, pt2::kListedFunctionNode})
      .ClosedScopes()
      .RequireDeclarations()
      .AllowRepeatedNodeNames()  // only values are referred to, and PyTorch renames the nodes
      .LeaveUnchecked(has_no_rule);
  return dialect;
}

/// The training dialect, without operators that write to an argument.
inline Dialect AtenDialect() { return TrainingDialect().Extend("aten").FunctionalOnly(); }

/// The ATen dialect, with only core operators, view copies and assertions.
inline Dialect CoreAtenDialect() {
  return AtenDialect()
      .Extend("core_aten")
      .RequireAnyTag({"core", "view_copy", detail::pt2::kAssertionTag});
}

}  // namespace opvet::torch_export
