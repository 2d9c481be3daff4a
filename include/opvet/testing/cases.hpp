#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "opvet/ops/op_schema.hpp"
#include "opvet/testing/codes.hpp"
#include "opvet/testing/op_case.hpp"

namespace opvet {

struct CaseOptions {
  uint64_t seed = 0;  ///< gives the same cases with every compiler
  size_t count = 200;
};

/// A vector of cases, and what they leave out.
struct OpCases : std::vector<OpCase> {
  /// An error if no valid case was found, and then there are no cases. A warning for a check that
  /// no case can break, and if `count` is too small for all the boundaries.
  Report report;
};

/// Makes `count` cases, at least a quarter of them valid. They lie on both sides of each bound, and
/// cover each choice, dtype and optional port, sizes of 0 and 1, and a fault of each constraint.
/// The schema's lambdas run on them, and on many more.
[[nodiscard]] OpCases GenerateCases(const OpSchema& schema, const CaseOptions& options = {});

}  // namespace opvet

#ifndef OPVET_COMPILED
#include "opvet/testing/cases.ipp"
#endif
