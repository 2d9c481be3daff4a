// Checks named tensors against the entries that describe them.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "opvet/core/keyed_list.hpp"
#include "opvet/model/codes.hpp"
#include "opvet/model/described_sizes.hpp"
#include "opvet/model/model_entry.hpp"
#include "opvet/shapes/dim_bindings.hpp"
#include "opvet/shapes/dtypes.hpp"

namespace opvet::detail {

using EntryList = KeyedList<ModelEntry, std::vector<ModelEntry>>;

/// One tensor of a feed: a host's, or a dtype and a shape.
struct FedTensor {
  FedTensor(DType dtype, ShapeView shape) : ref(dtype, shape) {}

  template <typename T, Requires<std::is_convertible_v<const T&, TensorRef>> = 0>
  FedTensor(const T& tensor) : ref(tensor), hides_host(!kIsTensor<T>) {
    if constexpr (kIsTensor<T>) host = tensor;
  }

  TensorRef ref;
  AnyTensor host;
  bool hides_host = false;  ///< it came as a `TensorRef`, which has lost its device and layout
};

/// One tensor in a braced list.
struct NamedTensor {
  std::string_view name;
  FedTensor tensor;
};

/// Takes tensors in any order, and checks them in the description's, so that it is always the same
/// tensor that binds a size.
class Feed {
 public:
  /// The `extras` are all optional.
  Feed(const EntryList& list, const InlineVector<const ModelEntry*, 2>& extras,
       DescribedSizes sizes, std::string_view role, bool allows_unknown)
      : list_(list),
        extras_(extras),
        sizes_(std::move(sizes)),
        role_(role),
        allows_unknown_(allows_unknown) {
    given_.resize(list.size() + extras.size());
  }

  void Take(std::string_view name, const FedTensor& tensor);

  Report Check(DimBindings* dims);

 private:
  const ModelEntry& EntryAt(size_t index) const {
    return index < list_.size() ? list_[index] : *extras_[index - list_.size()];
  }

  /// Applies the checkers of `entry`, if `spec` has the shape that they may rely on.
  Report RunChecks(const ModelEntry& entry, const FedTensor& tensor, const TensorSpec& spec) const;

  void Match(const ModelEntry& entry, const Shape& shape, BindingStore* store, Report* report,
             Dissents* dissents) const;

  OPVET_COLD static Report Missing(const ModelEntry& entry);

  OPVET_COLD Report ExplainUnexpected();

  const EntryList& list_;
  InlineVector<const ModelEntry*, 2> extras_;
  DescribedSizes sizes_;
  std::string_view role_;
  bool allows_unknown_;
  InlineVector<Maybe<TensorSpec>, 16> given_;
  HeapVector<Report> check_reports_;  // by entry; empty until a checker finds something
  HeapVector<std::string> unexpected_;
  Report report_;
};

}  // namespace opvet::detail

#ifndef OPVET_COMPILED
#include "opvet/model/feed.ipp"
#endif
