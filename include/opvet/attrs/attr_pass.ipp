#pragma once

#include <utility>

#include "opvet/attrs/attr_codec.hpp"
#include "opvet/attrs/attr_pass.hpp"
#include "opvet/core/sorted_order.hpp"

namespace opvet::detail {

OPVET_INLINE void AttrPass::operator()(std::string_view name, const AttrView& value) {
  const AttrNames::Slot& slot = table_.names.Find(name);
  const AttrDecl* decl = slot.attr == kNotFound ? nullptr : &table_.attrs[slot.attr];
  const AttrKind kind =
      table_.allows_text && IsNoneText(decl, value) ? AttrKind::kUnset : value.kind();
  if (decl == nullptr || states_[slot.attr] != State::kAbsent) return RejectName(name, kind);
  if (kind == AttrKind::kUnset) return;
  new (&given_[slot.attr]) GivenAttr{value, slot.name};
  const bool is_accepted = decl->accepted.Contains(value);
  states_[slot.attr] = is_accepted ? State::kPassed : State::kPending;
}

OPVET_INLINE void AttrPass::RejectName(std::string_view name, AttrKind kind) {
  if (table_.FindName(name) == kNotFound) {
    if (table_.HasUnknownPrefix(name)) return;
    if (table_.allows_unknown) {
      has_unknown_ = true;
      return;
    }
  } else if (kind == AttrKind::kUnset) {
    return;
  }
  rejected_names_.Add(Shorten(name, kMaxNameBytes));
}

OPVET_INLINE void AttrPass::NearMisses::operator()(std::string_view name, const AttrView& value) {
  const AttrTable& table = pass_.table_;
  if (value.kind() == AttrKind::kUnset || table.FindName(name) != kNotFound) return;
  if (table.HasUnknownPrefix(name) || names_.size() == kMaxDiagnostics) return;
  if (!pass_.SuggestAbsent(name).best().empty()) names_.emplace_back(name);
}

OPVET_INLINE Report AttrPass::NearMisses::Finish() const {
  Report report;
  if (names_.empty()) return report;
  for (const size_t position : SortedOrder(names_)) {
    report.Merge(Warn(code::kUnknownAttribute, names_[position],
                      "is not an attribute of this op, and has no effect")
                     .WithHelp(pass_.SuggestAbsent(names_[position]).Help()));
  }
  return std::move(report).WithRole("attribute").WithOp(pass_.table_.op);
}

OPVET_INLINE Suggestion AttrPass::SuggestAbsent(std::string_view name) const {
  Suggestion suggestion(name);
  for (const AttrName& known : table_.names) {
    if (known.attr == kNotFound || states_[known.attr] != State::kAbsent) continue;
    suggestion.Consider(known.text);
  }
  return suggestion;
}

OPVET_INLINE Report AttrPass::FinishScan(uint64_t pending) {
  Report report;
  for (; pending != 0; pending &= pending - 1) {
    const auto attr = static_cast<uint32_t>(__builtin_ctzll(pending));
    states_[attr] = State::kPending;
    if (attr < count()) report.Merge(CheckPending(attr));
  }
  RunRules(&report.WithRole("attribute"));
  return report;
}

OPVET_INLINE Report AttrPass::FinishGeneral() {
  has_unusable_ = true;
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

OPVET_INLINE Report AttrPass::CheckPending(uint32_t attr) {
  GivenAttr& given = given_[attr];
  Report report = table_.CheckValue(attr, &given, &arena_);
  const bool is_deferred = !Fits(given.value, table_.attrs[attr].type, table_.conversion);
  states_[attr] = report.ok() ? (is_deferred ? State::kDeferred : State::kPassed) : State::kFailed;
  if (states_[attr] != State::kPassed) has_unusable_ = true;
  if (IsPlaceholder(attr) && table_.attrs[attr].required) lacks_required_ = true;
  if (IsPlaceholder(attr) && !table_.attrs[attr].checkers.empty()) is_incomplete_ = true;
  return report;
}

OPVET_INLINE Report AttrPass::ExplainRejectedNames() {
  Report report;
  // Sorted, as the order of a host's hash map means nothing.
  for (const size_t position : SortedOrder(rejected_names_)) {
    const std::string& name = rejected_names_[position];
    if (rejected_names_.Find(name) != &name) continue;
    const uint32_t spelling = table_.FindName(name);
    if (spelling == kNotFound) {
      Report unknown = Fail(code::kUnknownAttribute, name, "is not an attribute of this op");
      report.Merge(std::move(
          ReportEditor::IsFull(report) ? unknown : unknown.WithHelp(HelpWithUnknown(name))));
    } else if (const uint32_t attr = table_.names[spelling].attr; attr == kNotFound) {
      report.Merge(Fail(code::kRemovedAttribute, name, "is no longer an attribute of this op")
                       .WithHelp(table_.names[spelling].help));
    } else if (std::exchange(states_[attr], State::kFailed) != State::kFailed && attr < count()) {
      const AttrDecl& decl = table_.attrs[attr];
      const std::string& alias = name == decl.name ? *Spelling(attr) : name;
      report.Merge(Fail(code::kDuplicateAttribute, decl.name,
                        alias == decl.name ? "is given twice" : "is given twice, once as `{}`",
                        {alias}));
    }
  }
  return report;
}

OPVET_INLINE std::string AttrPass::HelpWithUnknown(std::string_view name) {
  const Suggestion suggestion = table_.Suggest(name);
  if (const uint32_t meant = table_.FindName(suggestion.best()); meant != kNotFound) {
    // One typo, one error: the attribute that was meant is not also missing.
    const uint32_t attr = table_.names[meant].attr;
    if (states_[attr] == State::kAbsent) {
      states_[attr] = State::kFailed;
      new (&given_[attr]) GivenAttr{AttrView(), meant};
    }
    return suggestion.Help();
  }
  if (table_.attrs.empty()) return "it takes no attributes";
  return "it takes " +
         Join(table_.attrs, [](const AttrDecl& decl) { return '`' + decl.name + '`'; });
}

OPVET_INLINE bool AttrPass::CanRun(const AttrRule& rule) {
  for (const std::string& name : rule.names) {
    const uint32_t attr = table_.FindAttr(name);
    if (attr >= count()) return false;
    if (states_[attr] == State::kDeferred) {
      if (!rule.reads_values() && !IsPlaceholder(attr)) continue;
      is_incomplete_ = true;
      return false;
    }
    const bool may_be_absent = states_[attr] == State::kAbsent && !table_.attrs[attr].required;
    if (states_[attr] != State::kPassed && !may_be_absent) return false;
  }
  return true;
}

OPVET_INLINE void AttrPass::RunRules(Report* report) {
  for (const AttrRule& rule : table_.rules) {
    if (has_unusable_ && !CanRun(rule)) continue;
    Report found = rule.check(*this);
    if (OPVET_UNLIKELY(std::exchange(cut_.cause, RuleCut::kNone) != RuleCut::kNone)) {
      found = std::exchange(cut_.mistakes, {});
      is_incomplete_ = true;
    }
    ReportEditor::ForEach(found, [this](Diagnostic& d) {
      const std::string_view name = std::string_view(d.subject).substr(0, d.subject.find('['));
      if (d.role.empty() && table_.FindName(name) != kNotFound) d.role = "attribute";
    });
    report->Merge(std::move(found));
  }
  report->WithOp(table_.op);
}

}  // namespace opvet::detail
