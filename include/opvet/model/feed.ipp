#pragma once

#include <cstdint>
#include <utility>

#include "opvet/core/sorted_order.hpp"
#include "opvet/model/feed.hpp"
#include "opvet/shapes/matcher.hpp"

namespace opvet::detail {

OPVET_INLINE void Feed::Take(std::string_view name, const TensorRef& tensor) {
  if (!tensor.is_present()) return;
  size_t index = list_.PositionOf(name);
  for (size_t i = 0; i < extras_.size(); ++i) {
    if (extras_[i]->name == name) index = list_.size() + i;
  }
  if (index == kNotFound) {
    unexpected_.push_back(Shorten(name, kMaxNameBytes));
  } else if (given_[index]) {
    report_.Merge(Fault(code::kDuplicateName, name, "is given twice"));
  } else {
    given_[index].emplace(TensorSpec{tensor.dtype(), tensor.shape()});  // it may be a temporary
  }
}

OPVET_INLINE Report Feed::Check(DimBindings* dims) {
  Report unexpected = unexpected_.empty() ? Report() : ExplainUnexpected();
  BindingStore& store = dims->store_;
  const ShapeId first_shape = store.next_shape();
  Dissents dissents;
  for (size_t i = 0; i < given_.size(); ++i) {
    const ModelEntry& entry = EntryAt(i);
    if (!given_[i]) {
      if (i < list_.size()) report_.Merge(Missing(entry));
      continue;
    }
    if (entry.spec.dtype != DType::kUnknown) {
      const DTypeSet allowed = DTypeSet{entry.spec.dtype, entry.amp_dtype} - DType::kUnknown;
      report_.Merge(ValidateDType(entry.name, given_[i]->dtype, allowed));
    }
    Matcher(&store, &report_, &dissents).MatchShape(entry.name, given_[i]->shape, entry.spec.shape);
  }
  // The inputs have passed, so no outputs outvote them.
  const auto is_settled = [&](const Dissent& dissent) {
    const Binding& binding = store.At(dissent.topic);
    return binding.is_settled() || binding.origin < first_shape;
  };
  Overrule(dissents, is_settled, &report_);
  return std::move(report_.Merge(std::move(unexpected))).WithRole(role_);
}

OPVET_INLINE Report Feed::Missing(const ModelEntry& entry) {
  const Text expected =
      entry.spec.dtype == DType::kUnknown ? Text(entry.spec.shape) : Text(entry.spec);
  return Mismatch(code::kMissingTensor, entry.name, "is missing, expected {1}", {"", expected});
}

OPVET_INLINE Report Feed::ExplainUnexpected() {
  Report report;
  for (const size_t position : SortedOrder(unexpected_)) {
    const std::string& name = unexpected_[position];
    Suggestion suggestion(name);
    for (size_t i = 0; i < given_.size() && !ReportEditor::IsFull(report); ++i) {
      if (!given_[i]) suggestion.Consider(EntryAt(i).name);
    }
    report.Merge(Fault(code::kUnexpectedTensor, name, "is not an {} of the model", {role_})
                     .WithHelp(suggestion.Help()));
    // One typo, one error: the tensor that was meant is not also missing.
    if (const uint32_t meant = list_.PositionOf(suggestion.best()); meant != kNotFound) {
      given_[meant].emplace();
    }
  }
  return report;
}

}  // namespace opvet::detail
