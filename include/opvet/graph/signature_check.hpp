// Checks a program's signature against its graph and its stored state.
#pragma once

#include <vector>

#include "opvet/core/keyed_list.hpp"
#include "opvet/core/suggest.hpp"
#include "opvet/graph/graph.hpp"
#include "opvet/graph/signature.hpp"
#include "opvet/graph/signature_codes.hpp"

namespace opvet {

/// Checks that the signature names the graph's inputs and outputs in order, that its state is
/// stored as the graph declares it, and that each mutation and gradient has a target. It takes
/// linear time, and leaves the graph's nodes to a `Verifier`.
Report ValidateSignature(const Graph& graph, const ProgramSignature& signature,
                         const std::vector<StoredValue>& stored, SignatureOptions options = {});

}  // namespace opvet

#ifndef OPVET_COMPILED
#include "opvet/graph/signature_check.ipp"
#endif
