#pragma once

#include <algorithm>
#include <cstdint>

#include "opvet/core/suggest.hpp"
#include "opvet/ops/input_ref.hpp"

namespace opvet::detail {

OPVET_INLINE NamedInputs::NamedInputs(const Ports& ports) : ports_(ports) {
  firsts_.resize(ports.list.size(), kNotFound);
  counts_.resize(ports.list.size(), 0);
}

OPVET_INLINE void NamedInputs::Add(const NamedInput& input) {
  const uint32_t port = ports_.list.PositionOf(input.name);
  const size_t first = refs_.size();
  input.AddTo(&refs_);
  if (port == kNotFound) {
    unknown_.push_back({Shorten(input.name, kMaxNameBytes), first, refs_.size() - first});
  } else if (firsts_[port] != kNotFound) {
    report_.Merge(Fail(code::kDuplicateName, input.name, "is given twice"));
  } else {
    firsts_[port] = first;
    counts_[port] = refs_.size() - first;
  }
}

OPVET_INLINE Report NamedInputs::Finish() {
  if (!unknown_.empty()) report_.Merge(PlaceUnknown());
  for (size_t port = 0; port < counts_.size(); ++port) {
    // Null stands for the whole of an optional list.
    if (counts_[port] == 1 && ports_.list[port].is_optional &&
        !refs_[firsts_[port]].operand().is_present)
      counts_[port] = 0;
    for (size_t i = 0; i < counts_[port]; ++i)
      operands_.push_back(refs_[firsts_[port] + i].operand());
    if (counts_[port] == 0 && !ports_.list[port].is_variadic) {
      operands_.emplace_back();  // absent
      counts_[port] = 1;
    }
  }

  return std::move(report_).WithRole("input");
}

OPVET_INLINE Report NamedInputs::PlaceUnknown() {
  // The order of a host's hash map means nothing.
  std::sort(unknown_.begin(), unknown_.end(),
            [](const Misnamed& a, const Misnamed& b) { return a.name < b.name; });
  Report report;
  for (const Misnamed& input : unknown_) {
    Suggestion suggestion(input.name);
    for (size_t port = 0; port < firsts_.size() && !ReportEditor::IsFull(report); ++port) {
      if (firsts_[port] == kNotFound) suggestion.Consider(ports_.list[port].name);
    }
    report.Merge(Fail(code::kUnexpectedTensor, input.name, "is not an input of this op")
                     .WithHelp(suggestion.Help()));
    if (const uint32_t meant = ports_.list.PositionOf(suggestion.best()); meant != kNotFound) {
      firsts_[meant] = input.first;
      counts_[meant] = input.count;
    }
  }
  return report;
}

}  // namespace opvet::detail
