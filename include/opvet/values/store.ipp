#pragma once

#include <algorithm>

#include "opvet/core/suggest.hpp"
#include "opvet/values/elements.hpp"
#include "opvet/values/slice.hpp"
#include "opvet/values/store.hpp"

namespace opvet {

OPVET_INLINE Result<bool> TensorStore::Put(const TensorKey& key, const TensorView& tensor) {
  OPVET_RETURN_IF_ERROR(detail::CheckReadable(key.name, tensor));
  return Replace(
      key, detail::CountOf(tensor) * detail::WidthOf(tensor.dtype()),
      [&](const detail::StoredTensor& kept) { return kept.Equals(tensor); },
      [&] { return detail::StoredTensor::Copy(tensor); });
}

OPVET_INLINE Result<bool> TensorStore::PutText(const TensorKey& key, std::string_view text) {
  const TensorSpec spec{DType::kString, Shape{}};
  return Replace(
      key.AsConstant(), detail::Saturate(text.size()),
      [&](const detail::StoredTensor& kept) {
        return kept.has_value && kept.spec == spec && kept.bytes == text;
      },
      [&] { return detail::StoredTensor{spec, std::string(text), true, {}}; });
}

OPVET_INLINE Result<bool> TensorStore::PutSpec(const TensorKey& key, const TensorRef& tensor) {
  OPVET_RETURN_IF_ERROR(detail::CountBytes(key.name, tensor));
  const TensorSpec spec{tensor.dtype(), Shape(tensor.shape())};
  return Replace(
      key, 0, [&](const detail::StoredTensor& kept) { return kept.spec == spec; },
      [&] { return detail::StoredTensor{spec, {}, false, {}}; });
}

OPVET_INLINE std::vector<int> TensorStore::ranks() const {
  std::vector<int> all{0};
  for (const Rank& rank : contents_.ranks) all.push_back(rank.number);
  std::sort(all.begin(), all.end());
  return all;
}

OPVET_INLINE std::vector<std::string> TensorStore::Names(std::optional<int64_t> step,
                                                         int rank) const {
  const int64_t wanted = step.value_or(contents_.step);
  std::vector<std::string> names;
  for (const Item& item : contents_.tensors) {
    if (item.step == wanted && item.step != kConstant && item.rank == rank) {
      names.push_back(item.name);
    }
  }
  return names;
}

OPVET_INLINE Result<TensorReading> TensorStore::Read(const TensorKey& key, Slice slice) const {
  OPVET_RETURN_IF_ERROR(CheckRank(key));
  const detail::StoredTensor* stored = Find(key, StepOf(key));
  if (stored == nullptr) return Absent(key);
  TensorReading reading = Describe(key, stored);
  if (!stored->statistics) return reading;
  TensorView part = stored->view();
  if (slice) OPVET_RETURN_IF_ERROR(detail::ApplySlice(key.name, *slice, &part));
  reading.statistics = stored->statistics;
  const detail::StandardFloatMode mode;
  detail::ReadValues(part, limits_.max_read_elements, &reading);
  return reading;
}

OPVET_INLINE Result<TensorDiff> TensorStore::Diff(const TensorKey& key, double tolerance,
                                                  Slice slice) const {
  if (!detail::IsWithin(tolerance, 1)) {
    return detail::Expected(code::kBadArgument, "tolerance",
                            detail::ShowBits(detail::BitsOf(tolerance)), "in [0, 1]");
  }
  OPVET_RETURN_IF_ERROR(CheckRank(key));
  const TensorView current = ViewAt(key, StepOf(key));
  if (!current.is_present()) return Absent(key);
  const TensorView previous = ViewAt(key, StepOf(key) - 1);
  if (!previous.is_present()) {
    return Located(key, Fail(code::kMissingPreviousStep, key.name,
                             "has no previous step, which a difference needs")
                            .WithHelp(EvictionHelp(StepOf(key) - 1)));
  }
  OPVET_RETURN_IF_ERROR(Located(key, detail::CheckAlike(key.name, current, "previous", previous)));
  OPVET_RETURN_IF_ERROR(Located(key, detail::CheckReal(key.name, current.dtype(), "a difference")));
  TensorDiff diff;
  OPVET_ASSIGN_OR_RETURN(diff.current, Read(key, slice));
  OPVET_ASSIGN_OR_RETURN(diff.previous, Read(At(key, StepOf(key) - 1), slice));
  const detail::StandardFloatMode mode;
  detail::ReadDifference(current, previous, tolerance, slice, &diff);
  return diff;
}

OPVET_INLINE Report TensorStore::Validate(const TensorKey& key, const Watch& watch) const {
  OPVET_RETURN_IF_ERROR(watch.ValidateDefinition());
  OPVET_RETURN_IF_ERROR(CheckRank(key));
  return watch.applies_at(StepOf(key)) ? Apply(key, watch) : Report();
}

OPVET_INLINE Report TensorStore::ValidateAll(const Watch& watch) const {
  OPVET_RETURN_IF_ERROR(watch.ValidateDefinition());
  if (!watch.applies_at(contents_.step)) return {};
  Report report;
  bool is_empty = true;
  for (const Item& item : contents_.tensors) {
    if (item.step != contents_.step) continue;
    report.Merge(Apply(TensorKey(item.name).OnRank(item.rank), watch));
    is_empty = false;
  }
  if (!is_empty) return report;
  return Warn(code::kMissingTensor, "step",
              detail::Format("is {}, which has no tensors to check", {contents_.step}));
}

OPVET_INLINE Report TensorStore::Apply(const TensorKey& key, const Watch& watch) const {
  const int64_t step = StepOf(key);
  if (!HasValue(key, step)) return Absent(key);
  const auto statistics_at = [&](int64_t wanted) {
    const detail::StoredTensor* stored = Find(key, wanted);
    return stored != nullptr && stored->statistics ? &*stored->statistics : nullptr;
  };
  Report report = watch.Apply(key.name, {ViewAt(key, step), statistics_at(step)},
                              {ViewAt(key, step - 1), statistics_at(step - 1)});
  detail::ReportEditor::ForEach(report, [&](Diagnostic& diagnostic) {
    if (diagnostic.code == code::kMissingPreviousStep) diagnostic.help = EvictionHelp(step - 1);
  });
  return Located(key, std::move(report));
}

OPVET_INLINE Result<std::vector<TensorKey>> TensorStore::Missing(const TensorKey& key) const {
  OPVET_RETURN_IF_ERROR(CheckRank(key));
  std::vector<TensorKey> missing;
  const int64_t step = StepOf(key);
  for (const int64_t wanted : {step, IsParameter(key) ? step - 1 : -1}) {
    if (wanted >= 0 && !HasValue(key, wanted)) missing.push_back(At(key, wanted));
  }
  return missing;
}

OPVET_INLINE Result<TensorSummary> TensorStore::Summarize(const std::vector<TensorKey>& keys,
                                                          SummaryKind kind) const {
  const detail::StandardFloatMode mode;
  TensorSummary summary;
  for (const TensorKey& key : keys) {
    OPVET_ASSIGN_OR_RETURN(const std::vector<TensorKey> missing, Missing(key));
    summary.missing.insert(summary.missing.end(), missing.begin(), missing.end());
    const detail::StoredTensor* stored = Find(key, StepOf(key));
    TensorReading& reading = summary.tensors.emplace_back(Describe(key, stored));
    if (stored == nullptr || !stored->statistics) continue;
    if (kind == SummaryKind::kGraph) {
      reading.statistics = stored->statistics;
    } else if (stored->spec.shape.rank() == 0) {
      detail::ReadValues(stored->view(), 1, &reading);
    }
  }
  return summary;
}

OPVET_INLINE Report TensorStore::CheckKey(const TensorKey& key) {
  Report report;
  if (key.name.empty()) report = Fail(code::kEmptyName, "name", "is empty");
  if (key.rank < 0) report.Merge(detail::Expected(code::kBadArgument, "rank", key.rank, ">= 0"));
  if (key.step.value_or(0) < 0) {
    report.Merge(detail::Expected(code::kBadArgument, "step", *key.step, ">= 0"));
  }
  return report;
}

OPVET_INLINE Report TensorStore::Located(const TensorKey& key, Report report) const {
  if (report.empty()) return report;
  return detail::Extended(std::move(report),
                          detail::Format(key.rank == 0 ? " (step {})" : " (step {}, rank {})",
                                         {StepOf(key), key.rank}));
}

OPVET_INLINE const detail::StoredTensor* TensorStore::Find(const TensorKey& key,
                                                           int64_t step) const {
  if (step < 0) return nullptr;
  const Item* found = contents_.tensors.Find(KeyFor(key.name, key.rank, step));
  if (found == nullptr) found = contents_.tensors.Find(KeyFor(key.name, key.rank, kConstant));
  if (found == nullptr && key.constant) {
    const std::string last_part = key.name.substr(key.name.rfind('/') + 1);
    found = contents_.tensors.Find(KeyFor(last_part, key.rank, kConstant));
  }
  return found == nullptr ? nullptr : &found->value;
}

OPVET_INLINE TensorReading TensorStore::Describe(const TensorKey& key,
                                                 const detail::StoredTensor* stored) const {
  TensorReading reading;
  reading.name = key.name;
  reading.step = StepOf(key);
  if (stored == nullptr) return reading;
  reading.spec = stored->spec;
  reading.has_value = stored->has_value;
  reading.has_prev_step = stored->has_value && IsParameter(key) && HasValue(key, reading.step - 1);
  if (!stored->statistics) reading.text = stored->bytes;
  return reading;
}

OPVET_INLINE Report TensorStore::Evict(int64_t step, bool drop_parameters) {
  if (step < 0) return detail::Expected(code::kBadArgument, "step", step, ">= 0");
  if (limits_.steps < 1) {
    return detail::Expected(code::kBadArgument, "StoreLimits::steps", limits_.steps, ">= 1");
  }
  contents_.step = step;
  contents_.tensors.EraseIf([&](const Item& item) {
    if (item.step == kConstant) return false;
    if (item.step > step || step - item.step >= limits_.steps) {
      contents_.first_evicted = (std::min)(contents_.first_evicted, item.step);
      contents_.last_evicted = (std::max)(contents_.last_evicted, item.step);
    } else if (!drop_parameters ||
               contents_.parameters.Find(KeyFor(item.name, item.rank, kConstant)) == nullptr) {
      return false;
    }
    contents_.bytes -= detail::Saturate(item.value.bytes.size());
    return true;
  });
  return {};
}

OPVET_INLINE Report TensorStore::AddParameter(const TensorKey& key) {
  OPVET_RETURN_IF_ERROR(CheckKey(key));
  if (!IsParameter(key)) Insert(&contents_.parameters, {key.name, key.rank, kConstant, {}});
  return {};
}

OPVET_INLINE void TensorStore::Reset() { contents_ = {}; }

OPVET_INLINE bool TensorStore::HasRank(int rank) const {
  return rank == 0 || contents_.ranks.Find(Rank{rank}.key()) != nullptr;
}

OPVET_INLINE void TensorStore::Insert(detail::KeyedList<Item>* list, Item item) {
  contents_.ranks.Reserve(contents_.ranks.size() + 1);
  const int rank = list->Add(std::move(item)).rank;
  if (!HasRank(rank)) contents_.ranks.Add(Rank{rank});
}

OPVET_INLINE TensorKey TensorStore::At(const TensorKey& key, int64_t step) {
  TensorKey moved = key.AtStep(step);
  moved.previous = false;
  return moved;
}

OPVET_INLINE Report TensorStore::CheckRank(const TensorKey& key) const {
  if (HasRank(key.rank)) return {};
  return detail::Expected(code::kUnknownDeviceRank, "rank", key.rank,
                          "one of " + detail::Join(ranks()));
}

OPVET_INLINE int64_t TensorStore::StepOf(const TensorKey& key) const {
  return (std::max)(key.step.value_or(contents_.step), detail::kLowest<int64_t> + 3) -
         (key.previous ? 1 : 0);
}

OPVET_INLINE bool TensorStore::WasEvicted(int64_t step) const {
  return step >= contents_.first_evicted && step <= contents_.last_evicted &&
         std::none_of(contents_.tensors.begin(), contents_.tensors.end(),
                      [step](const Item& item) { return item.step == step; });
}

OPVET_INLINE std::string TensorStore::EvictionHelp(int64_t step) const {
  if (!WasEvicted(step)) return {};
  const int64_t oldest = (std::max)(contents_.step - limits_.steps + 1, int64_t{0});
  return detail::Format(
      oldest == contents_.step ? "the store keeps only step {1}{2}"
                               : "the store keeps steps {0} to {1}{2}",
      {oldest, contents_.step, step < oldest ? "; raise `StoreLimits::steps` to keep more" : ""});
}

OPVET_INLINE Report TensorStore::Absent(const TensorKey& key) const {
  const auto absent = [&](const char* message, std::string_view help) {
    return Located(key, Fail(code::kMissingTensor, key.name, message).WithHelp(help));
  };
  if (WasEvicted(StepOf(key))) {
    return absent("has no value, as its step was evicted", EvictionHelp(StepOf(key)));
  }
  const char* const message = "has no value in the store";
  if (Find(key, StepOf(key)) != nullptr) return absent(message, "only its spec was put");
  if (IsParameter(key)) return absent(message, "put a parameter again after each `Clean`");
  detail::Suggestion suggestion(key.name);
  for (const Item& item : contents_.tensors) {
    if (item.name == key.name) return absent(message, "");  // spelt right, and put elsewhere
    suggestion.Consider(item.name);
  }
  return absent(message, suggestion.Help());
}

OPVET_INLINE TensorView TensorStore::ViewAt(const TensorKey& key, int64_t step) const {
  const detail::StoredTensor* stored = Find(key, step);
  return stored == nullptr ? TensorView() : stored->view();
}

OPVET_INLINE bool TensorStore::HasValue(const TensorKey& key, int64_t step) const {
  const detail::StoredTensor* stored = Find(key, step);
  return stored != nullptr && stored->has_value;
}

OPVET_INLINE bool TensorStore::IsParameter(const TensorKey& key) const {
  return contents_.parameters.Find(KeyFor(key.name, key.rank, kConstant)) != nullptr;
}

}  // namespace opvet
