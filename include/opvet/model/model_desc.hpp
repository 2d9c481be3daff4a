#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "opvet/checkers.hpp"
#include "opvet/model/feed.hpp"
#include "opvet/model/model_entry.hpp"
#include "opvet/shapes/size.hpp"

namespace opvet {
namespace detail {
class ModelReader;
}

/// What to do with an entry whose name, or slot, is taken.
enum class IfTaken : uint8_t { kRefuse, kSkip };

/// A model's inputs and outputs by name. A named size is the same in all of them.
class ModelDesc {
 public:
  /// Continues the description of an entry. Valid until the description moves.
  template <typename Self>
  class EntryOptions {
   public:
    /// A feed may leave it out.
    Self Optional(bool is_optional = true) {
      entry().is_optional = is_optional;
      return self();
    }

    /// Checkers of the tensor itself, such as `OnDevice("cpu")`. They run if its shape matches.
    template <typename... Checkers>
    Self Must(const Checkers&... checkers) {
      (entry().checks.push_back({detail::TensorCheck(checkers)}), ...);
      return self();
    }

   private:
    friend Self;

    explicit EntryOptions(detail::EntryList* list) : list_(list), index_(list->size() - 1) {}

    ModelEntry& entry() const { return (*list_)[index_]; }
    Self self() const { return static_cast<const Self&>(*this); }

    detail::EntryList* list_;
    size_t index_;
  };

  class InputOptions : public EntryOptions<InputOptions> {
    friend class ModelDesc;

    explicit InputOptions(detail::EntryList* inputs) : EntryOptions(inputs) {}
  };

  class OutputOptions : public EntryOptions<OutputOptions> {
   public:
    /// At most one output is the loss.
    OutputOptions AsLoss(bool is_loss = true) {
      entry().is_loss = is_loss;
      return *this;
    }

    /// The dtype that it has under mixed precision, which `ValidateOutputs` allows too.
    OutputOptions WithAmpDType(DType dtype) {
      entry().amp_dtype = dtype;
      return *this;
    }

   private:
    friend class ModelDesc;

    explicit OutputOptions(detail::EntryList* outputs) : EntryOptions(outputs) {}
  };

  /// These two only record; `Validate` finds the faults.
  InputOptions AddInput(std::string_view name, const TensorSpec& spec);
  OutputOptions AddOutput(std::string_view name, const TensorSpec& spec);

  /// The same, from a tensor of the host's.
  template <typename T, detail::Requires<detail::kIsTensor<T>> = 0>
  InputOptions AddInput(std::string_view name, const T& tensor) {
    return AddInput(name, SpecOf(tensor));
  }
  template <typename T, detail::Requires<detail::kIsTensor<T>> = 0>
  OutputOptions AddOutput(std::string_view name, const T& tensor) {
    return AddOutput(name, SpecOf(tensor));
  }

  /// A feed may hold more than is described. A name that looks misspelt is still a warning.
  ModelDesc& AllowUnknown(bool allow = true) {
    allows_unknown_ = allow;
    return *this;
  }
  bool allows_unknown() const { return allows_unknown_; }

  /// These check first, and on an error change nothing. A second loss is refused even by `kSkip`.
  Report TryAddInput(ModelEntry entry, IfTaken if_taken = IfTaken::kRefuse) {
    return TryAdd(&inputs_, std::move(entry), if_taken);
  }
  Report TryAddOutput(ModelEntry entry, IfTaken if_taken = IfTaken::kRefuse) {
    return TryAdd(&outputs_, std::move(entry), if_taken);
  }

  /// Names a slot that has no name yet.
  Report TryAddSlot(ModelSlot which, std::string name, IfTaken if_taken = IfTaken::kRefuse);

  /// Names a slot, or renames it.
  Report SetSlot(ModelSlot which, std::string name);

  /// Sets the dtypes of the entry at `index`, replacing all that it had.
  Report SetInputDType(detail::Integer index, DType dtype) {
    return SetDTypes(&inputs_, index, dtype, DType::kUnknown);
  }
  Report SetOutputDType(detail::Integer index, DType dtype, DType amp_dtype = DType::kUnknown) {
    return SetDTypes(&outputs_, index, dtype, amp_dtype);
  }

