// Compares what a graph says of a value with what was inferred.
#pragma once

#include <cstdint>
#include <string_view>

#include "opvet/graph/codes.hpp"
#include "opvet/ops/call.hpp"
#include "opvet/shapes/common.hpp"

namespace opvet::detail {

/// Adds to `inferred` what `declared` knows better. If they disagree, neither can be trusted, and
/// nothing is known from there on.
inline Report Reconcile(std::string_view name, const ValueSpec& declared, Runs runs,
                        ValueSpec* inferred) {
  if (OPVET_UNLIKELY(!IsWellFormed(declared.shape))) {
    return ExplainMalformed(name, declared.shape).WithRole("value");
  }
  const bool types_conflict = TypesConflict(declared, *inferred);
  if (OPVET_UNLIKELY(types_conflict || ShapesConflict(declared.shape, inferred->shape))) {
    Report report = Mismatch(code::kDeclarationMismatch, name, "is declared as {}, but is {}",
                             {declared, *inferred});
    if (!types_conflict && runs == Runs::kMaybe) report = report.AsWarnings();
    *inferred = ValueSpec();
    return std::move(report).WithRole("value");
  }
  if (inferred->kind == ValueKind::kUnknown) inferred->kind = declared.kind;
  if (inferred->dtype == DType::kUnknown) inferred->dtype = declared.dtype;
  if (!inferred->shape.has_rank()) inferred->shape = declared.shape;
  for (int64_t axis = 0; axis < declared.shape.rank(); ++axis) {
    if (!inferred->shape[axis].is_known()) {
      inferred->shape[axis] = Refine(inferred->shape[axis], declared.shape[axis]);
    }
  }
  return {};
}

}  // namespace opvet::detail
