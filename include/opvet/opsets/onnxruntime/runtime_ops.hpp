#pragma once

#include <string_view>

#include "opvet/ops/op_registry.hpp"
#include "opvet/opsets/onnx/standard_ops.hpp"
#include "opvet/opsets/onnxruntime/op_table.hpp"
#include "opvet/opsets/onnxruntime/rules/families.hpp"

namespace opvet::onnx {
namespace detail {

inline OpSchema BuildRuntimeSchema(const OpRow& row) {
  OpSchema op = SchemaOf(row, kRuntimeTypeRows);
  if (const rules::Rule* rule = rules::runtime::FindRule(row)) {
    rule->declare(op, row.since);
  } else {
    rules::AddRule(op, [](ShapeContext& c) { c.LeaveUnchecked(); });
  }
  return op;
}

}  // namespace detail

/// `StandardOps()`, and every operator that ONNX Runtime adds: those of its own domains, such as
/// "com.microsoft", and a few in the default one. A schema is built when it is first used. A node
/// whose operator has a signature but no rule counts as unchecked.
inline OpRegistry OnnxRuntimeOps() {
  OpRegistry registry = StandardOps();
  for (const detail::OpRow& row : detail::kRuntimeOpRows) {
    const std::string_view domain = detail::DomainOf(row);
    // Neither can fail, as no version is in both tables.
    static_cast<void>(row.is_deprecated
                          ? registry.Retire(domain, row.name, row.since, "it was experimental")
                          : registry.AddLazy(domain, row.name, row.since, [entry = &row] {
                              return detail::BuildRuntimeSchema(*entry);
                            }));
  }
  return registry;
}

}  // namespace opvet::onnx
