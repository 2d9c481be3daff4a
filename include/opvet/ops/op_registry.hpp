#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "opvet/core/callable.hpp"
#include "opvet/core/hash_index.hpp"
#include "opvet/core/suggest.hpp"
#include "opvet/ops/op_schema.hpp"

namespace opvet {

/// The version that finds an op's newest schema.
inline constexpr int64_t kLatestVersion = detail::kHighest<int64_t>;

namespace detail {

class NodeChecker;

/// A schema that may be built on first use. Threads that race each build one, and one of these is
/// kept, so there is no lock.
class SchemaSlot {
 public:
  explicit SchemaSlot(OpSchema schema) : schema_(new OpSchema(std::move(schema))) {}
  explicit SchemaSlot(Callable<OpSchema()> build) : build_(std::move(build)) {}
  SchemaSlot(const SchemaSlot&) = delete;
  SchemaSlot& operator=(const SchemaSlot&) = delete;
  ~SchemaSlot() { delete schema_; }

  const OpSchema* Get() const {
    const OpSchema* schema = __atomic_load_n(&schema_, __ATOMIC_ACQUIRE);
    if (OPVET_LIKELY(schema != nullptr)) return schema;
    const OpSchema* built = new OpSchema(build_());
    if (__atomic_compare_exchange_n(&schema_, &schema, built, /*weak=*/false, __ATOMIC_ACQ_REL,
                                    __ATOMIC_ACQUIRE)) {
      return built;
    }
    delete built;
    return schema;
  }

 private:
  mutable const OpSchema* schema_ = nullptr;  // atomic
  Callable<OpSchema()> build_;
};

}  // namespace detail

/// Schemas by domain, name and version. A schema applies from its `since` version up to the op's
/// next. Copies share the schemas; once filled, it may be used from many threads at once.
class OpRegistry {
 public:
  /// Refuses a schema that has a mistake, or whose version of the op is there already.
  OPVET_NOINLINE Report Add(OpSchema schema, std::string_view domain = {}, int64_t since = 0) {
    OPVET_RETURN_IF_ERROR(schema.ValidateDefinition());
    const std::string name = schema.name();
    return Insert(domain, name,
                  {since, std::make_shared<const detail::SchemaSlot>(std::move(schema)), {}});
  }

  /// Adds a schema that `build` makes when it is first looked up, which keeps start-up short. A
  /// mistake in it shows only then, and fails every check.
  Report AddLazy(std::string_view domain, std::string_view name, int64_t since,
                 detail::Callable<OpSchema()> build) {
    auto checked = [build = std::move(build), wanted = std::string(name)] {
      OpSchema schema = build();
      if (schema.name() != wanted)
        schema.Mistake(wanted, "is registered with the schema of another op");
      return schema;
    };
    return Insert(domain, name,
                  {since, std::make_shared<const detail::SchemaSlot>(std::move(checked)), {}});
  }

  /// From version `since`, using the op is an error with this help.
  Report Retire(std::string_view domain, std::string_view name, int64_t since,
                std::string_view help) {
    return Insert(domain, name, {since, nullptr, std::string(help)});
  }

  /// Lets `edit(OpSchema&)` narrow every version of an op, in this registry alone. If that makes a
  /// mistake in any, nothing changes.
  Report Narrow(std::string_view domain, std::string_view name,
                const detail::Callable<void(OpSchema&)>& edit) {
    const uint32_t op = FindOp(domain, name);
    if (op == detail::kNotFound) return ExplainMissing(domain, name, kLatestVersion, true);
    detail::HeapVector<Version> versions = ops_[op].versions;
    for (Version& version : versions) {
      if (!version.slot) continue;
      OpSchema schema = *version.slot->Get();
      edit(schema);
      OPVET_RETURN_IF_ERROR(schema.ValidateDefinition());
      version.slot = std::make_shared<const detail::SchemaSlot>(std::move(schema));
    }
    ops_[op].versions = std::move(versions);
    return {};
  }

