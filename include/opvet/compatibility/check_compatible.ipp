#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "opvet/compatibility/attr_changes.hpp"
#include "opvet/compatibility/check_compatible.hpp"
#include "opvet/compatibility/pattern_changes.hpp"
#include "opvet/compatibility/port_changes.hpp"
#include "opvet/compatibility/type_changes.hpp"

namespace opvet {
namespace detail::changes {

inline Report CompareTraits(const OpSchema& old, const OpSchema& now) {
  Report report;
  if (old.name() != now.name()) report.Merge(Breaks("", "the op was named `{}`", {old.name()}));
  if (old.is_mutating() != now.is_mutating()) {
    report.Merge(
        Breaks("", "the op {} writes to an input", {now.is_mutating() ? "now" : "no longer"}));
  }
  for (const std::string& tag : SchemaAccess::Tags(old)) {
    if (!now.HasTag(tag)) report.Merge(Breaks(tag, "was removed").WithRole("tag"));
  }
  const HeapVector<ShapeRule>& before = SchemaAccess::Rules(old);
  const HeapVector<ShapeRule>& after = SchemaAccess::Rules(now);
  for (size_t i = 0; i < after.size(); ++i) {
    if (i < before.size() && before[i].identity() == after[i].identity()) continue;
    return report.Merge(MayBreak("", "the shape rule is a lambda, which cannot be compared"));
  }
  return report;
}

/// `before` is a version with a schema; `after` may be null.
inline Report CompareVersions(const RegistryAccess::Op& op, const RegistryAccess::Version& before,
                              const RegistryAccess::Version* after) {
  if (after == nullptr || !after->slot) {
    return Breaks(op.name, after == nullptr ? "was removed" : "was retired").WithRole("op");
  }
  return before.slot == after->slot ? Report()
                                    : CheckCompatible(*before.slot->Get(), *after->slot->Get());
}

/// At each version up to `newest` where either has a new schema.
inline Report CompareOps(const RegistryAccess::Op& old, const RegistryAccess::Op* now,
                         int64_t newest) {
  HeapVector<int64_t> versions;
  for (const RegistryAccess::Op* op : {&old, now}) {
    for (size_t i = 0; op != nullptr && i < op->versions.size(); ++i)
      versions.push_back(op->versions[i].since);
  }
  std::sort(versions.begin(), versions.end());
  Report report;
  for (size_t i = 0; i < versions.size() && versions[i] <= newest; ++i) {
    const int64_t version = versions[i];
    const RegistryAccess::Version* before = old.At(version);
    if (before == nullptr || !before->slot || (i > 0 && version == versions[i - 1])) continue;
    Report found = CompareVersions(old, *before, now != nullptr ? now->At(version) : nullptr);
    if (!old.domain.empty() || version != 0) {
      found.WithHelp(
          Format(old.domain.empty() ? "this is in version {}" : "this is in version {} of `{}`",
                 {version, old.domain}));
    }
    report.Merge(std::move(found));
    if (now == nullptr) break;
  }
  return report;
}

}  // namespace detail::changes

OPVET_INLINE Report CheckCompatible(const OpSchema& old_schema, const OpSchema& new_schema) {
  OPVET_RETURN_IF_ERROR(old_schema.ValidateDefinition().Merge(new_schema.ValidateDefinition()));
  const detail::changes::SchemaPair pair(old_schema, new_schema);
  Report report = detail::changes::ComparePorts(pair);
  report.Merge(detail::changes::TypeChanges(pair).Find());
  report.Merge(detail::changes::PatternChanges(pair).Find());
  report.Merge(detail::changes::CompareAttrs(pair.old_attrs, pair.new_attrs));
  report.Merge(detail::changes::CompareTraits(old_schema, new_schema));
  return std::move(report).WithOp(new_schema.name());
}

OPVET_INLINE Report CheckCompatible(const OpRegistry& old_registry,
                                    const OpRegistry& new_registry) {
  using Access = detail::RegistryAccess;
  struct Domain {
    std::string_view name;
    int64_t newest;
  };
  detail::KeyedList<Domain> domains;
  for (const Access::Op& op : Access::Ops(old_registry)) {
    const int64_t since = op.versions.back().since;
    Domain* domain = domains.Find(std::string_view(op.domain));
    if (domain == nullptr) domain = &domains.Add(Domain{op.domain, since});
    domain->newest = (std::max)(domain->newest, since);
  }
  Report report;
  for (const Access::Op& op : Access::Ops(old_registry)) {
    report.Merge(detail::changes::CompareOps(op, Access::Ops(new_registry).Find(op.key()),
                                             domains.Find(std::string_view(op.domain))->newest));
  }
  return report;
}

}  // namespace opvet
