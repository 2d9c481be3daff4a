#pragma once

#include <algorithm>

#include "opvet/model/model_desc.hpp"

namespace opvet {

OPVET_INLINE ModelDesc::InputOptions ModelDesc::AddInput(std::string_view name,
                                                         const TensorSpec& spec) {
  inputs_.Add(ModelEntry{std::string(name), spec});
  return InputOptions(&inputs_);
}

OPVET_INLINE ModelDesc::OutputOptions ModelDesc::AddOutput(std::string_view name,
                                                           const TensorSpec& spec) {
  outputs_.Add(ModelEntry{std::string(name), spec});
  return OutputOptions(&outputs_);
}

OPVET_INLINE Report ModelDesc::TryAddSlot(ModelSlot which, std::string name, IfTaken if_taken) {
  const ModelEntry* holder = slot(which);
  if (holder == nullptr) {
    return if_taken == IfTaken::kSkip && !OwnerOf(name).empty() ? Report()
                                                                : SetSlot(which, std::move(name));
  }
  if (if_taken == IfTaken::kSkip) return {};
  return Fail(code::kDuplicateName, InfoOf(which).key, "is already `{}`", {holder->name});
}

OPVET_INLINE Report ModelDesc::SetSlot(ModelSlot which, std::string name) {
  const detail::SlotInfo& info = InfoOf(which);
  // Not one expression with `?:`, on which nvcc 13 crashes.
  ModelEntry entry{std::move(name), {DType::kFloat32, Shape{}}};
  if (info.is_output) entry.spec = {DType::kBool, {1}};
  OPVET_RETURN_IF_ERROR(CheckEntry(entry, info.key));
  if (const std::string owner = OwnerOf(entry.name); !owner.empty() && owner != info.key) {
    return Repeats(info.key, entry.name, owner);
  }
  slots_[static_cast<size_t>(which)] = std::move(entry);
  return {};
}

OPVET_INLINE Report ModelDesc::Validate() const {
  Report report;
  const ModelEntry* loss = nullptr;
  for (const detail::EntryList* list : {&inputs_, &outputs_}) {
    if (list->empty()) {
      report.Merge(
          detail::Expected(code::kWrongLength, KeyOf(list), "empty", "at least one entry"));
    }
    for (size_t i = 0; i < list->size(); ++i) {
      const ModelEntry& entry = (*list)[i];
      if (!CheckEntry(entry, "").ok()) {  // a path is formatted only for an error
        report.Merge(CheckEntry(entry, PathOf(list, i)));
      } else if (list->PositionOf(entry.name) != i || IsTakenBefore(list, entry)) {
        report.Merge(Repeats(PathOf(list, i), entry.name, OwnerOf(entry.name)));
      }
      if (entry.is_loss && loss != nullptr) report.Merge(SecondLoss(PathOf(list, i), *loss));
      if (entry.is_loss && loss == nullptr) loss = &entry;
    }
  }
  const detail::DescribedSizes sizes(inputs(), outputs());
  for (const detail::DescribedSizes::Name& size : sizes.names()) {
    if (!size.bounds.empty()) continue;
    report.Merge(
        Fail(code::kNoValidSize, size.name, "has no value within all the bounds that it is given")
            .WithRole("size"));
  }
  return report;
}

OPVET_INLINE std::string ModelDesc::ToString() const {
  std::string out;
  for (const detail::EntryList* list : {&inputs_, &outputs_}) {
    for (size_t i = 0; i < list->size(); ++i) {
      out += PathOf(list, i) + ": " + (*list)[i].ToString() + '\n';
    }
  }
  out += "learning_rate: " + learning_rate_.ToString();
  for (const detail::SlotInfo& info : detail::kModelSlots) {
    if (const ModelEntry* entry = slot(info.slot)) {
      out += '\n' + std::string(info.key) + ": " + entry->ToString();
    }
  }
  return allows_unknown_ ? out + "\nallow_unknown: true" : out;
}

OPVET_INLINE std::string_view ModelDesc::ReservedBy(std::string_view name) const {
  for (const detail::SlotInfo& info : detail::kModelSlots) {
    if (slot(info.slot) != nullptr && slot(info.slot)->name == name) return info.key;
  }
  return name == learning_rate_.name ? "learning_rate" : "";
}

OPVET_INLINE std::string ModelDesc::OwnerOf(std::string_view name) const {
  if (const std::string_view key = ReservedBy(name); !key.empty()) return std::string(key);
  for (const detail::EntryList* list : {&inputs_, &outputs_}) {
    if (const uint32_t index = list->PositionOf(name); index != detail::kNotFound) {
      return PathOf(list, index);
    }
  }
  return "";
}

OPVET_INLINE Report ModelDesc::CheckEntry(const ModelEntry& entry, std::string_view path) {
  if (entry.name.empty()) {
    return Fail(code::kEmptyName, path, "has an empty name");
  }
  return ValidateShape(path, entry.spec.shape);
}

OPVET_INLINE Report ModelDesc::Repeats(std::string_view path, std::string_view name,
                                       std::string_view owner) {
  return Fail(code::kDuplicateName, path, "is called `{}`, as `{}` already is", {name, owner});
}

OPVET_INLINE Report ModelDesc::SecondLoss(std::string_view path, const ModelEntry& first) {
  return Fail(code::kSecondLoss, path, "is a loss, as `{}` already is", {first.name})
      .WithHelp("sum the losses into one output");
}

OPVET_INLINE Report ModelDesc::TryAdd(detail::EntryList* list, ModelEntry entry, IfTaken if_taken) {
  const std::string path = PathOf(list, list->size());
  OPVET_RETURN_IF_ERROR(CheckEntry(entry, path));
  if (list == &inputs_ && (entry.is_loss || entry.amp_dtype != DType::kUnknown)) {
    return Fail(code::kBadArgument, path,
                "is an input, so it is no loss and has no mixed-precision dtype");
  }
  for (size_t i = 0; entry.is_loss && i < outputs().size(); ++i) {
    if (outputs()[i].is_loss && outputs()[i].name != entry.name) {
      return SecondLoss(path, outputs()[i]);
    }
  }
  if (!ReservedBy(entry.name).empty() || list->Find(entry.name) != nullptr ||
      DiffersAcrossLists(list, entry)) {
    return if_taken == IfTaken::kSkip ? Report() : Repeats(path, entry.name, OwnerOf(entry.name));
  }
  list->Add(std::move(entry));
  return {};
}

OPVET_INLINE Report ModelDesc::SetDTypes(detail::EntryList* list, int64_t index, DType dtype,
                                         DType amp_dtype) {
  OPVET_RETURN_IF_ERROR(opvet::Validate("index", index, AtLeast(0) && LessThan(list->size())));
  ModelEntry& entry = (*list)[static_cast<size_t>(index)];
  entry.spec.dtype = dtype;
  entry.amp_dtype = amp_dtype;
  return {};
}

OPVET_INLINE detail::Feed ModelDesc::FeedOf(bool is_output) const {
  detail::InlineVector<const ModelEntry*, 2> extras;
  if (!is_output) extras.push_back(&learning_rate_);
  for (const detail::SlotInfo& info : detail::kModelSlots) {
    if (info.is_output == is_output && slot(info.slot) != nullptr) {
      extras.push_back(slot(info.slot));
    }
  }
  return {is_output ? outputs_ : inputs_,
          extras,
          {inputs(), outputs()},
          is_output ? "output" : "input",
          allows_unknown_};
}

OPVET_INLINE TensorSpec ModelDesc::SpecOf(const TensorRef& tensor) {
  return {tensor.dtype(), Shape(tensor.shape())};
}

OPVET_INLINE std::string ModelDesc::PathOf(const detail::EntryList* list, size_t index) const {
  return detail::Indexed(KeyOf(list), index);
}

OPVET_INLINE bool ModelDesc::DiffersAcrossLists(const detail::EntryList* list,
                                                const ModelEntry& entry) const {
  const ModelEntry* namesake = (list == &inputs_ ? outputs_ : inputs_).Find(entry.name);
  return namesake != nullptr && namesake->spec != entry.spec;
}

OPVET_INLINE bool ModelDesc::IsTakenBefore(const detail::EntryList* list,
                                           const ModelEntry& entry) const {
  return !ReservedBy(entry.name).empty() || (list == &outputs_ && DiffersAcrossLists(list, entry));
}

OPVET_INLINE bool ModelDesc::Equals(const ModelDesc& other) const {
  const detail::DescribedSizes other_sizes(other.inputs(), other.outputs());
  const detail::DescribedSizes sizes(inputs(), outputs());
  for (const detail::DescribedSizes::Name& size : sizes.names()) {
    const detail::DescribedSizes::Name* namesake = other_sizes.names().Find(size.name);
    if (namesake != nullptr && namesake->bounds != size.bounds) return false;
  }
  return inputs() == other.inputs() && outputs() == other.outputs() &&
         allows_unknown_ == other.allows_unknown_ &&
         std::equal(std::begin(slots_), std::end(slots_), other.slots_);
}

}  // namespace opvet
