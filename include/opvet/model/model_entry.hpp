#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "opvet/core/tensor.hpp"
#include "opvet/model/entry_check.hpp"

namespace opvet {

/// One input or output of a model. Its dtype may be unknown until it is set.
struct ModelEntry {
  std::string name;
  TensorSpec spec = {};
  bool is_loss = false;
  DType amp_dtype = DType::kUnknown;            ///< what an output is under mixed precision
  bool is_optional = false;                     ///< a feed may leave it out
  std::vector<detail::EntryCheck> checks = {};  ///< what `Must` was given

  /// "`loss` float32 [], float16 under mixed precision, the loss".
  std::string ToString() const;

  friend bool operator==(const ModelEntry& a, const ModelEntry& b) {
    // In a description, an expression is the same as a name that spells it.
    const auto same_size = [](const Dim& x, const Dim& y) {
      return x == y || (x.is_named() && x.name() == y.name() && y.is_named());
    };
    const Shape& sizes = a.spec.shape;
    return a.name == b.name && a.spec.dtype == b.spec.dtype &&
           sizes.rank() == b.spec.shape.rank() &&
           std::equal(sizes.begin(), sizes.end(), b.spec.shape.begin(), same_size) &&
           a.is_loss == b.is_loss && a.amp_dtype == b.amp_dtype && a.is_optional == b.is_optional &&
           a.checks == b.checks;
  }
  friend bool operator!=(const ModelEntry& a, const ModelEntry& b) { return !(a == b); }
};

/// The entries that training adds, outside the lists of inputs and outputs.
enum class ModelSlot : uint8_t {
  kLossScaleInput,        ///< an input: float32 []
  kAllFinite,             ///< an output: bool [1]
  kGradientAccumulation,  ///< an output: bool [1]
};

namespace detail {

inline constexpr std::string_view kLearningRate = "__learning_rate";

struct SlotInfo {
  ModelSlot slot;
  std::string_view key;
  bool is_output;
};

/// In the order of `ModelSlot`.
inline constexpr SlotInfo kModelSlots[] = {
    {ModelSlot::kLossScaleInput, "loss_scale_input", false},
    {ModelSlot::kAllFinite, "all_finite", true},
    {ModelSlot::kGradientAccumulation, "gradient_accumulation", true}};

}  // namespace detail
}  // namespace opvet

OPVET_DETAIL_PRINTABLE(ModelEntry);

#ifndef OPVET_COMPILED
#include "opvet/model/model_entry.ipp"
#endif
