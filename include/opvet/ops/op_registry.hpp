#pragma once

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
struct RegistryAccess;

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

  const OpSchema* Get() const;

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
  Report Add(OpSchema schema, std::string_view domain = {}, int64_t since = 0);

  /// Adds every version of every op in `other`. If one is here already, nothing changes.
  Report Merge(const OpRegistry& other);

  /// Adds a schema that `build` makes when it is first looked up, which keeps start-up short. A
  /// mistake in it shows only then, and fails every check.
  Report AddLazy(std::string_view domain, std::string_view name, int64_t since,
                 detail::Callable<OpSchema()> build);

  /// From version `since`, using the op is an error with this help.
  Report Retire(std::string_view domain, std::string_view name, int64_t since,
                std::string_view help) {
    return Insert(domain, name, {since, nullptr, std::string(help)});
  }

  /// Lets `edit(OpSchema&)` narrow every version of an op, in this registry alone. If that makes a
  /// mistake in any, nothing changes. A schema that `Find` gave before stays valid, and as it was.
  Report Narrow(std::string_view domain, std::string_view name,
                const detail::Callable<void(OpSchema&)>& edit);

  /// The schema, which is never null, or an error that suggests the nearest name or version.
  Result<const OpSchema*> Find(std::string_view domain, std::string_view name,
                               int64_t version = kLatestVersion) const;

  /// The same, for the newest version in the domain without a name.
  Result<const OpSchema*> Find(std::string_view name) const { return Find({}, name); }

  /// Whether `Find` would give a schema. It builds none, and works out no suggestion.
  bool Has(std::string_view domain, std::string_view name, int64_t version = kLatestVersion) const;
  bool Has(std::string_view name) const { return Has({}, name); }
  bool HasDomain(std::string_view domain) const { return domains_.Find(domain) != nullptr; }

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
  friend struct detail::RegistryAccess;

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

    const Version* At(int64_t version) const;
  };

  const OpSchema* FindOrNull(std::string_view domain, std::string_view name, int64_t version) const;

  Report Insert(std::string_view domain, std::string_view name, Version version);

  OPVET_COLD Report ExplainMissing(std::string_view domain, std::string_view name, int64_t version,
                                   bool suggests) const;

  std::string Suggest(std::string_view domain, std::string_view name) const;

  detail::KeyedList<Op> ops_;
  detail::KeyedList<std::string> domains_;
  detail::HeapVector<detail::HeapVector<Version>> superseded_;  // by `Narrow`
};

namespace detail {

/// For the code that treats a registry as data, retired versions included.
struct RegistryAccess {
  using Op = OpRegistry::Op;
  using Version = OpRegistry::Version;

  static const KeyedList<Op>& Ops(const OpRegistry& registry) { return registry.ops_; }
};

}  // namespace detail

}  // namespace opvet

#ifndef OPVET_COMPILED
#include "opvet/ops/op_registry.ipp"
#endif
