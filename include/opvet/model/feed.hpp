// Checks named tensors against the entries that describe them.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "opvet/core/keyed_list.hpp"
#include "opvet/model/codes.hpp"
#include "opvet/model/model_entry.hpp"
#include "opvet/shapes/dim_bindings.hpp"
#include "opvet/shapes/dtypes.hpp"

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

  void Take(std::string_view name, const TensorRef& tensor);

  Report Check(DimBindings* dims);

 private:
  const ModelEntry& EntryAt(size_t index) const {
    return index < list_.size() ? list_[index] : *extras_[index - list_.size()];
  }

  OPVET_COLD static Report Missing(const ModelEntry& entry);

  OPVET_COLD Report ExplainUnexpected();

  const EntryList& list_;
  InlineVector<const ModelEntry*, 2> extras_;
  std::string_view role_;
  InlineVector<Maybe<TensorSpec>, 16> given_;
  HeapVector<std::string> unexpected_;
  Report report_;
};

}  // namespace opvet::detail

#ifndef OPVET_COMPILED
#include "opvet/model/feed.ipp"
#endif
