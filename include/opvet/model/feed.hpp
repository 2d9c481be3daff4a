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

#include "opvet/core/keyed_list.hpp"
#include "opvet/model/codes.hpp"
#include "opvet/model/model_entry.hpp"
#include "opvet/shapes/dim_bindings.hpp"
#include "opvet/shapes/dtypes.hpp"
#include "opvet/shapes/matcher.hpp"

namespace opvet::detail {

using EntryList = KeyedList<ModelEntry, std::vector<ModelEntry>>;

/// One tensor in a braced list.
struct NamedTensor {
  std::string_view name;
  TensorRef tensor;
};

/// Takes tensors in any order, and checks them in the description's, so that it is always the same
/// tensor that binds a size.
class Feed {
 public:
  /// The entries of `list` are required, and the `extras` optional.
  Feed(const EntryList& list, const InlineVector<const ModelEntry*, 2>& extras,
       std::string_view role)
      : list_(list), extras_(extras), role_(role) {
    given_.resize(list.size() + extras.size());
  }

  void Take(std::string_view name, const TensorRef& tensor) {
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

  OPVET_NOINLINE Report Check(DimBindings* dims) {
    Report unexpected = unexpected_.empty() ? Report() : ExplainUnexpected();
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
      report_.Merge(
          Matcher(&dims->store_).MatchShape(entry.name, given_[i]->shape, entry.spec.shape));
    }
    return std::move(report_.Merge(std::move(unexpected))).WithRole(role_);
  }

 private:
  const ModelEntry& EntryAt(size_t index) const {
    return index < list_.size() ? list_[index] : *extras_[index - list_.size()];
  }

  OPVET_COLD static Report Missing(const ModelEntry& entry) {
    const Text expected =
        entry.spec.dtype == DType::kUnknown ? Text(entry.spec.shape) : Text(entry.spec);
    return Mismatch(code::kMissingTensor, entry.name, "is missing, expected {1}", {"", expected});
  }

  OPVET_COLD Report ExplainUnexpected() {
    std::sort(unexpected_.begin(), unexpected_.end());
    Report report;
    for (const std::string& name : unexpected_) {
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

  const EntryList& list_;
  InlineVector<const ModelEntry*, 2> extras_;
  std::string_view role_;
  InlineVector<Maybe<TensorSpec>, 16> given_;
  HeapVector<std::string> unexpected_;
  Report report_;
};

}  // namespace opvet::detail
