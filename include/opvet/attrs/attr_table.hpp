// The declarations of one op's attributes, and any mistakes in them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "opvet/attrs/accept_set.hpp"
#include "opvet/attrs/attr_arena.hpp"
#include "opvet/attrs/attr_names.hpp"
#include "opvet/attrs/attr_value.hpp"
#include "opvet/attrs/constraint.hpp"
#include "opvet/attrs/enum_table.hpp"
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
  bool extra = false;                    ///< marked `AsExtra`
  bool quant = false;                    ///< marked `AsQuant`
  bool support_tensor = false;           ///< marked `SupportTensor`
  std::vector<CheckerTree> checks = {};  ///< `constraints` as data, in the order that they run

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
    for (const Constraint& check : checkers) {
      if (!report.Merge(check.apply(check.checker.get(), subject, value)).ok()) break;
    }
    return report;
  }

  AcceptSet accepted;
  HeapVector<Constraint> checkers;
  /// Set by `SupportTensor`, so that a header-only file compiles it only if it calls that.
  Report (*check_misfit)(std::string_view, const AttrView&, const AttrType&,
                         Conversion) = ExplainMisfit;
  /// To the declared C++ type. Null for an object that a file declared, which cannot be copied.
  AttrValue (*convert)(const AttrView&) = nullptr;
  /// Set for an enum that a file declared: a host has no type for it, and gets a name or a code.
  AttrValue (*spell)(const AttrDecl&, const AttrValue&) = nullptr;
  EnumTable enums;
  std::shared_ptr<void> type_name;  ///< owns `type.name`, if that was read from a file
  size_t single_count = 0;  ///< the length of the list that one value stands for; 0 if it may not
};

/// A condition on several attributes.
struct AttrRule {
  enum Kind : uint8_t { kOpaque, kMutuallyExclusive, kAllOrNone };

  /// If not, a tensor that stands in for one does not stop it.
  bool reads_values() const { return kind == kOpaque; }

  std::vector<std::string> names;
  Callable<Report(const AttrValues&)> check;
  Kind kind = kOpaque;
};

/// An attribute that a pattern may name.
struct IntegerAttr {
  uint32_t attr;
  uint64_t packed_name;
};

/// A value that the host gave.
struct GivenAttr {
  GivenAttr(const AttrView& given, uint32_t spelling)
      : value(given), name(spelling), was_decoded(false), was_text(false), was_single(false) {}

  AttrView value;
  // One word, which the scan writes with one store.
  uint64_t name : 61;        ///< as the user spelt it, in the table's `names`
  uint64_t was_decoded : 1;  ///< `value` is what the host's value stands for
  uint64_t was_text : 1;
  uint64_t was_single : 1;  ///< one value stood for the list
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

  /// `value` is an enumerator or a dtype. Requires that `enums.underlying` is set.
  OPVET_COLD void AddEnumName(uint32_t attr, std::string_view name, const AttrValue& value);
  OPVET_COLD void AddEnumCode(uint32_t attr, int64_t code, const AttrValue& value);

  OPVET_COLD void AllowSingle(uint32_t attr, int64_t count);

  void Deprecate(uint32_t attr, std::string_view help) {
    attrs[attr].deprecated = true;
    attrs[attr].deprecation_help = help;
    attrs[attr].accepted.clear();  // the fast path cannot warn
  }

  void AllowText() {
    allows_text = true;
    Refresh();
  }

  /// A rule may come before the attributes that it names.
  OPVET_COLD void AddRule(AttrRule rule);

  OPVET_COLD void Mistake(std::string_view name, const char* pattern, Texts args = {});

  /// Decodes one attribute's value in place, and runs its checkers.
  Report CheckValue(uint32_t attr, GivenAttr* given, AttrArena* arena) const;

  /// Runs those of each attribute that has its bit in `pending`. `given` is indexed by attribute.
  Report CheckValues(uint64_t pending, GivenAttr* given, bool explicit_only) const;

  bool is_valid() const { return mistakes.empty() && undeclared_count_ == 0; }

  OPVET_COLD Report DefinitionErrors() const;

  OPVET_COLD Suggestion Suggest(std::string_view name) const;

  bool HasUnknownPrefix(std::string_view name) const;

  std::string op;
  HeapVector<AttrDecl> attrs;
  HeapVector<IntegerAttr> integers;
  HeapVector<uint32_t> dtypes;  // the attributes that are one dtype
  AttrNames names;
  HeapVector<AttrRule> rules;
  HeapVector<std::string> unknown_prefixes;  // of the undeclared names that may pass
  Report mistakes;
  uint64_t required = 0;  // a bit for each attribute, if `can_scan`
  size_t explicit_count = kHighest<size_t>;
  Conversion conversion = Conversion::kLossless;
  bool allows_unknown = false;
  bool allows_text = false;

  /// `DecodeAttr`, once a declaration needs it, so that no other header-only file compiles it.
  Report (*decode)(const AttrTable&, const AttrDecl&, GivenAttr*, AttrArena*) = nullptr;

  bool can_scan = true;

 private:
  // The scan would take the text "None" for a value.
  void Refresh() { can_scan = is_valid() && attrs.size() <= 64 && !allows_text; }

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