  /// In the order that they were added.
  const std::vector<ModelEntry>& inputs() const { return inputs_.items(); }
  const std::vector<ModelEntry>& outputs() const { return outputs_.items(); }

  /// The input `__learning_rate`, float32 [1], which every description has outside its list. A
  /// feed may give it as a scalar too.
  const ModelEntry& learning_rate() const { return learning_rate_; }

  /// Null until it is named.
  const ModelEntry* slot(ModelSlot which) const {
    const ModelEntry& entry = slots_[static_cast<size_t>(which)];
    return entry.name.empty() ? nullptr : &entry;
  }

  /// Refuses an empty list, an empty or repeated name, a bad shape and a second loss. An output
  /// may have the name of an input whose spec is the same.
  Report Validate() const;

  /// Checks real inputs: a braced list, or any range of pairs, of a name and a tensor. The learning
  /// rate and the loss scale may be among them. Gives what the named sizes turned out to be.
  template <typename Tensors = std::initializer_list<detail::NamedTensor>>
  Result<DimBindings> ValidateInputs(const Tensors& tensors) const {
    return ValidateFeed(FeedOf(false), tensors, DimBindings());
  }

  /// Checks real outputs, whose named sizes must agree with the `dims` that the inputs gave.
  template <typename Tensors = std::initializer_list<detail::NamedTensor>>
  Result<DimBindings> ValidateOutputs(const Tensors& tensors, const DimBindings& dims = {}) const {
    return ValidateFeed(FeedOf(true), tensors, dims);
  }

  /// A line for each entry.
  std::string ToString() const;

  friend bool operator==(const ModelDesc& a, const ModelDesc& b) { return a.Equals(b); }
  friend bool operator!=(const ModelDesc& a, const ModelDesc& b) { return !(a == b); }

 private:
  friend class detail::ModelReader;

  bool Equals(const ModelDesc& other) const;

  static TensorSpec SpecOf(const TensorRef& tensor);

  static const detail::SlotInfo& InfoOf(ModelSlot which) {
    return detail::kModelSlots[static_cast<size_t>(which)];
  }

  std::string_view KeyOf(const detail::EntryList* list) const {
    return list == &inputs_ ? "inputs" : "outputs";
  }
  std::string PathOf(const detail::EntryList* list, size_t index) const;

  std::string_view ReservedBy(std::string_view name) const;

  /// Whether the list that `entry` is not for has its name with another spec.
  bool DiffersAcrossLists(const detail::EntryList* list, const ModelEntry& entry) const;

  bool IsTakenBefore(const detail::EntryList* list, const ModelEntry& entry) const;

  /// The path of the first entry with this name; empty if there is none.
  std::string OwnerOf(std::string_view name) const;

  static Report CheckEntry(const ModelEntry& entry, std::string_view path);

  OPVET_COLD static Report Repeats(std::string_view path, std::string_view name,
                                   std::string_view owner);

  OPVET_COLD static Report SecondLoss(std::string_view path, const ModelEntry& first);

  Report TryAdd(detail::EntryList* list, ModelEntry entry, IfTaken if_taken);

  static Report SetDTypes(detail::EntryList* list, int64_t index, DType dtype, DType amp_dtype);

  detail::Feed FeedOf(bool is_output) const;

  template <typename Tensors>
  Result<DimBindings> ValidateFeed(detail::Feed feed, const Tensors& tensors,
                                   const DimBindings& dims) const {
    OPVET_RETURN_IF_ERROR(Validate());
    for (const auto& [name, tensor] : tensors) feed.Take(name, tensor);
    Result<DimBindings> result(dims);
    result.Merge(feed.Check(&*result));
    return result;
  }

  detail::EntryList inputs_;
  detail::EntryList outputs_;
  ModelEntry learning_rate_{std::string(detail::kLearningRate), {DType::kFloat32, {1}}};
  ModelEntry slots_[std::size(detail::kModelSlots)];
  bool allows_unknown_ = false;
};

}  // namespace opvet

OPVET_DETAIL_PRINTABLE(ModelDesc);

#ifndef OPVET_COMPILED
#include "opvet/model/model_desc.ipp"
#endif
