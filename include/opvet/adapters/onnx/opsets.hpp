#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>

#include "opvet/adapters/onnx/codes.hpp"
#include "opvet/ops/op_registry.hpp"
#include "opvet/opsets/onnx/types.hpp"

namespace opvet::onnx::detail {

/// The default domain has two spellings.
inline std::string_view CanonicalDomain(std::string_view domain) {
  return domain == "ai.onnx" ? std::string_view() : domain;
}

/// The version of each domain that a model or a function imports. It borrows the names.
class Opsets {
 public:
  /// `outer` has the imports of a function's model.
  explicit Opsets(Opsets* outer = nullptr) : outer_(outer) {}

  /// If a domain is imported twice, the later import wins, as in ONNX.
  Report Import(std::string_view domain, int64_t version) {
    domain = CanonicalDomain(domain);
    const bool is_valid = version >= 1 || !domain.empty();
    versions_[domain] = is_valid ? version : kLatestVersion;
    return is_valid ? Report()
                    : Expected(code::kOutOfRange, "ai.onnx", version, ">= 1").WithRole("opset");
  }

  /// For a node without its model, whose subgraphs may use domains of unknown versions.
  void AllowAnyDomain() { allows_any_domain_ = true; }

  std::optional<int64_t> Find(std::string_view domain) const {
    const auto found = versions_.find(domain);
    return found == versions_.end() ? std::nullopt : std::optional(found->second);
  }

  /// A domain that is not imported is reported once, and then treated as `kLatestVersion`.
  int64_t VersionOf(std::string_view domain, Report* report) {
    if (const auto found = versions_.find(domain); found != versions_.end()) return found->second;
    if (outer_ != nullptr) {
      // ONNX Runtime takes another function's domain from the model.
      const Report missing = Fail(code::kMissingOpset, domain.empty() ? "ai.onnx" : domain,
                                  "is not imported by the function")
                                 .WithRole("domain")
                                 .WithHelp("add it to the function's `opset_import`");
      const bool is_tolerated = !domain.empty() && outer_->Find(domain).has_value();
      report->Merge(is_tolerated ? missing.AsWarnings() : missing);
      return versions_[domain] = outer_->Find(domain).value_or(kLatestVersion);
    }
    if (allows_any_domain_) return kLatestVersion;
    report->Merge(Fail(code::kMissingOpset, domain.empty() ? "ai.onnx" : domain, "is not imported")
                      .WithRole("domain")
                      .WithHelp("add it to the model's `opset_import`"));
    return versions_[domain] = kLatestVersion;
  }

 private:
  Opsets* outer_;
  std::map<std::string_view, int64_t> versions_;
  bool allows_any_domain_ = false;
};

}  // namespace opvet::onnx::detail
