// The versions that a model states, against those that opvet and a runtime know.
#pragma once

#include <cstdint>
#include <string_view>

#include "opvet/adapters/onnx/opsets.hpp"
#include "opvet/adapters/onnx/options.hpp"
#include "opvet/opsets/onnx/op_table.hpp"

namespace opvet::onnx::detail {

inline bool IsStandardDomain(std::string_view domain) {
  return domain.empty() || domain == kMlDomain;
}

/// The last version whose operators opvet has. It has any of a domain that is not ONNX's own.
inline int64_t NewestKnownOpset(std::string_view domain) {
  return domain.empty() ? kNewestOpset : domain == kMlDomain ? kNewestMlOpset : kLatestVersion;
}

inline bool IsKnownOpset(std::string_view domain, int64_t version) {
  return version <= NewestKnownOpset(domain);
}

/// `unchecked` is what opvet leaves out of a version that is newer than `known`.
inline Report CheckVersion(std::string_view subject, int64_t version, int64_t known, int64_t loaded,
                           const Runtime& runtime, const char* unchecked) {
  Report report;
  if (version > loaded) {
    report = Mismatch(code::kUnsupportedVersion, subject, "is {0}, expected {1} for {2}",
                      {version, Format("at most {}", {loaded}), runtime.name})
                 .WithHelp("export the model for an earlier version");
    if (!runtime.may_be_later) return report;
  }
  if (version > known) {
    report.Merge(Mismatch(code::kNewerVersion, subject,
                          "is {0}, but opvet knows those up to {1}, so {2}",
                          {version, known, unchecked}));
  }
  return report.AsWarnings();
}

template <typename ModelProto>
Report CheckVersions(const ModelProto& model, const Runtime& runtime) {
  Report report =
      CheckVersion("ir_version", model.ir_version(), kNewestIrVersion, runtime.ir_version, runtime,
                   "newer types and fields went unchecked");
  for (const auto& opset : model.opset_import()) {
    const std::string_view domain = CanonicalDomain(opset.domain());
    const auto loaded = runtime.opsets.find(domain);
    report.Merge(CheckVersion(domain.empty() ? "ai.onnx" : domain, opset.version(),
                              NewestKnownOpset(domain),
                              loaded != runtime.opsets.end() ? loaded->second : kLatestVersion,
                              runtime, "its nodes went unchecked")
                     .WithRole("opset"));
  }
  return report;
}

}  // namespace opvet::onnx::detail
