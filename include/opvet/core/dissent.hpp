// Finds the odd one out. Checks compare each value with the first, so if the first is the wrong
// one, all the others get an error. These put the blame where it belongs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

#include "opvet/core/inline_vector.hpp"
#include "opvet/core/report.hpp"

namespace opvet::detail {

/// The positions of the commonest of `votes`; none unless it occurs twice. The earliest wins a tie.
OPVET_COLD HeapVector<size_t> LargestFaction(const HeapVector<std::string>& votes);

/// Ends the message of an error with " from `a` [2], `b` [2] and `c` [2]".
OPVET_COLD Report CiteWitnesses(const Report& error, const HeapVector<std::string>& witnesses);

/// An error that a value got for contradicting the one that bound a name.
struct Dissent {
  enum Kind : uint8_t { kSize, kType };

  std::pair<uint64_t, uint64_t> key() const { return {kind, topic}; }

  Kind kind;
  uint64_t topic;       ///< which name or type variable
  size_t error;         ///< its position among the errors of its report
  std::string witness;  ///< the value: "`bias` [64]"
  Report rebuttal;      ///< the error that the other would get, for `CiteWitnesses`
};

using Dissents = HeapVector<Dissent>;

/// Replaces the errors of each faction of two or more by one rebuttal. `dissents` are those against
/// a value that nothing else agreed with, in the order of their errors.
OPVET_COLD void Overrule(const HeapVector<const Dissent*>& dissents, Report* report);

/// The same, for those of `dissents` that are not `is_settled(dissent)`.
template <typename IsSettled>
void Overrule(const Dissents& dissents, const IsSettled& is_settled, Report* report) {
  HeapVector<const Dissent*> open;
  for (const Dissent& dissent : dissents) {
    if (!is_settled(dissent)) open.push_back(&dissent);
  }
  if (open.size() > 1) Overrule(open, report);
}

}  // namespace opvet::detail

#ifndef OPVET_COMPILED
#include "opvet/core/dissent.ipp"
#endif
