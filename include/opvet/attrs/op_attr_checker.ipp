#pragma once

#include <utility>

#include "opvet/attrs/op_attr_checker.hpp"

namespace opvet {

OPVET_INLINE OpAttrChecker::OpAttrChecker(std::string_view op) { table_->op = op; }

OPVET_INLINE OpAttrChecker::OpAttrChecker(const OpAttrChecker& other) = default;

OPVET_INLINE OpAttrChecker::OpAttrChecker(OpAttrChecker&& other) noexcept = default;

OPVET_INLINE OpAttrChecker& OpAttrChecker::operator=(const OpAttrChecker& other) = default;

OPVET_INLINE OpAttrChecker& OpAttrChecker::operator=(OpAttrChecker&& other) noexcept = default;

OPVET_INLINE OpAttrChecker::~OpAttrChecker() = default;

OPVET_INLINE OpAttrChecker& OpAttrChecker::AddRule(
    detail::NameList names, detail::Callable<Report(const AttrValues&)> rule) {
  table_->AddRule({std::move(names.list), std::move(rule)});
  return *this;
}

OPVET_INLINE OpAttrChecker& OpAttrChecker::MutuallyExclusive(const detail::NameList& names) {
  table_->AddRule({names.list, detail::MutuallyExclusiveRule{names.list},
                   detail::AttrRule::kMutuallyExclusive});
  return *this;
}

OPVET_INLINE OpAttrChecker& OpAttrChecker::AllOrNone(const detail::NameList& names) {
  table_->AddRule({names.list, detail::AllOrNoneRule{names.list}, detail::AttrRule::kAllOrNone});
  return *this;
}

OPVET_INLINE OpAttrChecker& OpAttrChecker::Removed(std::string_view name, std::string_view help) {
  table_->AddName(name, detail::kNotFound, help);
  return *this;
}

OPVET_INLINE void OpAttrChecker::InitDefaultAttributeMap(const AttributeMap* extra) {
  AttributeMap defaults = extra != nullptr ? *extra : AttributeMap();
  for (const auto& [name, value] : GetDefaultAttrsMap()) defaults.Set(name, value);
  defaults_ = std::move(defaults);
}

OPVET_INLINE std::vector<AttrInfo> OpAttrChecker::attributes() const {
  std::vector<AttrInfo> infos;
  for (const detail::AttrDecl& decl : table_->attrs) {
    AttrInfo& info = infos.emplace_back(decl);
    for (const detail::Constraint& check : decl.checkers) {
      info.constraints.append(info.checks.empty() ? "" : " and ").append(check.tree.ToString());
      info.checks.push_back(check.tree);
    }
  }
  return infos;
}

OPVET_INLINE Report OpAttrChecker::CheckReadable(std::string_view name, const AttrView& value,
                                                 const AttrType& type, bool would_dangle) const {
  Report report;
  if (value.kind() == AttrKind::kUnset) {
    report = detail::MissingAttr(name, type);
  } else if (!detail::Fits(value, type)) {
    report = detail::ExplainMisfit(name, value, type, detail::Conversion::kLossless);
  } else if (would_dangle) {
    report = Fail(code::kBadDefinition, name,
                  "is read as a string_view, but the host makes its values on demand")
                 .WithHelp("read it as a std::string");
  }
  return std::move(report).WithOp(op()).WithRole("attribute");
}

OPVET_INLINE const detail::AttrTable& detail::TableOf(const OpAttrChecker& checker) {
  return *checker.table_;
}

OPVET_INLINE detail::AttrTable& detail::TableOf(OpAttrChecker* checker) { return *checker->table_; }

}  // namespace opvet
