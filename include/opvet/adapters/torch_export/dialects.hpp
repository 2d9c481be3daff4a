#pragma once

#include "opvet/graph/dialect.hpp"
#include "opvet/opsets/aten/catalog.hpp"

namespace opvet::torch_export {

/// The schemas of PyTorch's operators, in the domains "aten", "prims", "higher_order" and "python".
inline const OpRegistry& Operators() { return aten::detail::Catalog::Get().registry(); }

/// The output of `torch.export.export`: any operator, higher-order operator or listed function.
inline Dialect TrainingDialect() {
  namespace ops = aten::detail;
  const ops::Catalog& catalog = ops::Catalog::Get();
  Dialect dialect("training", &Operators());
  dialect.AllowNodeKinds({ops::kOperatorNode, ops::kHigherOrderNode, ops::kListedFunctionNode})
      .ClosedScopes()
      .RequireDeclarations()
      .TracedShapes()
      .AllowRepeatedNodeNames()  // only values are referred to, and PyTorch renames the nodes
      .LeaveUnchecked([&catalog](const Node& node) { return catalog.CannotJudge(node); });
  return dialect;
}

/// The training dialect, without operators that write to an argument.
inline Dialect AtenDialect() { return TrainingDialect().Extend("aten").FunctionalOnly(); }

/// The ATen dialect, with only core operators, view copies and assertions.
inline Dialect CoreAtenDialect() {
  return AtenDialect()
      .Extend("core_aten")
      .RequireAnyTag({"core", "view_copy", aten::detail::kAssertionTag});
}

}  // namespace opvet::torch_export
