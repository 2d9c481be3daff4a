#pragma once

#include <optional>
#include <string>

#include "opvet/adapters/torch_export.hpp"
#include "support/outcome.hpp"
#include "support/pt2_builder.hpp"

namespace support::pt2 {

/// The archive has payloads of 48 and 49 bytes, and an empty one.
inline opvet::Result<opvet::torch_export::Program> Parse(const ProgramJson& json) {
  const auto size = [](std::string_view path) -> std::optional<uint64_t> {
    if (path == "data/weights/weight_0") return 48;
    if (path == "data/weights/odd") return 49;
    if (path == "data/weights/empty" || path == "data/constants/custom_obj_0") return 0;
    return std::nullopt;
  };
  return opvet::torch_export::ParseProgram(
      {json.model.dump(), json.weights.dump(), json.constants.dump(), size});
}

/// All that loading and verifying say, then the ops that had no rule.
inline std::string Verdict(const ProgramJson& json, std::optional<opvet::Dialect> dialect = {}) {
  const auto program = Parse(json);
  if (!program.ok()) return Outcome(program.report());
  opvet::Findings findings;
  std::string verdict =
      Outcome(dialect ? opvet::torch_export::ValidateProgram(*program, *dialect, &findings)
                      : opvet::torch_export::ValidateProgram(*program, &findings));
  for (const auto& node : findings.unchecked) {
    verdict += "; unchecked " + node.domain + '.' + node.op;
  }
  return verdict;
}

}  // namespace support::pt2
