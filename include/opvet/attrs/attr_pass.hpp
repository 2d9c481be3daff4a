// One check of one op's attributes, which keeps their values for the rules and explains each fault.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "opvet/attrs/attr_scan.hpp"
#include "opvet/attrs/attr_source.hpp"
#include "opvet/attrs/attr_values.hpp"
#include "opvet/attrs/tensor_attr.hpp"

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
    AttrScan scan(table_,
                  [this](const AttrNames::Slot& slot, const AttrView& value, bool accepted) {
                    Keep(slot, value, accepted ? State::kPassed : State::kPending);
                  });
    if (OPVET_UNLIKELY(!scan.Run(host))) return RunGeneral(host);
    return scan.pending() == 0 && table_.rules.empty() ? Report() : FinishScan(scan.pending());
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
  OPVET_NOINLINE void operator()(std::string_view name, const AttrView& value) {
    const AttrNames::Slot& slot = table_.names.Find(name);
    if (slot.attr == kNotFound || states_[slot.attr] != State::kAbsent) {
      return RejectName(name, value.kind());
    }
    if (value.kind() == AttrKind::kUnset) return;
    Keep(slot, value,
         table_.attrs[slot.attr].accepted.Contains(value) ? State::kPassed : State::kPending);
  }

  /// An entry that the host made on demand, and so must be kept.
  void operator()(std::string_view name, const AttrValue& value) {
    (*this)(name, static_cast<const AttrView&>(kept_.emplace_back(value)));
  }

  // After `Run`:

  size_t count() const {
    return (std::min)(table_.attrs.size(),
                      options_.explicit_only ? table_.explicit_count : kHighest<size_t>);
  }
  const AttrTable& table() const { return table_; }
  using AttrValues::ViewAt;

  bool HasDeferred() const { return has_deferred_; }
  bool IsDeferred(uint32_t attr) const { return states_[attr] == State::kDeferred; }

  /// Whether the host made any value on demand, which then dies with this object.
  bool OwnsValues() const { return !kept_.empty(); }

  /// The name under which it was given, or null.
  const std::string* Spelling(uint32_t attr) const {
    return states_[attr] == State::kAbsent ? nullptr : &table_.names[given_[attr].name].text;
  }

 private:
  OPVET_ALWAYS_INLINE void Keep(const AttrNames::Slot& slot, const AttrView& value, State state) {
    new (&given_[slot.attr]) Given{value, slot.name};
    states_[slot.attr] = state;
  }

  /// Records a name that is undeclared, removed or repeated.
  OPVET_NOINLINE void RejectName(std::string_view name, AttrKind kind) {
    if (table_.FindName(name) == kNotFound) {
      for (const std::string& prefix : table_.unknown_prefixes) {
        if (name.substr(0, prefix.size()) == prefix) return;
      }
    } else if (kind == AttrKind::kUnset) {
      return;
    }
    rejected_names_.push_back(Shorten(name, kMaxNameBytes));
  }

  OPVET_NOINLINE Report FinishScan(uint64_t pending) {
    Report report;
    for (; pending != 0; pending &= pending - 1) {
      const auto attr = static_cast<uint32_t>(__builtin_ctzll(pending));
      if (attr < count()) report.Merge(CheckPending(attr));
    }
    RunRules(&report.WithRole("attribute"));
    return report;
  }

  OPVET_NOINLINE Report FinishGeneral() {
    Report rejected = rejected_names_.empty() ? Report() : ExplainRejectedNames();
    Report report;
    for (uint32_t attr = 0, end = static_cast<uint32_t>(count()); attr < end; ++attr) {
      const AttrDecl& decl = table_.attrs[attr];
      if (states_[attr] == State::kPending) {
        report.Merge(CheckPending(attr));
      } else if (states_[attr] == State::kAbsent && decl.required &&
                 !options_.only_check_exist_value) {
        report.Merge(MissingAttr(decl.name, decl.type));
      }
    }
    RunRules(&report.Merge(std::move(rejected)).WithRole("attribute"));
    return report;
  }

  Report CheckPending(uint32_t attr) {
    const AttrDecl& decl = table_.attrs[attr];
    const AttrView& value = given_[attr].value;
    const std::string& name = *Spelling(attr);
    State state = State::kDeferred;
    Report report;
    if (Fits(value, decl.type, table_.conversion)) {
      state = State::kPassed;
      report = decl.CheckConstraints(name, value);
    } else if (decl.support_tensor && RefersToTensors(value) &&
               (decl.type.is_list || !value.is_list())) {
      report = CheckStandIns(name, value, decl.type);
    } else if (value.kind() != AttrKind::kDeferred) {
      report = ExplainMisfit(name, value, decl.type, table_.conversion);
    }
    has_deferred_ = has_deferred_ || state == State::kDeferred;
    states_[attr] = report.ok() ? state : State::kFailed;
    if (decl.deprecated) {
      report.Merge(
          Warn(code::kDeprecatedAttribute, name, "is deprecated").WithHelp(decl.deprecation_help));
    }
    return report;
  }

  OPVET_COLD Report ExplainRejectedNames() {
    // Sorted, as the order of a host's hash map means nothing.
    std::sort(rejected_names_.begin(), rejected_names_.end());
    rejected_names_.resize(static_cast<size_t>(
        std::unique(rejected_names_.begin(), rejected_names_.end()) - rejected_names_.begin()));
    Report report;
    for (const std::string& name : rejected_names_) {
      const uint32_t spelling = table_.FindName(name);
      if (spelling == kNotFound) {
        Report unknown = Fault(code::kUnknownAttribute, name, "is not an attribute of this op");
        report.Merge(std::move(
            ReportEditor::IsFull(report) ? unknown : unknown.WithHelp(HelpWithUnknown(name))));
      } else if (const uint32_t attr = table_.names[spelling].attr; attr == kNotFound) {
        report.Merge(Fault(code::kRemovedAttribute, name, "is no longer an attribute of this op")
                         .WithHelp(table_.names[spelling].help));
      } else if (std::exchange(states_[attr], State::kFailed) != State::kFailed && attr < count()) {
        const AttrDecl& decl = table_.attrs[attr];
        const std::string& alias = name == decl.name ? *Spelling(attr) : name;
        report.Merge(Fault(code::kDuplicateAttribute, decl.name,
                           alias == decl.name ? "is given twice" : "is given twice, once as `{}`",
                           {alias}));
      }
    }
    return report;
  }

  std::string HelpWithUnknown(std::string_view name) {
    const Suggestion suggestion = table_.Suggest(name);
    if (const uint32_t meant = table_.FindName(suggestion.best()); meant != kNotFound) {
      // One typo, one error: the attribute that was meant is not also missing.
      const uint32_t attr = table_.names[meant].attr;
      if (states_[attr] == State::kAbsent) {
        states_[attr] = State::kFailed;
        new (&given_[attr]) Given{AttrView(), meant};
      }
      return suggestion.Help();
    }
    if (table_.attrs.empty()) return "it takes no attributes";
    return "it takes " +
           Join(table_.attrs, [](const AttrDecl& decl) { return '`' + decl.name + '`'; });
  }

  bool CanRun(const AttrRule& rule) const {
    for (const std::string& name : rule.names) {
      const uint32_t attr = table_.FindAttr(name);
      const bool may_be_absent = states_[attr] == State::kAbsent && !table_.attrs[attr].required;
      const bool is_tensor =
          states_[attr] == State::kDeferred && ViewAt(attr).kind() != AttrKind::kDeferred;
      const bool is_usable = states_[attr] == State::kPassed || (is_tensor && !rule.reads_values);
      if (attr >= count() || !(is_usable || may_be_absent)) return false;
    }
    return true;
  }

  /// Also fills in the op's name.
  void RunRules(Report* report) const {
    for (const AttrRule& rule : table_.rules) {
      if (!CanRun(rule)) continue;
      Report found = rule.check(*this);
      ReportEditor::ForEach(found, [this](Diagnostic& d) {
        const std::string_view name = std::string_view(d.subject).substr(0, d.subject.find('['));
        if (d.role.empty() && table_.FindName(name) != kNotFound) d.role = "attribute";
      });
      report->Merge(std::move(found));
    }
    report->WithOp(table_.op);
  }

  AttrCheckOptions options_;

  bool has_deferred_ = false;

  HeapVector<std::string> rejected_names_;
  HeapVector<AttrValue> kept_;
};

}  // namespace detail
}  // namespace opvet
