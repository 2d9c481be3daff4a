// What a checker needs of named sizes, derived from its tree.
#pragma once

#include "opvet/checkers/tree.hpp"
#include "opvet/checkers/verdict.hpp"
#include "opvet/core/shape.hpp"
#include "opvet/sizes/condition.hpp"

namespace opvet::detail {

/// What a size, or a list of them, must meet to pass. A user's own checker asks for nothing.
Condition ConditionOf(const CheckerTree& tree, const Dim& size);
Condition ConditionOf(const CheckerTree& tree, const ShapeView& sizes);

/// `a < b` and the like, as far as bounds decide it, for a `kind` up to `kGreater` or
/// `kMultipleOf`.
Verdict JudgeSizes(CheckerTree::Kind kind, const Dim& a, const Dim& b);

}  // namespace opvet::detail

#ifndef OPVET_COMPILED
#include "opvet/checkers/conditions.ipp"
#endif
