#pragma once

#include <cstddef>

#include "opvet/ops/op_registry.hpp"

namespace opvet {
namespace detail {

OPVET_INLINE const OpSchema* SchemaSlot::Get() const {
  const OpSchema* schema = __atomic_load_n(&schema_, __ATOMIC_ACQUIRE);
  if (OPVET_LIKELY(schema != nullptr)) return schema;
  OpSchema made = build_();
  if (made.name() != name_) made.Mistake(name_, "is registered with the schema of another op");
  const OpSchema* built = new OpSchema(std::move(made));
  if (__atomic_compare_exchange_n(&schema_, &schema, built, /*weak=*/false, __ATOMIC_ACQ_REL,
                                  __ATOMIC_ACQUIRE)) {
    return built;
  }
  delete built;
  return schema;
}

}  // namespace detail

OPVET_INLINE Report OpRegistry::Add(OpSchema schema, std::string_view domain, int64_t since) {
  Report report = schema.ValidateDefinition();
  if (!report.ok()) return report;
  const std::string name = schema.name();
  auto slot = std::make_shared<const detail::SchemaSlot>(std::move(schema));
  Report refusal = Insert(domain, name, {since, std::move(slot), {}});
  return std::move(refusal.ok() ? report : refusal);
}

OPVET_INLINE Report OpRegistry::Merge(const OpRegistry& other) {
  OpRegistry merged = *this;
  Report report;
  for (const Op& op : other.ops_) {
    for (const Version& version : op.versions)
      report.Merge(merged.Insert(op.domain, op.name, version));
  }
  if (report.ok()) *this = std::move(merged);
  return report;
}

OPVET_INLINE Report OpRegistry::AddLazy(std::string_view domain, std::string_view name,
                                        int64_t since, detail::Callable<OpSchema()> build) {
  return Insert(domain, name,
                {since, std::make_shared<const detail::SchemaSlot>(name, std::move(build)), {}});
}

OPVET_INLINE Report OpRegistry::Narrow(std::string_view domain, std::string_view name,
                                       const detail::Callable<void(OpSchema&)>& edit) {
  Op* op = ops_.Find(std::pair(name, domain));
  if (op == nullptr) return ExplainMissing(domain, name, kLatestVersion, true);
  detail::HeapVector<Version> versions = op->versions;
  Report report;
  for (Version& version : versions) {
    if (!version.slot) continue;
    OpSchema schema = *version.slot->Get();
    edit(schema);
    if (!report.Merge(schema.ValidateDefinition()).ok()) return report;
    version.slot = std::make_shared<const detail::SchemaSlot>(std::move(schema));
  }
  superseded_.push_back(op->versions);
  op->versions = std::move(versions);
  return report;
}

OPVET_INLINE Result<const OpSchema*> OpRegistry::Find(std::string_view domain,
                                                      std::string_view name,
                                                      int64_t version) const {
  if (const OpSchema* schema = FindOrNull(domain, name, version)) return schema;
  return ExplainMissing(domain, name, version, true);
}

OPVET_INLINE bool OpRegistry::Has(std::string_view domain, std::string_view name,
                                  int64_t version) const {
  const Op* op = ops_.Find(std::pair(name, domain));
  const Version* found = op == nullptr ? nullptr : op->At(version);
  return found != nullptr && found->slot;
}

OPVET_INLINE const OpRegistry::Version* OpRegistry::Op::At(int64_t version) const {
  for (size_t i = versions.size(); i-- > 0;) {
    if (versions[i].since <= version) return &versions[i];
  }
  return nullptr;
}

OPVET_INLINE const OpSchema* OpRegistry::FindOrNull(std::string_view domain, std::string_view name,
                                                    int64_t version) const {
  const Op* op = ops_.Find(std::pair(name, domain));
  const Version* found = op == nullptr ? nullptr : op->At(version);
  return found != nullptr && found->slot ? found->slot->Get() : nullptr;
}

OPVET_INLINE Report OpRegistry::Insert(std::string_view domain, std::string_view name,
                                       Version version) {
  Op* op = ops_.Find(std::pair(name, domain));
  if (op == nullptr) {
    std::string new_domain(domain);
    domains_.Reserve(domains_.size() + 1);
    ops_.Add(Op{new_domain, std::string(name), {std::move(version)}});
    if (!HasDomain(new_domain)) domains_.Add(std::move(new_domain));
    return {};
  }
  if (const Version* same = op->At(version.since);
      same != nullptr && same->since == version.since) {
    return Fail(code::kBadDefinition, name, "is registered twice for version {}", {version.since})
        .WithRole("op");
  }
  detail::HeapVector<Version>& versions = op->versions;
  versions.push_back(std::move(version));
  for (size_t i = versions.size() - 1; i > 0 && versions[i - 1].since > versions[i].since; --i) {
    std::swap(versions[i - 1], versions[i]);
  }
  return {};
}

OPVET_INLINE Report OpRegistry::ExplainMissing(std::string_view domain, std::string_view name,
                                               int64_t version, bool suggests) const {
  using code::kUnknownOp;
  const Op* op = ops_.Find(std::pair(name, domain));
  if (op == nullptr) {
    return Fail(kUnknownOp, name,
                domain.empty() ? "is not known" : "is not known in the domain `{}`", {domain})
        .WithRole("op")
        .WithHelp(suggests ? Suggest(domain, name) : "");
  }
  if (const Version* retired = op->At(version)) {
    return Fail(kUnknownOp, name, "was retired in version {}", {retired->since})
        .WithRole("op")
        .WithHelp(retired->help);
  }
  return Fail(kUnknownOp, name, "does not exist in version {}", {version})
      .WithRole("op")
      .WithHelp(detail::Format("it was added in version {}", {op->versions[0].since}));
}

OPVET_INLINE std::string OpRegistry::Suggest(std::string_view domain, std::string_view name) const {
  detail::Suggestion suggestion(name);
  for (const Op& op : ops_) {
    if (op.name == name) {
      return detail::Format(
          op.domain.empty() ? "it is in the default domain" : "it is in the domain `{}`",
          {op.domain});
    }
    if (op.domain == domain) suggestion.Consider(op.name);
  }
  return suggestion.Help();
}

}  // namespace opvet
