// Most nodes of a real model repeat an earlier one: the same op and attributes, on inputs of the
// same specs. This remembers what recent nodes gave.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "opvet/graph/attr_identity.hpp"
#include "opvet/graph/graph.hpp"
#include "opvet/graph/spec_sizes.hpp"

namespace opvet::detail {

/// A direct-mapped cache, so that time and memory are bounded. It borrows the nodes and the specs.
class Repeats {
 public:
  class Slot {
   public:
    /// The output of the node that it holds, if this one is the same; otherwise null.
    const ValueSpec* Match(const OpSchema& schema, const Node& node,
                           const InputSpecs& inputs) const {
      if (schema_ != &schema || inputs.size() != node_->inputs.size() ||
          node.attrs.size() != node_->attrs.size())
        return nullptr;
      for (size_t i = 0; i < inputs.size(); ++i) {
        if (inputs[i] != inputs_[i] &&
            (inputs[i] == nullptr || inputs_[i] == nullptr || *inputs[i] != *inputs_[i]))
          return nullptr;
      }
      const AttributeMap::Entry* other = node_->attrs.begin();
      for (const auto& [name, value] : node.attrs) {
        if (name != other->name || !SameAttr(value, other->value)) return nullptr;
        ++other;
      }
      return output_;
    }

    void Fill(const OpSchema& schema, const Node& node, const InputSpecs& inputs,
              const ValueSpec* output) {
      schema_ = &schema;
      node_ = &node;
      for (size_t i = 0; i < inputs.size(); ++i) inputs_[i] = inputs[i];
      output_ = output;
    }

   private:
    friend class Repeats;
    static constexpr size_t kMaxInputs = 5;

    const OpSchema* schema_ = nullptr;
    const Node* node_ = nullptr;
    const ValueSpec* inputs_[kMaxInputs] = {};
    const ValueSpec* output_ = nullptr;
  };

  explicit Repeats(size_t node_count) {
    if (node_count >= kFewestNodes) slots_.resize(node_count < kMaxSlots ? node_count : kMaxSlots);
  }

  /// Where such a node belongs; null if it cannot be remembered.
  Slot* SlotOf(const OpSchema& schema, const Node& node, const InputSpecs& inputs) {
    if (slots_.empty() || inputs.size() > Slot::kMaxInputs || node.outputs.size() != 1 ||
        node.outputs[0].empty())
      return nullptr;
    uint64_t hash = HashOf(std::string_view(schema.name()));
    const auto mix = [&hash](uint64_t part) {
      hash = (hash ^ part) * 0x9e3779b97f4a7c15U + (hash >> 32U);
    };
    const auto mix_sizes = [&mix](const ShapeView& sizes) {
      for (int64_t i = 0; i < sizes.rank() && i < static_cast<int64_t>(kInlineRank); ++i)
        mix(static_cast<uint64_t>(sizes.size(i)));
    };
    for (const ValueSpec* input : inputs) {
      if (input == nullptr) continue;
      mix_sizes(input->shape);
      mix_sizes(input->constant.integers());
    }
    for (const auto& entry : node.attrs) mix(HashOfAttr(entry.value));
    mix(0);
    return &slots_[(hash >> 32U) * slots_.size() >> 32U];
  }

 private:
  static constexpr size_t kFewestNodes = 16;
  static constexpr size_t kMaxSlots = 1024;

  HeapVector<Slot> slots_;
};

}  // namespace opvet::detail
