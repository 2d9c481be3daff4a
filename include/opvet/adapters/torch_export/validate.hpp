#pragma once

#include "opvet/adapters/torch_export/program.hpp"
#include "opvet/graph/signature_check.hpp"
#include "opvet/graph/verifier.hpp"

namespace opvet::torch_export {

/// Reports every fault of a program's graph, signature and stored state. `dialect` is one of this
/// namespace's, or extends one.
inline Report ValidateProgram(const Program& program, const Dialect& dialect,
                              Findings* findings = nullptr) {
  Report report = program.faults;
  report.Merge(Verifier(dialect).Verify(program.graph, findings));
  report.Merge(ValidateSignature(program.graph, program.signature, program.stored));
  return report;
}

/// The same, under the dialect that the program claims.
inline Report ValidateProgram(const Program& program, Findings* findings = nullptr) {
  return ValidateProgram(program, program.dialect, findings);
}

}  // namespace opvet::torch_export
