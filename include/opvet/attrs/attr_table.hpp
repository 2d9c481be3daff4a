// The declarations of one op's attributes, and any mistakes in them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "opvet/attrs/accept_set.hpp"
#include "opvet/attrs/attr_names.hpp"
#include "opvet/attrs/attr_value.hpp"
#include "opvet/attrs/constraint.hpp"
#include "opvet/core/callable.hpp"
#include "opvet/core/keyed_list.hpp"
#include "opvet/core/packed_name.hpp"

namespace opvet {

class AttrValues;

/// One declared attribute, as `OpAttrChecker::attributes()` lists it.
struct AttrInfo {
  std::string name;
  std::string doc;
  AttrType type;
  AttrValue default_value = std::nullopt;  ///< unset if there is none
  std::vector<std::string> aliases;
  std::string constraints;  ///< in words: "length 2 and each > 0"
  std::string deprecation_help;
  bool required = true;
  bool deprecated = false;
  bool extra = false;           ///< marked `AsExtra`
  bool quant = false;           ///< marked `AsQuant`
  bool support_tensor = false;  ///< marked `SupportTensor`

  bool has_default() const { return default_value.kind() != AttrKind::kUnset; }
};

namespace detail {

template <typename T>
AttrValue ConvertToValue(const AttrView& value) {
  return AttrValue(Convert<T>(value));
}

OPVET_COLD Report MissingAttr(std::string_view name, const AttrType& type);

struct AttrDecl : AttrInfo {
  explicit AttrDecl(const AttrType& declared) : accepted(declared) { type = declared; }

  /// Stops at the first that fails: a callback may rely on the checks before it.
  OPVET_ALWAYS_INLINE Report CheckConstraints(std::string_view subject,
                                              const AttrView& value) const {
    Report report;
    for (const Constraint& check : checks) {
      if (!report.Merge(check.apply(check.checker.get(), subject, value)).ok()) break;
    }
    return report;
  }

  AcceptSet accepted;
  HeapVector<Constraint> checks;
  /// Set by `SupportTensor`, so that a header-only file compiles it only if it calls that.
  Report (*check_misfit)(std::string_view, const AttrView&, const AttrType&,
                         Conversion) = ExplainMisfit;
  AttrValue (*convert)(const AttrView&) = nullptr;  ///< to the declared C++ type
};

/// A condition on several attributes.
struct AttrRule {
  std::vector<std::string> names;

  Callable<Report(const AttrValues&)> check;
  bool reads_values = true;  ///< if not, a tensor that stands in for one does not stop it
};

/// An attribute that a pattern may name.
struct IntegerAttr {
  uint32_t attr;
  uint64_t packed_name;
};

/// A value that the host gave.
struct GivenAttr {
  AttrView value;
  uint32_t name;  ///< as the user spelt it, in the table's `names`
};

struct AttrTable {
  uint32_t FindName(std::string_view name) const { return names.Find(name).name; }
  OPVET_ALWAYS_INLINE uint32_t FindAttr(std::string_view name) const {
    return names.Find(name).attr;
  }

  OPVET_COLD uint32_t Declare(std::string_view name, std::string_view doc, const AttrType& type,
                              AttrValue (*convert)(const AttrView&));

  OPVET_COLD void AddName(std::string_view name, uint32_t attr, std::string_view help = {});

  void SetOptional(uint32_t attr) {
    attrs[attr].required = false;
    required &= ~(uint64_t{1} << attr % 64);
  }

  OPVET_COLD void SetDefault(uint32_t attr, const AttrView& value);

  OPVET_COLD void AddConstraint(uint32_t attr, std::shared_ptr<void>&& checker,
                                Constraint::Apply apply, CheckerTree&& tree);

  /// A rule may come before the attributes that it names.
  OPVET_COLD void AddRule(AttrRule rule);

  OPVET_COLD void Mistake(std::string_view name, const char* message);

  /// Runs one attribute's checkers.
  Report CheckValue(uint32_t attr, const GivenAttr& given) const;

  /// Runs those of each attribute that has its bit in `pending`. `given` is indexed by attribute.
  Report CheckValues(uint64_t pending, const GivenAttr* given, bool explicit_only) const;

  bool is_valid() const { return mistakes.empty() && undeclared_count_ == 0; }

  OPVET_COLD Report DefinitionErrors() const;

  OPVET_COLD Suggestion Suggest(std::string_view name) const;

  bool HasUnknownPrefix(std::string_view name) const;

  std::string op;
  HeapVector<AttrDecl> attrs;
  HeapVector<IntegerAttr> integers;
  AttrNames names;
  HeapVector<AttrRule> rules;
  HeapVector<std::string> unknown_prefixes;  // of the undeclared names that may pass
  Report mistakes;
  uint64_t required = 0;  // a bit for each attribute, if `can_scan`
  size_t explicit_count = kHighest<size_t>;
  Conversion conversion = Conversion::kLossless;
  bool allows_unknown = false;

  bool can_scan = true;

 private:
  void Refresh() { can_scan = is_valid() && attrs.size() <= 64; }

  static bool HasNanBound(const CheckerTree& tree);

  OPVET_COLD void BadDefault(const Report& report);

  KeyedList<std::string> awaited_;  // the names that a rule used before they were declared
  size_t undeclared_count_ = 0;     // of those
};

}  // namespace detail
}  // namespace opvet

#ifndef OPVET_COMPILED
#include "opvet/attrs/attr_table.ipp"
#endif
