// The request and result types of `TensorStore`.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "opvet/core/scalar.hpp"
#include "opvet/core/tensor.hpp"
#include "opvet/values/statistics.hpp"

namespace opvet {

/// Identifies a tensor in a store. A bare name means device rank 0 at the store's current step.
struct TensorKey {
  template <typename Name, detail::Requires<detail::kIsString<Name>> = 0>
  TensorKey(const Name& tensor_name) : name(std::string_view(tensor_name)) {}

  /// Each returns a copy with one field set.
  [[nodiscard]] TensorKey AtStep(int64_t value) const { return With(&TensorKey::step, value); }
  [[nodiscard]] TensorKey OnRank(int value) const { return With(&TensorKey::rank, value); }
  [[nodiscard]] TensorKey Previous() const { return With(&TensorKey::previous, true); }
  [[nodiscard]] TensorKey AsConstant() const { return With(&TensorKey::constant, true); }

  std::string name;  ///< any text; MindSpore's is "node:slot"
  std::optional<int64_t> step;
  int rank = 0;           ///< of the device
  bool previous = false;  ///< the step before `step`
  bool constant = false;  ///< belongs to no step, and may be stored under its name's last part

 private:
  template <typename Field, typename Value>
  TensorKey With(Field TensorKey::* field, Value value) const {
    TensorKey copy = *this;
    copy.*field = value;
    return copy;
  }
};

/// Storing beyond either byte limit is an error.
struct StoreLimits {
  int64_t max_bytes = int64_t{2} << 30U;  ///< of all elements and texts together
  int64_t max_tensor_bytes = int64_t{1} << 30U;
  int64_t max_read_elements = 100000;  ///< a larger read is `too_large`
  int64_t steps = 2;                   ///< how many `SetStep` keeps, the current one included
};

/// A stored tensor, or a slice of one.
struct TensorReading {
  std::string name;
  int64_t step = 0;
  TensorSpec spec;                       ///< of the whole tensor
  std::optional<Statistics> statistics;  ///< of the whole tensor
  Shape slice_shape;                     ///< of `values`
  std::vector<Scalar> values;            ///< row-major
  std::string text;                      ///< of a string constant
  bool has_value = false;                ///< false if the store has only the spec, or nothing
  bool too_large = false;                ///< `values` was left empty; ask for a smaller slice
  bool has_prev_step = false;            ///< a parameter whose previous step is there too
};

/// A tensor at two consecutive steps, and their difference.
struct TensorDiff {
  TensorReading previous;
  TensorReading current;
  std::vector<Scalar> values;  ///< current - previous, for the same slice
  Statistics statistics;       ///< of the whole difference, after the tolerance
};

/// How much `Summarize` reports for each tensor.
enum class SummaryKind : uint8_t {
  kHistory,  ///< the spec, and the value of a scalar
  kGraph,    ///< the spec and the statistics
};

/// The result of `Summarize`.
struct TensorSummary {
  std::vector<TensorReading> tensors;  ///< one for each key
  std::vector<TensorKey> missing;      ///< what to fetch and `Put`
};

}  // namespace opvet
