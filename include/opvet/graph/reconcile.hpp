// Compares what a graph says of a value with what was inferred.
#pragma once

#include <cstdint>
#include <string_view>

#include "opvet/graph/codes.hpp"
#include "opvet/ops/shape_context.hpp"
#include "opvet/shapes/common.hpp"

namespace opvet::detail {

inline bool ShapesConflict(const Shape& a, const Shape& b) {
  if (!a.has_rank() || !b.has_rank()) return false;
  for (int64_t axis = 0; axis < a.rank() && a.rank() == b.rank(); ++axis) {
    if (Conflict(a[axis], b[axis])) return true;
  }
  return a.rank() != b.rank();
}

inline bool TypesConflict(const ValueSpec& a, const ValueSpec& b) {
  return (a.kind != b.kind && a.kind != ValueKind::kUnknown && b.kind != ValueKind::kUnknown) ||
         (a.dtype != b.dtype && a.dtype != DType::kUnknown && b.dtype != DType::kUnknown);
}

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
    if (!types_conflict && runs == Runs::kMaybe) ReportEditor::Demote(report);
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
