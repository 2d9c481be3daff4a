#pragma once

#include <utility>

#include "opvet/adapters/torch_export/dialects.hpp"
#include "opvet/adapters/torch_export/program.hpp"
#include "opvet/graph/signature_check.hpp"
#include "opvet/graph/verifier.hpp"

namespace opvet::torch_export {

/// Reports every fault of a program's graph, signature and stored state. `dialect` is one of this
/// namespace's, or extends one.
inline Report Verify(const Program& program, Dialect dialect, Findings* findings = nullptr,
                     SignatureOptions options = {}) {
  Report report = program.faults;
  report.Merge(Verifier(std::move(dialect)).Verify(program.graph, findings));
  report.Merge(ValidateSignature(program.graph, program.signature, program.stored, options));
  return report;
}

/// The same, under the dialect that the program claims.
inline Report Verify(const Program& program, Findings* findings = nullptr) {
  return Verify(program, MakeDialect(program.dialect), findings);
}

}  // namespace opvet::torch_export
