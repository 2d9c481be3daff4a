// One check of one op's attributes, which keeps their values for the rules and explains each fault.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "opvet/attrs/attr_arena.hpp"
#include "opvet/attrs/attr_scan.hpp"
#include "opvet/attrs/attr_source.hpp"
#include "opvet/attrs/attr_values.hpp"

namespace opvet {

/// The two flags of Paddle's `Check`.
struct AttrCheckOptions {
  bool explicit_only = false;           ///< only those declared before `RecordExplicitCheckerNum`
  bool only_check_exist_value = false;  ///< an absent attribute is neither missed nor filled in
};

namespace detail {

class AttrPass : public AttrValues {
 public:
  OPVET_ALWAYS_INLINE explicit AttrPass(const AttrTable& table, AttrCheckOptions options = {})
      : AttrValues(table), options_(options) {}

  template <typename Host>
  Report Run(const Host& host) {
    const AttrScan::Outcome scan = AttrScan::Run(table_, host, given_.data(), /*keeps_all=*/true);
    if (OPVET_UNLIKELY(!scan.is_complete)) return RunGeneral(host);
    for (uint64_t rest = scan.seen; rest != 0; rest &= rest - 1)
      states_[__builtin_ctzll(rest)] = State::kPassed;
    return scan.pending == 0 && table_.rules.empty() ? Report() : FinishScan(scan.pending);
  }

  /// The general path of `Run`.
  template <typename Host>
  OPVET_NOINLINE Report RunGeneral(const Host& host) {
    if (!table_.is_valid()) return table_.DefinitionErrors();
    if constexpr (kValid<ValidateOf, Host>) {
      OPVET_RETURN_IF_ERROR(AttrSource<Host>::Validate(host).WithOp(table_.op));
    }
    for (State& state : states_) state = State::kAbsent;
    if constexpr (kValid<ForEachOf, Host>) {
      AttrSource<Host>::ForEach(host, *this);
      if (has_unknown_) {
        // Only now is it known which attributes are absent.
        NearMisses near_misses(*this);
        AttrSource<Host>::ForEach(host, near_misses);
        return FinishGeneral().Merge(near_misses.Finish());
      }
    } else if constexpr (kValid<FindOf, Host>) {
      for (const AttrName& name : table_.names) {
        const AttrType wanted = name.attr == kNotFound ? AttrType() : table_.attrs[name.attr].type;
        if (const auto value = AttrSource<Host>::Find(host, name.text, wanted)) {
          (*this)(name.text, *value);
        }
      }
    } else {
      static_assert(kNever<Host>,
                    "opvet: not an attribute map; specialise opvet::AttrSource for this type");
    }
    return FinishGeneral();
  }

  /// Takes one of the host's entries.
  void operator()(std::string_view name, const AttrView& value);

  /// An entry that the host made on demand, and so must be kept.
  void operator()(std::string_view name, const AttrValue& value) {
    arena_.Keep(value);
    (*this)(name, static_cast<const AttrView&>(value));
  }

  // After `Run`:

  size_t count() const {
    const size_t all = table_.attrs.size();
    return options_.explicit_only && table_.explicit_count < all ? table_.explicit_count : all;
  }
  const AttrTable& table() const { return table_; }
  using AttrValues::NoteMistake;
  using AttrValues::ViewAt;

  bool IsDeferredAt(uint32_t attr) const { return states_[attr] == State::kDeferred; }

  /// Whether a required attribute is a placeholder, so that no rule can count on it.
  bool LacksRequired() const { return lacks_required_; }

  /// Whether a rule was skipped or cut off for a deferred value, or a check for a placeholder.
  bool IsIncomplete() const { return is_incomplete_; }

  RuleCut& cut() const { return cut_; }

  /// Whether the host made any value on demand, which then dies with this object.
  bool OwnsValues() const { return arena_.has_kept(); }

  /// Requires that it was given.
  const GivenAttr& GivenAt(uint32_t attr) const { return given_[attr]; }

  /// The name under which it was given, or null.
  const std::string* Spelling(uint32_t attr) const {
    return states_[attr] == State::kAbsent ? nullptr : &table_.names[given_[attr].name].text;
  }

 private:
  /// Warns of each entry that `AllowUnknown()` let pass, but that looks like an absent attribute.
  class NearMisses {
   public:
    explicit NearMisses(const AttrPass& pass) : pass_(pass) {}

    void operator()(std::string_view name, const AttrView& value);

    Report Finish() const;

   private:
    const AttrPass& pass_;
    HeapVector<std::string> names_;
  };

  /// The absent attribute that an unknown name most likely meant.
  Suggestion SuggestAbsent(std::string_view name) const;

  /// Records a name that is undeclared, removed or repeated.
  void RejectName(std::string_view name, AttrKind kind);

  Report FinishScan(uint64_t pending);

  Report FinishGeneral();

  Report CheckPending(uint32_t attr);

  OPVET_COLD Report ExplainRejectedNames();

  OPVET_COLD std::string HelpWithUnknown(std::string_view name);

  bool CanRun(const AttrRule& rule);

  /// Also fills in the op's name.
  void RunRules(Report* report);

  AttrCheckOptions options_;
  bool has_unknown_ = false;                    // that `AllowUnknown()` let pass
  bool has_unusable_ = options_.explicit_only;  // false if every rule can run
  bool lacks_required_ = false;
  bool is_incomplete_ = false;
  KeyedList<std::string> rejected_names_;

  AttrArena arena_;
};

}  // namespace detail
}  // namespace opvet

#ifndef OPVET_COMPILED
#include "opvet/attrs/attr_pass.ipp"
#endif
