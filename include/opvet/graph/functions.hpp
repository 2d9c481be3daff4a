// A graph's functions: which are recursive, and what each gave for the signatures seen so far.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "opvet/core/keyed_list.hpp"
#include "opvet/core/maybe.hpp"
#include "opvet/graph/attr_identity.hpp"
#include "opvet/graph/codes.hpp"
#include "opvet/graph/graph.hpp"
#include "opvet/graph/reconcile.hpp"
#include "opvet/graph/subgraphs.hpp"

namespace opvet::detail {

/// The arguments of a graph. An empty one is absent.
using Arguments = HeapVector<Maybe<ValueSpec>>;

using Outputs = HeapVector<ValueSpec>;

/// All that the check of a function's body depends on.
struct CallSignature {
  /// Covers all that `==` compares; otherwise many near-equal calls would take quadratic time.
  uint64_t Hash() const {
    uint64_t hash = function;
    const auto mix = [&hash](uint64_t part) {
      hash = (hash ^ part) * 0x100000001b3U + (hash >> 29U);
    };
    const auto mix_sizes = [&mix](const ShapeView& sizes) {
      for (const Dim& size : sizes) {
        mix(size.is_named() ? HashOf(size.name()) : static_cast<uint64_t>(size.size()));
      }
    };
    for (const Maybe<ValueSpec>& argument : arguments) {
      mix(argument ? static_cast<uint64_t>(argument->dtype) : 0);
      if (!argument) continue;
      mix(static_cast<uint64_t>(argument->kind));
      mix(static_cast<uint64_t>(argument->shape.rank()));
      mix(static_cast<uint64_t>(argument->constant.integers().rank()));
      mix_sizes(argument->shape);
      mix_sizes(argument->constant.integers());
      mix_sizes(argument->constant.numerators());
      if (!argument->constant.is_known())
        mix_sizes({argument->constant.lowest(), argument->constant.highest()});
      if (const std::vector<double>* reals = argument->constant.reals()) {
        for (const double real : *reals) mix(LoadElement<uint64_t>(&real, 0));
      }
    }
    for (const auto& entry : attrs) mix(HashOfAttr(entry.value));
    return hash;
  }

  bool operator==(const CallSignature& other) const {
    if (function != other.function || runs != other.runs) return false;
    for (size_t i = 0; i < arguments.size(); ++i) {
      const Maybe<ValueSpec>& a = arguments[i];
      const Maybe<ValueSpec>& b = other.arguments[i];
      if (a && b ? *a != *b : a || b) return false;
    }
    for (const auto& [name, value] : attrs) {
      if (!SameAttr(value, other.attrs.View(name))) return false;
    }
    return true;
  }

  uint32_t function;
  Arguments arguments;  ///< one for each of its inputs
  AttributeMap attrs;   ///< one for each of its attributes
  Runs runs;
};

inline uint64_t HashOf(const CallSignature& signature) { return signature.Hash(); }

/// About how much work it is to check a node: one for itself, and for each operand and element of
/// an attribute.
inline size_t CostOf(const Node& node) {
  size_t cost = 1 + node.inputs.size() + node.outputs.size();
  for (const auto& entry : node.attrs) cost += 1 + entry.value.size();
  return cost;
}

class FunctionTable {
 public:
  struct Entry {
    std::pair<std::string_view, std::string_view> key() const {
      return {function->name, function->domain};
    }

    const Function* function;
    size_t node_count = 0;
    size_t cost = 0;  ///< of checking its body once
    bool is_checked = false;
    bool is_recursive = false;  ///< or it calls one that is; its calls are not followed
  };

  FunctionTable(const Graph& graph, Report* report) {
    for (const Function& function : graph.functions()) {
      if (Find(function.domain, function.name) != kNotFound) {
        report->Merge(
            Fail(code::kDuplicateName, function.name, "is defined twice").WithRole("function"));
        continue;
      }
      const Graph& body = function.body;
      entries_.Add(
          Entry{&function, 0,
                1 + body.inputs().size() + body.outputs().size() + body.constants().size()});
    }
    if (!entries_.empty()) FindRecursion(report);
  }

  uint32_t Find(std::string_view domain, std::string_view name) const {
    return entries_.PositionOf(std::pair(name, domain));
  }

  KeyedList<Entry>& entries() { return entries_; }

  /// What a call with this signature gave, or null. Valid until the next `Remember`.
  const Outputs* Recall(const CallSignature& signature) const {
    const CheckedCall* call = calls_.Find(signature);
    return call == nullptr ? nullptr : &call->outputs;
  }

  const Outputs& Remember(CallSignature signature, Outputs outputs) {
    return calls_.Add(CheckedCall{std::move(signature), std::move(outputs)}).outputs;
  }

 private:
  struct CheckedCall {
    const CallSignature& key() const { return signature; }

    CallSignature signature;
    Outputs outputs;
  };

  /// A depth-first search with its own stack, as a chain of calls may be of any length.
  void FindRecursion(Report* report) {
    HeapVector<HeapVector<uint32_t>> callees;
    callees.resize(entries_.size());
    for (size_t i = 0; i < entries_.size(); ++i) {
      ForEachNode(entries_[i].function->body, [&](const Node& node) {
        ++entries_[i].node_count;
        entries_[i].cost += CostOf(node);
        if (const uint32_t callee = Find(node.domain, node.op); callee != kNotFound) {
          callees[i].push_back(callee);
        }
      });
    }
    enum Mark : char { kNew, kOnPath, kDone };
    std::string marks(entries_.size(), kNew);
    HeapVector<uint32_t> path;
    for (uint32_t root = 0; root < entries_.size(); ++root) {
      if (marks[root] == kNew) path.push_back(root);
      while (!path.empty()) {
        const uint32_t caller = path.back();
        marks[caller] = callees[caller].empty() ? kDone : kOnPath;
        if (marks[caller] == kDone) {
          path.pop_back();
        } else if (const uint32_t callee = callees[caller].back(); marks[callee] == kNew) {
          path.push_back(callee);  // the call stays listed, to learn whether it is recursive
        } else {
          callees[caller].pop_back();
          if (marks[callee] == kOnPath && !entries_[caller].is_recursive) {
            report->Merge(Recursion(callee, caller));
          }
          entries_[caller].is_recursive |=
              marks[callee] == kOnPath || entries_[callee].is_recursive;
        }
      }
    }
  }

  OPVET_COLD Report Recursion(uint32_t function, uint32_t through) const {
    return Fail(code::kRecursiveFunction, entries_[function].function->name,
                function == through ? "calls itself" : "calls itself through `{}`",
                {entries_[through].function->name})
        .WithRole("function");
  }

  KeyedList<Entry> entries_;
  KeyedList<CheckedCall> calls_;
};

}  // namespace opvet::detail
