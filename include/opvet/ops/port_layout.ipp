#pragma once

#include <algorithm>
#include <string_view>
#include <utility>

#include "opvet/ops/port_layout.hpp"

namespace opvet::detail {

OPVET_INLINE Report WrongCount(std::string_view code, std::string_view noun, size_t count,
                               Text expected, std::string_view subject) {
  return Mismatch(code, subject, "has {2}, expected {1}", {count, expected, Count(count, noun)});
}

OPVET_COLD inline Report WrongValueCount(const Ports& ports, size_t count, Text expected) {
  Report report = WrongCount(ports.count_code(), ports.noun(), count, expected);
  if (ports.is_output || ports.list.empty()) return report;
  const auto quote = [](const Port& port) { return '`' + port.name + '`'; };
  return std::move(report).WithHelp("it takes " + Join(ports.list, quote));
}

OPVET_INLINE bool PortLayout::ArrangeAsGiven(const size_t* counts, const AttrPass& attrs,
                                             Report* report) {
  const size_t errors = report->error_count();
  for (size_t i = 0; i < ports_->list.size(); ++i) {
    const Port& port = ports_->list[i];
    Report fault = CheckCount(port, attrs);
    report->Merge(fault.ok() ? CheckLength(port, counts[i], attrs) : std::move(fault));
  }
  SetCounts(counts);
  total_ = starts_.back();
  return report->error_count() == errors;
}

OPVET_INLINE size_t PortLayout::count(size_t port) const {
  const size_t last = ports_->list[port].is_variadic ? total_ : port + 1;
  const size_t end = (std::min)(starts_.empty() ? last : starts_[port + 1], total_);
  return end - (std::min)(first(port), end);
}

OPVET_INLINE std::string PortLayout::NameAt(size_t index) const {
  const size_t port = PortOf(index);
  const std::string& name = ports_->list[port].name;
  return ports_->list[port].is_variadic ? Indexed(name, index - first(port)) : name;
}

OPVET_NOINLINE OPVET_INLINE bool PortLayout::ArrangeGeneral(const AttrPass& attrs, Report* report) {
  if (!ports_->is_irregular) {
    report->Merge(WrongValueCount(*ports_, total_, ports_->DescribeCount()));
    return false;
  }
  Counts counts;
  size_t open = kNotFound;
  if (!CountPorts(attrs, &counts, &open, report)) return false;

  // Optional ports at the end may be left out, and so may optional lists before them.
  size_t fixed = 0;
  for (const size_t count : counts) fixed += count;
  bool is_at_end = true;
  for (size_t i = counts.size(); fixed > total_ && i-- > 0;) {
    const Port& port = ports_->list[i];
    is_at_end = is_at_end && (port.is_optional || counts[i] == 0);
    if (!port.is_optional || !(is_at_end || port.is_variadic)) continue;
    fixed -= counts[i];
    if (port.is_variadic) counts[i] = 0;
  }
  if (open != kNotFound && total_ >= fixed) counts[open] = total_ - fixed;
  const bool is_shared_out =
      open == kNotFound
          ? total_ == fixed
          : total_ >= fixed && CheckLength(ports_->list[open], counts[open], attrs).ok();
  if (is_shared_out) SetCounts(counts.data());
  if (!is_shared_out) report->Merge(WrongTotal(counts, open, attrs));
  return is_shared_out;
}

OPVET_INLINE std::optional<int64_t> PortLayout::CountOf(const Port& port, const AttrPass& attrs) {
  if (!port.is_variadic) return 1;
  if (port.count_attr.empty()) return std::nullopt;
  return As<int64_t>(attrs.ViewAt(attrs.table().FindAttr(port.count_attr)));
}

OPVET_INLINE bool PortLayout::CountPorts(const AttrPass& attrs, Counts* counts, size_t* open,
                                         Report* report) const {
  for (const Port& port : ports_->list) {
    const std::optional<int64_t> count = CountOf(port, attrs);
    if (*open != kNotFound && (!count || port.is_optional)) {
      // The report has the error of a count that failed its checks.
      if (report->ok()) report->Merge(Ambiguous(ports_->list[*open], port, attrs));
      return false;
    }
    if (Report fault = CheckCount(port, attrs); !fault.ok()) {
      report->Merge(std::move(fault));
      return false;
    }
    if (!count) *open = counts->size();
    counts->push_back(static_cast<size_t>(count.value_or(0)));
  }
  return true;
}

OPVET_INLINE Report PortLayout::CheckCount(const Port& port, const AttrPass& attrs) {
  const std::optional<int64_t> count = CountOf(port, attrs);
  const auto fewest = static_cast<int64_t>(port.group_size);
  if (!count || (*count >= fewest && *count <= kMaxListLength) || (*count == 0 && port.is_optional))
    return {};
  return Mismatch(*count < fewest ? code::kOutOfRange : code::kLimitExceeded, port.count_attr,
                  "is {}, expected {} as the length of `{}`",
                  {*count, Format("in [{}, {}]", {fewest, kMaxListLength}), port.name});
}

OPVET_INLINE Report PortLayout::Ambiguous(const Port& open, const Port& later,
                                          const AttrPass& attrs) {
  for (const Port* list : {&open, &later}) {
    if (list->count_attr.empty() || CountOf(*list, attrs)) continue;
    if (attrs.IsDeferred(list->count_attr)) return {};
    return Fail(code::kMissingAttribute, list->count_attr,
                "is missing, but the length of `{}` needs it", {list->name});
  }
  return AfterOpenList(later, open).WithHelp("use `CountFrom`, or give inputs by name");
}

OPVET_INLINE Report PortLayout::CheckLength(const Port& port, size_t length,
                                            const AttrPass& attrs) const {
  const auto refuse = [&](const std::string& expected) {
    return WrongCount(ports_->count_code(), "value", length, expected, port.name);
  };
  if (!port.is_variadic) return length == 1 ? Report() : refuse("1");
  if (length == 0 && port.is_optional) return {};
  const std::optional<int64_t> count = CountOf(port, attrs);
  if (count && *count != static_cast<int64_t>(length)) {
    return refuse(Format("`{}` = {}", {port.count_attr, *count}));
  }
  return length >= port.group_size ? Report() : refuse(Format("at least {}", {port.group_size}));
}

OPVET_INLINE Report PortLayout::WrongTotal(const Counts& counts, size_t open,
                                           const AttrPass& attrs) const {
  const auto& list = ports_->list;
  const auto is_vague = [](const Port& port) { return port.is_variadic || port.is_optional; };
  // With one list among required ports, the surplus or the lack is that list's.
  if (std::count_if(list.begin(), list.end(), is_vague) == 1 && total_ + 1 >= list.size()) {
    OPVET_RETURN_IF_ERROR(CheckLength(*std::find_if(list.begin(), list.end(), is_vague),
                                      total_ + 1 - list.size(), attrs));
  }
  size_t expected = open == kNotFound ? 0 : list[open].min_count();
  std::string reasons;
  for (size_t i = 0; i < list.size(); ++i) {
    if (i == open) continue;
    expected += counts[i];
    if (list[i].count_attr.empty()) continue;
    reasons += Format(", with `{}` = {} for `{}`", {list[i].count_attr, counts[i], list[i].name});
  }
  return WrongValueCount(*ports_, total_,
                         Format(open == kNotFound ? "{}{}" : "at least {}{}", {expected, reasons}));
}

OPVET_INLINE size_t PortLayout::FewestCount(const AttrPass& attrs) const {
  size_t total = 0;
  for (const Port& port : ports_->list) {
    const int64_t count = CountOf(port, attrs).value_or(static_cast<int64_t>(port.min_count()));
    total += static_cast<size_t>(std::clamp<int64_t>(count, 0, kMaxListLength));
  }
  return total;
}

OPVET_INLINE size_t PortLayout::SearchPort(size_t index) const {
  return static_cast<size_t>(std::upper_bound(starts_.begin(), starts_.end(), index) -
                             starts_.begin()) -
         1;
}

OPVET_INLINE void PortLayout::SetCounts(const size_t* counts) {
  starts_.resize(ports_->list.size() + 1);
  for (size_t i = 0; i < ports_->list.size(); ++i) starts_[i + 1] = starts_[i] + counts[i];
}

}  // namespace opvet::detail
