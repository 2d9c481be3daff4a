// Finds the contradictions in statistics that a host filled in.
#pragma once

#include <string_view>

#include "opvet/core/config.hpp"
#include "opvet/core/report.hpp"

namespace opvet {

struct Statistics;

namespace detail {

/// Reports the first contradiction. Requires `StandardFloatMode`.
Report CheckConsistent(std::string_view subject, const Statistics& s);

/// Whether the zeros, negatives and positives were all counted. Requires consistent counts.
bool HasAllSigns(const Statistics& s);

}  // namespace detail
}  // namespace opvet

#ifndef OPVET_COMPILED
#include "opvet/values/consistency.ipp"
#endif
