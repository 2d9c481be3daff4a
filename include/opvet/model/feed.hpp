// Checks named tensors against the entries that describe them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "opvet/core/hash_index.hpp"
#include "opvet/model/codes.hpp"
#include "opvet/model/model_entry.hpp"
#include "opvet/shapes/dim_bindings.hpp"
#include "opvet/shapes/dtypes.hpp"

namespace opvet::detail {

/// Entries, and the first of each name.
class EntryList {
 public:
  void Add(ModelEntry entry) {
    if (Find(entry.name) == kNotFound) index_.Add(HashOf(entry.name), entries.size());
    entries.push_back(std::move(entry));
  }

  uint32_t Find(std::string_view name) const {
    return index_.Find(HashOf(name), [&](uint32_t i) { return entries[i].name == name; });
  }

  std::vector<ModelEntry> entries;

 private:
  HashIndex index_;
};

/// One tensor in a braced list.
struct NamedTensor {
  std::string_view name;
  TensorRef tensor;
};

/// Takes tensors in any order, and checks them in the description's, so that it is always the same
/// tensor that binds a size.
class Feed {
 public:
  /// `extras` may be given, and `list` must.
  Feed(const EntryList& list, const InlineVector<const ModelEntry*, 2>& extras,
       std::string_view role)
      : list_(list), extras_(extras), role_(role) {
    given_.resize(list.entries.size() + extras.size(), std::nullopt);
  }

  void Take(std::string_view name, const TensorRef& tensor) {
    if (!tensor.is_present()) return;
    size_t index = list_.Find(name);
    for (size_t i = 0; i < extras_.size(); ++i) {
      if (extras_[i]->name == name) index = list_.entries.size() + i;
    }
    if (index == kNotFound) {
      strays_.push_back(Shorten(name, kMaxNameBytes));
    } else if (given_[index].is_present()) {
      report_.Merge(Fault(code::kDuplicateName, name, "is given twice"));
    } else {
      given_[index] = tensor;
    }
  }

  OPVET_NOINLINE Report Check(DimBindings* dims) {
    Report strays = strays_.empty() ? Report() : ExplainStrays();
    for (size_t i = 0; i < given_.size(); ++i) {
      const ModelEntry& entry = EntryAt(i);
      if (!given_[i].is_present()) {
        if (i < list_.entries.size()) report_.Merge(Missing(entry));
        continue;
      }
      if (entry.spec.dtype != DType::kUnknown) {
        const DTypeSet allowed = DTypeSet{entry.spec.dtype, entry.amp_dtype} - DType::kUnknown;
        report_.Merge(ValidateDType(entry.name, given_[i].dtype(), allowed));
      }
      report_.Merge(MatchDeclared(entry.name, given_[i].shape(), entry.spec.shape, dims));
    }
    return std::move(report_.Merge(std::move(strays))).WithRole(role_);
  }

 private:
  const ModelEntry& EntryAt(size_t index) const {
    return index < list_.entries.size() ? list_.entries[index]
                                        : *extras_[index - list_.entries.size()];
  }

  OPVET_COLD static Report Missing(const ModelEntry& entry) {
    const Text expected =
        entry.spec.dtype == DType::kUnknown ? Text(entry.spec.shape) : Text(entry.spec);
    return Mismatch(code::kMissingTensor, entry.name, "is missing, expected {1}", {"", expected});
  }

  OPVET_COLD Report ExplainStrays() {
    std::sort(strays_.begin(), strays_.end());
    Report report;
    for (const std::string& name : strays_) {
      Suggestion suggestion(name);
      for (size_t i = 0; i < given_.size() && !ReportEditor::IsFull(report); ++i) {
        if (!given_[i].is_present()) suggestion.Consider(EntryAt(i).name);
      }
      report.Merge(Fault(code::kUnexpectedTensor, name, "is not an {} of the model", {role_})
                       .WithHelp(suggestion.Help()));
      // One slip, one error: the tensor that was meant is not also missing.
      if (const uint32_t meant = list_.Find(suggestion.best()); meant != kNotFound) {
        given_[meant] = {DType::kUnknown, ShapeView::UnknownRank()};
      }
    }
    return report;
  }

  const EntryList& list_;
  InlineVector<const ModelEntry*, 2> extras_;
  std::string_view role_;
  InlineVector<TensorRef, 16> given_;
  HeapVector<std::string> strays_;
  Report report_;
};

}  // namespace opvet::detail
