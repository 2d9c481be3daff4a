// Keeps tensors from step to step, for a debugger or a training loop.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "opvet/core/keyed_list.hpp"
#include "opvet/values/stored.hpp"
#include "opvet/values/watch.hpp"

namespace opvet {
/// Copies of tensors by device rank, name and step, within a budget of bytes. A call that fails
/// changes nothing. Any number of threads may call its `const` functions at once; any other call
/// needs the store to itself.
class TensorStore {
 public:
  /// A slice in NumPy's syntax, "[0, 1:5]"; the whole tensor if left out.
  using Slice = std::optional<std::string_view>;

  explicit TensorStore(const StoreLimits& limits = {}) : limits_(limits) {}

  TensorStore(const TensorStore&) = default;
  ~TensorStore() = default;

  /// Leaves `other` empty.
  TensorStore(TensorStore&& other) noexcept
      : limits_(other.limits_), contents_(std::exchange(other.contents_, {})) {}
  TensorStore& operator=(TensorStore other) noexcept {
    limits_ = other.limits_;
    contents_ = std::move(other.contents_);
    return *this;
  }

  /// Stores a copy, and returns whether its dtype, shape or bytes differ from what was there.
  /// The step before step 0 is step 0.
  Result<bool> Put(const TensorKey& key, const TensorView& tensor);

  /// Stores a string constant.
  Result<bool> PutText(const TensorKey& key, std::string_view text);

  /// Records a tensor whose value has not come yet. A value of the same spec stays.
  Result<bool> PutSpec(const TensorKey& key, const TensorRef& tensor);

  /// Marks a name on one rank as a parameter: something that training updates in place.
  Report AddParameter(const TensorKey& key);

  /// Moves every rank to `step`, and drops all but the `StoreLimits::steps` that end with it.
  Report SetStep(int64_t step) { return Evict(step, /*drop_parameters=*/false); }

  /// `SetStep`, and drops every step of the parameters, which are stale once training resumes.
  Report Clean(int64_t step) { return Evict(step, /*drop_parameters=*/true); }

  /// Leaves an empty rank 0, at step 0.
  void Reset();

  int64_t step() const { return contents_.step; }

  /// How much of `StoreLimits::max_bytes` is in use.
  int64_t bytes() const { return contents_.bytes; }

  /// In order. Rank 0 always exists, and storing creates the others.
  std::vector<int> ranks() const;

  /// What a step holds on one rank, in the order that it was first put. The step is the current
  /// one if left out. A constant belongs to none.
  std::vector<std::string> Names(std::optional<int64_t> step = std::nullopt, int rank = 0) const;

  /// The values of a slice, and the statistics of the whole.
  Result<TensorReading> Read(const TensorKey& key, Slice slice = std::nullopt) const;

  /// The change since the step before. A difference of at most `tolerance`, in [0, 1], times the
  /// largest finite one in the whole tensor counts as 0.
  Result<TensorDiff> Diff(const TensorKey& key, double tolerance = 0,
                          Slice slice = std::nullopt) const;

  /// Applies a watch. Each message ends with the step.
  Report Validate(const TensorKey& key, const Watch& watch) const;

  /// Applies a watch to every tensor of the current step, on all ranks, in the order that they were
  /// first put. So the first error is about the first tensor that went wrong.
  Report ValidateAll(const Watch& watch) const;

  /// The key if its value is not there, and for a parameter the step before likewise. A negative
  /// step is never missing.
  Result<std::vector<TensorKey>> Missing(const TensorKey& key) const;

  /// A brief reading for each key, present or not, and all that is missing of them.
  Result<TensorSummary> Summarize(const std::vector<TensorKey>& keys, SummaryKind kind) const;

 private:
  /// The step of what belongs to none.
  static constexpr int64_t kConstant = -1;

  using ItemKey = std::pair<std::string_view, std::pair<uint64_t, uint64_t>>;

