#pragma once

#include <string_view>

#include "opvet/ops/op_registry.hpp"
#include "opvet/opsets/onnx/codes.hpp"
#include "opvet/opsets/onnx/folding/arithmetic.hpp"
#include "opvet/opsets/onnx/folding/structure.hpp"
#include "opvet/opsets/onnx/op_table.hpp"
#include "opvet/opsets/onnx/rules/families.hpp"

namespace opvet::onnx {
namespace detail {

inline OpSchema BuildSchema(const OpRow& row) {
  OpSchema op = SchemaOf(row, kTypeRows);
  if (const rules::Rule* rule = rules::FindRule(row.name)) rule->declare(op, row.since);
  for (const rules::Folder* folder : {rules::FindIn(rules::kArithmeticFolders, row.name),
                                      rules::FindIn(rules::kStructureFolders, row.name)}) {
    if (folder != nullptr && row.since >= folder->since) rules::AddRule(op, folder->fold);
  }
  if (row.is_deprecated) {
    op.AddShapeRule([next = int{(&row + 1)->since}](ShapeContext& c) {
      c.Merge(Warn(code::kDeprecatedOp, "", "ONNX has withdrawn this version of the op")
                  .WithHelp(fmt::format("opset {} replaces it", next)));
    });
  }
  return op;
}

/// The op that replaced a deprecated one. If there is none, a later version of the same op follows
/// the deprecated one in the table.
inline std::string_view Successor(std::string_view op) {
  if (op == "Upsample") return "Resize";
  if (op == "Scatter") return "ScatterElements";
  return op == "TreeEnsembleClassifier" || op == "TreeEnsembleRegressor" ? "TreeEnsemble" : "";
}

}  // namespace detail

/// Every operator of the default domain, whose name is "", and of "ai.onnx.ml", at every version.
/// A schema is built when it is first used.
inline OpRegistry StandardOps() {
  OpRegistry registry;
  for (const detail::OpRow& row : detail::kOpRows) {
    const std::string_view domain = detail::DomainOf(row);
    const std::string_view successor = row.is_deprecated ? detail::Successor(row.name) : "";
    // Neither can fail, as the table has no version twice.
    static_cast<void>(
        successor.empty()
            ? registry.AddLazy(domain, row.name, row.since,
                               [entry = &row] { return detail::BuildSchema(*entry); })
            : registry.Retire(domain, row.name, row.since, fmt::format("use `{}`", successor)));
  }
  return registry;
}

}  // namespace opvet::onnx
