// Compares what a graph says of a value with what was inferred.
#pragma once

#include <cstdint>
#include <string_view>

#include "opvet/graph/codes.hpp"
#include "opvet/ops/call.hpp"
#include "opvet/shapes/common.hpp"

namespace opvet::detail {

/// How far a declared shape counts.
struct Trust {
  bool is_binding = true;    ///< a wrong one is an error, and not a warning
  bool is_traced = false;    ///< its numbers are from one run, and so replace no named size
  bool is_outdated = false;  ///< that run had other inputs, so inference overrules it
};

inline void FillUnknownSizes(const Shape& declared, Shape* shape) {
  for (int64_t axis = 0; axis < shape->rank() && shape->rank() == declared.rank(); ++axis) {
    if ((*shape)[axis] == Dim::Unknown()) (*shape)[axis] = declared[axis];
  }
}

/// Adds to `inferred` what `declared` knows better. If they disagree, neither can be trusted, and
/// nothing is known from there on. An error quotes the declaration as it was `written`.
inline Report Reconcile(std::string_view name, const ValueSpec& written, const ValueSpec& declared,
                        Trust trust, ValueSpec* inferred) {
  if (OPVET_UNLIKELY(!IsWellFormed(declared.shape))) {
    if (trust.is_outdated) return {};  // such as `n - 1` for an empty input
    return ExplainMalformed(name, declared.shape).WithRole("value");
  }
  const bool types_conflict = TypesConflict(declared, *inferred);
  if (OPVET_UNLIKELY(types_conflict || ShapesConflict(declared.shape, inferred->shape))) {
    Report report = Mismatch(code::kDeclarationMismatch, name, "is declared as {}, but is {}",
                             {written, *inferred});
    if (!types_conflict && (!trust.is_binding || trust.is_outdated)) report = report.AsWarnings();
    if (types_conflict || !trust.is_outdated) *inferred = ValueSpec();
    return std::move(report).WithRole("value");
  }
  if (inferred->kind == ValueKind::kUnknown) inferred->kind = declared.kind;
  if (inferred->dtype == DType::kUnknown) inferred->dtype = declared.dtype;
  if (!inferred->shape.has_rank()) inferred->shape = declared.shape;
  FillUnknownSizes(declared.shape, &inferred->shape);
  for (int64_t axis = 0; axis < declared.shape.rank() && !trust.is_traced; ++axis) {
    inferred->shape[axis] = Refine(inferred->shape[axis], declared.shape[axis]);
  }
  return {};
}

}  // namespace opvet::detail
