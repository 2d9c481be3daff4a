#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "opvet/core/callable.hpp"
#include "opvet/core/keyed_list.hpp"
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
  SchemaSlot(std::string_view name, Callable<OpSchema()> build)
      : name_(name), build_(std::move(build)) {}
  SchemaSlot(const SchemaSlot&) = delete;
  SchemaSlot& operator=(const SchemaSlot&) = delete;
  ~SchemaSlot() { delete schema_; }

  const OpSchema* Get() const {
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

 private:
  mutable const OpSchema* schema_ = nullptr;  // atomic
  std::string name_;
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
    return Insert(domain, name,
                  {since, std::make_shared<const detail::SchemaSlot>(name, std::move(build)), {}});
  }

  /// From version `since`, using the op is an error with this help.
  Report Retire(std::string_view domain, std::string_view name, int64_t since,
                std::string_view help) {
    return Insert(domain, name, {since, nullptr, std::string(help)});
  }

  /// Lets `edit(OpSchema&)` narrow every version of an op, in this registry alone. If that makes a
  /// mistake in any, nothing changes. A schema that `Find` gave before stays valid, and as it was.
  Report Narrow(std::string_view domain, std::string_view name,
                const detail::Callable<void(OpSchema&)>& edit) {
    Op* op = ops_.Find(std::pair(name, domain));
    if (op == nullptr) return ExplainMissing(domain, name, kLatestVersion, true);
    detail::HeapVector<Version> versions = op->versions;
    for (Version& version : versions) {
      if (!version.slot) continue;
      OpSchema schema = *version.slot->Get();
      edit(schema);
      OPVET_RETURN_IF_ERROR(schema.ValidateDefinition());
      version.slot = std::make_shared<const detail::SchemaSlot>(std::move(schema));
    }
    superseded_.push_back(op->versions);
    op->versions = std::move(versions);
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

    std::pair<std::string_view, std::string_view> key() const { return {name, domain}; }

    const Version* At(int64_t version) const {
      for (size_t i = versions.size(); i-- > 0;) {
        if (versions[i].since <= version) return &versions[i];
      }
      return nullptr;
    }
  };

  const OpSchema* FindOrNull(std::string_view domain, std::string_view name,
                             int64_t version) const {
    const Op* op = ops_.Find(std::pair(name, domain));
    const Version* found = op == nullptr ? nullptr : op->At(version);
    return found != nullptr && found->slot ? found->slot->Get() : nullptr;
  }

  bool HasDomain(std::string_view domain) const { return domains_.Find(domain) != nullptr; }

  OPVET_NOINLINE Report Insert(std::string_view domain, std::string_view name, Version version) {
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
      return detail::Fault(detail::code::kBadDefinition, name, "is registered twice for version {}",
                           {version.since})
          .WithRole("op");
    }
    detail::HeapVector<Version>& versions = op->versions;
    versions.push_back(std::move(version));
    for (size_t i = versions.size() - 1; i > 0 && versions[i - 1].since > versions[i].since; --i) {
      std::swap(versions[i - 1], versions[i]);
    }
    return {};
  }

  OPVET_COLD Report ExplainMissing(std::string_view domain, std::string_view name, int64_t version,
                                   bool suggests) const {
    using detail::code::kUnknownOp;
    const Op* op = ops_.Find(std::pair(name, domain));
    if (op == nullptr) {
      return detail::Fault(kUnknownOp, name,
                           domain.empty() ? "is not known" : "is not known in the domain `{}`",
                           {domain})
          .WithRole("op")
          .WithHelp(suggests ? Suggest(domain, name) : "");
    }
    if (const Version* retired = op->At(version)) {
      return detail::Fault(kUnknownOp, name, "was retired in version {}", {retired->since})
          .WithRole("op")
          .WithHelp(retired->help);
    }
    return detail::Fault(kUnknownOp, name, "does not exist in version {}", {version})
        .WithRole("op")
        .WithHelp(detail::Format("it was added in version {}", {op->versions[0].since}));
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

  detail::KeyedList<Op> ops_;
  detail::KeyedList<std::string> domains_;
  detail::HeapVector<detail::HeapVector<Version>> superseded_;  // by `Narrow`
};

}  // namespace opvet
