#pragma once

#include <cstdint>
#include <utility>

#include "opvet/checkers/bounds.hpp"
#include "opvet/core/sorted_order.hpp"
#include "opvet/model/feed.hpp"
#include "opvet/shapes/binding_errors.hpp"
#include "opvet/shapes/matcher.hpp"

namespace opvet::detail {

OPVET_INLINE void Feed::Take(std::string_view name, const FedTensor& tensor) {
  if (!tensor.ref.is_present()) return;
  size_t index = list_.PositionOf(name);
  for (size_t i = 0; i < extras_.size(); ++i) {
    if (extras_[i]->name == name) index = list_.size() + i;
  }
  if (index == kNotFound) {
    unexpected_.push_back(Shorten(name, kMaxNameBytes));
  } else if (given_[index]) {
    report_.Merge(Fail(code::kDuplicateName, name, "is given twice"));
  } else {
    // The tensor may be a temporary, so its spec is copied and its checkers run now.
    given_[index].emplace(TensorSpec{tensor.ref.dtype(), tensor.ref.shape()});
    if (Report found = RunChecks(EntryAt(index), tensor, *given_[index]);
        !ReportEditor::IsBlank(found)) {
      check_reports_.resize(given_.size());
      check_reports_[index] = std::move(found);
    }
  }
}

OPVET_INLINE Report Feed::RunChecks(const ModelEntry& entry, const FedTensor& tensor,
                                    const TensorSpec& spec) const {
  if (entry.checks.empty()) return {};
  Report report;
  BindingStore alone;
  Match(entry, spec.shape, &alone, &report, nullptr);
  if (!report.ok()) return {};  // `Check` reports it
  const AnyTensor checked = tensor.host.is_present() ? tensor.host : AnyTensor(spec);
  for (const EntryCheck& must : entry.checks) {
    if (!tensor.hides_host) report.Merge(must.check(entry.name, checked));
    if (!tensor.hides_host && !must.is_partial) continue;
    report.Merge(Warn(code::kCheckSkipped, entry.name,
                      Format("was not checked for {}", {Quote(must.check.Describe())}))
                     .WithHelp(must.is_partial ? "the description's file could not hold this check"
                                               : "pass the tensor itself, not a `TensorRef`"));
  }
  return report;
}

OPVET_INLINE void Feed::Match(const ModelEntry& entry, const Shape& shape, BindingStore* store,
                              Report* report, Dissents* dissents) const {
  const auto is_arithmetic = [this](const Dim& size) { return sizes_.IsArithmetic(size); };
  Matcher(store, report, dissents).MatchShape(entry.name, shape, entry.spec.shape, is_arithmetic);
}

OPVET_INLINE Report Feed::Check(DimBindings* dims) {
  Report unexpected = unexpected_.empty() ? Report() : ExplainUnexpected();
  BindingStore& store = dims->store_;
  const ShapeId first_shape = store.next_shape();
  Dissents dissents;
  for (size_t i = 0; i < given_.size(); ++i) {
    const ModelEntry& entry = EntryAt(i);
    if (!given_[i]) {
      if (i < list_.size() && !entry.is_optional) report_.Merge(Missing(entry));
      continue;
    }
    if (entry.spec.dtype != DType::kUnknown) {
      const DTypeSet allowed = DTypeSet{entry.spec.dtype, entry.amp_dtype} - DType::kUnknown;
      report_.Merge(ValidateDType(entry.name, given_[i]->dtype, allowed));
    }
    const Shape& shape = given_[i]->shape;
    if (shape.rank() == 0 && entry.name == kLearningRate) continue;
    Match(entry, shape, &store, &report_, &dissents);
    if (!check_reports_.empty()) report_.Merge(std::move(check_reports_[i]));
  }
  for (const DescribedSizes::Name& size : sizes_.names()) {
    const Binding* binding = size.has_bounds() ? store.Find(size.name) : nullptr;
    if (binding == nullptr) continue;
    const auto [low, high] = size.bounds;
    report_.Merge(
        CheckSize(store, *binding,
                  high == kInfinity ? SizeCheck(AtLeast(low)) : SizeCheck(Between(low, high))));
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
    if (allows_unknown_ && suggestion.best().empty()) continue;
    Report fault = Fail(code::kUnexpectedTensor, name, "is not an {} of the model", {role_})
                       .WithHelp(suggestion.Help());
    if (allows_unknown_) fault = fault.AsWarnings();
    report.Merge(std::move(fault));
    if (allows_unknown_) continue;
    // One typo, one error: the tensor that was meant is not also missing.
    if (const uint32_t meant = list_.PositionOf(suggestion.best()); meant != kNotFound) {
      given_[meant].emplace();
    }
  }
  return report;
}

}  // namespace opvet::detail