  static ItemKey KeyFor(std::string_view name, int rank, int64_t step) {
    return {name, {static_cast<uint64_t>(rank), static_cast<uint64_t>(step)}};
  }

  struct Item {
    ItemKey key() const { return KeyFor(name, rank, step); }

    std::string name;
    int rank;
    int64_t step;
    detail::StoredTensor value;
  };

  struct Rank {
    uint64_t key() const { return static_cast<uint64_t>(number); }

    int number;
  };

  struct Contents {
    detail::KeyedList<Item> tensors;
    detail::KeyedList<Item> parameters;  // only names and ranks
    detail::KeyedList<Rank> ranks;       // other than 0
    int64_t step = 0;
    int64_t bytes = 0;
    int64_t first_evicted = detail::kHighest<int64_t>;  // the steps that have lost tensors
    int64_t last_evicted = -1;
  };

  bool HasRank(int rank) const;

  void Insert(detail::KeyedList<Item>* list, Item item);

  static TensorKey At(const TensorKey& key, int64_t step);

  static Report CheckKey(const TensorKey& key);

  Report CheckRank(const TensorKey& key) const;

  /// Negative for any step before the first.
  int64_t StepOf(const TensorKey& key) const;

  Report Located(const TensorKey& key, Report report) const;

  /// Whether the step once held tensors, or lies among those that did, and now holds none.
  bool WasEvicted(int64_t step) const;

  /// The help for an evicted step, and otherwise nothing.
  std::string EvictionHelp(int64_t step) const;

  /// Says why the key has no value.
  OPVET_COLD Report Absent(const TensorKey& key) const;

  /// Requires a sound watch that applies at the key's step.
  Report Apply(const TensorKey& key, const Watch& watch) const;

  const detail::StoredTensor* Find(const TensorKey& key, int64_t step) const;

  TensorView ViewAt(const TensorKey& key, int64_t step) const;

  bool HasValue(const TensorKey& key, int64_t step) const;

  bool IsParameter(const TensorKey& key) const;

  /// All of a reading that needs no look at the elements.
  TensorReading Describe(const TensorKey& key, const detail::StoredTensor* stored) const;

  /// Puts `make()`, of `size` bytes, under the key, unless what is there is the `same`.
  template <typename Same, typename Make>
  Result<bool> Replace(const TensorKey& key, int64_t size, const Same& same, const Make& make) {
    OPVET_RETURN_IF_ERROR(CheckKey(key));
    const int64_t step = key.constant ? kConstant : (StepOf(key) < 0 ? 0 : StepOf(key));
    Item* old = contents_.tensors.Find(KeyFor(key.name, key.rank, step));
    if (old != nullptr && same(old->value)) return false;
    const int64_t others =
        contents_.bytes - (old == nullptr ? 0 : detail::Saturate(old->value.bytes.size()));
    if (size > limits_.max_tensor_bytes) {
      return Mismatch(code::kLimitExceeded, key.name, "takes {} bytes, expected {} for one tensor",
                      {size, detail::Format("at most {}", {limits_.max_tensor_bytes})});
    }
    if (size > limits_.max_bytes - others) {
      return Mismatch(code::kLimitExceeded, key.name,
                      "takes {} bytes, expected {}, which is what is left of the store's {}",
                      {size, detail::Format("at most {}", {limits_.max_bytes - others}),
                       limits_.max_bytes})
          .WithHelp("raise `StoreLimits::max_bytes`, or move to a later step to drop old ones");
    }
    detail::StoredTensor made = make();
    if (old == nullptr) {
      Insert(&contents_.tensors, {key.name, key.rank, step, std::move(made)});
    } else {
      std::swap(old->value, made);  // a string that is assigned a short one would keep its memory
    }
    contents_.bytes = others + size;
    return true;
  }

  Report Evict(int64_t step, bool drop_parameters);

  StoreLimits limits_;
  Contents contents_;
};

}  // namespace opvet

#ifndef OPVET_COMPILED
#include "opvet/values/store.ipp"
#endif
