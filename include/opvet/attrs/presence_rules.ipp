#pragma once

#include "opvet/attrs/presence_rules.hpp"

namespace opvet::detail {

OPVET_INLINE Report MissingBeside(std::string_view missing, std::string_view given) {
  return Fail(code::kAllOrNone, missing, "is missing, but `{}` is given", {given})
      .WithHelp("give both, or neither");
}

OPVET_INLINE Report MutuallyExclusiveRule::operator()(const AttrValues& attrs) const {
  const std::string* first = nullptr;
  Report report;
  for (const std::string& name : names) {
    if (!attrs.IsGiven(name)) continue;
    if (first == nullptr) {
      first = &name;
    } else {
      report.Merge(
          Fail(code::kMutuallyExclusive, name, "cannot be given together with `{}`", {*first}));
    }
  }
  return report;
}

OPVET_INLINE Report AllOrNoneRule::operator()(const AttrValues& attrs) const {
  Report report;
  for (const std::string& given : names) {
    if (!attrs.IsGiven(given)) continue;
    for (const std::string& name : names) {
      if (!attrs.IsGiven(name)) report.Merge(MissingBeside(name, given));
    }
    break;
  }
  return report;
}

}  // namespace opvet::detail
