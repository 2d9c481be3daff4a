// Compares which inputs and outputs two versions of a schema have, and the checks of their tensors.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "opvet/compatibility/attr_changes.hpp"

namespace opvet::detail::changes {

inline std::string DescribeLength(const Port& port) {
  if (!port.is_variadic) return "one value";
  return port.count_attr.empty() ? Format("a list of {} or more", {port.group_size})
                                 : Format("a list as long as `{}`", {port.count_attr});
}

/// `is_last` says that the port is last, so that it takes what the others leave.
inline Report CompareCounts(const SchemaPair& pair, const PortPair& port, bool is_last) {
  const Port& old = port.old;
  const Port& now = port.now;
  if (old.is_optional && !now.is_optional) return Breaks(old.name, "is no longer optional");
  const bool is_same_form =
      old.is_variadic == now.is_variadic &&
      FindDecl(pair.new_attrs, old.count_attr) == FindDecl(pair.new_attrs, now.count_attr);
  const bool is_opened = now.is_open_list() && is_last && !port.is_output;
  const size_t shortest = old.group_size == 0 && now.is_optional ? 1 : old.group_size;
  if ((is_same_form || is_opened) && now.group_size <= shortest) return {};
  const AttrDecl* count = FindDecl(pair.old_attrs, old.count_attr);
  if (is_same_form && count != nullptr && !old.is_optional &&
      (count->required || count->has_default()) && WasAlways(*count, AtLeast(now.group_size)))
    return {};
  return is_same_form && count != nullptr
             ? Breaks(old.name, "now needs at least {}", {Count(now.group_size, "value")})
             : Breaks(old.name, "was {}, and is now {}",
                      {DescribeLength(old), DescribeLength(now)});
}

inline Report CompareLists(const SchemaPair& pair, bool is_output) {
  const Ports& old = is_output ? pair.old.outputs : pair.old.inputs;
  const Ports& now = is_output ? pair.now.outputs : pair.now.inputs;
  Report report;
  std::vector<bool> is_kept(now.list.size());
  bool may_drop_list = false;
  for (size_t i = 0; i < old.list.size(); ++i) {
    const Port& port = old.list[i];
    const Port* later = pair.Successor(port, is_output);
    if (later == nullptr) {
      report.Merge(Breaks(port.name, "was removed"));
      continue;
    }
    const auto position = static_cast<size_t>(later - now.list.begin());
    is_kept[position] = true;
    // Only inputs are given by name. One move explains those after it.
    if (later->name != port.name && !is_output)
      report.Merge(Breaks(port.name, "is now named `{}`", {later->name}));
    if (position != i && report.ok())
      report.Merge(Breaks(port.name, "moved from position {} to {}", {i, position}));
    if (later->is_intermediate && !port.is_intermediate)
      report.Merge(Breaks(port.name, "is now intermediate"));
    if (may_drop_list && later->is_optional && !port.is_optional) {
      report.Merge(
          Breaks(port.name, "is now optional, so its value would go to a list that was left out"));
    }
    may_drop_list = may_drop_list || (port.is_optional && !port.count_attr.empty());
    report.Merge(CompareCounts(pair, {port, *later, is_output}, position + 1 == now.list.size()));
  }
  for (size_t i = 0; i < now.list.size(); ++i) {
    const Port& port = now.list[i];
    const AttrDecl* count = FindDecl(pair.new_attrs, port.count_attr);
    const bool is_empty = count == nullptr || (FindOrigin(pair.old_attrs, *count) == nullptr &&
                                               As<int64_t>(count->default_value) == 0);
    if (is_kept[i] || (port.min_count() == 0 && is_empty)) continue;
    report.Merge(Breaks(port.name, "is new, and is not optional"));
  }
  report.WithRole(old.noun());
  if (report.ok() && old.HasPlaces() && !now.HasPlaces())
    report.Merge(Breaks("", "the inputs can no longer be given by position"));
  return report;
}

/// The checks of the same number as `wanted`, which is of an element count or a stride.
inline Trees ChecksOfSameNumber(const Trees& given, const CheckerTree& wanted) {
  Trees checks;
  for (const CheckerTree* tree : given) {
    if (tree->kind != wanted.kind) continue;
    if (wanted.kind == CheckerTree::kStrideIs && !SameTree(tree->operands[0], wanted.operands[0]))
      continue;
    AddConjuncts(tree->operands.back(), &checks);
  }
  return checks;
}

inline bool TensorImplies(const Trees& given, const CheckerTree& wanted) {
  const auto& operands = wanted.operands;
  const auto shows = [&](const CheckerTree* tree) {
    // "cuda:1" is on "cuda".
    const bool are_devices = tree->kind == CheckerTree::kOnDevice && wanted.kind == tree->kind;
    return PlainlyImplies(*tree, wanted) ||
           (are_devices && tree->operands[0].text.rfind(operands[0].text + ':', 0) == 0);
  };
  if (std::any_of(given.begin(), given.end(), shows)) return true;
  if (wanted.kind == CheckerTree::kAnd)
    return TensorImplies(given, operands[0]) && TensorImplies(given, operands[1]);
  if (wanted.kind == CheckerTree::kOr)
    return TensorImplies(given, operands[0]) || TensorImplies(given, operands[1]);
  if (wanted.kind != CheckerTree::kStrideIs && wanted.kind != CheckerTree::kElementCountIs)
    return false;
  const Trees checks = ChecksOfSameNumber(given, wanted);
  if (wanted.kind == CheckerTree::kElementCountIs)
    return Implication::Holds(checks, operands[0], kLengthType);
  return !checks.empty() && Implication::Holds(checks, operands[1], kAttrType<int64_t>);
}

inline Report CompareTensorChecks(const Port& old, const Port& now) {
  Trees given;
  for (const TensorCheck& check : old.checks) AddConjuncts(check.tree(), &given);
  const auto is_vague = [](const CheckerTree* tree) {
    return Contains(*tree, CheckerTree::kOpaque);
  };
  const bool was_vague = std::any_of(given.begin(), given.end(), is_vague);
  Report report;
  for (const TensorCheck& check : now.checks) {
    const auto is_it = [&check](const TensorCheck& other) {
      return other.identity() == check.identity();
    };
    if (std::any_of(old.checks.begin(), old.checks.end(), is_it) ||
        TensorImplies(given, check.tree()))
      continue;
    report.Merge(was_vague || is_vague(&check.tree())
                     ? MayBreak(old.name,
                                "expects {}, which cannot be compared with its old checks",
                                {check.Describe()})
                     : Breaks(old.name, "now expects {}", {check.Describe()}));
  }
  return std::move(report).WithRole("input");
}

inline Report CompareDevices(const SchemaPair& pair, const DeviceGroup& group) {
  std::vector<const Port*> members;
  for (const PortPair& port : pair.ports) {
    if (!port.is_output && group.Contains(port.now.name)) members.push_back(&port.old);
  }
  if (members.empty() || (members.size() == 1 && !members[0]->is_variadic)) return {};
  for (const DeviceGroup& earlier : pair.old.device_groups) {
    const auto is_in = [&earlier](const Port* port) { return earlier.Contains(port->name); };
    if (std::all_of(members.begin(), members.end(), is_in)) return {};
  }
  const auto quote = [](const Port* port) { return '`' + port->name + '`'; };
  return Breaks("", "the inputs {} must now be on one device", {Join(members, quote)});
}

inline Report ComparePorts(const SchemaPair& pair) {
  Report report = CompareLists(pair, false).Merge(CompareLists(pair, true));
  for (const PortPair& port : pair.ports) report.Merge(CompareTensorChecks(port.old, port.now));
  for (const DeviceGroup& group : pair.now.device_groups) report.Merge(CompareDevices(pair, group));
  return report;
}

}  // namespace opvet::detail::changes