  /// The schema, which is never null, or an error that suggests the nearest name or version.
  Result<const OpSchema*> Find(std::string_view domain, std::string_view name,
                               int64_t version = kLatestVersion) const {
    if (const OpSchema* schema = FindOrNull(domain, name, version)) return schema;
    return ExplainMissing(domain, name, version, true);
  }

  /// The same, for the newest version in the domain without a name.
  Result<const OpSchema*> Find(std::string_view name) const { return Find({}, name); }

  /// Calls `visit(domain, since, schema)` for each schema, by op in the order added.
  template <typename Visit>
  void ForEach(const Visit& visit) const {
    for (const Op& op : ops_) {
      for (const Version& version : op.versions) {
        if (version.slot) visit(op.domain, version.since, *version.slot->Get());
      }
    }
  }

 private:
  friend class detail::NodeChecker;

  struct Version {
    int64_t since;
    std::shared_ptr<const detail::SchemaSlot> slot;  // null once retired
    std::string help;
  };

  struct Op {
    std::string domain;
    std::string name;
    detail::HeapVector<Version> versions;  // oldest first

    const Version* At(int64_t version) const {
      for (size_t i = versions.size(); i-- > 0;) {
        if (versions[i].since <= version) return &versions[i];
      }
      return nullptr;
    }
  };

  uint32_t FindOp(std::string_view domain, std::string_view name) const {
    return index_.Find(detail::HashOf(name), [&](uint32_t i) {
      return ops_[i].name == name && ops_[i].domain == domain;
    });
  }

  const OpSchema* FindOrNull(std::string_view domain, std::string_view name,
                             int64_t version) const {
    const uint32_t op = FindOp(domain, name);
    const Version* found = op == detail::kNotFound ? nullptr : ops_[op].At(version);
    return found != nullptr && found->slot ? found->slot->Get() : nullptr;
  }

  bool HasDomain(std::string_view domain) const {
    return std::find(domains_.begin(), domains_.end(), domain) != domains_.end();
  }

  OPVET_NOINLINE Report Insert(std::string_view domain, std::string_view name, Version version) {
    uint32_t op = FindOp(domain, name);
    if (op == detail::kNotFound) {
      if (!HasDomain(domain)) domains_.emplace_back(domain);
      op = static_cast<uint32_t>(ops_.size());
      index_.Add(detail::HashOf(name), op);
      ops_.push_back({std::string(domain), std::string(name), {}});
    }
    if (const Version* same = ops_[op].At(version.since);
        same != nullptr && same->since == version.since) {
      return detail::Fault(detail::code::kBadDefinition, name, "is registered twice for version {}",
                           {version.since})
          .WithRole("op");
    }
    detail::HeapVector<Version>& versions = ops_[op].versions;
    versions.push_back(std::move(version));
    for (size_t i = versions.size() - 1; i > 0 && versions[i - 1].since > versions[i].since; --i) {
      std::swap(versions[i - 1], versions[i]);
    }
    return {};
  }

  OPVET_COLD Report ExplainMissing(std::string_view domain, std::string_view name, int64_t version,
                                   bool suggests) const {
    using detail::code::kUnknownOp;
    const uint32_t op = FindOp(domain, name);
    if (op == detail::kNotFound) {
      return detail::Fault(kUnknownOp, name,
                           domain.empty() ? "is not known" : "is not known in the domain `{}`",
                           {domain})
          .WithRole("op")
          .WithHelp(suggests ? Suggest(domain, name) : "");
    }
    if (const Version* retired = ops_[op].At(version)) {
      return detail::Fault(kUnknownOp, name, "was retired in version {}", {retired->since})
          .WithRole("op")
          .WithHelp(retired->help);
    }
    return detail::Fault(kUnknownOp, name, "does not exist in version {}", {version})
        .WithRole("op")
        .WithHelp(detail::Format("it was added in version {}", {ops_[op].versions[0].since}));
  }

  std::string Suggest(std::string_view domain, std::string_view name) const {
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

  detail::HeapVector<Op> ops_;
  detail::HeapVector<std::string> domains_;
  detail::HashIndex index_;  // of `ops_`, by name
};

}  // namespace opvet
